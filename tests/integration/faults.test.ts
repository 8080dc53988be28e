/** The faults that need no broker, and take seconds. The others are tests/extended/faults-*. */
import { copyFileSync, readdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { storeSearchResult } from '../../src/runner/limits/search-result';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { failure } from '../support/failure';
import { movableWallClock } from '../support/faults/wall-clock';
import {
  DATABASE,
  digestsOf,
  having,
  limitFile,
  QUICK_WATCH,
  usedDataFolder,
  watchProduction,
} from '../support/faults/watching';
import { runFor } from '../support/load';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';

let exporter, runner;
beforeAll(async () => (exporter = await servePage(new ScriptedBroker())));
afterEach(() => runner?.stop());
afterAll(() => exporter.close());

const configOf = (dataDir, limit?) =>
  writeConfig({
    dataDir,
    api: API_WITH_TOKEN,
    clusters: { production: { metrics: { exporters: [exporter.url] }, watch: QUICK_WATCH, limit } },
  });

function newerDatabase({ withLog }) {
  const [source, folder] = [usedDataFolder(), tempFolder()];
  const db = new Sqlite(join(source, DATABASE));
  db.exec('CREATE TABLE novelties (name TEXT); PRAGMA user_version = 99');
  // A copy of an open database is what a crash leaves: the new version is only in the log.
  readdirSync(source).forEach((name) => copyFileSync(join(source, name), join(folder, name)));
  db.close();
  return withLog ? folder : source;
}

function withBadPage(table) {
  const folder = usedDataFolder();
  const path = join(folder, DATABASE);
  const db = new Sqlite(path);
  const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table);
  const pageBytes = db.pragma('page_size', { simple: true });
  db.close();
  writeFileSync(path, readFileSync(path).fill(0xff, (page - 1) * pageBytes, page * pageBytes));
  return folder;
}

function cutShort() {
  const folder = usedDataFolder();
  truncateSync(join(folder, DATABASE), 10_000);
  return folder;
}

/** The log's index holds no data, and every reader of a crashed database makes it anew. */
const dataOf = (folder) => ({
  ...digestsOf(folder),
  [`${DATABASE}-shm`]: readdirSync(folder).includes(`${DATABASE}-shm`),
});

test.each([
  ['of a newer version', () => newerDatabase({ withLog: false }), 'store-too-new', /version 99/],
  ['of a newer version that crashed', () => newerDatabase({ withLog: true }), 'store-too-new', /version 99/],
  ['with a bad page', () => withBadPage('runs'), 'store-damaged', /backup/],
  ['that was cut short', cutShort, 'store-damaged', /backup/],
])('a database %s is refused and left as it is, and watching goes on', async (_, make, code, reason) => {
  const folder = make();
  const before = dataOf(folder);
  const config = configOf(folder, limitFile());
  const { exitCode, json } = await runCli(['runs', 'list', '--config', config, '--json']);
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { code, message: expect.stringMatching(reason) } });

  runner = await watchProduction(config);
  await runner.reaches({ state: 'ok', problems: having('store-unavailable', reason) });
  expect(await runner.exported('problem', { code: 'store-unavailable' })).toBe(1);
  expect(await runner.stop()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(reason) });
  expect(dataOf(folder)).toEqual(before);
});

test('a stored limit is still used when another part of the database is damaged', async () => {
  runner = await watchProduction(configOf(withBadPage('trials')));
  await runner.reaches({ state: 'ok', limit: LIMIT, problems: having('store-unavailable', /damaged/) });
});

test('a limit can be exported from a damaged database, and an import is refused with the cause', async () => {
  const config = configOf(withBadPage('trials'));
  expect(await runCli(['limits', 'export', '1', '--config', config])).toMatchObject({ exitCode: 0, json: LIMIT });
  runner = await watchProduction(config);
  expect((await runner.api.call('exportLimit', { id: '1' })).text).toContain('60000000');
  const upload = { cluster: 'production', fileName: 'limit.json', text: JSON.stringify(LIMIT) };
  expect(await runner.api.refusal('importLimit', upload)).toEqual(failure('store-damaged'));
});

test('an active limit whose record is damaged can be replaced', async () => {
  const folder = usedDataFolder();
  const store = openStore(folder);
  store.db.exec("UPDATE limits SET body = 'garbage'");
  const { stored, outcome } = storeSearchResult(store, 'production', LIMIT);
  store.close();
  expect(outcome).toBe('pending');
  const activation = await runCli(['limits', 'activate', String(stored.id), '--config', configOf(folder)]);
  expect(activation).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('limit 1') });
});

test.each([
  ['notices', (store) => store.verify()],
  ['is stopped before it notices', () => undefined],
])('a backup that is moved over the database is whole after a runner that %s', (_, look) => {
  const [folder, backupFolder] = [usedDataFolder(), usedDataFolder()];
  const backup = openStore(backupFolder);
  Array.from({ length: 40 }, () => backup.limits.add('production', LIMIT));
  backup.close();
  const running = openStore(folder);
  running.limits.add('production', LIMIT);
  renameSync(join(backupFolder, DATABASE), join(folder, DATABASE));
  look(running);
  running.close();

  const restarted = openStore(folder);
  expect([restarted.fault(), restarted.limits.list().length]).toEqual([null, 41]);
  restarted.close();
});

test('a database that another process is writing to opens as sound', () => {
  const folder = usedDataFolder();
  const rival = new Sqlite(join(folder, DATABASE)).exec('BEGIN IMMEDIATE');
  const store = openStore(folder);
  expect([store.fault(), store.limits.activeId('production')]).toEqual([null, 1]);
  [store, rival].forEach((each) => each.close());
});

test('check creates no data folder', async () => {
  const folder = tempFolder();
  const config = configOf(join(folder, 'data'), limitFile());
  const { json } = await runCli(['check', 'production', '--window', '2s', '--json', '--config', config]);
  expect([json.state, readdirSync(folder)]).toEqual(['ok', []]);
});

test('a limit file of a newer version is refused and left as it is', async () => {
  const limit = limitFile({ ...LIMIT, formatVersion: 2, novelty: true });
  const before = digestsOf(dirname(limit.file));
  const reason = /formatVersion 2/;
  const planned = await runCli(['plan', '--limit', limit.file, '--rate', '1MB/s', '--size', '1kB']);
  expect(planned).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(reason) });

  runner = await watchProduction(configOf(tempFolder(), limit));
  await runner.reaches({ state: 'unknown', limit: null, problems: having('limit-unreadable', reason) });
  expect(digestsOf(dirname(limit.file))).toEqual(before);
});

test('watched rates and their pace hold when the wall clock jumps', async () => {
  const clock = movableWallClock();
  runner = await watchProduction(configOf(tempFolder(), limitFile()), clock);
  let { trail } = await runner.reaches({ state: 'ok' });
  for (const [hours, direction] of [
    [5, /forward/],
    [-5, /back/],
  ]) {
    const [seen, fromMs] = [trail.length, performance.now()];
    clock.setOffsetHours(hours);
    await runFor(2.5);
    ({ trail } = await runner.reaches({ state: 'ok', problems: having('clock-moved', direction) }));
    expect(trail.length).toBeGreaterThan(seen);
    expect(trail.length).toBeLessThan(seen + 5 + (performance.now() - fromMs) / 500);
    trail.slice(seen).forEach(({ bytesPerSecond }) => expect(Math.abs(bytesPerSecond / 10e6 - 1)).toBeLessThan(0.15));
    // The alert on a stuck runner holds this against the wall clock.
    expect((await runner.exported('evaluatedAt')) - Date.now() / 1000).toBeCloseTo(hours * 3600, -2);
  }
});

test('rates and idle time hold when the machine wakes from sleep', async () => {
  let sleptMs = 0;
  const sleeper = await servePage(new ScriptedBroker({ idle: 0.1 }, () => performance.now() + sleptMs));
  const clock = movableWallClock();
  const production = { metrics: { exporters: [sleeper.url] }, watch: QUICK_WATCH, limit: limitFile() };
  runner = await watchProduction(writeConfig({ clusters: { production } }), clock);
  await runner.reaches({ state: 'congested' });
  clock.setOffsetHours(1);
  sleptMs = 3_600_000;
  await runFor(2.5);
  const { trail } = await runner.reaches({ state: 'congested' }).finally(sleeper.close);
  expect(Math.max(...trail.map(({ bytesPerSecond }) => bytesPerSecond))).toBeLessThan(11.5e6);
});

test('SIGTERM ends serve with exit code 0 and a closed database, even in the middle of a write', async () => {
  const folder = usedDataFolder();
  const NODE_OPTIONS = `--require ${JSON.stringify(join(__dirname, '../support/faults/always-writing.js'))}`;
  runner = await watchProduction(configOf(folder), { env: { NODE_OPTIONS, WRITTEN_FILE: join(tempFolder(), 'file') } });
  await runner.reaches({ state: 'ok' });
  expect(readdirSync(folder)).toContain(`${DATABASE}-wal`);
  expect((await runner.stop('SIGTERM')).exitCode).toBe(0);
  expect(Object.keys(digestsOf(folder))).toEqual(['kafka-headroom-inventory.json', DATABASE]);
});
