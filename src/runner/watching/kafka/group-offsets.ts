import { setTimeout as sleep } from 'node:timers/promises';
import type { Offsets, TopicOffsets } from '../../../core/cluster/causes/suspects';
import type { KafkaConnection } from '../../../kafka/client';
import { endOffsetsRequest } from '../../../kafka/requests/end-offsets';
import { committedOffsetsRequest, groupsRequest } from '../../../kafka/requests/groups';
import { type ListedBroker, metadataRequest } from '../../../kafka/requests/metadata';
import { nowMs } from '../../../system/clock';
import { BrokerConnections } from './broker-connections';
import { findBrokers } from './poll';

/** Consumers commit this often by default, so each that reads has committed once between two readings. */
const COMMIT_INTERVAL_MS = 5000;
/** A coordinator is asked about one group after another, for this long at most. */
const SEARCH_MS = 5000;

interface GroupReadings {
  readings: [TopicOffsets, TopicOffsets];
  /** False if some broker did not answer, or had too many groups to ask about. */
  isWhole: boolean;
}

async function readTwice(connections: BrokerConnections, topic: string, signal: AbortSignal): Promise<GroupReadings> {
  await connections.prepareLogin();
  const { brokers } = await findBrokers(connections, null);
  const described = await Promise.any(
    brokers.slice(0, 3).map((each) => connections.ask(each, 'topics', metadataRequest([topic]))),
  );
  const partitions = described.value.topicMetadata.flatMap((each) => each.partitionMetadata);
  const numbers = partitions.map(({ partitionId }) => partitionId);
  /** By their coordinators. After the first reading, only those that have offsets of the topic. */
  const known = new Map<ListedBroker, string[]>();
  let isWhole = true;

  const read = async (): Promise<TopicOffsets> => {
    const [ends, groups, atMs] = [new Map<number, number>(), new Map<string, Offsets>(), nowMs()];
    const readFrom = async (broker: ListedBroker) => {
      const led = partitions.filter(({ leader }) => leader === broker.nodeId).map(({ partitionId }) => partitionId);
      const { value: topics } = await connections.ask(
        broker,
        'brokers',
        endOffsetsRequest([{ topic, partitions: led }]),
      );
      topics
        .flatMap((each) => each.partitions)
        .forEach(({ partition, offset }) => offset === null || ends.set(partition, offset));
      const names = known.get(broker) ?? (await connections.ask(broker, 'brokers', groupsRequest)).value ?? [];
      for (const name of names) {
        if (nowMs() > atMs + SEARCH_MS) {
          isWhole = false;
          break;
        }
        const { value: committed } = await connections.ask(
          broker,
          'brokers',
          committedOffsetsRequest(name, topic, numbers),
        );
        if (committed.size > 0) {
          groups.set(name, committed);
        }
      }
      known.set(
        broker,
        names.filter((name) => groups.has(name)),
      );
    };
    await Promise.all(brokers.map((broker) => readFrom(broker).catch(() => (isWhole = false))));
    return { atMs, ends, groups };
  };
  const first = await read();
  if (first.groups.size === 0) {
    return { readings: [first, first], isWhole };
  }
  await sleep(COMMIT_INTERVAL_MS, undefined, { signal });
  return { readings: [first, await read()], isWhole };
}

/** Two readings of a topic's ends and of what its groups have committed. It sends only requests that change nothing. */
export async function readGroupOffsets(
  kafka: KafkaConnection,
  topic: string,
  signal: AbortSignal,
): Promise<GroupReadings> {
  const connections = new BrokerConnections(kafka);
  return readTwice(connections, topic, signal).finally(() => connections.close());
}
