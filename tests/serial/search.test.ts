import { limitPerBroker, startLab } from '../../src/lab/lab';
import { repeatIfInconclusive } from '../support/inconclusive';
import { CAP_BYTES_PER_SECOND, listOurs, stage } from '../support/staging';

// A search takes minutes, and may be repeated.
jest.setTimeout(900_000);

const SEARCH = 'search staging --sizes 1kB --profile quick --skip-ceilings';

const formula = (consumerGroups) =>
  limitPerBroker({ capBytesPerSecond: CAP_BYTES_PER_SECOND, replicationFactor: 3, consumerGroups });

let lab;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterAll(() => lab?.stop());

test('a search finds the limit that the formula gives, makes it active, and leaves nothing behind', async () => {
  const staging = stage(lab);
  const { exitCode, json, stderr } = await repeatIfInconclusive(() => staging.run(SEARCH));

  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  expect(json.points).toMatchObject([{ messageBytes: 1000, bound: 'measured', causes: ['falling-behind'] }]);
  expect(json.points[0].bytesPerSecond / formula(1)).toBeGreaterThan(0.9);
  expect(json.points[0].bytesPerSecond / formula(1)).toBeLessThan(1.03);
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
