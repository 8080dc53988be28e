/** The planning answers through the built command and the API. The test of a real loss is in tests/extended. */
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dayOf } from '../../src/core/planning/peaks/peak';
import { DAY_MS } from '../../src/core/base/units';
import { portPicker } from '../../src/lab/ports';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { PEAK_LIMIT } from '../support/peak-histories';
import { stagePlanning } from '../support/planning-stage';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';
import { newRun, point } from '../support/stored-samples';

let stage;
const run = (line) => runCli(line.split(' '), { cwd: stage.folder });

beforeAll(async () => (stage = await stagePlanning()));
afterAll(() => stage.close());

/** A folder with these limits in it, and no config. */
function withFiles(rates) {
  const cwd = tempFolder();
  for (const [name, rate] of Object.entries(rates)) {
    const text = JSON.stringify({ ...PEAK_LIMIT, points: [point(1000, rate)] }, null, 2);
    writeFileSync(join(cwd, name), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  }
  return (line) => runCli(line.split(' '), { cwd });
}

describe('can-lose', () => {
  it('gives the load without Kafka, but never a yes', async () => {
    const { exitCode, json } = await run('can-lose production --brokers 2 --window 2s --json');
    expect([exitCode, json]).toMatchObject([1, { verdict: 'unknown', capacity: 'yes', partitions: null }]);
    expect(json.survivors[0].after.value).toBeCloseTo(0.65, 1);
  });

  it.each(['--brokers ,', '--brokers 9', '--rack a', '--brokers 1 --scenario busiest'])('refuses %s', async (flags) => {
    expect((await run(`can-lose production --window 2s ${flags}`)).exitCode).toBe(2);
  });

  it('names a Kafka that does not answer', async () => {
    const page = await servePage(new ScriptedBroker());
    const cluster = { bootstrap: `127.0.0.1:${await portPicker()()}`, metrics: { exporters: [page.url] } };
    const config = writeConfig({ clusters: { a: cluster } });
    const result = await runCli(['can-lose', 'a', '--brokers', '1', '--window', '2s', '--config', config]);
    page.close();
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('No Kafka broker answers') });
  });
});

describe('plan', () => {
  it('needs only a limit file', async () => {
    const plan = withFiles({ 'limit.json': 60_000 });
    expect((await plan('plan --limit limit.json --rate 1000MB/s --size 1kB --json')).json.brokers).toBe(21);
    expect((await plan('plan --limit limit.json --rate 140mB/s --size 1KB')).stdout).toMatch(
      /needs 4 brokers.*\n.*48 MB\/s/,
    );
  });

  it("takes a cluster's peak, and says when there is none", async () => {
    const { json } = await run('plan production --growth 100% --racks 3 --json');
    expect(json).toMatchObject({ brokers: 9, currentBrokers: 3, canShrink: false, rule: 'rack' });
    expect(await run('plan fresh --limit 1 --json')).toMatchObject({
      exitCode: 1,
      json: { problem: { code: 'no-peaks' } },
    });
  });

  it("adds a rate to the cluster's peak, and exits with 1 for an unknown and a no", async () => {
    const plan = (flags) => run(`plan ${flags} --json`);
    const [peak, more, total, twoRacks, unwatched] = await Promise.all([
      plan('production'),
      plan('production --rate 500MB/s --size 1kB'),
      plan('production --rate 500MB/s --size 1kB --total'),
      plan('--limit limit.json --rate 500MB/s --size 1kB --racks 2'),
      plan('fresh --limit limit.json --rate 1MB/s --size 1kB --replication-factor 1'),
    ]);
    expect(more.json.traffic.bytesPerSecond - peak.json.traffic.bytesPerSecond).toBeCloseTo(500e6, 0);
    expect(total).toMatchObject({ exitCode: 0, json: { brokers: 11 } });
    expect(twoRacks).toMatchObject({ exitCode: 1, json: { brokers: null, problem: { code: 'under-min-isr' } } });
    expect(unwatched.json.traffic.bytesPerSecond / 1e6).toBeCloseTo(2, 0);
  });

  it('counts by the disk, with storage and cost, and leaves out an incident', async () => {
    const stored = await run(
      'plan --limit limit.json --rate 50MB/s --size 1kB --retention 7d --disk 4TB --price 410 --json',
    );
    expect(stored.json).toMatchObject({ brokers: 29, binding: { kind: 'disk-space' }, costPerMonth: 29 * 410 });
    const spike = new Date(Date.now() - 33 * DAY_MS).toISOString().slice(0, 10);
    const asked = ['', '--percentile 90 ', `--exclude-days ${spike} --exclude-days 2020-01-01 `];
    const plans = await Promise.all(asked.map((flags) => run(`plan production --days 60 ${flags}--json`)));
    expect(plans.map(({ json }) => json.peakDate === spike)).toEqual([true, false, false]);
  });

  it.each([
    ['production --exclude-days 2026-02-30', '2026-02-30'],
    ['production --consumer-groups 2', 'those of a rate'],
    ['--rate 1MB/s --size 1kB', 'Name a cluster, or give --limit'],
    ['--limit limit.json --rate 1MB/s', 'Give both a rate and a message size'],
    ['--limit limit.json --rate 0 --size 1kB', 'Give a rate over 0'],
    ['production --growth 30', 'such as 30%'],
    ['--limit missing.json --rate 1MB/s --size 1kB', 'Cannot read the limit file'],
  ])('refuses %s', async (flags, words) => {
    expect(await run(`plan ${flags}`)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  });
});

describe('compare', () => {
  it('gates on files alone', async () => {
    const compare = withFiles({ 'a.json': 60_000, 'b.json': 57_000, 'c.json': 50_000 });
    expect(await compare('compare a.json b.json --fail-below 0.9')).toMatchObject({ exitCode: 0 });
    expect(await compare('compare a.json c.json')).toMatchObject({ exitCode: 0 });
    expect(await compare('compare a.json b.json c.json --fail-below 90% --json')).toMatchObject({
      exitCode: 1,
      json: { gate: { outcome: 'failed', reasons: ['At 1 kB, c.json keeps 83% (threshold: 90%).'] } },
    });
    expect(await compare('compare a.json b.json --fail-below 90')).toMatchObject({ exitCode: 2 });
  });

  it("finds limits by their ids and their runs'", async () => {
    const { stdout } = await run('compare 1 after');
    expect(stdout).toMatch(/limit 2 of staging is lower at 100 B[^]*kafkaVersion +4\.1\.2 +4\.4\.0/);
    expect(await run('compare 1 nothing')).toMatchObject({ exitCode: 2 });
  });
});

describe('drift', () => {
  it('names what differs, with the search that would settle it', async () => {
    const { exitCode, stdout } = await run('drift production --window 2s');
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/differs from the test's in read fan-out[^]*--sizes 480,985,2000 --batch-bytes 10500/);
  });

  it('takes the replication factor from Kafka, as the route does', async () => {
    const kafka = await startFakeKafka({ topics: { orders: { partitions: [{ replicas: [1, 2] }] } } });
    const pages = await Promise.all([1, 2, 3].map(() => servePage(new ScriptedBroker())));
    const cluster = { bootstrap: kafka.bootstrap, metrics: { exporters: pages.map(({ url }) => url) } };
    const config = writeConfig({ clusters: { a: cluster } });
    const { json } = await runCli(['drift', 'a', '--window', '2s', '--json', '--config', config]);
    await Promise.all([kafka.stop(), ...pages.map(({ close }) => close())]);
    expect(json.imitation.workload.replicationFactor).toBe(2);
  });

  it('lets no search like a cluster load one that was not offered', async () => {
    expect(await run('search fresh --like production --yes --json')).toMatchObject({
      exitCode: 2,
      json: { error: { code: 'not-offered' } },
    });
  });
});

describe('report', () => {
  it('writes the format that the name calls for', async () => {
    const { json } = await run('report before --json');
    expect(readFileSync(json.file, 'utf8')).toMatch(/^<!doctype html>[^]*Each broker safely took/);
    await run('report odd --output Trials.CSV');
    const { trials } = (await run('report odd --format json --output -')).json;
    const rows = readFileSync(join(stage.folder, 'Trials.CSV'), 'utf8').trim().split('\r\n');
    expect([rows.length, rows[1]]).toEqual([trials.length + 1, expect.stringMatching(/^odd,"'=1\+1 /)]);
    expect(await run('report before --output no/such/folder.html')).toMatchObject({ exitCode: 2 });
  });

  it.each(['html', 'csv', 'json'])('replaces its own %s, and no file that it cannot tell for one', async (format) => {
    const file = join(tempFolder(), `latest.${format}`);
    const report = async (id, flags = '') => (await run(`report ${id} --json --output ${file}${flags}`)).json.error;
    writeFileSync(file, '');
    expect(await report('odd')).toBeUndefined();
    const own = readFileSync(file, 'utf8');
    expect([await report('before'), readFileSync(file, 'utf8') === own]).toEqual([undefined, false]);

    for (const text of ['clusters: {}\n', own.slice(0, -20), `${own}My notes\r\n`]) {
      writeFileSync(file, text);
      expect([await report('before'), readFileSync(file, 'utf8')]).toEqual([failure('file-exists', file), text]);
    }
    expect(await report('before', ' --force')).toBeUndefined();
  });

  it('follows a link only to a report', async () => {
    const folder = tempFolder();
    const [link, target] = [join(folder, 'link.html'), join(folder, 'target')];
    const report = async (file) => (await run(`report before --json --output ${file}`)).json.error;
    symlinkSync(target, link);
    expect([await report(link), existsSync(target)]).toEqual([failure('cannot-write', link), false]);
    writeFileSync(target, 'mine');
    expect([await report(link), readFileSync(target, 'utf8')]).toEqual([failure('file-exists', link), 'mine']);
    rmSync(target);
    expect([await report(target), await report(link), readlinkSync(link)]).toEqual([undefined, undefined, target]);
    expect([await report(folder), await report('/dev/null')]).toEqual([failure('cannot-write'), undefined]);
  });

  it('draws with no package installed', () => {
    const alone = join(tempFolder(), 'report.js');
    copyFileSync(resolve(__dirname, '../../dist/runner/report.js'), alone);
    const script = 'console.log(typeof require(process.argv[1]).renderReport)';
    expect(execFileSync(process.execPath, ['-e', script, alone], { encoding: 'utf8', env: {} })).toBe('function\n');
  });
});

it('forecasts the same on the command line, in the API and on /metrics', async () => {
  const runner = await startServe(stage.config);
  try {
    const { exitCode, json } = await run('forecast production --json');
    const { cluster, ...forecast } = json;
    expect([exitCode, forecast]).toMatchObject([1, { outcome: 'crossing', isDue: true }]);
    const seconds = (Date.parse(forecast.likely) - dayOf(Date.now()) * DAY_MS) / 1000;
    // Before any request, which would itself renew it.
    const page = await runner.metrics();
    expect(valueOn(page, 'kafka_headroom_forecast_crossing_seconds', { kafka_cluster: cluster })).toBe(seconds);
    expect(await runner.api.call('forecast', { cluster })).toEqual(forecast);
    expect(await run('forecast fresh')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('Not enough data'),
    });
  } finally {
    await runner.stop();
  }
});

it("records the day's peak, and not a load test's", async () => {
  const broker = new ScriptedBroker();
  const page = await servePage(broker);
  const dataDir = tempFolder();
  const watched = { metrics: { exporters: [page.url] }, watch: { interval: '500ms', window: '2s' } };
  const runner = await startServe(writeConfig({ dataDir, clusters: { staging: watched } }));
  const store = openStore(dataDir);
  const peak = () => Math.max(...store.peaks.read('staging', 0, 1e6).map(({ traffic }) => traffic.bytesPerSecond));
  const showing = (rate) =>
    eventually(async () => {
      store.runs.heartbeat('test');
      expect((await runner.status('staging')).traffic.bytesPerSecond / rate).toBeCloseTo(1, 1);
    });
  try {
    await eventually(() => expect(peak()).toBeGreaterThan(8e6));
    store.runs.create(newRun('test'));
    broker.set({ bytesPerSecond: 200e6 });
    await showing(200e6);
    broker.set({ bytesPerSecond: 30e6 });
    store.runs.finish('test', 'completed', null);
    await eventually(() => expect(peak()).toBeGreaterThan(25e6));
    expect(peak()).toBeLessThan(45e6);
  } finally {
    store.close();
    page.close();
    await runner.stop();
  }
});
