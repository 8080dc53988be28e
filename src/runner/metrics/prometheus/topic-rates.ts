import { groupBy, sum } from '../../../core/base/statistics';
import type { KafkaNode } from '../../../core/metrics/nodes';
import { SIGNAL_LABEL } from '../../../core/metrics/queries';
import { counterRate } from '../../../core/metrics/rates';
import { splitLives, type TopicSignal } from '../../../core/metrics/sample';
import { TOPIC_FIELDS, type TopicRates, topicRatesOf } from '../../../core/metrics/window';
import type { Series } from './api';

const signalOf = ({ metric }: Series) => metric[SIGNAL_LABEL] as TopicSignal;
const valueOf = ({ value }: Series) => Number(value?.[1]);

/** A later series of a topic and signal replaces an earlier one. */
function byTopic(series: readonly Series[], unlisted: TopicRates): Map<string, TopicRates> {
  const topics = new Map<string, TopicRates>();
  for (const each of series) {
    const [{ topic }, field] = [each.metric, TOPIC_FIELDS[signalOf(each)]];
    if (topic && field) {
      topics.set(topic, { ...(topics.get(topic) ?? unlisted), [field]: valueOf(each) });
    }
  }
  return topics;
}

const has = (series: readonly Series[], signal: TopicSignal) => series.some((each) => signalOf(each) === signal);

function topicsOf({ samples }: KafkaNode, series: readonly Series[]): Map<string, TopicRates> | null {
  // Kafka creates a topic's meters on first use, so a total that stands still explains why there are none.
  const unlisted = topicRatesOf((signal) =>
    has(series, signal) || counterRate(splitLives(samples), signal) === 0 ? 0 : null,
  );
  return series.length > 0 || unlisted.bytesPerSecond === 0 ? byTopic(series, unlisted) : null;
}

/** Reads the answer to `topicRatesByBrokerQuery`. A broker that has traffic but no series by topic is left out. */
export function readTopicRates(
  series: readonly Series[],
  nodes: readonly KafkaNode[],
  brokerLabel: string,
): Map<string, Map<string, TopicRates>> {
  const byBroker = groupBy(series, ({ metric }) => metric[brokerLabel] ?? '');
  return new Map(
    nodes.flatMap((node) => {
      const topics = node.role === 'broker' && topicsOf(node, byBroker.get(node.name) ?? []);
      return topics ? [[node.name, topics] as const] : [];
    }),
  );
}

/** Reads the answer to `busiestTopicsQuery`. */
export function readBusiestTopics(series: readonly Series[]): Map<string, TopicRates> {
  return byTopic(
    series,
    topicRatesOf((signal) => (has(series, signal) ? 0 : null)),
  );
}

/**
 * Where an answer was cut at `most` series a signal: the first `count` topics by each signal. One that leads in batches
 * may be too small in bytes to be listed there, so these are asked for again by name.
 */
export function leadersIfCut(series: readonly Series[], most: number, count: number): string[] {
  const bySignal = [
    ...groupBy(
      series.filter(({ metric }) => metric.topic),
      signalOf,
    ).values(),
  ];
  const leadersOf = (alike: readonly Series[]) =>
    [...groupBy(alike, ({ metric }) => metric.topic!)]
      .map(([topic, parts]) => ({ topic, rate: sum(parts.map(valueOf)) }))
      .sort((a, b) => b.rate - a.rate)
      .slice(0, count)
      .map(({ topic }) => topic);
  return bySignal.some(({ length }) => length >= most) ? [...new Set(bySignal.flatMap(leadersOf))] : [];
}
