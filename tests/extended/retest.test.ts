/** The two ways in which a search begins without its settings being typed: by a schedule, and like another cluster. */
import { loadableCluster } from '../../src/lab/lasting-lab';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLab } from '../../src/lab/lab';
import { runCli, spawnCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { CAP_BYTES_PER_SECOND, listOurs } from '../support/staging';

let lab, staging;
beforeAll(async () => {
  lab = await startLab({ brokers: 1, combined: true, capBytesPerSecond: CAP_BYTES_PER_SECOND });
  staging = loadableCluster(lab);
});
afterAll(() => lab?.stop());

test('two runners start one retest between them, and none on a cluster with another id', async () => {
  const retest = { schedule: '* * * * *', sizes: ['1kB'], profile: 'quick' };
  const clusters = { staging: { ...staging, retest }, moved: { ...staging, allowLoadTests: 'another', retest } };
  const config = writeConfig({ dataDir: tempFolder(), clusters });
  const runners = await Promise.all([startServe(config), startServe(config)]);
  const [{ api }] = runners;
  try {
    const isUnderWay = ({ activity }) => activity !== null && activity.phase !== 'preparing';
    await eventually(async () => expect((await api.call('runs')).items.some(isUnderWay)).toBe(true), 120_000);
    expect((await api.call('runs')).items).toMatchObject([
      { cluster: 'staging', startedBy: 'the schedule', request: { sizesBytes: [1000], profile: 'quick' } },
    ]);
    expect((await api.call('events', { cluster: 'moved' })).items[0]).toMatchObject({
      action: 'skip',
      detail: expect.stringContaining('is not the one that was offered'),
    });
    // The runner that lost the lock looks for the other's run some seconds later.
    await sleep(7000);
    expect((await api.call('events', { cluster: 'staging' })).items).toMatchObject([{ action: 'start' }]);
  } finally {
    await Promise.all(runners.map((runner) => runner.stop()));
  }
  expect(await listOurs(lab)).toEqual([]);
});

test("a search like production sends production's size and batches, unless a flag says otherwise", async () => {
  const page = await servePage(new ScriptedBroker({ messageBytes: 2000 }));
  const config = writeConfig({ clusters: { staging, production: { metrics: { exporters: [page.url] } } } });
  const cli = (line) => [...line.split(' '), '--config', config, '--json'];
  const { child, done } = spawnCli(cli('search staging --like production --profile quick --consumer-groups 2 --yes'));
  try {
    const run = await eventually(async () => {
      const { json } = await runCli(cli('runs show staging'));
      expect(json.request).toBeDefined();
      return json;
    });
    expect(run.request).toMatchObject({
      sizesBytes: [980, 1980, 4000],
      workload: { batchBytes: 21_000, consumerGroups: 2, replicationFactor: 1 },
    });
  } finally {
    child.kill('SIGINT');
    await done;
    page.close();
  }
});
