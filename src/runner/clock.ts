/** Milliseconds since 1970 on a clock that never jumps, so rates and deadlines survive a change of the wall clock. */
export function nowMs(): number {
  return performance.timeOrigin + performance.now();
}

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
