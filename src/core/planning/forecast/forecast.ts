/** Which resource reaches its line first, and when. */
import { z } from 'zod';
import { type Problem, problemSchema } from '../../base/failure';
import { outputObject } from '../../base/output-schema';
import type { Steps } from '../../base/steps';
import { DAY_MS } from '../../base/units';
import { counted } from '../../base/words';
import type { Thresholds } from '../../capacity/congestion';
import type { Limit } from '../../capacity/limit';
import { resourceNameSchema } from '../../capacity/ratio';
import { headroomRatio } from '../../capacity/utilization';
import type { Outlook } from '../../cluster/evidence/evidence';
import { dateOf, dayOf, type Peaks } from '../peaks/peak';
import {
  assumptionsOf,
  type Crossing,
  crossingOf,
  MOST_SILENT_DAYS,
  observationsOf,
  undated,
  WARNING_DAYS,
} from './crossing';
import { OUTCOMES } from './dates';
import { pastErrorOf, pastErrorSchema } from './past-error';
import { type ResourceSeries, seriesOf, wholeDaysOf } from './series';

const crossingShape = () => ({
  outcome: z.enum(OUTCOMES),
  summary: z.string(),
  earliest: z
    .string()
    .nullable()
    .describe('With `no-crossing`, the first date that the noise cannot rule out. Each is null beyond a year.'),
  likely: z.string().nullable(),
  latest: z.string().nullable(),
  growthRatio: z.number().nullable().describe('In 30 days, as a share. Null unless it stands out from the noise.'),
});

export const forecastSchema = outputObject(
  { id: 'Forecast', description: 'Dates are in UTC, such as "2026-01-31".' },
  () => ({
    ...crossingShape(),
    resource: resourceNameSchema
      .nullable()
      .describe('What the dates and the peaks are of: the resource that crosses first, if any does.'),
    headroomRatio: z.number().describe("That resource's line."),
    peaks: z
      .array(z.object({ date: z.string(), utilization: z.number(), isStray: z.boolean() }))
      .describe("Whole days, oldest first, by today's limit and brokers. A stray one is left out of the trend."),
    projection: z
      .array(z.object({ date: z.string(), low: z.number(), likely: z.number(), high: z.number() }))
      .describe("The week's busiest day, from today on."),
    steps: z
      .array(z.object({ date: z.string(), changeRatio: z.number() }))
      .describe('Lasting changes of the level, which are no growth. −0.5 is a fall by half.'),
    pastError: pastErrorSchema.nullable().describe('Null under four weeks of history.'),
    resources: z
      .array(
        z.object({
          name: resourceNameSchema,
          ratio: z.number().nullable().describe("The week's highest peak, by the trend."),
          ...crossingShape(),
        }),
      )
      .describe('Every resource whose peaks are known, the first to cross first.'),
    assumptions: z.array(z.string()),
    problem: problemSchema.optional().describe('Why the cluster has no limit, if that is what is lacking.'),
  }),
);
export type Forecast = z.infer<typeof forecastSchema>;

/** The time left until one of a forecast's dates, in whole days, since it knows no finer. */
export function secondsUntil(date: string | null, nowMs: number): number | null {
  return date === null ? null : Math.max(0, Date.parse(date) - dayOf(nowMs) * DAY_MS) / 1000;
}

export function outlookOf({ outcome, resource, likely, earliest, latest }: Forecast, nowMs: number): Outlook {
  return {
    outcome,
    resource,
    likelySeconds: secondsUntil(likely, nowMs),
    earliestSeconds: secondsUntil(earliest, nowMs),
    latestSeconds: secondsUntil(latest, nowMs),
    warningSeconds: (WARNING_DAYS * DAY_MS) / 1000,
  };
}

export function isDue({ likely }: Pick<Forecast, 'likely'>, nowMs: number): boolean {
  return (secondsUntil(likely, nowMs) ?? Infinity) < (WARNING_DAYS * DAY_MS) / 1000;
}

/** All that a forecast follows from. It is plain data, and as a rule it changes once a day. */
export interface ForecastBasis {
  today: number;
  series: ResourceSeries[];
  /** Why there is no limit. */
  lack: Problem | null;
  /** The whole cluster's bytes in. Where they do not grow, no unknown limit comes nearer. */
  traffic: ResourceSeries['days'];
  /** How many of the days that count could not be read in whole. */
  unreadDays: number;
  note: string | null;
  /** Set where Prometheus holds fewer days than a forecast reads. */
  retentionNote: string | null;
  headroomRatio: number;
}

/** In place of a limit it takes the reason that there is none. */
export function basisOf(peaks: Peaks, limit: Limit | Problem, thresholds: Thresholds, nowMs: number): ForecastBasis {
  const today = dayOf(nowMs);
  const whole = wholeDaysOf(peaks.days, today);
  const counts = (day: number) => day >= today - MOST_SILENT_DAYS || whole.some((peak) => peak.day === day);
  return {
    today,
    series: seriesOf(peaks.days, 'code' in limit ? null : limit, thresholds, today),
    lack: 'code' in limit ? limit : null,
    traffic: whole.map(({ day, traffic }) => ({ day, value: traffic.bytesPerSecond })),
    unreadDays: peaks.unreadDays?.filter(counts).length ?? 0,
    note: peaks.note,
    retentionNote: peaks.retention?.note ?? null,
    headroomRatio: headroomRatio(thresholds),
  };
}

type Found = Crossing & { series: ResourceSeries };

const ratioOf = ({ projection }: Found) => projection[0]?.likely ?? null;
const fullnessOf = (found: Found) => (ratioOf(found) ?? found.series.days.at(-1)?.value ?? 0) / found.series.line;
const byDate = (a: string | null, b: string | null) => (a ?? 'never').localeCompare(b ?? 'never');
const soonestFirst = (a: Found, b: Found) => byDate(a.likely, b.likely) || fullnessOf(b) - fullnessOf(a);

/** Why calm resources do not make a calm cluster. Null if they do. */
function* doubtOf(basis: ForecastBasis, all: readonly Found[]): Steps<string | null> {
  const { lack, unreadDays, traffic, today } = basis;
  const ofTraffic = all.find(({ series }) => series.resource === 'boundary');
  if (ofTraffic?.outcome === 'unknown') {
    return ofTraffic.summary;
  }
  if (lack && (lack.code !== 'no-limit' || !ofTraffic)) {
    const isWatched = all.some(({ series, trend }) => series.resource === 'handlers' && trend);
    const series = { days: traffic, line: Infinity, lineName: '', capacityName: '' };
    const growth = lack.code === 'no-limit' && isWatched ? yield* crossingOf(series, today) : null;
    if (!growth?.trend || growth.trend.grows) {
      return lack.message;
    }
  }
  // Unread days may be higher than they seem.
  return unreadDays > 0
    ? `The peaks of ${counted(unreadDays, 'day')} could not be read in whole, and may be higher.`
    : null;
}

const datesOf = ({ outcome, summary, earliest, likely, latest, growthRatio }: Crossing) => {
  return { outcome, summary, earliest, likely, latest, growthRatio };
};

export function* forecastFrom(basis: ForecastBasis): Steps<Forecast> {
  const { today, lack, note } = basis;
  const all: Found[] = [];
  for (const series of basis.series) {
    all.push({ ...(yield* crossingOf(series, today)), series });
  }
  all.sort(soonestFirst);
  const lead =
    all.find(({ likely }) => likely !== null) ??
    all.find(({ series, trend }) => series.isOfLimit && trend) ??
    all.find(({ series }) => series.isOfLimit) ??
    all.find(({ trend }) => trend);

  // A doubt cannot undo a warning, but it may undo any calm. For want of a limit alone, a date that is known stands.
  const stands = lead && (isDue(lead, today * DAY_MS) || (lead.likely !== null && basis.unreadDays === 0));
  const doubt = stands ? null : yield* doubtOf(basis, all);
  const answer = lead && doubt === null ? lead : undated('unknown', doubt ?? '');
  const trend = lead?.trend;
  return {
    ...datesOf(answer),
    summary: [answer.summary, note].filter(Boolean).join(' '),
    resource: lead?.series.resource ?? null,
    headroomRatio: lead?.series.line ?? basis.headroomRatio,
    peaks: (lead?.series.days ?? []).map(({ day, value }) => {
      return { date: dateOf(day), utilization: value, isStray: trend?.strayDays.includes(day) ?? false };
    }),
    projection: answer.projection,
    steps: (trend?.steps ?? []).map(({ day, size }) => ({ date: dateOf(day), changeRatio: Math.exp(size) - 1 })),
    pastError: trend ? yield* pastErrorOf(observationsOf(lead.series), trend) : null,
    resources: all.map((found) => ({ name: found.series.resource, ratio: ratioOf(found), ...datesOf(found) })),
    assumptions: [
      ...(lead?.series.days.length ? lead.series.assumptions : []),
      ...(trend ? assumptionsOf(trend, today) : []),
      ...(basis.retentionNote ? [basis.retentionNote] : []),
      ...(lack && answer.outcome !== 'unknown'
        ? ['Without a limit, something that is unseen may give out sooner.']
        : []),
    ],
    ...(lack && doubt === lack.message && { problem: lack }),
  };
}
