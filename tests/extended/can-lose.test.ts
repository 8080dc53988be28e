/** A prediction held against a real loss, and then two rolling restarts: by waiting, and by the order of --rolling. The tests run in order. */
import { Partitioners } from 'kafkajs';
import { createKafka } from '../../src/kafka/client';
import { startLab } from '../../src/lab/lab';
import { eventually } from '../support/eventually';
import {
  codesOf,
  compareWithMeasured,
  createTopics,
  MESSAGE_BYTES,
  startSender,
  waitUntilInSync,
  watchLab,
  writeLimit,
} from '../support/loss-lab';
import { startServe, valueOn } from '../support/serve';
import { cappedLimit, CAP_BYTES_PER_SECOND } from '../support/staging';

const LIMIT = cappedLimit(0);

/** Every order of three replicas, so that each broker's traffic passes to both others alike. */
const ORDERS = ['123', '132', '213', '231', '312', '321'].map((ids) => [...ids].map(Number));
const TOPICS = { even: ORDERS.map((replicas) => ({ replicas, messagesPerSecond: 400 })) };

let lab, sender, limit, watched;

beforeAll(async () => {
  // Leaders move back only when the test says so.
  const brokerSettings = { 'auto.leader.rebalance.enable': 'false' };
  lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND, racks: ['a', 'a', 'b'], brokerSettings });
  await createTopics(lab, TOPICS, 2);
  sender = await startSender(lab, TOPICS);
  const ceilings = { bytesOut: { perSecond: CAP_BYTES_PER_SECOND, bound: 'measured' } };
  limit = writeLimit(LIMIT / MESSAGE_BYTES, { ceilings });
  watched = watchLab(lab, { limit, watch: { interval: '1s', window: '5s' } });
  await sender.waitUntilSteady();
});

afterAll(async () => {
  await sender?.stop();
  await lab?.stop();
});

async function electPreferredLeaders() {
  const args = ['--bootstrap-server', lab.bootstrap[0], '--election-type', 'preferred', '--all-topic-partitions'];
  expect(await lab.runTool('org.apache.kafka.tools.LeaderElectionCommand', args)).toMatchObject({ exitCode: 0 });
}

test('the largest rack cannot go, and /metrics says so', async () => {
  const runner = await startServe(watched.config);
  try {
    const { exitCode, json } = await watched.run('can-lose production --scenario largest-rack');
    expect([exitCode, json]).toMatchObject([1, { verdict: 'no', lost: ['broker 1', 'broker 2'] }]);
    expect(codesOf(json)).toContain('under-min-isr');

    await eventually(async () => expect((await runner.status('production')).window.observedSeconds).toBeGreaterThan(4));
    const page = await runner.metrics();
    const shown = (name, labels = {}) =>
      valueOn(page, `kafka_headroom_${name}`, { kafka_cluster: 'production', ...labels });
    expect(shown('loss_info', { scenario: 'largest-rack', verdict: 'no', code: 'under-min-isr' })).toBe(1);
    expect([shown('rack_loss_refused'), shown('broker_loss_refused'), shown('losable_brokers')]).toEqual([1, 0, 1]);
    expect(shown('resource_after_rack_loss_ratio')).toBeGreaterThan(0.9 * json.survivors[0].after.value);
  } finally {
    await runner.stop();
  }
});

test('with even load, the prediction is within 10% of what each survivor carries once the broker is stopped', async () => {
  await sender.waitUntilSteady();
  const [asked, unmatched] = await Promise.all([
    watched.run('can-lose production --brokers 3'),
    watchLab(lab, { limit, brokerIds: {} }).run('can-lose production --brokers 3'),
  ]);
  expect(asked).toMatchObject({ exitCode: 0, json: { verdict: 'yes', objections: [] } });
  expect(unmatched).toMatchObject({ exitCode: 0, json: { survivors: [{ isWorstCase: true }, { isWorstCase: true }] } });

  await lab.stopBroker(3);
  await sender.waitUntilSteady();
  const compared = compareWithMeasured(lab, asked.json.survivors, (await watched.run('check production')).json);
  console.info(compared);
  expect(compared.map(({ error }) => error < 0.1)).toEqual([true, true]);
});

describe('waiting to restart the next broker', () => {
  const next = (wait) => `can-lose production --brokers 1 --window 4s --wait ${wait}`;

  async function expectTimeUp(...codes) {
    const { exitCode, json } = await watched.run(next('10s'));
    expect([exitCode, codesOf(json)]).toEqual([1, expect.arrayContaining(codes)]);
    return json;
  }

  it('runs out of time while the last one is down', async () => {
    expect(await expectTimeUp('under-min-isr', 'broker-down')).toMatchObject({ verdict: 'no' });
  });

  it('runs out of time while it catches up', async () => {
    // The leaders can send little more than their other follower needs.
    await Promise.all([1, 2].map((id) => lab.setCap(id, 1.6e6)));
    await lab.startBroker(3);
    await expectTimeUp('under-min-isr', 'catching-up');
  });

  it('runs out of time while it is in sync, but lacks its leaders', async () => {
    await Promise.all([1, 2].map((id) => lab.setCap(id, null)));
    await waitUntilInSync(lab);
    await sender.waitUntilSteady();
    expect(codesOf(await expectTimeUp())).toEqual(['leaders-not-back']);
  });

  it('ends in a yes after a preferred election', async () => {
    const waiting = watched.start(next('2m'));
    await eventually(() => expect(waiting.output.stderr).not.toBe(''));
    expect(waiting.child.exitCode).toBeNull();
    await electPreferredLeaders();
    expect(await waiting.done).toMatchObject({ exitCode: 0, json: { verdict: 'yes' } });
  });
});

describe('following the order of --rolling, on four brokers of which two share a rack', () => {
  /** A replica in each rack, with every broker first and second as often as its rack's others. */
  const lists = [1, 2].flatMap((id) => ORDERS.map((order) => order.map((place) => [id, 3, 4][place - 1])));
  const topics = { racked: lists.map((replicas) => ({ replicas, messagesPerSecond: 100 })) };
  let producer;

  beforeAll(async () => {
    await sender.stop();
    await lab.stop();
    [lab, sender] = [];
    const brokerSettings = { 'auto.leader.rebalance.enable': 'false' };
    lab = await startLab({ brokers: 4, racks: ['a', 'a', 'b', 'c'], brokerSettings });
    await createTopics(lab, topics, 2);
    sender = await startSender(lab, topics);
    watched = watchLab(lab, { limit: writeLimit(1000) });
    producer = createKafka(lab).producer({ createPartitioner: Partitioners.DefaultPartitioner, metadataMaxAge: 500 });
    await producer.connect();
    await sender.waitUntilSteady();
  });
  afterAll(() => producer?.disconnect());

  it('keeps every partition writable and every survivor under the line, at each step', async () => {
    const { exitCode, json } = await watched.run('can-lose production --rolling');
    expect([exitCode, json.steps.map(({ brokers }) => brokers)]).toEqual([0, [['1', '2'], ['3'], ['4']]]);

    for (const { brokers } of json.steps) {
      const gate = await watched.run(`can-lose production --brokers ${brokers} --window 6s --wait 2m`);
      expect(gate).toMatchObject({ exitCode: 0, json: { verdict: 'yes' } });
      await Promise.all(brokers.map((id) => lab.stopBroker(Number(id))));
      await sender.waitUntilSteady();

      const messages = lists.map((_, partition) => ({ partition, value: 'written with acks=all' }));
      const written = await producer.send({ topic: 'racked', acks: -1, messages });
      expect(written.map(({ errorCode }) => errorCode)).toEqual(lists.map(() => 0));
      const compared = compareWithMeasured(lab, gate.json.survivors, (await watched.run('check production')).json);
      console.info(compared);
      expect(compared.filter(({ error, measured }) => error > 0.1 || measured > 0.95)).toEqual([]);

      await Promise.all(brokers.map((id) => lab.startBroker(Number(id))));
      await waitUntilInSync(lab);
      await electPreferredLeaders();
    }
  }, 900_000);
});
