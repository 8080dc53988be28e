import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gapAt, isGap } from '../../src/core/planning/history/points';
import { openStore } from '../../src/runner/store/store';
import { portPicker } from '../../src/lab/ports';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { refuseAsGoogle, startGateway } from '../support/faults/gateway';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { point } from '../support/stored-samples';
import { prometheusWith, victoriaMetricsWith } from '../support/written-scrapes';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const cluster = 'eu/"prod"} or vector(9) # \\ é';
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function kept(starting) {
  const thing = await starting;
  cleanUps.push(thing.stop ?? thing.close);
  return thing;
}

function configOf(exporters, more = {}) {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify({ formatVersion: 1, brokerCount: 2, points: [point(1000, 100_000)] }));
  const watched = {
    metrics: { exporters: exporters.map(({ url }) => url) },
    watch: { interval: '500ms', window: '3s' },
  };
  return writeConfig({ clusters: { [cluster]: { ...watched, limit: { file } } }, ...more });
}

const since = (runner, fromMs, points?) => runner.api.call('history', { cluster, fromMs, toMs: Date.now(), points });
const lastKnown = ({ points }) => points.findLast((step) => !isGap(step));
const peakOf = ({ points }) => points.reduce((a, b) => (b.utilization > a.utilization ? b : a));

it('keeps a week in a bounded store, with its peaks and its gaps', async () => {
  const dataDir = tempFolder();
  const store = await kept(openStore(dataDir));
  const nowMs = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  const calm = {
    messagesPerSecond: 1e4,
    bytesPerSecond: 1e7,
    brokerCount: 2,
    utilization: 0.1,
    handlerIdleRatio: 0.9,
    resources: { boundary: 0.1, 'a-new-one': 0.3 },
  };
  const spike = {
    messagesPerSecond: 9e4,
    bytesPerSecond: 9e6,
    utilization: 0.9,
    handlerIdleRatio: 0.1,
    resources: { boundary: 0.9, batches: 0 },
  };
  store.db.transaction(() => {
    for (let ageMs = 10 * DAY_MS; ageMs > 0; ageMs -= MINUTE_MS / 2) {
      if (ageMs > 3 * DAY_MS || ageMs < 2 * DAY_MS) {
        store.history.record(cluster, { ...gapAt(nowMs - ageMs), ...calm, ...(ageMs === 5 * DAY_MS && spike) });
      }
    }
  })();
  expect(store.db.prepare('SELECT count(*) FROM history').pluck().get()).toBeLessThan(11_000);

  const runner = await kept(startServe(configOf([await kept(servePage(new ScriptedBroker()))], { dataDir })));
  const week = await since(runner, nowMs - 7 * DAY_MS, 200);
  expect(week).toMatchObject({ source: 'runner', note: null, points: { 0: calm } });
  expect(week.points.length).toBeLessThanOrEqual(200);
  expect(peakOf(week)).toMatchObject(spike);
  expect(peakOf(week).resources).toEqual({ boundary: 0.9, batches: 0, 'a-new-one': 0.3 });
  const gapMs = week.points.filter(isGap).length * week.stepMs;
  expect(gapMs).toBeLessThanOrEqual(DAY_MS);
  expect(gapMs).toBeGreaterThan(DAY_MS - 2 * week.stepMs);
  const endless = await runner.api.call('history', { cluster, fromMs: 0, toMs: 8e15, points: 10 });
  expect(endless.points.length).toBeLessThanOrEqual(10);
  expect((await runner.api.call('history', { cluster, fromMs: 7e15, toMs: 8e15 })).points).toEqual([]);
});

it('records what it watches, and shows the time in which it was down as a gap', async () => {
  const config = configOf([await kept(servePage(new ScriptedBroker()))]);
  const fromMs = Date.now();
  const first = await kept(startServe(config));
  await eventually(async () => expect(lastKnown(await since(first, fromMs)).utilization).toBeCloseTo(0.1, 1));
  await first.stop();
  const stoppedMs = Date.now();
  await sleep(2000);
  const second = await kept(startServe(config));
  await eventually(async () => {
    const shape = (await since(second, fromMs)).points.map((step) =>
      isGap(step) ? '_' : step.atMs < stoppedMs ? 'a' : 'b',
    );
    expect(shape.join('')).toMatch(/a_+b/);
  });
});

it("reads each resource's highest ratio from Prometheus, whatever its name", async () => {
  const line = (name, resource, ratio) =>
    `kafka_headroom_resource_ratio{kafka_cluster=${JSON.stringify(name)},resource="${resource}"} ${ratio}\n`;
  const pages = [
    line(cluster, 'boundary', 0.4) + line(cluster, 'a-new-one', 0) + line(cluster, 'batches', NaN),
    line(cluster, 'boundary', 0.5) + line('another', 'boundary', 0.9),
  ];
  const runners = await Promise.all(pages.map((page) => kept(servePage({ page: () => page }))));
  const job = scrapeJob(
    'runners',
    runners.map(({ url }) => url),
  );
  const { url } = await kept(startPrometheus({ scrape_configs: [job] }));
  const reader = await kept(startServe(configOf(runners, { history: { prometheus: { url } } })));
  await eventually(async () =>
    expect(lastKnown(await since(reader, Date.now() - MINUTE_MS)).resources).toEqual({ boundary: 0.5, 'a-new-one': 0 }),
  );
});

it('reads peaks and gaps from Prometheus, and falls back on the store with a note', async () => {
  const brokers = [new ScriptedBroker(), new ScriptedBroker()];
  const exporters = await Promise.all(brokers.map((broker) => kept(servePage(broker))));
  const fromMs = Date.now();
  const watcher = await kept(startServe(configOf(exporters)));
  let isScraped = true;
  const relay = await kept(
    serveHttp(async (_request, response) => response.end(isScraped ? await watcher.metrics().catch(() => '') : '')),
  );
  // Scraped twice, as two runners side by side would be.
  const jobs = ['one', 'two'].map((job) => ({ ...scrapeJob(job, [relay.url]), honor_labels: true }));
  const prometheus = await kept(startPrometheus({ scrape_configs: jobs }));
  // Its own store never sees a broker, so whatever it shows is from Prometheus.
  const nowhere = { url: `http://127.0.0.1:${await portPicker()()}/metrics` };
  const reader = await kept(startServe(configOf([nowhere], { history: { prometheus: { url: prometheus.url } } })));
  const nowReads = (expected) =>
    eventually(async () => expect(lastKnown(await since(reader, fromMs))).toMatchObject(expected));
  const setAll = (behavior) => brokers.forEach((broker) => broker.set(behavior));

  const before = await reader.api.call('history', { cluster, fromMs: fromMs - DAY_MS, toMs: fromMs - MINUTE_MS * 30 });
  expect(before).toMatchObject({ source: 'runner', note: expect.stringContaining('scrape') });
  await nowReads({ utilization: expect.closeTo(0.1, 1), brokerCount: 2, isrShrunkShare: 0 });
  setAll({ bytesPerSecond: 70e6, idle: 0.4 });
  await nowReads({ utilization: expect.closeTo(0.7, 1), messagesPerSecond: expect.closeTo(70_000, -4) });
  setAll({ bytesPerSecond: 10e6, idle: 0.9 });
  isScraped = false;
  await eventually(async () => expect((await since(reader, fromMs)).points.slice(-3).every(isGap)).toBe(true));
  isScraped = true;
  await nowReads({ utilization: expect.closeTo(0.1, 1) });

  const { source, points } = await since(reader, fromMs);
  expect([source, points.map((step) => (isGap(step) ? '_' : 'x')).join('')]).toEqual([
    'prometheus',
    expect.stringMatching(/x_+x/),
  ]);
  const week = await since(reader, fromMs - 7 * DAY_MS, 2000);
  expect(week.points.length).toBeLessThanOrEqual(2000);
  expect(peakOf(week).utilization).toBeGreaterThan(0.6);
  expect(peakOf(week).handlerIdleRatio).toBeLessThan(0.7);

  await prometheus.stop();
  expect(await since(reader, fromMs)).toMatchObject({ source: 'runner', note: expect.stringContaining('refused') });
});

describe('an hour with a peak and an outage', () => {
  const fromMs = (Math.floor(Date.now() / MINUTE_MS) - 120) * MINUTE_MS;
  const range = { cluster: 'a', fromMs, toMs: fromMs + 60 * MINUTE_MS, points: 61 };
  const shareAt = (minute) => (minute >= 40 && minute < 50 ? null : minute >= 20 && minute < 22 ? 0.9 : 0.1);
  const moments = Array.from({ length: 240 }, (_, index) => [
    fromMs + index * 15_000 + 3000,
    shareAt(index / 4),
  ]).filter(([, share]) => share);
  const samples = moments.flatMap(([atMs, share]) => [
    ['kafka_headroom_utilization_ratio{kafka_cluster="a"}', share, atMs],
    ['kafka_headroom_bytes_per_second{kafka_cluster="a"}', share * 1e8, atMs],
    ['kafka_headroom_messages_per_second{kafka_cluster="a"}', share * 1e5, atMs],
    ['kafka_headroom_brokers{kafka_cluster="a",presence="up"}', 2, atMs],
  ]);
  const configWith = (url, dataDir) =>
    writeConfig({ dataDir, clusters: { a: { metrics: { prometheus: { url, selector: '{job="none"}' } } } } });
  const shapeOf = ({ points }) =>
    points.map(({ utilization }) => ({ 0.1: '.', 0.9: '^' })[utilization] ?? '_').join('');
  // A sample stands in for up to two minutes.
  const WHOLE = /^\.{20}\^{2}\.{18,20}_{8,10}\.{10}$/;

  it.each([
    ['Prometheus', prometheusWith],
    ['VictoriaMetrics', victoriaMetricsWith],
  ])("is read from %s, by queries that Google's service takes too", async (_, start) => {
    const server = await kept(start(samples));
    const gateway = await kept(startGateway(() => server.url));
    gateway.setFaults({ intercept: refuseAsGoogle });
    const history = await (await kept(startServe(configWith(gateway.url)))).api.call('history', range);
    expect([history.source, history.note, shapeOf(history)]).toEqual([
      'prometheus',
      null,
      expect.stringMatching(WHOLE),
    ]);
    expect(peakOf(history)).toMatchObject({ bytesPerSecond: 9e7, brokerCount: 2 });
  });

  it("lacks the release's false spikes, but neither its overloads nor a newer runner's spikes", async () => {
    const spikeAt = (minute) => ({ 5: 15.11, 55: 2 })[Math.floor(minute)] ?? (minute >= 10 && minute < 15 ? 1.7 : null);
    const mixed = samples.map(([series, value, atMs]) => {
      const minute = (atMs - fromMs) / MINUTE_MS;
      const factor = series.includes('brokers') ? 1 : (spikeAt(minute) ?? 0.1) / 0.1;
      return [minute < 40 ? series.replace('kafka_cluster', 'cluster') : series, value * factor, atMs];
    });
    const server = await kept(prometheusWith(mixed));
    const { points } = await (await kept(startServe(configWith(server.url)))).api.call('history', range);
    const levels = new Set(points.flatMap(({ utilization }) => utilization?.toFixed(1) ?? []));
    expect([...levels]).toEqual(['0.1', '1.7', '0.9', '2.0']);
    expect(Math.max(...points.map(({ bytesPerSecond }) => bytesPerSecond))).toBeCloseTo(2e8);
  });

  it('shows a peak that only the store holds, days later and close up, and marks a new limit', async () => {
    const daysAgo = (atMs) => atMs - 2 * DAY_MS;
    const [peakMs, dataDir] = [daysAgo(fromMs + 45 * MINUTE_MS), tempFolder()];
    const server = await kept(prometheusWith(samples.map(([series, value, atMs]) => [series, value, daysAgo(atMs)])));
    const store = await kept(openStore(dataDir));
    const traffic = { bytesPerSecond: 1e8, messagesPerSecond: 1e5, brokerCount: 2 };
    store.history.record('a', { ...gapAt(peakMs), ...traffic, utilization: 1, resources: { boundary: 1.4 } });
    store.events.add({ by: 'ada', action: 'activate', cluster: 'a', limitId: 4, at: new Date(peakMs).toISOString() });
    const { api } = await kept(startServe(configWith(server.url, dataDir)));
    const history = await api.call('history', {
      ...range,
      fromMs: daysAgo(fromMs),
      toMs: daysAgo(range.toMs),
      points: 400,
    });
    expect([history.source, [...new Set(history.points.map(({ utilization }) => utilization))].sort()]).toEqual([
      'prometheus',
      [0.1, 0.9, 1, null],
    ]);
    expect(peakOf(history).busiestUtilization).toBe(1.4);
    expect(history.marks).toMatchObject([{ kind: 'limit-change', fromMs: peakMs }]);
  });

  it('keeps its peak when a partial answer lacks it, and is not replayed with gaps', async () => {
    const server = await kept(prometheusWith(samples.filter(([, , atMs]) => atMs > fromMs + 30 * MINUTE_MS)));
    const gateway = await kept(startGateway(() => server.url));
    gateway.setFaults({ rewrite: (body) => JSON.stringify({ ...JSON.parse(body), warnings: ['a store is down'] }) });
    const dataDir = tempFolder();
    const store = await kept(openStore(dataDir));
    for (const [atMs, utilization] of moments) {
      const traffic = { bytesPerSecond: utilization * 1e8, messagesPerSecond: utilization * 1e5, brokerCount: 2 };
      store.history.record('a', { ...gapAt(atMs), ...traffic, utilization });
    }
    const config = configWith(gateway.url, dataDir);
    const { api } = await kept(startServe(config));
    const history = await api.call('history', range);
    expect([history.isPartial, shapeOf(history)]).toEqual([true, expect.stringMatching(WHOLE)]);
    expect(
      (await api.call('history', { ...range, fromMs: fromMs + 10 * MINUTE_MS, toMs: fromMs + 35 * MINUTE_MS }))
        .isPartial,
    ).toBe(false);

    const [start, end] = [range.fromMs, range.toMs].map((ms) => new Date(ms).toISOString());
    const { json } = await runCli([
      'replay',
      'a',
      '--from',
      'a',
      '--start',
      start,
      '--end',
      end,
      '--json',
      '--config',
      config,
    ]);
    expect(json.error).toMatchObject({ code: 'not-enough-data', message: expect.stringContaining('incomplete') });
  });
});
