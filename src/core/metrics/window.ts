import type { Problem } from '../base/failure';
import type { TopicSignal } from './sample';

export const LEAST_SAMPLES = 3;

/** Rates as brokers count them. Null is unknown. */
export interface TopicRates {
  messagesPerSecond: number | null;
  bytesPerSecond: number | null;
  consumerBytesOutPerSecond: number | null;
  batchesPerSecond: number | null;
}

export const TOPIC_FIELDS = {
  messagesIn: 'messagesPerSecond',
  bytesIn: 'bytesPerSecond',
  bytesOut: 'consumerBytesOutPerSecond',
  batchesIn: 'batchesPerSecond',
} as const satisfies Record<TopicSignal, keyof TopicRates>;

export function topicRatesOf(rateOf: (signal: TopicSignal) => number | null): TopicRates {
  return {
    messagesPerSecond: rateOf('messagesIn'),
    bytesPerSecond: rateOf('bytesIn'),
    consumerBytesOutPerSecond: rateOf('bytesOut'),
    batchesPerSecond: rateOf('batchesIn'),
  };
}

/** What one broker's metrics say about a stretch of time. Null is unknown, and never stands for zero. */
export interface BrokerWindow extends TopicRates {
  name: string;
  sampleCount: number;
  /** Set where its samples leave so much of a trial's window unseen that the figures do not speak for it. */
  unseenMs?: number | null;
  /** From 0 to 1, already corrected on a combined broker and controller. */
  handlerIdleRatio: number | null;
  replicationBytesOutPerSecond: number | null;
  /** The share of the window in which a partition led here had a shrunk in-sync replica set. */
  isrShrunkShare: number | null;
  /** The next three are the latest readings. */
  underReplicatedPartitions: number | null;
  underMinIsrPartitions: number | null;
  produceP99Ms: number | null;
  /** The network threads' idle share over the last minute or so, as a mean over all listeners. */
  networkIdleRatio?: number | null;
  /** Null where the broker's metrics have no per-topic series. */
  topics: Map<string, TopicRates> | null;
}

export interface ClusterWindow {
  /** Every broker that gave a sample. Controller-only nodes are left out, and a broker scraped twice stands once. */
  brokers: BrokerWindow[];
  /** The share of the window in which any broker had a shrunk in-sync replica set. */
  isrShrunkShare: number | null;
  /** The end of a trial's window by itself, where that holds enough samples. */
  atEnd?: ClusterWindow;
  /** Why something is missing: an unreachable exporter, say. */
  problems: Problem[];
}
