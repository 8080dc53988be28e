import { startLab } from '../../src/lab/lab';
import { repeatIfInconclusive } from '../support/inconclusive';
import { CAP_BYTES_PER_SECOND, cappedLimit, QUICK_SEARCH, listOurs, stage } from '../support/staging';

// A search takes minutes, and may be repeated.
jest.setTimeout(900_000);

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

test('a search finds the limit that the formula gives, makes it active, and leaves nothing behind', async () => {
  const staging = stage(lab);
  const { exitCode, json, stderr } = await repeatIfInconclusive(() => staging.run(QUICK_SEARCH));

  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  expect(json.points).toMatchObject([{ messageBytes: 1000, bound: 'measured', causes: ['falling-behind'] }]);
  expect(json.points[0].bytesPerSecond / cappedLimit(1)).toBeGreaterThan(0.9);
  expect(json.points[0].bytesPerSecond / cappedLimit(1)).toBeLessThan(1.03);
  expect(json).toMatchObject({
    provisional: true,
    notes: ['tail reads only'],
    fingerprint: { clusterId: lab.clusterId },
  });
  expect(json.trials).toContainEqual(expect.objectContaining({ long: true, verdict: 'safe', causes: [] }));
  expect(json.trials.at(-1)).toMatchObject({ purpose: 'recheck', verdict: 'safe' });
  expect(json.points[0].heldSeconds).toBeGreaterThanOrEqual(15);
  expect(stderr).toContain(lab.clusterId);

  expect((await staging.run('limits export staging')).json.runId).toBe(json.runId);
  expect(await staging.latestRun()).toMatchObject({ id: json.runId, status: 'completed', leftovers: [] });
  expect(await listOurs(lab)).toEqual([]);
});
