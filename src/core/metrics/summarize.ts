import { handlerIdle, type HandlerIdle, type IdleOptions } from './handler-idle';
import { isrSpans, shrunkShare, type Span } from './isr-share';
import type { KafkaNode } from './nodes';
import { counterRate, topicRates } from './rates';
import { latestValue, type Sample, type Signal, SIGNALS, splitLives, typicalIntervalMs } from './sample';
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
  /** Nothing on its page moves, not even idle time, so the page says nothing about the present. */
  frozen: boolean;
}

export interface WindowSummary extends ClusterWindow {
  brokers: BrokerSummary[];
}

function isFrozen(samples: readonly Sample[]): boolean {
  const [first, last] = [samples[0]?.values, samples.at(-1)?.values];
  const moving = ['handlerIdleNanoseconds', 'brokerPoolIdleNanoseconds', 'bytesIn', 'processCpuSeconds'] as const;
  return (
    samples.length > 1 &&
    first?.handlerIdleNanoseconds !== undefined &&
    moving.every((signal) => first[signal] === last?.[signal])
  );
}

function summarizeBroker(name: string, all: readonly Sample[], options: SummaryOptions) {
  const firstRecent = all.findIndex(({ atMs }) => atMs >= (options.trafficFromMs ?? -Infinity));
  const recent = all.slice(Math.max(0, Math.min(firstRecent < 0 ? Infinity : firstRecent, all.length - 2)));
  const frozen = isFrozen(recent);
  const [samples, lives] = frozen ? [[], []] : [all, splitLives(recent)];
  const idle = handlerIdle(splitLives(samples), options);
  return {
    name,
    naming: all.findLast(({ values }) => values.bytesIn !== undefined)?.naming ?? all.at(-1)?.naming ?? '',
    exports: new Set(SIGNALS.filter((signal) => latestValue(all, signal) !== null)),
    idle,
    frozen,
    sampleCount: all.filter(({ values }) => values.bytesIn !== undefined).length,
    handlerIdleRatio: idle.ratio,
    messagesPerSecond: counterRate(lives, 'messagesIn'),
    bytesPerSecond: counterRate(lives, 'bytesIn'),
    consumerBytesOutPerSecond: counterRate(lives, 'bytesOut'),
    replicationBytesOutPerSecond: counterRate(lives, 'replicationBytesOut'),
    batchesPerSecond: counterRate(lives, 'batchesIn'),
    underReplicatedPartitions: latestValue(samples, 'underReplicatedPartitions'),
    underMinIsrPartitions: latestValue(samples, 'underMinIsrPartitions'),
    produceP99Ms: latestValue(samples, 'produceP99Ms'),
    topics: topicRates(lives),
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
    const spans = isrSpans(broker.frozen ? [] : samples, window, typicalIntervalMs(samples) ?? 1000);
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
