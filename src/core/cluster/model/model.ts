/** One cluster at one time. Nothing in it is ever changed: `apply` gives a new model that shares the rest. */
import type { Thresholds } from '../../capacity/congestion';
import type { Estimate } from '../../capacity/estimate';
import type { BrokerFacts, Capacities, Hardware, Volume } from '../../capacity/hardware';
import type { Limit } from '../../capacity/limit';
import type { Flow, Load } from '../../capacity/load';
import { spokenName } from '../../capacity/use-words';
import type { PartitionMetadata } from '../metadata';

/** The two ends differ, and are two objects, only where it is not known which metrics are which broker's. */
export interface Range<T> {
  least: T;
  most: T;
}

export function mapRange<From, To>(
  range: Range<From>,
  convert: (value: From, end: keyof Range<From>) => To,
): Range<To> {
  const most = convert(range.most, 'most');
  return { least: range.least === range.most ? most : convert(range.least, 'least'), most };
}

/** A broker that is running. */
export interface Broker {
  /** What a user calls it: its id, or without one the name of its metrics. */
  key: string;
  id: number | null;
  rack: string | null;
  /** The names of the metrics that may be its own: one where that is known, and none if it has no metrics. */
  metrics: readonly string[];
  load: Range<Load>;
  /** What it carried before any change. */
  measured: Range<Load>;
  /** Where several metrics may be its own, the smallest of each. */
  capacities: Capacities;
  /** Empty where they cannot be seen. */
  volumes: readonly Volume[];
  /** What Kafka itself says of it, which is known by its id whichever its metrics are. */
  ofKafka?: BrokerFacts;
}

/** "broker 2", or without an id "kafka-2:9404". It stays the same whether or not its metrics are matched to it. */
export function idNameOf({ id, key }: Pick<Broker, 'id' | 'key'>): string {
  return id === null ? key : `broker ${id}`;
}

/** As the series name it: by its metrics where it is known which those are. */
export function labelOf(broker: Pick<Broker, 'id' | 'key' | 'metrics'>): string {
  return broker.metrics.length === 1 ? broker.metrics[0]! : idNameOf(broker);
}

/** Its one name in every sentence and on every screen: the one that the alerts and the dashboards give it. */
export const nameOf = (broker: Pick<Broker, 'id' | 'key' | 'metrics'>) => spokenName(labelOf(broker));

/** Where a partition lies. `isr` and `leader` name only running brokers. */
export interface Placement extends Pick<PartitionMetadata, 'leader' | 'replicas' | 'isr'> {
  /** By broker id: the log directories of the replicas that a change has put into one. */
  directories?: ReadonlyMap<number, string>;
}

/** Reads that a follower serves (KIP-392), as a share of that broker's measured bytes to consumers. */
export interface FollowerRead {
  partition: number;
  servedBy: number;
  share: number;
}

/** A partition is known by its index in `all`. */
export interface Partitions {
  /** As they were measured. */
  all: readonly PartitionMetadata[];
  /** Each partition's share of its measured leader's load. That of replication is for one follower. */
  shares: Record<Flow, Float64Array>;
  /** What those shares are of, by broker id. It outlasts the broker. */
  measured: ReadonlyMap<number, Range<Load>>;
  /** The partitions of which each broker held a replica when they were measured. */
  hostedBy: ReadonlyMap<number, readonly number[]>;
  /** Of the brokers that have several log directories: the partitions in each, when they were measured. */
  byDirectory: ReadonlyMap<number, ReadonlyMap<string, readonly number[]>>;
  /** Those that had no leader, or a replica out of sync, when they were measured. */
  incomplete: readonly number[];
  followerReads: ReadonlyMap<number, readonly FollowerRead[]>;
  /** The mean by traffic, when they were measured. Null without traffic. */
  replicationFactor: Range<number> | null;
  /** Laid over `all`: the partitions that changes have touched. */
  moved: ReadonlyMap<number, Placement>;
}

export interface Quorum {
  /** `key` is that of a broker where the controller is one too. */
  voters: ReadonlyArray<{ key: string; isCaughtUp: boolean }>;
}

export interface ClusterModel {
  brokers: readonly Broker[];
  /** Null where Kafka's metadata is not known. Nothing is then claimed about partitions. */
  partitions: Partitions | null;
  /** Null where it cannot be seen. */
  quorum: Quorum | null;
  limit: Limit | null;
  /** Only one that is of the brokers as they are now. */
  estimate?: Estimate | null;
  thresholds: Thresholds;
  hardware: Hardware;
  /** Of the brokers' mean load before any change, as `shareOfScale` gives it. Null without a limit or an estimate. */
  meanUtilization: number | null;
}

/** The estimate, where it stands in for a limit. A measured or typed one comes first. */
export const standingEstimate = ({ limit, estimate }: Pick<ClusterModel, 'limit' | 'estimate'>) =>
  (!limit && estimate) || null;

export function placementOf({ all, moved }: Partitions, index: number): Placement {
  return moved.get(index) ?? all[index]!;
}

/** Kafka's controller keeps a leader that is still there, and otherwise takes the first replica that is in sync. */
export function placeWithout(placement: Placement, isRunning: (id: number) => boolean): Placement {
  const { leader, replicas, isr, directories } = placement;
  const inSync = isr.filter(isRunning);
  const keepsLeader = leader < 0 || isRunning(leader);
  const next = keepsLeader ? leader : (replicas.find((id) => inSync.includes(id)) ?? -1);
  return directories ? { replicas, isr: inSync, leader: next, directories } : { replicas, isr: inSync, leader: next };
}

/** Every running replica but the leader fetches a copy, in sync or not. */
export function countFollowers({ replicas }: Placement, isRunning: (id: number) => boolean): number {
  return Math.max(
    0,
    replicas.reduce((count, id) => count + Number(isRunning(id)), -1),
  );
}
