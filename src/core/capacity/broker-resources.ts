/** Puts together what every source says of one broker. Live readings, history and plans all come through here. */
import { clamp, maxBy, minBy } from '../base/statistics';
import type { Measure } from '../metrics/summarize';
import {
  type BrokerFacts,
  type Capacities,
  type Capacity,
  type CapacityName,
  capacityOf,
  fullnessOf,
  type Hardware,
  PARTITIONS_GUIDELINE,
  type Volume,
} from './hardware';
import { type Load, loadOf } from './load';

/** A counter's rate or a gauge's value, from the broker's own metrics. */
export type ReadMeasure = (measure: Measure) => number | null | undefined;

export interface BrokerResources {
  load: Load;
  capacities: Capacities;
  /** Empty where no source shows any. */
  volumes: readonly Volume[];
}

/** Headers of TCP, TLS and Kafka add up to this much to the records' bytes. What a host sends beyond it is not Kafka's. */
const MOST_OVERHEAD_FACTOR = 1.15;

const isKnown = (value: number | null | undefined): value is number => typeof value === 'number' && value >= 0;

function largest(...values: Array<number | null | undefined>): number | undefined {
  return maxBy(values.filter(isKnown), (value) => value);
}

/** Without a host's figure it is Kafka's own. With one, a part that Kafka does not export is taken to be all the rest. */
function linkOut(read: ReadMeasure, ofHost: number | undefined, isShared: boolean): Load {
  const [reads, copies] = [read('bytesOut'), read('replicationBytesOut')];
  if (isKnown(reads) && isKnown(copies)) {
    const own = reads + copies;
    // What the other brokers on a shared link send grows as this one's traffic does.
    const factor = own > 0 ? clamp((ofHost ?? 0) / own, 1, isShared ? Infinity : MOST_OVERHEAD_FACTOR) : 1;
    const linkBytesToOthers = Math.max(0, (ofHost ?? 0) - own * factor);
    return { linkBytesToConsumers: reads * factor, linkBytesToFollowers: copies * factor, linkBytesToOthers };
  }
  if (ofHost === undefined) {
    return {};
  }
  const linkBytesToFollowers = copies ?? Math.max(0, ofHost - (reads ?? ofHost));
  const linkBytesToConsumers = reads ?? Math.max(0, ofHost - linkBytesToFollowers);
  return { linkBytesToConsumers, linkBytesToFollowers, linkBytesToOthers: 0 };
}

/** A broker is short of processor time as soon as its host, its container or its own allowance is. */
function fullestCpu(read: ReadMeasure, facts: readonly BrokerFacts[], hardware: Hardware) {
  const nanoseconds = read('processCpuNanoseconds');
  const ofProcess = isKnown(nanoseconds) ? nanoseconds / 1e9 : read('processCpuSeconds');
  const own = ofProcess ?? minBy(facts, (each) => each.busyCores ?? Infinity)?.busyCores;
  const pairs = [
    ...facts.map(({ busyCores, capacities }) => ({ busyCores: busyCores ?? own, cores: capacities?.cores })),
    { busyCores: own, cores: capacityOf(hardware.cores, 'typed') },
    { busyCores: own, cores: capacityOf(read('availableProcessors'), 'seen') },
  ].filter(({ cores }) => cores);
  const cores = minBy(pairs, (pair) => pair.cores!.value)?.cores;
  const share = largest(...pairs.map((pair) => (pair.busyCores ?? NaN) / pair.cores!.value));
  // In terms of the fewest cores, so that its capacity does not change with what is fullest at the moment.
  return { busyCores: cores && share !== undefined ? share * cores.value : own, cores };
}

/** Each replica keeps a segment open. Without a count of connections, all other files may be such. */
function openFiles(read: ReadMeasure): Load {
  const [open, connections] = [read('openFiles'), read('connections')];
  if (!isKnown(open)) {
    return {};
  }
  const socketFiles = connections ?? Math.max(0, open - (read('replicaCount') ?? 0));
  return { socketFiles, logFiles: Math.max(0, open - socketFiles) };
}

/** The first of `facts` that shows volumes is believed, so Kafka's own word stands before a host's. */
export function resourcesOf(
  read: ReadMeasure,
  facts: readonly BrokerFacts[] = [],
  hardware: Hardware = {},
): BrokerResources {
  const most = (key: Exclude<keyof BrokerFacts, 'volumes' | 'capacities'>) =>
    largest(...facts.map((each) => each[key]));
  const seen = (name: CapacityName) => facts.find(({ capacities }) => capacities?.[name])?.capacities![name];
  const typed = (name: CapacityName & keyof Hardware) => capacityOf(hardware[name], 'typed');
  // A typed rate is the sustained one, and a seen one may be a burst. But nothing runs faster than it states.
  const slower = (name: CapacityName & keyof Hardware) =>
    minBy(
      [typed(name), seen(name)].filter((capacity): capacity is Capacity => capacity !== undefined),
      ({ value }) => value,
    );

  const volumes = facts.map((each) => each.volumes?.filter(isVolume) ?? []).find(({ length }) => length > 0) ?? [];
  const fullest = maxBy(volumes, fullnessOf);
  const logBytes = most('logBytes') ?? read('logBytes') ?? undefined;
  const written = (read('bytesIn') ?? NaN) + (read('replicationBytesIn') ?? NaN);
  const { busyCores, cores } = fullestCpu(read, facts, hardware);
  const derived: Load = {
    busyCores,
    linkBytesIn: largest(written, most('networkInBytesPerSecond')),
    ...linkOut(read, most('networkOutBytesPerSecond'), (seen('networkBytesPerSecond')?.sharedBy ?? 1) > 1),
    diskIoBytes: largest(written, most('diskBytesPerSecond')),
    diskBusyRatio: most('diskBusyRatio'),
    diskUsedBytes: fullest ? fullest.totalBytes - fullest.usableBytes : logBytes,
    logBytes,
    replicaCount: read('replicaCount') ?? most('replicaCount'),
    ...openFiles(read),
  };
  return {
    load: loadOf((measure) => (measure in derived ? derived[measure] : read(measure as Measure))),
    capacities: {
      cores,
      networkBytesPerSecond: slower('networkBytesPerSecond'),
      diskBytesPerSecond: slower('diskBytesPerSecond'),
      diskBytes: capacityOf(fullest?.totalBytes, 'seen') ?? typed('diskBytes'),
      partitions: capacityOf(hardware.partitions ?? PARTITIONS_GUIDELINE, 'guideline'),
      connections: seen('connections') ?? typed('connections'),
      openFiles: capacityOf(read('maxOpenFiles'), 'seen'),
    },
    volumes,
  };
}

function isVolume({ totalBytes, usableBytes }: Volume): boolean {
  return totalBytes > 0 && totalBytes < Infinity && usableBytes >= 0 && usableBytes <= totalBytes;
}
