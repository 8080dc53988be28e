/** What Kafka itself says of a cluster, with Describe and DescribeConfigs rights alone. Null is unknown. */
import type { Problem } from '../base/failure';
import type { BrokerFacts } from '../capacity/hardware';
import type { Retention } from '../capacity/retention';

export interface BrokerMetadata {
  id: number;
  /** The host that it advertises. */
  host: string;
  rack: string | null;
  /** False if it gave no answer, or another broker no longer lists it. A crashed broker stays listed for seconds. */
  answers: boolean;
  /** How much less its out-of-sync replicas hold than their leaders do. */
  bytesBehind: number | null;
  /** The same by the ids of those leaders. */
  bytesBehindLeaders?: ReadonlyMap<number, number>;
  /** How fast it has lately gained on each of them. A loss is negative. */
  gains?: { seconds: number; bytesPerSecond: ReadonlyMap<number, number> };
  /** Only where it has several log directories: the places in `partitions` of the replicas in each. */
  replicasByPath?: ReadonlyMap<string, readonly number[]>;
  /** What its log directories and its settings show. */
  facts?: BrokerFacts;
}

export interface PartitionMetadata {
  topic: string;
  partition: number;
  /** −1 when there is none. */
  leader: number;
  /** In the order in which they inherit leadership. */
  replicas: readonly number[];
  isr: readonly number[];
  /** The topic's `min.insync.replicas`. */
  minIsr: number | null;
  /** From the change in its end offset between two polls. */
  messagesPerSecond: number | null;
  /** On its leader. */
  sizeBytes: number | null;
  /** Only while one is under way. `replicas` then holds both the old and the new. */
  reassignment?: { adding: readonly number[]; removing: readonly number[] };
}

/** When the messages of one partition were written, by their timestamps. It stands for its topic. */
export interface LogPast {
  partition: number;
  /** Oldest first: from its first message to its end. */
  marks: ReadonlyArray<{ ageSeconds: number; offset: number }>;
}

export interface QuorumMetadata {
  /** −1 when there is none. */
  leader: number;
  /** `lagMs` is how long before the leader it was last caught up. Null if it never has been. */
  voters: Array<{ id: number; lagMs: number | null }>;
  /** `controller.quorum.fetch.timeout.ms`, or Kafka's default where that cannot be read. */
  fetchTimeoutMs: number;
}

export interface ClusterMetadata {
  /** When the poll began, on the runner's clock. */
  atMs: number;
  /** Those that are registered and not fenced, by id. */
  brokers: BrokerMetadata[];
  /** A topic's partitions stand together. Where two brokers' answers differ, each holds the worse of the two. */
  partitions: PartitionMetadata[];
  /** False until a second poll has given the partitions their rates. */
  isSecondReading: boolean;
  /** How many observers each topic's `confluent.placement.constraints` asks for. Topics without any are left out. */
  observersByTopic: ReadonlyMap<string, number>;
  /** Those with `remote.storage.enable`. */
  tieredTopics?: ReadonlySet<string>;
  /** Topics whose settings cannot be read are left out. */
  retentionByTopic?: ReadonlyMap<string, Retention>;
  /** Of the largest and the busiest topics. */
  pastByTopic?: ReadonlyMap<string, LogPast>;
  /** The consumer groups that the login may describe. Absent unless every broker listed its own. */
  groups?: readonly string[];
  /** The lowest `num.replica.fetchers` among the brokers that told it. */
  replicaFetchers?: number;
  /** Whether `replica.selector.class` lets consumers fetch from followers. */
  fetchesFromFollowers: boolean | null;
  /** Why the partitions that are being reassigned could not be marked. */
  reassignmentProblem?: Problem;
  /** `not-offered` with ZooKeeper, and wherever else the brokers lack DescribeQuorum. */
  quorum: QuorumMetadata | 'not-offered' | Problem;
  /** Where `quorum` is a problem: what one of the last polls gave. It can stand against a loss, and never for one. */
  earlierQuorum?: QuorumMetadata;
  /** Why a later poll gave nothing. The same then goes for all of this. */
  laterFailure?: Problem;
}

/** Null where Kafka was not asked, lacks the request or gave no answer. */
export function knownQuorumOf(metadata: ClusterMetadata | null): QuorumMetadata | null {
  return typeof metadata?.quorum === 'object' && 'voters' in metadata.quorum ? metadata.quorum : null;
}

export function quorumProblemOf(metadata: ClusterMetadata | null): Problem | null {
  return typeof metadata?.quorum === 'object' && 'code' in metadata.quorum ? metadata.quorum : null;
}

/** A replica that is being added counts only once its reassignment has ended: canceling that deletes it. */
export function withoutAdding({ reassignment }: PartitionMetadata, ids: readonly number[]): readonly number[] {
  return reassignment ? ids.filter((id) => !reassignment.adding.includes(id)) : ids;
}

/** The replicas that a partition has once any reassignment has ended. */
export function targetReplicasOf({ reassignment, replicas }: PartitionMetadata): readonly number[] {
  return reassignment ? replicas.filter((id) => !reassignment.removing.includes(id)) : replicas;
}

/** During a reassignment, the higher of the old factor and the new. */
export function replicationFactorOf(partition: PartitionMetadata): number {
  return Math.max(withoutAdding(partition, partition.replicas).length, targetReplicasOf(partition).length);
}
