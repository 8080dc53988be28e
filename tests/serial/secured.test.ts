import { startLab } from '../../src/lab/lab';
import { createGenerator } from '../../src/runner/testing/fleet/generator';
import { loadSpec, until } from '../support/load';
import { changed, connectionFor } from '../support/secured';
import { stage, withAdmin } from '../support/staging';

const LOGIN_SECONDS = 20;

let lab, generator;
beforeAll(async () => {
  // A login is renewed with 30% of its time left, and a stall longer than that would rightly cost the connection.
  const brokerSettings = { 'connections.max.reauth.ms': `${LOGIN_SECONDS * 1000}` };
  lab = await startLab({ brokers: 1, combined: true, secured: true, brokerSettings });
  generator = createGenerator({ workers: 1 });
});
afterAll(() => Promise.all([generator?.close(), lab?.stop()]));

test('load with SCRAM over TLS outlasts its logins, and a wrong password is named', async () => {
  const client = lab.secured.clients['SCRAM-SHA-512'];
  await withAdmin(lab, (admin) => admin.createTopics({ waitForLeaders: false, topics: [{ topic: 'load' }] }));
  const load = await generator.start(loadSpec([], { kafka: connectionFor(client), groups: ['readers'] }));
  load.beginObservation();
  // At 2,000 a second, the last of these were due after the first login had run out.
  await until(() => load.progress().readMessages > (LOGIN_SECONDS + 2) * 2000, 55);
  const observation = await load.endObservation();
  await load.stop();

  expect(observation).toMatchObject({ lostConnections: 0, errors: [] });

  const wrong = changed(client, { 'sasl.jaas.config': 'Module required username="headroom" password="hunter22";' });
  const { exitCode, json, stdout, stderr } = await stage(lab, wrong).run('load staging --rate 1MB/s --duration 10s');
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { code: 'wrong-credentials' } });
  expect(stdout + stderr).not.toContain('hunter22');
});
