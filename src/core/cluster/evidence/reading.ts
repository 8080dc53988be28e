import type { BrokerFacts } from '../../capacity/hardware';
import type { DiskTrend } from '../../capacity/disk-trend';
import type { ClientRates } from '../../metrics/clients';
import type { TopicRates } from '../../metrics/window';
import type { BrokerSummary } from '../../metrics/summarize';
import type { Problem } from '../../base/failure';

export const PRESENCES = ['up', 'catching-up', 'down', 'metrics-missing'] as const;
export type Presence = (typeof PRESENCES)[number];

/** A broker whose metrics are missing may well be running. */
export const isRunning = ({ presence }: { presence: Presence }) => presence !== 'down';

export const isAway = ({ presence }: { presence: Presence }) => presence === 'down' || presence === 'catching-up';

/** A broker that is expected or reports. One that does not report has no figures. */
export interface BrokerReading {
  name: string;
  presence: Presence;
  summary: BrokerSummary | null;
  /** What other series than its own show of it: those of its host, its container and its volumes. */
  facts?: readonly BrokerFacts[];
}

/** By `diskKeyOf`. */
export type DiskTrends = ReadonlyMap<string, DiskTrend>;

/** What a cluster's metrics say now, before any limit or threshold is applied. */
export interface ClusterReading {
  atMs: number;
  /** When the newest sample was taken, fresh or not. Null if there is none. */
  dataAtMs: number | null;
  staleAfterMs: number;
  /** The configured window, or longer where samples are too far apart for that. */
  windowSeconds: number;
  observedSeconds: number;
  brokers: BrokerReading[];
  /** Each topic's rates in the whole cluster: of every topic, of the busiest ones, or of none. */
  topics: ReadonlyMap<string, TopicRates>;
  /** The largest clients of each broker that reports. Empty or absent where the brokers export none. */
  clients?: readonly ClientRates[];
  /** Where the brokers export it. */
  kafkaVersion: string | undefined;
  /** Leaves out the time in which a broker was down or catching up. */
  isrShrunkShare: number | null;
  /** The nodes, brokers or not, whose metrics have lately shown a KRaft controller. */
  controllers: string[];
  /** Whether some node says that it is the active controller, or is seen to follow one. */
  hasActiveController: boolean;
  /** The nodes that say so now. */
  activeControllers?: string[];
  /** How many nodes say whether they are the active controller, if all of them say no. Otherwise 0. */
  inactiveControllers: number;
  /** How many of those are KRaft controllers. Some versions' plain brokers have the gauge too, always at 0. */
  inactiveVoters: number;
  /** By the controller's gauge. */
  offlinePartitions: number | null;
  /** The nodes that are recovering their logs after an unclean stop. */
  recovering: string[];
  /** Replicas are out of sync in the metadata, and their leaders have since counted none as under-replicated. */
  areOutOfSyncByDesign: boolean;
  /** How each disk has grown so far. */
  diskTrends?: DiskTrends;
  /** Why metrics are missing. */
  failures: Problem[];
  /** Targets that fail and are not known to be brokers. */
  remarks: Problem[];
}
