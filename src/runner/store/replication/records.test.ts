import fc from 'fast-check';
import { tempFolder } from '../../../../tests/support/cli';
import { congestedTrial, newRun, searchedLimit } from '../../../../tests/support/stored-samples';
import { openStore } from '../store';
import { changesSchema, outlineSchema } from './records';

const opened = [];
const newStore = () => opened[opened.push(openStore(tempFolder())) - 1];
const closeAll = () => opened.splice(0).forEach((store) => store.close());
afterEach(() => {
  closeAll();
  jest.useRealTimers();
});

const overTheWire = (schema, value) => schema.parse(JSON.parse(JSON.stringify(value)));
const changesFor = (to, from) =>
  overTheWire(changesSchema, from.records.changesSince(overTheWire(outlineSchema, to.records.outline())));

function copy(to, from) {
  for (let hasMore = true; hasMore;) {
    const changes = changesFor(to, from);
    to.records.take(changes);
    hasMore = changes.hasMore;
  }
}

const ALL = { page: 1, pageSize: 1000 };
const decisionsOf = ({ limits, events }) => ({
  limits: limits.list(),
  pending: limits.pending('staging'),
  events: events.page(ALL).items,
});
const activate = ({ limits }, brokerCount) => limits.activate(limits.add('staging', searchedLimit({ brokerCount })).id);
/** Makes the run one of another machine, as it is in the store of a replica. */
const disown = ({ db }) => db.exec("UPDATE runs SET host = 'elsewhere'");

test('whatever two runners do, together or apart and with any clocks, they end up alike and lose nothing', () => {
  jest.useFakeTimers();
  const step = fc.record({
    side: fc.nat(1),
    action: fc.constantFrom('add', 'activate', 'hold', 'dismiss', 'accept', 'copy', 'cross'),
    pick: fc.nat(),
    atMs: fc.nat(50),
  });
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
    const stores = [newStore(), newStore()];
    let added = 0;
    for (const { side, action, pick, atMs } of steps) {
      // Odd on one side and even on the other, as two people never store a limit in the same millisecond.
      jest.setSystemTime(2 * atMs + side);
      const [store, other] = [stores[side], stores[1 - side]];
      const known = store.limits.list();
      const limit = known[pick % known.length];
      if (action === 'copy') {
        copy(store, other);
      } else if (action === 'cross') {
        const [forStore, forOther] = [changesFor(store, other), changesFor(other, store)];
        store.records.take(forStore);
        other.records.take(forOther);
      } else if (action === 'add' || !limit) {
        store.limits.add('staging', searchedLimit({ brokerCount: ++added }));
      } else if (action === 'hold') {
        store.limits.hold(limit, 'a search', 'It differs.');
      } else {
        store.limits[action](limit.id, `user ${side}`);
      }
    }
    const [one, other] = stores;
    copy(one, other);
    copy(other, one);
    expect(decisionsOf(one)).toEqual(decisionsOf(other));
    expect(new Set(one.limits.list().map(({ limit }) => limit.brokerCount)).size).toBe(added);
    expect([changesFor(one, other).decisions, changesFor(other, one).decisions]).toEqual([null, null]);
    closeAll();
  });
  fc.assert(property, { seed: 20, numRuns: 40 });
});

test('a choice that was made after another was seen wins, even by a clock that is behind', () => {
  const [one, other] = [newStore(), newStore()];
  activate(one, 3);
  copy(other, one);
  jest.useFakeTimers({ now: Date.now() - 3_600_000 });
  one.events.add({ by: 'a viewer', action: 'export', cluster: 'staging', limitId: 1 });
  activate(other, 6);
  copy(one, other);
  expect(one.limits.active('staging')).toMatchObject({ id: 2, limit: { brokerCount: 6 } });
});

test('an old disk undoes nothing, and a limit that was stored on it meanwhile takes a new id with its events', () => {
  jest.useFakeTimers();
  const [old, current] = [newStore(), newStore()];
  activate(current, 3);
  copy(old, current);
  jest.advanceTimersByTime(1000);
  old.limits.hold(old.limits.add('staging', searchedLimit({ brokerCount: 4 })), 'a search', 'It differs.');
  jest.advanceTimersByTime(1000);
  activate(current, 5);
  activate(current, 6);
  copy(current, old);
  expect(old.records.take(changesFor(old, current))).toBe(1);
  expect(decisionsOf(old)).toEqual(decisionsOf(current));
  expect(old.limits.active('staging')).toMatchObject({ id: 3, limit: { brokerCount: 6 } });
  expect(old.limits.pending('staging')).toMatchObject([{ id: 4, limit: { brokerCount: 4 } }]);
});

test('the acceptance of a provisional limit is copied, and not undone', () => {
  const [one, other] = [newStore(), newStore()];
  const { id } = one.limits.add('staging', searchedLimit({ profile: 'quick', provisional: true }));
  copy(other, one);
  const { acceptedAt } = one.limits.accept(id).limit;
  copy(one, other);
  copy(other, one);
  expect([one, other].map(({ limits }) => limits.require(id).limit.acceptedAt)).toEqual([acceptedAt, acceptedAt]);
  expect(acceptedAt).toBeDefined();
});

test('a run is followed to its end, can be stopped from its copy, and goes on where it is resumed', () => {
  const [one, other] = [newStore(), newStore()];
  const topic = { kind: 'topic', name: 'kafka-headroom-4f2a-topic1' };
  one.runs.create({ ...newRun('4f2a'), request: { ...newRun('4f2a').request, kind: 'search' } });
  [topic, { kind: 'topic', name: 'orders' }].forEach((artifact) => one.artifacts.record('4f2a', artifact));
  copy(other, one);
  expect(other.artifacts.of('4f2a')).toEqual([topic]);

  disown(other);
  other.runs.requestStop('4f2a', 'eve');
  one.trials.add('4f2a', congestedTrial(21));
  copy(other, one);
  copy(one, other);
  expect(one.runs.heartbeat('4f2a').stopRequested).toBe(true);
  one.runs.finish('4f2a', 'stopped', 'It was asked to stop.');
  copy(other, one);
  expect(other.runs.require('4f2a')).toEqual(one.runs.require('4f2a'));

  other.runs.reopen('4f2a', 'eve');
  copy(other, one);
  expect(other.runs.heartbeat('4f2a').stopRequested).toBe(false);
  copy(one, other);
  expect(one.runs.require('4f2a')).toMatchObject({ status: 'running', trials: [{ producers: 21 }] });
});

test('an empty disk gets many runs in their order, and keeps its own run for the same key', () => {
  const [empty, full] = [newStore(), newStore()];
  const idempotency = (key) => ({ idempotency: { key, digest: 'digest' } });
  for (let number = 0; number < 60; number++) {
    full.runs.create(newRun(`run-${number}`), idempotency(`key-${number}`));
    full.runs.finish(`run-${number}`, 'completed', null);
  }
  empty.runs.create(newRun('own'), idempotency('key-7'));
  copy(empty, full);
  expect(empty.runs.list().slice(0, -1)).toEqual(full.runs.list());
  expect(empty.runs.startedWith('key-7').runId).toBe('own');
  expect(changesFor(empty, full).runs).toEqual([]);
});
