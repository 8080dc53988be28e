import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { storeSearchResult } from '../../src/runner/limits/search-result';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure, naming } from '../support/failure';
import { startProxy } from '../support/proxy-only';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN, startServe } from '../support/serve';
import { congestedTrial, newRun, point, searchedLimit } from '../support/stored-samples';

const cluster = `../a%2Fb?c#d&e="f" \\ <img src=x> '); DROP TABLE runs;-- é`;
const limitText = (megabytes, more = {}) =>
  JSON.stringify({ formatVersion: 1, brokerCount: 3, points: [point(1000, megabytes * 1000)], ...more });

let exporters, config, store, runner, proxy, api;

beforeAll(async () => {
  exporters = await Promise.all([1, 2, 3].map(() => servePage(new ScriptedBroker())));
  const watched = {
    metrics: { exporters: exporters.map(({ url }) => url) },
    watch: { interval: '500ms', window: '4s' },
  };
  const dataDir = tempFolder();
  config = writeConfig({
    dataDir,
    api: API_WITH_TOKEN,
    clusters: { [cluster]: watched, production: { ...watched, limit: { from: cluster } } },
  });
  store = openStore(dataDir);
  runner = await startServe(config);
  proxy = await startProxy({ runnerUrl: runner.url, runnerToken: runner.token });
  proxy.signIn('Admin', 'ada');
  api = proxy.api;
});
afterAll(() => Promise.all([runner.stop(), proxy.close(), store.close(), ...exporters.map(({ close }) => close())]));

const rowWhen = (expected) =>
  eventually(async () =>
    expect((await api.call('clusters')).clusters.find(({ name }) => name === cluster)).toMatchObject(expected),
  );

describe('limits', () => {
  it('are unknown at first, and so is how many brokers can go', async () => {
    const loadRefusal = expect.stringContaining('only watched');
    await rowWhen({ state: 'unknown', brokerCount: 3, hasLimit: false, brokersItCanLose: null, loadRefusal });
    await eventually(async () =>
      expect((await api.call('findings')).clusters[0]).toMatchObject({
        problems: [{ code: 'no-limit' }],
        namings: [expect.any(String)],
      }),
    );
  });

  it('are imported as people save them, activated, accepted and exported, with a record of who did', async () => {
    const text = `\uFEFF// typed in\r\n${limitText(20, { provisional: true })}\r\n`;
    const first = await api.call('importLimit', { cluster, fileName: 'typed.json', text });
    expect(first).toMatchObject({ cluster, active: false, usedBy: [] });
    expect(await api.call('importLimit', { cluster, fileName: 'typed.json', text })).toEqual(first);
    expect(await api.call('activateLimit', { id: first.id })).toMatchObject({ usedBy: [cluster, 'production'] });
    await rowWhen({ state: 'ok', brokersItCanLose: null, utilization: { binding: { soft: ['provisional'] } } });
    await eventually(async () => {
      expect(await api.call('cluster', { cluster: 'production' })).toMatchObject({ limitId: first.id });
      expect((await api.call('cluster', { cluster })).topTopics[0]).toMatchObject({ topic: 'orders' });
    });

    await runCli(['limits', 'accept', String(first.id), '--config', config]);
    await api.call('acceptLimit', { id: first.id });
    const file = await api.call('exportLimit', { id: first.id });
    expect(file.fileName).toMatch(/^[\w-]+\.json$/);
    await runCli(['limits', 'export', 'production', '--config', config]);
    const second = await api.call('importLimit', { cluster, text: file.text, activate: true });
    expect(second.limit).toEqual({ ...first.limit, acceptedAt: expect.any(String) });

    const atTerminal = expect.stringContaining(`${userInfo().username}@`);
    expect((await api.call('events', { cluster })).items.toReversed()).toMatchObject([
      { action: 'import', by: 'ada', limitId: first.id, detail: 'typed.json' },
      { action: 'activate', by: 'ada' },
      { action: 'accept', by: atTerminal },
      { action: 'export', by: 'ada' },
      { action: 'import', limitId: second.id },
      { action: 'activate', detail: naming(`limit ${first.id}`) },
    ]);
    const page = await api.call('limits', { page: 2, pageSize: 1 });
    expect(page).toMatchObject({ total: 2, items: [{ id: first.id, active: false, events: { length: 4 } }] });
  });

  it.each([
    [
      { text: '{\n"formatVersion": 1,\n"brokerCont": 3 }' },
      400,
      failure('bad-limit-file', 'limit.json, line 3:', '"brokerCont"'),
    ],
    [{ text: ' \n' }, 400, failure('bad-limit-file', 'empty')],
    [{ text: ' '.repeat(5_000_001) }, 413, failure('too-large', '5 MB')],
    [{ cluster: 'production' }, 409, failure('limit-elsewhere')],
    [{ cluster: 'constructor' }, 404, failure('unknown-cluster', 'constructor')],
  ])('refuse import %#', async (changes, status, error) => {
    const refusal = await api.refusal('importLimit', { cluster, text: limitText(20), ...changes });
    expect([refusal.status, refusal]).toEqual([status, error]);
    expect((await api.call('limits')).total).toBe(2);
  });

  it.each(['99', '1e0', 'x'])('have none with the id %s', async (id) =>
    expect(await api.refusal('activateLimit', { id })).toMatchObject({ status: 404, code: 'unknown-limit' }),
  );
});

describe('alerts', () => {
  it('show each figure against its threshold', async () => {
    await api.call('importLimit', { cluster, text: limitText(12), activate: true });
    await eventually(async () => {
      const row = (await api.call('clusters')).clusters.find(({ name }) => name === cluster);
      expect(row).toMatchObject({ state: 'low-headroom', brokersItCanLose: 0 });
      expect(row.sparkline.length).toBeLessThanOrEqual(61);
      expect(row.sparkline.findLast((value) => value !== null)).toBeGreaterThan(0.75);
    });
    await eventually(async () => {
      const { rules } = await api.call('alerts');
      const reading = (name) => rules.find((rule) => rule.name === `KafkaHeadroom${name}`).readings[0];
      expect(reading('OverLine')).toMatchObject({
        cluster,
        value: expect.closeTo(0.83, 1),
        threshold: 0.8,
        holds: true,
      });
      expect(reading('HandlersBusy')).toMatchObject({ broker: expect.any(String), threshold: 0.2, holds: false });
      expect(reading('NearSoftLimit')).toMatchObject({ value: null, threshold: 0.95, holds: null });
      expect(reading('RunnerGone')).toBeUndefined();
    });
  });

  it('come as the files that the command prints', async () => {
    const { text } = await api.call('ruleFile', { format: 'prometheus' });
    expect(text).toBe((await runCli(['rules', '--config', config])).stdout);
    const file = join(tempFolder(), 'rules.yaml');
    writeFileSync(file, text);
    execFileSync('promtool', ['check', 'rules', file]);
  });

  it("come as a group for Grafana's API, with the rules of the provisioning file", async () => {
    const { folder, group, body } = await api.call('ruleGroup', { datasourceUid: 'mimir' });
    const send = (method, path, data) =>
      fetch(new URL(path, proxy.url), {
        method,
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(data),
      });
    await send('POST', '/api/folders', folder);
    await send('PUT', `/api/v1/provisioning/folder/${folder.uid}/rule-groups/${group}`, body);
    const { rules } = parse((await api.call('ruleFile', { format: 'grafana', datasourceUid: 'mimir' })).text).groups[0];
    const overHttp = rules.map(({ keepFiringFor, ...rule }) => ({ ...rule, keep_firing_for: keepFiringFor }));
    expect(proxy.grafana.ruleGroups).toMatchObject([{ interval: 30, rules: overHttp }]);
    expect(overHttp[0].data[0].datasourceUid).toBe('mimir');
  });
});

describe('runs', () => {
  const start = { cluster, confirm: cluster, idempotencyKey: 'some-key', request: { kind: 'search' } };
  const withWorkload = (workload) => ({ request: { kind: 'search', workload } });

  it.each([
    [{ confirm: 'yes' }, { status: 400, code: 'not-confirmed' }],
    [{ idempotencyKey: undefined }, { status: 400, field: 'idempotencyKey' }],
    [{ allowLoadTests: 'an-id' }, { status: 400, field: 'allowLoadTests' }],
    [withWorkload({ payload: { kind: 'file', path: 'samples', sha256: '' } }), { field: 'request.workload.payload' }],
    [withWorkload({ topicConfig: { 'retention bytes': '-1' } }), { field: 'request.workload.topicConfig' }],
    [withWorkload({ topics: 0 }), { field: 'request.workload.topics' }],
    [{}, { status: 403, code: 'not-offered' }],
  ])('do not start with %j', async (changes, refusal) => {
    expect(await api.refusal('startRun', { ...start, ...changes })).toMatchObject(refusal);
    expect((await api.call('runs')).total).toBe(0);
  });

  it('of another process are shown, keep the cluster busy, and can be stopped', async () => {
    store.runs.create(newRun('r1', cluster));
    store.trials.add('r1', congestedTrial(21));
    expect((await api.call('clusters')).running).toMatchObject([{ id: 'r1', cluster, trialCount: 1 }]);
    expect(await api.refusal('startRun', start)).toMatchObject({ status: 409, code: 'cluster-busy' });
    await api.call('stopRun', { id: 'r1' });
    const events = [{ action: 'stop', by: 'ada' }, { action: 'start' }];
    expect(await api.call('stopRun', { id: 'r1' })).toMatchObject({ isStopping: true, events });
    expect(store.runs.heartbeat('r1').stopRequested).toBe(true);
  });

  it('come in pages, newest first', async () => {
    ['r2', 'r3', 'r4'].forEach((id) => store.runs.create(newRun(id, 'production')));
    const ids = async (paging) => (await api.call('runs', paging)).items.map(({ id }) => id);
    expect([await ids({ pageSize: 3 }), await ids({ pageSize: 3, page: 2 })]).toEqual([['r4', 'r3', 'r2'], ['r1']]);
    expect(await ids({ cluster })).toEqual(['r1']);
    expect(await api.refusal('runs', { pageSize: 101 })).toMatchObject({ status: 400, field: 'pageSize' });
    expect(await api.refusal('stopRun', { id: 'r5' })).toMatchObject({ status: 404, code: 'unknown-run' });
  });
});

it('links a run to the limit that it found, and not to an imported one that names it', async () => {
  const text = JSON.stringify(searchedLimit({ runId: 'r1', trials: [{}] }));
  expect((await api.call('importLimit', { cluster, text })).limit).not.toHaveProperty('trials');
  expect(await api.call('run', { id: 'r1' })).toMatchObject({ limit: null });
  const { stored } = storeSearchResult(store, 'staging', searchedLimit({ runId: 'r1' }));
  expect(await api.call('run', { id: 'r1' })).toMatchObject({
    limitId: stored.id,
    limit: { active: true, events: [{ action: 'activate', by: 'search r1' }] },
  });
});
