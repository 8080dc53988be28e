/** A lab with traffic that a test lays out partition by partition, for holding `can-lose` against a real loss. */
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Partitioners } from 'kafkajs';
import type { ClusterStatus } from '../../src/core/cluster/status';
import type { LossOutcome, Survivor } from '../../src/core/cluster/loss/answer';
import { createKafka } from '../../src/kafka/client';
import type { Lab } from '../../src/lab/lab';
import { loadableCluster } from '../../src/lab/lasting-lab';
import { runCli, spawnCli, tempFolder, writeConfig } from './cli';
import { eventually } from './eventually';
import { until } from './load';
import { withAdmin } from './staging';
import { point } from './stored-samples';

const TICK_MS = 100;
const PAYLOAD_BYTES = 1000;
/** A message as brokers count it, with its share of its batch's overhead. */
export const MESSAGE_BYTES = 1010;
const STEADY_TICKS = 30;
/** A sender that is further behind than this drops ticks, so that no burst follows a change of leader. */
const MOST_TICKS_BEHIND = 5;

/** The first replica leads, and the second takes over. Rates are multiples of ten. */
export type Topics = Record<string, Array<{ replicas: number[]; messagesPerSecond?: number }>>;

/** Waits until every partition has a leader and all of its replicas in sync. */
export function waitUntilInSync(lab: Lab, topics?: string[]) {
  return eventually(() =>
    withAdmin(lab, async (admin) => {
      const metadata = await admin.fetchTopicMetadata({ topics: topics ?? (await admin.listTopics()) });
      const partitions = metadata.topics.flatMap((topic) => topic.partitions);
      expect(partitions.filter(({ leader, isr, replicas }) => leader < 0 || isr.length < replicas.length)).toEqual([]);
    }),
  );
}

export async function createTopics(lab: Lab, topics: Topics, minIsr: number): Promise<void> {
  await withAdmin(lab, (admin) =>
    admin.createTopics({
      waitForLeaders: false,
      topics: Object.entries(topics).map(([topic, partitions]) => ({
        topic,
        replicaAssignment: partitions.map(({ replicas }, partition) => ({ partition, replicas })),
        // Under Kafka's own retention, the sender would fill the machine's disk within the week, and that warns.
        configEntries: Object.entries({
          'min.insync.replicas': minIsr,
          'retention.ms': 60_000,
          'segment.ms': 60_000,
        }).map(([name, value]) => ({ name, value: String(value) })),
      })),
    }),
  );
  for (const address of lab.bootstrap) {
    await waitUntilInSync({ ...lab, bootstrap: [address] }, Object.keys(topics));
  }
}

/** A plain client at fixed rates, until it is stopped. */
export async function startSender(lab: Lab, topics: Topics) {
  const producer = createKafka(lab).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
    metadataMaxAge: 1000,
  });
  await producer.connect();
  const value = randomBytes(PAYLOAD_BYTES);
  const topicMessages = Object.entries(topics).map(([topic, partitions]) => ({
    topic,
    messages: partitions.flatMap(({ messagesPerSecond = 0 }, partition) =>
      Array((messagesPerSecond * TICK_MS) / 1000).fill({ partition, value }),
    ),
  }));
  let [isStopped, ticksOnTime] = [false, 0];
  const sending = (async () => {
    for (let dueMs = performance.now(); !isStopped; dueMs += TICK_MS) {
      const answer = await producer.sendBatch({ topicMessages, acks: 1 }).catch(() => null);
      ticksOnTime = answer && performance.now() < dueMs + 2 * TICK_MS ? ticksOnTime + 1 : 0;
      dueMs = Math.max(dueMs, performance.now() - MOST_TICKS_BEHIND * TICK_MS);
      await sleep(Math.max(0, dueMs + TICK_MS - performance.now()));
    }
  })();
  return {
    /** Resolves once three seconds in a row, from now on, have been acknowledged on time. */
    waitUntilSteady() {
      ticksOnTime = 0;
      return until(() => ticksOnTime >= STEADY_TICKS, 90);
    },
    async stop() {
      isStopped = true;
      await sending;
      await producer.disconnect();
    },
  };
}

export function writeLimit(messagesPerSecond: number, changes: object = {}) {
  const file = join(tempFolder(), 'limit.json');
  const points = [100, MESSAGE_BYTES, 10_000].map((bytes) => point(bytes, (messagesPerSecond * MESSAGE_BYTES) / bytes));
  writeFileSync(file, JSON.stringify({ formatVersion: 1, brokerCount: 3, points, ...changes }));
  return { file };
}

const metricsNameOf = (url: string) => new URL(url).host;

/** The lab as the cluster `production` of a new config file. `line` is the command as typed. */
export function watchLab(lab: Lab, changes: object = {}) {
  const brokerIds = Object.fromEntries(lab.brokers.map(({ id, exporterUrl }) => [metricsNameOf(exporterUrl), id]));
  const cluster = { ...loadableCluster(lab), allowLoadTests: undefined, brokerIds, ...changes };
  const config = writeConfig({ clusters: { production: cluster } });
  const argsOf = (line: string) => [...line.split(' '), '--config', config, '--json'];
  return { config, run: (line: string) => runCli(argsOf(line)), start: (line: string) => spawnCli(argsOf(line)) };
}

export const codesOf = ({ objections }: Pick<LossOutcome, 'objections'>) => objections.map(({ code }) => code);

/** Each survivor's predicted utilization, beside what `check` measured after the loss. */
export function compareWithMeasured(lab: Lab, survivors: Survivor[], { brokers }: ClusterStatus) {
  return survivors.map(({ id, before, after }) => {
    const { exporterUrl } = lab.brokers.find((broker) => broker.id === id)!;
    const measured = brokers.find(({ name }) => name === metricsNameOf(exporterUrl))!.utilization!.binding.value;
    return { id, before, predicted: after!.value, measured, error: Math.abs(after!.value / measured - 1) };
  });
}
