/** Losses that look harmless by the replica counts or the mean load, and are not. */
import { startLab } from '../../src/lab/lab';
import { eventually } from '../support/eventually';
import { codesOf, compareWithMeasured, createTopics, startSender, watchLab, writeLimit } from '../support/loss-lab';
import { startServe, valueOn } from '../support/serve';

const AVAILABILITY = 'can-lose production --skip-load --window 2s';

describe('three combined nodes with a minimum ISR of 1', () => {
  // Broker 2 has 800 messages a second. It would have 1,100 with a quarter of broker 1's, and has 1,880 in truth.
  const TOPICS = {
    keyed: [
      { replicas: [1, 2, 3], messagesPerSecond: 1080 },
      ...Array(3).fill({ replicas: [1, 3, 2], messagesPerSecond: 40 }),
    ],
    other: [
      { replicas: [2, 3, 1], messagesPerSecond: 800 },
      { replicas: [3, 2, 1], messagesPerSecond: 300 },
    ],
  };
  const LIMIT_MESSAGES_PER_SECOND = 1880 / 1.06;
  let lab, sender, runner;

  beforeAll(async () => {
    lab = await startLab({ combined: true });
    await createTopics(lab, TOPICS, 1);
    sender = await startSender(lab, TOPICS);
    await sender.waitUntilSteady();
  });

  afterAll(async () => {
    await runner?.stop();
    await sender?.stop();
    await lab?.stop();
  });

  it("can lose one, but two take the controllers' majority along", async () => {
    const { run } = watchLab(lab);
    const two = await run(`${AVAILABILITY} --brokers 1,2`);
    expect(two).toMatchObject({ exitCode: 1, json: { verdict: 'no', partitions: { offline: 0, underMinIsr: 0 } } });
    expect(codesOf(two.json)).toEqual(['quorum-lost']);
    expect(await run(AVAILABILITY)).toMatchObject({ exitCode: 0, json: { verdict: 'yes', objections: [] } });
  });

  it('cannot lose the leader of a hot partition, by every answer, and the real loss bears that out', async () => {
    const watch = { interval: '2s', window: '10s' };
    const { config, run } = watchLab(lab, { limit: writeLimit(LIMIT_MESSAGES_PER_SECOND), watch });
    runner = await startServe(config);
    await sender.waitUntilSteady();
    const [asked, checked] = await Promise.all([run('can-lose production --brokers 1'), run('check production')]);

    const [survivor] = asked.json.survivors;
    expect(asked).toMatchObject({ exitCode: 1, json: { verdict: 'no', capacity: 'no' } });
    expect([codesOf(asked.json), survivor.id]).toEqual([['survivor-near-limit'], 2]);
    expect(asked.json.outcomes[1]).toMatchObject({ scenario: 'any-one', verdict: 'no', lost: ['broker 1'] });

    const refusal = { state: 'low-headroom', canLoseBroker: { verdict: 'no', capacity: 'no' }, brokersItCanLose: 0 };
    expect(checked).toMatchObject({ exitCode: 1, json: refusal });
    await eventually(async () => expect((await runner.status('production')).window.observedSeconds).toBeGreaterThan(8));
    expect(await runner.status('production')).toMatchObject(refusal);
    const page = await runner.metrics();
    const shown = (name, labels = {}) =>
      valueOn(page, `kafka_headroom_${name}`, { kafka_cluster: 'production', ...labels });
    expect(shown('loss_info', { scenario: 'any-one', verdict: 'no', code: 'survivor-near-limit' })).toBe(1);
    expect([shown('broker_loss_refused'), shown('losable_brokers')]).toEqual([1, 0]);
    expect(Math.abs(shown('utilization_after_broker_loss_ratio') / survivor.after.value - 1)).toBeLessThan(0.1);
    await runner.stop();

    await lab.stopBroker(1);
    await sender.waitUntilSteady();
    const compared = compareWithMeasured(lab, asked.json.survivors, (await run('check production')).json);
    console.info(compared);
    expect(compared[0].measured).toBeGreaterThan(asked.json.threshold);
    expect(compared.filter(({ error }) => !(error < 0.1))).toEqual([]);
  });
});
