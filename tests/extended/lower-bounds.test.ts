/** What a capped lab says when the generator gives out first, or when producers do not wait for the followers. */
import { startLab } from '../../src/lab/lab';
import { repeatIfInconclusive } from '../support/inconclusive';
import { until } from '../support/load';
import { CAP_BYTES_PER_SECOND, cappedLimit, QUICK_SEARCH, stage, starve, workerPids } from '../support/staging';

// A search takes minutes, and may be repeated.
jest.setTimeout(900_000);

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

test("a generator that is held below the cluster's limit gives a lower bound, never a measured point", async () => {
  const staging = stage(lab, { caps: { rate: '3MB/s' } });
  const { json } = await repeatIfInconclusive(() => staging.run(QUICK_SEARCH));

  expect(json.points).toMatchObject([{ bound: 'at-least', note: expect.stringContaining('caps.rate') }]);
  expect(json.points[0].bytesPerSecond / 1e6).toBeGreaterThan(0.9);
  expect(json.points[0].bytesPerSecond / 1e6).toBeLessThan(1 + 1e-9);
});

test("a starved generator's shortfall is inconclusive, and is repeated with more workers", async () => {
  const staging = stage(lab, { workers: { count: 1, max: 2 } });
  const { exitCode, json } = await repeatIfInconclusive(async () => {
    const { child, done } = staging.start('load staging --rate 12MB/s --duration 12s');
    // The worker is starved from its warm-up on, once it has connected.
    await until(async () => (await staging.latestRun())?.activity?.trial, 60);
    return done.finally(starve(workerPids(child.pid)));
  });
  const { trials, workers } = await staging.latestRun();

  expect(trials[0]).toMatchObject({ verdict: 'inconclusive', causes: ['generator-limited'], addedWorkers: true });
  expect(trials[0].findings[0].message).toContain('--workers');
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 0, verdict: 'congested', evidence: { workerCount: 2 } });
  expect(workers.map((worker) => worker.bytesPerSecond > 0 && worker.lagMs > 0)).toEqual([true, true]);
});

describe('with acks=1', () => {
  const load = (factor, duration) =>
    repeatIfInconclusive(() =>
      stage(lab).run(
        `load staging --acks 1 --consumer-groups 0 --rate ${factor * 3 * cappedLimit(0)} --duration ${duration}`,
      ),
    );

  test('far over the limit, replicas fall behind', async () => {
    const { exitCode, json } = await load(3, '20s');
    expect({ exitCode, ...json }).toMatchObject({ exitCode: 0, verdict: 'congested' });
    expect(json.causes).toContain('replicas-behind');
  });

  test('14% over the limit is congested, although all is acknowledged and the in-sync sets hold', async () => {
    const { json } = await load(1.14, '8s');
    expect(json).toMatchObject({ verdict: 'congested', causes: ['falling-behind'] });
    expect(json.findings[0].message).toMatch(/replicated|followers/);
  });
});
