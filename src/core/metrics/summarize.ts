import { finish, type Steps } from '../base/steps';
import { rateSamples } from './checks/cached-pages';
import { handlerIdle, type HandlerIdle, type IdleOptions } from './handler-idle';
import { GATHERED } from './gathering';
import { type IsrSpans, isrSpans, shrunkShare, type Span } from './isr-share';
import type { KafkaNode } from './nodes';
import { counterRate, topicRates } from './rates';
import { isOfBroker, networkBusyRatio, STEADY, unlessWarmingUp } from './resource-measures';
import {
  type Ambiguity,
  type Findings,
  worstRecentValue,
  isCounter,
  latestValue,
  type Sample,
  type Signal,
  SIGNALS,
  splitLives,
  steadyValue,
} from './sample';
import { typicalIntervalMs } from './scrape-interval';
import type { BrokerWindow, ClusterWindow } from './window';

export interface SummaryOptions extends IdleOptions {
  /** Rates use only the samples from here on, though never fewer than two. The default is the whole window. */
  trafficFromMs?: number;
  /** When under-replication had a known cause, such as a broker's restart. */
  excused?: readonly Span[];
}

/** A signal as a node exports it, or a pool's busy share, which is worked out from several. */
export type Measure = Signal | 'handlerBusyRatio' | 'networkBusyRatio';

export interface BrokerSummary extends BrokerWindow {
  /** A counter's rate, or a gauge's latest value. Null is unknown. */
  read(measure: Measure): number | null;
  naming: string;
  exports: readonly Signal[];
  idle: HandlerIdle;
  /** Why none of its figures can be believed. A `frozen` page stands still, so it says nothing about the present. */
  voidedBy: 'frozen' | 'ambiguous' | 'unclear' | NonNullable<Findings['doubt']> | null;
  ambiguity: Ambiguity | undefined;
  findings: Findings | undefined;
}

export interface WindowSummary extends ClusterWindow {
  brokers: BrokerSummary[];
}

/** A rise of these is bad news. */
export const ALARMS: readonly Signal[] = ['underReplicatedPartitions', 'underMinIsrPartitions', 'produceP99Ms'];

type Measures = Record<Measure, number | null>;

/** Copied for each broker, so that all have one shape. */
const NO_MEASURES = Object.fromEntries(
  [...SIGNALS, 'handlerBusyRatio', 'networkBusyRatio'].map((measure) => [measure, null]),
) as Measures;

/** Made apart from the summary, since a function made there would keep all of its samples in memory. */
const readerOf = (values: Measures) => (measure: Measure) => values[measure] ?? null;

function summarizeBroker({ name, gathered }: KafkaNode, all: readonly Sample[], options: SummaryOptions) {
  const { trafficFromMs = -Infinity } = options;
  const { ambiguity, findings: latest } = all.at(-1) ?? {};
  // The findings go on changing, and a summary does not.
  const findings = latest && { ...latest };
  const counted = rateSamples(all, trafficFromMs);
  const flaws = [ambiguity && 'ambiguous', findings?.unclear && 'unclear', !counted && 'frozen'] as const;
  const voidedBy =
    findings?.doubt === 'contradictory' ? findings.doubt : flaws.find((flaw) => flaw) || findings?.doubt || null;
  const { samples: fresh, fromMs } = (!voidedBy && counted) || { samples: [], fromMs: 0 };
  const [samples, lives] = [voidedBy ? [] : all, splitLives(fresh)];
  const idle = handlerIdle(lives, fromMs, options);
  const naming = all.findLast(({ values }) => values.bytesIn !== undefined)?.naming ?? all.at(-1)?.naming ?? '';
  const exports = SIGNALS.filter((signal) => latestValue(all, signal) !== null);
  const values = { ...NO_MEASURES };
  values.handlerBusyRatio = idle.ratio === null ? null : 1 - idle.latelyRatio;
  // Earlier samples would still give a rate for a count that has left the page.
  for (const signal of exports.filter((each) => isOfBroker(each, naming, findings?.known))) {
    const readGauge = ALARMS.includes(signal) ? worstRecentValue : STEADY.includes(signal) ? steadyValue : latestValue;
    values[signal] = isCounter(signal) ? counterRate(lives, signal, fromMs) : readGauge(samples, signal);
  }
  for (const signal of gathered && !voidedBy ? GATHERED : []) {
    values[signal] = gathered![signal] ?? null;
  }
  const read = readerOf(values);
  values.networkBusyRatio = unlessWarmingUp(networkBusyRatio(read), all);
  const bytesPerSecond = read('bytesIn');
  return {
    name,
    naming,
    read,
    exports,
    idle,
    voidedBy,
    ambiguity,
    findings,
    sampleCount: all.filter(({ values }) => values.bytesIn !== undefined).length,
    handlerIdleRatio: idle.ratio,
    messagesPerSecond: read('messagesIn'),
    bytesPerSecond,
    consumerBytesOutPerSecond: read('bytesOut'),
    replicationBytesOutPerSecond: read('replicationBytesOut'),
    batchesPerSecond: read('batchesIn'),
    underReplicatedPartitions: read('underReplicatedPartitions'),
    networkIdleRatio: read('networkIdleRatio'),
    underMinIsrPartitions: read('underMinIsrPartitions'),
    // Kafka's histogram keeps its last reading when writes stop.
    produceP99Ms: bytesPerSecond === 0 ? null : read('produceP99Ms'),
    topics: topicRates(lives, fromMs),
  };
}

/** What the brokers' samples say about a stretch of time. Trials and watching both judge this. */
export function* summarizing(nodes: readonly KafkaNode[], window: Span, options: SummaryOptions): Steps<WindowSummary> {
  const { excused = [] } = options;
  const brokers: BrokerSummary[] = [];
  const allSpans: IsrSpans[] = [];
  for (const node of nodes) {
    const { role, samples: all } = node;
    const samples = all.filter(({ atMs }) => atMs >= window.fromMs && atMs <= window.toMs);
    if (role === 'broker' && samples.length > 0) {
      const broker = summarizeBroker(node, samples, options);
      const spans = isrSpans(broker.voidedBy ? [] : samples, window, typicalIntervalMs(samples) ?? 1000);
      brokers.push({ ...broker, isrShrunkShare: shrunkShare([spans], excused) });
      allSpans.push(spans);
      yield;
    }
  }
  return { brokers, isrShrunkShare: shrunkShare(allSpans, excused), problems: [] };
}

export const summarizeWindow = (...args: Parameters<typeof summarizing>) => finish(summarizing(...args));
