/** How much one measure has grown since each day of a history. Traffic that has shrunk may come back, so it never counts as less. */
import { groupBy, median, quantile } from '../../base/statistics';

/** A day's level is what it holds for over two hours, so that a burst is no growth. */
const LEVEL_QUANTILE = 0.9;
/** Steady growth shows on nearly every day against the week before. A single step up shows on only seven. */
const STEADY_QUANTILE = 0.25;
const LEAST_DAYS_COMPARED = 5;
/** A level under this share of the history's highs says little: twice nearly nothing is no growth. */
const TELLING_SHARE = 0.25;
/** So that one holiday does not hide a rise. */
const RECENT_DAYS = 3;

export interface DatedValue {
  /** Whole days before the history's end. */
  daysAgo: number;
  value: number;
}

/** Gives the factor from a value of that day to the same time so many weeks later. */
export type Growth = (daysAgo: number, weeks: number) => number;

/** `stepsPerDay` tells a day that was seen from one that was glimpsed. */
export function growthOf(values: readonly DatedValue[], stepsPerDay: number): Growth {
  const valuesOf = (some: readonly DatedValue[]) => some.map(({ value }) => value);
  const floor = TELLING_SHARE * quantile(valuesOf(values), 0.99);
  const levels = new Map(
    [...groupBy(values, ({ daysAgo }) => daysAgo)]
      .filter(([, { length }]) => length >= 0.8 * stepsPerDay)
      .map(([daysAgo, ofDay]) => [daysAgo, quantile(valuesOf(ofDay), LEVEL_QUANTILE)] as const)
      .sort(([a], [b]) => a - b),
  );
  const ratioOf = (level: number, before: number) =>
    Math.max(level, before) > floor ? Math.max(level, floor) / Math.max(before, floor) : null;

  const weekOnWeek = [...levels].flatMap(([daysAgo, level]) => {
    const before = levels.get(daysAgo + 7);
    return before === undefined ? [] : (ratioOf(level, before) ?? []);
  });
  const isSteady = weekOnWeek.length >= LEAST_DAYS_COMPARED && quantile(weekOnWeek, STEADY_QUANTILE) > 1;
  const weekly = isSteady ? median(weekOnWeek) : 1;

  // What the steady growth leaves unexplained: each day against the same weekday's usual level.
  const today = ([daysAgo, level]: [number, number]) => level * weekly ** (daysAgo / 7);
  const byWeekday = groupBy([...levels], ([daysAgo]) => daysAgo % 7);
  const rises = new Map<number, number>();
  for (const day of levels) {
    const alike = byWeekday.get(day[0] % 7)!.map(today);
    const usual = alike.sort((a, b) => a - b)[Math.floor((alike.length - 1) / 2)]!;
    const rise = alike.length > 1 ? ratioOf(today(day), usual) : null;
    if (rise !== null) {
      rises.set(day[0], rise);
    }
  }
  const recent = [...rises.values()].slice(0, RECENT_DAYS);
  const risen = recent.length > 0 ? Math.max(recent[0]!, median(recent)) : 1;
  return (daysAgo, weeks) => weekly ** weeks * Math.max(1, risen / Math.max(1, rises.get(daysAgo) ?? 1));
}
