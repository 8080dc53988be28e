import { sum } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { resourcesOf } from '../../capacity/broker-resources';
import { type BrokerFacts, type Hardware, smallestCapacities } from '../../capacity/hardware';
import { type Load, loadOf } from '../../capacity/load';
import type { TopicRates } from '../../metrics/window';
import { type BrokerReading, type ClusterReading, isRunning } from '../evidence/reading';
import { sumRates } from '../evidence/topics';
import { type ClusterMetadata, knownQuorumOf, type PartitionMetadata } from '../metadata';
import type { WatchSettings } from '../evidence/settings';
import { configuredId } from '../evidence/broker-names';
import { shareOfScale } from './evaluate';
import { matchBrokers } from './match-brokers';
import {
  type Broker,
  type ClusterModel,
  type Partitions,
  type Placement,
  placeWithout,
  type Quorum,
  type Range,
} from './model';
import { messagesByLeader, sharePartitions, topicKey, type TopicTraffic } from './partition-shares';
import { meanReplicationFactor } from './replication-factor';

export function resourcesOfReading(reading: BrokerReading | undefined, hardware?: Hardware, ofKafka?: BrokerFacts) {
  const facts = [...(ofKafka ? [ofKafka] : []), ...(reading?.facts ?? [])];
  return resourcesOf((measure) => reading?.summary?.read(measure), facts, hardware);
}

/** Of the brokers whose traffic is known. A measure that one of them lacks is unknown. */
export function meanLoad(readings: readonly BrokerReading[]): Load {
  const known = readings
    .map((reading) => resourcesOfReading(reading).load)
    .filter((load) => load.bytesIn !== undefined && load.messagesIn !== undefined);
  return loadOf((measure) => sum(known.map((load) => load[measure] ?? NaN)) / known.length);
}

function brokerOf(
  identity: Pick<Broker, 'key' | 'id' | 'rack'>,
  readings: readonly BrokerReading[],
  hardware: Hardware,
  ofKafka?: BrokerFacts,
): Broker {
  const candidates = (readings.length > 0 ? readings : [undefined]).map((reading) =>
    resourcesOfReading(reading, hardware, ofKafka),
  );
  const extreme = (pick: typeof Math.min) =>
    loadOf((measure) => pick(...candidates.map(({ load }) => load[measure] ?? NaN)));
  const most = extreme(Math.max);
  const load: Range<Load> = { least: readings.length > 1 ? extreme(Math.min) : most, most };
  const capacities = smallestCapacities(candidates.map((each) => each.capacities));
  const volumes = readings.length > 1 ? (ofKafka?.volumes ?? []) : candidates[0]!.volumes;
  return { ...identity, metrics: readings.map(({ name }) => name), load, measured: load, capacities, volumes, ofKafka };
}

function byKey(topics: ReadonlyMap<string, TopicRates>) {
  return new Map([...topics].map(([topic, rates]) => [topicKey(topic), rates]));
}

function* trafficOf({ brokers: running, topics }: ClusterReading, brokers: readonly Broker[]): Steps<TopicTraffic> {
  const byBroker = new Map<number, ReadonlyMap<string, TopicRates>>();
  for (const { id, metrics } of brokers) {
    const own = metrics.length === 1 && running.find(({ name }) => name === metrics[0])?.summary?.topics;
    if (id !== null && own) {
      byBroker.set(id, byKey(own));
    }
    yield;
  }
  const total = sumRates(running.flatMap(({ summary }) => summary ?? []));
  return { cluster: byKey(topics), byBroker, total };
}

function* partitionsOf(
  metadata: ClusterMetadata,
  brokers: readonly Broker[],
  traffic: TopicTraffic,
): Steps<Partitions> {
  const hostedBy = new Map(metadata.brokers.map(({ id }) => [id, [] as number[]]));
  const isListed = (id: number) => hostedBy.has(id);
  const incomplete: number[] = [];
  const all: PartitionMetadata[] = [];
  yield* forEachInSteps(metadata.partitions, (listed, index) => {
    // One broker's metadata can still name a replica that another has dropped.
    const isCurrent = listed.isr.every(isListed) && (listed.leader < 0 || isListed(listed.leader));
    const partition: PartitionMetadata & Placement = isCurrent
      ? listed
      : { ...listed, ...placeWithout(listed, isListed) };
    partition.replicas.forEach((id) => hostedBy.get(id)?.push(index));
    if (partition.leader < 0 || partition.isr.length < partition.replicas.length) {
      incomplete.push(index);
    }
    all.push(partition);
  });
  const shares = yield* sharePartitions(all, traffic, isListed, metadata.fetchesFromFollowers);
  const measured = new Map(brokers.map(({ id, load }) => [id!, load]));
  const replicationFactor = yield* meanReplicationFactor({ all, ...shares, measured }, metadata);
  const byDirectory = new Map(
    metadata.brokers.flatMap(({ id, replicasByPath }) => (replicasByPath ? [[id, replicasByPath] as const] : [])),
  );
  return { all, ...shares, measured, hostedBy, byDirectory, incomplete, replicationFactor, moved: new Map() };
}

/** Kafka's own word where it gave one. Otherwise the nodes whose metrics show a controller, if some broker is one. */
function quorumOf(
  reading: ClusterReading,
  metadata: ClusterMetadata | null,
  brokers: readonly Broker[],
): Quorum | null {
  const quorum = knownQuorumOf(metadata) ?? metadata?.earlierQuorum;
  if (quorum && quorum.voters.length > 0) {
    const isCaughtUp = (id: number, lagMs: number | null) =>
      id === quorum.leader || (lagMs !== null && lagMs < quorum.fetchTimeoutMs);
    return { voters: quorum.voters.map(({ id, lagMs }) => ({ key: String(id), isCaughtUp: isCaughtUp(id, lagMs) })) };
  }
  const keyOf = (name: string) => brokers.find(({ metrics }) => metrics.length === 1 && metrics[0] === name)?.key;
  const isDown = (name: string) => reading.brokers.some((broker) => broker.name === name && !isRunning(broker));
  return reading.controllers.some(keyOf)
    ? { voters: reading.controllers.map((name) => ({ key: keyOf(name) ?? name, isCaughtUp: !isDown(name) })) }
    : null;
}

/** The cluster as it is now. Without Kafka's metadata, it is made of the brokers' own rates alone. */
export function* buildModel(
  reading: ClusterReading,
  metadata: ClusterMetadata | null,
  { limit, estimate }: Pick<ClusterModel, 'limit' | 'estimate'>,
  { thresholds, brokerIds, hardware }: WatchSettings,
): Steps<ClusterModel> {
  const running = reading.brokers.filter(isRunning);
  const meanUtilization = shareOfScale(meanLoad(running), { limit, estimate }) ?? null;
  const common = { limit, estimate, thresholds, hardware, meanUtilization };
  if (!metadata) {
    const brokers = running.map((each) => {
      const id = configuredId(brokerIds, each.name) ?? null;
      return brokerOf({ key: String(id ?? each.name), id, rack: null }, [each], hardware);
    });
    brokers.sort((a, b) => (a.id ?? -1) - (b.id ?? -1));
    return { ...common, brokers, partitions: null, quorum: quorumOf(reading, null, brokers) };
  }
  const messages = new Map(metadata.isSecondReading ? metadata.brokers.map(({ id }) => [id, 0]) : []);
  (yield* messagesByLeader(metadata.partitions)).forEach((rate, id) => messages.set(id, rate));
  const matches = matchBrokers(running, metadata.brokers, brokerIds, messages);
  const replicaCounts = new Map<number, number>();
  yield* forEachInSteps(metadata.partitions, ({ replicas }) =>
    replicas.forEach((id) => replicaCounts.set(id, (replicaCounts.get(id) ?? 0) + 1)),
  );
  const brokers = metadata.brokers.map(({ id, rack, facts }) =>
    brokerOf({ key: String(id), id, rack }, matches.get(id) ?? [], hardware, {
      ...facts,
      replicaCount: replicaCounts.get(id) ?? 0,
    }),
  );
  const traffic = yield* trafficOf(reading, brokers);
  yield;
  const partitions = yield* partitionsOf(metadata, brokers, traffic);
  return { ...common, brokers, partitions, quorum: quorumOf(reading, metadata, brokers) };
}
