import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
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
    utilization: z.number().nullable().describe("The step's highest, by the limit of that time."),
    handlerIdleRatio: z.number().nullable().describe("The step's lowest, on any broker."),
    isrShrunkShare: z.number().nullable().describe("The step's highest."),
    resources: z
      .record(z.string(), z.number())
      .describe("By resource, the step's highest ratio on any broker. One that is absent was unseen."),
  }),
);
export type HistoryPoint = z.infer<typeof historyPointSchema>;

export const historySchema = outputObject({ id: 'History' }, () => ({
  source: z.enum(['prometheus', 'runner']),
  note: z.string().nullable().describe('For people: why a configured Prometheus was not used, or not alone.'),
  isPartial: z.boolean().optional().describe('Prometheus gave only a part, so a gap may hide figures that exist.'),
  stepMs: z.number(),
  points: z.array(historyPointSchema).describe('One for each step, oldest first.'),
}));
export type HistoryChart = z.infer<typeof historySchema>;

export function gapAt(atMs: number): HistoryPoint {
  const traffic = { messagesPerSecond: null, bytesPerSecond: null, brokerCount: null };
  return { atMs, ...traffic, utilization: null, handlerIdleRatio: null, isrShrunkShare: null, resources: {} };
}

export function isGap({
  bytesPerSecond,
  utilization,
  handlerIdleRatio,
  isrShrunkShare,
  resources,
}: HistoryPoint): boolean {
  const hasFigure = (bytesPerSecond ?? utilization ?? handlerIdleRatio ?? isrShrunkShare) !== null;
  return !hasFigure && Object.keys(resources).length === 0;
}

function extreme(pick: (...values: number[]) => number, values: Array<number | null>): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? pick(...known) : null;
}

export function historyPointOf({
  atMs,
  traffic,
  utilization,
  brokers,
  isrShrunkShare,
  limit,
  fullest,
}: ClusterFigures): HistoryPoint {
  return {
    atMs,
    messagesPerSecond: traffic?.messagesPerSecond ?? null,
    bytesPerSecond: traffic?.bytesPerSecond ?? null,
    brokerCount: traffic && brokers.filter((broker) => broker.traffic).length,
    utilization: limit && (utilization?.binding.value ?? null),
    handlerIdleRatio: extreme(
      Math.min,
      brokers.map(({ summary }) => summary?.handlerIdleRatio ?? null),
    ),
    isrShrunkShare,
    resources: lastingRatios({ limit, fullest }),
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

/**
 * The worst of two moments, at the time of the first. The traffic is that of one of them: the highest messages/s
 * beside the highest bytes/s would be a place on the chart where the cluster never was.
 */
export function keepPeaks(a: HistoryPoint, b: HistoryPoint): HistoryPoint {
  const { messagesPerSecond, bytesPerSecond, brokerCount } = busierOf(a, b);
  return {
    atMs: a.atMs,
    messagesPerSecond,
    bytesPerSecond,
    brokerCount,
    utilization: extreme(Math.max, [a.utilization, b.utilization]),
    handlerIdleRatio: extreme(Math.min, [a.handlerIdleRatio, b.handlerIdleRatio]),
    isrShrunkShare: extreme(Math.max, [a.isrShrunkShare, b.isrShrunkShare]),
    resources: highestRatios(a, b),
  };
}
