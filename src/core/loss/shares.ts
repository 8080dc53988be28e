import type { TopicRates } from '../metrics/window';
import { sum } from '../statistics';
import type { AssignedPartition } from './assignment';
import type { Member } from './members';

/** What a broker's traffic is made of, and which of a topic's rates tells how each part is spread over topics. */
const GUIDES = {
  messagesPerSecond: 'messagesPerSecond',
  batchesPerSecond: 'messagesPerSecond',
  bytesPerSecond: 'bytesPerSecond',
  replicationBytesOutPerSecond: 'bytesPerSecond',
  consumerBytesOutPerSecond: 'consumerBytesOutPerSecond',
} as const;

export type Flow = keyof typeof GUIDES;
export const FLOWS = Object.keys(GUIDES) as Flow[];

/** A number for each flow. */
export type Shares = Record<Flow, number>;

export function sharesOf(valueOf: (flow: Flow) => number): Shares {
  const shares = {} as Shares;
  FLOWS.forEach((flow) => (shares[flow] = valueOf(flow)));
  return shares;
}

/** Some exporters write a topic's dots as underscores. Kafka lets no two topics differ in that alone. */
export const topicKey = (topic: string) => topic.replaceAll('.', '_');

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return groups;
}

export interface ClusterTopics {
  /** For the whole cluster: of every topic, of the busiest ones, or of none. */
  bytesByTopic: ReadonlyMap<string, number>;
  bytesPerSecond: number;
}

/** A partition's bytes per second by its topic's. What no topic accounts for goes to the rest, Kafka's own apart. */
export function estimateBytes(partitions: readonly AssignedPartition[], topics: ClusterTopics) {
  const known = new Map([...topics.bytesByTopic].map(([topic, rate]) => [topicKey(topic), rate]));
  const byTopic = [...groupBy(partitions, ({ topic }) => topic)];
  const isRest = (topic: string) => !known.has(topicKey(topic)) && !topic.startsWith('__');
  const restCount = sum(byTopic.map(([topic, { length }]) => (isRest(topic) ? length : 0)));
  const restBytes = Math.max(0, topics.bytesPerSecond - sum([...known.values()]));
  const each = new Map(
    byTopic.map(([topic, { length }]) => [
      topic,
      isRest(topic) ? restBytes / restCount : (known.get(topicKey(topic)) ?? 0) / length,
    ]),
  );
  return ({ topic }: AssignedPartition) => each.get(topic) ?? 0;
}

/**
 * Each partition's share of its leader's traffic. No broker meters partitions, so those of one topic count alike.
 * Topics weigh by the leader's own figures where it has them, and otherwise by `estimate`.
 */
export function shareOut(
  led: readonly AssignedPartition[],
  { figures }: Member,
  estimate: (partition: AssignedPartition) => number,
): Map<AssignedPartition, Shares> {
  const rates = new Map([...(figures?.summary?.topics ?? [])].map(([topic, rate]) => [topicKey(topic), rate]));
  const siblings = groupBy(led, ({ topic }) => topic);
  const metered = (guide: keyof TopicRates) => (partition: AssignedPartition) =>
    (rates.get(topicKey(partition.topic))?.[guide] ?? 0) / siblings.get(partition.topic)!.length;
  const columns = FLOWS.map((flow) => {
    // Each follower gets its own copy.
    const copies = ({ isr }: AssignedPartition) => (flow === 'replicationBytesOutPerSecond' ? isr.length - 1 : 1);
    for (const weigh of [metered(GUIDES[flow]), estimate, () => 1]) {
      const weights = led.map((partition) => weigh(partition) * copies(partition));
      const total = sum(weights);
      if (total > 0) {
        return weights.map((weight) => weight / total);
      }
    }
    return led.map(() => 0);
  });
  return new Map(led.map((partition, at) => [partition, sharesOf((flow) => columns[FLOWS.indexOf(flow)]![at]!)]));
}
