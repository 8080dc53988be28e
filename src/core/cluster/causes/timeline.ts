/** Each broker's measures over time, in spans that are short near the present and long before it. */
import { sum } from '../../base/statistics';
import { type ClusterHistory, type KeptMeasure, PRESENCE, startOfStep } from '../../capacity/history/cluster-history';
import { RESOURCE_NAMES, RESOURCES } from '../../capacity/resources';
import type { Span } from '../../metrics/isr-share';
import { isPriced, PRICED } from './prices';

/** What the resources that traffic fills are read from, and what tells their causes apart. */
export const CAUSE_MEASURES: readonly KeptMeasure[] = [
  ...new Set<KeptMeasure>([
    ...RESOURCE_NAMES.filter(isPriced).flatMap((name) => RESOURCES[name].measures),
    ...PRICED,
    'fetchRequests',
    'leaderCount',
    'replicaCount',
    'underReplicatedPartitions',
  ]),
];

/** One that is absent is unknown. */
export type Measures = Partial<Record<KeptMeasure, number>>;

/** One that is `unseen` may have carried traffic. */
export type BrokerAt = Measures | 'down' | 'unseen';

export interface Timeline {
  /** Oldest first. They do not overlap, and may leave gaps. */
  spans: readonly Span[];
  brokers: readonly string[];
  /** Null where it was no part of the cluster. */
  read(broker: string, index: number): BrokerAt | null;
}

export function measuresOf(valueOf: (measure: KeptMeasure) => number | null | undefined): Measures {
  const measures: Measures = {};
  for (const measure of CAUSE_MEASURES) {
    const value = valueOf(measure) ?? NaN;
    if (value >= 0 && value < Infinity) {
      measures[measure] = value;
    }
  }
  return measures;
}

function firstKnownMs(history: ClusterHistory): number {
  const steps = history.brokers.map(({ presence }) => presence.indexOf(PRESENCE.up)).filter((step) => step >= 0);
  return startOfStep(history, Math.min(...steps));
}

/** The finest history comes last, and counts wherever it knows anything. */
export function timelineOf(histories: readonly ClusterHistory[], toMs: number): Timeline {
  const steps = histories.flatMap((history, rank) => {
    const endMs = Math.min(toMs, ...histories.slice(rank + 1).map(firstKnownMs));
    const fromMs = firstKnownMs(history);
    const brokers = new Map(history.brokers.map((broker) => [broker.name, broker]));
    return Array.from({ length: history.steps }, (_, step) => ({
      ...{ brokers, step },
      span: { fromMs: startOfStep(history, step), toMs: startOfStep(history, step + 1) },
    })).filter(({ span }) => span.fromMs >= fromMs && span.toMs <= endMs);
  });
  return {
    spans: steps.map(({ span }) => span),
    brokers: [...new Set(histories.flatMap(({ brokers }) => brokers.map(({ name }) => name)))],
    read(name, index) {
      const { brokers, step } = steps[index]!;
      const { presence, columns } = brokers.get(name) ?? {};
      if (!columns || presence![step] === PRESENCE.absent) {
        return null;
      }
      if (presence![step] === PRESENCE.down) {
        return 'down';
      }
      const measures = measuresOf((measure) => columns[measure]?.[step]);
      return measures.bytesIn === undefined ? 'unseen' : measures;
    },
  };
}

/** The places of the spans that overlap this one. */
export function overlapping(spans: readonly Span[], { fromMs, toMs }: Span): number[] {
  let [first, end] = [0, spans.length];
  while (first < end) {
    const middle = (first + end) >> 1;
    [first, end] = spans[middle]!.toMs > fromMs ? [first, middle] : [middle + 1, end];
  }
  const found: number[] = [];
  for (let index = first; (spans[index]?.fromMs ?? Infinity) < toMs; index++) {
    found.push(index);
  }
  return found;
}

/** Each broker's means over a window. One that was down at its end counts as down. */
export function brokersIn(timeline: Timeline, window: Span): Map<string, BrokerAt> {
  const indexes = overlapping(timeline.spans, window);
  const meanOf = (name: string): BrokerAt | undefined => {
    const all = indexes.flatMap((index) => timeline.read(name, index) ?? []);
    const known = all.filter((each) => typeof each === 'object');
    if (all.at(-1) === 'down' || known.length === 0) {
      return all.at(-1);
    }
    return measuresOf((measure) => {
      const values = known.flatMap((each) => each[measure] ?? []);
      return sum(values) / values.length;
    });
  };
  return new Map(
    timeline.brokers.flatMap((name) => {
      const mean = meanOf(name);
      return mean ? [[name, mean] as const] : [];
    }),
  );
}

export const measuresIn = (broker: BrokerAt | null | undefined): Measures =>
  broker && typeof broker === 'object' ? broker : {};
