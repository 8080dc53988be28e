import { sum } from '../../base/statistics';
import type { ResourceName } from '../../capacity/resources';
import { TOPIC_FIELDS, type TopicRates } from '../../metrics/window';
import type { BrokerFigures, ClusterFigures } from '../conditions/figures';
import { TOP_TOPICS } from '../evidence/topics';
import { costOf, isPriced, mapRates, type Prices, pricingOf, type Rates } from './prices';

export interface TopTopics {
  /** What they are ranked by. Null for bytes in, where no resource is seen or the metrics by topic lack what it costs. */
  resource: ResourceName | null;
  topics: Array<{
    topic: string;
    share: number;
    bytesPerSecond: number;
    messagesPerSecond: number | null;
    batchesPerSecond: number | null;
    consumerBytesOutPerSecond: number | null;
  }>;
}

export const ratesOfTopic = (rates: TopicRates): Rates =>
  mapRates((measure) => (measure in TOPIC_FIELDS ? rates[TOPIC_FIELDS[measure as keyof typeof TOPIC_FIELDS]] : null));

const ratesOfBroker = ({ summary }: Pick<BrokerFigures, 'summary'>): Rates =>
  mapRates((measure) => summary?.read(measure));

/** Over the whole cluster, each byte that a topic takes in is also copied, as often as the mean one is. */
export function withCopies(prices: Prices, total: Rates): Prices {
  const { replicationBytesIn, replicationBytesOut, ...own } = prices;
  const ofCopies = costOf(total, { replicationBytesIn, replicationBytesOut });
  return { ...own, bytesIn: (own.bytesIn ?? 0) + (total.bytesIn ? ofCopies / total.bytesIn : 0) };
}

function rank(topics: ClusterFigures['topics'], prices: Prices, total: Rates): TopTopics['topics'] {
  const weights = Object.entries(TOPIC_FIELDS).map(([measure, field]) => ({
    field,
    price: prices[measure as keyof Prices] ?? 0,
  }));
  const costs: Array<{ topic: string; rates: TopicRates; cost: number }> = [];
  topics.forEach((rates, topic) => {
    const cost = weights.reduce((all, { field, price }) => all + price * (rates[field] ?? 0), 0);
    if (cost > 0) {
      costs.push({ topic, rates, cost });
    }
  });
  const whole = Math.max(costOf(total, prices), sum(costs.map(({ cost }) => cost)));
  return costs
    .sort((a, b) => b.cost - a.cost)
    .slice(0, TOP_TOPICS)
    .map(({ topic, rates, cost }) => ({
      topic,
      share: cost / whole,
      bytesPerSecond: rates.bytesPerSecond ?? 0,
      messagesPerSecond: rates.messagesPerSecond,
      batchesPerSecond: rates.batchesPerSecond ?? null,
      consumerBytesOutPerSecond: rates.consumerBytesOutPerSecond,
    }));
}

/** The topics that use most of the resource that binds, or of the first after it that traffic fills. */
export function topTopicsOf({ traffic, topics, uses, brokers, evaluation }: ClusterFigures): TopTopics {
  if (!traffic) {
    return { resource: null, topics: [] };
  }
  const all = brokers.map(ratesOfBroker);
  const total = mapRates((measure) => sum(all.map((rates) => rates[measure] ?? 0)));
  const use = uses.find(({ kind }) => isPriced(kind));
  const broker = brokers.find(({ name }) => name === use?.broker) ?? brokers.find(({ traffic }) => traffic)!;
  const own = ratesOfBroker(broker);
  const { limit, estimate } = evaluation.model;
  const pricing = use && pricingOf(use.kind, own, own, { limit, estimate, capacities: broker.capacities });
  const ranked = pricing ? rank(topics, withCopies(pricing.prices, total), total) : [];
  return ranked.length > 0
    ? { resource: use!.kind, topics: ranked }
    : { resource: null, topics: rank(topics, { bytesIn: 1 }, total) };
}
