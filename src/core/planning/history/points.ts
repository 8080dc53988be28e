import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { maxBy, sum } from '../../base/statistics';
import type { Limit } from '../../capacity/limit';
import { RESOURCE_NAMES, RESOURCES } from '../../capacity/resources';
import { type ClusterFigures, lastingRatios } from '../../cluster/conditions/figures';

const historyPointSchema = outputObject(
  { id: 'HistoryPoint', description: 'One step of time. All figures are null in a gap, so lines must break there.' },
  () => ({
    atMs: z.number(),
    messagesPerSecond: z
      .number()
      .nullable()
      .describe("Per broker, at the step's busiest moment: by utilization, or without a limit by bytes."),
    bytesPerSecond: z.number().nullable(),
    brokerCount: z.number().nullable().describe('How many brokers that is the mean of, for whole-cluster figures.'),
    utilization: z.number().nullable().describe("The step's highest, of the brokers' mean."),
    busiestUtilization: z.number().nullable().describe("The step's highest, on any one broker."),
    busiestBroker: z.string().nullable().describe('Whose that is, where the source tells.'),
    handlerIdleRatio: z.number().nullable().describe("The step's lowest, on any broker."),
    isrShrunkShare: z.number().nullable().describe("The step's highest."),
    resources: z
      .record(z.string(), z.number())
      .describe("By resource, the step's highest ratio on any broker. One that is absent was unseen."),
  }),
);

/** What happened in a step. A reply has it as marks. */
interface Happenings {
  /** The names of brokers. */
  down?: string[];
  started?: string[];
  isLoaded?: true;
  /** It differs once the limit does, and is 0 without one. */
  limitDigest?: number;
}

export type HistoryPoint = z.infer<typeof historyPointSchema> & Happenings;

export const withoutHappenings = ({ down, started, isLoaded, limitDigest, ...point }: HistoryPoint) => point;

const historyMarkSchema = outputObject({ id: 'HistoryMark' }, () => ({
  kind: z.enum(['restart', 'load-test', 'limit-change']),
  fromMs: z.number(),
  toMs: z.number().describe('The same as `fromMs` for a moment.'),
  text: z.string(),
  runId: z.string().optional().describe("Of a load test in this runner's store."),
}));
export type HistoryMark = z.infer<typeof historyMarkSchema>;

export const historySchema = outputObject({ id: 'History' }, () => ({
  source: z.enum(['prometheus', 'runner']).describe("With `prometheus`, the runner's own records are joined to it."),
  note: z.string().nullable().describe('For people: why a configured Prometheus was not used, or not alone.'),
  isPartial: z.boolean().optional().describe('Prometheus gave only a part, so a gap may hide figures that exist.'),
  stepMs: z.number(),
  points: z.array(historyPointSchema).describe('One for each step, oldest first.'),
  marks: z.array(historyMarkSchema).describe('Restarts, load tests and changes of the limit, oldest first.'),
}));
export type HistoryChart = z.infer<typeof historySchema>;

export function gapAt(atMs: number): HistoryPoint {
  const traffic = { messagesPerSecond: null, bytesPerSecond: null, brokerCount: null };
  const utilizations = { utilization: null, busiestUtilization: null, busiestBroker: null };
  return { atMs, ...traffic, ...utilizations, handlerIdleRatio: null, isrShrunkShare: null, resources: {} };
}

export function isGap({
  bytesPerSecond,
  utilization,
  busiestUtilization,
  handlerIdleRatio,
  isrShrunkShare,
  resources,
}: HistoryPoint): boolean {
  const hasFigure =
    (bytesPerSecond ?? utilization ?? busiestUtilization ?? handlerIdleRatio ?? isrShrunkShare) !== null;
  return !hasFigure && Object.keys(resources).length === 0;
}

function extreme(pick: (...values: number[]) => number, values: Array<number | null>): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? pick(...known) : null;
}

export const LIMIT_PARTS = RESOURCE_NAMES.filter((name) => RESOURCES[name].source === 'limit');

/** The parts of the limit among a point's resources are the busiest broker's, so a record need not hold it twice. */
export function busiestIn({ busiestUtilization, resources }: HistoryPoint): number | null {
  const ofParts = resources.boundary === undefined ? [] : LIMIT_PARTS.map((name) => resources[name] ?? null);
  return extreme(Math.max, [busiestUtilization, ...ofParts]);
}

function digestOf(limit: Limit | null): number {
  const ceilings = Object.values(limit?.ceilings ?? {}).map((ceiling) => ceiling?.perSecond ?? 0);
  // The store keeps seven digits.
  return limit
    ? 1 + (Math.round(sum([...limit.points.map(({ bytesPerSecond }) => bytesPerSecond), ...ceilings])) % 999_983)
    : 0;
}

/** A broker's exporter answers some time after its process has started. */
const JUST_STARTED_SECONDS = 120;

/** Left out where there are none. */
export const namesOrNone = (names: string[]) => (names.length > 0 ? names : undefined);

export function historyPointOf({
  atMs,
  traffic,
  utilization,
  brokers,
  isrShrunkShare,
  limit,
  fullest,
}: ClusterFigures): HistoryPoint {
  const busiest =
    limit &&
    maxBy(
      brokers.filter((broker) => broker.utilization),
      (broker) => broker.utilization!.binding.value,
    );
  const namesOf = (some: typeof brokers) => namesOrNone(some.map(({ name }) => name));
  const ageSecondsOf = ({ summary }: (typeof brokers)[number]) =>
    atMs / 1000 - (summary?.read('processStartSeconds') ?? NaN);
  return {
    atMs,
    messagesPerSecond: traffic?.messagesPerSecond ?? null,
    bytesPerSecond: traffic?.bytesPerSecond ?? null,
    brokerCount: traffic && brokers.filter((broker) => broker.traffic).length,
    utilization: limit && (utilization?.binding.value ?? null),
    busiestUtilization: busiest?.utilization!.binding.value ?? null,
    busiestBroker: busiest?.name ?? null,
    handlerIdleRatio: extreme(
      Math.min,
      brokers.map(({ summary }) => summary?.handlerIdleRatio ?? null),
    ),
    isrShrunkShare,
    resources: lastingRatios({ limit, fullest }),
    down: namesOf(brokers.filter(({ presence }) => presence === 'down')),
    started: namesOf(brokers.filter((broker) => Math.abs(ageSecondsOf(broker)) < JUST_STARTED_SECONDS)),
    limitDigest: digestOf(limit),
  };
}

function busierOf(a: HistoryPoint, b: HistoryPoint): HistoryPoint {
  if (a.bytesPerSecond === null || b.bytesPerSecond === null) {
    return a.bytesPerSecond === null ? b : a;
  }
  return ((b.utilization ?? -1) - (a.utilization ?? -1) || b.bytesPerSecond - a.bytesPerSecond) > 0 ? b : a;
}

function highestRatios(a: HistoryPoint, b: HistoryPoint): HistoryPoint['resources'] {
  const highest = { ...a.resources };
  for (const [name, ratio] of Object.entries(b.resources)) {
    highest[name] = Math.max(highest[name] ?? ratio, ratio);
  }
  return highest;
}

const SAME_PEAK_RATIO = 0.95;

/**
 * The worst of two moments, at the time of the first. The traffic is that of one of them: the highest messages/s
 * beside the highest bytes/s would be a place on the chart where the cluster never was.
 */
export function keepPeaks(a: HistoryPoint, b: HistoryPoint): HistoryPoint {
  const { messagesPerSecond, bytesPerSecond, brokerCount } = busierOf(a, b);
  const [ofA, ofB] = [busiestIn(a), busiestIn(b)];
  // Two sources that saw one peak differ a little, and only one of them may know the name.
  const [higher, lower] = (ofB ?? -1) > (ofA ?? -1) ? [b, a] : [a, b];
  const isOnePeak = ofA !== null && ofB !== null && Math.min(ofA, ofB) > SAME_PEAK_RATIO * Math.max(ofA, ofB);
  const both = (key: 'down' | 'started') =>
    a[key] && b[key] ? [...new Set([...a[key], ...b[key]])] : (a[key] ?? b[key]);
  return {
    atMs: a.atMs,
    messagesPerSecond,
    bytesPerSecond,
    brokerCount,
    utilization: extreme(Math.max, [a.utilization, b.utilization]),
    busiestUtilization: extreme(Math.max, [ofA, ofB]),
    busiestBroker: higher.busiestBroker ?? (isOnePeak ? lower.busiestBroker : null),
    handlerIdleRatio: extreme(Math.min, [a.handlerIdleRatio, b.handlerIdleRatio]),
    isrShrunkShare: extreme(Math.max, [a.isrShrunkShare, b.isrShrunkShare]),
    resources: highestRatios(a, b),
    down: both('down'),
    started: both('started'),
    isLoaded: a.isLoaded ?? b.isLoaded,
    limitDigest: b.limitDigest ?? a.limitDigest,
  };
}
