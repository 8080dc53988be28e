import type { Steps } from '../../base/steps';
import { resourcesOf } from '../../capacity/broker-resources';
import { type DiskReadings, type DiskTrend, trendOf } from '../../capacity/disk-trend';
import type { BrokerFacts, Volume } from '../../capacity/hardware';
import type { ClusterMetadata } from '../metadata';
import type { ClusterReading, DiskTrends } from './reading';

/** Two turns of a weekly cycle, and what Prometheus keeps by default. */
export const DISK_PAST_SECONDS = 15 * 86_400;

/** Readings are thinned to about one in this share of their age, and to no fewer than one in two hours. */
const THINNED_TO_SHARE = 1 / 16;
const WIDEST_GAP_SECONDS = 7200;
/** The kubelet renews a figure only every few minutes, and a query repeats the last sample. So an equal one within this time is the same reading. */
const REPEATED_SECONDS = 300;
/** A trend is worked out again after this share of its past, or after a minute. */
const STALE_SHARE = 0.02;
const STALE_SECONDS = 60;
/** A broker that is away keeps its past for this long. */
const FORGET_SECONDS = 2 * 86_400;

/** Of a broker by its id as Kafka tells of it, or by the name of its metrics. Without a volume it is the logs' sum. */
export const diskKeyOf = (broker: number | string, volume?: Pick<Volume, 'paths'>) =>
  JSON.stringify([broker, volume?.paths[0]]);

/** The bytes in use on each of a broker's disks, by `diskKeyOf`. */
export function usedBytesOf(
  broker: number | string,
  facts: readonly BrokerFacts[],
): Array<[key: string, bytes: number]> {
  const { volumes, load } = resourcesOf(() => null, facts);
  if (volumes.length === 0) {
    return load.logBytes === undefined ? [] : [[diskKeyOf(broker), load.logBytes]];
  }
  return volumes.map((volume) => [diskKeyOf(broker, volume), volume.totalBytes - volume.usableBytes]);
}

function append(readings: DiskReadings, seconds: number, bytes: number): void {
  const sinceSeconds = seconds - (readings.seconds.at(-1) ?? -Infinity);
  if (sinceSeconds > (bytes === readings.bytes.at(-1) ? REPEATED_SECONDS : 0)) {
    readings.seconds.push(seconds);
    readings.bytes.push(bytes);
  }
}

function thinned({ seconds, bytes }: DiskReadings): DiskReadings {
  const kept: DiskReadings = { seconds: [], bytes: [] };
  seconds.forEach((at, index) => {
    const age = seconds.at(-1)! - at;
    const gapWithout = (seconds[index + 1] ?? Infinity) - (kept.seconds.at(-1) ?? -Infinity);
    if (age <= DISK_PAST_SECONDS && gapWithout > Math.min(WIDEST_GAP_SECONDS, age * THINNED_TO_SHARE)) {
      kept.seconds.push(at);
      kept.bytes.push(bytes[index]!);
    }
  });
  return kept;
}

interface Disk {
  readings: DiskReadings;
  trend: DiskTrend | null;
  /** When the trend was worked out. */
  trendSeconds: number;
}

/** Remembers how full each disk was, in a few hundred readings. */
export class DiskPasts {
  private readonly disks = new Map<string, Disk>();

  /** What the source of the metrics knows of a disk goes before what has been seen of it here. */
  learn(key: string, earlier: DiskReadings): void {
    const { seconds = [], bytes = [] } = this.disks.get(key)?.readings ?? {};
    const readings: DiskReadings = { seconds: [], bytes: [] };
    earlier.seconds.forEach(
      (at, index) => at < (seconds[0] ?? Infinity) && append(readings, at, earlier.bytes[index]!),
    );
    seconds.forEach((at, index) => append(readings, at, bytes[index]!));
    this.disks.set(key, { readings, trend: null, trendSeconds: -Infinity });
  }

  /** Gives the trends of the disks that are seen now. */
  *note(
    { brokers, dataAtMs, atMs }: Pick<ClusterReading, 'brokers' | 'dataAtMs' | 'atMs'>,
    metadata: ClusterMetadata | null,
  ): Steps<DiskTrends> {
    const sightings = [
      ...brokers.map(({ name, summary, facts = [] }) => {
        const all = [...facts, { logBytes: summary?.read('logBytes') ?? undefined }];
        return { broker: name, facts: summary ? all : [], seconds: (dataAtMs ?? atMs) / 1000 };
      }),
      ...(metadata?.brokers ?? []).map(({ id, facts = {} }) => ({
        broker: id,
        facts: [facts],
        seconds: metadata!.atMs / 1000,
      })),
    ];
    const trends = new Map<string, DiskTrend>();
    for (const { broker, facts, seconds } of sightings) {
      for (const [key, bytes] of usedBytesOf(broker, facts)) {
        const trend = this.add(key, seconds, bytes);
        if (trend) {
          trends.set(key, trend);
        }
        yield;
      }
    }
    this.disks.forEach(({ readings }, key) => {
      if ((readings.seconds.at(-1) ?? 0) < atMs / 1000 - FORGET_SECONDS) {
        this.disks.delete(key);
      }
    });
    return trends;
  }

  private add(key: string, seconds: number, bytes: number): DiskTrend | null {
    const disk = this.disks.get(key) ?? { readings: { seconds: [], bytes: [] }, trend: null, trendSeconds: -Infinity };
    this.disks.set(key, disk);
    append(disk.readings, seconds, bytes);
    const latestSeconds = disk.readings.seconds.at(-1)!;
    if (latestSeconds > disk.trendSeconds + Math.min(STALE_SECONDS, STALE_SHARE * (disk.trend?.pastSeconds ?? 0))) {
      disk.readings = thinned(disk.readings);
      disk.trend = trendOf(disk.readings);
      disk.trendSeconds = latestSeconds;
    }
    return disk.trend;
  }
}
