/** Three brokers that each hold every partition, as Kafka would tell of them, for a `SimulatedWatch`. */
import { DEFAULT_RETENTION, type Retention } from '../../src/core/capacity/retention';
import { agesToMark } from '../../src/core/cluster/disks/inflow';
import { metadataOf, ring, SimulatedWatch } from './watched-cluster';

export const [GB, TB, HOUR, DAY] = [1e9, 1e12, 3600, 86_400];

export interface Logs {
  /** Into the whole cluster, at a time in seconds up to 0. Messages are 1 kB. */
  rateAt(seconds: number): number;
  /** How long ago its topics were made. */
  ageSeconds?: number;
  retention?: Partial<Retention> | null;
  totalBytes: number;
  /** What else is on the volume. */
  otherBytes?: number;
  /** Whether Kafka tells when the messages were written. */
  tellsPast?: boolean;
}

function writtenWithin(rateAt: Logs['rateAt'], seconds: number): number {
  const steps = 2000;
  return Array.from({ length: steps }, (_, at) => (rateAt((-(at + 0.5) * seconds) / steps) * seconds) / steps).reduce(
    (a, b) => a + b,
  );
}

/** `orders` takes 60% and `clicks` 40%, each on three partitions. Every log is halfway up its sawtooth. */
export function metadataOfLogs(logs: Logs) {
  const { rateAt, ageSeconds = 400 * DAY, totalBytes, otherBytes = 0, tellsPast = true } = logs;
  const retention = { ...DEFAULT_RETENTION, ...logs.retention };
  const logSeconds = Math.min(
    ageSeconds,
    retention.seconds + (3 * retention.segmentBytes) / (rateAt(0) || Infinity) + 150,
  );
  const shareOf = (topic: string) => (topic === 'orders' ? 0.6 : 0.4) / 3;
  const base = metadataOf(3, { orders: ring(3), clicks: ring(3) });
  const partitions = base.partitions.map((partition) => ({
    ...partition,
    messagesPerSecond: (shareOf(partition.topic) * rateAt(0)) / 1000,
    sizeBytes: Math.min(
      shareOf(partition.topic) * writtenWithin(rateAt, logSeconds),
      retention.bytes + retention.segmentBytes / 2,
    ),
  }));
  const logBytes = partitions.reduce((total, { sizeBytes }) => total + sizeBytes, 0);
  const pastOf = (topic: string) => {
    const messagesWithin = (seconds: number) => (shareOf(topic) * writtenWithin(rateAt, seconds)) / 1000;
    const end = messagesWithin(logSeconds) + (logSeconds < ageSeconds ? 1e9 : 0);
    const ages = [logSeconds, ...agesToMark(logSeconds, retention.seconds), 0];
    return { partition: 0, marks: ages.map((age) => ({ ageSeconds: age, offset: end - messagesWithin(age) })) };
  };
  const volumes = [{ paths: ['/data'], totalBytes, usableBytes: totalBytes - logBytes - otherBytes }];
  const topics = ['orders', 'clicks'];
  return {
    ...base,
    brokers: base.brokers.map((broker) => ({ ...broker, bytesBehind: 0, facts: { volumes, logBytes } })),
    partitions,
    retentionByTopic: new Map(logs.retention === null ? [] : topics.map((topic) => [topic, retention])),
    pastByTopic: new Map(tellsPast && !retention.isCompacted ? topics.map((topic) => [topic, pastOf(topic)]) : []),
  };
}

export function watchingLogs(logs: Logs, settings = {}) {
  const watch = new SimulatedWatch(3, { bytesPerSecond: logs.rateAt(0) / 3 }, settings);
  const metadata = metadataOfLogs(logs);
  watch.metadata = metadata;
  return Object.assign(watch, { kafka: metadata });
}

/** Brokers without bootstrap, whose metrics show their logs' size. `bytesAt` takes the seconds since the start. */
export function watchingLogSizes(diskBytes: number, bytesAt: (seconds: number, index: number) => number) {
  const watch = new SimulatedWatch(3, {}, { hardware: { diskBytes } });
  const startMs = watch.nowMs;
  watch.rewrite = (page, index) =>
    `${page}kafka_log_log_size{topic="orders",partition="0"} ${bytesAt((watch.nowMs - startMs) / 1000, index)}\n`;
  return watch;
}
