import { sum } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import type { ClusterReading } from '../evidence/reading';
import type { Partitions } from './model';
import { topicKey } from './partition-shares';

/**
 * The bytes a second that are written to each partition, by its index. NaN is unknown. Its own messages at its topic's
 * message size are exact, whichever metrics are which broker's. Otherwise it has its share of its leader's bytes.
 */
export function* writeRatesOf(
  { all, shares, measured }: Partitions,
  { topics, brokers }: Pick<ClusterReading, 'topics' | 'brokers'>,
): Steps<Float64Array> {
  const messageBytes = new Map<string, number>();
  yield* forEachInSteps(topics, ([topic, { bytesPerSecond, messagesPerSecond }]) => {
    if (bytesPerSecond && messagesPerSecond) {
      messageBytes.set(topicKey(topic), bytesPerSecond / messagesPerSecond);
    }
  });
  // Brokers whose metrics cannot be told apart each have the largest of them, which adds up to too much.
  const totalBytes = sum(brokers.map(({ summary }) => summary?.bytesPerSecond ?? 0));
  const scale = Math.min(1, totalBytes / sum([...measured.values()].map(({ most }) => most.bytesIn ?? 0)) || 1);
  const rates = new Float64Array(all.length);
  let size: number | undefined;
  yield* forEachInSteps(all, ({ topic, leader, messagesPerSecond }, index) => {
    size = topic === all[index - 1]?.topic ? size : messageBytes.get(topicKey(topic));
    if (leader >= 0 && messagesPerSecond !== 0) {
      const ofLeader = shares.bytes[index]! * (measured.get(leader)?.most.bytesIn ?? NaN) * scale;
      rates[index] = size && messagesPerSecond ? size * messagesPerSecond : ofLeader;
    }
  });
  return rates;
}
