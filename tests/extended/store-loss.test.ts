/** A database that is cut, emptied or gone never passes for new, and a limit that went with it is missed. */
import { copyFileSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { openStore, openStoreToRead } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import {
  DATABASE,
  digestsOf,
  having,
  limitFile,
  QUICK_WATCH,
  usedDataFolder,
  watchProduction,
} from '../support/faults/watching';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';

const LOST = { state: 'unknown', limit: null, problems: having('limit-lost', /./) };
const NEVER_HAD = { limit: null, problems: having('no-limit', /./) };

const cleanUps = [];
let exporter;
beforeAll(async () => (exporter = await servePage(new ScriptedBroker())));
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => exporter.close());

async function kept(starting) {
  const thing = await starting;
  cleanUps.push(thing.stop ?? thing.close);
  return thing;
}

const watched = (limit?) => ({ metrics: { exporters: [exporter.url] }, watch: QUICK_WATCH, limit });
const configOf = (dataDir, limit?, more = {}) =>
  writeConfig({ dataDir, clusters: { production: watched(limit) }, ...more });
const check = (config, name = 'production') => runCli(['check', name, '--window', '2s', '--json', '--config', config]);

/** A copy of an open database is what a crash leaves: its latest changes are only in the log. */
function crashedFolder() {
  const [source, folder] = [usedDataFolder(), tempFolder()];
  const store = openStore(source);
  store.limits.add('production', LIMIT);
  readdirSync(source).forEach((name) => copyFileSync(join(source, name), join(folder, name)));
  store.close();
  return folder;
}

function replaceWithEmpty(path) {
  ['', '-wal', '-shm'].forEach((ending) => rmSync(path + ending, { force: true }));
  new Sqlite(path).exec('VACUUM').close();
}

/** The code of what keeps it from being used. */
function faultOf(open, folder) {
  try {
    const store = open(folder);
    const fault = store.fault();
    store.close();
    return fault?.code;
  } catch (error) {
    return error.code;
  }
}

describe.each([
  ['without a log', usedDataFolder],
  ['with its log', crashedFolder],
])('a database %s', (_, make) => {
  test.each([
    ...[0, 1, 100, 512, 4096, 10_000].map((bytes) => [
      `cut to ${bytes} bytes`,
      (path) => truncateSync(path, bytes),
      'store-damaged',
    ]),
    ['replaced by an empty one', replaceWithEmpty, 'store-damaged'],
    ['deleted', rmSync, 'store-lost'],
  ])('that is %s is refused and left as it is', (_, spoil, code) => {
    const folder = make();
    spoil(join(folder, DATABASE));
    const files = () => ({ ...digestsOf(folder), [`${DATABASE}-shm`]: null });
    const before = files();
    expect([faultOf(openStoreToRead, folder), faultOf(openStore, folder)]).toEqual([code, code]);
    expect(files()).toEqual(before);
  });
});

test.each([1, 4096])('a database that lacks its last %d bytes is refused', (bytes) => {
  const path = join(usedDataFolder(), DATABASE);
  truncateSync(path, statSync(path).size - bytes);
  expect(faultOf(openStore, join(path, '..'))).toBe('store-damaged');
});

test.each([0, 1, 8192])('a database that is cut to %d bytes while in use is noticed', (bytes) => {
  const store = openStore(usedDataFolder());
  store.limits.add('production', LIMIT);
  truncateSync(join(store.dataDir, DATABASE), bytes);
  store.verify();
  expect(store.fault()).toEqual(failure('store-damaged'));
  store.close();
});

test('a deleted database loses the limit, until its backup is back', async () => {
  const [folder, backup] = [usedDataFolder(), usedDataFolder()];
  rmSync(join(folder, DATABASE));
  const config = configOf(folder);
  expect(await check(config)).toMatchObject({ exitCode: 1, json: LOST });
  const runner = await kept(watchProduction(config));
  await runner.reaches(LOST);
  expect([await runner.exported('limitLost'), await runner.exported('problem', { code: 'store-unavailable' })]).toEqual(
    [1, 1],
  );
  copyFileSync(join(backup, DATABASE), join(folder, DATABASE));
  await runner.reaches({ state: 'ok' });
  expect(await runner.exported('limitLost')).toBe(0);
});

test('a sound database without the limit loses it for every cluster that used it, and for no other', async () => {
  const [folder, blank] = [usedDataFolder(), tempFolder()];
  openStore(blank).close();
  copyFileSync(join(blank, DATABASE), join(folder, DATABASE));
  const clusters = { production: watched(), twin: watched({ from: 'production' }), other: watched() };
  const config = writeConfig({ dataDir: folder, clusters });
  expect(await Promise.all(Object.keys(clusters).map((name) => check(config, name)))).toMatchObject([
    { exitCode: 1, json: LOST },
    { exitCode: 1, json: LOST },
    { exitCode: 0, json: NEVER_HAD },
  ]);
  const codeOf = async (line) => (await runCli([...line.split(' '), '--json', '--config', config])).json.problem.code;
  const asked = ['plan production', 'forecast twin', 'plan other', 'forecast other'];
  expect(await Promise.all(asked.map(codeOf))).toEqual(['limit-lost', 'limit-lost', 'no-limit', 'no-limit']);
});

test("a runner's new limit outlasts a kill and the loss of the log", async () => {
  const folder = usedDataFolder();
  const config = configOf(folder, undefined, { api: API_WITH_TOKEN });
  const runner = await watchProduction(config);
  const lower = { ...LIMIT, points: [{ ...LIMIT.points[0], bytesPerSecond: 55e6, messagesPerSecond: 55_000 }] };
  await runner.api.call('importLimit', { cluster: 'production', text: JSON.stringify(lower), activate: true });
  const { trail } = await runner.reaches({ state: 'ok', limit: lower });
  await eventually(async () =>
    expect((await runner.status('production')).trail.length).toBeGreaterThan(trail.length + 1),
  );
  await runner.stop('SIGKILL');
  rmSync(join(folder, `${DATABASE}-wal`));
  expect((await check(config)).json.limit).toMatchObject(lower);
});

test('a limit file that goes from under serve is lost', async () => {
  const limit = limitFile();
  const runner = await kept(watchProduction(configOf(tempFolder(), limit, { api: API_WITH_TOKEN })));
  await runner.reaches({ state: 'ok' });
  rmSync(limit.file);
  await runner.reaches(LOST);
  for (const route of ['sizing', 'forecast']) {
    const { problem } = await runner.api.call(route, { cluster: 'production' });
    expect(problem).toEqual(failure('limit-unreadable', limit.file));
  }
});

test('Prometheus remembers a limit whose data folder is gone, and tells it from one that left the config', async () => {
  const clusters = { production: watched(), filed: watched(limitFile()), fresh: watched() };
  const earlier = await kept(watchProduction(writeConfig({ dataDir: usedDataFolder(), clusters })));
  const ofRelease = 'kafka_headroom_limit_present{cluster="upgraded"} 1\n';
  const page = await earlier.metrics();
  await earlier.stop();
  const pages = await Promise.all(
    [page, ofRelease].map((text) =>
      kept(serveHttp((_request, response) => response.setHeader('content-type', 'text/plain').end(text))),
    ),
  );
  const prometheus = await kept(
    startPrometheus({
      scrape_configs: [
        scrapeJob(
          'runner',
          pages.map(({ url }) => url),
        ),
      ],
    }),
  );
  await eventually(async () => {
    const answer = await (await fetch(`${prometheus.url}/api/v1/query?query=kafka_headroom_limit_present`)).json();
    expect(answer.data.result).toHaveLength(4);
  });

  const later = { ...clusters, filed: watched(), upgraded: watched() };
  const config = writeConfig({ clusters: later, history: { prometheus: { url: prometheus.url } } });
  const answers = await Promise.all(Object.keys(later).map(async (name) => (await check(config, name)).json));
  expect(answers).toMatchObject([LOST, NEVER_HAD, NEVER_HAD, LOST]);
  await (await kept(watchProduction(config))).reaches(LOST);
});
