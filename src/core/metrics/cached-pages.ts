import { NAMINGS } from './namings';
import type { Sample } from './sample';

const MOVING = [
  'handlerIdleNanoseconds',
  'brokerPoolIdleNanoseconds',
  'handlerIdleOneMinuteRatio',
  'bytesIn',
  'bytesOut',
  'processCpuSeconds',
] as const;
/** An idle handler books its wait after 300 ms at most. */
const LONGEST_WAIT_MS = 400;
/** Twice the minute for which OpenTelemetry keeps a reading by default. */
const AT_REST_AFTER_MS = 120_000;

/** The samples from this time on, and earlier ones where that leaves too few. */
export function samplesSince(samples: readonly Sample[], fromMs: number, least: number): readonly Sample[] {
  const first = samples.findIndex(({ atMs }) => atMs >= fromMs);
  return samples.slice(Math.max(0, Math.min(first < 0 ? Infinity : first, samples.length - least)));
}

function repeats(before: Sample | undefined, after: Sample): boolean {
  return (
    before !== undefined &&
    after.atMs - before.atMs > LONGEST_WAIT_MS &&
    MOVING.every((signal) => before.values[signal] === after.values[signal])
  );
}

/**
 * The samples from which to take the rates since `fromMs`. A cached page stands still and then jumps, which would read
 * as no traffic and then as a flood, so only the samples in which it changed are used. Null if it changed too seldom
 * or too long ago to speak for the present.
 */
export function rateSamples(all: readonly Sample[], fromMs: number): readonly Sample[] | null {
  const recent = samplesSince(all, fromMs, 2);
  const [first, last] = [recent[0], recent.at(-1)];
  if (!first || !last || !recent.some((sample, index) => repeats(recent[index - 1], sample))) {
    return recent;
  }
  // Idle time always moves on a live page. Without it, standing still may only mean that there is no traffic.
  const hasIdleCount = last.values.handlerIdleNanoseconds !== undefined;
  const isRelayed = NAMINGS.some(({ id, isRelayed }) => id === last.naming && isRelayed);
  if (!hasIdleCount && (!isRelayed || !last.values.bytesIn)) {
    return recent;
  }
  const changes = all.filter((sample, index) => index > 0 && !repeats(all[index - 1], sample));
  const [previous, latest] = [changes.at(-2), changes.at(-1)];
  if (previous && latest) {
    const patienceMs = Math.max(last.atMs - first.atMs, 2 * (latest.atMs - previous.atMs));
    // A change is seen up to one scrape late, and a third sample halves that error.
    return last.atMs - latest.atMs < patienceMs ? samplesSince(changes, fromMs, 3) : null;
  }
  const stillMs = last.atMs - (latest ?? all[0] ?? last).atMs;
  return !hasIdleCount && stillMs >= AT_REST_AFTER_MS ? recent : null;
}
