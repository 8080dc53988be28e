import { z } from 'zod';
import type { ClusterWindow } from '../metrics/window';
import type { CongestionCode } from '../base/codes/testing';
import type { Problem } from '../base/failure';
import { maxBy } from '../base/statistics';
import { formatPercentAgainst, formatThreshold } from '../base/units';

const share = z.number().gt(0).lt(1);

/** The one definition that judges trials, colors screens and feeds alerts. A cluster's config may override any part. */
export const thresholdsSchema = z.strictObject({
  handlerIdleRatio: share
    .default(0.2)
    .describe(
      "handlers-busy: a broker's request handlers are idle for less than this share of the window. By default, 0.2.",
    ),
  handlerIdleWarningRatio: share
    .default(0.3)
    .describe(
      'In production, handlers that are idle for less than this share raise a warning ahead of handlers-busy. By default, 0.3.',
    ),
  isrShrunkShare: share
    .default(0.5)
    .describe(
      'replicas-behind: an in-sync replica set is shrunk for more than this share of the window. By default, 0.5.',
    ),
  backlogGrowthRatio: share
    .default(0.02)
    .describe('falling-behind: a backlog grows by more than this share of the offered rate. By default, 0.02.'),
  latencyP99Ms: z
    .number()
    .positive()
    .optional()
    .describe(
      'too-slow: the p99 produce latency, from the intended send time, passes this many milliseconds. Off unless set.',
    ),
  nearLimitRatio: z
    .number()
    .gt(0)
    .max(1)
    .default(0.95)
    .describe(
      "near-limit: a broker's use of a resource passes this share. No survivor of a loss may pass it. By default, 0.95.",
    ),
  slowProduceFactor: z
    .number()
    .gt(1)
    .default(3)
    .describe(
      "near-limit: over the headroom line, Produce p99 passes this multiple of the nearest point's. By default, 3.",
    ),
  brokerLossRatio: z
    .number()
    .min(0)
    .lt(1)
    .default(0.2)
    .describe(
      'The share of brokers that the cluster should be able to lose. The headroom line lies at 1 minus this. By default, 0.2.',
    ),
});

export type Thresholds = z.infer<typeof thresholdsSchema>;

/** The two published indicators. Trials read them below, and watching as two of its conditions. */
export const CONGESTION = {
  'handlers-busy': {
    is: 'under',
    describe: (broker: string | undefined, idle: number, threshold: number) =>
      `The request handlers of ${broker} were idle ${formatPercentAgainst(idle, threshold)} of the time (threshold: ${formatThreshold(threshold)}).`,
  },
  'replicas-behind': {
    is: 'over',
    describe: (leader: string | undefined, share: number, threshold: number) =>
      `An in-sync replica set was shrunk ${formatPercentAgainst(share, threshold)} of the time (threshold: ${formatThreshold(threshold)}), mostly on partitions that ${leader} leads.`,
  },
} as const;

/** How far a figure is past its threshold. Over 0, the condition holds. */
export const excessOf = (value: number, is: 'over' | 'under', threshold: number) =>
  is === 'over' ? value - threshold : threshold - value;

/** A signal that is unknown gives no problem, so callers must check for gaps. */
export function findCongestion(window: ClusterWindow, thresholds: Thresholds): Array<Problem<CongestionCode>> {
  const find = (code: keyof typeof CONGESTION, broker: string | undefined, value: number | null, threshold: number) => {
    const { is, describe } = CONGESTION[code];
    return value !== null && excessOf(value, is, threshold) > 0
      ? [{ code, broker, message: describe(broker, value, threshold) }]
      : [];
  };
  const leader = maxBy(window.brokers, (broker) => broker.isrShrunkShare ?? -1)?.name;
  return [
    ...window.brokers.flatMap(({ name, handlerIdleRatio }) =>
      find('handlers-busy', name, handlerIdleRatio, thresholds.handlerIdleRatio),
    ),
    ...find('replicas-behind', leader, window.isrShrunkShare, thresholds.isrShrunkShare),
  ];
}
