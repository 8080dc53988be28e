/** Which resource reaches its line first, and when. */
import { z } from 'zod';
import { type Problem, problemSchema } from '../../base/failure';
import { outputObject } from '../../base/output-schema';
import type { Steps } from '../../base/steps';
import { DAY_MS } from '../../base/units';
import { counted } from '../../base/words';
import { basisOf } from '../../capacity/limit';
import { resourceNameSchema } from '../../capacity/ratio';
import { headroomRatio } from '../../capacity/utilization';
import type { DiskProjection } from '../../cluster/disks/projection';
import type { Outlook } from '../../cluster/evidence/evidence';
import { dateOf, dayOf, type Peaks } from '../peaks/peak';
import {
  assumptionsOf,
  type Crossing,
  crossingOf,
  MOST_SILENT_DAYS,
  observationsOf,
  type PeakSeries,
  undated,
  WARNING_DAYS,
} from './crossing';
import { OUTCOMES } from './dates';
import { diskCrossingOf } from './disk';
import { Fits } from './fits';
import { pastErrorOf, pastErrorSchema } from './past-error';
import { type Lines, type ResourceSeries, seriesOf, wholeDaysOf } from './series';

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
    basis: z
      .enum(['measured', 'typed', 'estimated'])
      .nullable()
      .describe('What traffic is held against, as in the status.'),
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
          ratio: z.number().nullable().describe("The week's highest peak, by the trend. Of a disk, how full it is."),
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
function secondsUntil(date: string | null, nowMs: number): number | null {
  return date === null ? null : Math.max(0, Date.parse(date) - dayOf(nowMs) * DAY_MS) / 1000;
}

export function outlookOf({ outcome, resource, likely, earliest, latest }: Forecast, nowMs: number): Outlook {
  // Zero says that the line has been reached. A crossing that is due today has the rest of the day.
  const leastSeconds = outcome === 'crossing' ? Math.ceil(((dayOf(nowMs) + 1) * DAY_MS - nowMs) / 1000) : 0;
  const until = (date: string | null) => (date === null ? null : Math.max(leastSeconds, secondsUntil(date, nowMs)!));
  return {
    outcome,
    resource,
    likelySeconds: until(likely),
    earliestSeconds: until(earliest),
    latestSeconds: until(latest),
    warningSeconds: (WARNING_DAYS * DAY_MS) / 1000,
  };
}

export function isDue({ likely }: Pick<Forecast, 'likely'>, nowMs: number): boolean {
  return (secondsUntil(likely, nowMs) ?? Infinity) < (WARNING_DAYS * DAY_MS) / 1000;
}

/** What is known of the cluster now. */
export interface Present extends Lines {
  /** Why there is no limit. */
  lack: Problem | null;
  disks: readonly DiskProjection[];
}

type Found = Crossing & { series: ResourceSeries };

const fullnessOf = ({ ratio, series }: Found) => (ratio ?? series.days.at(-1)?.value ?? 0) / series.line;
const byDate = (a: string | null, b: string | null) => (a ?? 'never').localeCompare(b ?? 'never');
const soonestFirst = (a: Found, b: Found) => byDate(a.likely, b.likely) || fullnessOf(b) - fullnessOf(a);

/**
 * A disk's projection is of today's traffic. Only where it levels off, and both the traffic and the disk have been
 * growing, do the peaks have more to tell: that level will rise.
 */
function withDisks(all: readonly Found[], { disks, thresholds }: Present, traffic: Crossing, today: number): Found[] {
  const line = headroomRatio(thresholds);
  const projected = diskCrossingOf(disks, line, today);
  if (!projected) {
    return [...all];
  }
  const ofPeaks = all.find(({ series }) => series.resource === 'disk-space');
  const others = all.filter((found) => found !== ofPeaks);
  if (projected.levelsOff && !projected.likely && traffic.trend?.grows && ofPeaks?.outcome === 'crossing') {
    const summary = `${projected.summary} That is at today's traffic, which grows. ${ofPeaks.summary}`;
    return [...others, { ...ofPeaks, summary }];
  }
  const series = { resource: 'disk-space' as const, isOfLimit: false, days: [], line, lineName: '', capacityName: '' };
  return [
    ...others,
    { ...projected, series: { ...series, assumptions: ["The disk is projected at today's traffic."] } },
  ];
}

/** Why calm resources do not make a calm cluster. Null if they do. */
function doubtOf(all: readonly Found[], lack: Problem | null, traffic: Crossing): Problem | string | null {
  const ofLimit = all.find(({ series }) => series.resource === 'boundary');
  if (ofLimit) {
    return ofLimit.outcome === 'unknown' ? ofLimit.summary : null;
  }
  const isWatched = all.some(({ series }) => series.resource === 'handlers');
  if (lack?.code === 'no-limit' && isWatched && !traffic.trend?.grows) {
    // Where the traffic does not grow, no unknown limit comes nearer.
    return traffic.outcome === 'unknown' ? traffic.summary : null;
  }
  return lack;
}

const datesOf = ({ outcome, summary, earliest, likely, latest, growthRatio }: Crossing) => {
  return { outcome, summary, earliest, likely, latest, growthRatio };
};

export function* forecastFrom(peaks: Peaks, present: Present, nowMs: number, fits = new Fits()): Steps<Forecast> {
  const [today, { lack }, { note, retention }] = [dayOf(nowMs), present, peaks];
  const whole = wholeDaysOf(peaks.days, today);
  const fit = (series: PeakSeries) => fits.of([today, series], crossingOf(series, today));
  const bytesIn = whole.map(({ day, traffic }) => ({ day, value: traffic.bytesPerSecond }));
  const traffic = yield* fit({ days: bytesIn, line: Infinity, lineName: '', capacityName: '' });
  const ofPeaks: Found[] = [];
  for (const series of seriesOf(peaks.days, present, today)) {
    ofPeaks.push({ ...(yield* fit(series)), series });
  }
  const all = withDisks(ofPeaks, present, traffic, today).sort(soonestFirst);
  const lead =
    all.find(({ likely }) => likely !== null) ??
    all.find(({ series, trend }) => series.isOfLimit && trend) ??
    all.find(({ series }) => series.isOfLimit) ??
    all.find(({ series, trend }) => series.resource === 'handlers' && trend);

  // Unread days may be higher than they seem. No doubt can undo a warning, but any may undo a calm.
  const unread = (peaks.unreadDays ?? []).filter(
    (day) => day >= today - MOST_SILENT_DAYS || whole.some((peak) => peak.day === day),
  );
  const partial = `The peaks of ${counted(unread.length, 'day')} could not be read in whole, and may be higher.`;
  const isWhole = unread.length === 0 && (lack === null || lack.code === 'no-limit');
  // A trend's date is an answer even where there never was a limit.
  const stands = lead && (isDue(lead, nowMs) || (lead.likely !== null && lead.trend && isWhole));
  const doubt = stands ? null : (doubtOf(all, lack, traffic) ?? (unread.length > 0 ? partial : null));
  const why = typeof doubt === 'string' ? doubt : doubt?.message;
  const answer = lead && !why ? lead : undated('unknown', why ?? traffic.summary);
  const trend = lead?.trend;
  return {
    ...datesOf(answer),
    summary: [answer.summary, note].filter(Boolean).join(' '),
    resource: lead?.series.resource ?? null,
    basis: present.limit ? basisOf(present.limit) : present.estimatedBytesPerSecond ? 'estimated' : null,
    headroomRatio: lead?.series.line ?? headroomRatio(present.thresholds),
    peaks: (lead?.series.days ?? []).map(({ day, value }) => {
      return { date: dateOf(day), utilization: value, isStray: trend?.strayDays.includes(day) ?? false };
    }),
    projection: answer.projection,
    steps: (trend?.steps ?? []).map(({ day, size }) => ({ date: dateOf(day), changeRatio: Math.exp(size) - 1 })),
    pastError: trend ? yield* fits.of(lead.series.days, pastErrorOf(observationsOf(lead.series), trend)) : null,
    resources: all.map((found) => ({ name: found.series.resource, ratio: found.ratio, ...datesOf(found) })),
    assumptions: [
      ...(lead?.series.days.length || lead?.likely ? lead.series.assumptions : []),
      ...(trend ? assumptionsOf(trend, today) : []),
      ...(retention ? [retention.note] : []),
      ...(lack && answer.outcome !== 'unknown'
        ? ['Without a limit, something that is unseen may give out sooner.']
        : []),
    ],
    ...(lack && doubt === lack && { problem: lack }),
  };
}
