/** How much of a log Kafka keeps on a broker's disk. Plans and the projection of disks both count by this. */

/** A topic's settings, as they bear on one replica. Infinity is no bound. Of a tiered topic, they are the local ones. */
export interface Retention {
  seconds: number;
  bytes: number;
  segmentBytes: number;
  /** `segment.ms`: a segment is closed at this age, however small it is. */
  rollSeconds: number;
  /** `log.retention.check.interval.ms`. */
  checkSeconds: number;
  /** `file.delete.delay.ms`: for this long, a deleted segment still takes its space. */
  deleteDelaySeconds: number;
  /** Its size then goes by its keys, which nothing shows. The bounds above only cap it. */
  isCompacted: boolean;
}

/** As Kafka ships. */
export const DEFAULT_RETENTION: Retention = {
  seconds: 7 * 86_400,
  bytes: Infinity,
  segmentBytes: 2 ** 30,
  rollSeconds: 7 * 86_400,
  checkSeconds: 300,
  deleteDelaySeconds: 60,
  isCompacted: false,
};

/** Kafka deletes whole segments, so a log's size is a sawtooth. Both are Infinity where nothing is ever deleted. */
interface SteadySize {
  meanBytes: number;
  /** Just before a deletion. */
  peakBytes: number;
}

/** How long a message can outstay its retention: while its segment is written to, and until the next check. */
export function toothSecondsOf({ segmentBytes, rollSeconds, checkSeconds }: Retention, bytesPerSecond: number): number {
  return Math.min(rollSeconds, segmentBytes / bytesPerSecond) + checkSeconds;
}

/**
 * The disk that one replica takes once it has leveled off, at its partition's rate. A segment goes only when all of it
 * is past the retention, and only at a check. So the peak is one segment and one check over what is retained, and the
 * mean half of that.
 */
export function steadyReplicaSize(retention: Retention, bytesPerSecond: number): SteadySize {
  if (bytesPerSecond === 0) {
    return { meanBytes: 0, peakBytes: 0 };
  }
  const retained = Math.min(retention.bytes, bytesPerSecond * retention.seconds);
  const floor = retained + bytesPerSecond * retention.deleteDelaySeconds;
  const tooth = bytesPerSecond * toothSecondsOf(retention, bytesPerSecond);
  return { meanBytes: floor + tooth / 2, peakBytes: floor + tooth };
}

export interface TopicShape {
  /** Into the whole topic, before replication. */
  bytesPerSecond: number;
  partitions: number;
  replicationFactor: number;
}

/** The disk that a topic takes on all brokers together. Even partitions roll in step, so size a disk by the peak. */
export function steadyTopicSize(retention: Retention, topic: TopicShape): SteadySize {
  const { meanBytes, peakBytes } = steadyReplicaSize(retention, topic.bytesPerSecond / topic.partitions);
  const replicas = topic.partitions * topic.replicationFactor;
  return { meanBytes: meanBytes * replicas, peakBytes: peakBytes * replicas };
}

/** The topic settings that `retentionOf` reads. */
export const RETENTION_SETTINGS = [
  'cleanup.policy',
  'retention.ms',
  'retention.bytes',
  'segment.bytes',
  'segment.ms',
  'file.delete.delay.ms',
  'remote.storage.enable',
  'remote.log.copy.disable',
  'local.retention.ms',
  'local.retention.bytes',
] as const;

/** A local retention of this value is the topic's whole retention. */
const AS_THE_WHOLE = -2;

/** From a topic's settings as DescribeConfigs gives them. Null if they do not tell its retention. */
export function retentionOf(settings: ReadonlyMap<string, string>, checkSeconds: number): Retention | null {
  const textOf = (key: (typeof RETENTION_SETTINGS)[number]) => settings.get(key)?.trim().toLowerCase();
  const numberOf = (key: (typeof RETENTION_SETTINGS)[number]) =>
    /^-?\d+$/.test(textOf(key) ?? '') ? Number(textOf(key)) : undefined;
  const isTiered = textOf('remote.storage.enable') === 'true' && textOf('remote.log.copy.disable') !== 'true';
  const policies = (textOf('cleanup.policy') ?? 'delete').split(',').map((policy) => policy.trim());
  const boundOf = (unit: 'ms' | 'bytes') => {
    const local = (isTiered ? numberOf(`local.retention.${unit}`) : undefined) ?? AS_THE_WHOLE;
    const bound = local === AS_THE_WHOLE ? (numberOf(`retention.${unit}`) ?? -1) : local;
    // An empty policy deletes nothing, but for the local copies of what is tiered.
    return bound >= 0 && (isTiered || policies.includes('delete')) ? bound : Infinity;
  };
  const secondsOf = (key: 'segment.ms' | 'file.delete.delay.ms', otherwise: number) =>
    (numberOf(key) ?? otherwise * 1000) / 1000;
  if (numberOf('retention.ms') === undefined) {
    return null;
  }
  return {
    seconds: boundOf('ms') / 1000,
    bytes: boundOf('bytes'),
    segmentBytes: numberOf('segment.bytes') ?? DEFAULT_RETENTION.segmentBytes,
    rollSeconds: secondsOf('segment.ms', DEFAULT_RETENTION.rollSeconds),
    checkSeconds,
    deleteDelaySeconds: secondsOf('file.delete.delay.ms', DEFAULT_RETENTION.deleteDelaySeconds),
    isCompacted: policies.includes('compact'),
  };
}
