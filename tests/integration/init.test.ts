/** `init` on a real Prometheus. tests/serial/secured.test.ts tries it on real brokers. */
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { LOOPBACK, portPicker } from '../../src/lab/ports';
import { runCli, spawnCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { pinAfterSteadyScrapes, type Prometheus, scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { openTerminal } from '../support/terminal';

const FILE = 'kafka-headroom.yaml';
const TOKEN_FILE = 'kafka-headroom.token';
/** Each character must survive PromQL, YAML and the config's own `${NAME}`. */
const ODD = 'a"b\\c: #${HOME}';

let exporters: Array<Awaited<ReturnType<typeof servePage>>>;
let prometheus: Prometheus;
let pinned: Awaited<ReturnType<typeof pinAfterSteadyScrapes>>;
let nowhere: string;
let cwd: string;

const init = (...args: string[]) => runCli(['init', '--json', ...args], { cwd });
const textOf = (file = FILE) => readFileSync(join(cwd, file), 'utf8');
const expectCheckPasses = async (name: string, ...args: string[]) =>
  expect(await runCli(['check', name, '--window', '2s', ...args], { cwd })).toMatchObject({ exitCode: 0 });

beforeAll(async () => {
  exporters = await Promise.all([1, 2, 3, 4].map((n) => servePage(new ScriptedBroker({ bytesPerSecond: n * 1e6 }))));
  const [a, b, c, d] = exporters.map(({ url }) => url);
  const pod = (url: string, name: string) =>
    scrapeJob('', [url], { strimzi_io_cluster: 'main', pod: name }).static_configs;
  const pods = [...pod(a, 'main-0'), ...pod(b, 'main-1')];
  const others = [...scrapeJob('', [c]).static_configs, ...scrapeJob('', [d], { env: ODD }).static_configs];
  prometheus = await startPrometheus({ scrape_configs: [{ job_name: 'kafka', static_configs: [...pods, ...others] }] });
  nowhere = `${LOOPBACK}:${await portPicker()()}`;
  pinned = await pinAfterSteadyScrapes(prometheus, 4);
});

afterAll(async () => {
  exporters.forEach((exporter) => exporter.close());
  pinned.close();
  await prometheus.stop();
});

beforeEach(() => void (cwd = tempFolder()));

test('on a terminal it asks again after a mistake, lists the clusters, and names brokers by their pods', async () => {
  const terminal = openTerminal(['init'], cwd);
  await terminal.answer('A name', 'production\r');
  await terminal.answer('Prometheus', `http://${nowhere}\r`);
  await terminal.answer('Try again', `${pinned.url}\r`);
  await terminal.answer('Which is', '9\r');
  await terminal.answer('from 1 to 3', '3\r');
  await terminal.answer('host:port', '\r');

  expect(await terminal.exitCode).toBe(0);
  expect(terminal.screen()).toContain('refused');
  expect(terminal.screen()).toMatch(/2 \(main-0 and main-1\).* [23][.\d]* MB\/s/);
  expect(readdirSync(cwd)).toEqual([TOKEN_FILE, FILE]);
  const selector = '{strimzi_io_cluster="main",env="",job="kafka"}';
  expect(parse(textOf()).clusters).toEqual({
    production: { metrics: { prometheus: { url: pinned.url, selector, brokerLabel: 'pod' } } },
  });
  await expectCheckPasses('production');
});

test('Ctrl-C at a question leaves no file', async () => {
  const terminal = openTerminal(['init'], cwd);
  await terminal.answer('A name', '\x03');
  expect(await terminal.exitCode).toBe(130);
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  ['1', 2],
  ['2', 3],
])('answers from a pipe choose cluster %s, whose selector matches no other', async (choice, index) => {
  const { child, done } = spawnCli(['init', '--json'], { cwd });
  child.stdin.end(['', pinned.url, choice, '', ''].join('\r\n'));
  expect((await done).json).toMatchObject({
    cluster: 'kafka',
    brokers: [exporters[index].host],
    allowsLoadTests: false,
  });
  await expectCheckPasses('kafka');
});

test('with only --prometheus it writes every cluster, and with --add those that are lacking', async () => {
  await init('--prometheus', pinned.url, '--name', 'mine', '--selector', '{strimzi_io_cluster="main"}');
  const { json } = await init('--prometheus', pinned.url, '--add');
  expect(json.clusters.map(({ cluster }) => cluster)).toEqual(['kafka', ODD]);
  expect(Object.keys(parse(textOf()).clusters)).toHaveLength(3);
  await expectCheckPasses('--all');
  expect(await init('--prometheus', pinned.url, '--add')).toMatchObject({ exitCode: 2 });
});

test('for one name it does not guess between clusters, and takes a selector', async () => {
  const refused = await init('--prometheus', pinned.url, '--name', 'one');
  expect(refused).toMatchObject({ exitCode: 2, json: { error: { code: 'multiple-clusters' } } });
  expect(refused.stderr).toContain('{strimzi_io_cluster="main",env="",job="kafka"}: main-0 and main-1');

  writeFileSync(join(cwd, FILE), 'to be replaced');
  const { json } = await init('--prometheus', pinned.url, '--selector', '{strimzi_io_cluster="main"}', '--force');
  expect(json.brokers).toEqual(['main-0', 'main-1']);
  expect(Object.keys(parse(textOf()).clusters)).toEqual(['kafka']);
});

test("it finds real brokers' pages under every naming", async () => {
  const folder = join(__dirname, '../fixtures/metrics');
  const files = readdirSync(folder).filter((file) => !file.startsWith('controller'));
  const pages = await serveHttp(({ url }, response) =>
    response.setHeader('content-type', 'text/plain').end(readFileSync(join(folder, url))),
  );
  const all = await startPrometheus({
    scrape_configs: files.map((file) => scrapeJob(file, [`http://${pages.host}/${file}`])),
  });
  try {
    await eventually(async () => expect(await all.query('up == 1')).toHaveLength(files.length));
    const { stderr } = await init('--prometheus', all.url, '--name', 'one');
    expect(stderr.match(/(?<=job=")[^"]+/g)).toEqual(files.sort());
  } finally {
    pages.close();
    await all.stop();
  }
});

test('it names the file of a token, from the folder of the config, and never the token', async () => {
  const token = 'token-5d1e77';
  const broker = new ScriptedBroker();
  const guarded = await serveHttp(({ headers, url }, response) =>
    headers.authorization === `Bearer ${token}` && url === '/metrics'
      ? response.end(broker.page())
      : response.writeHead(401).end(),
  );
  exporters.push(guarded);
  mkdirSync(join(cwd, 'etc'));
  writeFileSync(join(cwd, 'etc/token'), `${token}\n`);
  const flags = ['--config', 'etc/a.yaml', '--exporters', `http://${guarded.host}`];

  expect((await init(...flags)).stderr).toContain('401');
  const { stdout, stderr } = await init(...flags, '--bearer-token-file', 'etc/token');
  expect(parse(textOf('etc/a.yaml')).clusters.kafka.metrics.exporterAccess).toEqual({ bearerTokenFile: 'token' });
  expect(stdout + stderr + textOf('etc/a.yaml')).not.toContain(token);
  await expectCheckPasses('kafka', '--config', 'etc/a.yaml');
});

test('a file that exists is refused, or added to with its comments, variables and mode', async () => {
  const old = `\uFEFF# Mine.\r\nclusters:\r\n  staging:\r\n    metrics: { exporters: ['${exporters[0].url}'] }\r\n    labels: { home: '\${HOME}' } # too\r\n`;
  writeFileSync(join(cwd, FILE), old, { mode: 0o600 });
  const flags = ['--exporters', exporters[1].url];

  expect((await init(...flags)).json.error.code).toBe('file-exists');
  expect((await init(...flags, '--add', '--name', 'staging')).json.error).toEqual(failure('bad-usage', 'staging'));
  expect((await init(...flags, '--add', '--limit-from', 'stagin')).json.error.code).toBe('unknown-cluster');
  expect(textOf()).toBe(old);

  await init(...flags, '--add', '--name', '007', '--limit-from', 'staging');
  expect(textOf()).toMatch(/^# Mine\.\n.*'\$\{HOME\}' ?\} # too\n/s);
  expect(parse(textOf()).clusters['007'].limit).toEqual({ from: 'staging' });
  expect(statSync(join(cwd, FILE)).mode & 0o777).toBe(0o600);
  expect(readdirSync(cwd)).toEqual([FILE]);
  await expectCheckPasses('007');
});

test("the API's token is for its owner alone, is never shown, and outlasts --add and --force", async () => {
  const flags = ['--exporters', exporters[0].url];
  const { json, stdout, stderr } = await init(...flags);
  const token = textOf(TOKEN_FILE).trim();
  expect([json.tokenFile, token]).toEqual([join(cwd, TOKEN_FILE), expect.stringMatching(/^[\da-f]{64}$/)]);
  expect(statSync(json.tokenFile).mode & 0o777).toBe(0o600);
  expect([(await init(...flags, '--force')).exitCode, (await init(...flags, '--add', '--name', 'b')).exitCode]).toEqual(
    [0, 0],
  );

  const runner = await startServe(join(cwd, FILE), { token });
  const [me, stranger] = await Promise.all([runner.api.send('me'), fetch(`${runner.url}/api/v1/me`)]);
  const log = await runner.stop();
  expect([me.body.role, stranger.status]).toEqual(['Admin', 403]);
  expect(stdout + stderr + log.stdout + log.stderr + textOf()).not.toContain(token);
  expect(statSync(join(cwd, 'data')).mode & 0o777).toBe(0o700);
});

test.each([
  ['a token that others can read', TOKEN_FILE, (path) => (writeFileSync(path, 'known'), chmodSync(path, 0o644))],
  ['an empty token file', TOKEN_FILE, (path) => writeFileSync(path, '', { mode: 0o600 })],
  ['a link to nowhere for the token', TOKEN_FILE, (path) => symlinkSync('elsewhere', path)],
  ['a link to nowhere for the config', FILE, (path) => symlinkSync('elsewhere', path)],
])('it refuses %s, and writes nothing', async (_case, name, make) => {
  make(join(cwd, name));
  expect((await init('--exporters', exporters[0].url)).json.error).toEqual(failure('file-exists', name));
  expect(readdirSync(cwd)).toEqual([name]);
});

test.each([
  ['no answers', () => [], 2, failure('input-ended')],
  ['an address without a scheme', () => ['--exporters', nowhere], 2, failure('bad-usage', 'http://')],
  [
    'a password in an address',
    () => ['--prometheus', `http://me:hunter2@${nowhere}`],
    2,
    failure('bad-usage', 'secret'),
  ],
  [
    'one exporter that is down',
    () => ['--exporters', `${exporters[0].url}, http://${nowhere}`],
    1,
    failure('exporter-unreachable'),
  ],
  ['a page without Kafka metrics', () => ['--exporters', prometheus.url], 1, failure('no-kafka-metrics')],
  [
    'a selector for nothing',
    () => ['--prometheus', pinned.url, '--selector', 'job="x"'],
    1,
    failure('selector-matches-nothing'),
  ],
  [
    'brokers that are down',
    () => ['--exporters', exporters[0].url, '--bootstrap', nowhere],
    1,
    failure('broker-unreachable'),
  ],
  [
    'a test cluster without brokers',
    () => ['--exporters', exporters[0].url, '--test-cluster'],
    2,
    failure('bad-usage', '--bootstrap'),
  ],
])('%s: it says why, and writes nothing', async (_name, flags, exitCode, error) => {
  const result = await init(...flags());
  expect(result).toMatchObject({ exitCode, json: { error } });
  expect(result.stdout + result.stderr).not.toContain('hunter2');
  expect(readdirSync(cwd)).toEqual([]);
});
