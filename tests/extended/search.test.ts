import { setTimeout as sleep } from 'node:timers/promises';
import { startLab } from '../../src/lab/lab';
import { startFaultProxy } from '../support/fault-proxy';
import { until } from '../support/load';
import {
  CAP_BYTES_PER_SECOND,
  cappedLimit,
  QUICK_SEARCH,
  listOurs,
  stage,
  starve,
  workerPids,
} from '../support/staging';

jest.setTimeout(900_000);

const LIMIT = cappedLimit(1);

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

const setCaps = (...caps) =>
  Promise.all(caps.map((share, index) => lab.setCap(index + 1, share * CAP_BYTES_PER_SECOND)));
afterEach(() => setCaps(1, 1, 1));

function expectMeasured({ json, stderr }, limit) {
  expect({ stderr, ...json }).toMatchObject({ points: [{ bound: 'measured' }] });
  expect(json.points[0].bytesPerSecond / limit).toBeGreaterThan(0.9);
  expect(json.points[0].bytesPerSecond / limit).toBeLessThan(1.03);
}

test('a search that was killed resumes from its stored trials', async () => {
  const staging = stage(lab);
  const { child, done } = staging.start(QUICK_SEARCH);
  await until(async () => (await staging.latestRun())?.trials.length >= 2, 200);
  child.kill('SIGKILL');
  await done;
  const killed = await staging.latestRun();

  const resumed = await staging.run(`runs resume ${killed.id}`);
  expectMeasured(resumed, LIMIT);
  expect(resumed.json.runId).toBe(killed.id);
  expect(resumed.json.trials.slice(0, killed.trials.length)).toEqual(killed.trials);
  expect(await listOurs(lab)).toEqual([]);
});

test('a cluster that is slow for its first 20 s is not judged by them', async () => {
  await setCaps(0.3, 0.3, 0.3);
  const { output, done } = stage(lab).start(QUICK_SEARCH);
  await until(() => output.stderr.includes('Warming the cluster up'));
  await sleep(20_000);
  await setCaps(1, 1, 1);
  expectMeasured(await done, LIMIT);
});

test('a link that halves after the point was confirmed is searched again, and a retest keeps the result', async () => {
  const staging = stage(lab);
  const { output, done } = staging.start(QUICK_SEARCH);
  await until(() => /confirm .* safe/.test(output.stderr), 300);
  await setCaps(0.5, 0.5, 0.5);
  const first = await done;
  expectMeasured(first, LIMIT / 2);
  expect(first.json.trials).toContainEqual(expect.objectContaining({ purpose: 'recheck', verdict: 'congested' }));

  const retest = await staging.run(`${QUICK_SEARCH} --soak 30s`);
  expect(retest.json).toMatchObject({ soakSeconds: 30, points: [{ ...first.json.points[0], heldSeconds: 30 }] });
  expect((await staging.latestRun()).trials.map(({ purpose }) => purpose)).toEqual(['bracket', 'soak']);
});

test('a broker capped at half the rate of the others sets the limit and is named', async () => {
  await setCaps(1, 1, 0.5);
  const result = await stage(lab).run(QUICK_SEARCH);
  expectMeasured(result, LIMIT / 2);
  expect(result.json.points[0].limitingBroker).toBe('broker 3');
});

test('too few connections for the round trip lead to more, and not to a false limit', async () => {
  const proxy = await startFaultProxy(lab.bootstrap);
  // 40 connections with one 16 kB request each in 450 ms carry 1.4 MB/s, and a broker takes 3 without readers.
  proxy.setFaults({ roundTripMs: 450 });
  const result = await stage(lab, { bootstrap: proxy.bootstrap })
    .run(`${QUICK_SEARCH} --consumer-groups 0`)
    .finally(() => proxy.stop());
  expectMeasured(result, 1.5 * LIMIT);
  expect(result.json.trials.findLast((trial) => trial.verdict === 'safe').connectionsPerProducer).toBeGreaterThan(1);
});

test('a starved generator gives a lower bound, and advice to add workers', async () => {
  const { child, output, done } = stage(lab).start(QUICK_SEARCH);
  await until(() => output.stderr.includes('Warming the cluster up'));
  const { json, stderr } = await done.finally(starve(workerPids(child.pid)));
  expect({ stderr, ...json }).toMatchObject({
    points: [{ bound: 'at-least', note: expect.stringMatching(/--workers/) }],
  });
});
