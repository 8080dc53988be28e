import fc from 'fast-check';
import { point, searchedLimit, WORKLOAD } from '../../../../tests/support/stored-samples';
import { inRing, LIMIT, metadataOf, watchingAt } from '../../../../tests/support/watched-cluster';
import { factsOfCluster } from './facts';
import { parseShare, toSizingOrder } from './order';
import { finish } from '../../base/steps';
import { sizeCluster } from './sizing';

const TYPED = { formatVersion: 1, brokerCount: 3, points: [point(1000, 60_000)] };
const TODAY = 20_000;

const size = (order, facts = {}) =>
  finish(
    sizeCluster(toSizingOrder(order), {
      ...{
        limit: TYPED,
        peaks: null,
        brokerCount: null,
        thresholds: { brokerLossRatio: 0.2, nearLimitRatio: 0.95 },
        today: TODAY,
      },
      ...facts,
    }),
  );
const at = (megabytes, more = {}) => ({ bytesPerSecond: megabytes * 1e6, messageBytes: 1000, ...more });

/** In MB/s, the last one yesterday's. */
const peaksOf = (rates, more = {}) => ({
  note: null,
  days: rates.map((rate, index) => ({
    day: TODAY - rates.length + index,
    traffic: { messagesPerSecond: rate * 1e3, bytesPerSecond: rate * 1e6, bytesOutPerSecond: null, ...more },
    brokerCount: 9,
    hourBits: 2 ** 24 - 1,
  })),
});

test.each([
  [at(1000), 21, 'headroom'],
  [at(140), 4, 'one-broker'],
  // Two survivors would be at 97.5%, to which can-lose says no.
  [at(117), 4, 'one-broker'],
  [at(960), 20, 'headroom'],
  [at(0.001), 3, 'replication'],
  [at(0.001, { replicationFactor: 2 }), 2, 'one-broker'],
  [at(1000, { growthRatio: 0.5 }), 32, 'headroom'],
  [at(1000, { brokerLossRatio: 0 }), 19, 'one-broker'],
  [at(1000, { racks: 3 }), 27, 'rack'],
  [at(1000, { racks: 10 }), 30, 'headroom'],
])('%j needs %i brokers, by the rule %s', (order, brokers, rule) => {
  expect(size(order)).toMatchObject({ brokers, rule });
});

test('60 MB/s gives 48 MB/s a broker', () => {
  const { limitBytesPerSecond, lineBytesPerSecond, perBroker } = size(at(1000));
  expect([limitBytesPerSecond, lineBytesPerSecond, perBroker.bytesPerSecond * 21].map(Math.round)).toEqual([
    60e6, 48e6, 1000e6,
  ]);
});

test('the count outlasts each loss, and no smaller one does', () => {
  const cases = [
    fc.double({ min: 0.01, max: 500, noNaN: true }),
    fc.integer({ min: 0, max: 60 }),
    fc.integer({ min: 1, max: 6 }),
  ];
  const holds = (demand, percent, racks) => {
    const outlasts = (count) =>
      Math.min(count * (1 - percent / 100), 0.95 * (count - 1), racks > 1 ? 0.95 * (count - count / racks) : count) >=
      demand - 1e-6;
    const order = { brokerLossRatio: percent / 100, racks: racks > 1 ? racks : undefined };
    const { brokers } = size(at(demand * 60, { ...order, replicationFactor: 2, minInSyncReplicas: 1 }));
    return brokers % racks === 0 && outlasts(brokers) && !outlasts(brokers - racks - 1e-4);
  };
  fc.assert(fc.property(...cases, holds), { seed: 1, numRuns: 500 });
});

test('further readers move the binding part to bytes out, and a cluster holds its replicas', () => {
  const limit = searchedLimit();
  expect(size(at(1000), { limit })).toMatchObject({ brokers: 21, binding: { kind: 'boundary' } });
  // Two followers and five groups: 7,000 MB/s out, at 200 × 0.8 a broker.
  expect(size(at(1000, { addedConsumerGroups: 4 }), { limit })).toMatchObject({
    brokers: 44,
    binding: { kind: 'bytes-out' },
  });
  expect(size(at(1), { limit })).toMatchObject({ brokers: 3, rule: 'replication' });
});

test('without a ceiling, readers are held to what the test sent out, and without a workload nobody knows', () => {
  const order = at(1000, { addedConsumerGroups: 3 });
  expect(size(order, { limit: { ...TYPED, workload: WORKLOAD } })).toMatchObject({
    brokers: 42,
    doubts: [expect.stringContaining('Fewer may do')],
  });
  expect(size(order)).toMatchObject({ brokers: null, problem: { code: 'readers-unknown' } });
});

test('it plans for the highest recent peak, with the bytes out of that moment', () => {
  const peaks = peaksOf([900, ...Array(29).fill(100), 140]);
  expect(size({}, { peaks, brokerCount: 9 })).toMatchObject({ brokers: 4, canShrink: true, peakDate: '2024-10-03' });
  expect(size({ days: 31 }, { peaks, brokerCount: 9 })).toMatchObject({ brokers: 19, canShrink: false });
  const read = peaksOf(Array(7).fill(100), { bytesOutPerSecond: 1600e6 });
  expect(size({}, { peaks: read, limit: searchedLimit() })).toMatchObject({ brokers: 10 });
});

test.each([
  ['a provisional limit', { limit: { ...TYPED, provisional: true } }],
  ['an untested size', { peaks: peaksOf(Array(9).fill(100), { messagesPerSecond: 1000 }) }],
  ['a Prometheus that fails', { peaks: { ...peaksOf(Array(9).fill(100)), note: 'It is away.' } }],
])('it does not advise shrinking on %s', (_what, facts) => {
  const answer = size({}, { peaks: peaksOf(Array(9).fill(100)), brokerCount: 9, ...facts });
  expect(answer).toMatchObject({ brokers: 3, canShrink: null, problem: expect.anything() });
});

test.each([
  ['that is calm', 0.95, 2, 3, true],
  ['that cannot lose a broker now', 0.95, 3, 3, false],
  ['whose handlers would be full on fewer brokers', 0.8, 2, 6, true],
])('its advice on shrinking a cluster %s', (_what, idle, minIsr, brokers, canShrink) => {
  const watch = watchingAt(Array(9).fill(0.1));
  watch.setAll({ idle });
  watch.metadata = inRing(9, { minIsr });
  const facts = { peaks: peaksOf(Array(9).fill(100)), brokerCount: 9, now: watch.after(90) };
  expect(size({}, facts)).toMatchObject({ brokers, canShrink });
});

const WEEK = peaksOf(Array(9).fill(20));

/** Nine brokers with 20 MB/s in all, whose load alone would fit on two. */
function planLive(order, { peaks = WEEK, settings = {}, share = 20 / 9 / 60, copies = 2, ...changes } = {}) {
  const watch = Object.assign(watchingAt(Array(9).fill(share), settings), changes);
  watch.setAll({ idle: 0.99, copies });
  return finish(sizeCluster(toSizingOrder(order), { ...factsOfCluster(watch.after(90), peaks), today: TODAY }));
}

const withReplicas = (factor, options?) => {
  const lists = Array.from({ length: 9 }, (_, at) =>
    Array.from({ length: factor }, (_, step) => ((at + step) % 9) + 1),
  );
  return metadataOf(9, { orders: lists, clicks: lists }, options);
};

test.each([
  ['the usual replicas, where nothing tells', {}, 3, 'replication'],
  [
    'the usual replicas, whatever the test had',
    { limit: { ...LIMIT, workload: { ...WORKLOAD, replicationFactor: 1 } } },
    3,
    'replication',
  ],
  ['the replicas that the traffic shows', { share: 0.12, copies: 4 }, 5, 'replication'],
  ['the replicas in the config', { settings: { setup: { replicationFactor: 4 } } }, 4, 'replication'],
  [
    "Kafka's replicas, whatever the config says",
    { metadata: withReplicas(5), settings: { setup: { replicationFactor: 2 } } },
    5,
    'replication',
  ],
  ['the brokers that are controllers', { metadata: inRing(9, { voters: [1, 2, 3, 4, 5] }) }, 5, 'controllers'],
])('it shrinks no further than to %s', (_what, cluster, brokers, rule) => {
  expect(planLive({}, cluster)).toMatchObject({ brokers, rule, canShrink: true });
});

test('a cluster that can lose a rack still can once it has shrunk', () => {
  const metadata = inRing(9, { racks: [...'abcabcabc'] });
  const peaks = peaksOf(Array(9).fill(140));
  expect(planLive({}, { metadata, peaks })).toMatchObject({ brokers: 5, rule: 'rack', canShrink: true });
  expect(planLive({}, { metadata: inRing(9), peaks })).toMatchObject({ brokers: 4, canShrink: true });
});

const TEN_MINUTES = { note: null, days: [{ ...WEEK.days[0], day: TODAY, hourBits: 1 }] };

test.each([
  ['short-history', { peaks: TEN_MINUTES }],
  ['short-history', { peaks: peaksOf(Array(6).fill(20)) }],
  ['limit-misfit-old', { limit: { ...LIMIT, measuredAt: '2020-01-01T00:00:00Z' } }],
  [
    'limit-misfit-acks',
    { limit: { ...LIMIT, workload: { ...WORKLOAD, acks: '1' } }, settings: { setup: { acks: 'all' } } },
  ],
])('with %s it can say that a cluster is too small, and nothing else', (code, cluster) => {
  expect(planLive({}, cluster)).toMatchObject({ brokers: null, problem: { code } });
  expect(planLive({ growthRatio: 49 }, cluster)).toMatchObject({ brokers: 21, problem: { code } });
});

test.each([
  ['assignment-unreadable', { metadata: { code: 'assignment-unreadable', message: 'Kafka is silent.' } }],
  ['exporter-unreachable', { silent: new Set([0]) }],
  ['survivor-near-limit', { share: 0.5 }],
])('it does not shrink a cluster whose present shows %s', (code, cluster) => {
  expect(planLive({}, cluster)).toMatchObject({ canShrink: null, problem: { code } });
});

test('a rate comes on top of the traffic that is there, unless it is the total', () => {
  const peaks = peaksOf(Array(9).fill(400), { bytesOutPerSecond: 800e6, batchesPerSecond: 1e5 });
  expect(planLive(at(100, { messageBytes: 500 }), { peaks }).traffic).toEqual({
    ...{ bytesPerSecond: 500e6, messagesPerSecond: 600e3 },
    ...{ bytesOutPerSecond: 1100e6, batchesPerSecond: 1e5 + 100e6 / 16_384 },
  });
  expect(planLive(at(100), { peaks })).toMatchObject({ brokers: 11, canShrink: false });
  expect(planLive(at(100, { isTotal: true }), { peaks })).toMatchObject({
    ...{ brokers: 3, canShrink: null },
    problem: { code: 'under-peak' },
  });
  expect(planLive(at(1000, { isTotal: true }), { peaks })).toMatchObject({ brokers: 21 });
  const unrecorded = planLive(at(100), { peaks: peaksOf([]) });
  expect(unrecorded).toMatchObject({ canShrink: null, problem: { code: 'short-history' } });
  expect(unrecorded.traffic.bytesPerSecond / 1e6).toBeCloseTo(120, 0);
  expect(planLive(at(100), { peaks: peaksOf([1]) }).traffic).toEqual(unrecorded.traffic);
});

test.each([
  [{ racks: 2 }, 'under-min-isr'],
  [{ racks: 2, replicationFactor: 5, minInSyncReplicas: 3 }, 'under-min-isr'],
  [{ racks: 3, replicationFactor: 4, minInSyncReplicas: 3 }, 'under-min-isr'],
  [{ racks: 3, replicationFactor: 1 }, 'partitions-offline'],
])('no count outlasts a rack with %j', (order, code) => {
  expect(size(at(100, order))).toMatchObject({ brokers: null, problem: { code } });
});

test('two racks do with four replicas, or a minimum ISR of one', () => {
  expect(size(at(10, { racks: 2, replicationFactor: 4 }))).toMatchObject({ brokers: 4 });
  expect(size(at(100, { racks: 2, minInSyncReplicas: 1 }))).toMatchObject({ brokers: 4 });
});

test('it has no count without a limit or a peak, and refuses half a rate', () => {
  expect(size(at(1), { limit: null })).toMatchObject({ brokers: null, problem: { code: 'no-limit' } });
  expect(size({}, { peaks: peaksOf([0]) })).toMatchObject({ brokers: null, problem: { code: 'no-peaks' } });
  expect(() => size({ bytesPerSecond: 1 }, { peaks: peaksOf([5]) })).toThrow('Give both');
});

test('a share is read as people type it', () => {
  expect(['30%', ' +30 % ', '0.3', '-10%', '0'].map(parseShare)).toEqual([0.3, 0.3, 0.3, -0.1, 0]);
  ['30', '1.5', '', '3x'].forEach((text) => expect(() => parseShare(text)).toThrow('such as 30%'));
});
