/** Milliseconds since 1970 on a clock that never jumps, so rates and deadlines survive a change of the wall clock. */
export function nowMs(): number {
  return performance.timeOrigin + performance.now();
}
