import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import net from 'node:net';
import { Kafka, logLevel } from 'kafkajs';
import { startLab } from '../../src/lab/lab';
import { runProgram } from '../../src/lab/run-program';
import { runFor, until } from '../support/load';

const CAP = 2e6;
const TOPIC = 'capped';

/** The supervisor and every JVM name the lab's folder on their command line. */
async function processesOf(folder) {
  const { stdout } = await runProgram('ps', ['-A', '-ww', '-o', 'args=']);
  return stdout.split('\n').filter((line) => line.includes(folder));
}

async function metric(url, name) {
  const line = (await (await fetch(url)).text()).split('\n').find((candidate) => candidate.startsWith(`${name} `));
  return Number(line?.slice(name.length));
}

/** Reads this much of the topic on several connections, and gives the bytes per second that each received. */
async function readRates(lab, connections, bytes) {
  const readers = await Promise.all(
    Array.from({ length: connections }, async () => {
      const sockets = [];
      const socketFactory = ({ host, port, onConnect }) => {
        sockets.push(net.connect({ host, port }, onConnect));
        return sockets.at(-1);
      };
      const kafka = new Kafka({ brokers: lab.bootstrap, logLevel: logLevel.NOTHING, socketFactory });
      const consumer = kafka.consumer({ groupId: `reader-${Math.random()}`, maxWaitTimeInMs: 100 });
      await consumer.connect();
      await consumer.subscribe({ topic: TOPIC, fromBeginning: true });
      await consumer.run({ autoCommit: false, eachBatch: async () => undefined });
      return { consumer, bytesRead: () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0) };
    }),
  );
  await until(() => readers.every((reader) => reader.bytesRead() > CAP / 4));
  await runFor(0.5);
  const startMs = performance.now();
  const before = readers.map((reader) => reader.bytesRead());
  const received = () => readers.map((reader, i) => reader.bytesRead() - before[i]);
  await until(() => received().reduce((sum, one) => sum + one) >= bytes, 60);
  const elapsedSeconds = (performance.now() - startMs) / 1000;
  const rates = received().map((one) => one / elapsedSeconds);
  await lab.setCap(1, null);
  await Promise.all(readers.map((reader) => reader.consumer.disconnect()));
  return rates;
}

describe('a capped lab of one broker', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab({ brokers: 1, capBytesPerSecond: CAP });
  });
  afterAll(() => lab?.stop());

  test("Kafka's own producer reaches it, and the exporter counts the messages", async () => {
    const { exitCode, stderr } = await lab.runTool('org.apache.kafka.tools.ProducerPerformance', [
      ...['--topic', TOPIC, '--num-records', '2000', '--record-size', '10000', '--throughput', '-1'],
      ...['--bootstrap-server', lab.bootstrap[0]],
    ]);
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
    const name = `kafka_server_brokertopicmetrics_messagesin_total{topic="${TOPIC}"}`;
    expect(await metric(lab.exporters[0], name)).toBe(2000);
  });

  // That the cap is also reached shows in the search, which must find the limit that the cap's formula gives.
  test('readers together get no more than the cap, in equal shares', async () => {
    const rates = await readRates(lab, 3, 5 * CAP);
    const total = rates.reduce((sum, rate) => sum + rate);
    expect(total / CAP).toBeLessThan(1.03);
    expect(Math.min(...rates) / Math.max(...rates)).toBeGreaterThan(0.8);
  });

  test('a stopped broker refuses connections, and comes back with its data', async () => {
    await lab.stopBroker(1);
    const [host, port] = lab.bootstrap[0].split(':');
    await expect(once(net.connect(Number(port), host), 'connect')).rejects.toThrow('ECONNREFUSED');

    await lab.startBroker(1);
    const admin = new Kafka({ brokers: lab.bootstrap, logLevel: logLevel.NOTHING }).admin();
    await admin.connect();
    const offsets = await admin.fetchTopicOffsets(TOPIC).finally(() => admin.disconnect());
    expect(offsets).toMatchObject([{ high: '2000' }]);
  });

  test('stopping leaves no process and no data', async () => {
    expect(await processesOf(lab.folder)).toHaveLength(3);
    await lab.stop();
    expect(await processesOf(lab.folder)).toEqual([]);
    expect(existsSync(lab.folder)).toBe(false);
  });
});

test('a lab whose parent is killed cleans up by itself', async () => {
  const args = ['--import', 'tsx', 'src/lab/cli.ts', '--brokers', '1', '--combined'];
  const parent = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let commentary = '';
  for await (const text of parent.stderr.iterator({ destroyOnReturn: false })) {
    commentary += text;
    if (commentary.includes('Ctrl-C')) {
      break;
    }
  }
  const folder = /logs in (.+)\.$/m.exec(commentary)?.[1];
  const before = await processesOf(folder).finally(() => parent.kill('SIGKILL'));
  expect({ commentary, processes: before.length }).toMatchObject({ processes: 2 });

  await until(async () => (await processesOf(folder)).length === 0);
  expect(existsSync(folder)).toBe(false);
});

test('a broker that cannot start is reported in its own words', async () => {
  const starting = startLab({ brokers: 1, combined: true, brokerSettings: { 'num.io.threads': 'many' } });
  await expect(starting).rejects.toThrow('Invalid value many for configuration num.io.threads');
});
