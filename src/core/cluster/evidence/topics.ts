import type { Steps } from '../../base/steps';
import { TOPIC_FIELDS, type TopicRates, topicRatesOf } from '../../metrics/window';
import type { BrokerReading } from './reading';

export const TOP_TOPICS = 10;

const NO_RATES: TopicRates = topicRatesOf(() => 0);

/** It only weighs partitions and ranks topics, so a rate that is not exported adds nothing. */
function addRates(a: TopicRates, b: TopicRates): TopicRates {
  return {
    messagesPerSecond: (a.messagesPerSecond ?? 0) + (b.messagesPerSecond ?? 0),
    bytesPerSecond: (a.bytesPerSecond ?? 0) + (b.bytesPerSecond ?? 0),
    consumerBytesOutPerSecond: (a.consumerBytesOutPerSecond ?? 0) + (b.consumerBytesOutPerSecond ?? 0),
    batchesPerSecond: (a.batchesPerSecond ?? 0) + (b.batchesPerSecond ?? 0),
  };
}

export const sumRates = (all: readonly TopicRates[]) => all.reduce(addRates, NO_RATES);

/** Each topic's rates over all brokers. Empty if their metrics show no topics. */
export function* sumTopics(brokers: readonly BrokerReading[]): Steps<Map<string, TopicRates>> {
  const totals = new Map<string, TopicRates>();
  for (const { summary } of brokers) {
    summary?.topics?.forEach((rates, topic) => totals.set(topic, addRates(totals.get(topic) ?? NO_RATES, rates)));
    yield;
  }
  return totals;
}

/** Topics and their total are read over different seconds, so after a rise they can differ by this much. */
const MOST_OVER_TOTAL = 2;

/**
 * A topic's rate can rest on a bad sample, for which Prometheus's `rate()` even takes the whole count. The total has been
 * checked, so topics that add up to far more are scaled down to it.
 */
export function withinTotal(topics: Map<string, TopicRates>, total: TopicRates): Map<string, TopicRates> {
  const listed = sumRates([...topics.values()]);
  const isOver = (rate: keyof TopicRates) => listed[rate]! > MOST_OVER_TOTAL * (total[rate] ?? Infinity);
  if (!(Object.keys(listed) as Array<keyof TopicRates>).some(isOver)) {
    return topics;
  }
  const scaled = (rates: TopicRates, rate: keyof TopicRates) =>
    rates[rate] && isOver(rate) ? (rates[rate] * total[rate]!) / listed[rate]! : rates[rate];
  const within = (rates: TopicRates) => topicRatesOf((signal) => scaled(rates, TOPIC_FIELDS[signal]));
  return new Map([...topics].map(([topic, rates]) => [topic, within(rates)]));
}
