import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { tempFolder } from '../../../tests/support/cli';
import { failure } from '../../../tests/support/failure';
import { congestedTrial, newRun, point, searchedLimit } from '../../../tests/support/stored-samples';
import { migrate } from './migrations';
import { openStore } from './store';

let folder;
let store;

beforeEach(() => {
  folder = join(tempFolder(), 'not', 'there', 'yet');
  store = openStore(folder);
});

afterEach(() => {
  store.close();
  jest.restoreAllMocks();
});

const passSeconds = (seconds) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + seconds * 1000);
const ids = (entries) => entries.map(({ id }) => id);

const newSearch = (id) => ({ ...newRun(id), request: { kind: 'search', sizesBytes: [1000] } });

describe('the database', () => {
  test('gets only the migrations that it lacks, and all of them or none', () => {
    const db = new Sqlite(':memory:');
    const first = "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('kept')";
    const second = 'ALTER TABLE t ADD b TEXT';
    migrate(db, [first]);
    expect(() => migrate(db, [first, second, 'nonsense'])).toThrow('syntax error');
    expect(db.prepare('SELECT * FROM t').all()).toEqual([{ a: 'kept' }]);
    migrate(db, [first, second]);
    expect(db.prepare('SELECT * FROM t').all()).toEqual([{ a: 'kept', b: null }]);
    db.close();
  });

  test('of a newer version is refused unchanged', () => {
    store.db.pragma('user_version = 999');
    store.db.pragma('journal_mode = DELETE');
    store.close();
    const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'base64'));
    const before = contents();
    expect(() => openStore(folder)).toThrow(failure('store-too-new', '999'));
    expect(contents()).toEqual(before);
  });

  test('is named when it is something else', () => {
    const other = tempFolder();
    writeFileSync(join(other, 'kafka-headroom.db'), 'some text '.repeat(100));
    expect(() => openStore(other)).toThrow(failure('store-damaged', 'kafka-headroom.db'));
  });
});

describe('a run', () => {
  test('keeps its trials, probes and points in order', () => {
    const probe = { target: 'point', messageBytes: 1000, messagesPerSecond: 9000 };
    const run = store.runs.create(newRun('a'));
    [8, 4].forEach((producers) => store.trials.add('a', congestedTrial(producers)));
    store.trials.addProbe('a', probe);
    store.runs.setPoints('a', [point(1000, 3000)]);
    store.close();
    store = openStore(folder);
    expect(run).toMatchObject({ ...newRun('a'), status: 'running', endedAt: null });
    expect(store.runs.get('a')).toEqual({ ...run, points: [point(1000, 3000)], trials: [8, 4].map(congestedTrial) });
    expect(store.trials.probesOf('a')).toEqual([probe]);
  });

  test('is listed newest first, under a name that stays text', () => {
    const odd = "x' OR '1'='1";
    [newRun('a'), newRun('b', odd), newRun('c')].forEach((run) => store.runs.create(run));
    expect(ids(store.runs.list())).toEqual(['c', 'b', 'a']);
    expect(ids(store.runs.list({ cluster: 'staging', limit: 1 }))).toEqual(['c']);
    expect(ids(store.runs.list({ cluster: odd }))).toEqual(['b']);
  });

  test('is active on its own cluster until it finishes', () => {
    const activity = { phase: 'warm-up', text: 'Warming up' };
    store.runs.create(newRun('a'));
    store.runs.setActivity('a', activity);
    expect(store.runs.active('staging')).toMatchObject({ id: 'a', activity });
    expect(store.runs.active('production')).toBeUndefined();
    store.runs.finish('a', 'failed', 'No brokers.');
    expect(store.runs.active('staging')).toBeUndefined();
    expect(store.runs.get('a')).toMatchObject({ status: 'failed', reason: 'No brokers.', activity: null });
  });

  test('is interrupted after 30 s without a heartbeat', () => {
    store.runs.create(newRun('a'));
    passSeconds(25);
    store.runs.heartbeat('a');
    passSeconds(25);
    expect(store.runs.get('a').status).toBe('running');
    passSeconds(6);
    expect(store.runs.get('a')).toMatchObject({ status: 'interrupted', endedAt: expect.any(String) });
    expect(store.runs.active('staging')).toBeUndefined();
  });

  test('that has died does not live on when the clock is set back', () => {
    store.runs.create(newRun('a'));
    passSeconds(-3600);
    expect(store.runs.get('a').status).toBe('interrupted');
  });

  test('on another host is not judged by the processes of this one, nor finished from here', () => {
    store.runs.create(newRun('a'));
    store.db.exec(`UPDATE runs SET host = 'elsewhere', pid = ${2 ** 30}`);
    store.runs.finish('a', 'stopped', null);
    expect(store.runs.get('a').status).toBe('running');
    expect(store.runs.heartbeat('a')).toEqual({ stopRequested: true });
  });

  test('hears of a stop, which does not carry over when it is resumed', () => {
    store.runs.create(newSearch('a'));
    expect(store.runs.heartbeat('a')).toEqual({ stopRequested: false });
    store.runs.requestStop('a');
    expect(store.runs.heartbeat('a')).toEqual({ stopRequested: true });
    store.runs.finish('a', 'stopped', 'Asked to.');
    expect(store.runs.reopen('a')).toMatchObject({ status: 'running', endedAt: null, reason: null });
    expect(store.runs.heartbeat('a')).toEqual({ stopRequested: false });
  });

  test('keeps a failure on the record when it is resumed', () => {
    store.runs.create(newSearch('a'));
    store.runs.finish('a', 'failed', 'Broker 2 is down.');
    expect(store.runs.reopen('a').reason).toBeNull();
    expect(store.events.about('run_id', 'a')[0]).toMatchObject({
      action: 'resume',
      detail: expect.stringMatching(/failed on \d{4}-.* UTC: Broker 2 is down\.$/),
    });
  });

  test('cannot be resumed while it runs, or once it is complete', () => {
    store.runs.create(newSearch('a'));
    expect(() => store.runs.reopen('a')).toThrow(failure('not-resumable', 'running'));
    store.runs.finish('a', 'completed', null);
    expect(() => store.runs.reopen('a')).toThrow(failure('not-resumable', 'completed'));
  });

  test('leaves over what it has not removed, but only once it has ended', () => {
    const [topic, group] = ['topic', 'group'].map((kind) => ({ kind, name: 'same-name' }));
    store.runs.create(newRun('a'));
    [topic, topic, group].forEach((artifact) => store.artifacts.record('a', artifact));
    expect(store.artifacts.of('a')).toEqual([topic, group]);
    expect(store.artifacts.leftovers()).toEqual([]);
    store.artifacts.forget('a', group);
    store.runs.finish('a', 'failed', null);
    expect(store.artifacts.leftovers()).toMatchObject([{ run: { id: 'a' }, artifacts: [topic] }]);
    store.artifacts.forget('a', topic);
    expect(store.artifacts.leftovers()).toEqual([]);
  });
});

describe('a limit', () => {
  test('replaces only the active one of its own cluster', () => {
    const added = ['staging', 'other', 'staging'].map((cluster) => store.limits.add(cluster, searchedLimit()));
    expect(store.limits.active('staging')).toBeUndefined();
    added.forEach(({ id }) => store.limits.activate(id));
    expect(store.limits.list().map(({ active }) => active)).toEqual([true, true, false]);
    expect(() => store.limits.activate(99)).toThrow(failure('unknown-limit', '99'));
    expect(store.limits.active('staging')).toEqual({ ...added[2], active: true });
  });

  test('is accepted only if it is provisional', () => {
    const accept = (changes) => store.limits.accept(store.limits.add('staging', searchedLimit(changes)).id).limit;
    expect(accept({ provisional: true })).toMatchObject({ provisional: true, acceptedAt: expect.any(String) });
    expect(accept({})).toEqual(searchedLimit());
  });
});
