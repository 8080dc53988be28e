import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startLab } from '../../src/lab/lab';
import { runCli, tempFolder } from '../support/cli';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { changed } from '../support/secured';
import { withAdmin } from '../support/staging';
import { openTerminal } from '../support/terminal';

let lab;
beforeAll(async () => (lab = await startLab({ brokers: 1, combined: true, secured: true })));
afterAll(() => lab?.stop());

test('init logs in, writes no secret, and offers the cluster only when told so in words', async () => {
  const cwd = tempFolder();
  const client = lab.secured.clients['SCRAM-SHA-512'];
  const wrong = changed(client, { 'sasl.jaas.config': 'Module required username="headroom" password="hunter22";' });
  const flags = ['--bootstrap', client.bootstrap.join(), '--client-properties', client.clientProperties];
  const listTopics = () => withAdmin(lab, async (admin) => (await admin.listTopics()).sort());
  const topics = await listTopics();

  const first = openTerminal(['init', '--name', 'staging'], cwd);
  await first.answer('Prometheus', '\r');
  await first.answer('exporter', `${lab.exporters}\r`);
  await first.answer('host:port', `${client.bootstrap}\r${wrong.clientProperties}\r`);
  await first.answer('Try again', `${client.bootstrap}\r${client.clientProperties}\r`);
  await first.answer('allow load tests', 'Test cluster\r');
  expect(await first.exitCode).toBe(0);

  const second = openTerminal(['init', '--add', '--name', 'production', ...flags], cwd);
  await second.answer('Prometheus', `\r${lab.exporters}\r`);
  await second.answer('allow load tests', 'yes\r');
  await second.answer('like these (staging)', 'staging\r');
  expect(await second.exitCode).toBe(0);

  const init = (name, exporters) =>
    runCli(['init', '--add', '--json', '--name', name, '--exporters', `${exporters}`, ...flags], { cwd });
  const stranger = await servePage(new ScriptedBroker());
  const mixed = await init('mixed', [...lab.exporters, stranger.url]).finally(stranger.close);
  expect(mixed.json.error.code).toBe('brokers-differ');
  expect((await init('scripted', lab.exporters)).json).toMatchObject({
    clusterId: lab.clusterId,
    allowsLoadTests: false,
  });

  const text = readFileSync(join(cwd, 'kafka-headroom.yaml'), 'utf8');
  const watched = { ...client, metrics: { exporters: lab.exporters } };
  expect(parse(text).clusters).toEqual({
    staging: { ...watched, allowLoadTests: lab.clusterId },
    production: { ...watched, limit: { from: 'staging' } },
    scripted: watched,
  });
  expect(text + first.screen()).not.toMatch(new RegExp(`hunter22|${lab.secured.password}`));
  expect(await listTopics()).toEqual(topics);
  expect(await runCli(['check', 'production', '--window', '2s'], { cwd })).toMatchObject({ exitCode: 0 });
});
