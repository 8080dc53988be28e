/** What each broker of a cluster carried in each step of a stretch of time. It is plain data, in compact columns. */
import type { Problem } from '../../base/failure';
import type { Span } from '../../metrics/isr-share';
import type { Measure } from '../../metrics/summarize';
import type { Capacities } from '../hardware';
import { type Load, type LoadMeasure, loadOf, MEASURES } from '../load';

/** Kept beside the resources' measures: what explains a broker's cost, and what shows its distress. */
export const SIGNS = [
  'replicationBytesIn',
  'produceRequests',
  'fetchRequests',
  'produceP99Ms',
  'underReplicatedPartitions',
  'underMinIsrPartitions',
  'replicaCount',
  'leaderCount',
] as const satisfies readonly Measure[];

export type KeptMeasure = LoadMeasure | Measure;

/** Every measure that has a column. */
export const KEPT_MEASURES: readonly KeptMeasure[] = [
  ...new Set([...MEASURES.map(({ measure }) => measure), ...SIGNS]),
];

/** What is known of a broker in one step. */
export const PRESENCE = {
  /** It was no part of the cluster: not yet, or no longer. */
  absent: 0,
  up: 1,
  /** It came up in this step, after a restart or for the first time. Its figures may be unknown. */
  started: 2,
  /** It gave no metrics, and the other brokers lacked replicas. They carried its traffic. */
  down: 3,
  /** It gave no metrics that can be believed, and may have carried traffic all the same. */
  unseen: 4,
} as const;

/** By step: a count's mean rate in it, or a gauge's value. NaN is unknown, and a measure never known has no column. */
export type Columns = Partial<Record<KeptMeasure, Float32Array>>;

export interface BrokerHistory {
  /** Its latest. A broker that came back under another name has one history. */
  name: string;
  /** One of `PRESENCE` for each step. */
  presence: Uint8Array;
  columns: Columns;
  /** The Kafka version that it exported from each of these steps on. Empty where it exports none. */
  versions: Array<{ step: number; version: string }>;
  /** What it had from each of these steps on, with the hardware that the config gives today. */
  capacities: Array<{ step: number; capacities: Capacities }>;
}

export interface ClusterHistory {
  /**
   * `brokers`: from the brokers' own series. `runner`: from the runner's records, which hold only the brokers' mean
   * traffic and the busiest handlers, so every broker has the same columns.
   */
  source: 'brokers' | 'runner';
  /** Step i runs from `fromMs` + i × `stepMs`. The steps cover what was asked for, whether or not anything is known. */
  fromMs: number;
  stepMs: number;
  steps: number;
  brokers: BrokerHistory[];
  /** When a load test ran on the cluster. The brokers did carry that traffic, but nobody's clients sent it. */
  loadTests: Span[];
  /** The source failed to give these times, so anything may have happened in them. Empty if the history is whole. */
  unread: Span[];
  /** Why it holds less than was asked for, and what to do about that. Every answer that rests on it must say them. */
  problems: Problem[];
}

export interface HistoryOptions {
  /** The step that is wanted, for a short span. By default it is 5 minutes, and longer on a large cluster. */
  stepMs?: number;
  /** The same span will hardly be asked for again, as with a chart's, so it is not kept on disk. */
  isPassing?: boolean;
  /** Only these get columns, which saves memory. */
  measures?: readonly KeptMeasure[];
  /** Ends the read early. What it has not read by then is `unread`. */
  signal?: AbortSignal;
  /** Is told the share that has been read, from 0 to 1. */
  onProgress?(share: number): void;
}

/** One cluster's past, whether Prometheus holds it or the runner's store. */
export interface History {
  /** It never fails for the source's sake: what could not be read is in `unread` and `problems`. */
  read(span: Span, options?: HistoryOptions): Promise<ClusterHistory>;
}

export { startOfStep, stepAt } from '../../metrics/past/step-readings';

export const wasRunning = ({ presence }: Pick<BrokerHistory, 'presence'>, step: number) =>
  presence[step] === PRESENCE.up || presence[step] === PRESENCE.started;

/** For one moment. A loop over all steps is far quicker on the columns themselves. */
export function loadAt({ columns }: BrokerHistory, step: number): Load {
  return loadOf((measure) => columns[measure]?.[step]);
}
