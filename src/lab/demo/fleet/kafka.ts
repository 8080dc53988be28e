/** A story's partitions, offsets and disks, served in Kafka's protocol. */
import { sum } from '../../../core/base/statistics';
import { HOUR_MS } from '../../../core/base/units';
import { startFakeKafka } from '../../scripted/fake-kafka';
import type { Story } from './stories';
import type { Traffic } from './traffic';

const RACKS = ['zone-a', 'zone-b', 'zone-c'];
/** At this share, a scripted operator adds as much disk again as a broker began with. */
const FULLEST_DISK = 0.93;

const hasRacks = (brokers: number) => brokers % RACKS.length === 0;

/** The broker ids of each topic's partitions, the leader first. As in Kafka, a leader's followers vary, and keep to other racks. */
export function placementOf({ topics, brokers }: Story): number[][][] {
  let placed = 0;
  const isOtherRack = (shift: number) => shift > 0 && (!hasRacks(brokers) || shift % RACKS.length !== 0);
  const shifts = Array.from({ length: brokers }, (_, shift) => shift).filter(isOtherRack);
  const replicasFrom = (first: number) => {
    const round = Math.floor(first / brokers);
    const followers = [round, round + 1].map((index) => shifts[index % shifts.length]!);
    return [0, ...followers].map((shift) => 1 + ((first + shift) % brokers));
  };
  return topics.map(({ partitions }) => Array.from({ length: partitions }, () => replicasFrom(placed++)));
}

/** `update` brings it to a time. */
export async function startStoryKafka(traffic: Traffic) {
  const { story } = traffic;
  const placement = placementOf(story);
  const ids = Array.from({ length: story.brokers }, (_, index) => index + 1);
  const kafka = await startFakeKafka({
    clusterId: story.name,
    brokers: ids.map((id) => ({ rack: hasRacks(story.brokers) ? RACKS[(id - 1) % RACKS.length] : null })),
    topics: Object.fromEntries(
      story.topics.map(({ name, hoardsForDays }, index) => {
        const configs = { 'retention.ms': String(hoardsForDays ? -1 : story.retentionHours * HOUR_MS) };
        return [name, { minIsr: 2, configs, partitions: placement[index]!.map((replicas) => ({ replicas })) }];
      }),
    ),
  });

  function update(atMs: number): void {
    for (const topic of story.topics) {
      const served = kafka.topics[topic.name]!;
      const messagesPerSecond = traffic.flow(topic, atMs).messagesIn / topic.partitions;
      const sizeBytes = traffic.partitionBytes(topic, atMs);
      served.partitions.forEach((partition) => Object.assign(partition, { messagesPerSecond, sizeBytes }));
      served.past = {
        seconds: (atMs - traffic.oldestMs(topic, atMs)) / 1000,
        messagesWithin: (seconds) => traffic.between(topic, atMs - seconds * 1000, atMs).messagesIn / topic.partitions,
      };
    }
    const partitions = Object.values(kafka.topics).flatMap((topic) => topic.partitions);
    for (const id of ids) {
      const usedBytes = sum(partitions.filter(({ replicas }) => replicas.includes(id)).map((each) => each.sizeBytes));
      const totalBytes = story.diskBytes * Math.ceil(usedBytes / FULLEST_DISK / story.diskBytes);
      kafka.broker(id).disks = [{ totalBytes, usableBytes: totalBytes - usedBytes }];
    }
    // Only tests read this record, and it would grow for ever.
    kafka.requests.length = 0;
  }

  return { bootstrap: kafka.bootstrap, update, stop: kafka.stop };
}
