import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROUTES } from '../../src/core/api/routes';
import { openStore } from '../../src/runner/store/store';
import { apiAt, asGrafanaUser } from '../support/api';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { naming } from '../support/failure';
import { startProxy } from '../support/proxy-only';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { newRun, searchedLimit } from '../support/stored-samples';

const TOKEN = 'secret-of-grafana';
const cluster = 'staging';
const order = { cluster, request: { kind: 'search' } };

// Written out, so that a slip in the route table fails here: the least role, an input, and what the route then answers.
const CASES = {
  me: ['Viewer', {}, 200],
  clusters: ['Viewer', {}, 200],
  cluster: ['Viewer', { cluster }, 200],
  history: ['Viewer', { cluster, fromMs: 0, toMs: 1000 }, 200],
  findings: ['Viewer', {}, 200],
  running: ['Viewer', {}, 200],
  runs: ['Viewer', {}, 200],
  run: ['Viewer', { id: 'r1' }, 200],
  planRun: ['Editor', order, 'not-offered'],
  startRun: ['Editor', { ...order, confirm: cluster, idempotencyKey: 'some-key' }, 'not-offered'],
  stopRun: ['Editor', { id: 'r1' }, 200],
  resumeRun: ['Editor', { id: 'r1', confirm: cluster }, 'not-resumable'],
  limits: ['Viewer', {}, 200],
  exportLimit: ['Viewer', { id: 1 }, 200],
  capacityFile: ['Viewer', { cluster }, 'capacity-unknown'],
  importLimit: ['Admin', { cluster, text: JSON.stringify(searchedLimit()) }, 200],
  activateLimit: ['Admin', { id: 1 }, 200],
  dismissLimit: ['Admin', { id: 1 }, 200],
  acceptLimit: ['Admin', { id: 1 }, 200],
  events: ['Viewer', {}, 200],
  alerts: ['Viewer', {}, 200],
  ruleFile: ['Viewer', { format: 'prometheus' }, 200],
  ruleGroup: ['Viewer', { datasourceUid: 'mimir' }, 200],
  canLose: ['Viewer', { cluster }, 200],
  safeHours: ['Viewer', { cluster }, 200],
  rolling: ['Viewer', { cluster }, 200],
  sizing: ['Viewer', { cluster, bytesPerSecond: 1e9, messageBytes: 1000 }, 200],
  fit: ['Viewer', { bytesPerSecond: 1e6, messageBytes: 1000 }, 200],
  advice: ['Viewer', { cluster }, 200],
  forecast: ['Viewer', { cluster }, 200],
  estimate: ['Viewer', { cluster }, 200],
  explain: ['Viewer', { cluster }, 200],
  drift: ['Viewer', { cluster }, 200],
  comparison: ['Viewer', { limits: '1,1' }, 200],
  runFile: ['Viewer', { id: 'r1' }, 200],
};
const MAY = { None: [], Viewer: ['Viewer'], Editor: ['Viewer', 'Editor'], Admin: ['Viewer', 'Editor', 'Admin'] };

let exporter, clusters, runner, open, proxy;
const direct = (headers) => apiAt(`${runner.url}/api/v1`, headers);

beforeAll(async () => {
  exporter = await servePage(new ScriptedBroker());
  clusters = { [cluster]: { metrics: { exporters: [exporter.url] } } };
  const dataDir = tempFolder();
  const store = openStore(dataDir);
  store.runs.create(newRun('r1'));
  store.runs.finish('r1', 'stopped', null);
  store.limits.add(cluster, searchedLimit());
  store.close();
  const tokenFile = join(tempFolder(), 'token');
  writeFileSync(tokenFile, '\uFEFFsecret-of-Admin\r\n');
  const scripts = {
    report: { role: 'Viewer', token: 'secret-of-Viewer' },
    nightly: { role: 'Editor', token: 'secret-of-Editor' },
    deploy: { role: 'Admin', tokenFile },
  };
  const config = writeConfig({ dataDir, api: { token: '${TOKEN}', scripts }, clusters });
  runner = await startServe(config, { env: { TOKEN }, token: TOKEN });
  open = await startServe(writeConfig({ dataDir, clusters }));
  proxy = await startProxy({ runnerUrl: runner.url, runnerToken: TOKEN });
});

afterAll(async () => {
  const [{ stdout, stderr }] = await Promise.all([runner.stop(), open.stop(), proxy.close(), exporter.close()]);
  expect(stdout + stderr).not.toContain('secret-of');
});

async function outcomes(api) {
  const found = {};
  for (const [name, [, input]] of Object.entries(CASES)) {
    const { status, body } = await api.send(name, input);
    found[name] = body.error?.code ?? status;
  }
  return found;
}

const expected = (role, refusal) =>
  Object.fromEntries(
    Object.entries(CASES).map(([name, [least, , answer]]) => [name, MAY[role].includes(least) ? answer : refusal]),
  );

/** Unlike fetch, it sends the path and the Host header as they are given. */
async function raw(base, path, { method = 'GET', headers = {}, body = undefined } = {}) {
  const { hostname, port, pathname } = new URL(base);
  const options = { hostname, port, path: pathname.replace(/\/$/, '') + path, method, headers, agent: false };
  const [response] = await once(request(options).end(body), 'response');
  return [response.statusCode, (await json(response).catch(() => ({}))).error?.code];
}

it('has a case for every route', () => expect(Object.keys(CASES)).toEqual(Object.keys(ROUTES)));

describe('every route', () => {
  it.each(Object.keys(MAY))("holds a Grafana %s to that role, without the proxy's help", async (role) => {
    expect(await outcomes(direct(asGrafanaUser(TOKEN, role)))).toEqual(expected(role, 'forbidden'));
  });

  it.each(Object.keys(MAY))('is kept from a %s by the proxy itself, whatever the browser claims', async (role) => {
    proxy.signIn(role);
    // A bare 403 is the proxy's: the runner's would have a code.
    expect(await outcomes(apiAt(proxy.base, asGrafanaUser(TOKEN, 'Admin')))).toEqual(expected(role, 403));
  });

  it.each(['Viewer', 'Editor', 'Admin'])("holds a script's token to the role %s", async (role) => {
    expect(await outcomes(direct({ authorization: `Bearer secret-of-${role}` }))).toEqual(expected(role, 'forbidden'));
  });

  it.each([
    ['no token', {}, 'bad-token'],
    ['a wrong token', asGrafanaUser(TOKEN.slice(0, -1), 'Admin'), 'bad-token'],
    ["a script's token that names a user", asGrafanaUser('secret-of-Viewer', 'Admin'), 'bad-token'],
    ["Grafana's token without a user", { authorization: `Bearer ${TOKEN}` }, 'no-user'],
    ['a user that is not JSON', { authorization: `Bearer ${TOKEN}`, 'x-grafana-context': 'Admin' }, 'no-user'],
  ])('refuses %s', async (_case, headers, code) => {
    expect(await outcomes(direct(headers))).toEqual(expected('None', code));
    expect((await direct(headers).send('me')).status).toBe(403);
  });
});

it('serves metrics and health without a token', async () => {
  expect([(await raw(runner.url, '/metrics'))[0], (await raw(runner.url, '/api/v1/health'))[0]]).toEqual([200, 200]);
});

it('tells who is asking, and a wrong address from a wrong token', async () => {
  proxy.signIn('Editor', 'zoë <b>');
  expect(await proxy.api.call('me')).toMatchObject({ product: 'kafka-headroom', name: 'zoë <b>', role: 'Editor' });
  expect(await direct({ authorization: 'Bearer secret-of-Admin' }).call('me')).toMatchObject({
    name: 'deploy (token)',
  });
  expect(await apiAt(`${runner.url}/typo/api/v1`).refusal('me')).toMatchObject({ status: 404, code: 'not-found' });
});

describe('a runner without tokens', () => {
  it.each([
    ['a script', {}],
    ['a script with some token', { authorization: 'Bearer any' }],
    ['whoever claims to be an Admin', asGrafanaUser('', 'Admin')],
  ])('lets %s read, and nothing else', async (_case, headers) => {
    const api = apiAt(`${open.url}/api/v1`, headers);
    expect(await outcomes(api)).toEqual(expected('Viewer', 'read-only'));
    expect(await api.call('me')).toMatchObject({ role: 'Viewer', needsToken: false });
    expect(await api.refusal('startRun')).toMatchObject({ status: 403, message: naming('api.tokenFile') });
  });

  it('shows nothing to a Grafana user without a role', async () => {
    const api = apiAt(`${open.url}/api/v1`, asGrafanaUser('', 'None'));
    expect(await api.refusal('clusters')).toMatchObject({ status: 403, code: 'forbidden' });
  });
});

it('lets a Viewer call no route but those that read', () =>
  expect(Object.values(ROUTES).filter(({ method, role }) => role === 'Viewer' && method !== 'GET')).toEqual([]));

it.each([
  { host: 'other.example' },
  { host: '127.0.0.1.example' },
  { origin: 'http://localhost:1' },
  { origin: 'null' },
])('refuses %j on loopback', async (headers) => {
  for (const path of ['/api/v1/me', '/metrics']) {
    expect(await raw(open.url, path, { headers })).toEqual([403, 'foreign-host']);
  }
  expect((await raw(open.url, '/api/v1/me', { headers: { host: 'LocalHost:9464' } }))[0]).toBe(200);
});

it.each(['..', '%2e%2E', '.', 'x%2f..', 'x\\..'])('refuses the segment %s, which the proxy passes on', async (dots) => {
  proxy.signIn('Editor');
  const path = `/runs/${dots}/limits/1/activate`;
  expect(await raw(proxy.base, path, { method: 'POST' })).toEqual([400, 'bad-request']);
});

it('takes only JSON of a bounded size', async () => {
  const post = (type, body) =>
    raw(runner.url, '/api/v1/plans', { method: 'POST', headers: { ...runner.headers, 'content-type': type }, body });
  expect(await post('text/plain', JSON.stringify(order))).toEqual([415, 'bad-request']);
  expect(await post('application/json', JSON.stringify({ cluster: 'x'.repeat(65_000) }))).toEqual([413, 'too-large']);
  for (const body of ['{', 'null', '[]', '{"__proto__":{}}']) {
    expect(await post('application/json', body)).toEqual([400, 'bad-request']);
  }
  expect(await raw(open.url, '/api/v1/runs/%zz')).toEqual([400, 'bad-request']);
});

it.each([
  [{ token: 'same', scripts: { ci: { role: 'Viewer', token: 'same' } } }, ['api.scripts.ci', 'token']],
  [{ scripts: { ci: { role: 'Viewer' } } }, ['api.scripts.ci', 'tokenFile']],
  [{ scripts: { ci: { role: 'root', token: 'x' } } }, ['api.scripts.ci.role', '"Viewer"', '"Editor"', '"Admin"']],
])('does not start with the tokens %j', async (api, names) => {
  const config = writeConfig({ api, clusters });
  const { exitCode, stderr } = await runCli(['serve', '--listen', '127.0.0.1:0', '--config', config]);
  expect([exitCode, stderr]).toEqual([2, naming(...names)]);
});
