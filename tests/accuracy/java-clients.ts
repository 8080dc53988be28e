import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../src/core/base/statistics';
import type { Lab } from '../../src/lab/lab';
import { Rival } from '../bench/setup';
import { withAdmin } from '../support/staging';

export const MESSAGE_BYTES = 1000;
export const CLIENT_JVM = ['-Xmx256m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];

const FOREVER = '100000000000';
const STEADY_RATIO = 0.08;
const MOST_SETTLING_SECONDS = 40;
const SETTLING_SECONDS = 2;
const WINDOW_SECONDS = 8;

/** What a traffic costs, for each broker. */
export interface Cost {
  messagesPerSecond: number;
  batchesPerSecond: number;
  busyRatio: number;
}

export interface Traffic {
  /** For the whole cluster. */
  messagesPerSecond: number;
  payloadFile: string;
  topicConfig: Record<string, string>;
}

/** Both sides send the same text, because it decides what compressing costs a broker. */
export async function writePayloads(lab: Lab): Promise<string> {
  const file = join(lab.folder, 'payloads.txt');
  const line = () => randomBytes(MESSAGE_BYTES).toString('base64').slice(0, MESSAGE_BYTES);
  await writeFile(file, Array.from({ length: 2000 }, line).join('\n'));
  return file;
}

/** Sums the brokers' counts. Each is divided by the time between that broker's own two pages. */
export async function costOver({ exporters }: Lab, seconds: number): Promise<Cost> {
  const read = async (url: string) => {
    const page = await (await fetch(url)).text();
    const count = (name: string, absent = 0) =>
      Number(new RegExp(`^kafka_server_${name}(?:_total)? (\\S+)`, 'm').exec(page)?.[1] ?? absent);
    return {
      atSeconds: performance.now() / 1000,
      messages: count('brokertopicmetrics_messagesin'),
      batches: count('brokertopicmetrics_totalproducerequests'),
      idleSeconds: count('kafkarequesthandlerpool_requesthandleravgidlepercent_count', NaN) / 1e9,
    };
  };
  const before = await Promise.all(exporters.map(read));
  await sleep(seconds * 1000);
  const after = await Promise.all(exporters.map(read));
  const rate = (key: 'messages' | 'batches' | 'idleSeconds') =>
    sum(after.map((one, at) => (one[key] - before[at]![key]) / (one.atSeconds - before[at]!.atSeconds))) / after.length;
  return { messagesPerSecond: rate('messages'), batchesPerSecond: rate('batches'), busyRatio: 1 - rate('idleSeconds') };
}

/** Waits for the offered rate, since a client that starts late first catches up. An overloaded broker never gets there. */
export async function steadyCost(lab: Lab, { messagesPerSecond }: Traffic): Promise<Cost> {
  for (let waited = 0, steady = 0; steady < 2 && waited < MOST_SETTLING_SECONDS; waited += SETTLING_SECONDS) {
    const cost = await costOver(lab, SETTLING_SECONDS);
    const share = (cost.messagesPerSecond * lab.brokers.length) / messagesPerSecond;
    steady += Number(Math.abs(share - 1) < STEADY_RATIO);
  }
  return costOver(lab, WINDOW_SECONDS);
}

/** One ProducerPerformance for each broker and one ConsumerPerformance, with no client setting changed. */
export function costOfJavaClients(lab: Lab, traffic: Traffic): Promise<Cost> {
  const brokerCount = lab.brokers.length;
  const topic = `java-${Date.now()}`;
  const jvm = [...CLIENT_JVM, '-cp', lab.classPath];
  const start = (tool: string, ...args: string[]) =>
    new Rival('java', [
      ...[...jvm, `org.apache.kafka.tools.${tool}`, '--bootstrap-server', lab.bootstrap[0]!],
      ...['--topic', topic, '--num-records', FOREVER, ...args],
    ]);
  return withAdmin(lab, async (admin) => {
    const configEntries = Object.entries(traffic.topicConfig).map(([name, value]) => ({ name, value }));
    const topics = [{ topic, numPartitions: 10 * brokerCount, replicationFactor: brokerCount, configEntries }];
    await admin.createTopics({ topics, waitForLeaders: false });
    const each = String(Math.round(traffic.messagesPerSecond / brokerCount));
    const clients = [
      start('ConsumerPerformance', '--timeout', '600000'),
      ...lab.brokers.map(() =>
        start('ProducerPerformance', '--payload-file', traffic.payloadFile, '--throughput', each),
      ),
    ];
    try {
      const cost = await steadyCost(lab, traffic);
      // A turn throws if its client has ended, which would make the others look cheap.
      await Promise.all(clients.map((client) => client.turn(async () => undefined)));
      return cost;
    } finally {
      clients.forEach((client) => client.end());
      await admin.deleteTopics({ topics: [topic] });
    }
  });
}
