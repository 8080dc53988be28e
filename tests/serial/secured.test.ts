import { startLab } from '../../src/lab/lab';
import { createGenerator } from '../../src/runner/workers/generator';
import { delivery, loadSpec, observe } from '../support/load';
import { changed, connectionFor } from '../support/secured';
import { stage, withAdmin } from '../support/staging';

let lab, generator;
beforeAll(async () => {
  const brokerSettings = { 'connections.max.reauth.ms': '3000' };
  lab = await startLab({ brokers: 1, combined: true, secured: true, brokerSettings });
  generator = createGenerator({ workers: 1 });
});
afterAll(() => Promise.all([generator?.close(), lab?.stop()]));

test('load with SCRAM over TLS outlasts its logins, and a wrong password is named', async () => {
  const client = lab.secured.clients['SCRAM-SHA-512'];
  await withAdmin(lab, (admin) => admin.createTopics({ waitForLeaders: false, topics: [{ topic: 'load' }] }));
  const load = await generator.start(loadSpec([], { kafka: connectionFor(client), groups: ['readers'] }));
  const observation = await observe(load, 7);
  const totals = await load.stop();

  expect(observation).toMatchObject({ lostConnections: 0, errors: [] });
  expect(delivery(observation)[0]).toBeGreaterThan(0.9);
  expect(totals.readMessages / totals.acknowledgedMessages).toBeGreaterThan(0.9);

  const wrong = changed(client, { 'sasl.jaas.config': 'Module required username="headroom" password="hunter22";' });
  const { exitCode, json, stdout, stderr } = await stage(lab, wrong).run('load staging --rate 1MB/s --duration 10s');
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { code: 'wrong-credentials' } });
  expect(stdout + stderr).not.toContain('hunter22');
});
