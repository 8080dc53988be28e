/** Finds when a broker's use of a resource left what is usual for it at that time of day. */
import { median, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { DAY_MS, MINUTE_MS } from '../../base/units';
import type { Span } from '../../metrics/isr-share';
import { overlapping } from './timeline';

export interface Level extends Span {
  value: number;
}

export interface Rise {
  sinceMs: number;
  /** Where nothing is known of the time just before it: since when. It may have begun as early as that. */
  unseenFromMs?: number;
  /** The windows whose traffic is compared. */
  before: Span;
  now: Span;
  level: number;
  /** The level before, moved along the daily cycle. */
  expected: number;
  /** It took long to build, and no earlier day shows what is usual. So it may be any morning's. */
  mayBeCycle: boolean;
  /** The few earlier days on which those windows changed most as usual, by how long ago they were. */
  usualDays: number[];
}

export interface RiseRule {
  /** The smallest rise that counts over this baseline. One that took long to build may need more. */
  least(baseline: number, shape: { isSlow: boolean; knowsCycle: boolean }): number;
  /** A rise that crossed this goes before one that began over it. */
  line: number;
  /** How long ago it may have begun. */
  reachMs: number;
}

export const CYCLE_DAYS = 7;
const DAYS = Array.from({ length: CYCLE_DAYS }, (_, index) => index + 1);
const USUAL_DAYS = 3;
/** A level and a baseline are each the median of at least this many points. */
export const LEAST_POINTS = 3;
const BASELINE_POINTS = 10;
const NOW_MS = MINUTE_MS;
const SLOW_MS = 30 * MINUTE_MS;
/** A lull of this length ends a rise, however long that had lasted. */
const LONGEST_LULL_MS = 30 * MINUTE_MS;
/** A lull is told from what was there for most of this time before its end. */
const AROUND_LULL_MS = DAY_MS / 2;
/** Levels that differ by less than this share of a rise are the same. */
const SAME_SHARE = 0.25;
/** In standard deviations of the baseline. */
const LEAST_CLEARANCE = 4;
/** The levels at which a crossing is looked for, as shares of the way down to the lowest point. */
const DEPTHS = [0.04, 0.08, 0.15, 0.25, 0.4, 0.55, 0.7];
/** An older rise goes before a newer one only if it is this many times as large. */
const OLDER_IF_TIMES = 3;
/** Under this share of the present level there was no traffic to speak of. */
export const IDLE_SHARE = 0.03;

const lengthOf = ({ fromMs, toMs }: Span) => toMs - fromMs;
const valuesOf = (levels: readonly Level[]) => levels.map(({ value }) => value);

export const daysBefore = ({ fromMs, toMs }: Span, days: number): Span => ({
  fromMs: fromMs - days * DAY_MS,
  toMs: toMs - days * DAY_MS,
});

/** The standard deviation, from the median distance to the median, so that a few spikes do not move it. */
function scatterOf(values: readonly number[]): number {
  const middle = median(values);
  return 1.48 * median(values.map((value) => Math.abs(value - middle)));
}

/** What is usual at a span's time of day: the median over those of these days that are known. NaN if none is. */
function usualIn(levels: readonly Level[], span: Span, days: readonly number[], pick = median): number {
  return median(
    days.flatMap((day) => {
      const found = overlapping(levels, daysBefore(span, day));
      return found.length > 0 ? pick(found.map((index) => levels[index]!.value)) : [];
    }),
  );
}

/**
 * What each point would have become by now through the daily cycle alone. A cycle can add to traffic or multiply it, and
 * the higher result counts, so that neither kind passes for a rise.
 */
function* carriedToNow(levels: readonly Level[], recent: readonly Level[]) {
  // A job that runs every day does not start at the same second.
  const { toMs } = recent.at(-1)!;
  const around = { fromMs: toMs - 5 * MINUTE_MS, toMs: toMs + 5 * MINUTE_MS };
  const usualNow = usualIn(levels, around, DAYS, (values) => Math.max(...values));
  const carried: number[] = [];
  for (const level of recent) {
    const usual = Number.isNaN(usualNow) ? NaN : usualIn(levels, level, DAYS);
    const added = level.value + usualNow - usual;
    // Before the first day that is known, the least that can be said is that now is no higher than usual.
    const unknown = toMs - level.toMs > SLOW_MS ? Math.max(level.value, usualNow || 0) : level.value;
    carried.push(Number.isNaN(usual) ? unknown : Math.max(added, usual > 0 ? (level.value * usualNow) / usual : 0));
    if (carried.length % 128 === 0) {
      yield;
    }
  }
  return { carried, usualNow };
}

/** The first point of the stretch that has mostly been over this level since. Time under it counts twice. */
function crossingOf(recent: readonly Level[], values: readonly number[], threshold: number): number {
  let [first, best, balanceMs, lullMs] = [values.length, 0, 0, 0];
  for (let index = values.length - 1; index >= 0 && lullMs < LONGEST_LULL_MS; index--) {
    const [isOver, ms] = [values[index]! > threshold, lengthOf(recent[index]!)];
    [balanceMs, lullMs] = isOver ? [balanceMs + ms, 0] : [balanceMs - 2 * ms, lullMs + ms];
    [first, best] = balanceMs > best ? [index, balanceMs] : [first, best];
  }
  return first;
}

/** Slides down from a crossing to the foot of the rise: the first point that is clear of the baseline before it. */
function footOf(values: readonly number[], crossing: number, level: number) {
  for (let foot = crossing; ;) {
    const before = values.slice(Math.max(0, foot - Math.max(BASELINE_POINTS, crossing - foot)), foot);
    const baseline = median(before);
    const jitter = median(before.slice(1).map((value, index) => Math.abs(value - before[index]!))) || 0;
    const clear = baseline + Math.max(2 * jitter, 0.03 * (level - baseline));
    const earlier = values.findLastIndex((value, index) => index < foot && value <= clear) + 1;
    if (earlier === foot || earlier < LEAST_POINTS) {
      return { foot, baseline, scatter: scatterOf(before) };
    }
    foot = earlier;
  }
}

/** The points up to `end` that fill this much time, but none before `first`. */
function windowOf(recent: readonly Level[], first: number, end: number, lengthMs: number): Span {
  const { toMs } = recent[end - 1]!;
  let start = end - 1;
  while (start > first && (end - start < LEAST_POINTS || toMs - recent[start]!.fromMs < lengthMs)) {
    start--;
  }
  return { fromMs: recent[start]!.fromMs, toMs };
}

/** Points that lie further apart than this, after these, have a gap between them. */
const gapMsOf = (levels: readonly Level[]) =>
  Math.max(3 * MINUTE_MS, LEAST_POINTS * median(levels.slice(-BASELINE_POINTS).map(lengthOf)));

/** Points from before a gap say nothing of the present level. */
function firstOfPresent(levels: readonly Level[]): number {
  const fromMs = levels.at(-1)!.toMs - gapMsOf(levels);
  return levels.findIndex(({ toMs }) => toMs >= fromMs);
}

/** Whether the points before `end` were mostly over this level. */
function wasMostlyOver(recent: readonly Level[], values: readonly number[], end: number, threshold: number): boolean {
  const points = overlapping(recent, { fromMs: recent[end]!.fromMs - AROUND_LULL_MS, toMs: recent[end]!.fromMs });
  return sum(points.map((index) => lengthOf(recent[index]!) * (values[index]! > threshold ? 1 : -1))) > 0;
}

/** The last three days will not do: on a Monday two of them are a weekend, and a flood may come three nights in a row. */
function usualDaysOf(levels: readonly Level[], before: Span, now: Span, sinceMs: number): number[] {
  const changes = DAYS.filter((day) => daysBefore(now, day).toMs <= sinceMs)
    .map((day) => ({ day, change: usualIn(levels, now, [day]) - usualIn(levels, before, [day]) }))
    .filter(({ change }) => !Number.isNaN(change));
  const usual = median(changes.map(({ change }) => change));
  return changes
    .sort((a, b) => Math.abs(a.change - usual) - Math.abs(b.change - usual))
    .slice(0, USUAL_DAYS)
    .map(({ day }) => day);
}

function* risesIn(levels: readonly Level[], rule: RiseRule): Steps<Rise[]> {
  const recent = levels.filter(({ toMs }) => toMs > levels.at(-1)!.toMs - rule.reachMs);
  const present = firstOfPresent(recent);
  const level = median(valuesOf(recent.slice(present).slice(-LEAST_POINTS)));
  const { carried, usualNow } = yield* carriedToNow(levels, recent);
  const lowest = carried.reduce((least, value) => Math.min(least, value), level);
  const crossings = new Set(DEPTHS.map((depth) => crossingOf(recent, carried, level - depth * (level - lowest))));
  const rises: Rise[] = [];
  for (const crossing of [...crossings].filter((index) => index >= LEAST_POINTS && index < recent.length)) {
    yield;
    const { foot, baseline, scatter } = footOf(carried, crossing, level);
    const size = level - baseline;
    const top = carried.findIndex((value, index) => index >= foot && value >= baseline + 0.8 * size);
    const { toMs: lastCalmMs } = recent[foot - 1]!;
    const followsGap = recent[foot]!.toMs - lastCalmMs > gapMsOf(recent.slice(0, foot));
    const isSlow = top < 0 || recent[top]!.fromMs - (followsGap ? lastCalmMs : recent[foot]!.toMs) > SLOW_MS;
    const knowsCycle = usualNow >= 0;
    const least = Math.max(rule.least(baseline, { isSlow, knowsCycle }), LEAST_CLEARANCE * scatter);
    // On a quiet day, traffic that stays flat while the usual falls is no rise.
    const plain = median(valuesOf(recent.slice(Math.max(0, foot - BASELINE_POINTS), foot)));
    const isHigher = level - plain >= least / 2 || level - usualNow >= least / 2;
    const same = level - SAME_SHARE * size;
    // Without earlier days, a broker that has room must stand out from where it has mostly been, and not only from a dip.
    const endsLull = knowsCycle
      ? usualNow > same && wasMostlyOver(recent, carried, foot, same)
      : level <= rule.line && rule.line < Infinity && wasMostlyOver(recent, carried, foot, level - least);
    if (top >= 0 && size >= least && isHigher && !endsLull) {
      // A point that the rise began in lies as far up as the share of it that came after.
      const late = top <= foot + 1 ? Math.min(1, Math.max(0, (carried[foot]! - baseline) / size)) : 1;
      const now = windowOf(recent, Math.max(present, Math.min(top + 1, recent.length - 2)), recent.length, NOW_MS);
      const before = windowOf(recent, 0, foot - 1, lengthOf(now));
      const sinceMs = recent[foot]!.toMs - late * lengthOf(recent[foot]!);
      rises.push({
        ...(followsGap && { unseenFromMs: lastCalmMs }),
        ...{ sinceMs, before, now, level, expected: baseline },
        mayBeCycle: isSlow && !knowsCycle,
        usualDays: usualDaysOf(levels, before, now, sinceMs),
      });
    }
  }
  return rises;
}

/** The latest, unless it is a small step on top of an older one, or began over the line that an older one crossed. */
function mostTelling(rises: readonly Rise[], { line }: RiseRule): Rise | null {
  const preferring = (some: readonly Rise[], is: (rise: Rise) => boolean) => (some.some(is) ? some.filter(is) : some);
  const fromTraffic = preferring(rises, ({ expected, level }) => expected > IDLE_SHARE * level);
  const crossed = preferring(fromTraffic, ({ expected }) => expected <= line);
  const sizeOf = ({ level, expected }: Rise) => level - expected;
  const largest = Math.max(...crossed.map(sizeOf));
  const large = crossed.filter((rise) => OLDER_IF_TIMES * sizeOf(rise) >= largest);
  return large.sort((a, b) => b.sinceMs - a.sinceMs)[0] ?? null;
}

/** `levels` end at the time that is explained. A rise must stand out from the last days, and from this day last week. */
export function* findRise(levels: readonly Level[], rule: RiseRule): Steps<Rise | null> {
  if (levels.length < 2 * LEAST_POINTS) {
    return null;
  }
  const rise = mostTelling(yield* risesIn(levels, rule), rule);
  if (!rise) {
    return null;
  }
  const [thenBefore, thenNow] = [rise.before, rise.now].map((window) => usualIn(levels, window, [CYCLE_DAYS]));
  const size = rise.level - rise.expected;
  const isWeekly = thenNow! - thenBefore! > (1 - SAME_SHARE) * size && rise.level - thenNow! < SAME_SHARE * size;
  return isWeekly ? null : rise;
}
