import { inRing, LIMIT, metadataOf, ring, watchingAt } from '../../../../tests/support/watched-cluster';
import { finish } from '../../base/steps';
import { NO_BOOTSTRAP } from '../evidence/evidence';
import { canLose } from './can-lose';

function judged(watch, metadata) {
  watch.metadata = metadata;
  return watch.after(90);
}

const answer = (watch, metadata, question?) => finish(canLose(judged(watch, metadata), question));
const first = (watch, metadata, question?) => answer(watch, metadata, question).outcomes[0];
const loads = ({ survivors }) => Object.fromEntries(survivors.map(({ id, after }) => [id, +after.value.toFixed(3)]));
const said = ({ verdict, objections }) => [verdict, ...objections.map(({ code }) => code)];
const calm = (count = 3, settings = {}) => watchingAt(Array(count).fill(0.27), settings);
const controller = (name, value) => `kafka_controller_kafkacontroller_${name} ${value}\n`;
const withBytesOut = (perSecond) => ({ ...LIMIT, ceilings: { bytesOut: { perSecond, bound: 'measured' } } });

describe('who inherits the traffic', () => {
  test('only the next replica does, so it says no where an even spread would say yes', () => {
    const outcome = first(watchingAt([0.5, 0.5, 0.5, 0.5, 0.5]), inRing(5), { brokers: ['2'] });
    expect(loads(outcome)).toEqual({ 1: 0.5, 3: 1, 4: 0.5, 5: 0.5 });
    expect(said(outcome)).toEqual(['no', 'survivor-near-limit']);
    const even = first(watchingAt([0.5, 0.5, 0.5, 0.5, 0.5]), NO_BOOTSTRAP, { brokers: ['kafka-1'] });
    expect(even).toMatchObject({ verdict: 'unknown', capacity: 'yes', partitions: null });
    expect(even.survivors[0].after.value).toBeCloseTo(0.625);
  });

  test('on a large cluster without partitions, the few losses that are tried hold the worst of all', () => {
    const shares = Array.from({ length: 30 }, (_, index) => 0.2 + ((index * 7) % 30) / 50);
    const judgment = judged(watchingAt(shares), NO_BOOTSTRAP);
    const fullestAfter = (brokers) => finish(canLose(judgment, { brokers })).outcomes[0].survivors[0].after.value;
    expect(fullestAfter([])).toBe(Math.max(...shares.map((_, index) => fullestAfter([`kafka-${index}`]))));
  });

  test("a broker's traffic follows its topics, and passes over a replica that is out of sync", () => {
    const metadata = metadataOf(4, { orders: [[1, 2, 3, 4]], clicks: [[1, 3, 2, 4]] });
    expect(loads(first(watchingAt([0.5, 0, 0, 0]), metadata, { brokers: ['1'] }))).toEqual({ 2: 0.3, 3: 0.2, 4: 0 });
    metadata.partitions[0].isr = [4, 3, 1];
    const watch = watchingAt([0.5, 0, 0, 0]);
    watch.brokers[0].set({ underReplicated: 1 });
    watch.metadata = metadata;
    const [outcome] = finish(canLose(watch.after(45), { brokers: ['1'], skipLoad: true })).outcomes;
    expect([loads(outcome), said(outcome)]).toEqual([{ 2: 0, 3: 0.5, 4: 0 }, ['unknown', 'catching-up']]);
  });

  test('a hot partition takes its own traffic along, by its offsets', () => {
    const led = [
      [1, 2, 3],
      [1, 3, 2],
      [1, 3, 2],
      [1, 3, 2],
    ];
    const metadata = metadataOf(3, { orders: [...led, [2, 1, 3]], clicks: [...led, [2, 1, 3]] });
    const ask = () => first(watchingAt([0.68, 0.45, 0]), metadata, { brokers: ['1'] });
    expect([loads(ask())[2], ask().verdict]).toEqual([0.62, 'yes']);
    metadata.partitions.forEach((each) => (each.messagesPerSecond = [2700, 100, 100, 100, 2000][each.partition]));
    expect([loads(ask())[2], ask().verdict]).toEqual([1.062, 'no']);
  });

  test("without rates by topic, offsets weigh the partitions, and without those Kafka's own topics weigh nothing", () => {
    const watch = watchingAt([0.5, 0, 0]);
    const [page] = watch.brokers.map((broker) => broker.page.bind(broker));
    watch.brokers[0].page = () => page().replace(/.*topic=.*\n/g, '');
    const metadata = metadataOf(3, { a: [[1, 2, 3]], b: [[1, 3, 2]], __consumer_offsets: Array(50).fill([1, 3, 2]) });
    expect(loads(first(watch, metadata, { brokers: ['1'] }))).toEqual({ 2: 0.25, 3: 0.25 });
    metadata.partitions.forEach((each) => (each.messagesPerSecond = { a: 27_000, b: 3000 }[each.topic] ?? 0));
    expect(loads(first(watch, metadata, { brokers: ['1'] }))).toEqual({ 2: 0.45, 3: 0.05 });
  });

  test('bytes out fall by the copies that the lost broker no longer fetches', () => {
    const watch = watchingAt([0.1, 0.1, 0.1]);
    watch.limit = withBytesOut(36e6);
    // 6 MB/s leave three times before, and twice after. Broker 2 has twice the traffic.
    expect(loads(first(watch, inRing(3), { brokers: ['1'] }))).toEqual({ 2: 0.667, 3: 0.333 });
  });

  test.each([
    ['leads none of it', [[3, 2, 1]], false],
    [
      'leads a part of it',
      [
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [1, 2, 3],
      ],
      true,
    ],
    [
      'leads a part, and the setting cannot be read',
      [
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [3, 2, 1],
        [1, 2, 3],
      ],
      null,
    ],
  ])('readers of a follower that %s fall back to the leader', (_, replayed, fetchesFromFollowers) => {
    const watch = watchingAt([0, 0, 0]);
    watch.limit = withBytesOut(100e6);
    watch.brokers[0].set({ replayedBytesPerSecond: 60e6 });
    watch.brokers[2].set({ bytesPerSecond: 25e6, copies: 2 });
    const metadata = { ...metadataOf(3, { orders: [[3, 2, 1]], clicks: [[3, 2, 1]], replayed }), fetchesFromFollowers };
    const outcome = first(watch, metadata, { brokers: ['1'] });
    // Broker 3 sends 50 MB/s of its own once it has one follower fewer.
    expect([outcome.verdict, loads(outcome)[3]]).toEqual(['no', replayed.length > 1 ? 1 : 1.1]);
  });

  test('readers of a follower stay there when the leader goes', () => {
    const watch = watchingAt([0, 0, 0]);
    watch.limit = withBytesOut(100e6);
    watch.brokers[0].set({ replayedBytesPerSecond: 60e6 });
    expect(loads(first(watch, metadataOf(3, { replayed: [[3, 2, 1]] }), { brokers: ['3'] }))).toEqual({ 1: 0.6, 2: 0 });
  });
});

describe('which metrics are which broker', () => {
  const nameless = (count) => inRing(count, { host: () => '10.0.0.1' });

  test('the worst pairing counts, until the config names them', () => {
    const ask = (brokerIds) => first(watchingAt([0.6, 0.1, 0.5, 0.1], { brokerIds }), nameless(4), { brokers: ['1'] });
    expect([ask({}).verdict, ask({}).survivors[0].isWorstCase]).toEqual(['unknown', true]);
    const named = ask({ 'kafka-0': 1, 'kafka-1': 2, 'kafka-2': 3, 'kafka-3': 4 });
    expect([named.verdict, loads(named)[2]]).toEqual(['yes', 0.7]);
    expect(first(watchingAt([0.3, 0.3, 0.3, 0.3]), nameless(4)).verdict).toBe('yes');
    expect(first(watchingAt([0.6, 0.6, 0.6, 0.6]), nameless(4)).verdict).toBe('no');
  });

  test.each([
    ['tell them apart', [0.1, 0.6, 0.25], ['kafka-2', 'kafka-0', 'kafka-1']],
    ['fit nobody, and so decide nothing', [0.1, 0.6, 3], [null, null, null]],
  ])("the partitions' offsets %s", (_, shares, names) => {
    const metadata = nameless(3);
    metadata.partitions.forEach((each) => (each.messagesPerSecond = shares[each.leader - 1] * 30_000));
    expect(answer(watchingAt([0.6, 0.25, 0.1]), metadata).brokers.map(({ metrics }) => metrics)).toEqual(names);
  });
});

describe("the survivors' resources", () => {
  test.each([
    ['handlers 22% idle', { idle: 0.22 }, 3, 'survivor-near-limit'],
    ['a Produce p99 of 2.5 s', { produceP99Ms: 2500 }, 3, 'slow-produce'],
    ['a Produce p99 of 2.5 s, where the survivors stay under the line', { produceP99Ms: 2500 }, 10, 'slow-produce'],
    ['a Produce p99 just over its threshold', { produceP99Ms: 70 }, 3, 'slow-produce'],
  ])('at 55% of the limit with %s, it is no', (_, behavior, count, code) => {
    const watch = watchingAt(Array(count).fill(0.55));
    expect(first(watch, NO_BOOTSTRAP).capacity).toBe('yes');
    watch.setAll(behavior);
    watch.run(300);
    expect(said(first(watch, NO_BOOTSTRAP))).toEqual(['no', code, 'no-bootstrap']);
  });

  test('one slow broker pays its own price for what it inherits, and may itself go', () => {
    const watch = calm();
    watch.brokers[1].set({ idle: 0.55 });
    expect(first(watch, inRing(3), { brokers: ['1'] }).survivors[0].fullest).toMatchObject({
      kind: 'handlers',
      value: expect.closeTo(0.9 / 0.8),
    });
    expect(first(watch, inRing(3), { brokers: ['2'] }).verdict).toBe('yes');
  });

  test("an idle cluster's fixed handler time does not multiply", () => {
    const watch = watchingAt([0.001, ...Array(19).fill(0)]);
    expect(first(watch, inRing(20)).verdict).toBe('yes');
  });
});

describe('scenarios and the count', () => {
  test('any one broker means the worst one, which need not be the busiest', () => {
    const { outcomes } = answer(watchingAt([0.45, 0.45, 0.1, 0.6, 0.1, 0.1]), inRing(6));
    expect(outcomes.map(({ scenario, lost, verdict }) => [scenario, lost.join(), verdict])).toEqual([
      ['any-one', 'broker 1', 'yes'],
      ['busiest', 'broker 4', 'yes'],
      ['share', 'broker 4,broker 1', 'yes'],
    ]);
    expect(loads(outcomes[0])[2]).toBe(0.9);
  });

  test('the largest rack goes, and of equal ones the worst', () => {
    const metadata = inRing(6, { racks: ['a', 'b', 'c', 'a', 'b', 'c'] });
    const watch = watchingAt([0.1, 0.5, 0.5, 0.1, 0.1, 0.1]);
    const { outcomes } = answer(watch, metadata, { rack: 'a' });
    expect(outcomes[0]).toMatchObject({ lost: ['broker 1', 'broker 4'], verdict: 'yes' });
    expect(outcomes.at(-1)).toMatchObject({ lost: ['broker 2', 'broker 5'], verdict: 'no' });
    expect(judged(watch, metadata).conditions.cannotLoseRack).toMatchObject({ holds: true, value: expect.closeTo(1) });
  });

  test.each([[[0.9, 0.6, 0.3]], [[0.65, 0.65, 0.65]]])('brokers at %j cannot lose one, by any answer', (shares) => {
    const { state, losses, conditions } = judged(watchingAt(shares), NO_BOOTSTRAP);
    const answers = [state, losses.count, losses.answer.outcomes[0].verdict, conditions.cannotLoseBroker.holds];
    expect(answers).toEqual(['low-headroom', 0, 'no', true]);
  });

  /** Every broker leads a partition for each pair of others, so that a loss spreads evenly. */
  function spreadEvenly(count, minIsr) {
    const ids = Array.from({ length: count }, (_, at) => at + 1);
    const lists = ids
      .flatMap((a) => ids.flatMap((b) => ids.map((c) => [a, b, c])))
      .filter((list) => new Set(list).size === 3);
    return metadataOf(count, { orders: lists, clicks: lists }, { minIsr });
  }

  test.each([
    ['one at 90% and nine at 33%', [0.9, ...Array(9).fill(0.33)], () => spreadEvenly(10, 1), 1],
    ['the same without metadata', [0.9, ...Array(9).fill(0.33)], () => NO_BOOTSTRAP, 1],
    ['ten at 33% with a minimum ISR of 1', Array(10).fill(0.33), () => spreadEvenly(10, 1), 2],
    ['three at 27% with a minimum ISR of 2', [0.27, 0.27, 0.27], () => inRing(3), 1],
    ['the same without metadata', [0.27, 0.27, 0.27], () => NO_BOOTSTRAP, 1],
    ['the same with a minimum ISR of 1', [0.27, 0.27, 0.27], () => inRing(3, { minIsr: 1 }), 2],
    ['the same as their own controllers', [0.27, 0.27, 0.27], () => inRing(3, { minIsr: 1, voters: [1, 2, 3] }), 1],
    ['one alone', [0.1], () => NO_BOOTSTRAP, 0],
  ])('the count for %s', (_, shares, metadata, count) => {
    expect(judged(watchingAt(shares), metadata()).losses.count).toBe(count);
  });

  test('a broker or rack that does not exist is refused, and an unreachable Kafka is named in its place', () => {
    const refused = (code) => expect.objectContaining({ code });
    expect(() => first(calm(), inRing(3), { brokers: ['7'] })).toThrow(refused('unknown-broker'));
    expect(() => first(calm(), inRing(3), { rack: 'z' })).toThrow(refused('unknown-broker'));
    const away = { code: 'assignment-unreadable', message: '' };
    expect(() => first(calm(), away, { brokers: ['1'] })).toThrow(refused('assignment-unreadable'));
  });
});

describe('availability', () => {
  const withScratch = () => metadataOf(3, { orders: ring(3), clicks: ring(3), 'tmp.a': [[1], [2, 1], [3]] });

  test('it counts partitions that go offline or under their minimum, however idle the brokers are', () => {
    const outcome = first(calm(), withScratch(), { brokers: ['1'] });
    expect(outcome).toMatchObject({ verdict: 'no', capacity: 'yes' });
    expect(outcome.partitions).toEqual({ offline: 1, underMinIsr: 1, unknown: 0, examples: ['tmp.a-0', 'tmp.a-1'] });
  });

  test.each([
    [['tmp.a'], 'yes'],
    [['tmp.*'], 'yes'],
    [['tmp', 'tmp.b*'], 'no'],
  ])('with %j allowed to go offline it is %s', (topicsThatMayGoOffline, verdict) => {
    expect(first(calm(3, { topicsThatMayGoOffline }), withScratch()).verdict).toBe(verdict);
  });

  test('an offline partition that is allowed pages nobody, and one more does', () => {
    const [watch, metadata] = [calm(3, { topicsThatMayGoOffline: ['tmp.a'] }), withScratch()];
    metadata.partitions.at(-1).leader = -1;
    const offlineAt = (gauge) => {
      watch.brokers[0].set({ extra: controller('offlinepartitionscount', gauge) });
      return judged(watch, metadata).conditions.partitionsOffline.holds;
    };
    expect([offlineAt(1), offlineAt(2)]).toEqual([false, true]);
  });

  test('a broker that is down already counts, and may itself be named', () => {
    const watch = calm();
    watch.run(60);
    watch.silent.add(2);
    watch.setAll({ underReplicated: 3 });
    const metadata = inRing(3);
    metadata.brokers.pop();
    expect(first(watch, metadata, { brokers: ['3'] })).toMatchObject({ verdict: 'yes', lost: [] });
    expect(first(watch, metadata, { brokers: ['1'] }).partitions.underMinIsr).toBe(6);
  });

  test.each([
    ['two of three combined nodes', [1, 2, 3], {}, ['1', '2'], 'no'],
    ['one of three', [1, 2, 3], {}, ['1'], 'yes'],
    ['one of three, while another trails', [1, 2, 3], { 2: 2500 }, ['3'], 'no'],
    ['the one that trails', [1, 2, 3], { 2: 2500 }, ['2'], 'yes'],
    ['one of three, while another has never caught up', [1, 2, 3], { 2: null }, ['3'], 'no'],
    ['the only voter', [1], {}, ['1'], 'no'],
    ['one of two voters', [1, 2], {}, ['2'], 'no'],
    ['two brokers that do not vote', [1], {}, ['2', '3'], 'yes'],
  ])('losing %s', (_, voters, lags, brokers, verdict) => {
    const metadata = inRing(3, { minIsr: 1, voters });
    metadata.quorum.voters.forEach((voter) => (voter.lagMs = voter.id in lags ? lags[voter.id] : 0));
    expect(said(first(calm(), metadata, { brokers }))).toEqual(verdict === 'no' ? ['no', 'quorum-lost'] : ['yes']);
  });

  test('the metrics alone show that two of three combined nodes cannot go', () => {
    const watch = calm(3, { combined: 'mean' });
    watch.setAll({ extra: controller('lastappliedrecordoffset', 52), idle: 0.95 });
    expect(said(first(watch, NO_BOOTSTRAP, { brokers: ['kafka-0', 'kafka-1'] }))).toEqual([
      'no',
      'quorum-lost',
      'no-bootstrap',
    ]);
  });

  test.each([
    ['that its topic declares', { underReplicated: 0 }, 1, 15, 'yes'],
    ['that its leader does not count', { underReplicated: 0 }, 0, 90, 'yes'],
    ['that its leader counts', { underReplicated: 1 }, 0, 30, 'unknown'],
  ])('a replica out of sync %s', (_, behavior, observers, seconds, verdict) => {
    const watch = calm(4);
    watch.run(300);
    const metadata = metadataOf(4, { orders: ring(4), clicks: [[1, 2, 3, 4]] });
    metadata.partitions.at(-1).isr = [1, 2, 3];
    metadata.observersByTopic.set('clicks', observers);
    watch.metadata = metadata;
    watch.brokers[0].set(behavior);
    expect(watch.after(seconds).losses.answer.outcomes[0].verdict).toBe(verdict);
  });

  test('with leaders needed back, only the broker that was restarted last counts', () => {
    const [watch, metadata] = [calm(), inRing(3)];
    metadata.partitions.filter(({ leader }) => leader === 2).forEach((each) => (each.leader = 3));
    const after = (...starts) => {
      starts.forEach((seconds, at) => watch.brokers[at].set({ extra: `process_start_time_seconds ${seconds}` }));
      watch.run(120);
      return said(first(watch, metadata, { brokers: ['1'], needsLeadersBack: true }));
    };
    const away = ['no', 'leaders-not-back'];
    expect([after(), after(100, 300, 200), after(100, 300, 400)]).toEqual([away, away, ['yes']]);
    expect(first(watch, metadata, { brokers: ['1'] }).verdict).toBe('yes');
  });
});

const atLeast = { ...LIMIT, points: [{ ...LIMIT.points[0], bound: 'at-least' }] };
const withExtra = (extra) => (watch) => watch.setAll({ extra });

// The last column is the verdict with --skip-load.
test.each([
  ['nothing', ['yes'], 'ok', 'yes', () => {}],
  ['a lower bound with room', ['yes'], 'ok', 'yes', (watch) => (watch.limit = atLeast)],
  ['no limit', ['unknown', 'no-limit'], 'unknown', 'yes', (watch) => (watch.limit = null)],
  [
    'a provisional limit',
    ['unknown', 'provisional'],
    'ok',
    'yes',
    (watch) => (watch.limit = { ...LIMIT, provisional: true }),
  ],
  ['a silent exporter', ['unknown', 'exporter-unreachable'], 'unknown', 'unknown', (watch) => watch.silent.add(1)],
  [
    'congestion',
    ['no', 'handlers-busy', 'survivor-near-limit'],
    'congested',
    'yes',
    (watch) => watch.brokers[1].set({ idle: 0.1 }),
  ],
  ['an untested size', ['unknown', 'untested-size'], 'ok', 'yes', (watch) => watch.setAll({ messageBytes: 5000 })],
  [
    'a trickle of that size',
    ['yes'],
    'ok',
    'yes',
    (watch) => watch.setAll({ messageBytes: 5000, bytesPerSecond: 1e6 }),
  ],
  [
    'a hidden minimum',
    ['unknown', 'min-isr-unknown'],
    'ok',
    'unknown',
    (_, { partitions }) => (partitions[0].minIsr = null),
  ],
  ['a hidden topic', ['unknown', 'topics-hidden'], 'ok', 'unknown', (_, { partitions }) => partitions.splice(3)],
  [
    'a hidden topic without traffic',
    ['unknown', 'topics-hidden'],
    'ok',
    'unknown',
    withExtra('kafka_server_replicamanager_partitioncount 7'),
  ],
  ['as many replicas as are listed', ['yes'], 'ok', 'yes', withExtra('kafka_server_replicamanager_partitioncount 6')],
  [
    'another cluster',
    ['unknown', 'brokers-differ'],
    'ok',
    'unknown',
    (_, { brokers }) => brokers.push({ ...brokers[0], id: 9, host: 'x' }),
  ],
  [
    'a broker that has just crashed',
    ['unknown', 'broker-unreachable'],
    'ok',
    'unknown',
    (_, { brokers }) => (brokers[1].answers = false),
  ],
  [
    'a partition without a leader',
    ['no', 'partitions-offline'],
    'degraded',
    'no',
    (_, { partitions }) => (partitions[0].leader = -1),
  ],
  [
    'an offline partition by the gauge',
    ['no', 'partitions-offline'],
    'degraded',
    'no',
    withExtra(controller('offlinepartitionscount', 1)),
  ],
  [
    'the under-minimum gauge over 0',
    ['no', 'under-min-isr'],
    'degraded',
    'no',
    (watch) => watch.brokers[0].set({ underMinIsr: 1 }),
  ],
  [
    'no active controller by the gauges',
    ['no', 'no-controller'],
    'degraded',
    'no',
    (watch) =>
      watch.setAll({
        idle: 1.9,
        extra: `${controller('activecontrollercount', 0)}\n${controller('lastappliedrecordoffset', 52)}`,
      }),
  ],
  [
    'one standby controller in view',
    ['yes'],
    'ok',
    'yes',
    (watch) => watch.brokers[0].set({ extra: controller('activecontrollercount', 0) }),
  ],
  ['a quorum without a leader', ['no', 'no-controller'], 'degraded', 'no', (_, { quorum }) => (quorum.leader = -1)],
  [
    'a quorum that may not be read',
    ['unknown', 'quorum-unreadable'],
    'ok',
    'unknown',
    (_, each) => (each.quorum = { code: 'quorum-unreadable', message: '' }),
  ],
  ['ZooKeeper', ['yes'], 'ok', 'yes', (_, each) => (each.quorum = 'not-offered')],
  [
    'a node in log recovery',
    ['no', 'log-recovery'],
    'degraded',
    'no',
    (watch) => watch.brokers[2].set({ extra: 'kafka_server_kafkaserver_brokerstate 2' }),
  ],
  ['offsets read only once', ['unknown', 'metrics-pending'], 'ok', 'yes', (_, each) => (each.isSecondReading = false)],
])('with %s the answer is %j, and the state %s', (_what, expected, state, availability, change) => {
  const [watch, metadata] = [watchingAt([0.3, 0.3, 0.3]), inRing(3)];
  change(watch, metadata);
  const judgment = judged(watch, metadata);
  const [outcome] = finish(canLose(judgment, { brokers: ['1'] })).outcomes;
  const [skipped] = finish(canLose(judgment, { brokers: ['1'], skipLoad: true })).outcomes;
  expect([said(outcome), judgment.state, skipped.verdict]).toEqual([expected, state, availability]);
});

test('gauges that count more under-replication than the metadata shows are believed', () => {
  const watch = calm();
  watch.run(300);
  watch.brokers[0].set({ underReplicated: 1 });
  expect(said(first(watch, inRing(3)))).toEqual(['unknown', 'under-replicated']);
});

test('over a lower bound nobody knows, and with no survivor it is no', () => {
  const watch = watchingAt([0.6, 0.6, 0.6]);
  watch.limit = atLeast;
  expect(first(watch, inRing(3)).verdict).toBe('unknown');
  expect(said(first(watchingAt([0.1]), NO_BOOTSTRAP))).toEqual(['no', 'no-survivor', 'no-bootstrap']);
});
