/** The disk that a plan's data takes on all brokers together. */
import type { Problem } from '../../base/failure';
import { sum } from '../../base/statistics';
import { DAY_MS, formatSeconds } from '../../base/units';
import type { Load } from '../../capacity/load';
import { DEFAULT_RETENTION, steadyTopicSize, type TopicShape } from '../../capacity/retention';
import type { DiskProjection } from '../../cluster/disks/projection';
import { describeDisk } from '../../cluster/disks/words';
import type { ClusterModel } from '../../cluster/model/model';

/** Without `--partitions`, a rate gets one for this many bytes a second, and one for each broker at least. */
const PARTITION_BYTES_PER_SECOND = 10e6;

export function usualPartitions(bytesPerSecond: number, brokerCount: number | null): number {
  return Math.max(Math.ceil(bytesPerSecond / PARTITION_BYTES_PER_SECOND), brokerCount ?? 1);
}

/** Days of retention hold the mean. Hours can hold the peak throughout, but never more than the whole day brings. */
export function fillingRate(peak: number, dayMean: number | undefined, seconds: number): number {
  return Math.min(peak, (dayMean ?? peak) * Math.max(1, DAY_MS / 1000 / seconds));
}

export function steadyBytesOf(topic: TopicShape, seconds: number): number {
  return steadyTopicSize({ ...DEFAULT_RETENTION, seconds }, topic).peakBytes;
}

/** Kafka spreads new partitions over a broker's volumes by count, so its fullest takes one part in this many. */
export function volumesPerBroker({ brokers }: ClusterModel): number {
  const counts = brokers.flatMap(({ volumes }) => volumes.length || []);
  return counts.length > 0 ? Math.min(...counts) : 1;
}

export function storedBytesOf({ logBytes, diskUsedBytes }: Load, volumes: number): number | undefined {
  return logBytes ?? (diskUsedBytes === undefined ? undefined : diskUsedBytes * volumes);
}

/** The same disks with so many bytes of logs on them. What else a volume holds stays there. */
export function withStoredBytes(load: Load, bytes: number, volumes: number): Load {
  const stored = storedBytesOf(load, volumes) ?? 0;
  const used = load.diskUsedBytes ?? stored / volumes;
  return { ...load, logBytes: bytes, diskUsedBytes: Math.max(used + (bytes - stored) / volumes, bytes / volumes) };
}

/** A topic that is younger than its retention has yet to take its space. */
export function onceLeveledOff(load: Load, disks: readonly DiskProjection[], volumes: number): Load {
  const stored = storedBytesOf(load, volumes);
  const coming = sum(disks.map((disk) => (disk.neededBytes ?? disk.levelBytes ?? disk.usedBytes) - disk.usedBytes));
  return stored !== undefined && coming > 0 ? withStoredBytes(load, stored + coming, volumes) : load;
}

/** As long as a forecast gives for buying brokers. */
const SOON_SECONDS = 30 * 86_400;

/** A disk that is about to fill is no room to count on, whatever the mean of all of them says. */
export function doubtsOfDisks(disks: readonly DiskProjection[]): Problem[] {
  const filling = disks.find(({ secondsToFull }) => (secondsToFull ?? Infinity) < SOON_SECONDS);
  return filling ? [{ code: 'disk-will-fill', message: describeDisk(filling) }] : [];
}

/**
 * For how long the cluster's logs would last at its peak. Old data on a quiet cluster says nothing of new traffic, so it
 * is never more than Kafka's default.
 */
export function ownRetentionSeconds(load: Load, replicationFactor: number, volumes: number): number | undefined {
  const stored = storedBytesOf(load, volumes);
  return stored === undefined || !load.bytesIn
    ? undefined
    : Math.min(stored / (load.bytesIn * replicationFactor), DEFAULT_RETENTION.seconds);
}

export const describeOwnRetention = (seconds: number) =>
  `The rate is kept for ${formatSeconds(seconds)}, which is as much of its peak as the cluster holds. Give a retention if that differs.`;
