import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { SERIES } from '../../src/core/cluster/series';
import { dayOf } from '../../src/core/planning/peaks/peak';
import { openStore, openStoreToRead } from '../../src/runner/store/store';
import { tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { having, QUICK_WATCH } from '../support/faults/watching';
import { replicaPair } from '../support/replica-pair';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { valueOn } from '../support/serve';
import { newRun, scaledLimit } from '../support/stored-samples';
import { LIMIT } from '../support/watched-cluster';

const cluster = 'staging';
const ofCluster = { kafka_cluster: cluster };
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function newPair() {
  const broker = new ScriptedBroker();
  const page = await servePage(broker);
  const pair = await replicaPair({ [cluster]: { metrics: { exporters: [page.url] }, watch: QUICK_WATCH } });
  cleanUps.push(pair.close, page.close);
  return { ...pair, broker };
}

const importLimit = (runner, factor) =>
  runner.api.call('importLimit', {
    cluster,
    fileName: 'limit.json',
    text: JSON.stringify(scaledLimit(LIMIT, factor)),
    activate: true,
  });

/** That the runner itself judges by this multiple of the limit. */
const judgesBy = (runner, factor) => {
  const [{ messageBytes, bytesPerSecond }] = LIMIT.points;
  return runner.exports('limitPoint', factor * bytesPerSecond, { size_bytes: String(messageBytes) });
};

async function startBoth(pair) {
  const runners = [await pair.start(0), await pair.start(1)];
  await Promise.all(runners.map((runner) => runner.exports('replicasMissing', 0)));
  return runners;
}

function inStore(pair, index, use, open = openStoreToRead) {
  const store = open(pair.dataDirs[index]);
  try {
    return use(store);
  } finally {
    store.close();
  }
}

test('both give one answer, and each in turn outlives the other, which returns with an empty or an old disk', async () => {
  const pair = await newPair();
  const day = dayOf(Date.now()) - 30;
  const peak = { day, brokerCount: 1, hourBits: 1, traffic: { messagesPerSecond: 1, bytesPerSecond: 1000 } };
  inStore(pair, 0, ({ peaks }) => peaks.record(cluster, peak, null), openStore);
  let [first, second] = await startBoth(pair);
  expect([await first.exported('conducting'), await second.exported('conducting')]).toEqual([1, 0]);
  await importLimit(second, 1);
  await Promise.all([first, second].map((runner) => judgesBy(runner, 1)));
  const limits = await first.api.call('limits');
  expect(limits.items).toMatchObject([{ active: true, events: [{ by: 'admin' }, { by: 'admin' }] }]);
  expect(await second.api.call('limits')).toEqual(limits);
  const oldDisk = tempFolder();
  inStore(pair, 1, ({ db }) => writeFileSync(`${oldDisk}/kafka-headroom.db`, db.serialize()));

  await first.stop('SIGKILL');
  expect(await second.api.call('limits')).toEqual(limits);
  await eventually(async () =>
    expect(await second.status(cluster)).toMatchObject({ state: 'ok', problems: having('replica-unreachable', /./) }),
  );
  await importLimit(second, 2);
  rmSync(pair.dataDirs[0], { recursive: true });
  first = await pair.start(0);
  // It shows nothing of a cluster before it can show the same as the other.
  const firstPage = await eventually(async () => {
    const text = await first.metrics();
    expect(text).toContain(SERIES.state.name);
    return text;
  });
  expect(valueOn(firstPage, SERIES.state.name, { state: 'ok' })).toBe(1);
  expect([await first.exported('conducting'), await second.exported('conducting')]).toEqual([0, 1]);
  await eventually(() => expect(inStore(pair, 0, ({ peaks }) => peaks.read(cluster, day, day))).toMatchObject([peak]));

  await second.stop('SIGKILL');
  expect((await importLimit(first, 3)).id).toBe(3);
  rmSync(pair.dataDirs[1], { recursive: true });
  cpSync(oldDisk, pair.dataDirs[1], { recursive: true });
  second = await pair.start(1);
  await Promise.all([first, second].map((runner) => judgesBy(runner, 3)));
  expect(inStore(pair, 1, (store) => store.limits.list())).toEqual(inStore(pair, 0, (store) => store.limits.list()));
});

test("neither pages for the other's test, which can be stopped through either", async () => {
  const pair = await newPair();
  const runners = await startBoth(pair);
  await importLimit(runners[0], 1);
  // As a command beside the runner that does not conduct.
  const { runs, close } = openStore(pair.dataDirs[1]);
  runs.create(newRun('4f2a', cluster));
  const heartbeat = setInterval(() => runs.heartbeat('4f2a'), 200);
  try {
    await Promise.all(runners.map((runner) => runner.exports('loadTestRunning', 1, ofCluster)));
    pair.broker.set({ idle: 0.02 });
    await Promise.all(runners.map((runner) => runner.exports('state', 1, { state: 'congested' })));
    const { rules } = await runners[0].api.call('alerts');
    expect(rules.find(({ name }) => name.endsWith('HandlersBusy')).readings).toMatchObject([{ isSilenced: true }]);
    await runners[0].api.call('stopRun', { id: '4f2a' });
    await eventually(() => expect(runs.course('4f2a').stopRequested).toBe(true));
    pair.broker.set({ idle: 0.9 });
    runs.finish('4f2a', 'stopped', null);
    await Promise.all(runners.map((runner) => runner.exports('loadTestRunning', 0, ofCluster)));
  } finally {
    clearInterval(heartbeat);
    close();
  }
});

test('apart, each goes on alone, and afterwards they have both limits and the later choice', async () => {
  const pair = await newPair();
  const runners = await startBoth(pair);
  await importLimit(runners[0], 1);
  pair.cut();
  // It was passed on into the void, and is answered all the same.
  expect((await runners[1].api.call('limits')).total).toBe(1);
  await Promise.all(runners.map((runner) => runner.exports('replicasMissing', 1)));
  expect([(await importLimit(runners[0], 2)).id, (await importLimit(runners[1], 3)).id]).toEqual([2, 2]);
  pair.heal();
  await Promise.all(runners.map((runner) => judgesBy(runner, 3)));
  await Promise.all(runners.map((runner, index) => runner.exports('conducting', 1 - index)));
  await eventually(() => {
    const [one, other] = [0, 1].map((index) => inStore(pair, index, (store) => store.limits.list()));
    expect([one.length, one]).toEqual([3, other]);
  });
});

test("the app shows what is wrong with the runner that does not answer it, and Grafana's token opens no replica's route", async () => {
  const pair = await newPair();
  const runners = await startBoth(pair);
  writeFileSync(pair.paths[1], 'clusters: {}');
  await eventually(async () =>
    expect((await runners[1].status(cluster)).problems).toEqual(having('config-refused', /On the replica at/)),
  );
  const { status } = await runners[0].post('/replica/past', { cluster, historyFromMs: 0 });
  expect(status).toBe(403);
});

test('a replica with another token, authority, name or threshold is named, and is back once that is mended', async () => {
  const pair = await newPair();
  const [runner] = await startBoth(pair);
  const { api, replicas, clusters } = pair.config;
  const stricter = { [cluster]: { ...clusters[cluster], thresholds: { nearLimitRatio: 0.9 } } };
  for (const [changes, problems] of [
    [{ api: { ...api, token: 'another' } }, [failure('replica-unreachable', 'api.token')]],
    [{ replicas: { ...replicas, caFile: undefined } }, [failure('replica-unreachable', 'replicas.caFile')]],
    [{ replicas: { ...replicas, serverName: 'elsewhere' } }, [failure('replica-unreachable', 'replicas.serverName')]],
    [{ replicas: { ...replicas, serverName: 'test' }, clusters: stricter }, [failure('replica-differs', 'config')]],
    [{}, []],
  ]) {
    // The token is changed on the other, so that this one still answers the test.
    pair.paths.forEach((path, index) =>
      writeFileSync(path, stringify({ ...pair.config, ...(index === Number('api' in changes) && changes) })),
    );
    await eventually(async () => expect((await runner.api.call('me')).problems).toEqual(problems));
  }
});

test("no run starts through either while one's file does not offer the cluster, whether or not that file is good", async () => {
  const gone = await servePage(new ScriptedBroker());
  gone.close();
  const watched = { metrics: { exporters: [gone.url] }, watch: QUICK_WATCH, bootstrap: new URL(gone.url).host };
  const pair = await replicaPair({ [cluster]: { ...watched, allowLoadTests: 'id' } });
  cleanUps.push(pair.close);
  const runners = await startBoth(pair);
  const withdrawn = { clusters: { [cluster]: watched } };
  const order = { cluster, request: { kind: 'load', bytesPerSecond: 1e6 } };
  for (const [changes, expected] of [
    [withdrawn, failure('not-offered', pair.config.replicas.urls[1])],
    [{}, failure('broker-unreachable')],
    [{ ...withdrawn, grafanaUrl: 'grafana' }, failure('not-offered', pair.config.replicas.urls[1])],
  ]) {
    writeFileSync(pair.paths[1], stringify({ ...pair.config, ...changes }));
    for (const runner of runners) {
      await eventually(async () => expect(await runner.api.refusal('planRun', order)).toMatchObject(expected));
    }
  }
});
