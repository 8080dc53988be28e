/** Two real runners and real load. Each is killed in the middle of its own test, and once they are cut apart in one. */
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { startLab } from '../../src/lab/lab';
import { loadableCluster } from '../../src/lab/lasting-lab';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { replicaPair } from '../support/replica-pair';
import { listOurs, stage, workerPids } from '../support/staging';

const cluster = 'staging';
const ofCluster = { kafka_cluster: cluster };
const load = { kind: 'load', bytesPerSecond: 1e6, durationSeconds: 200, workers: 1 };
const starting = (key) => ({ cluster, confirm: cluster, idempotencyKey: `key-of-${key}`, request: load });

let lab, pair, runners;
beforeAll(async () => {
  lab = await startLab({ brokers: 1, combined: true });
  pair = await replicaPair({ [cluster]: { ...loadableCluster(lab), watch: { interval: '1s', window: '10s' } } });
  runners = [await pair.start(0), await pair.start(1)];
});
afterAll(async () => {
  await pair?.close();
  await lab?.stop();
});

const runWhen = (runner, id, expected) =>
  eventually(async () => expect(await runner.api.call('run', { id })).toMatchObject(expected), 90_000);
const isClean = () => eventually(async () => expect(await listOurs(lab)).toEqual([]), 90_000);
const loading = () => runners.map(({ child }) => workerPids(child.pid).length > 0);
const inTouch = () => Promise.all(runners.map((runner) => runner.exports('replicasMissing', 0)));

async function startThrough(runner, key) {
  const { id } = await runner.api.call('startRun', starting(key));
  await runWhen(runner, id, { activity: { phase: expect.stringMatching(/warm-up|observation/) } });
  return id;
}

function reconfigure(changes, paths = pair.paths) {
  const clusters = { [cluster]: { ...pair.config.clusters[cluster], ...changes } };
  paths.forEach((path) => writeFileSync(path, stringify({ ...pair.config, clusters })));
}

test.each([0, 1])('when runner %i is killed in its test, the other cleans up and conducts', async (victim) => {
  const survivor = runners[1 - victim];
  await inTouch();
  const id = await startThrough(survivor, `kill-${victim}`);
  expect(loading()).toEqual([victim === 0, victim === 1]);
  await Promise.all(runners.map((runner) => runner.exports('loadTestRunning', 1, ofCluster)));
  await runners[victim].stop('SIGKILL');
  await runWhen(survivor, id, { status: 'interrupted' });
  await isClean().finally(async () => (runners[victim] = await pair.start(victim)));
  expect([await runners[victim].exported('conducting'), await survivor.exported('conducting')]).toEqual([0, 1]);
});

test('cut off, the other neither pages for a test, nor starts a second, nor removes its topics, but can stop it', async () => {
  const [conductor, other] = runners;
  await inTouch();
  pair.cut();
  await Promise.all(runners.map((runner) => runner.exports('replicasMissing', 1)));
  const id = await startThrough(conductor, 'apart');
  await other.exports('loadTestRunning', 1, ofCluster);
  expect(await other.api.refusal('run', { id })).toMatchObject({ code: 'unknown-run' });
  expect(await other.api.refusal('startRun', starting('second'))).toMatchObject({ code: 'cluster-busy' });

  pair.heal();
  await inTouch();
  const made = await listOurs(lab);
  await sleep(2000);
  pair.cut();
  await runWhen(other, id, { status: 'interrupted' });
  // Two rounds of its cleaning up.
  await sleep(14_000);
  expect(await listOurs(lab)).toEqual(made);
  expect(await other.exported('loadTestRunning', ofCluster)).toBe(1);
  expect(await conductor.api.call('run', { id })).toMatchObject({ status: 'running' });

  await other.api.call('stopRun', { id });
  await runWhen(conductor, id, { status: 'failed', reason: expect.stringContaining('lock') });
  await isClean();
  pair.heal();
});

test.each([0, 1])('a refused edit that withdraws the offer on runner %i alone stops the test', async (index) => {
  await inTouch();
  const id = await startThrough(runners[1], `refused-${index}`);
  reconfigure({ allowLoadTests: undefined, metrcs: {} }, [pair.paths[index]]);
  await runWhen(runners[1], id, { status: 'stopped' });
  expect([await listOurs(lab), loading()]).toEqual([[], [false, false]]);
  expect(await runners[1].api.refusal('startRun', starting('withheld'))).toMatchObject({ code: 'not-offered' });
  reconfigure({});
  await eventually(async () => expect((await runners[1].status(cluster)).loadRefusal).toBeNull());
});

test('one of them starts a retest, and withdrawing allowLoadTests stops it and cleans up', async () => {
  await inTouch();
  reconfigure({ retest: { schedule: '* * * * *', sizes: ['1kB'], profile: 'quick' }, caps: { rate: '5MB/s' } });
  const scheduled = async () =>
    (await runners[1].api.call('runs')).items.filter((run) => run.startedBy === 'the schedule');
  await eventually(
    async () => expect(await scheduled()).toMatchObject([{ activity: { phase: 'warming-cluster' } }]),
    120_000,
  );
  expect(loading()).toEqual([true, false]);
  const [{ id }] = await scheduled();
  reconfigure({ allowLoadTests: undefined });
  await runWhen(runners[1], id, { status: 'stopped' });
  expect([await listOurs(lab), loading()]).toEqual([[], [false, false]]);
  const { items: events } = await runners[1].api.call('events', { cluster });
  expect(events.filter(({ action }) => action === 'skip')).toEqual([]);
  expect(await runners[1].api.refusal('startRun', starting('withdrawn'))).toMatchObject({ code: 'not-offered' });
});

test('a command with no runner beside it stops when its own file takes the offer back', async () => {
  const staging = stage(lab);
  const { done } = staging.start('load staging --rate 1MB/s --duration 200s');
  await eventually(async () => expect((await staging.latestRun()).activity.trial).toBeDefined(), 90_000);
  writeFileSync(staging.config, readFileSync(staging.config, 'utf8').replace('allowLoadTests', 'noLoadTests'));
  expect(await done).toMatchObject({ exitCode: 1, json: { error: failure('stopped', 'staging') } });
  expect(await listOurs(lab)).toEqual([]);
});
