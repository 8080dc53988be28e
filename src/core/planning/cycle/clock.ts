/** The wall clock of a time zone. */
import { UsageError } from '../../base/failure';
import { DAY_MS, HOUR_MS } from '../../base/units';

export const WEEK_MS = 7 * DAY_MS;

/** Traffic follows its users' clocks, which need not be the reader's. Most clocks that change do so with one of these. */
const CHANGING_ZONES = ['America/New_York', 'Europe/Berlin', 'Australia/Sydney'];

const formats = new Map<string, Intl.DateTimeFormat>();

function formatOf(timeZone: string): Intl.DateTimeFormat {
  // A zone's name may be in any letter case.
  const key = timeZone.toLowerCase();
  const fields = { year: 'numeric', month: 'numeric', day: 'numeric', hour: 'numeric', minute: 'numeric' } as const;
  const format = formats.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone, hourCycle: 'h23', ...fields });
  formats.set(key, format);
  return format;
}

/** Gives the name as it came. */
export function checkedTimeZone(name: string): string {
  try {
    formatOf(name);
    return name;
  } catch {
    throw new UsageError('bad-usage', `There is no time zone "${name}". Give one such as UTC or Europe/Berlin.`);
  }
}

/** A date whose UTC fields read as the zone's clock did, to the minute. */
export function wallClockAt(atMs: number, timeZone: string): Date {
  const parts = formatOf(timeZone).formatToParts(atMs);
  const read = (field: string) => Number(parts.find(({ type }) => type === field)!.value);
  return new Date(Date.UTC(read('year'), read('month') - 1, read('day'), read('hour'), read('minute')));
}

const offsetMsAt = (atMs: number, timeZone: string) =>
  wallClockAt(atMs, timeZone).getTime() - Math.floor(atMs / 60_000) * 60_000;

/** Some zones' hours begin at half past, or a quarter to, those of UTC. */
export function startOfHour(atMs: number, timeZone: string): number {
  return atMs - ((atMs + offsetMsAt(atMs, timeZone)) % HOUR_MS);
}

/**
 * How far back the same time lay so many weeks earlier. Across a change of the clocks there are several, since jobs
 * may run by UTC and people go by the wall. Other zones count only until there is one week by their new time.
 */
export function distancesBack(atMs: number, weeks: number, timeZone: string): number[] {
  const plainMs = weeks * WEEK_MS;
  const zones = weeks === 1 ? [timeZone, ...CHANGING_ZONES] : [timeZone];
  const byWall = zones.map((zone) => plainMs - offsetMsAt(atMs, zone) + offsetMsAt(atMs - plainMs, zone));
  return [...new Set([plainMs, ...byWall])];
}

/** "Tue Jan 5, 12:00". */
export function describeTime(atMs: number, timeZone: string): string {
  const [weekday, day, month, , time] = wallClockAt(atMs, timeZone).toUTCString().split(/,? /);
  return `${weekday} ${month} ${Number(day)}, ${time!.slice(0, 5)}`;
}
