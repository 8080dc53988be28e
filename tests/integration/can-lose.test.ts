/** `can-lose` through the built command, on states that real brokers cannot be put in cheaply. */
import { runCli, spawnCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { codesOf, writeLimit } from '../support/loss-lab';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';

const stops: Array<() => unknown> = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

/** Brokers that each take 10,000 messages a second, which is a quarter of their limit. */
async function startCluster({ count = 3, orders = {}, ...changes } = {}) {
  const kafka = await startFakeKafka({
    brokers: count,
    topics: {
      orders: { partitions: count, minIsr: 2, messagesPerSecond: 6000, ...orders },
      clicks: { partitions: count, minIsr: 2, messagesPerSecond: 4000 },
    },
  });
  const brokers = Array.from({ length: count }, () => new ScriptedBroker());
  const pages = await Promise.all(brokers.map(servePage));
  stops.push(kafka.stop, ...pages.map(({ close }) => close));
  const production = {
    bootstrap: kafka.bootstrap,
    metrics: { exporters: pages.map(({ url }) => url) },
    brokerIds: Object.fromEntries(pages.map(({ host }, index) => [host, index + 1])),
    limit: writeLimit(40_000),
    watch: { interval: '500ms', window: '2s' },
    ...changes,
  };
  const config = writeConfig({ clusters: { production } });
  const argsOf = (flags) => [
    ...`can-lose production --window 2s --json ${flags}`.trim().split(' '),
    '--config',
    config,
  ];
  return {
    kafka,
    brokers,
    config,
    ask: (flags = '') => runCli(argsOf(flags)),
    start: (flags) => spawnCli(argsOf(flags)),
  };
}

const outcomeOf = ({ exitCode, json }) => [exitCode, json.verdict, codesOf(json)];
const votersWith = (lagMs) => ({ leader: 1, voters: [1, 2, 3].map((id) => ({ id, lagMs: id === 3 ? lagMs : 0 })) });

it('does not wait for a Confluent observer, as it does for any other replica that is out of sync', async () => {
  const { kafka, ask } = await startCluster({ count: 4, orders: { replicationFactor: 4, observers: 1 } });
  kafka.topics.orders.partitions.forEach((partition) => partition.isr.pop());
  expect(outcomeOf(await ask())).toEqual([0, 'yes', []]);
  kafka.topics.orders.observers = 0;
  expect(outcomeOf(await ask())).toEqual([1, 'unknown', ['catching-up']]);
});

it('says no while a node recovers its logs', async () => {
  const { brokers, ask } = await startCluster();
  brokers[2].set({ extra: 'kafka_server_kafkaserver_brokerstate 2' });
  expect(outcomeOf(await ask('--brokers 1'))).toEqual([1, 'no', ['log-recovery']]);
});

it('can lose the voter that lags, and no other', async () => {
  const { kafka, ask } = await startCluster();
  kafka.cluster.quorum = votersWith(5000);
  expect((await Promise.all([ask('--brokers 2'), ask('--brokers 3')])).map(outcomeOf)).toEqual([
    [1, 'no', ['quorum-lost']],
    [0, 'yes', []],
  ]);
});

it('needs no limit once the load is skipped, on the command line and in the API', async () => {
  const { config, ask } = await startCluster({ limit: undefined });
  const runner = await startServe(config);
  stops.push(runner.stop);
  expect((await Promise.all([ask(), ask('--skip-load')])).map(outcomeOf)).toEqual([
    [1, 'unknown', ['no-limit']],
    [0, 'yes', []],
  ]);
  const anyOne = async (more = {}) =>
    (await runner.api.call('canLose', { cluster: 'production', ...more })).outcomes[0];
  expect(await anyOne({ skipLoad: 'true' })).toMatchObject({ verdict: 'yes', capacity: 'unknown' });
  expect(codesOf(await anyOne())).toEqual(['no-limit']);
});

describe('--wait', () => {
  it('ends only when a yes has held for two windows since the last no', async () => {
    const { kafka, start } = await startCluster();
    const { output, done } = start('--brokers 2 --wait 2m');
    // It prints a line whenever the answer changes.
    const waitForLines = (count) => eventually(() => expect(output.stderr.split('\n').length).toBeGreaterThan(count));
    await waitForLines(1);
    kafka.cluster.quorum = votersWith(5000);
    await waitForLines(2);
    kafka.cluster.quorum = votersWith(0);
    const mendedAtMs = performance.now();
    expect(outcomeOf(await done)).toEqual([0, 'yes', []]);
    expect(performance.now() - mendedAtMs).toBeGreaterThan(4000);
  });

  it('gives the last answer when the time is up', async () => {
    const { kafka, ask } = await startCluster();
    kafka.cluster.quorum = votersWith(5000);
    const startMs = performance.now();
    expect(outcomeOf(await ask('--brokers 2 --wait 4s'))).toEqual([1, 'no', ['quorum-lost']]);
    expect(performance.now() - startMs).toBeGreaterThan(4000);
  });

  it('does not wait without bootstrap, since no yes can come', async () => {
    const { ask } = await startCluster({ bootstrap: undefined });
    expect(outcomeOf(await ask('--wait 1h'))).toEqual([1, 'unknown', ['no-bootstrap']]);
  });

  it.each(['soon', '-5s', '', '5 parsecs'])('refuses "%s"', async (text) => {
    const { config } = await startCluster();
    const result = await runCli(['can-lose', 'production', `--wait=${text}`, '--config', config, '--json']);
    expect(result).toMatchObject({ exitCode: 2, json: { error: { code: 'bad-usage' } } });
  });
});
