/** When one series of daily peaks reaches a line. */
import type { Steps } from '../../base/steps';
import { formatPercent, formatThreshold } from '../../base/units';
import { counted } from '../../base/words';
import { dateOf } from '../peaks/peak';
import type { Observation } from './events';
import { FALL_DAYS, fitTrend, LEAST_DAYS, project, type Trend } from './trend';
import { type Dates, formatGrowth } from './dates';

/** A crossing that is likely within this time calls for a ticket. */
export const WARNING_DAYS = 30;
export const HORIZON_DAYS = 365;
export const MOST_SILENT_DAYS = 7;
/** Over the line on this many of the last seven days, the cluster is there, whatever the trend says. */
const REACHED_DAYS = 3;

export interface PeakSeries {
  /** Ratios of whole days before today, oldest first. */
  days: Array<{ day: number; value: number }>;
  line: number;
  lineName: string;
  /** Completes "73% of …". */
  capacityName: string;
}

export interface Crossing extends Dates {
  summary: string;
  /** The week's highest peak, by the trend. */
  ratio: number | null;
  projection: Array<{ date: string; low: number; likely: number; high: number }>;
  /** Null where there are too few days. */
  trend: Trend | null;
}

export const undated = (outcome: Crossing['outcome'], summary: string): Crossing => ({
  outcome,
  summary,
  ratio: null,
  earliest: null,
  likely: null,
  latest: null,
  growthRatio: null,
  projection: [],
  trend: null,
});

export const reachedOn = (today: number) => {
  const date = dateOf(today);
  return { outcome: 'reached', earliest: date, likely: date, latest: date } as const;
};

export function observationsOf({ days }: PeakSeries): Observation[] {
  return days.filter(({ value }) => value > 0).map(({ day, value }) => ({ day, value: Math.log(value) }));
}

function describeNow(trend: Trend, { capacityName }: PeakSeries, ratio: number): string {
  const step = trend.hasStairs ? undefined : trend.steps.at(-1);
  const since = step ? `, after a step ${step.size > 0 ? 'up' : 'down'} on ${dateOf(step.day)}` : '';
  return `The week's highest peak is at ${formatPercent(ratio)} of ${capacityName}${since}`;
}

function readTrend(trend: Trend, series: PeakSeries, today: number): Crossing {
  const { line, lineName } = series;
  const ahead = Array.from({ length: HORIZON_DAYS + 1 }, (_, days) => project(trend, today + days));
  const crossingOf = (curve: 'low' | 'likely' | 'high') => ahead.findIndex((point) => point[curve] >= line);
  const dateIn = (days: number) => (days < 0 ? null : dateOf(today + days));
  const [first, middle, last] = [crossingOf('high'), crossingOf('likely'), crossingOf('low')];
  const [earliest, likely, latest] = [dateIn(first), dateIn(middle), dateIn(last)];
  const growthRatio = trend.grows ? Math.exp(trend.slope * 30) - 1 : null;
  const shownDays = Math.max(WARNING_DAYS, middle > 0 ? 1.15 * Math.min(Math.max(last, middle), 3 * middle) : 0);
  const projection = ahead.flatMap((point, days) =>
    days <= shownDays && days % 2 === 0 ? [{ date: dateOf(today + days), ...point }] : [],
  );
  const common = { ratio: ahead[0]!.likely, growthRatio, projection, trend };

  const now = describeNow(trend, series, ahead[0]!.likely);
  const theLine = `the ${lineName} at ${formatThreshold(line)}`;
  if (middle === 0) {
    return { ...common, ...reachedOn(today), latest, summary: `${now}, so it has reached ${theLine}.` };
  }
  const growing = `${now}, and grows by ${formatGrowth(growthRatio ?? 0)} in 30 days.`;
  if (likely !== null) {
    const range = latest === null ? `on ${earliest} at the earliest` : `between ${earliest} and ${latest}`;
    const summary = `${growing} It reaches ${theLine} ${range}, most likely in ${counted(middle, 'day')}.`;
    return { ...common, outcome: 'crossing', summary, earliest, likely, latest };
  }
  const calm = trend.grows
    ? `${growing} That stays under ${theLine} for a year.`
    : `${now}. No growth stands out from the noise.`;
  const caveat = earliest === null ? '' : ` A crossing from ${earliest} on cannot be ruled out.`;
  return { ...undated('no-crossing', calm + caveat), ...common, earliest };
}

export function* crossingOf(series: PeakSeries, today: number): Steps<Crossing> {
  const { days, line, lineName, capacityName } = series;
  const busy = observationsOf(series);
  const isRecent = ({ day }: Observation) => day >= today - MOST_SILENT_DAYS;
  const found =
    busy.length < LEAST_DAYS
      ? undated('unknown', `A forecast needs ${LEAST_DAYS} whole days of traffic, and the history has ${busy.length}.`)
      : busy.some(isRecent)
        ? readTrend(yield* fitTrend(busy), series, today)
        : undated('unknown', `The history has no whole day of traffic in the last ${MOST_SILENT_DAYS}.`);
  const over = days.filter((each) => isRecent(each) && each.value >= line).length;
  const summary = `The peak was over the ${lineName} at ${formatThreshold(line)} of ${capacityName} on ${over} of the last 7 days.`;
  return over >= REACHED_DAYS ? { ...found, ...reachedOn(today), summary } : found;
}

const change = (size: number) => `${formatPercent(Math.abs(Math.exp(size) - 1))} ${size > 0 ? 'over' : 'under'}`;

export function assumptionsOf(trend: Trend, today: number): string[] {
  const { sinceDay, strayDays, steps, hasStairs, unsettled } = trend;
  return [
    `The growth and the weekly cycle of the last ${counted(today - sinceDay, 'day')} go on. A launch or a yearly season is not foreseen.`,
    ...(strayDays.length > 0 ? [`Left out as spikes or dips: ${counted(strayDays.length, 'day')}.`] : []),
    ...(hasStairs
      ? [`The level moved in ${steps.length} steps, so more such steps are expected.`]
      : steps.map(
          ({ day, size }) =>
            `Since ${dateOf(day)} the peaks stand ${change(size)} the trend. That is taken to last, and not to happen again.`,
        )),
    ...(unsettled && unsettled.size < 0
      ? [
          `Since ${dateOf(unsettled.day)} the peaks stand ${change(unsettled.size)} the trend. That may be a holiday, so it counts only after ${FALL_DAYS} days.`,
        ]
      : []),
  ];
}
