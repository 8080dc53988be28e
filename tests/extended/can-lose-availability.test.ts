/** Whether a broker can go, by the replicas alone. The tests run in order. */
import { startLab } from '../../src/lab/lab';
import { eventually } from '../support/eventually';
import { codesOf, createTopics, watchLab } from '../support/loss-lab';
import { withAdmin } from '../support/staging';

const AVAILABILITY = 'can-lose production --skip-load --window 2s';

describe('three brokers whose controller is apart', () => {
  let lab;
  const excusing = () => watchLab(lab, { topicsThatMayGoOffline: ['tmp-*'] });

  beforeAll(async () => {
    // The session is long so that a crashed broker is still listed when the command asks.
    lab = await startLab({ brokerSettings: { 'broker.session.timeout.ms': '20000' } });
    await createTopics(lab, { orders: [{ replicas: [1, 2, 3] }], 'tmp-scratch': [{ replicas: [2] }] }, 1);
  });

  afterAll(() => lab?.stop());

  it('cannot lose the only replica of a topic, unless the config lets that go offline', async () => {
    const refused = await watchLab(lab).run(AVAILABILITY);
    expect(refused).toMatchObject({
      exitCode: 1,
      json: { verdict: 'no', lost: ['broker 2'], partitions: { offline: 1, examples: ['tmp-scratch-0'] } },
    });
    expect(codesOf(refused.json)).toEqual(['partitions-offline']);
    expect(await excusing().run(AVAILABILITY)).toMatchObject({ exitCode: 0, json: { objections: [] } });
  });

  it('gets no yes just after another broker has crashed, while Kafka still lists it', async () => {
    await lab.stopBroker(3, { kill: true });
    const { exitCode, json } = await excusing().run(`${AVAILABILITY} --brokers 1`);
    expect([exitCode, json.brokers.map(({ id }) => id)]).toEqual([1, [1, 2, 3]]);
    expect(codesOf(json)).toContain('broker-unreachable');
  });

  it('could spare a second broker once the crashed one is fenced, but a rolling restart waits for it', async () => {
    await eventually(async () => {
      const { brokers } = await withAdmin({ bootstrap: lab.bootstrap.slice(0, 1) }, (admin) => admin.describeCluster());
      expect(brokers).toHaveLength(2);
    });
    const { run } = excusing();
    const { exitCode, json } = await run(`${AVAILABILITY} --brokers 1 --wait 6s`);
    expect([exitCode, codesOf(json)]).toEqual([1, ['broker-down']]);
    expect(await run(`${AVAILABILITY} --brokers 1`)).toMatchObject({ exitCode: 0 });
  });
});
