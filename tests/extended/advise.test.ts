/** The scripts that `advise` writes, run with Kafka's own tools on real brokers, against what it predicted. */
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigResourceTypes } from 'kafkajs';
import { sum } from '../../src/core/base/statistics';
import { type Lab, startLab } from '../../src/lab/lab';
import { tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { createTopics, startSender, type Topics, watchLab, writeLimit } from '../support/loss-lab';
import { withAdmin } from '../support/staging';

const RACKS = ['a', 'a', 'b', 'b'];
const LIMIT_MESSAGES = 1000;
const MINUTES = 60_000;

/** Broker 1 leads 130% of its limit, and one choice of leaders gives every broker 60%. */
const TOPICS: Topics = {
  orders: [
    { replicas: [1, 3], messagesPerSecond: 400 },
    { replicas: [1, 4], messagesPerSecond: 300 },
    { replicas: [1, 3], messagesPerSecond: 250 },
    { replicas: [1, 4], messagesPerSecond: 200 },
    { replicas: [1, 3], messagesPerSecond: 150 },
    { replicas: [3, 2], messagesPerSecond: 350 },
    { replicas: [3, 2], messagesPerSecond: 200 },
    { replicas: [4, 2], messagesPerSecond: 200 },
    { replicas: [4, 2], messagesPerSecond: 150 },
    { replicas: [2, 4], messagesPerSecond: 150 },
    { replicas: [2, 3], messagesPerSecond: 50 },
  ],
};

const TOOLS = {
  'kafka-reassign-partitions': 'org.apache.kafka.tools.reassign.ReassignPartitionsCommand',
  'kafka-leader-election': 'org.apache.kafka.tools.LeaderElectionCommand',
  'kafka-configs': 'org.apache.kafka.tools.ConfigCommand',
  'kafka-topics': 'org.apache.kafka.tools.TopicCommand',
};
const LIGHT_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

let lab: Lab;
let sender: Awaited<ReturnType<typeof startSender>>;
let production: ReturnType<typeof watchLab>;
const bin = tempFolder();

beforeAll(async () => {
  const brokerSettings = { 'auto.leader.rebalance.enable': 'false', 'replica.lag.time.max.ms': '30000' };
  lab = await startLab({ brokers: 4, racks: RACKS, brokerSettings });
  for (const [name, main] of Object.entries(TOOLS)) {
    const line = `exec java ${LIGHT_JVM.join(' ')} -Dorg.slf4j.simpleLogger.defaultLogLevel=error -cp '${lab.classPath}' ${main} "$@"`;
    writeFileSync(join(bin, `${name}.sh`), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
  writeFileSync(join(bin, 'client.properties'), 'client.id=operator\n');
  await createTopics(lab, TOPICS, 1);
  sender = await startSender(lab, TOPICS);
  production = watchLab(lab, { limit: writeLimit(LIMIT_MESSAGES) });
}, 4 * MINUTES);

afterAll(async () => {
  await sender?.stop();
  await lab?.stop();
});

function runScript(folder: string, name: string) {
  const env = {
    ...process.env,
    PATH: `${bin}:${process.env.PATH}`,
    BOOTSTRAP: lab.bootstrap[0],
    COMMAND_CONFIG: join(bin, 'client.properties'),
  };
  return new Promise<{ isDone: boolean; output: string }>((resolve) =>
    execFile('sh', [join(folder, name)], { env }, (error, stdout, stderr) =>
      resolve({ isDone: !error, output: stdout + stderr }),
    ),
  );
}

async function carryOut(folder: string, name: string): Promise<void> {
  const { isDone, output } = await runScript(folder, name);
  expect(isDone ? 'done' : output).toBe('done');
}

async function advise(flags = '') {
  const folder = tempFolder();
  const { json } = await production.run(`advise production --output ${folder}${flags}`);
  console.error(
    json.summary,
    json.steps?.map(({ summary }) => summary),
    json.problems,
  );
  return { folder, advice: json };
}

async function measure(): Promise<number[]> {
  const { json } = await production.run('check production');
  return json.brokers.map(({ utilization }) => utilization.binding.value);
}

const onFirst = () => ({ ...lab, bootstrap: lab.bootstrap.slice(0, 1) });

const readPlacements = () =>
  withAdmin(onFirst(), async (admin) => {
    const { topics } = await admin.fetchTopicMetadata({ topics: (await admin.listTopics()).sort() });
    return topics.flatMap(({ name, partitions }) =>
      partitions
        .sort((a, b) => a.partitionId - b.partitionId)
        .map(({ partitionId, leader, replicas }) => ({ name, partitionId, leader, replicas })),
    );
  });

const readThrottles = () =>
  withAdmin(onFirst(), async (admin) => {
    const resources = [
      { type: ConfigResourceTypes.TOPIC, name: 'orders' },
      { type: ConfigResourceTypes.BROKER, name: '1' },
    ];
    const { resources: found } = await admin.describeConfigs({ resources, includeSynonyms: false });
    const entries = found.flatMap(({ configEntries }) => configEntries);
    return entries.filter(
      ({ configName, configValue, isDefault }) => configName.includes('throttled') && configValue && !isDefault,
    );
  });

test(
  'moved leaders land within 10% of the prediction and 5% of the mean, and the plan is then stale until it is undone',
  async () => {
    await sender.waitUntilSteady();
    const placements = await readPlacements();
    const { folder, advice } = await advise();
    expect([advice.outcome, advice.steps.map(({ kind }) => kind), advice.bytesMoved]).toEqual([
      'enough',
      ['move-leaders'],
      0,
    ]);

    await carryOut(folder, 'apply.sh');
    await sender.waitUntilSteady();
    const measured = await measure();
    const [busiest, mean] = [Math.max(...measured), sum(measured) / measured.length];
    console.error({ before: advice.before.ratio, predicted: advice.after.ratio, busiest, mean });
    expect(Math.abs(busiest / advice.after.ratio - 1)).toBeLessThan(0.1);
    expect(busiest / mean).toBeLessThan(1.05);

    expect(await runScript(folder, 'apply.sh')).toEqual({
      isDone: false,
      output: expect.stringContaining('Run advise again'),
    });
    await carryOut(folder, 'undo.sh');
    await eventually(async () => expect(await readPlacements()).toEqual(placements));
    await carryOut(folder, 'apply.sh');
  },
  5 * MINUTES,
);

test(
  "a quota brings the brokers under the line, whatever the client's name, and undoing it gives the old one back",
  async () => {
    const clientId = `it's a "flood" $(exit)`;
    const configs = (...args: string[]) =>
      lab.runTool(
        TOOLS['kafka-configs'],
        ['--bootstrap-server', lab.bootstrap[0], '--entity-type', 'clients', ...args],
        { jvmArgs: LIGHT_JVM },
      );
    await configs('--entity-name', clientId, '--alter', '--add-config', 'producer_byte_rate=123456789');
    await createTopics(lab, { flood: [1, 2, 3, 4].map((id) => ({ replicas: [id, ((id + 1) % 4) + 1] })) }, 1);
    const stop = new AbortController();
    const properties = [
      `bootstrap.servers=${lab.bootstrap[0]}`,
      `client.id=${clientId}`,
      'buffer.memory=1000000',
      'linger.ms=20',
    ];
    const flags = ['--topic', 'flood', '--num-records', '1000000', '--record-size', '1000', '--throughput', '3200'];
    const flood = lab
      .runTool('org.apache.kafka.tools.ProducerPerformance', [...flags, '--producer-props', ...properties], {
        ...{ jvmArgs: LIGHT_JVM, signal: stop.signal, timeoutMs: 4 * MINUTES },
      })
      .catch(() => undefined);
    try {
      await eventually(async () => expect(Math.min(...(await measure()))).toBeGreaterThan(0.95), MINUTES);
      const { folder, advice } = await advise();
      expect(advice.outcome).toBe('enough');
      expect(advice.steps.at(-1).quota).toMatchObject({ clientId, name: 'producer_byte_rate' });

      await carryOut(folder, 'apply.sh');
      // Kafka first makes the client pay for the seconds before the quota, by a pause. The figure is taken after that.
      await eventually(async () => expect(Math.min(...(await measure()))).toBeGreaterThan(0.65), 2 * MINUTES);
      const { json } = await production.run('check production --window 30s');
      const busiest = Math.max(...json.brokers.map(({ utilization }) => utilization.binding.value));
      console.error({ before: advice.before.ratio, predicted: advice.after.ratio, busiest });
      expect(busiest).toBeLessThan(advice.line);
      expect(Math.abs(busiest / advice.after.ratio - 1)).toBeLessThan(0.1);

      await carryOut(folder, 'undo.sh');
      expect((await configs('--entity-name', clientId, '--describe')).stdout).toContain(
        'producer_byte_rate=1.23456789E8',
      );
    } finally {
      stop.abort();
      await flood;
    }
  },
  6 * MINUTES,
);

test.each([
  ['that is running', 4],
  ['that is down', 3],
])(
  'a drain empties a broker %s, keeps both racks in every partition, and leaves no throttle',
  async (_, id) => {
    production = watchLab(lab, { limit: writeLimit(15 * LIMIT_MESSAGES) });
    if (id === 3) {
      await lab.stopBroker(id);
    }
    await sender.waitUntilSteady();
    const before = await readPlacements();
    const { folder, advice } = await advise(` --drain ${id}`);
    expect(advice.steps.at(-1).kind).toBe('move-replicas');

    const startMs = performance.now();
    await carryOut(folder, 'apply.sh');
    console.error({
      bytes: advice.bytesMoved,
      predicted: advice.seconds,
      wholeScript: (performance.now() - startMs) / 1000,
    });
    const shapesOf = (placements: typeof before) =>
      placements.map(({ replicas }) => [replicas.length, new Set(replicas.map((each) => RACKS[each - 1])).size]);
    await eventually(async () => {
      const after = await readPlacements();
      expect(after.filter(({ replicas }) => replicas.includes(id))).toEqual([]);
      expect(shapesOf(after)).toEqual(shapesOf(before));
      expect(await readThrottles()).toEqual([]);
    });
  },
  6 * MINUTES,
);
