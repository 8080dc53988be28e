/**
 * Everything that a broker can run out of. The model, its changes, the series, the rules, the screens and the stored
 * history all follow this table, so a new resource needs its entry here and its measures in `load.ts`.
 */
import { maxBy } from '../base/statistics';
import { boundaryAt, countedBytesOf, type SoftReason } from './boundary';
import type { Thresholds } from './congestion';
import { hadBusyThreads } from './busy-threads';
import type { Capacities, Capacity, CapacityName } from './hardware';
import type { Limit } from './limit';
import { FLOWS, type Load, type LoadMeasure, MEASURES, type Movement } from './load';

export interface CapacitySources {
  limit: Pick<Limit, 'points' | 'ceilings' | 'provisional' | 'acceptedAt' | 'pending'> | null;
  /** Its likely rate stands in for a limit that is missing. */
  estimate?: { bytesPerSecond: { likely: number | null } } | null;
  thresholds?: Thresholds;
  /** Those of the one broker. */
  capacities?: Capacities;
}

export interface Share {
  value: number;
  soft: SoftReason[];
  /** The two sides of the quotient, where the capacity is one of the broker's own. */
  of?: { use: number; capacity: Capacity; name: CapacityName };
}

interface Resource {
  /** A column's heading. */
  label: string;
  /** Completes "96% of …". */
  capacityName: string;
  unit: 'bytes' | 'count' | 'share';
  /** What its use is read from. */
  measures: readonly LoadMeasure[];
  /** The one line that would show it, while it is unseen. */
  hint: string;
  /** Where its capacity comes from. Only those of the limit count as utilization. */
  source: 'limit' | 'pending-limit' | 'thresholds' | 'broker';
  /** It warns and pages by thresholds of its own, and not by the headroom line and the near-limit threshold. */
  hasOwnAlerts?: true;
  /** Use ÷ capacity. Null if either is unknown. */
  ratio(load: Load, sources: CapacitySources): Share | null;
}

function boundaryRatio({ messagesIn, bytesIn }: Load, { limit, estimate }: CapacitySources): Share | null {
  if (messagesIn === undefined || bytesIn === undefined) {
    return null;
  }
  if (!limit) {
    const likely = estimate?.bytesPerSecond.likely;
    return likely ? { value: bytesIn / likely, soft: ['estimated'] } : null;
  }
  if (messagesIn === 0 && bytesIn === 0) {
    // No traffic has no size, and is 0 of any boundary.
    return { value: 0, soft: [] };
  }
  const boundary = boundaryAt(limit.points, countedBytesOf({ messagesPerSecond: messagesIn, bytesPerSecond: bytesIn }));
  // The two quotients are equal, except that one is 0 ÷ 0 when only one of the counters moved.
  const value =
    boundary.messagesPerSecond > 0 ? messagesIn / boundary.messagesPerSecond : bytesIn / boundary.bytesPerSecond;
  return { value, soft: boundary.soft };
}

const totalOf = (load: Load, measures: readonly LoadMeasure[]) =>
  measures.reduce((total, name) => total + (load[name] ?? NaN), 0);

/** The measures add up, and are held against one of the limit's ceilings. */
function underCeiling(key: keyof NonNullable<Limit['ceilings']>, measures: Resource['measures']) {
  const ratio = (load: Load, { limit }: CapacitySources): Share | null => {
    const ceiling = limit?.ceilings?.[key];
    const perSecond = totalOf(load, measures);
    // A stored ceiling is held to the same test as a new one. A typed one names no causes, and is taken at its word.
    const isOpen =
      ceiling?.bound === 'at-least' || (key === 'batches' && ceiling?.causes && !hadBusyThreads(ceiling.causes));
    return ceiling && perSecond >= 0
      ? { value: perSecond / ceiling.perSecond, soft: isOpen ? ['at-least'] : [] }
      : null;
  };
  return { source: 'limit', measures, ratio } as const;
}

const OF_LIMIT = {
  boundary: {
    label: 'Traffic in',
    capacityName: 'its limit',
    unit: 'bytes',
    measures: ['messagesIn', 'bytesIn'],
    hint: 'Run a search, or name a limit in the config.',
    source: 'limit',
    ratio: boundaryRatio,
  },
  'bytes-out': {
    label: 'Bytes out',
    capacityName: 'its ceiling on bytes out',
    unit: 'bytes',
    hint: 'Search for a limit with its ceilings, and export BytesOutPerSec and ReplicationBytesOutPerSec.',
    ...underCeiling('bytesOut', ['bytesOut', 'replicationBytesOut']),
  },
  batches: {
    label: 'Batches',
    capacityName: 'its ceiling on batches',
    unit: 'count',
    hint: 'Search for a limit with its ceilings, and export TotalProduceRequestsPerSec.',
    ...underCeiling('batches', ['batchesIn']),
  },
} satisfies Record<string, Resource>;

const LIMIT_PARTS: Resource[] = Object.values(OF_LIMIT);

/** Null unless a pending limit leaves less room than the active one does. It is always soft, and so never pages. */
function pendingRatio(load: Load, { limit }: CapacitySources): Share | null {
  if (!limit?.pending) {
    return null;
  }
  const sharesOf = (one: CapacitySources['limit']) =>
    LIMIT_PARTS.flatMap(({ ratio }) => ratio(load, { limit: one }) ?? []);
  const fullest = maxBy(
    limit.pending.flatMap((pending) => sharesOf(pending.limit)),
    ({ value }) => value,
  );
  return fullest && sharesOf(limit).every(({ value }) => value < fullest.value)
    ? { value: fullest.value, soft: [...fullest.soft, 'pending'] }
    : null;
}

/** A pool of threads is full where its idle time falls to the threshold of congestion. */
function ofThreads(measure: LoadMeasure) {
  const ratio = (load: Load, { thresholds }: CapacitySources): Share | null => {
    const busy = load[measure];
    return busy === undefined || !thresholds ? null : { value: busy / (1 - thresholds.handlerIdleRatio), soft: [] };
  };
  return { unit: 'share', source: 'thresholds', measures: [measure], ratio } as const;
}

/** The measures add up, and are held against one of the broker's own capacities. */
function underCapacity(name: CapacityName, measures: Resource['measures']) {
  const ratio = (load: Load, { capacities }: CapacitySources): Share | null => {
    const capacity = capacities?.[name];
    const use = capacity ? totalOf(load, measures) : NaN;
    return capacity && use >= 0
      ? {
          value: use / capacity.value,
          soft: capacity.origin === 'guideline' || capacity.origin === 'throttled' ? [capacity.origin] : [],
          of: { use, capacity, name },
        }
      : null;
  };
  return { source: 'broker', measures, ratio } as const;
}

const [HANDLERS, NETWORK_THREADS] = [ofThreads('handlerBusyRatio'), ofThreads('networkBusyRatio')];

/** A full request queue blocks the network threads, so beside congested handlers they only look as if they bind. */
function networkThreadsRatio(load: Load, sources: CapacitySources): Share | null {
  const share = NETWORK_THREADS.ratio(load, sources);
  const ofHandlers = share && HANDLERS.ratio(load, sources);
  return ofHandlers && ofHandlers.value > 1
    ? { value: Math.min(ofHandlers.value, share.value), soft: ['blocked'] }
    : share;
}

const DISK_BYTES = underCapacity('diskBytesPerSecond', ['diskIoBytes']);

/** An SSD or an array serves many requests at once, so it can be busy all of the time and far from full. */
function diskIoRatio(load: Load, sources: CapacitySources): Share | null {
  const busy = load.diskBusyRatio;
  return DISK_BYTES.ratio(load, sources) ?? (busy === undefined ? null : { value: busy, soft: ['busy-share'] });
}

const [SOCKETS, FILES] = [
  underCapacity('connections', ['connections']),
  underCapacity('openFiles', ['socketFiles', 'logFiles']),
];

function connectionsRatio(load: Load, sources: CapacitySources): Share | null {
  const [sockets, files] = [SOCKETS.ratio(load, sources), FILES.ratio(load, sources)];
  return sockets && files && files.value > sockets.value ? files : (sockets ?? files);
}

const TABLE = {
  ...OF_LIMIT,
  'pending-limit': {
    label: 'Pending limit',
    capacityName: 'the limit that a later search found',
    unit: 'share',
    // It reads those of the limit's parts.
    measures: [],
    hint: 'It shows only while a lower limit is pending.',
    source: 'pending-limit',
    ratio: pendingRatio,
  },
  handlers: {
    label: 'Handler time',
    capacityName: 'the time that its request handlers can give',
    hint: 'Export RequestHandlerAvgIdlePercent.',
    hasOwnAlerts: true,
    ...HANDLERS,
  },
  'network-threads': {
    label: 'Network threads',
    capacityName: 'the time that its network threads can give',
    hint: "Export io-wait-ratio of socket-server-metrics, or SocketServer's NetworkProcessorAvgIdlePercent.",
    ...NETWORK_THREADS,
    ratio: networkThreadsRatio,
  },
  cpu: {
    label: 'CPU',
    capacityName: 'its CPU',
    unit: 'share',
    hint: 'Scrape node_exporter or cAdvisor, or set hardware.cores and export process_cpu_seconds_total.',
    ...underCapacity('cores', ['busyCores']),
  },
  'network-in': {
    label: 'Network in',
    capacityName: 'its link, inbound',
    unit: 'bytes',
    hint: "Set hardware.network to the link's sustained rate, and export ReplicationBytesInPerSec or scrape node_exporter.",
    ...underCapacity('networkBytesPerSecond', ['linkBytesIn']),
  },
  'network-out': {
    label: 'Network out',
    capacityName: 'its link, outbound',
    unit: 'bytes',
    hint: "Set hardware.network to the link's sustained rate, and export ReplicationBytesOutPerSec or scrape node_exporter.",
    ...underCapacity('networkBytesPerSecond', ['linkBytesToConsumers', 'linkBytesToFollowers', 'linkBytesToOthers']),
  },
  'disk-space': {
    label: 'Disk space',
    capacityName: 'its disk space',
    unit: 'bytes',
    hint: "Set bootstrap, or scrape node_exporter or the kubelet, or set hardware.disk and export the logs' Size.",
    ...underCapacity('diskBytes', ['diskUsedBytes']),
  },
  'disk-io': {
    label: 'Disk I/O',
    capacityName: 'its disk I/O',
    unit: 'bytes',
    hint: 'Set hardware.diskThroughput and export ReplicationBytesInPerSec, or scrape node_exporter.',
    source: 'broker',
    measures: [...DISK_BYTES.measures, 'diskBusyRatio'],
    ratio: diskIoRatio,
  },
  partitions: {
    label: 'Partitions',
    capacityName: 'its guideline for partitions',
    unit: 'count',
    hint: "Set bootstrap, or export ReplicaManager's PartitionCount.",
    ...underCapacity('partitions', ['replicaCount']),
  },
  connections: {
    label: 'Connections',
    capacityName: 'the connections and files that it may open',
    unit: 'count',
    hint: 'Export process_open_fds and process_max_fds, or set hardware.connections and export connection-count.',
    source: 'broker',
    measures: [...SOCKETS.measures, ...FILES.measures],
    ratio: connectionsRatio,
  },
} satisfies Record<string, Resource>;

export type ResourceName = keyof typeof TABLE;
export const RESOURCES: Record<ResourceName, Resource> = TABLE;
export const RESOURCE_NAMES = Object.keys(TABLE) as [ResourceName, ...ResourceName[]];

const thatMoveBy = (movements: readonly Movement[]) =>
  new Set(
    RESOURCE_NAMES.filter((name) =>
      MEASURES.some(
        ({ measure, movement }) => movements.includes(movement) && RESOURCES[name].measures.includes(measure),
      ),
    ),
  );

/** Those that less traffic would relieve at once. */
export const OF_TRAFFIC: ReadonlySet<ResourceName> = thatMoveBy([...FLOWS, 'writes']).add('pending-limit');

/** Those of which a survivor can gain some when a broker goes. */
export const MOVED_BY_LOSS: ReadonlySet<ResourceName> = thatMoveBy([...FLOWS, 'spreads']).add('pending-limit');
