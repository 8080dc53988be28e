import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { logSizes } from '../support/resource-series';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { changeValues } from '../support/spoiled-pages';
import { LIMIT } from '../support/watched-cluster';

const servers = [];
const kept = async (starting) => servers[servers.push(await starting) - 1];
const exporter = async (behavior = {}) => (await kept(servePage(new ScriptedBroker(behavior)))).url;
afterAll(() => servers.forEach((server) => server.close()));

function fileWith(text) {
  const path = join(tempFolder(), 'file');
  writeFileSync(path, text);
  return path;
}

const limit = { file: fileWith(JSON.stringify(LIMIT)) };
const codesOf = ({ json }) => json.problems.map(({ code }) => code);
const about = (value) => ({ asymmetricMatch: (actual) => Math.abs(actual / value - 1) < 0.25 });

function check(cluster, { flags = ['--json'], env = {} } = {}) {
  const config = writeConfig({ clusters: { production: cluster } });
  return runCli(['check', 'production', '--window', '3s', '--config', config, ...flags], { env });
}

it('reports a calm cluster, with its utilization as a number', async () => {
  const result = await check({ metrics: { exporters: [await exporter(), await exporter()] }, limit });
  const broker = {
    handlerIdleRatio: about(0.9),
    messagesPerSecond: about(1e4),
    bytesPerSecond: about(10e6),
    underReplicatedPartitions: 0,
  };
  expect(result.json).toMatchObject({
    state: 'ok',
    utilization: about(1 / 6),
    problems: [],
    brokers: [broker, broker],
  });
  expect(result.json.topTopics).toMatchObject([{ topic: 'orders', bytesPerSecond: about(12e6) }, { topic: 'clicks' }]);
  expect(result.exitCode).toBe(0);
});

it('is fine with no limit yet and with a blind spot, and tells people of both', async () => {
  const broker = new ScriptedBroker();
  const { url } = await kept(servePage({ page: () => broker.page().replace(/^.*totaltimems.*$/gm, '') }));
  const { stdout, exitCode } = await check({ metrics: { exporters: [url] } }, { flags: [] });
  expect(stdout).toMatch(/^production: unknown\. There is no limit yet/);
  expect(stdout).toMatch(/Blind spots.*\n- .*Produce p99/);
  expect(exitCode).toBe(0);
});

it.each([
  ['congested', 'handlers-busy', { idle: 0.1 }],
  ['unknown', 'handler-idle-mean-only', { idle: null }],
  ['near-limit', 'near-limit', { bytesPerSecond: 90e6 }],
])('exits with 1 when %s by %s', async (state, code, behavior) => {
  const result = await check({ metrics: { exporters: [await exporter(behavior)] }, limit });
  expect([result.json.state, codesOf(result)[0], result.exitCode]).toEqual([state, code, 1]);
});

it.each([
  ['typed', limit],
  ['measured', { file: fileWith(JSON.stringify({ ...LIMIT, runId: '4f2a' })) }],
  [null, undefined],
])('leads with a full disk, and lists what is unseen, on the basis %s', async (basis, ownLimit) => {
  const exporters = [await exporter({ extra: logSizes(4e11) }), await exporter({ extra: logSizes(9.7e11) })];
  const cluster = { metrics: { exporters }, hardware: { disk: '1TB' }, limit: ownLimit };
  const [{ json, exitCode }, { stdout }] = await Promise.all([check(cluster), check(cluster, { flags: [] })]);
  const broker = new URL(exporters[1]).host;
  expect([json.state, json.basis, exitCode]).toEqual(['near-limit', basis, 1]);
  expect(json.resources[0]).toEqual({ name: 'disk-space', broker, ratio: expect.closeTo(0.97) });
  expect(json.resources).toContainEqual({ name: 'cpu', broker: null, ratio: null });
  expect(stdout.split('\n')[0]).toContain(`${broker}'s disk`);
  expect(stdout).toMatch(/retention\.ms[^]*Unseen[^]*hardware\.cores/);
});

it('is unknown where a load balancer hands each connection to the next broker', async () => {
  const brokers = [58.8e6, 12e6, 12e6].map((bytesPerSecond) => new ScriptedBroker({ bytesPerSecond }));
  const chosen = new Map();
  const { url } = await kept(
    serveHttp(({ socket }, response) => {
      chosen.set(socket, chosen.get(socket) ?? brokers[chosen.size % 3]);
      response.end(chosen.get(socket).page());
    }),
  );
  const result = await check({ metrics: { exporters: [url] }, limit });
  expect([result.json.state, codesOf(result)[0], result.exitCode]).toEqual(['unknown', 'samples-contradict', 1]);
});

it.each([
  ['zeros', (page) => changeValues(page, /./, () => 0)],
  ['a cut in a number', (page) => page.slice(0, page.indexOf(' ') + 3)],
])('looks past a page with %s', async (_, spoil) => {
  const broker = new ScriptedBroker({ idle: 0.05 });
  let scrapes = 0;
  const { url } = await kept(servePage({ page: () => (++scrapes === 3 ? spoil(broker.page()) : broker.page()) }));
  const { json } = await check({ metrics: { exporters: [url] }, limit });
  expect([json.state, json.utilization]).toEqual(['congested', about(1 / 6)]);
});

it('reads a OneMinuteRate that is named as a count, within the first seconds', async () => {
  const broker = new ScriptedBroker();
  const meters = ['bytesinpersec 5.8812345678E7', 'messagesinpersec 58812.3456'];
  const rates = meters.map((line) => `kafka_server_brokertopicmetrics_${line}\n`).join('');
  const { url } = await kept(servePage({ page: () => rates + broker.page().replace(/.*brokertopic.*\n/g, '') }));
  const { json } = await check({ metrics: { exporters: [url] }, limit });
  expect([json.state, json.utilization]).toEqual(['near-limit', expect.closeTo(0.98)]);
});

it('leaves out a controller, and counts a broker that is listed three times once', async () => {
  const page = readFileSync(join(__dirname, '../fixtures/metrics/controller-4.4.jmx-example.prom'), 'utf8');
  const [url, controller] = [await exporter(), await kept(servePage({ page: () => page }))];
  const exporters = [url, url, url.replace('127.0.0.1', 'localhost'), controller.url];
  const { json } = await check({ metrics: { exporters }, limit });
  expect([json.state, json.brokers.length]).toEqual(['ok', 1]);
});

it('names an exporter that cannot be read, in one message for each cause', async () => {
  const gone = await Promise.all([1, 2].map(() => servePage(new ScriptedBroker())));
  const [good, other] = [await exporter(), await kept(servePage({ page: () => '<html></html>' }))];
  gone.forEach((server) => server.close());
  const result = await check({ metrics: { exporters: [good, ...gone.map(({ url }) => url), other.url] }, limit });
  expect([result.json.state, result.exitCode, result.stderr]).toEqual(['unknown', 1, '']);
  expect(result.json.problems).toMatchObject([
    { code: 'exporter-unreachable', message: expect.stringContaining(`${gone[0].url}: the connection was refused`) },
    { code: 'no-kafka-metrics', message: expect.stringContaining(other.url) },
  ]);
});

it('reads a page of 20 MB', async () => {
  const filler = 'kafka_log_log_size{partition="12",topic="some.topic.with.a.long.name"} 1.234567E9\n'.repeat(250_000);
  const broker = new ScriptedBroker();
  const { url } = await kept(servePage({ page: () => filler + broker.page() }));
  expect(filler.length).toBeGreaterThan(20e6);
  expect((await check({ metrics: { exporters: [url] }, limit })).json.state).toBe('ok');
});

it.each([
  ['announced', (response) => response.writeHead(200, { 'content-length': 65e6 }).write('#')],
  ['packed', (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync(Buffer.alloc(65e6, 'a')))],
])('refuses a page of over 64 MB that is %s', async (_, answer) => {
  const { url } = await kept(serveHttp((_request, response) => answer(response)));
  const { json } = await check({ metrics: { exporters: [url] } });
  expect(json.problems[0]).toMatchObject({ code: 'response-too-large', message: expect.stringContaining('64 MB') });
});

it('does not read a page that breaks off, or follow a redirect', async () => {
  let followed = 0;
  const elsewhere = await kept(serveHttp((_request, response) => response.end(String(followed++))));
  const moved = await kept(
    serveHttp((_request, response) => response.writeHead(302, { location: elsewhere.url }).end()),
  );
  const cut = await kept(
    serveHttp((_request, response) => response.write(new ScriptedBroker().page(), () => response.destroy())),
  );
  const summaryOf = async ({ url }) => (await check({ metrics: { exporters: [url] } })).json.summary;
  expect(await summaryOf(moved)).toContain('Redirects are not followed');
  expect(await summaryOf(cut)).toContain('the connection broke off');
  expect(followed).toBe(0);
});

it('uses a CA and a password from files, and shows no secret', async () => {
  const [key, cert] = [fileWith(''), fileWith('')];
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'ignore',
  });
  const broker = new ScriptedBroker();
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ headers }, response) =>
    headers.authorization === `Basic ${btoa('watcher:right-secret')}`
      ? response.end(broker.page())
      : response.writeHead(401).end(headers.authorization),
  );
  await once(await kept(server.listen(0, '127.0.0.1')), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const attempt = (exporterAccess, url = `https://${host}/metrics`) =>
    check({ metrics: { exporters: [url], exporterAccess }, limit });

  const basicAuth = { username: 'watcher', passwordFile: fileWith('\uFEFFright-secret\r\n') };
  expect((await attempt({ caFile: cert, basicAuth })).json.state).toBe('ok');
  expect((await attempt({ basicAuth })).json.summary).toContain('caFile');
  const refused = await attempt({ caFile: cert }, `https://watcher:wrong-secret@${host}/metrics?key=wrong-secret`);
  expect(refused.json.summary).toContain('401');
  expect(refused.stdout + refused.stderr).not.toContain('secret');
});

it('does not show a token that was given in place of its file', async () => {
  const metrics = { exporters: [await exporter()], exporterAccess: { bearerTokenFile: '${TOKEN}' } };
  const { stdout, stderr } = await check({ metrics, limit }, { env: { TOKEN: 'hunter2-hunter2' } });
  expect(stdout).toContain('the file that bearerTokenFile names: there is no such file');
  expect(stdout + stderr).not.toContain('hunter2');
});

it.each([
  ['needs either exporters or prometheus', () => ({ metrics: {} })],
  ['not a series selector', (url) => ({ metrics: { prometheus: { url: url, selector: '{a="b"} or up' } } })],
  ['Did you mean "bytesIn"', (url) => ({ metrics: { exporters: [url], names: { bytesin: 'x' } } })],
  ['three intervals', (url) => ({ metrics: { exporters: [url] }, watch: { window: '20s' } })],
  ['set themselves', (url) => ({ metrics: { exporters: [url] }, labels: { severity: 'low' } })],
  ['line 1', (url) => ({ metrics: { exporters: [url] }, limit: { file: fileWith('{') } })],
])('exits with 2 and says "%s"', async (text, cluster) => {
  const { exitCode, json } = await check(cluster(await exporter()));
  expect([exitCode, json.error.message]).toEqual([2, expect.stringContaining(text)]);
});
