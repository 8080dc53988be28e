import { rateSamples, samplesSince } from './cached-pages';
import { handlerIdle, type HandlerIdle, type IdleOptions } from './handler-idle';
import { isrSpans, shrunkShare, type Span } from './isr-share';
import type { KafkaNode } from './nodes';
import { counterRate, topicRates } from './rates';
import {
  type Ambiguity,
  latestValue,
  type Sample,
  type Signal,
  SIGNALS,
  splitLives,
  typicalIntervalMs,
} from './sample';
import type { BrokerWindow, ClusterWindow } from './window';

export interface SummaryOptions extends IdleOptions {
  /** Rates use only the samples from here on, though never fewer than two. The default is the whole window. */
  trafficFromMs?: number;
  /** When under-replication had a known cause, such as a broker's restart. */
  excused?: readonly Span[];
}

export interface BrokerSummary extends BrokerWindow {
  naming: string;
  exports: ReadonlySet<Signal>;
  idle: HandlerIdle;
  /** Its page stands still, so it says nothing about the present. */
  frozen: boolean;
  ambiguity: Ambiguity | undefined;
}

export interface WindowSummary extends ClusterWindow {
  brokers: BrokerSummary[];
}

function summarizeBroker(name: string, all: readonly Sample[], options: SummaryOptions) {
  const { trafficFromMs = -Infinity } = options;
  const counted = rateSamples(all, trafficFromMs);
  const frozen = counted === null;
  const { ambiguity } = all.at(-1) ?? {};
  const [samples, lives] = frozen || ambiguity ? [[], []] : [all, splitLives(counted)];
  const idle = handlerIdle(splitLives(samples), options);
  const exports = new Set(SIGNALS.filter((signal) => latestValue(all, signal) !== null));
  // Earlier samples would still give a rate for a count that has left the page.
  const rateOf = (signal: Signal) => (exports.has(signal) ? counterRate(lives, signal) : null);
  const bytesPerSecond = rateOf('bytesIn');
  return {
    name,
    naming: all.findLast(({ values }) => values.bytesIn !== undefined)?.naming ?? all.at(-1)?.naming ?? '',
    exports,
    idle,
    frozen,
    ambiguity,
    sampleCount: all.filter(({ values }) => values.bytesIn !== undefined).length,
    handlerIdleRatio: idle.ratio,
    messagesPerSecond: rateOf('messagesIn'),
    bytesPerSecond,
    consumerBytesOutPerSecond: rateOf('bytesOut'),
    replicationBytesOutPerSecond: rateOf('replicationBytesOut'),
    batchesPerSecond: rateOf('batchesIn'),
    underReplicatedPartitions: latestValue(samples, 'underReplicatedPartitions'),
    underMinIsrPartitions: latestValue(samples, 'underMinIsrPartitions'),
    // Kafka's histogram keeps its last reading when writes stop.
    produceP99Ms: bytesPerSecond === 0 ? null : latestValue(samples, 'produceP99Ms'),
    // Older samples have lost their topics.
    topics: topicRates(splitLives(samplesSince(samples, trafficFromMs, 2))),
  };
}

/** What the brokers' samples say about a stretch of time. Trials and watching both judge this. */
export function summarizeWindow(nodes: readonly KafkaNode[], window: Span, options: SummaryOptions): WindowSummary {
  const { excused = [] } = options;
  const parts = nodes.flatMap(({ name, role, samples: all }) => {
    const samples = all.filter(({ atMs }) => atMs >= window.fromMs && atMs <= window.toMs);
    if (role !== 'broker' || samples.length === 0) {
      return [];
    }
    const broker = summarizeBroker(name, samples, options);
    const spans = isrSpans(
      broker.frozen || broker.ambiguity ? [] : samples,
      window,
      typicalIntervalMs(samples) ?? 1000,
    );
    return [{ spans, broker: { ...broker, isrShrunkShare: shrunkShare([spans], excused) } }];
  });
  return {
    brokers: parts.map(({ broker }) => broker),
    isrShrunkShare: shrunkShare(
      parts.map(({ spans }) => spans),
      excused,
    ),
    problems: [],
  };
}
