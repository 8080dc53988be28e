import fc from 'fast-check';
import { toHttp } from '../../src/core/api/routes';
import { apiAt, asGrafanaUser } from '../support/api';
import { writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { fuzzing, garbledJson, garbledText, garbledValue } from '../support/fuzz';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { searchedLimit, WORKLOAD } from '../support/stored-samples';

const token = 'secret';
const cluster = 'a';
const ADMIN = asGrafanaUser(token, 'Admin');

let exporter;
beforeAll(async () => (exporter = await servePage(new ScriptedBroker())));
afterAll(() => exporter.close());

/** Its cluster has no brokers' addresses, so no request can start a load. */
function serving(requestsPerSecond) {
  const started = {};
  beforeAll(async () => {
    const clusters = { [cluster]: { metrics: { exporters: [exporter.url] } } };
    const config = writeConfig({ api: { token, requestsPerSecond }, clusters });
    Object.assign(started, await startServe(config, { token, env: { NODE_OPTIONS: '--max-old-space-size=256' } }));
  });
  afterAll(async () => expect((await started.stop()).exitCode).toBe(0));
  return started;
}

describe('the rate of requests', () => {
  const MOST = 5;
  const runner = serving(MOST);
  const as = (login) => asGrafanaUser(token, 'Editor', login);
  const burst = (count, path, options) =>
    Promise.all(Array.from({ length: count }, () => fetch(runner.url + path, options)));
  const statusesOf = async (...request) => [...new Set((await burst(...request)).map(({ status }) => status))];

  test("may reach the limit for each of Grafana's users at once", async () => {
    const logins = ['ann', 'bo', 'cy', 'di'];
    const statuses = await Promise.all(logins.map((login) => statusesOf(MOST, '/api/v1/me', { headers: as(login) })));
    expect(statuses).toEqual(logins.map(() => [200]));
  });

  test('is refused past it, by name, for that caller alone and not for long', async () => {
    const headers = as('flood');
    const refused = (await burst(200, '/api/v1/me', { headers })).find(({ status }) => status === 429);
    expect([refused.headers.get('retry-after'), await refused.json()]).toEqual([
      '1',
      {
        error: failure('too-many-requests', /\b5\b/, 'api.requestsPerSecond'),
      },
    ]);
    expect(await statusesOf(MOST, '/api/v1/me', { headers: as('other') })).toEqual([200]);
    await eventually(() => apiAt(`${runner.url}/api/v1`, headers).call('me'));
  });

  test('is limited for wrong tokens too', async () => {
    expect((await statusesOf(200, '/api/v1/me', { headers: asGrafanaUser('guess', 'Admin') })).sort()).toEqual([
      403, 429,
    ]);
  });

  test.each([
    ['GET', '/metrics'],
    ['GET', '/api/v1/health'],
    ['GET', '/api/v1/ready'],
    ['POST', '/api/v1/runs/none/stop'],
  ])('has no limit for %s %s', async (method, path) => {
    expect(await statusesOf(60, path, { method, headers: as('flood') })).not.toContain(429);
  });
});

describe('a damaged request', () => {
  const runner = serving(1e6);
  const curve = { source: 'a', startMs: 0, isUtc: true, stepSeconds: 30, brokerCount: 1, rates: [[1, 1000]] };
  const variants = ['1', '2'].map((value) => ({ value, workload: {} }));
  const CALLS = [
    ['cluster', { cluster }],
    ['history', { cluster, fromMs: 0, toMs: 1000, points: 10 }],
    ['runs', { cluster, page: 1, pageSize: 5 }],
    ['limits', { cluster, page: 1, pageSize: 5 }],
    ['exportLimit', { id: 1 }],
    ['runFile', { id: 'r1', format: 'csv' }],
    ['ruleFile', { format: 'grafana', datasourceUid: 'mimir' }],
    ['canLose', { cluster, brokers: '1,2', rack: 'a' }],
    ['sizing', { cluster, bytesPerSecond: 1e9, messageBytes: 1000, growthRatio: 0.3, brokerLossRatio: 0.2, racks: 3 }],
    [
      'fit',
      { bytesPerSecond: 1e6, messageBytes: 1000, retentionSeconds: 60, excludedDays: '2026-01-01', percentile: 90 },
    ],
    ['comparison', { limits: '1,2', failBelow: 0.9 }],
    ['planRun', { cluster, request: { kind: 'search', sizesBytes: [100], study: { factor: 'acks', variants } } }],
    ['planRun', { cluster, request: { kind: 'replay', curve } }],
    [
      'startRun',
      {
        cluster,
        confirm: cluster,
        idempotencyKey: 'some-key',
        request: { kind: 'load', bytesPerSecond: 1, workload: WORKLOAD },
      },
    ],
    ['importLimit', { cluster, fileName: 'a.json', text: JSON.stringify(searchedLimit()), activate: true }],
  ];

  /** The built-in client refuses what cannot be an address or a header. */
  const inHeader = (text) => Buffer.from(text.replace(/\p{Cc}/gu, '')).toString('latin1');
  const asQuery = (fields) =>
    new URLSearchParams(
      Object.entries(fields ?? {}).map(([key, value]) => [
        key,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]),
    );

  function damaged([name, input]) {
    const { method, path, body } = toHttp(name, input);
    const [route, query = ''] = path.split('?');
    return method === 'POST'
      ? garbledJson(body).map((text) => ({ method, path, body: text }))
      : fc.oneof(
          garbledText(path).map((text) => ({ path: text })),
          garbledValue(Object.fromEntries(new URLSearchParams(query))).map((fields) => ({
            path: `${route}?${asQuery(fields)}`,
          })),
        );
  }

  async function expectAnswer({ path, headers, ...request }) {
    const all = { ...ADMIN, 'content-type': 'application/json', ...headers };
    const response = await fetch(`${runner.url}/api/v1/${path}`, { ...request, headers: all });
    const { error } = await response.json();
    expect(response.status).toBeLessThan(500);
    expect(error).toEqual(
      response.ok ? undefined : expect.objectContaining({ code: expect.any(String), message: expect.any(String) }),
    );
  }

  beforeAll(async () => {
    const upload = { cluster, text: JSON.stringify(searchedLimit()), activate: true };
    await Promise.all(['a', 'b'].map((fileName) => runner.api.call('importLimit', { ...upload, fileName })));
  });

  test.each(CALLS)('to %s is answered, or refused in our own shape', async (name, input) => {
    expect((await runner.api.send(name, input)).status).not.toBe(400);
    await fc.assert(fc.asyncProperty(damaged([name, input]), expectAnswer), fuzzing(40));
  });

  test('header likewise', async () => {
    const header = fc.oneof(
      garbledJson({ Login: 'ann', OrgRole: 'Admin' }).map((text) => ({ 'x-grafana-context': inHeader(text) })),
      garbledText(ADMIN.authorization).map((text) => ({ authorization: inHeader(text) })),
      garbledText(runner.url).map((text) => ({ origin: inHeader(text) })),
    );
    await fc.assert(
      fc.asyncProperty(header, (headers) => expectAnswer({ path: 'me', headers })),
      fuzzing(100),
    );
  });
});
