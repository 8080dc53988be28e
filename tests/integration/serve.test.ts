import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dayOf } from '../../src/core/planning/peaks/peak';
import { SERIES } from '../../src/core/cluster/series';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure, naming } from '../support/failure';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { peaksOf } from '../support/peak-histories';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';
import { newRun } from '../support/stored-samples';
import { LIMIT } from '../support/watched-cluster';

const watch = { interval: '500ms', window: '4s' };
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function exporter(starting = servePage(new ScriptedBroker())) {
  const server = await starting;
  cleanUps.push(server.close);
  return server;
}

async function serve(config, options?) {
  const runner = await startServe(writeConfig(config), options);
  cleanUps.push(runner.stop);
  return runner;
}

function limitFile(limit = LIMIT) {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify(limit));
  return { file };
}

const clusterOf = (servers, more = {}) => ({
  metrics: { exporters: servers.map(({ url }) => url) },
  limit: limitFile(),
  watch,
  ...more,
});

const reaches = (runner, name, state, more = {}) =>
  eventually(async () => {
    const status = await runner.status(name);
    expect(status).toMatchObject({ state, ...more });
    return status;
  });

it('is healthy at once, and ready when every cluster has been judged, whatever that found', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const slow = await exporter(serveHttp((_request, response) => held.then(() => response.writeHead(500).end())));
  const runner = await serve({ clusters: { slow: clusterOf([slow], { watch: { interval: '30s', window: '5m' } }) } });
  const probe = async (route) => {
    const response = await runner.get(`/api/v1/${route}`);
    return [response.status, (await response.json()).status];
  };
  expect([await probe('health'), await probe('ready')]).toEqual([
    [200, 'ok'],
    [503, 'starting'],
  ]);
  release();
  await eventually(async () => expect(await probe('ready')).toEqual([200, 'ready']));
  expect((await runner.status('slow')).state).toBe('unknown');
});

it('serves the status and the series of the catalog, in a form that promtool accepts', async () => {
  const name = 'eu/"prod" \\ 1';
  const ceilings = { batches: { perSecond: 500, bound: 'at-least' } };
  const limit = limitFile({ ...LIMIT, ceilings, measuredAt: '2020-01-01T00:00:00Z', trials: [{}] });
  const dataDir = tempFolder();
  const store = openStore(dataDir);
  // Peaks that are over the line give the forecast its dates.
  peaksOf(3, () => 0.9, dayOf(Date.now())).forEach((peak) => store.peaks.record('calm', peak, LIMIT));
  store.close();
  const topics = { orders: { partitions: 3 }, clicks: { partitions: 3 } };
  const kafka = await startFakeKafka({ brokers: ['a', 'b', 'c'].map((rack) => ({ rack })), topics });
  cleanUps.push(kafka.stop);
  const runner = await serve({
    dataDir,
    clusters: {
      calm: clusterOf(await Promise.all([exporter(), exporter(), exporter()]), { bootstrap: kafka.bootstrap }),
      [name]: clusterOf([await exporter(), await exporter()], { limit, labels: { team: 'a "b"\n' } }),
    },
  });
  await reaches(runner, 'calm', 'ok', { canLoseBroker: { verdict: 'yes' } });
  const status = await reaches(runner, name, 'near-limit');
  expect(status).toMatchObject({ limitSource: 'limit.json', run: null, utilization: { binding: { kind: 'batches' } } });
  expect(status.trail.at(-1)).toEqual(status.traffic);
  expect(status.limit).not.toHaveProperty('trials');
  expect((await (await runner.get('/api/v1/clusters')).json()).clusters).toMatchObject([{ name }, { name: 'calm' }]);

  // These need a disk that fills, a broker that is behind, a known link, a history, a rise, TLS or a replica.
  const absent =
    /disk_full_seconds|catch_up|replacement_(seconds|throttle)|estimate_bytes|cause_info|certificate|replicas_missing/;
  const names = Object.values(SERIES).flatMap((series) => (absent.test(series.name) ? [] : series.name));
  const page = await eventually(async () => {
    const text = await runner.metrics();
    expect(new Set(text.match(/^\w+/gm).filter((series) => !absent.test(series)))).toEqual(new Set(names));
    expect(valueOn(text, SERIES.state.name, { kafka_cluster: name, state: 'near-limit' })).toBe(1);
    return text;
  });
  execFileSync('promtool', ['check', 'metrics'], { input: page });
  const value = (series, labels = {}) => valueOn(page, series.name, { kafka_cluster: name, ...labels });
  expect(value(SERIES.utilization)).toBe(value(SERIES.softUtilization));
  expect(value(SERIES.softUtilization) / value(SERIES.firmUtilization)).toBeCloseTo(12);
  expect(value(SERIES.headroomLineBytes)).toBeCloseTo(48e6, -3);
  expect(value(SERIES.clusterInfo, { team: 'a "b"\n' })).toBe(1);
  expect(value(SERIES.limitMisfit, { reason: 'old' })).toBe(1);
  expect(['near-limit', 'ok'].map((state) => value(SERIES.state, { state }))).toEqual([1, 0]);
});

it('drops the figures of a source that hangs, and keeps the other clusters fresh', async () => {
  const broker = new ScriptedBroker();
  let [hangs, hungCount] = [false, 0];
  const hanging = await exporter(
    serveHttp((_request, response) => (hangs ? hungCount++ : response.end(broker.page()))),
  );
  const runner = await serve({ clusters: { stuck: clusterOf([hanging]), calm: clusterOf([await exporter()]) } });
  await reaches(runner, 'stuck', 'ok');
  hangs = true;
  const sinceMs = Date.now();
  await reaches(runner, 'stuck', 'unknown', { traffic: null, utilization: null });
  const page = await runner.metrics();
  const figures = [SERIES.utilization, SERIES.bytes, SERIES.brokerHandlerIdle, SERIES.isrShrunk, SERIES.topicBytes];
  expect(figures.filter(({ name }) => page.includes(`${name}{kafka_cluster="stuck"`))).toEqual([]);
  expect(valueOn(page, SERIES.metricsMissing.name, { kafka_cluster: 'stuck' })).toBe(1);
  // If it waited for the other, it would be judged once for each request that hung.
  await eventually(async () => {
    const { trail } = await runner.status('calm');
    expect(trail.filter(({ atMs }) => atMs > sinceMs).length).toBeGreaterThan(hungCount + 3);
  });
  expect((await runner.stop('SIGINT')).exitCode).toBe(0);
});

it('follows a limit file as it breaks and is mended, without a store', async () => {
  const cluster = clusterOf([await exporter()]);
  const runner = await serve({ dataDir: join(cluster.limit.file, 'data'), clusters: { production: cluster } });
  await reaches(runner, 'production', 'ok', { problems: [{ code: 'store-unavailable' }] });
  writeFileSync(cluster.limit.file, '{');
  await reaches(runner, 'production', 'unknown', {
    limit: null,
    problems: expect.arrayContaining([failure('limit-unreadable', 'limit.json')]),
    traffic: {},
  });
  writeFileSync(
    cluster.limit.file,
    JSON.stringify({ ...LIMIT, points: [{ ...LIMIT.points[0], messagesPerSecond: 5e3, bytesPerSecond: 5e6 }] }),
  );
  await reaches(runner, 'production', 'near-limit');
  expect((await runner.stop('SIGTERM')).exitCode).toBe(0);
});

it('marks only the name that a run loads, and shows the run where its limit is used', async () => {
  const [dataDir, metrics] = [tempFolder(), { exporters: [(await exporter()).url] }];
  const clusters = { staging: { metrics, watch }, production: { metrics, watch, limit: { from: 'staging' } } };
  const runner = await serve({ dataDir, clusters });
  const store = openStore(dataDir);
  cleanUps.push(store.close);
  const loaded = async () => {
    const page = await runner.metrics();
    return Object.keys(clusters).map((cluster) =>
      valueOn(page, SERIES.loadTestRunning.name, { kafka_cluster: cluster }),
    );
  };
  expect(await loaded()).toEqual([0, 0]);
  store.runs.create(newRun('4f2a'));
  await eventually(async () => expect(await loaded()).toEqual([1, 0]));
  expect((await runner.status('production')).run).toMatchObject({ id: '4f2a', trials: [] });
});

it('says so when its port is taken', async () => {
  const taken = await exporter();
  const config = writeConfig({ clusters: { a: clusterOf([taken]) } });
  const { exitCode, stderr } = await runCli(['serve', '--listen', taken.host, '--config', config]);
  expect([exitCode, stderr]).toEqual([1, naming(taken.host, 'in use', /^.*\n$/)]);
});
