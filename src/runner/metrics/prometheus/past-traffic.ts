import type { Rates } from '../../../core/cluster/causes/prices';
import { type TopicsByBroker, withZeros } from '../../../core/cluster/causes/scene';
import {
  type ClientMeasure,
  clientNameOf,
  type ClientRates,
  clientRatesOf,
  clientRatesQuery,
  MEASURE_LABEL,
} from '../../../core/metrics/clients';
import type { Span } from '../../../core/metrics/isr-share';
import {
  SIGNAL_LABEL,
  topicBatches,
  topicGainsQuery,
  type TopicQuery,
  topicRatesByBrokerQuery,
} from '../../../core/metrics/queries';
import { TOPIC_SIGNALS, type TopicSignal } from '../../../core/metrics/sample';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import { Failure } from '../../../core/base/failure';
import type { PrometheusApi, Series } from './api';

/** For each signal. No more than twenty topics can each have a twentieth of its rise. */
const MOST_GAINS = 20;

export function readClients(series: readonly Series[], brokerLabel: string): ClientRates[] {
  return clientRatesOf(
    series.map(({ metric, value }) => ({
      ...clientNameOf(metric),
      broker: metric[brokerLabel] ?? '',
      measure: metric[MEASURE_LABEL] as ClientMeasure,
      value: Number(value?.[1]),
    })),
  );
}

const ratesIn = (topics: Map<string, Rates>, topic: string) => topics.get(topic) ?? topics.set(topic, {}).get(topic)!;

/**
 * Topics' and clients' rates in windows of the past, on the server's clock. The server goes through all topics, and
 * gives only those that gained most or are asked for by name, so no answer grows with their number.
 */
export class PastTraffic {
  constructor(
    private readonly api: PrometheusApi,
    private readonly vocabulary: Vocabulary,
    private readonly query: TopicQuery,
    readonly scrapeMs: number,
  ) {}

  async gains(broker: string | null, before: Span | null, now: Span): Promise<Map<string, Rates>> {
    const { cluster, brokerLabel } = this.query;
    const own = broker === null ? cluster : [...cluster, { label: brokerLabel, operator: '=' as const, value: broker }];
    const scoped = (window: Span) => ({ ...this.over(window), cluster: own, count: MOST_GAINS });
    const earlier = before && { ...scoped(before), delaySeconds: (now.toMs - before.toMs) / 1000 };
    const gains = new Map<string, Rates>();
    // One at a time, since each holds a rate for every topic in the server's memory.
    for (const signal of broker === null ? (['bytesIn'] as const) : TOPIC_SIGNALS) {
      for (const { metric, value } of await this.ask(
        topicGainsQuery(this.vocabulary, signal, scoped(now), earlier),
        now,
      )) {
        ratesIn(gains, metric.topic ?? '')[signal] = Number(value![1]);
      }
    }
    return gains;
  }

  async topics(names: readonly string[], window: Span): Promise<TopicsByBroker> {
    const byBroker: TopicsByBroker = new Map();
    for (const topics of topicBatches(names)) {
      const query = topicRatesByBrokerQuery(this.vocabulary, { ...this.over(window), topics });
      for (const { metric, value } of await this.ask(query, window)) {
        const broker = metric[this.query.brokerLabel] ?? '';
        const own = byBroker.get(broker) ?? byBroker.set(broker, new Map()).get(broker)!;
        ratesIn(own, metric.topic ?? '')[metric[SIGNAL_LABEL] as TopicSignal] = Number(value![1]);
      }
    }
    return withZeros(byBroker);
  }

  async clients(window: Span): Promise<ClientRates[]> {
    // These gauges are means already, and lag, so the newest part of the window says most.
    const query = clientRatesQuery({
      ...this.over(window),
      seconds: this.over(window).seconds / 2 + this.scrapeMs / 2000,
    });
    return readClients(await this.ask(query, window), this.query.brokerLabel);
  }

  /** A rate needs two samples, wherever the window happens to begin. */
  private over({ fromMs, toMs }: Span): TopicQuery {
    return { ...this.query, delaySeconds: 0, seconds: Math.max(toMs - fromMs, 2.2 * this.scrapeMs) / 1000 };
  }

  private async ask(query: string | null, { toMs }: Span): Promise<Series[]> {
    const atMs = Math.round(toMs);
    const answer = query === null ? null : await this.api.queryRange(query, { fromMs: atMs, toMs: atMs, stepMs: 1000 });
    if (answer?.isPartial) {
      throw new Failure(this.api.partial.code, this.api.partial.message);
    }
    return (answer?.series ?? [])
      .map(({ metric, values }) => ({ metric, value: values?.at(-1) }))
      .filter(({ value }) => Number.isFinite(Number(value?.[1])));
  }
}
