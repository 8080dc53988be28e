import { daily } from '../../../../tests/support/backfill';
import {
  brokerName,
  explainPast,
  pastOf,
  scoreWorlds,
  type ScriptedTopic,
  traffic,
  type World,
} from '../../../../tests/support/incidents';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import type { Span } from '../../metrics/isr-share';
import type { Use } from '../conditions/binding';
import type { TrafficPast } from './explain';
import type { Layout } from './layout';

const NOW_MS = Date.UTC(2027, 0, 12, 11, 0);
const SINCE_MS = NOW_MS - 10 * MINUTE_MS;
const isOn = (atMs: number) => atMs > SINCE_MS;

const orders: ScriptedTopic = { name: 'orders', on: () => traffic(20e6) };
const clicks = (on: ScriptedTopic['on']): ScriptedTopic => ({
  name: 'clicks',
  on: (broker, atMs) => (isOn(atMs) ? on(broker, atMs) : traffic(6e6)),
});
const small = (sinceMs: number, bytes: number): ScriptedTopic => ({
  name: 'small',
  on: (_, atMs) => traffic(atMs > sinceMs ? bytes : 1e6),
});
const explained = (topics: ScriptedTopic[], change?: World['change'], days = 2) =>
  explainPast(pastOf({ brokers: 3, topics, change }, NOW_MS, days));
const counting =
  (measure: string, gains: number[]): World['change'] =>
  (broker, atMs, totals) =>
    isOn(atMs) ? { ...totals, [measure]: totals[measure] + gains[broker] } : totals;
const withBusy =
  (busyOf: (broker: number, atMs: number, batches: number) => number): World['change'] =>
  (broker, atMs, totals) => ({
    ...totals,
    handlerBusyRatio: busyOf(broker, atMs, totals.batchesIn!),
  });

test.each([
  ['more-traffic', () => traffic(30e6), 'clicks: 5 times as much traffic since 10:50 UTC, 100% of the rise.'],
  [
    'smaller-messages',
    () => traffic(6e6, { messageBytes: 50, perBatch: 320 }),
    'clicks: 20 times as many messages, now of 50 B, since 10:50 UTC, 100% of the rise.',
  ],
  [
    'lost-batching',
    () => traffic(6e6, { perBatch: 1 }),
    'clicks: 16 times as many batches since 10:50 UTC, 100% of the rise.',
  ],
  [
    'reader',
    () => traffic(6e6, { readers: 25 }),
    'clicks: 25 times as much reading since 10:50 UTC, 100% of the rise.',
  ],
  [
    'hot-partition',
    (broker: number) => traffic(broker === 1 ? 30e6 : 6e6),
    'clicks: a partition on kafka-1:9404 has been hot since 10:50 UTC, 100% of the rise.',
  ],
])('names %s', async (cause, on, summary) => {
  expect(await explained([orders, clicks(on)])).toMatchObject({
    ...{ cause, summary, since: new Date(SINCE_MS).toISOString(), remainder: expect.closeTo(0) },
    topics: [{ name: 'clicks', share: expect.closeTo(1) }],
  });
});

test('the same shift of traffic is a hot partition, moved leaders or a reassignment, by what else has moved', async () => {
  const shifted = [orders, clicks((broker) => traffic([14e6, 2e6, 2e6][broker]))];
  const leaders = counting('leaderCount', [4, -2, -2]);
  const replicas = counting('replicaCount', [4, -2, -2]);
  const changes: Array<World['change']> = [
    undefined,
    counting('leaderCount', [5, 5, 5]),
    leaders,
    (broker, atMs, totals) => replicas!(broker, atMs, leaders!(broker, atMs, totals) as typeof totals),
  ];
  const answers = await Promise.all(changes.map((change) => explained(shifted, change)));
  expect(answers.map(({ cause }) => cause)).toEqual([
    'hot-partition',
    'hot-partition',
    'moved-leaders',
    'reassignment',
  ]);
});

test('a lost broker is named even where each survivor gains little, and one whose metrics are missing is not', async () => {
  const on = (broker: number, atMs: number) => traffic(isOn(atMs) ? (broker === 19 ? 0 : (20e6 * 20) / 19) : 20e6);
  const away =
    (how: 'down' | 'unseen'): World['change'] =>
    (broker, atMs, totals) =>
      broker === 19 && isOn(atMs) ? how : totals;
  const lost = await explainPast(
    pastOf({ brokers: 20, topics: [{ name: 'orders', on }], change: away('down') }, NOW_MS, 1),
  );
  expect(lost).toMatchObject({ cause: 'lost-broker', summary: expect.stringContaining('kafka-19:9404 is down') });
  const topics = [orders, clicks((broker) => traffic(broker === 19 ? 0 : 20e6))];
  expect(await explainPast(pastOf({ brokers: 20, topics, change: away('unseen') }, NOW_MS, 1))).toMatchObject({
    cause: 'more-traffic',
  });
});

test('replication that no writes account for is a reassignment, and is otherwise left as the remainder', async () => {
  const world = { brokers: 3, topics: [orders], change: counting('replicationBytesOut', [150e6, 0, 0]) };
  const layout: Layout = {
    topics: new Map([['archive', { partitions: 9, leaders: new Map(), reassigning: 4 }]]),
    displaced: new Map(),
  };
  const past = pastOf(world, NOW_MS, 1);
  expect(await explainPast({ ...past, layout: async () => layout })).toMatchObject({
    cause: 'reassignment',
    topics: [{ name: 'archive' }],
  });
  expect(await explainPast(past)).toMatchObject({ outcome: 'unexplained', cause: null, topics: [], remainder: 1 });
});

test('busier handlers are a slower broker only at the same traffic, also without a limit', async () => {
  const slower = withBusy((broker, atMs) => (broker === 2 && isOn(atMs) ? 0.7 : 0.2));
  expect(await explained([orders], slower)).toMatchObject({
    cause: 'slower-broker',
    broker: brokerName(2),
    topics: [],
    remainder: 1,
  });
  const topics = [orders, clicks(() => traffic(6e6, { perBatch: 1 }))];
  const past = pastOf(
    { brokers: 3, topics, change: withBusy((_broker, _atMs, batches) => batches / 10_000) },
    NOW_MS,
    1,
  );
  expect(await explainPast(past, { limit: null })).toMatchObject({
    resource: 'handlers',
    cause: 'lost-batching',
    topics: [{ name: 'clicks' }],
  });
});

test('a large topic that follows its daily cycle gets none of a rise that began hours ago', async () => {
  const cyclic: ScriptedTopic = { name: 'orders', on: (_, atMs) => traffic(daily(atMs, 5e6, 40e6)) };
  expect((await explained([cyclic, small(NOW_MS - 6 * HOUR_MS, 15e6)], undefined, 4)).topics).toMatchObject([
    { name: 'small', share: expect.closeTo(1, 1) },
  ]);
});

test("a large topic's weekday is no part of a rise on the day after its weekend", async () => {
  const isWeekend = (atMs: number) => Math.abs((((NOW_MS - atMs) / DAY_MS) % 7) - 1.5) < 1;
  const office: ScriptedTopic = {
    name: 'orders',
    on: (_, atMs) => traffic(daily(atMs, 8e6, isWeekend(atMs) ? 10e6 : 36e6)),
  };
  expect((await explained([office, small(NOW_MS - 8 * HOUR_MS, 16e6)], undefined, 8)).topics).toMatchObject([
    { name: 'small', share: expect.closeTo(1, 1) },
  ]);
});

test('a flood is named on its third night too', async () => {
  const isFlooded = (atMs: number) => NOW_MS - atMs < 3 * DAY_MS && (NOW_MS - atMs) % DAY_MS < 30 * MINUTE_MS;
  const nightly: ScriptedTopic = { name: 'small', on: (_, atMs) => traffic(isFlooded(atMs) ? 35e6 : 1e6) };
  expect(await explained([orders, nightly], undefined, 8)).toMatchObject({
    cause: 'more-traffic',
    topics: [{ name: 'small' }],
  });
});

test('a writer that follows its daily cycle is not behind a rise of the same size', async () => {
  const sinceMs = NOW_MS - 8 * HOUR_MS;
  const cyclic: ScriptedTopic = { name: 'orders', on: (_, atMs) => traffic(daily(atMs, 5e6, 30e6)) };
  const topics = [cyclic, small(sinceMs, 22e6)];
  const clients: TrafficPast['clients'] = async ({ toMs }) =>
    [0, 1, 2].flatMap((at) => {
      const [large, flood] = topics.map(({ on }) => on(at, toMs - 1).bytesIn) as [number, number];
      const rates = { shop: large, 'pod-1': flood / 3, 'pod-2': flood / 3, 'pod-3': flood / 3 };
      const common = { broker: brokerName(at), user: '' };
      return Object.entries(rates).map(([clientId, rate]) => ({ ...common, clientId, produceBytesPerSecond: rate }));
    });
  const answer = await explainPast({ ...pastOf({ brokers: 3, topics }, NOW_MS, 4), clients });
  expect(answer.clients.map(({ clientId, likelyTopic }) => [clientId, likelyTopic])).toEqual(
    [1, 2, 3].map((pod) => [`pod-${pod}`, null]),
  );
});

test('a first morning that fills a broker is said to be maybe the cycle, and gets no client', async () => {
  const topics: ScriptedTopic[] = [{ name: 'orders', on: (_, atMs) => traffic(daily(atMs, 8e6, 64e6)) }];
  const clients: TrafficPast['clients'] = async ({ toMs }) => [
    { broker: brokerName(0), user: '', clientId: 'shop', produceBytesPerSecond: topics[0].on(0, toMs).bytesIn },
  ];
  expect(await explainPast({ ...pastOf({ brokers: 3, topics }, NOW_MS, 0.6), clients })).toMatchObject({
    summary: expect.stringContaining('may be the daily cycle'),
    clients: [],
  });
});

test('where all topics double, the largest is not blamed', async () => {
  const doubling = [12e6, 5e6, 4e6, 3e6, 2e6].map((bytes, rank): ScriptedTopic => ({
    name: `topic-${rank}`,
    on: (_, atMs) => traffic(isOn(atMs) ? 2 * bytes : bytes),
  }));
  expect(await explained(doubling)).toMatchObject({
    cause: 'more-traffic',
    summary: expect.not.stringContaining('topic-0'),
  });
});

describe('with metrics missing', () => {
  const unseenFor =
    (ms: number): World['change'] =>
    (_, atMs, totals) =>
      atMs > NOW_MS - ms && !isOn(atMs) ? 'unseen' : totals;
  const flooded = [orders, small(NOW_MS - 2 * HOUR_MS, 35e6)];

  test('a broker that is unseen now is no calm', async () => {
    const answer = await explained([orders], (broker, atMs, totals) =>
      broker === 2 && isOn(atMs) ? 'unseen' : totals,
    );
    expect(answer).toMatchObject({ outcome: 'unknown', summary: expect.stringContaining(brokerName(2)) });
  });

  test('ten minutes after days of nothing do not show that a full broker has not risen', async () => {
    expect(await explained(flooded, unseenFor(3 * DAY_MS), 8)).toMatchObject({ outcome: 'unknown' });
  });

  test("a rise that began in a gap is not dated to the gap's end", async () => {
    expect((await explained(flooded, unseenFor(10 * HOUR_MS))).summary).toContain('since some time after 01:00 UTC');
  });

  test.each([
    ['at this time yesterday', NOW_MS - DAY_MS, [{ name: 'small' }]],
    ['before the rise', SINCE_MS, []],
  ])('topics without series %s are not new', async (_, lostMs, topics) => {
    const past = pastOf({ brokers: 3, topics: [orders, small(SINCE_MS, 16e6)] }, NOW_MS, 1.5);
    const isLost = ({ toMs }: Span) => Math.abs(toMs - lostMs) < 5 * MINUTE_MS;
    const answer = await explainPast({
      ...past,
      gains: (broker, before, now) => past.gains(broker, before && isLost(before) ? null : before, now),
      topics: async (names, window) => (isLost(window) ? new Map() : past.topics(names, window)),
    });
    expect(answer).toMatchObject({ cause: 'more-traffic', topics });
  });

  test('a first morning that passed in a gap is no cause', async () => {
    const cyclic: ScriptedTopic = { name: 'orders', on: (_, atMs) => traffic(daily(atMs, 8e6, 40e6)) };
    expect(await explained([cyclic], unseenFor(10 * HOUR_MS), 0.6)).toMatchObject({ cause: null });
  });
});

test('two causes share a rise, and what many small topics add is the remainder', async () => {
  const grown = (name: string, from: number, to: number): ScriptedTopic => ({
    name,
    on: (_, atMs) => traffic(isOn(atMs) ? to : from),
  });
  const tail = Array.from({ length: 100 }, (_, index) => grown(`tail-${index}`, 1e5, 1.6e5));
  expect(await explained([grown('a', 1e6, 19e6), grown('b', 1e6, 7e6), ...tail], undefined, 0.1)).toMatchObject({
    topics: [
      { name: 'a', share: expect.closeTo(0.6) },
      { name: 'b', share: expect.closeTo(0.2) },
    ],
    remainder: expect.closeTo(0.2),
  });
});

test.each<[string, (atMs: number) => number, number]>([
  ['a morning, with its earlier days', (atMs) => daily(atMs, 5e6, 58e6), 8],
  ['a morning, on the first day', (atMs) => daily(atMs, 5e6, 40e6), 0.4],
  [
    'a job that runs every day',
    (atMs) => (atMs % DAY_MS > SINCE_MS % DAY_MS && atMs % DAY_MS < 12 * HOUR_MS ? 55e6 : 20e6),
    8,
  ],
  ['a job that runs every week', (atMs) => ((atMs - SINCE_MS + 14 * DAY_MS) % (7 * DAY_MS) < HOUR_MS ? 55e6 : 20e6), 8],
  ['the end of a pause', (atMs) => (atMs > SINCE_MS - 5 * MINUTE_MS && !isOn(atMs) ? 5e6 : 40e6), 1],
  ['the end of an hour of outage', (atMs) => (atMs > SINCE_MS - HOUR_MS && !isOn(atMs) ? 3e6 : 30e6), 3],
  ['the end of a dip, on the first day', (atMs) => (atMs > SINCE_MS - HOUR_MS && !isOn(atMs) ? 20e6 : 32e6), 0.4],
  ['a cluster that is put to use', (atMs) => (isOn(atMs) ? 30e6 : 0), 1],
  ['one bad sample', (atMs) => (atMs > NOW_MS - 30_000 ? 58e6 : 20e6), 1],
])('%s is no cause', async (_, bytesAt, days) => {
  const topics = [{ name: 'orders', on: (_broker: number, atMs: number) => traffic(bytesAt(atMs)) }];
  expect(await explained(topics, undefined, days)).toMatchObject({ outcome: 'no-rise', cause: null, since: null });
});

test('a full broker with ten minutes of past is unknown, and not calm', async () => {
  const { outcome, topics } = await explained([{ name: 'orders', on: () => traffic(58e6) }], undefined, 0.007);
  expect({ outcome, topics }).toMatchObject({ outcome: 'unknown', topics: [{ name: 'orders', cause: null }] });
});

test('a disk that fills without a rise is not laid to the topic that writes most', async () => {
  const disk: Use = { kind: 'disk-space', broker: brokerName(0), value: 0.9, soft: [] };
  const answer = await explainPast(pastOf({ brokers: 3, topics: [orders] }, NOW_MS, 1), { uses: [disk] });
  expect(answer).toMatchObject({ outcome: 'no-rise', resource: 'disk-space', topics: [] });
});

test('on seeded histories the true topic is first, and calm ones get no cause', async () => {
  expect(await scoreWorlds(1, 10, 3)).toMatchObject({ missed: [], falseCauses: 0 });
});
