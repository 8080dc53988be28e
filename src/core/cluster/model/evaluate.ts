import type { Capacities } from '../../capacity/hardware';
import type { Ratio } from '../../capacity/ratio';
import { type Load, MEASURES } from '../../capacity/load';
import { RESOURCES } from '../../capacity/resources';
import { ratiosOf, utilizationOfLoad } from '../../capacity/utilization';
import { type PartitionMetadata, targetReplicasOf, withoutAdding } from '../metadata';
import {
  type Broker,
  type ClusterModel,
  mapRange,
  type Partitions,
  type Placement,
  type Range,
  standingEstimate,
} from './model';

/** Under this utilization, a broker's time is mostly a fixed cost, which says nothing of what more traffic costs. */
export const LEAST_TELLING_UTILIZATION = 0.1;

/** A little over what the loss of one broker in three brings. */
const MOST_LEARNED_GROWTH = 1.6;

export interface BrokerEvaluation {
  broker: Broker;
  /** A resource that cannot be seen has none. */
  ratios: Range<Ratio[]>;
}

/** Partitions by their index. */
export interface Unavailable {
  offline: number[];
  /** They have a leader, but refuse writes with acks=all. */
  underMinIsr: number[];
  /** They lack a replica, and their minimum could not be read. */
  unknown: number[];
  /** They keep their minimum only by a replica that a reassignment is adding or removing. */
  reassigning: number[];
}

export interface Evaluation {
  model: ClusterModel;
  brokers: BrokerEvaluation[];
  /** Null without partitions. */
  unavailable: Unavailable | null;
}

const GROWING = MEASURES.filter(({ growsWithTraffic }) => growsWithTraffic);

/** Every loss of a model asks for these again. A load belongs to one model, and so to one limit. */
const measuredUtilizations = new WeakMap<Load, number | undefined>();

export function measuredUtilization(measured: Load, model: ClusterModel): number | undefined {
  if (!measuredUtilizations.has(measured)) {
    measuredUtilizations.set(measured, utilizationOfLoad(measured, model));
  }
  return measuredUtilizations.get(measured);
}

/** The utilization. Where an estimate has no likely rate to give one, the share of what is proven serves as a scale. */
export function shareOfScale(load: Load, model: Pick<ClusterModel, 'limit' | 'estimate'>): number | undefined {
  const { likely, proven } = standingEstimate(model)?.bytesPerSecond ?? {};
  const rate = likely ?? proven;
  return rate && load.bytesIn !== undefined ? load.bytesIn / rate : utilizationOfLoad(load, model);
}

/** Time grows in proportion to the work, unless history shows less. It shows nothing beyond the traffic that is proven. */
function withLearnedGrowth(load: Load, measured: Load, { estimate }: ClusterModel): Load {
  if (load === measured || !estimate || !((load.bytesIn ?? NaN) <= (estimate.bytesPerSecond.proven ?? NaN))) {
    return load;
  }
  const learned = { ...load };
  for (const { resource, growthPower } of estimate.evidence.costs) {
    for (const measure of growthPower < 1 ? RESOURCES[resource].measures : []) {
      const growth = (load[measure] ?? NaN) / (measured[measure] ?? NaN);
      // It was learned for a broker that leads already, and gains a part of that.
      if (growth > 1 && growth <= MOST_LEARNED_GROWTH) {
        learned[measure] = measured[measure]! * growth ** growthPower;
      }
    }
  }
  return learned;
}

/**
 * Time moves with the traffic, but a slow broker needs more of it than the one that the traffic came from. So it is at
 * least: measured time × (1 + utilization gained ÷ utilization before). Following costs time too, so a broker that leads
 * little counts as having had the cluster's mean.
 */
function withOwnCost(load: Load, measured: Load, model: ClusterModel): Load {
  if (load === measured) {
    return load;
  }
  const [before, now] = [
    measuredUtilization(measured, model) ?? shareOfScale(measured, model),
    shareOfScale(load, model),
  ];
  if (before === undefined || now === undefined || now <= before) {
    return load;
  }
  const growth = 1 + (now - before) / Math.max(before, model.meanUtilization ?? 0, LEAST_TELLING_UTILIZATION);
  let costlier = load;
  for (const { measure } of GROWING) {
    const own = growth * (measured[measure] ?? NaN);
    if (own > (load[measure] ?? NaN)) {
      costlier = costlier === load ? { ...load } : costlier;
      costlier[measure] = own;
    }
  }
  return costlier;
}

function ratiosAfter(load: Load, measured: Load, model: ClusterModel, capacities: Capacities): Ratio[] {
  const { limit, estimate, thresholds } = model;
  const expected = withLearnedGrowth(withOwnCost(load, measured, model), measured, model);
  return ratiosOf(expected, { limit, estimate, thresholds, capacities });
}

/** Kafka caps the minimum at the replication factor. */
export const leastInSync = (replicationFactor: number, minIsr: number) => Math.min(replicationFactor, minIsr);

/** A reassignment can be canceled or can end at any moment, so the old replicas and the new must each be enough. */
function restsOnReassignment(partition: PartitionMetadata, { isr }: Placement, brokers: readonly Broker[]): boolean {
  const { reassignment, replicas, minIsr } = partition;
  if (!reassignment) {
    return false;
  }
  const isShort = (inSync: readonly number[], of: readonly number[]) =>
    inSync.length < leastInSync(of.length, minIsr ?? Infinity);
  const target = targetReplicasOf(partition);
  // It ends only once every new replica is in sync.
  const canEnd = reassignment.adding.every((id) => brokers.some((broker) => broker.id === id));
  const inSyncAtEnd = target.filter((id) => isr.includes(id) || reassignment.adding.includes(id));
  return (
    isShort(withoutAdding(partition, isr), withoutAdding(partition, replicas)) ||
    (canEnd && isShort(inSyncAtEnd, target))
  );
}

function findUnavailable(partitions: Partitions, brokers: readonly Broker[]): Unavailable {
  const unavailable: Unavailable = { offline: [], underMinIsr: [], unknown: [], reassigning: [] };
  const sort = (index: number, placement: Placement) => {
    const partition = partitions.all[index]!;
    const [{ leader, isr, replicas }, { minIsr }] = [placement, partition];
    if (leader < 0) {
      unavailable.offline.push(index);
    } else if (isr.length < leastInSync(withoutAdding(partition, replicas).length, minIsr ?? Infinity)) {
      unavailable[minIsr === null ? 'unknown' : 'underMinIsr'].push(index);
    } else if (restsOnReassignment(partition, placement, brokers)) {
      unavailable.reassigning.push(index);
    }
  };
  partitions.incomplete.forEach((index) => partitions.moved.has(index) || sort(index, partitions.all[index]!));
  partitions.moved.forEach((placement, index) => sort(index, placement));
  return unavailable;
}

export function evaluateBroker(broker: Broker, model: ClusterModel): BrokerEvaluation {
  const ratios = mapRange(broker.load, (load, end) =>
    ratiosAfter(load, broker.measured[end], model, broker.capacities),
  );
  return { broker, ratios };
}

/** Each broker's ratio for each resource, and the partitions that cannot be used. */
export function evaluate(model: ClusterModel): Evaluation {
  return {
    model,
    brokers: model.brokers.map((broker) => evaluateBroker(broker, model)),
    unavailable: model.partitions && findUnavailable(model.partitions, model.brokers),
  };
}
