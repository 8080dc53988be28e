/** Finds each disk, and projects it by the best that is known of it. */
import { maxBy, sum } from '../../base/statistics';
import type { DiskTrend } from '../../capacity/disk-trend';
import type { Volume } from '../../capacity/hardware';
import { diskKeyOf } from '../evidence/disk-pasts';
import type { ClusterReading, DiskTrends } from '../evidence/reading';
import type { ClusterMetadata } from '../metadata';
import { volumeOf } from '../model/directories';
import { type Broker, type ClusterModel, labelOf } from '../model/model';
import { prospectByPast } from './by-past';
import { type Backlog, growthOf, MINOR_SHARE, prospectByRetention } from './by-retention';
import { DISK_WARNING_SECONDS } from './due';
import { HORIZONS, LogGrowth, type LogGrowths } from './log-growth';
import type { DiskProjection, Prospect, Space } from './projection';

interface DiskFacts {
  model: ClusterModel;
  reading: Pick<ClusterReading, 'atMs' | 'brokers' | 'diskTrends'>;
  metadata: ClusterMetadata | null;
  /** Null until the partitions' rates are known. */
  growths: LogGrowths | null;
  /** By the broker's key. */
  backlogs: ReadonlyMap<string, Backlog>;
}

interface Disk extends Space {
  broker: Broker;
  /** None where only the capacity is typed. */
  volume?: Volume;
  /** Null where its replicas are not known. */
  logs: LogGrowth | null;
  backlog: Backlog[];
}

/** Brokers that read one volume a moment apart find its free space to differ by up to this much. */
const SAME_VOLUME_BYTES = 64e6;
const AT_AN_HOUR = HORIZONS.findIndex((seconds) => seconds >= 3600);

function disksOf(broker: Broker, { growths, backlogs }: DiskFacts): Disk[] {
  const { volumes, capacities, measured } = broker;
  const directories = [...(growths?.get(broker.id ?? NaN) ?? [])];
  const isPlaced =
    directories.length > 0 && (volumes.length < 2 || directories.every(([path]) => volumeOf(path, volumes)));
  const diskOf = (space: Space, volume?: Volume): Disk => {
    const own = directories.filter(([path]) => volumeOf(path, volumes) === volume);
    const logs = isPlaced ? LogGrowth.of(own.map(([, growth]) => growth)) : null;
    const backlog = backlogs.get(broker.key);
    const share = (logs?.logBytes ?? 0) / sum(directories.map(([, { logBytes }]) => logBytes)) || 0;
    return { ...space, broker, volume, logs, backlog: backlog ? [{ ...backlog, bytes: backlog.bytes * share }] : [] };
  };
  const [totalBytes, usedBytes] = [capacities.diskBytes?.value, measured.most.diskUsedBytes];
  if (volumes.length === 0) {
    return totalBytes && usedBytes !== undefined ? [diskOf({ totalBytes, usedBytes })] : [];
  }
  return volumes.map((each) =>
    diskOf({ totalBytes: each.totalBytes, usedBytes: each.totalBytes - each.usableBytes }, each),
  );
}

/** Brokers on one host fill a volume together. Two that are merely alike would not have room for each other's logs. */
function sharersOf(disk: Disk, all: readonly Disk[], hosts: ReadonlyMap<number | null, string>): Disk[] {
  const alike = all.filter(
    (other) =>
      other === disk ||
      (other.totalBytes === disk.totalBytes &&
        other.broker !== disk.broker &&
        hosts.get(other.broker.id) === (hosts.get(disk.broker.id) ?? null) &&
        other.volume?.paths[0] !== disk.volume?.paths[0] &&
        Math.abs(other.usedBytes - disk.usedBytes) < SAME_VOLUME_BYTES),
  );
  const heldBytes = sum(alike.map(({ logs, backlog }) => (logs?.logBytes ?? NaN) - (backlog[0]?.bytes ?? 0)));
  return heldBytes <= 1.1 * disk.usedBytes ? alike : [disk];
}

/** Of Kafka's readings and the metrics', those that reach further back. */
export function trendOfBroker(
  broker: Broker,
  volume: Volume | undefined,
  trends: DiskTrends | undefined,
): DiskTrend | undefined {
  const name = broker.metrics.length === 1 ? broker.metrics[0] : undefined;
  const keys = [broker.id, name].flatMap((each) =>
    each === null || each === undefined ? [] : diskKeyOf(each, volume),
  );
  if (name !== undefined && broker.volumes.length <= 1) {
    keys.push(diskKeyOf(name));
  }
  return maxBy(
    keys.flatMap((key) => trends?.get(key) ?? []),
    ({ pastSeconds }) => pastSeconds,
  );
}

function whyNoRetention(logs: LogGrowth | null, { metadata }: DiskFacts): string | null {
  if (!metadata) {
    return "Its topics' retention is not known without bootstrap.";
  }
  if (!logs || logs.hasGaps) {
    return "Its partitions' sizes or rates are not known.";
  }
  return logs.unreadBytesPerSecond > MINOR_SHARE * logs.bytesPerSecond
    ? "Its topics' retention cannot be read. The runner needs DescribeConfigs on them."
    : null;
}

function prospectOf(disk: Disk, sharers: readonly Disk[], facts: DiskFacts): Prospect {
  const { reading, metadata } = facts;
  const byPast = prospectByPast(trendOfBroker(disk.broker, disk.volume, reading.diskTrends), disk);
  const logs = disk.logs && LogGrowth.of(sharers.flatMap((each) => each.logs ?? []));
  const backlogs = sharers.flatMap(({ backlog }) => backlog);
  const gap = whyNoRetention(logs, facts);
  if (gap || !logs || !metadata) {
    const isCopying =
      backlogs.length > 0 ||
      reading.brokers.some(({ name, presence }) => presence === 'catching-up' && disk.broker.metrics.includes(name));
    // Copying ends, and the past cannot tell where.
    return isCopying && byPast.outcome === 'fills'
      ? { ...byPast, isFirm: false, doubts: ['It is catching up, and that growth will end.', gap!] }
      : { ...byPast, doubts: [...byPast.doubts, gap!] };
  }
  const byRetention = prospectByRetention(logs, backlogs, disk, (reading.atMs - metadata.atMs) / 1000);
  const seen = byPast.growthBytesPerSecond ?? 0;
  const expected = growthOf(logs, 1, backlogs)
    .slice(1, AT_AN_HOUR)
    .map((bytes, at) => bytes / HORIZONS[at + 1]!);
  const isSooner =
    (byPast.secondsToFull ?? Infinity) < Math.min(DISK_WARNING_SECONDS, byRetention.secondsToFull ?? Infinity);
  const compacted = logs.compactedBytesPerSecond;
  // New keys, other files and segments that Kafka fails to delete show only as growth that retention does not explain.
  if (!isSooner || backlogs.length > 0 || Math.max(...expected) - compacted > seen / 2) {
    return byRetention;
  }
  const hasRoomForCause = compacted > seen / 2 || seen > 2 * logs.bytesPerSecond;
  const doubt =
    "It grows faster than its topics' retention explains. Look for compacted topics with new keys, other files, and segments that are not deleted.";
  return { ...byPast, isFirm: byPast.isFirm && hasRoomForCause, doubts: [doubt] };
}

/** The one that is full soonest first, and then the fullest. */
export function projectDisks(facts: DiskFacts): DiskProjection[] {
  const all = facts.model.brokers.flatMap((broker) => disksOf(broker, facts));
  const hosts = new Map(facts.metadata?.brokers.map(({ id, host }) => [id, host]));
  const projections = all.map((disk): DiskProjection => {
    const { broker, volume, totalBytes, usedBytes } = disk;
    const sharers = disk.logs && volume ? sharersOf(disk, all, hosts) : [disk];
    const identity = { broker: labelOf(broker), brokerId: broker.id, paths: [...(volume?.paths ?? [])] };
    return { ...identity, totalBytes, usedBytes, ...prospectOf(disk, sharers, facts) };
  });
  const soonOf = ({ secondsToFull }: DiskProjection) => secondsToFull ?? Number.MAX_VALUE;
  const shareOf = ({ levelBytes, usedBytes, totalBytes }: DiskProjection) => (levelBytes ?? usedBytes) / totalBytes;
  return projections.sort((a, b) => soonOf(a) - soonOf(b) || shareOf(b) - shareOf(a));
}
