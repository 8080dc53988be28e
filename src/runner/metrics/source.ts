import type { Problem } from '../../core/base/failure';
import type { BrokerFacts } from '../../core/capacity/hardware';
import type { Row } from '../../core/hosts/rows';
import type { ClientRates } from '../../core/metrics/clients';
import type { KafkaNode } from '../../core/metrics/nodes';
import type { PastBrokers } from '../../core/metrics/past-brokers';
import type { Retention } from '../../core/metrics/sample-buffer';
import type { TopicRates } from '../../core/metrics/window';
import type { Series } from './prometheus/api';
import type { PastTraffic } from './prometheus/past-traffic';

export interface SourceOptions {
  retention: Retention;
  /** Whether samples must carry every topic's counts, even where that takes a further, larger query. */
  allTopics: boolean;
  /** Whether a jump of the wall clock drops the samples so far. A trial has its workers' counts to hold them against. */
  startsOverAfterSleep?: boolean;
}

/** Queries for a range of time, and what their rows of one time say of each broker. */
export interface PastQuestion {
  queries: string[];
  factsOf(rows: readonly Row[]): ReadonlyMap<string, readonly BrokerFacts[]>;
}

export type TimedRow = Row & { atMs: number };

/** Where one cluster's broker metrics come from. It remembers their recent samples. */
export interface MetricsSource {
  /**
   * Asks for new samples, and resolves when they are in or have failed. It never throws. Whatever an earlier call is
   * still waiting for is not asked again, so callers need not wait for one call before the next.
   */
  poll(): Promise<void>;
  /** The nodes, with evenly spaced samples that reach back to `fromMs`, on the clock of `nowMs()`. */
  nodes(fromMs: number): KafkaNode[];
  /** Why the source as a whole gave nothing at the latest poll. */
  failure(): Problem | null;
  /** Why the latest poll may have given only a part. What it gave still counts, so that it can show congestion. */
  caveat?(): Problem | null;
  /** Reads the signals that have many series a broker, where a poll leaves them out. It never throws. */
  gather?(): Promise<void>;
  /** The whole cluster's rates of the busiest topics by each signal, where the samples do not carry them. */
  busiestTopics?(seconds: number): Promise<Map<string, TopicRates>>;
  /**
   * Each broker's rates by topic, where the samples do not carry them. Only the busiest are given, and the rest count
   * as 0. A signal that a broker does not export by topic is null, and a broker that exports none is left out.
   */
  topicRatesByBroker?(seconds: number): Promise<Map<string, Map<string, TopicRates>>>;
  /** The largest clients of each broker, over about this long. Empty where the brokers export none. */
  clientRates?(seconds: number): Promise<ClientRates[]>;
  /** Topics' and clients' rates in the past, where the source keeps one. */
  pastTraffic?(): PastTraffic;
  /** The brokers of this much time before now, where the source keeps a history. */
  pastBrokers?(reachMs: number): Promise<PastBrokers>;
  /** Other series than the brokers', where the source is a server that has any. It fails unless the answer is whole. */
  query?(query: string): Promise<Series[]>;
  /** The same at each of some times, which are on the clock of `nowMs()`. */
  queryPast?(query: string, steps: { fromMs: number; toMs: number; stepMs: number }): Promise<TimedRow[]>;
  /** For the sum of each broker's logs. */
  logSizesQuestion?(): PastQuestion;
  close(): void;
}
