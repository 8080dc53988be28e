/**
 * Holds what the runner says of disks and recovery against real brokers, on one capped lab. Broker 3 is wiped, and gets
 * a small tmpfs as its log volume. Mounting needs a namespace, so `runStorageLab` starts this file as a program in one.
 */
import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Partitioners } from 'kafkajs';
import { throttleCommands } from '../../src/core/cluster/recovery/words';
import { createKafka } from '../../src/kafka/client';
import { type Lab, startLab } from '../../src/lab/lab';
import { metaProperties } from '../../src/lab/storage';
import { until } from './load';
import { startSender, watchLab, writeLimit } from './loss-lab';
import { startServe } from './serve';
import { withAdmin } from './staging';

const CAP_BYTES_PER_SECOND = 4e6;
const PARTITIONS = [1, 2, 3].map((first) => [0, 1, 2].map((step) => ((first + step - 1) % 3) + 1));
/** Long enough for the runner's window to hold nothing but the present traffic. */
const SETTLE_MS = 12_000;

export interface StorageLabOptions {
  /** About how long each thing that is predicted takes. */
  seconds: number;
  /** Also wipes the broker under the throttle that the runner gives. */
  withThrottle: boolean;
}

interface Pair {
  predicted: number;
  actual: number;
}

export interface StorageLabResult {
  /** In seconds: from before the wipe, and the time left as it was told a third of the way in. */
  catchUp: Pair;
  timeLeft: Pair;
  throttled?: Pair & { leadersShareOfCap: number };
  /** In bytes, beyond what the volume held before. */
  level: Pair;
  /** In seconds. */
  full: Pair;
  /** The codes of the disk's problems: while the topic stayed level, and while the volume filled. */
  codesWhileLevel: string[];
  codesWhileFilling: string[];
}

export async function runStorageLab(options: StorageLabOptions): Promise<StorageLabResult> {
  const program = [process.execPath, '--import', 'tsx', __filename, JSON.stringify(options)];
  const running = promisify(execFile)('unshare', ['--map-root-user', '--mount', ...program]);
  running.child.stderr.pipe(process.stderr, { end: false });
  return JSON.parse((await running).stdout);
}

const secondsSince = (startMs: number) => (performance.now() - startMs) / 1000;

async function createTopic(lab: Lab, topic: string, settings: Record<string, number>) {
  const replicaAssignment = PARTITIONS.map((replicas, partition) => ({ partition, replicas }));
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value: String(value) }));
  await withAdmin(lab, (admin) =>
    admin.createTopics({ waitForLeaders: false, topics: [{ topic, replicaAssignment, configEntries }] }),
  );
  await until(() => isInSync(lab).catch(() => false), 30, 0.25);
}

function isInSync(lab: Lab): Promise<boolean> {
  return withAdmin({ ...lab, bootstrap: lab.bootstrap.slice(0, 1) }, async (admin) => {
    const { topics } = await admin.fetchTopicMetadata({ topics: await admin.listTopics() });
    return topics.every(({ partitions }) => partitions.every(({ isr }) => isr.length === 3));
  });
}

const send = (lab: Lab, topic: string, messagesPerSecond: number) =>
  startSender(lab, { [topic]: PARTITIONS.map((replicas) => ({ replicas, messagesPerSecond })) });

async function fill(lab: Lab, topic: string, bytes: number) {
  const producer = createKafka(lab).producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  const value = randomBytes(100_000);
  const messages = PARTITIONS.flatMap((_, partition) => Array(5).fill({ partition, value }));
  for (let sent = 0; sent < bytes; sent += messages.length * value.length) {
    await producer.send({ topic, messages, acks: -1 });
  }
  await producer.disconnect();
}

/** The runner's commands as they are, with Kafka's tools under the names that they use. */
function runCommands(lab: Lab, commands: string[]) {
  const tool = (name: string, main: string) => `${name}() { java -XX:TieredStopAtLevel=1 -cp "$KAFKA" ${main} "$@"; }`;
  const tools = [
    tool('kafka-configs', 'org.apache.kafka.tools.ConfigCommand'),
    tool('kafka-topics', 'org.apache.kafka.tools.TopicCommand'),
  ];
  const env = { ...process.env, KAFKA: lab.classPath, BOOTSTRAP: lab.bootstrap[0] };
  return promisify(execFile)('bash', ['-ec', [...tools, ...commands].join('\n')], { env });
}

async function bytesToFollowers({ exporters }: Lab): Promise<number[]> {
  const pages = await Promise.all(exporters.slice(0, 2).map(async (url) => (await fetch(url)).text()));
  return pages.map((page) => Number(/^kafka_server_brokertopicmetrics_replicationbytesout_total (.+)$/m.exec(page)[1]));
}

async function measure(lab: Lab, { seconds, withThrottle }: StorageLabOptions): Promise<StorageLabResult> {
  const { dataDir, logFile } = lab.brokers[2];
  const usedBytes = () => {
    const { blocks, bavail, bsize } = statfsSync(dataDir);
    return (blocks - bavail) * bsize;
  };
  const limit = writeLimit(20_000, { ceilings: { bytesOut: { perSecond: CAP_BYTES_PER_SECOND, bound: 'measured' } } });
  const serve = await startServe(
    watchLab(lab, { limit, hardware: {}, watch: { interval: '2s', window: '8s' } }).config,
  );
  const look = async () => {
    const { disks, recovery, problems, state, summary } = await serve.status('production');
    const codes = problems.map(({ code }) => code).filter((code) => code.startsWith('disk-'));
    const seen = { disk: disks.find(({ brokerId }) => brokerId === 3), recovery, codes, state, summary };
    if (process.env.STORAGE_LAB_SAMPLES) {
      appendFileSync(
        process.env.STORAGE_LAB_SAMPLES,
        `${JSON.stringify({ atMs: Date.now(), usedBytes: usedBytes(), ...seen })}\n`,
      );
    }
    return seen;
  };
  const watchUntil = async (isDone: () => boolean | Promise<boolean>) => {
    const looks = [];
    await until(
      async () => looks.push({ ...(await look()), atMs: performance.now(), usedBytes: usedBytes() }) && isDone(),
      4 * seconds + 60,
      0.5,
    );
    return looks;
  };
  const watchFor = (ms: number, startMs = performance.now()) => watchUntil(() => performance.now() > startMs + ms);
  const foresee = async () => {
    await watchFor(SETTLE_MS);
    return (await serve.api.call('canLose', { cluster: 'production', brokers: '3' })).replacements[0];
  };
  /** The time runs from the first bytes that arrive, since a broker's start is no part of the copying. */
  const wipe = async () => {
    await lab.stopBroker(3);
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1g', 'tmpfs', dataDir]);
    writeFileSync(join(dataDir, 'meta.properties'), metaProperties(lab.clusterId, 3));
    const sentBefore = await bytesToFollowers(lab);
    const starting = lab.startBroker(3);
    await until(() => usedBytes() > 1e6, 90);
    const startMs = performance.now();
    const [looks] = await Promise.all([watchUntil(() => isInSync(lab)), starting]);
    const actual = secondsSince(startMs);
    const sent = (await bytesToFollowers(lab)).map((bytes, at) => bytes - sentBefore[at]);
    return { actual, looks, startMs, leadersShareOfCap: Math.max(...sent) / actual / CAP_BYTES_PER_SECOND };
  };

  try {
    console.error('Wiping a broker…');
    await createTopic(lab, 'archive', { 'retention.ms': -1 });
    await fill(lab, 'archive', seconds * CAP_BYTES_PER_SECOND);
    await Promise.all(lab.brokers.map(({ id }) => lab.setCap(id, CAP_BYTES_PER_SECOND)));
    const live = await send(lab, 'archive', 150);
    const free = await foresee();
    const { actual, looks, startMs } = await wipe();
    const told = looks.find(({ atMs, recovery }) => atMs > startMs + (actual * 1000) / 3 && recovery.catchingUp[0]);
    const timeLeft = {
      predicted: told?.recovery.catchingUp[0].secondsLeft,
      actual: actual - (told?.atMs - startMs) / 1000,
    };
    let throttled;
    if (withThrottle) {
      console.error('Wiping it under the throttle…');
      await runCommands(lab, throttleCommands(await foresee()));
      const { throttle } = await foresee();
      const { actual, leadersShareOfCap } = await wipe();
      throttled = { predicted: throttle.seconds, actual, leadersShareOfCap };
    }
    await live.stop();
    // A producer that has only just stopped may be pausing.
    await watchUntil(async () => (await look()).disk?.outcome === 'levels-off');

    console.error('Letting a topic level off…');
    await createTopic(lab, 'kept', {
      'retention.ms': 600 * seconds,
      'segment.bytes': 2 ** 21,
      'file.delete.delay.ms': 1000,
    });
    const baseBytes = usedBytes();
    const kept = await send(lab, 'kept', 200);
    const { disk } = (await watchFor(SETTLE_MS)).at(-1);
    const whileLevel = await watchFor(1000 * seconds + 10_000);
    const level = {
      predicted: disk.levelBytes - baseBytes,
      actual: Math.max(...whileLevel.map((each) => each.usedBytes)) - baseBytes,
    };

    // The topic before goes on, and the time is known only to within one of its teeth. So this takes twice as long.
    console.error('Filling the volume…');
    execFileSync('mount', [
      '-o',
      `remount,size=${Math.round(usedBytes() + 0.9e6 * (2 * seconds + SETTLE_MS / 1000))}`,
      dataDir,
    ]);
    await createTopic(lab, 'runaway', {});
    const runaway = await send(lab, 'runaway', 300);
    const warned = (await watchFor(SETTLE_MS)).at(-1);
    await watchUntil(() => readFileSync(logFile, 'utf8').includes('No space left'));
    const full = { predicted: warned.disk.secondsToFull, actual: secondsSince(warned.atMs) };
    void [kept, runaway].map((sender) => sender.stop());
    return {
      ...{ catchUp: { predicted: free.seconds, actual }, timeLeft, throttled, level, full },
      codesWhileLevel: [...new Set(whileLevel.flatMap(({ codes }) => codes))],
      codesWhileFilling: warned.codes,
    };
  } finally {
    await serve.stop();
    await lab.stopBroker(3, { kill: true });
    execFileSync('sh', ['-c', 'while umount -l "$0" 2>/dev/null; do :; done', dataDir]);
  }
}

async function main(options: StorageLabOptions) {
  // Leaders stay where a loss leaves them, and a follower may wait behind a backlog for as long as Kafka ships it.
  const brokerSettings = { 'replica.lag.time.max.ms': '30000', 'auto.leader.rebalance.enable': 'false' };
  const lab = await startLab({ capBytesPerSecond: [null, null, null], brokerSettings });
  console.log(JSON.stringify(await measure(lab, options).finally(() => lab.stop())));
  process.exit(0);
}

if (require.main === module) {
  void main(JSON.parse(process.argv[2]));
}
