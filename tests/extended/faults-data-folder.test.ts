/** A data folder that is full or read-only. faults-runs fills one in the middle of a run. */
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { mountSmallDisk } from '../support/faults/small-disk';
import { DATABASE, digestsOf, having, QUICK_WATCH, usedDataFolder, watchProduction } from '../support/faults/watching';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { LIMIT } from '../support/watched-cluster';

const FULL = /the disk is full/;
const READ_ONLY = /read-only/;
let broker, exporter, disk, config, runner;

beforeEach(async () => {
  exporter = await servePage((broker = new ScriptedBroker()));
  disk = await mountSmallDisk();
  cpSync(usedDataFolder(), disk.fromOutside, { recursive: true });
  const production = { metrics: { exporters: [exporter.url] }, watch: QUICK_WATCH };
  config = writeConfig({ dataDir: disk.folder, clusters: { production } });
});
afterEach(async () => {
  await runner?.stop();
  exporter.close();
  disk?.unmount();
});

const run = (line) => runCli([...line.split(' '), '--config', config, '--json'], disk);

async function expectRecordsKept() {
  expect((await run('runs show 4f2a')).json).toMatchObject({ status: 'completed', trials: [{ producers: 21 }] });
  expect((await run('limits list')).json.limits).toMatchObject([{ active: true }]);
}

async function expectWatchingToGoOn(reason) {
  await runner.reaches({ state: 'ok', limit: LIMIT, problems: having('store-unavailable', reason) });
  expect(await runner.exported('problem', { code: 'store-unavailable' })).toBe(1);
  broker.set({ bytesPerSecond: 59e6 });
  await runner.reaches({ state: 'near-limit' });
}

async function expectWritingToResume() {
  await eventually(async () => expect(await runner.exported('problem', { code: 'store-unavailable' })).toBeUndefined());
  expect((await run('runs stop 4f2a')).exitCode).toBe(0);
  expect((await runner.stop()).exitCode).toBe(0);
  await expectRecordsKept();
}

test.each([
  ['full', () => disk.fill(), () => disk.free(), FULL],
  ['read-only', () => disk.remount('ro'), () => disk.remount('rw'), READ_ONLY],
])(
  'in a folder that is %s from the start, reading works, writing says why not, and serve recovers',
  async (_, spoil, mend, reason) => {
    const before = digestsOf(disk.fromOutside)[DATABASE];
    spoil();
    await expectRecordsKept();
    expect(await run('runs stop 4f2a')).toMatchObject({
      exitCode: 1,
      json: { error: { code: 'store-unavailable', message: expect.stringMatching(reason) } },
    });
    runner = await watchProduction(config, disk);
    await expectWatchingToGoOn(reason);
    expect(digestsOf(disk.fromOutside)[DATABASE]).toBe(before);
    mend();
    await expectWritingToResume();
  },
);

test('serve outlasts a disk that fills up under it', async () => {
  runner = await watchProduction(config, disk);
  await runner.reaches({ state: 'ok' });
  disk.fill();
  await expectWatchingToGoOn(FULL);
  await expectRecordsKept();
  disk.free();
  await expectWritingToResume();
});

test('nothing is lost when serve is killed on a full disk', async () => {
  runner = await watchProduction(config, disk);
  await runner.reaches({ state: 'ok' });
  disk.fill();
  await runner.reaches({ problems: having('store-unavailable', FULL) });
  await runner.stop('SIGKILL');
  runner = await watchProduction(config, disk);
  await expectWatchingToGoOn(FULL);
  disk.free();
  await expectWritingToResume();
});

test('serve notices that its database has been removed', async () => {
  runner = await watchProduction(config, disk);
  await runner.reaches({ state: 'ok' });
  rmSync(join(disk.fromOutside, DATABASE));
  await expectWatchingToGoOn(/removed or replaced/);
});
