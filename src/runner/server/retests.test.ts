import { tempFolder, writeConfig } from '../../../tests/support/cli';
import { failure } from '../../../tests/support/failure';
import { newRun, point, searchedLimit, WORKLOAD } from '../../../tests/support/stored-samples';
import { Failure } from '../../core/base/failure';
import { loadConfig } from '../config/load';
import { openStore } from '../store/store';
import { scheduleRetests } from './retests';

const HOUR_MS = 3_600_000;
const OFFERED = { bootstrap: ['kafka:9092'], allowLoadTests: 'id', metrics: { exporters: ['http://kafka:9404'] } };

let store, stopping, start;

function clusterWith(retest, changes = {}) {
  return loadConfig(writeConfig({ clusters: { staging: { ...OFFERED, retest, ...changes } } })).clusters.get('staging');
}

function schedule(retest, replica = {}) {
  const log = { warn() {}, error() {} };
  scheduleRetests(
    clusterWith(retest),
    { runManager: { start }, store: () => store, conducts: () => true, mayLackRecords: () => false, log, ...replica },
    stopping.signal,
  );
}

const pass = (hours) => jest.advanceTimersByTimeAsync(hours * HOUR_MS);
const dueTimes = () => start.mock.calls.map(([, , key]) => key.replace(/^retest:\w+:/, ''));
const record = () => store.events.page({ page: 1, pageSize: 10 }).items.filter(({ action }) => action === 'skip');

beforeEach(() => {
  jest.useFakeTimers({ now: Date.parse('2026-10-24T00:00:00Z') });
  [store, stopping, start] = [openStore(tempFolder()), new AbortController(), jest.fn(async () => 'run')];
});
afterEach(() => {
  stopping.abort();
  store.close();
  jest.useRealTimers();
});

test('it starts once each time, also in the night on which that time comes twice, and never after a stop', async () => {
  schedule({ schedule: '30 2 * * *', timezone: 'Europe/Berlin' });
  await pass(72);
  stopping.abort();
  await pass(48);
  expect(dueTimes()).toEqual([
    '2026-10-24T00:30:00.000Z',
    expect.stringMatching(/^2026-10-25T0[01]:30/),
    '2026-10-26T01:30:00.000Z',
  ]);
});

test('a replica starts one only if the conductor turns out to be gone', async () => {
  const goneAtMs = Date.parse('2026-10-25T03:00:05Z');
  schedule({ schedule: '0 3 * * *' }, { conducts: () => Date.now() > goneAtMs });
  await pass(28);
  expect(dueTimes()).toEqual(['2026-10-25T03:00:00.000Z']);
});

test('a replica that may have an old disk starts none, and records why', async () => {
  schedule({ schedule: '0 3 * * *' }, { mayLackRecords: () => true });
  await pass(4);
  expect([dueTimes(), record()]).toEqual([
    [],
    [expect.objectContaining({ detail: expect.stringContaining('replica') })],
  ]);
});

test("it repeats the active limit's search", async () => {
  const workload = { ...WORKLOAD, acks: '1', consumerGroups: 4 };
  const limit = searchedLimit({ points: [point(500, 1000)], ceilings: undefined, profile: 'quick', workload });
  store.limits.activate(store.limits.add('staging', limit).id);
  schedule({ schedule: '@hourly', profile: 'thorough' });
  await pass(1);
  expect(start.mock.calls[0][1]).toMatchObject({
    sizesBytes: [500],
    skipCeilings: true,
    profile: 'thorough',
    workload,
  });
});

test('a limit cannot make it send a file of the host', async () => {
  const payload = { kind: 'file', path: 'samples.txt', sha256: 'a' };
  store.limits.activate(store.limits.add('staging', searchedLimit({ workload: { ...WORKLOAD, payload } })).id);
  schedule({ schedule: '@hourly' });
  await pass(1);
  expect([dueTimes(), record()]).toMatchObject([[], [{ detail: expect.stringContaining('command line') }]]);
});

test('a refusal is on record and is not tried again, unless another runner started that very retest', async () => {
  start.mockRejectedValueOnce(new Failure('cluster-busy', 'It is in use.'));
  start.mockImplementationOnce(async (_cluster, _order, key) => {
    setTimeout(() => store.runs.create(newRun('theirs'), { idempotency: { key, digest: 'd' } }), 100);
    throw new Failure('cluster-busy', 'The lock is taken.');
  });
  schedule({ schedule: '0 * * * *' });
  await pass(2.5);
  expect(dueTimes()).toHaveLength(2);
  expect(record()).toMatchObject([{ by: 'the schedule', cluster: 'staging', detail: 'It is in use.' }]);
});

test('a runner that wakes hours late starts nothing', async () => {
  schedule({ schedule: '0 3 * * *' });
  jest.setSystemTime(Date.parse('2026-10-24T09:00:00Z'));
  await pass(1);
  expect([dueTimes(), record()]).toMatchObject([[], [{ detail: expect.stringContaining('suspended') }]]);
});

test.each([
  [{ schedule: '* * * * * *' }, {}, 'five cron fields'],
  [{ schedule: '2030-01-01T00:00:00' }, {}, 'five cron fields'],
  [{ schedule: '0 25 * * *' }, {}, 'is not valid'],
  [{ schedule: '0 0 31 2 *' }, {}, 'never comes'],
  [{ schedule: '@daily', timezone: 'Berlin' }, {}, 'time zone'],
  [{ schedule: '@daily' }, { allowLoadTests: undefined }, 'needs "bootstrap" and "allowLoadTests"'],
])('the config refuses %j %j, with its line', (retest, changes, words) => {
  expect(() => clusterWith(retest, changes)).toThrow(failure('bad-config', /line \d+/, words));
});
