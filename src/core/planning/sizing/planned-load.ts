/** From what a cluster carries to what it would carry under a plan. */
import type { Capacities } from '../../capacity/hardware';
import { type Load, loadOf } from '../../capacity/load';
import { workloadSchema } from '../../capacity/workload';
import type { ClusterModel } from '../../cluster/model/model';
import type { SizingOrder } from './order';
import { fillingRate, steadyBytesOf, storedBytesOf, withStoredBytes } from './storage';
import { savingsOf, withTime } from './time';
import { addLoads, isStock, loadOfBytes } from './totals';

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
  const savings = savingsOf(total, carried, model);
  return { own: withTime(own, carried, model, savings), total: withTime(total, carried, model, savings) };
}
