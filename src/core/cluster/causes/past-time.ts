import { UsageError } from '../../base/failure';
import { readZonedTimeMs, timeReader } from '../../base/times';
import { DAY_MS, MINUTE_MS, parseSeconds } from '../../base/units';

export const PAST_TIME_HELP = 'a time with its zone, as 2027-01-05T03:10Z or "03:10 UTC", or how long ago, as 2h';

function readTimeMs(text: string, nowMs: number): number | null {
  const ago = /^(?:now\s*-|-)?\s*([\d.]+\s*(?:s|sec|m|min|h|d))(?:\s+ago)?$/i.exec(text)?.[1];
  if (ago) {
    return nowMs - 1000 * parseSeconds(ago);
  }
  if (/^\d\d?:\d\d/.test(text)) {
    // A clock alone is its latest occurrence, so that the time in an alert's sentence can be given as it stands.
    const clock = timeReader('day-first')(`2000-01-02 ${text}`);
    return clock?.hasZone ? clock.atMs + DAY_MS * Math.floor((nowMs - clock.atMs) / DAY_MS) : null;
  }
  return /^now$/i.test(text) ? nowMs : readZonedTimeMs(text);
}

/** The time that `explain` is asked about. Without its zone a time is refused: a wrong guess would name a wrong cause. */
export function pastTimeOf(text: string, nowMs: number): number {
  const atMs = readTimeMs(text.trim(), nowMs);
  if (atMs === null || atMs < 0) {
    throw new UsageError('bad-usage', `"${text}" is not a time that can be explained. Give ${PAST_TIME_HELP}.`);
  }
  if (atMs > nowMs + MINUTE_MS) {
    throw new UsageError('bad-usage', `"${text}" is in the future. Give ${PAST_TIME_HELP}.`);
  }
  return Math.round(Math.min(atMs, nowMs));
}
