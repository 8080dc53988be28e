import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../src/core/base/statistics';
import { startLab } from '../../src/lab/lab';
import { TOKEN_VARIABLE } from '../../src/worker/contract/protocol';
import { eventually } from '../support/eventually';
import { isAlive } from '../support/launchers/servers';
import { PLATFORMS, stageAt } from '../support/launchers/platforms';
import { until } from '../support/load';
import { stage, withAdmin } from '../support/staging';

jest.setTimeout(600_000);

const LOAD = 'load staging --rate 2MB/s --consumer-groups 0';

let lab, platform, staging;
// The test topics must outlast their runs, for their end offsets to be read.
beforeAll(
  async () =>
    (lab = await startLab({ brokers: 1, combined: true, brokerSettings: { 'delete.topic.enable': 'false' } })),
);
afterAll(() => lab?.stop());

const endOffsets = (runId) =>
  withAdmin(lab, async (admin) => {
    const topic = (await admin.listTopics()).find((name) => name.includes(runId));
    return sum((await admin.fetchTopicOffsets(topic)).map(({ high }) => Number(high)));
  });

async function startLoading() {
  const earlier = await staging.latestRun();
  const runner = staging.start(`${LOAD} --duration 5m`);
  let run;
  await until(
    async () => {
      run = await staging.latestRun();
      return runner.child.exitCode !== null || (run?.id !== earlier?.id && run.workers[0]?.bytesPerSecond > 0);
    },
    200,
    1,
  );
  expect({ ...runner.output, ...run }).toMatchObject({ status: 'running' });
  return { ...runner, id: run.id, pids: run.workers.map(({ pid }) => pid) };
}

async function expectLoadToStopWithin5Seconds({ id }) {
  await sleep(5000);
  const before = await endOffsets(id);
  await sleep(1500);
  expect(before).toBeGreaterThan(0);
  expect(await endOffsets(id)).toBe(before);
}

const expectNothingLeft = async ({ pids }) =>
  expect([await platform.leftovers(), pids.filter(isAlive)]).toEqual([[], []]);

/** A Job that has failed stays for a minute, for its logs. */
async function expectEnded({ pids }) {
  const jobs = platform.list ? await platform.list('Job') : null;
  const active = jobs?.filter(({ status }) => !status.conditions?.some(({ type }) => type === 'Failed'));
  expect([active ?? (await platform.leftovers()), pids.filter(isAlive)]).toEqual([[], []]);
}

/** From the same data folder, it gives back the lock that a killed runner held. */
async function expectNextRunToStart({ run }) {
  expect((await run(`${LOAD} --launcher local --workers 1 --duration 5s`)).json).toMatchObject({ verdict: 'safe' });
}

const tokenOf = (pid) => new RegExp(`${TOKEN_VARIABLE}=(\\w+)`).exec(readFileSync(`/proc/${pid}/environ`, 'utf8'))[1];

async function expectRefusal(changes, message, flags = '') {
  const { exitCode, json } = await stageAt(lab, platform, changes).run(`${LOAD} --duration 6s${flags}`);
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { message: expect.stringMatching(message) } });
  await eventually(() => expectNothingLeft({ pids: [] }), 10_000);
}

const OWN_CASES = {
  local() {},

  manual() {
    test('workers whose cables are pulled stop within 5 s', async () => {
      const run = await startLoading();
      platform.setCables('down');
      await sleep(5000);
      await expectNothingLeft(run).finally(() => platform.setCables('up'));
      platform.outputs().forEach((output) => expect(output).toContain('The runner fell silent'));
      expect((await run.done).json).toMatchObject({ verdict: 'inconclusive', causes: ['worker-missing'] });
    });
  },

  spark() {
    test('too few slots are a failure by the deadline', () =>
      expectRefusal(
        { startTimeout: '45s' },
        /0 of 3 workers came within 45 s.*needs 3 slots.*only [0-2]/,
        ' --workers 3',
      ));

    test('a Node that cannot run on the executors is named', () =>
      expectRefusal({ spark: { ...platform.config.spark, node: __filename } }, /shipped Node does not run/));

    test('an application that waits for slots ends with its runner', async () => {
      const unconfigured = stage(lab, {}, platform.env);
      const { child, done } = unconfigured.start(`${LOAD} --workers 3 --spark-master ${platform.master}`);
      await eventually(async () => expect(await platform.leftovers()).toHaveLength(1));
      child.kill('SIGKILL');
      await done;
      await eventually(() => expectNothingLeft({ pids: [] }), 20_000);
      await expectNextRunToStart(unconfigured);
    });
  },

  kubernetes() {
    const changed = (changes) => ({ startTimeout: '6s', kubernetes: { ...platform.config.kubernetes, ...changes } });
    test.each([
      ['Pods that stay Pending', { pod: { nodeSelector: { pool: 'none' } } }, /within 6 s.*Pending.*node affinity/],
      ['an image that cannot be pulled', { image: 'absent:1' }, /within 6 s.*ImagePullBackOff.*absent:1/],
      ['Pods that are not admitted', { pod: { hostNetwork: true } }, /has 0 Pods.*admission/],
      ['a misspelled Pod setting', { pod: { nodeSelecter: {} } }, /unknown field.*nodeSelecter/],
    ])('a clear failure: %s', (_name, changes, message) => expectRefusal(changed(changes), message));

    test('a clear failure: a denial by RBAC', () =>
      expectRefusal(
        changed({ kubeconfig: platform.kubeconfigWithoutRole }),
        /create a Job.*is forbidden.*launcher.enabled/,
      ));

    test('a Job that is Pending when its runner is killed is removed by the next run', async () => {
      const pending = stageAt(lab, platform, {
        ...changed({ pod: { nodeSelector: { pool: 'none' } } }),
        startTimeout: '5m',
      });
      const { child, done } = pending.start(`${LOAD} --duration 6s`);
      await eventually(async () => expect(await platform.list('Pod')).toHaveLength(2));
      child.kill('SIGKILL');
      await done;
      const [{ metadata }] = await platform.list('Job');
      expect((await pending.latestRun()).leftovers).toContainEqual({ kind: 'job', name: metadata.name });
      await expectNextRunToStart(pending);
      await eventually(() => expectNothingLeft({ pids: [] }));
    });
  },
};

describe.each(Object.keys(PLATFORMS))('%s', (launcher) => {
  beforeAll(async () => {
    platform = await PLATFORMS[launcher]();
    staging = stageAt(lab, platform);
  });
  afterAll(() => platform?.stop());

  test("acknowledged messages, summed over the workers, equal the topic's end offsets", async () => {
    const { json, stderr } = await staging.run(`${LOAD} --duration 8s`);
    expect({ stderr, ...json }).toMatchObject({ verdict: 'safe', evidence: { workerCount: 2 } });
    expect(json.acknowledgedMessages).toBe(await endOffsets(json.runId));
    const { workers } = await staging.latestRun();
    workers.forEach(({ bytesPerSecond }) => expect(bytesPerSecond / 1e6).toBeCloseTo(1, 0));
  });

  test('shows neither the token nor a broker to anyone else, and leaves nothing when stopped', async () => {
    const run = await startLoading();
    const token = tokenOf(run.pids[0]);
    const pods = await platform.list?.('Pod');
    const shown = JSON.stringify([
      ...run.pids.map((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8')),
      ...[await platform.list?.('Job'), pods, await platform.readUi?.(), await staging.latestRun()],
    ]);
    expect([token, lab.bootstrap[0]].filter((secret) => shown.includes(secret))).toEqual([]);
    expect(new Set(pods?.map(({ spec }) => spec.nodeName) ?? [1, 2]).size).toBe(2);

    expect((await staging.run('runs stop staging')).json).toMatchObject({ status: 'stopped' });
    await run.done;
    await eventually(() => expectNothingLeft(run), 3000);
  });

  OWN_CASES[launcher]();

  test.each(['SIGSTOP', 'SIGKILL'])(
    'when the runner gets %s, load stops within 5 s and the launch ends',
    async (signal) => {
      const run = await startLoading();
      run.child.kill(signal);
      try {
        await expectLoadToStopWithin5Seconds(run);
        await eventually(() => expectEnded(run), 30_000);
      } finally {
        run.child.kill('SIGCONT');
      }
      await run.done;
      if (signal === 'SIGKILL') {
        await expectNextRunToStart(staging);
      }
    },
  );
});
