/** Makes a short history on real brokers with Kafka's own clients, and then measures their limit. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../../../src/lab/lab';
import { withAdmin } from '../../support/staging';
import { CLIENT_JVM, costOver, MESSAGE_BYTES, writePayloads } from '../java-clients';
import { formula, search, withLab } from '../setup';

const SCRAPE_SECONDS = 2;
/** A recording's "day": traffic rises from a quarter of its peak to the peak, and falls again. */
export const DAY_SECONDS = 48;
const DAILY_PEAKS = [0.9, 1, 0.8];
/** The highest peak, as a share of what the limit is expected to be. The result is held to 60% of the measured one. */
const TOP_SHARE = 0.5;
/** Where handlers bind, the highest peak is the rate that keeps them this busy. */
const TOP_BUSY_RATIO = 0.47;
const OVERLOAD_SHARE = 1.3;
const TOPIC = 'orders';

/** Every broker's page, in the lab's order. */
export type Scrape = Array<{ atMs: number; page: string }>;

export interface Recording {
  calm: Scrape[];
  /** What follows the calm days: a day whose peak is more than the brokers can take. */
  overloaded: Scrape[];
  /** Per broker, as a search found it afterwards. */
  limit: { bytesPerSecond: number; causes?: string[] } | undefined;
}

type Steer = (bytesPerSecondPerBroker: number) => void;

async function withClients<T>(lab: Lab, payloadFile: string, use: (steer: Steer) => Promise<T>): Promise<T> {
  const source = join(__dirname, '../../fixtures/clients/SteeredClients.java');
  const args = [source, lab.bootstrap[0]!, TOPIC, payloadFile, String(lab.brokers.length)];
  const quiet = '-Dorg.slf4j.simpleLogger.defaultLogLevel=error';
  const child = spawn('java', [...CLIENT_JVM, quiet, '-cp', lab.classPath, ...args], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'close');
  const endedEarly = ended.then(() => Promise.reject(new Error("Kafka's clients ended early.")));
  const steer: Steer = (rate) => void child.stdin.write(`${(rate * lab.brokers.length) / MESSAGE_BYTES}\n`);
  try {
    return await Promise.race([endedEarly, once(child.stdout, 'data').then(() => use(steer))]);
  } finally {
    child.stdin.end();
    await ended;
  }
}

async function scrape({ exporters }: Lab): Promise<Scrape> {
  const read = async (url: string) => {
    const lines = (await (await fetch(url)).text()).split('\n');
    const page = lines.filter((line) => /^(kafka_|process_|jvm_classes_loaded_total)/.test(line)).join('\n');
    return { atMs: Date.now(), page };
  };
  return Promise.all(exporters.map(read));
}

/** One day for each peak. */
async function recordDays(lab: Lab, steer: Steer, peaks: number[], trough: number): Promise<Scrape[]> {
  const startMs = Date.now();
  const timer = setInterval(() => {
    const day = (Date.now() - startMs) / 1000 / DAY_SECONDS;
    const peak = peaks[Math.floor(day)] ?? trough;
    steer(trough + (peak - trough) * Math.sin(Math.PI * day) ** 2);
  }, 100);
  try {
    const scrapes = [];
    for (let seconds = 0; seconds <= peaks.length * DAY_SECONDS; seconds += SCRAPE_SECONDS) {
      await sleep(startMs + seconds * 1000 - Date.now());
      scrapes.push(await scrape(lab));
    }
    return scrapes;
  } finally {
    clearInterval(timer);
  }
}

/** `expectLimit` also warms the brokers up. */
async function record(
  lab: Lab,
  topicConfig: Record<string, string>,
  expectLimit: (steer: Steer) => Promise<number>,
): Promise<Recording> {
  const payloadFile = await writePayloads(lab);
  const small = { 'segment.bytes': '16000000', 'retention.bytes': '16000000', 'file.delete.delay.ms': '1000' };
  const configEntries = Object.entries({ ...small, ...topicConfig }).map(([name, value]) => ({ name, value }));
  const { length } = lab.brokers;
  const topics = [{ topic: TOPIC, numPartitions: 10 * length, replicationFactor: length, configEntries }];
  await withAdmin(lab, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  const history = await withClients(lab, payloadFile, async (steer) => {
    const expected = await expectLimit(steer);
    const [top, trough] = [TOP_SHARE * expected, (TOP_SHARE * expected) / 4];
    steer(trough);
    await sleep(4000);
    const peaks = DAILY_PEAKS.map((share) => share * top);
    const calm = await recordDays(lab, steer, peaks, trough);
    return { calm, overloaded: await recordDays(lab, steer, [OVERLOAD_SHARE * expected], trough) };
  });
  await withAdmin(lab, (admin) => admin.deleteTopics({ topics: [TOPIC] }));
  await sleep(8000);
  const settings = Object.entries(topicConfig).map((setting) => ` --topic-config ${setting.join('=')}`);
  const flags = `--sizes ${MESSAGE_BYTES} --skip-ceilings --payload-file ${payloadFile}${settings.join('')}`;
  return { ...history, limit: (await search(lab, flags)).points[0] };
}

/** Kafka's windowed gauges must follow a day of under a minute. */
const brokerSettings = { 'metrics.sample.window.ms': '1000' };

/** One broker that compresses what it is sent, so that its one handler binds. */
export function recordHandlers(): Promise<Recording> {
  return withLab({ brokers: 1, capBytesPerSecond: undefined, brokerSettings }, (lab) =>
    record(lab, { 'compression.type': 'gzip' }, async (steer) => {
      let top = 8e6;
      for (let round = 0; round < 7; round++) {
        steer(top);
        await sleep(2000);
        top *= Math.min(1.5, TOP_BUSY_RATIO / (await costOver(lab, 2)).busyRatio);
      }
      return top / TOP_SHARE;
    }),
  );
}

/** Three brokers behind capped links. */
export function recordLink(): Promise<Recording> {
  return withLab({ brokerSettings }, (lab) =>
    record(lab, {}, async (steer) => {
      steer(TOP_SHARE * formula(3, 1));
      await sleep(20_000);
      return formula(3, 1);
    }),
  );
}
