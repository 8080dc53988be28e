import { median } from '../bench/figures';
import { startLab } from '../../src/lab/lab';
import { PLATFORMS, stageAt } from '../support/launchers/platforms';
import { until } from '../support/load';
import { CAP_BYTES_PER_SECOND, cappedLimit, QUICK_SEARCH, listOurs } from '../support/staging';

jest.setTimeout(900_000);

const LIMIT = cappedLimit(1);
const PLAN = ['target', 'producers', 'producerMessagesPerSecond', 'connectionsPerProducer'];

const shares = {};
let lab, platform;
beforeAll(async () => (lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND })));
afterEach(() => platform?.stop().then(() => (platform = undefined)));
afterAll(() => lab?.stop());

test.each(Object.keys(PLATFORMS))(
  'a search through %s repeats the trial in which a worker is killed',
  async (launcher) => {
    platform = await PLATFORMS[launcher]();
    const staging = stageAt(lab, platform);
    const { done } = staging.start(QUICK_SEARCH);
    let run;
    await until(
      async () => (run = await staging.latestRun())?.activity?.phase === 'observation' || run?.endedAt,
      300,
      1,
    );
    expect(run).toMatchObject({ status: 'running', workers: [{ state: 'loading' }, { state: 'loading' }] });
    process.kill(run.workers[0].pid, 'SIGKILL');
    const { json, stderr } = await done;

    expect({ stderr, ...json }).toMatchObject({ points: [{ bound: 'measured' }] });
    const [spoiled, repeated] = json.trials.slice(run.trials.length);
    expect(spoiled).toMatchObject({ verdict: 'inconclusive', causes: ['worker-missing'] });
    expect(PLAN.map((key) => repeated[key])).toEqual(PLAN.map((key) => spoiled[key]));
    expect(repeated.evidence.workerCount).toBe(2);
    shares[launcher] = json.points[0].bytesPerSecond / LIMIT;
    expect(shares[launcher]).toBeGreaterThan(0.9);
    expect(shares[launcher]).toBeLessThan(1.03);
    expect(await listOurs(lab)).toEqual([]);
  },
);

test('their points lie within 5% of their median', () => {
  process.stderr.write(`Point ÷ formula: ${JSON.stringify(shares)}\n`);
  const middle = median(Object.values(shares));
  expect(Object.keys(shares).filter((name) => Math.abs(shares[name] / middle - 1) <= 0.05)).toEqual(
    Object.keys(PLATFORMS),
  );
});
