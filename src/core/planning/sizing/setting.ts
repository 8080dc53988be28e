/** What a plan takes as given, from the order, the limit and the cluster. */
import { type Problem, UsageError } from '../../base/failure';
import { resourcesOf } from '../../capacity/broker-resources';
import { thresholdsSchema } from '../../capacity/congestion';
import { type Capacities, smallestCapacities } from '../../capacity/hardware';
import type { Limit } from '../../capacity/limit';
import { copiesSentOut } from '../../capacity/workload';
import type { ClusterModel } from '../../cluster/model/model';
import type { SizingFacts } from './facts';
import type { SizingOrder } from './order';
import type { Setting } from './planned-load';
import type { Replicas } from './replicas';
import { usualPartitions, volumesPerBroker } from './storage';
import { replicationFactorIn, totalNow } from './totals';

export function checkOrder(order: SizingOrder, hasCluster: boolean): void {
  const { bytesPerSecond, messageBytes, isTotal, consumerGroups, partitions, percentile, excludedDays } = order;
  const isTyped = bytesPerSecond !== undefined && messageBytes !== undefined;
  if (!isTyped && (bytesPerSecond !== undefined || messageBytes !== undefined || isTotal || !hasCluster)) {
    throw new UsageError('bad-usage', "Give both a rate and a message size, or neither to plan for a cluster's peak.");
  }
  if (!isTyped && (consumerGroups !== undefined || partitions !== undefined)) {
    const message =
      'Consumer groups and partitions are those of a rate. Give one, or add groups to all of the traffic.';
    throw new UsageError('bad-usage', message);
  }
  if (!hasCluster && (percentile !== undefined || excludedDays !== undefined)) {
    throw new UsageError('bad-usage', "A percentile and days to leave out choose among a cluster's peaks. Name one.");
  }
}

/** Where no ceiling was searched for, what the test itself sent out is known to be possible. */
function withBytesOutCeiling(limit: Limit): Limit {
  const copies = limit.workload ? copiesSentOut(limit.workload) : 0;
  const perSecond = Math.max(...limit.points.map(({ bytesPerSecond }) => bytesPerSecond)) * copies;
  const pending = limit.pending?.map((each) => ({ ...each, limit: withBytesOutCeiling(each.limit) }));
  return limit.ceilings?.bytesOut || perSecond === 0
    ? { ...limit, pending }
    : { ...limit, pending, ceilings: { ...limit.ceilings, bytesOut: { perSecond, bound: 'at-least' } } };
}

/** Only those that the order gives. */
function typedCapacities({ diskBytes, diskBytesPerSecond, networkBytesPerSecond }: SizingOrder): Capacities {
  const typed = Object.entries({ diskBytes, diskBytesPerSecond, networkBytesPerSecond });
  return Object.fromEntries(typed.flatMap(([name, value]) => (value ? [[name, { value, origin: 'typed' }]] : [])));
}

function modelOf({ now, thresholds }: SizingFacts): ClusterModel {
  const none = { brokers: [], partitions: null, quorum: null, limit: null, hardware: {}, meanUtilization: null };
  return now?.evaluation.model ?? { ...none, thresholds: { ...thresholdsSchema.parse({}), ...thresholds } };
}

export function settingOf(order: SizingOrder, facts: SizingFacts, replicas: Replicas): Setting | Problem {
  const present = modelOf(facts);
  const testedGroups = facts.limit?.workload?.consumerGroups ?? 1;
  const { consumerGroups = testedGroups, addedConsumerGroups, bytesPerSecond = 0 } = order;
  // With the test's own readers, the boundary has them in it already.
  const hasMoreReaders = addedConsumerGroups > 0 || consumerGroups > testedGroups;
  const limit = facts.limit && hasMoreReaders ? withBytesOutCeiling(facts.limit) : facts.limit;

  const volumes = volumesPerBroker(present);
  const typed = typedCapacities({ ...order, diskBytes: order.diskBytes && order.diskBytes / volumes });
  const brokers = present.brokers.map((broker) => ({ ...broker, capacities: { ...broker.capacities, ...typed } }));
  // Where no broker can be seen, the config's word still holds.
  const configured = resourcesOf(() => null, [], present.hardware).capacities;
  const capacities = { ...configured, ...smallestCapacities(brokers.map((broker) => broker.capacities)), ...typed };
  if (addedConsumerGroups > 0 && limit && !limit.ceilings?.bytesOut && !capacities.networkBytesPerSecond) {
    const message =
      "The limit does not say what readers cost. Search with the ceilings or with more consumer groups, or give the link's rate.";
    return { code: 'readers-unknown', message };
  }
  const byTraffic =
    facts.now && !present.partitions && replicationFactorIn(totalNow(facts.now), replicas.largestFactor);
  return {
    order,
    model: { ...present, brokers, limit },
    capacities,
    volumes,
    replicationFactor: byTraffic || replicas.ownFactor,
    rateReplicationFactor: replicas.rateFactor,
    consumerGroups,
    partitions: order.partitions ?? usualPartitions(bytesPerSecond, facts.brokerCount),
    retentionSeconds: order.retentionSeconds,
  };
}
