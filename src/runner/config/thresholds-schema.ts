import { z } from 'zod';
import { type Thresholds, thresholdsSchema } from '../../core/congestion';

const DESCRIPTIONS: Record<keyof Thresholds, string> = {
  handlerIdleRatio: "handlers-busy: a broker's request handlers are idle for less than this share of the window.",
  handlerIdleWarningRatio: 'Request handlers that are idle for less than this share raise a warning.',
  isrShrunkShare: 'replicas-behind: an in-sync replica set is shrunk for more than this share of the window.',
  backlogGrowthRatio: 'falling-behind: a backlog grows by more than this share of the offered rate.',
  latencyP99Ms: 'too-slow: p99 produce latency passes this many milliseconds. Off unless set.',
  nearLimitRatio: "near-limit: a broker's utilization passes this.",
  slowProduceFactor: "near-limit: over the headroom line, Produce p99 passes this multiple of the nearest point's.",
  brokerLossRatio: 'The share of brokers that the cluster should be able to lose.',
};

const describedShape = Object.entries(thresholdsSchema.shape).map(([key, schema]) => [
  key,
  schema.describe(DESCRIPTIONS[key as keyof Thresholds]),
]);

/** The thresholds of `core`, with the texts that editors show. */
export const describedThresholdsSchema = z.strictObject(
  Object.fromEntries(describedShape) as typeof thresholdsSchema.shape,
);
