/** The estimate through its command, `check`, `can-lose` and `serve`, on days of scripted brokers in a real Prometheus. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR_MS } from '../../src/core/base/units';
import { backfilledPrometheus, daily } from '../support/backfill';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { serveHttp } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';

const START_MS = Date.now();
const busyAt = (bytesIn) => 0.05 + (0.75 * bytesIn) / 50e6;

/** The last hour is at `now`, so that the present does not depend on the time of day. */
function cluster(job, now, past, more = (_bytesIn) => ({})) {
  const at = (_, atMs) => {
    const bytesIn = atMs > START_MS - HOUR_MS ? now : past(atMs);
    return { bytesIn, busy: busyAt(bytesIn), ...more(bytesIn) };
  };
  return { brokers: 3, labels: { job }, intervalSeconds: 120, at };
}

const wave = (atMs) => daily(atMs, 8e6, 30e6);
let prometheus;

beforeAll(async () => {
  const clusters = [
    cluster('quiet', 10e6, wave),
    cluster('busy', 25e6, wave),
    cluster('flat', 20e6, () => 20e6),
    cluster(
      'capped',
      21e6,
      (atMs) => Math.min(24e6, wave(atMs)),
      (bytesIn) => ({ produceP99Ms: bytesIn === 24e6 ? 900 : 10 }),
    ),
  ];
  prometheus = await backfilledPrometheus(clusters, { days: 2.2, toMs: START_MS + HOUR_MS });
}, 120_000);
afterAll(() => prometheus?.stop());

const settingsOf = (job, more = {}, url = prometheus.url) => ({
  metrics: { prometheus: { url, selector: `{job="${job}"}` } },
  ...more,
});
const configOf = (...args: Parameters<typeof settingsOf>) => writeConfig({ clusters: { main: settingsOf(...args) } });
const run = (line, config) => runCli([...line.split(' '), '--config', config, '--json']);
const codesOf = (problems) => problems.map(({ code }) => code);
const near = (rate) => ({ asymmetricMatch: (actual) => Math.abs(actual / rate - 1) < 0.04 });

function limitAt(bytesPerSecond) {
  const file = join(tempFolder(), 'limit.json');
  const points = [{ ...LIMIT.points[0], messagesPerSecond: bytesPerSecond / 1000, bytesPerSecond }];
  writeFileSync(file, JSON.stringify({ ...LIMIT, points }));
  return { limit: { file } };
}

test('estimate gives the range with its evidence, and says that Prometheus holds less than was asked for', async () => {
  const config = configOf('quiet');
  const { exitCode, json } = await run('estimate main', config);
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    ...{ messageBytes: near(1000), binding: 'handlers', comparison: null },
    bytesPerSecond: { proven: near(30e6), likely: near(50e6) },
    unseen: ['cpu', 'network-in', 'network-out', 'disk-io'],
  });
  expect(json.bytesPerSecond.atMost).toBeGreaterThan(50e6);
  expect(codesOf(json.problems)).toEqual(['history-short']);
  expect((await run('estimate main --days 2', config)).json.problems).toEqual([]);
  expect((await runCli(['estimate', 'main', '--config', config])).stdout).toMatch(/100% \|-+.*\*/);
});

test('a link in the config binds, and flat traffic has no likely rate', async () => {
  const linked = await run('estimate main', configOf('quiet', { hardware: { network: '960Mbit/s' } }));
  expect(linked.json.bytesPerSecond).toMatchObject({ likely: near(40e6), atMost: near(40e6) });
  const { json } = await run('estimate main', configOf('flat'));
  expect(json.bytesPerSecond).toEqual({ proven: near(20e6), likely: null, atMost: null });
  expect(codesOf(json.problems)).toContain('traffic-flat');
});

test.each([
  ['quiet', 'ok', 0, 'yes'],
  ['busy', 'unknown', 0, 'unknown'],
  ['capped', 'low-headroom', 1, 'unknown'],
])('check and can-lose judge %s by its estimate', async (job, state, exitCode, capacity) => {
  const config = configOf(job);
  expect(await run('check main', config)).toMatchObject({ exitCode, json: { state, basis: 'estimated', limit: null } });
  expect((await run('can-lose main', config)).json.capacity).toBe(capacity);
});

test.each([
  ['capped', 60e6, 'limit-misfit-congested-under'],
  ['quiet', 20e6, 'limit-misfit-calm-over'],
])('the history of %s contradicts a limit of %d', async (job, rate, code) => {
  const config = configOf(job, limitAt(rate));
  const { exitCode, json } = await run('estimate main', config);
  expect([exitCode, ...codesOf(json.comparison.contradictions)]).toEqual([1, code]);
  const checked = (await run('check main', config)).json;
  expect([checked.basis, codesOf(checked.problems)]).toEqual(['typed', expect.arrayContaining([code])]);
});

test('plan and fit go by the estimate, and under a week of history grants no yes', async () => {
  const config = configOf('quiet');
  const [plan, fit] = await Promise.all([
    run('plan main --growth 300%', config),
    run('fit --rate 1MB/s --size 1kB --timeout 1m', config),
  ]);
  expect(plan).toMatchObject({ exitCode: 1, json: { basis: 'estimated', brokers: 10, provenBrokers: near(13.5) } });
  expect(fit.json.clusters).toMatchObject([{ verdict: 'unknown', basis: 'estimated' }]);
});

test('without a history it says what to do, and bad days are refused', async () => {
  const nothing = await run('estimate main', configOf('nobody'));
  expect([nothing.exitCode, nothing.json.bytesPerSecond.proven]).toEqual([1, null]);
  const direct = writeConfig({ clusters: { main: { metrics: { exporters: [`${prometheus.url}/metrics`] } } } });
  expect(codesOf((await run('estimate main', direct)).json.problems)).toEqual(['estimate-needs-prometheus']);
  expect((await run('estimate main --days 0', direct)).exitCode).toBe(2);
});

test('serve judges while the history is held back, and then by the estimate that its route gives', async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const gate = await serveHttp(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const { start, end } = Object.fromEntries(new URLSearchParams(String(body)));
    await (Number(end) - Number(start) > 86_400 ? released : undefined);
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const answer = await fetch(prometheus.url + request.url, { method: 'POST', headers, body });
    response.writeHead(answer.status).end(await answer.text());
  });
  const runner = await startServe(configOf('quiet', {}, `http://${gate.host}`));
  try {
    await eventually(async () =>
      expect(await runner.status('main')).toMatchObject({ state: 'unknown', basis: null, traffic: expect.anything() }),
    );
    release();
    const bytesPerSecond = await eventually(async () => {
      const estimate = await runner.api.call('estimate', { cluster: 'main' });
      expect(estimate.bytesPerSecond.proven).not.toBeNull();
      return estimate.bytesPerSecond;
    });
    expect(await runner.status('main')).toMatchObject({
      state: 'ok',
      basis: 'estimated',
      estimate: { bytesPerSecond },
    });
    const page = await runner.metrics();
    expect(valueOn(page, 'kafka_headroom_basis_info', { basis: 'estimated' })).toBe(1);
    expect(valueOn(page, 'kafka_headroom_estimate_bytes_per_second', { figure: 'proven' })).toBe(bytesPerSecond.proven);
    expect((await runner.api.call('limits', {})).items).toEqual([]);
  } finally {
    release();
    await runner.stop();
    await gate.close();
  }
});

test('the history and the list show the utilization that the present has by the estimate', async () => {
  const runner = await startServe(configOf('quiet'));
  try {
    await runner.api.call('estimate', { cluster: 'main' });
    const range = { cluster: 'main', fromMs: START_MS - HOUR_MS / 2, toMs: START_MS, points: 6 };
    await eventually(async () => {
      const { points } = await runner.api.call('history', range);
      expect(points[1]).toMatchObject({ utilization: near(0.2), busiestUtilization: near(0.2) });
      const [{ sparkline }] = (await runner.api.call('clusters')).clusters;
      expect(sparkline[30]).toEqual(near(0.2));
    });
  } finally {
    await runner.stop();
  }
});
