import { z } from 'zod';
import { type Problem, problemSchema } from '../../base/failure';
import { outputObject } from '../../base/output-schema';
import type { Outlook } from '../../cluster/evidence/evidence';
import type { Limit } from '../../capacity/limit';
import { SOFT_REASONS } from '../../capacity/ratio';
import { utilizationOf } from '../../capacity/utilization';
import { dateOf, dayOf, isWhole, PEAK_DAYS, type Peaks, scaleTraffic } from '../peaks/peak';
import { DAY_MS, formatPercent } from '../../base/units';
import { counted } from '../../base/words';
import { fitTrend, project, type Trend, widened } from './trend';

/** A crossing that is likely within this time calls for a ticket. */
export const WARNING_DAYS = 30;
const HORIZON_DAYS = 365;
/** Three of each weekday, so that one spike can be told from the other two. */
const LEAST_DAYS = 21;
const MOST_SILENT_DAYS = 7;
/** Over the line on this many of the last seven days, the cluster is there, whatever the trend says. */
const REACHED_DAYS = 3;
/** Normal quantiles: the range is meant to hold 9 dates in 10, and noise to pass for growth once in 200. */
const RANGE_QUANTILE = 1.645;
const GROWTH_QUANTILE = 2.576;

export const forecastSchema = outputObject(
  { id: 'Forecast', description: 'Dates are in UTC, such as "2026-01-31".' },
  () => ({
    outcome: z.enum(['reached', 'crossing', 'no-crossing', 'unknown']),
    summary: z.string(),
    earliest: z
      .string()
      .nullable()
      .describe('With `no-crossing`, the first date that the noise cannot rule out. Each is null beyond a year.'),
    likely: z.string().nullable(),
    latest: z.string().nullable(),
    growthRatio: z.number().nullable().describe('In 30 days, as a share. Null unless it stands out from the noise.'),
    headroomRatio: z.number(),
    peaks: z
      .array(z.object({ date: z.string(), utilization: z.number(), isStray: z.boolean() }))
      .describe("Whole days, oldest first, by today's limit and brokers. A stray one is left out of the trend."),
    projection: z
      .array(z.object({ date: z.string(), low: z.number(), likely: z.number(), high: z.number() }))
      .describe("The week's busiest day, from today on."),
    assumptions: z.array(z.string()),
    problem: problemSchema.optional().describe('Why the cluster has no limit, if that is what is lacking.'),
  }),
);
export type Forecast = z.infer<typeof forecastSchema>;

type Finding = Pick<Forecast, 'outcome' | 'summary'> & Partial<Forecast>;

/** The time left until one of a forecast's dates, in whole days, since it knows no finer. */
function secondsUntil(date: string | null, nowMs: number): number | null {
  return date === null ? null : Math.max(0, Date.parse(date) - dayOf(nowMs) * DAY_MS) / 1000;
}

export function outlookOf({ outcome, likely, earliest, latest }: Forecast, nowMs: number): Outlook {
  return {
    outcome,
    likelySeconds: secondsUntil(likely, nowMs),
    earliestSeconds: secondsUntil(earliest, nowMs),
    latestSeconds: secondsUntil(latest, nowMs),
    warningSeconds: (WARNING_DAYS * DAY_MS) / 1000,
  };
}

export function isDue({ likely }: Pick<Forecast, 'likely'>, nowMs: number): boolean {
  return (secondsUntil(likely, nowMs) ?? Infinity) < (WARNING_DAYS * DAY_MS) / 1000;
}

const reached = (today: number, summary: string): Finding => {
  const date = dateOf(today);
  return { outcome: 'reached', summary, earliest: date, likely: date, latest: date };
};

function readTrend(trend: Trend, line: number, today: number): Finding {
  const errors = widened(RANGE_QUANTILE, trend);
  const ahead = Array.from({ length: HORIZON_DAYS + 1 }, (_, days) => ({
    date: dateOf(today + days),
    ...project(trend, today + days, errors),
  }));
  const crossingOf = (curve: 'low' | 'likely' | 'high') => ahead.findIndex((point) => point[curve] >= line);
  const [first, middle, last] = [crossingOf('high'), crossingOf('likely'), crossingOf('low')];
  const [earliest, likely, latest] = [
    ahead[first]?.date ?? null,
    ahead[middle]?.date ?? null,
    ahead[last]?.date ?? null,
  ];
  const grows = trend.slope > widened(GROWTH_QUANTILE, trend) * trend.slopeError + 1e-9;
  const growthRatio = grows ? Math.exp(trend.slope * 30) - 1 : null;
  const shownDays = grows && middle >= 0 ? Math.max(WARNING_DAYS, 1.15 * Math.max(last, middle)) : WARNING_DAYS;
  const common = { growthRatio, projection: ahead.filter((_, days) => days <= shownDays && days % 2 === 0) };

  const now = `The week's highest peak is at ${formatPercent(ahead[0]!.likely)} of the limit`;
  const theLine = `the headroom line at ${formatPercent(line)}`;
  if (middle === 0) {
    return { ...common, ...reached(today, `${now}, so it has reached ${theLine}.`) };
  }
  const growing = `${now}, and grows by ${Number(((growthRatio ?? 0) * 100).toPrecision(2))}% in 30 days.`;
  if (grows && likely !== null) {
    const range = latest === null ? `on ${earliest} at the earliest` : `between ${earliest} and ${latest}`;
    const summary = `${growing} It reaches ${theLine} ${range}, most likely in ${counted(middle, 'day')}.`;
    return { ...common, outcome: 'crossing', summary, earliest, likely, latest };
  }
  const calm = grows
    ? `${growing} That stays under ${theLine} for a year.`
    : `${now}. No growth stands out from the noise.`;
  const caveat = earliest === null ? '' : ` A crossing from ${earliest} on cannot be ruled out.`;
  return { ...common, outcome: 'no-crossing', summary: calm + caveat, earliest };
}

/** When the daily peaks reach the headroom line. In place of a limit it takes the reason that there is none. */
export function forecastCrossing(peaks: Peaks, limit: Limit | Problem, headroomRatio: number, nowMs: number): Forecast {
  const blank = { earliest: null, likely: null, latest: null, growthRatio: null, peaks: [], projection: [] };
  const finish = (finding: Finding): Forecast => ({ ...blank, headroomRatio, assumptions: [], ...finding });
  if ('code' in limit) {
    return finish({ outcome: 'unknown', summary: limit.message, problem: limit });
  }
  const today = dayOf(nowMs);
  const brokerCount = peaks.days.at(-1)?.brokerCount ?? 1;
  const days = peaks.days
    .filter((peak) => peak.day < today && peak.day >= today - PEAK_DAYS && isWhole(peak))
    .map(({ day, traffic }) => ({ day, ...utilizationOf(limit, scaleTraffic(traffic, 1 / brokerCount)).binding }));
  const busy = days.filter(({ value }) => value > 0);
  const lastWeek = days.filter(({ day }) => day >= today - MOST_SILENT_DAYS);
  const trend =
    busy.length >= LEAST_DAYS && (busy.at(-1)?.day ?? 0) >= today - MOST_SILENT_DAYS
      ? fitTrend(busy.map(({ day, value }) => ({ day, value: Math.log(value) })))
      : null;

  const lack =
    busy.length < LEAST_DAYS
      ? `A forecast needs ${LEAST_DAYS} whole days of traffic, and the history has ${busy.length}.`
      : `The history has no whole day of traffic in the last ${MOST_SILENT_DAYS}.`;
  const found: Finding = trend ? readTrend(trend, headroomRatio, today) : { outcome: 'unknown', summary: lack };
  const unread = (peaks.unreadDays ?? []).filter(
    (day) => day >= today - MOST_SILENT_DAYS || days.some((used) => used.day === day),
  );
  // Unread days may be higher than they seem. That cannot undo a warning, but it may undo any calm.
  const isCalm = found.outcome !== 'unknown' && !isDue({ likely: found.likely ?? null }, nowMs);
  const doubt = `The peaks of ${counted(unread.length, 'day')} could not be read in whole, and may be higher.`;
  const finding: Finding = isCalm && unread.length > 0 ? { outcome: 'unknown', summary: doubt } : found;
  const over = lastWeek.filter(({ value }) => value >= headroomRatio).length;
  const overSummary = `The peak was over the headroom line at ${formatPercent(headroomRatio)} on ${over} of the last 7 days.`;
  const strays = trend?.strayDays ?? [];
  const soft = [...new Set(lastWeek.flatMap((ratio) => ratio.soft))];
  const judged = { ...finding, ...(over >= REACHED_DAYS && reached(today, overSummary)) };
  return finish({
    ...judged,
    summary: [judged.summary, peaks.note].filter(Boolean).join(' '),
    peaks: days.map(({ day, value }) => ({ date: dateOf(day), utilization: value, isStray: strays.includes(day) })),
    assumptions: [
      days.length > 0 &&
        `Each day's peak is held against today's limit, on ${counted(brokerCount, 'broker')} that share it evenly.`,
      trend &&
        `The growth and the weekly cycle of the last ${counted(today - busy[0]!.day, 'day')} go on. A launch or a yearly season is not foreseen.`,
      strays.length > 0 && `Left out as spikes or dips: ${counted(strays.length, 'day')}.`,
      trend?.step &&
        `The latest days stand ${formatPercent(Math.exp(trend.step) - 1)} over the trend, and that is taken to last.`,
      ...soft.map((reason) => `The figures are soft, because ${SOFT_REASONS[reason]}.`),
    ].filter((sentence) => typeof sentence === 'string'),
  });
}
