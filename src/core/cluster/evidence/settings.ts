import type { Thresholds } from '../../capacity/congestion';
import type { Hardware } from '../../capacity/hardware';
import type { CombinedMode } from '../../metrics/handler-idle';

/** What a watched cluster is known to run. */
export interface Setup {
  kafkaVersion?: string;
  acks?: 'all' | '1';
  replicationFactor?: number;
  replicaFetchers?: number;
  tieredStorage?: boolean;
}

/** The part of a cluster's config that says how it is judged. */
export interface WatchSettings {
  thresholds: Thresholds;
  combined?: CombinedMode;
  /** A count, or names. */
  expectedBrokers?: number | string[];
  /** Broker ids by the names of their metrics. */
  brokerIds: Readonly<Record<string, number>>;
  /** A name that ends in `*` stands for all that begin so. */
  topicsThatMayGoOffline: readonly string[];
  setup: Setup;
  hardware: Hardware;
  watch: { intervalSeconds: number; windowSeconds: number; maxLimitAgeSeconds: number };
  metrics: { exporters?: string[]; prometheus?: { clusterLabels: string[]; delaySeconds: number } };
}

export function mayGoOffline({ topicsThatMayGoOffline: names }: WatchSettings, topic: string): boolean {
  return names.some((name) => (name.endsWith('*') ? topic.startsWith(name.slice(0, -1)) : topic === name));
}

/**
 * How often Kafka's metadata is read: at every second turn, which is 30 s by default. It is less often where that would
 * list over 25,000 partitions a turn.
 */
export function metadataPeriodMs({ watch }: WatchSettings, partitions: number): number {
  return Math.max(2, Math.ceil(partitions / 25_000)) * watch.intervalSeconds * 1000;
}

/**
 * Traffic is measured over a fifth of the window, a minute by default, and over four intervals at least. Over the whole
 * window, a short spike would linger for longer than an alert's hold time, and a real rise would show late.
 */
export function trafficSeconds({ intervalSeconds, windowSeconds }: WatchSettings['watch']): number {
  return Math.min(windowSeconds, Math.max(windowSeconds / 5, 4 * intervalSeconds));
}

/** How long a sample may take to reach the runner: the source's own delay, and the wait for the next poll. */
export function transitMs({ watch, metrics }: WatchSettings): number {
  return (watch.intervalSeconds + (metrics.prometheus?.delaySeconds ?? 0)) * 1000;
}
