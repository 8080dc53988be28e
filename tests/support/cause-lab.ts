/** Steady clients on a lab of three brokers, and a way to bring about each of the nine causes and to end it. */
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import type { Cause } from '../../src/core/capacity/explanation';
import type { Lab } from '../../src/lab/lab';
import { waitUntilInSync } from './loss-lab';
import { withAdmin } from './staging';
import { point } from './stored-samples';

const TICK_MS = 100;
const COMMIT_MS = 1000;
const NOISE = randomBytes(4_000_000);
const PARTITIONS = { orders: 6, clicks: 3, 'app.debug': 3, metrics: 9 };
type Topic = keyof typeof PARTITIONS;

/** What one producer sends in each tick. */
interface Flow {
  messages(partition: number): number;
  bytes: number;
  requests: number;
}

const usualFlows = (): Record<Topic, Flow> => ({
  orders: { messages: () => 25, bytes: 1000, requests: 1 },
  clicks: { messages: () => 5, bytes: 1000, requests: 1 },
  'app.debug': { messages: () => 10, bytes: 50, requests: 1 },
  metrics: { messages: () => 1, bytes: 500, requests: 1 },
});

/** The usual traffic uses about half of the boundary, and a third of each ceiling. */
export const CAUSE_LAB_LIMIT = {
  formatVersion: 1,
  brokerCount: 3,
  points: [point(100, 3000), point(1010, 1200)],
  ceilings: { batches: { perSecond: 180, bound: 'measured' }, bytesOut: { perSecond: 3e6, bound: 'measured' } },
};

const replicasOf = (partition: number) => [(partition % 3) + 1, ((partition + 1) % 3) + 1];

function noise(bytes: number): Buffer {
  const at = Math.floor(Math.random() * (NOISE.length - bytes));
  return NOISE.subarray(at, at + bytes);
}

export interface Staging {
  cause: Cause;
  topic?: Topic;
  client?: string;
  group?: string;
  begin(): unknown;
  end(): unknown;
}

export async function startClients(lab: Lab) {
  const kafkaAs = (clientId: string) => new Kafka({ clientId, brokers: lab.bootstrap, logLevel: logLevel.NOTHING });
  const tool = async (name: string, ...args: string[]) => {
    const { exitCode, stdout, stderr } = await lab.runTool(name, ['--bootstrap-server', lab.bootstrap[0]!, ...args]);
    if (exitCode !== 0) {
      throw new Error(`${name} failed: ${stdout}${stderr}`);
    }
  };
  const file = (name: string, content: object) => {
    writeFileSync(join(lab.folder, name), JSON.stringify(content));
    return join(lab.folder, name);
  };
  const quotas = 'producer_byte_rate=100000000000,consumer_byte_rate=100000000000,request_percentage=100000';
  await tool(
    'org.apache.kafka.tools.ConfigCommand',
    '--alter',
    '--entity-type',
    'clients',
    '--entity-default',
    '--add-config',
    quotas,
  );
  await withAdmin(lab, (admin) =>
    admin.createTopics({
      waitForLeaders: false,
      topics: Object.entries(PARTITIONS).map(([topic, length]) => ({
        topic,
        replicaAssignment: Array.from({ length }, (_, partition) => ({ partition, replicas: replicasOf(partition) })),
        // Its readers could not unpack what a slower broker would make of it.
        configEntries: topic === 'orders' ? [{ name: 'compression.type', value: 'producer' }] : [],
      })),
    }),
  );
  for (const address of lab.bootstrap) {
    await waitUntilInSync({ ...lab, bootstrap: [address] }, Object.keys(PARTITIONS));
  }

  let [flows, isStopped] = [usualFlows(), false];
  const produce = async (topic: Topic) => {
    const options = { createPartitioner: Partitioners.DefaultPartitioner, metadataMaxAge: 1000 };
    const producer = kafkaAs(`${topic}-writer`).producer(options);
    await producer.connect();
    for (let dueMs = performance.now(); !isStopped; dueMs += TICK_MS) {
      const { messages, bytes, requests } = flows[topic];
      const send = () => {
        const ofPartition = (partition: number) =>
          Array.from({ length: messages(partition) / requests }, () => ({ partition, value: noise(bytes) }));
        const all = Array.from({ length: PARTITIONS[topic] }, (_, partition) => ofPartition(partition)).flat();
        return producer.send({ topic, messages: all, acks: 1 }).catch(() => null);
      };
      await Promise.all(Array.from({ length: requests }, send));
      dueMs = Math.max(dueMs, performance.now() - 5 * TICK_MS);
      await sleep(Math.max(0, dueMs + TICK_MS - performance.now()));
    }
    await producer.disconnect();
  };
  const consume = async (groupId: string, bytesPerSecond: number) => {
    const consumer = kafkaAs(`${groupId}-reader`).consumer({
      groupId,
      maxBytesPerPartition: 200_000,
      minBytes: 30_000,
      maxWaitTimeInMs: 200,
    });
    await consumer.connect();
    await consumer.subscribe({ topic: 'orders', fromBeginning: true });
    // By itself kafkajs commits after every batch. Those commits are batches too, and so uneven that there is no calm.
    const committedMs = new Map<number, number>();
    await consumer.run({
      autoCommit: false,
      async eachBatch({ batch }) {
        const { topic, partition, messages } = batch;
        if (performance.now() - (committedMs.get(partition) ?? -Infinity) > COMMIT_MS) {
          committedMs.set(partition, performance.now());
          await consumer.commitOffsets([{ topic, partition, offset: batch.lastOffset() }]);
        }
        await sleep((1e6 * messages.length) / bytesPerSecond);
      },
    });
    return consumer;
  };
  const billing = await consume('billing', Infinity);
  const producing = (Object.keys(PARTITIONS) as Topic[]).map(produce);
  let backfill: Awaited<ReturnType<typeof consume>> | undefined;

  const changing = (cause: Cause, topic: Topic, change: Partial<Flow>): Staging => ({
    ...{ cause, topic, client: `${topic}-writer` },
    begin: () => Object.assign(flows[topic], change),
    end: () => (flows = usualFlows()),
  });
  const lead = async (replicas: number[]) => {
    const partitionAssignment = [2, 5].map((partition) => ({ partition, replicas }));
    await withAdmin(lab, (admin) =>
      admin.alterPartitionReassignments({ topics: [{ topic: 'orders', partitionAssignment }] }),
    );
    await tool(
      'org.apache.kafka.tools.LeaderElectionCommand',
      '--election-type',
      'preferred',
      '--all-topic-partitions',
    );
  };
  const copies = {
    version: 1,
    partitions: [0, 3].map((partition) => ({ topic: 'orders', partition, replicas: [1, 2, 3] })),
  };
  const reassign = (...args: string[]) =>
    tool(
      'org.apache.kafka.tools.reassign.ReassignPartitionsCommand',
      '--reassignment-json-file',
      file('copies.json', copies),
      ...args,
    );
  const configure = (...args: string[]) =>
    tool('org.apache.kafka.tools.ConfigCommand', '--alter', '--entity-type', 'brokers', '--entity-name', '2', ...args);

  const stagings: Staging[] = [
    changing('more-traffic', 'clicks', { messages: () => 40 }),
    changing('smaller-messages', 'clicks', { messages: () => 150, bytes: 25 }),
    changing('lost-batching', 'app.debug', { requests: 10 }),
    changing('hot-partition', 'clicks', { messages: (partition) => (partition === 1 ? 45 : 5) }),
    {
      ...{ cause: 'reader', topic: 'orders', client: 'backfill-reader', group: 'backfill' },
      begin: async () => (backfill = await consume('backfill', 6e6)),
      end: () => backfill!.disconnect(),
    },
    { cause: 'moved-leaders', topic: 'orders', begin: () => lead([1, 3]), end: () => lead([3, 1]) },
    {
      ...{ cause: 'reassignment', topic: 'orders' },
      begin: () => reassign('--execute', '--throttle', '2000000'),
      end: () => reassign('--cancel'),
    },
    {
      // It packs each batch anew, which takes its one handler milliseconds. The bytes are noise, and so stay the same.
      cause: 'slower-broker',
      begin: () => configure('--add-config', 'compression.type=zstd,compression.zstd.level=19'),
      end: () => configure('--delete-config', 'compression.type,compression.zstd.level'),
    },
    { cause: 'lost-broker', begin: () => lab.stopBroker(3), end: () => undefined },
  ];
  return {
    stagings,
    async stop() {
      isStopped = true;
      await Promise.all([...producing, billing.disconnect()]);
    },
  };
}
