import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { runCli, writeConfig } from '../support/cli';
import { failure } from '../support/failure';
import { limitFile } from '../support/faults/watching';

test('it passes a good config without its secrets, and reaches and writes nothing', async () => {
  const connections = jest.fn((socket) => socket.destroy());
  const listener = createServer(connections).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const server = { url: `http://127.0.0.1:${listener.address().port}`, close: () => listener.close() };
  const path = writeConfig({
    api: { token: '${API_TOKEN}', tls: { certFile: 'tls.crt', keyFile: 'tls.key' } },
    history: { prometheus: { url: '${THANOS_URL}' } },
    clusters: {
      staging: { bootstrap: new URL(server.url).host, allowLoadTests: '${ID}', metrics: { exporters: [server.url] } },
      production: {
        metrics: { prometheus: { url: server.url, selector: '{job="kafka"}', bearerTokenFile: '${SLIP}' } },
        limit: limitFile(),
      },
    },
  });
  const env = { SLIP: 'swordfish' };
  const [json, text] = await Promise.all([
    runCli(['validate', '--config', path, '--json'], { env }),
    runCli(['validate', path], { env }),
  ]).finally(server.close);
  expect([json.exitCode, text.exitCode]).toEqual([0, 0]);
  expect(json.json).toEqual({
    file: path,
    clusters: ['staging', 'production'],
    offeredForLoadTests: ['staging'],
    unsetVariables: ['API_TOKEN', 'THANOS_URL', 'ID'],
    keysWithoutFile: ['clusters.production.metrics.prometheus.bearerTokenFile', 'api.tls.certFile', 'api.tls.keyFile'],
  });
  expect(text.stdout).toContain('THANOS_URL');
  expect(text.stdout).not.toContain('swordfish');
  expect([connections.mock.calls, readdirSync(dirname(path))]).toEqual([[], ['kafka-headroom.yaml']]);
});

const a = { metrics: { exporters: ['${URL}'] } };
const urls = ['http://a:1', 'http://b:1'];

test.each([
  ['a limit from nowhere', { clusters: { a: { ...a, limit: { from: 'b' } } } }, failure('bad-config', 'line 7', '"b"')],
  ['a bad limit file', { clusters: { a: { ...a, limit: limitFile({ points: [] }) } } }, failure('bad-limit-file')],
  [
    'one token for two callers',
    { api: { token: '${T}', scripts: { ci: { role: 'Admin', token: '${T}' } } }, clusters: { a } },
    failure('bad-config', 'api.scripts.ci'),
  ],
  ['replicas without a token', { replicas: { urls }, clusters: { a } }, failure('bad-config', 'api.token')],
])('it exits with 2 for %s', async (_, config, error) => {
  expect(await runCli(['validate', writeConfig(config), '--json'])).toMatchObject({ exitCode: 2, json: { error } });
});
