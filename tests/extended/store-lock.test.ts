/** Another process holds the database's lock. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { gapAt } from '../../src/core/planning/history/points';
import { FINE } from '../../src/runner/store/history';
import { openStore } from '../../src/runner/store/store';
import { startGuards } from '../../src/runner/testing/runs/guards';
import { CleanupList } from '../../src/runner/testing/runs/cleanup';
import { MOST_QUEUED, WriteQueue } from '../../src/runner/watching/write-queue';
import { tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { lockStore } from '../support/faults/store-lock';
import { limitFile, QUICK_WATCH, usedDataFolder, watchProduction } from '../support/faults/watching';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN } from '../support/serve';
import { newRun } from '../support/stored-samples';
import { LIMIT } from '../support/watched-cluster';

const ALL_TIME = { fromMs: 0, toMs: 8e15 };
const UNAVAILABLE = expect.objectContaining({ code: 'store-unavailable' });
const LOCKED = { problems: expect.arrayContaining([UNAVAILABLE]) };
const UNLOCKED = { problems: expect.not.arrayContaining([UNAVAILABLE]) };

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function kept(starting) {
  const thing = await starting;
  cleanUps.push(thing.release ?? thing.stop ?? thing.close);
  return thing;
}

async function watch(dataDir, limit?) {
  const broker = new ScriptedBroker();
  const { url } = await kept(servePage(broker));
  const production = { metrics: { exporters: [url] }, watch: QUICK_WATCH, limit };
  return {
    broker,
    runner: await kept(watchProduction(writeConfig({ dataDir, api: API_WITH_TOKEN, clusters: { production } }))),
  };
}

const upload = { cluster: 'production', text: JSON.stringify(LIMIT), activate: true };

test.each(['BEGIN IMMEDIATE', 'BEGIN EXCLUSIVE'])('under %s, watching goes on and loses nothing', async (sql) => {
  const dataDir = usedDataFolder();
  const { broker, runner } = await watch(dataDir);
  const store = await kept(openStore(dataDir));
  const history = () => store.history.read('production', FINE.slotMs, ALL_TIME);
  const peakBytes = () =>
    Math.max(...store.peaks.read('production', 0, 1e6).map(({ traffic }) => traffic.bytesPerSecond));
  await runner.reaches({ state: 'ok', ...UNLOCKED });

  const lock = await kept(lockStore(dataDir, sql));
  const written = history();
  const refused = runner.api.call('importLimit', upload).catch((error) => error);
  broker.set({ bytesPerSecond: 70e6 });
  await eventually(async () => expect(await runner.exported('utilization')).toBeGreaterThan(1.1));
  const roseAt = await runner.exported('evaluatedAt');
  // A peak must have lasted, which takes six seconds at this pace of watching.
  await eventually(async () =>
    expect((await runner.status('production')).trail.filter(({ atMs }) => atMs > roseAt * 1000).length).toBeGreaterThan(
      16,
    ),
  );
  broker.set({ bytesPerSecond: 10e6 });
  const { trail } = await runner.reaches({ state: 'ok', ...LOCKED });
  expect(await runner.exported('problem', { code: 'store-unavailable' })).toBe(1);
  expect((await refused).message).toContain('"code":"store-unavailable"');
  expect(history()).toEqual(written);
  // A runner that waited for the lock would have judged once in the ten seconds that make it a fault.
  const seenLocked = trail.filter(({ atMs }) => atMs > written.at(-1).atMs + FINE.slotMs);
  expect(seenLocked.length).toBeGreaterThan(5);

  await lock.release();
  await runner.reaches({ state: 'ok', ...UNLOCKED });
  const highest = Math.max(...seenLocked.map(({ bytesPerSecond }) => bytesPerSecond));
  expect(history().filter(({ atMs }) => atMs > written.at(-1).atMs).length).toBeGreaterThan(5);
  expect(Math.max(...history().map(({ bytesPerSecond }) => bytesPerSecond)) / highest).toBeCloseTo(1, 3);
  expect(peakBytes() / 70e6).toBeCloseTo(1, 1);
  expect(store.limits.list()).toHaveLength(1);
});

test("the API's writes wait for a short lock, and /metrics answers meanwhile", async () => {
  const dataDir = usedDataFolder();
  const { runner } = await watch(dataDir);
  await runner.reaches({ state: 'ok' });
  const lock = await kept(lockStore(dataDir));
  const writes = Promise.all([
    runner.api.call('importLimit', upload),
    runner.api.call('exportLimit', { id: '1' }),
    runner.api.call('acceptLimit', { id: '1' }),
    runner.api.call('stopRun', { id: '4f2a' }),
  ]);
  const judgedAt = await runner.exported('evaluatedAt');
  await eventually(async () => expect(await runner.exported('evaluatedAt')).toBeGreaterThan(judgedAt));
  await lock.release();
  expect(await writes).toMatchObject([{ id: 2, active: true }, {}, {}, {}]);
  const { items } = await runner.api.call('events', {});
  expect(items.filter(({ action }) => ['import', 'export'].includes(action))).toHaveLength(2);
});

test.each([
  ['that awaits its migration', 'PRAGMA journal_mode = WAL; BEGIN IMMEDIATE'],
  ['that cannot even be read', 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE'],
])('serve starts on a locked database %s, and opens it afterwards', async (_, sql) => {
  const dataDir = tempFolder();
  cpSync(join(__dirname, '../fixtures/releases/database-5-limit-1'), dataDir, { recursive: true });
  const lock = await kept(lockStore(dataDir, sql));
  const { runner } = await watch(dataDir, limitFile());
  await runner.reaches({ state: 'ok', ...LOCKED });
  const lockedAtMs = Date.now();
  await lock.release();
  await runner.reaches({ state: 'ok', ...UNLOCKED });
  const store = await kept(openStore(dataDir));
  expect(store.history.read('production', FINE.slotMs, ALL_TIME)[0].atMs).toBeLessThan(lockedAtMs);
});

test("a run's writes wait for a short lock, and one that lasts ends the run", async () => {
  const store = await kept(openStore(usedDataFolder(), 0));
  store.runs.create(newRun('a'));
  const heartbeatMs = () => store.db.prepare("SELECT heartbeat_at_ms FROM runs WHERE id = 'a'").pluck().get();
  const short = await kept(lockStore(store.dataDir));
  const beats = jest.fn(store.runs.heartbeat);
  const guards = await kept(
    startGuards({
      runId: 'a',
      store: { runs: { heartbeat: beats } },
      capSeconds: 600,
    }),
  );
  const topic = { kind: 'topic', name: 'one' };
  const recorded = new CleanupList(store, 'a').record(topic);
  const createdMs = heartbeatMs();
  await eventually(() => expect(beats).toHaveBeenCalled());
  await short.release();
  await recorded;
  await eventually(() => expect(heartbeatMs()).toBeGreaterThan(createdMs));
  expect([guards.signal.aborted, store.artifacts.of('a')]).toEqual([false, [topic]]);

  await kept(lockStore(store.dataDir));
  await eventually(() => expect(guards.signal.reason).toMatchObject({ code: 'store-failed' }));
});

test('a queue that overflows keeps the newest writes, and empties by itself', async () => {
  const store = await kept(openStore(usedDataFolder(), 0));
  const lock = await kept(lockStore(store.dataDir));
  const queue = new WriteQueue(() => store);
  const times = Array.from({ length: MOST_QUEUED + 10 }, (_, index) => index * FINE.slotMs);
  times.forEach((atMs) => queue.add(({ history }) => history.record('a', { ...gapAt(atMs), utilization: 1 })));
  await lock.release();
  const stored = () => store.history.read('a', FINE.slotMs, ALL_TIME).map(({ atMs }) => atMs);
  await eventually(() => expect(stored().at(-1)).toBe(times.at(-1)));
  expect(stored()).toEqual(times.slice(10));
});
