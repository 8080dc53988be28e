import { median } from '../base/statistics';

/** The counts of Kafka's traffic meters. Some rules export the meters' rates under the same names. */
export const TRAFFIC = [
  'messagesIn',
  'bytesIn',
  'bytesOut',
  'replicationBytesIn',
  'replicationBytesOut',
  'batchesIn',
] as const;
export type TrafficSignal = (typeof TRAFFIC)[number];

export const IDLE_COUNTS = ['handlerIdleNanoseconds', 'brokerPoolIdleNanoseconds'] as const;

/** Counts that only grow while a broker's process lives. */
export const COUNTERS = [
  ...TRAFFIC,
  ...IDLE_COUNTS,
  'produceRequests',
  'fetchRequests',
  'processCpuSeconds',
  'processCpuNanoseconds',
  'classesLoaded',
] as const;

const GAUGES = [
  'handlerIdleOneMinuteRatio',
  'brokerPoolIdleOneMinuteRatio',
  'handlerIdleLifetimeRatio',
  'underReplicatedPartitions',
  'underMinIsrPartitions',
  'produceP99Ms',
  'networkIdleRatio',
  // Of the listener whose threads are idle least.
  'listenerIdleRatio',
  'connections',
  'openFiles',
  'maxOpenFiles',
  'availableProcessors',
  // The sum over its replicas.
  'logBytes',
  'activeControllers',
  'offlinePartitions',
  'replicaCount',
  'leaderCount',
  'replicaMaxLag',
  'brokerState',
  'processStartSeconds',
  // Of these two, only the presence matters: a KRaft controller runs here, and it has the idle meter of Kafka 4.2.
  'kraftControllerOffset',
  'controllerPoolIdle',
  // Of this one, only the label `version`.
  'kafkaVersionInfo',
] as const;

/** What the product reads from a node, whatever a site calls it. */
export const SIGNALS = [...COUNTERS, ...GAUGES] as const;
export type Signal = (typeof SIGNALS)[number];
export type Values = Partial<Record<Signal, number>>;

export const isCounter = (signal: Signal) => (COUNTERS as readonly Signal[]).includes(signal);

export const TOPIC_SIGNALS = ['messagesIn', 'bytesIn', 'bytesOut', 'batchesIn'] as const;
export type TopicSignal = (typeof TOPIC_SIGNALS)[number];
export type TopicCounts = Partial<Record<TopicSignal, number>>;

/** Several series stand for one signal, and this label tells them apart. */
export interface Ambiguity {
  signal: Signal;
  label: string;
}

/** Where a signal was read. */
export interface SeriesOrigin {
  /** As the page spells it. */
  name: string;
  /** The id of the naming under which it was recognized. */
  naming: string;
}

/** What the checks make of a target's recent samples together. All its samples share one, which is kept up to date. */
export interface Findings {
  /** The series that hold a rate, though they are named as counts. */
  rates: readonly Signal[];
  /** A series that behaves like nothing it could be. */
  unclear: Signal | null;
  /** `contradictory`: the samples are not of one process. `too-few`: a bad one among them could not be told yet. */
  doubt: 'contradictory' | 'too-few' | null;
  /** The newest sample does not follow from those before it, and is left out until another bears it out. */
  isNewestHeld: boolean;
  /** The signals that it has exported lately. */
  known: ReadonlyMap<Signal, SeriesOrigin>;
  /** The idle meter has lately outrun one thread pool, so it adds up two. */
  idleIsSum: boolean;
}

/** One scrape of one node. A signal that it did not export is absent. */
export interface Sample {
  /** The middle of the scrape. */
  atMs: number;
  /** Half the scrape's duration: the values were read at most this far from `atMs`. */
  uncertaintyMs: number;
  /** The id of the naming that explains most of it. */
  naming: string;
  values: Values;
  kafkaVersion?: string;
  ambiguity?: Ambiguity;
  /** Null without per-topic series. */
  topics: Map<string, TopicCounts> | null;
  /** Where a total is the sum of the topics: what to add to it, so that series which came or went do not move it. */
  carried?: TopicCounts;
  findings?: Findings;
}

/** A sample as it is read, before it is checked. */
export interface RawSample extends Omit<Sample, 'carried' | 'findings'> {
  /** Also of the series whose value is NaN. */
  origins?: ReadonlyMap<Signal, SeriesOrigin>;
  /** The totals that are sums of the topics. */
  summed?: readonly TopicSignal[];
}

/** A topic can have several series, as by partition. A raw sample keeps them apart, with this before each further label. */
export const SERIES_MARK = '\0';

/** A counter's value, unless its series has turned out to hold a rate. */
export function countOf({ values, carried, findings }: Sample, signal: Signal): number | undefined {
  const value = values[signal];
  if (value === undefined || findings?.rates.includes(signal)) {
    return undefined;
  }
  return carried ? value + (carried[signal as TopicSignal] ?? 0) : value;
}

/** How much later the process started according to `after`. It is 0 where that is the same, or not exported. */
export function startMovedSeconds({ values: before }: Sample, { values: after }: Sample): number {
  const seconds = (after.processStartSeconds ?? NaN) - (before.processStartSeconds ?? NaN);
  // Some exporters work the start time out from the uptime, so it wobbles.
  return Math.abs(seconds) > 2 ? seconds : 0;
}

/** Whether the process started anew between two samples of one node. */
export function restartedBetween(before: Sample, after: Sample): boolean {
  const shareLeft = (signal: Signal) => (countOf(after, signal) ?? NaN) / (countOf(before, signal) ?? NaN);
  const idleLeft = shareLeft('handlerIdleNanoseconds');
  // Traffic is the weaker witness: where it is a sum, it also falls when a partition moves away.
  return startMovedSeconds(before, after) !== 0 || (Number.isNaN(idleLeft) ? shareLeft('bytesIn') < 0.5 : idleLeft < 1);
}

/** Splits samples, oldest first, at every restart. */
export function splitLives(samples: readonly Sample[]): Sample[][] {
  const lives: Sample[][] = [];
  let life: Sample[] = [];
  for (const sample of samples) {
    const previous = life.at(-1);
    if (!previous || restartedBetween(previous, sample)) {
      life = [];
      lives.push(life);
    }
    life.push(sample);
  }
  return lives;
}

export function latestValue(samples: readonly Sample[], signal: Signal): number | null {
  // The newest sample may be only half stored in Prometheus, so the one before it may speak too, but no older one.
  return samples.at(-1)?.values[signal] ?? samples.at(-2)?.values[signal] ?? null;
}

/** For a gauge that changes slowly: the median of the last three samples, so that one bad value moves nothing. */
export function steadyValue(samples: readonly Sample[], signal: Signal): number | null {
  const latest = latestValue(samples, signal);
  const recent = samples.slice(-3).flatMap(({ values }) => values[signal] ?? []);
  return recent.length === 3 ? median(recent) : latest;
}

/** For a gauge whose rise is bad news. That counts at once, and its end only when a second sample agrees. */
export function worstRecentValue(samples: readonly Sample[], signal: Signal): number | null {
  const latest = latestValue(samples, signal);
  return latest === null ? null : Math.max(latest, samples.at(-2)?.values[signal] ?? 0);
}

/** The Kafka version that all these nodes export. In the middle of an upgrade there is none. */
export function sharedKafkaVersion(nodes: ReadonlyArray<{ samples: readonly Sample[] }>): string | undefined {
  const versions = new Set(nodes.map(({ samples }) => samples.at(-1)?.kafkaVersion));
  return versions.size === 1 ? [...versions][0] : undefined;
}
