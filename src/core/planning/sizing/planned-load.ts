/** From what a cluster carries to what it would carry under a plan. */
import type { Capacities } from '../../capacity/hardware';
import { type Load, loadOf } from '../../capacity/load';
import { ratiosOf, strictestUtilizationIn } from '../../capacity/utilization';
import { workloadSchema } from '../../capacity/workload';
import { LEAST_TELLING_UTILIZATION } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import type { SizingOrder } from './order';
import { fillingRate, steadyBytesOf, storedBytesOf, withStoredBytes } from './storage';
import { addLoads, isStock, loadOfBytes, TIMES } from './totals';

/** What holds for every day of a plan. */
export interface Setting {
  order: SizingOrder;
  /** The cluster as it is, under the plan's limit and hardware. Without a cluster, it has no brokers. */
  model: ClusterModel;
  /** Of one broker: the smallest that the cluster has. */
  capacities: Capacities;
  /** Volumes on one broker. */
  volumes: number;
  /** Of the cluster's own traffic, and of the typed rate. */
  replicationFactor: number;
  rateReplicationFactor: number;
  /** These three are of the typed rate. The retention is undefined where nothing tells it. */
  consumerGroups: number;
  partitions: number;
  retentionSeconds: number | undefined;
}

export interface PlannedLoad {
  total: Load;
  /** The part that the cluster's own topics take, and which lies as unevenly as they do. */
  own: Load;
}

/** Cruise Control's weights for what a byte costs a broker: written to a leader, and sent out or taken by a follower. */
const [LEADER_COST, COPY_COST] = [0.7, 0.15];

const costOf = ({ bytesIn = 0, bytesOut = NaN, replicationBytesOut = NaN }: Load) =>
  LEADER_COST * bytesIn + COPY_COST * (bytesOut + 2 * replicationBytesOut);

/** How many brokers a total fills to the limit. */
export function demandIn(total: Load, model: ClusterModel): number {
  return strictestUtilizationIn(ratiosOf(total, model)) ?? 0;
}

/** Under this much demand, time is mostly a fixed cost. */
const tellingDemand = ({ brokers }: ClusterModel) => LEAST_TELLING_UTILIZATION * brokers.length;

/** The limit may not count readers, so time grows at least as the weighted bytes do. */
function demandAfter(before: Load, after: Load, model: ClusterModel): number {
  const byBytes = (demandIn(before, model) * costOf(after)) / costOf(before);
  return Math.max(demandIn(after, model), Number.isFinite(byBytes) ? byBytes : 0);
}

/** Fills in the time that a peak lacks, in proportion from the present. */
export function withTimeAtPeak(peak: Load, now: Load, model: ClusterModel): Load {
  const least = tellingDemand(model);
  const growth = Math.max(demandAfter(now, peak, model), least) / Math.max(demandIn(now, model), least);
  return loadOf((measure) => peak[measure] ?? (TIMES.includes(measure) ? (now[measure] ?? NaN) * growth : null));
}

/** By the rule of `evaluate`: measured time × (1 + demand gained ÷ demand before). */
function withTime(load: Load, measured: Load, model: ClusterModel): Load {
  const before = demandIn(measured, model);
  const growth = 1 + (demandAfter(measured, load, model) - before) / Math.max(before, tellingDemand(model));
  return loadOf((measure) => (TIMES.includes(measure) ? (measured[measure] ?? NaN) * growth : load[measure]));
}

/** The typed rate, batched as the test's was. */
export function loadOfRate(setting: Setting): Load {
  const { order, model, volumes, rateReplicationFactor: replicationFactor, partitions, retentionSeconds } = setting;
  const { bytesPerSecond, messageBytes } = order;
  if (bytesPerSecond === undefined || messageBytes === undefined) {
    return {};
  }
  const messagesIn = bytesPerSecond / messageBytes;
  const { batchBytes } = model.limit?.workload ?? workloadSchema.parse({ replicationFactor });
  const load: Load = {
    ...loadOfBytes(bytesPerSecond, replicationFactor, bytesPerSecond * setting.consumerGroups),
    messagesIn,
    batchesIn: Math.min(messagesIn, bytesPerSecond / batchBytes),
    // A total runs through the partitions that are there.
    replicaCount: order.isTotal && !order.partitions ? undefined : partitions * replicationFactor,
  };
  if (retentionSeconds === undefined) {
    return load;
  }
  // The cluster's own retention is taken from the size of its logs, and so has their spare segments in it already.
  const stored =
    order.retentionSeconds === undefined
      ? bytesPerSecond * retentionSeconds * replicationFactor
      : steadyBytesOf({ bytesPerSecond, partitions, replicationFactor }, retentionSeconds);
  return withStoredBytes(load, stored, volumes);
}

/** The cluster's own topics, with the replication factor and the retention that the order gives them. */
function underOrder(carried: Load, meanBytesIn: number | undefined, setting: Setting): Load {
  const { order, volumes, replicationFactor: before } = setting;
  if (order.isTotal) {
    const idle = loadOf((measure, movement) => (isStock(movement) ? carried[measure] : null));
    return storedBytesOf(idle, volumes) === undefined || setting.retentionSeconds === undefined
      ? idle
      : withStoredBytes(idle, 0, volumes);
  }
  const { replicationFactor = before, retentionSeconds, bytesPerSecond } = order;
  const { bytesIn = 0 } = carried;
  const load = loadOf((measure, movement) => {
    const value = carried[measure] ?? NaN;
    if (movement === 'replication') {
      return Math.max(0, value + bytesIn * (replicationFactor - before));
    }
    const isOfEachReplica = movement === 'writes' || movement === 'size' || movement === 'replicas';
    return isOfEachReplica ? (value * replicationFactor) / before : value;
  });
  if (retentionSeconds === undefined || bytesPerSecond !== undefined) {
    return load;
  }
  // Nothing tells how many of the partitions are busy, and an idle one has no full segment to spare.
  const topic = {
    bytesPerSecond: fillingRate(bytesIn, meanBytesIn, retentionSeconds),
    partitions: setting.partitions,
    replicationFactor,
  };
  return withStoredBytes(load, steadyBytesOf(topic, retentionSeconds), volumes);
}

/** Growth brings traffic and the data that it leaves, but no partitions or connections. */
function withGrowth(load: Load, { growthRatio, addedConsumerGroups }: SizingOrder): Load {
  const reads = addedConsumerGroups > 0 ? addedConsumerGroups * (load.bytesIn ?? NaN) : undefined;
  const read = addLoads(
    load,
    loadOf((_, movement) => (movement === 'reads' ? reads : null)),
  );
  return loadOf((measure, movement) => {
    const grows = movement !== 'replicas' && movement !== 'spreads' && movement !== 'stays';
    return (read[measure] ?? NaN) * (grows ? 1 + growthRatio : 1);
  });
}

/** `meanBytesIn` is the rate that fills the disks, where more than its peak is known. */
export function planLoad(carried: Load, setting: Setting, meanBytesIn?: number): PlannedLoad {
  const { order, model } = setting;
  const own = withGrowth(underOrder(carried, meanBytesIn, setting), order);
  const total = addLoads(own, withGrowth(loadOfRate(setting), order));
  return { own: withTime(own, carried, model), total: withTime(total, carried, model) };
}
