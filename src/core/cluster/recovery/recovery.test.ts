import { DAY, GB, watchingLogs, watchingLogSizes } from '../../../../tests/support/simulated-disks';
import { LIMIT, withoutBroker } from '../../../../tests/support/watched-cluster';
import { finish } from '../../base/steps';
import { Gains } from '../evidence/gains';
import { canLose } from '../loss/can-lose';
import { progressOf } from './catch-up';
import { describeReplacement } from './words';

/** Each broker leads 10 MB/s, which one group reads and two followers copy, and holds 300 GB. */
const watching = (hardware = {}) =>
  watchingLogs({ rateAt: () => 30e6, ageSeconds: 10_000, retention: { seconds: DAY }, totalBytes: 1e14 }, { hardware });

const replacing = (watch, broker = '3') => finish(canLose(watch.after(60), { brokers: [broker] })).replacements[0];
const withCeiling = (perSecond: number, bound = 'measured') => ({
  ...LIMIT,
  ceilings: { bytesOut: { perSecond, bound } },
});

// Without broker 3, broker 1 leads two thirds: it sends 40 MB/s, and owes 200 GB of partitions that take 20 MB/s.
test('the leader that inherits most holds it back, and a throttle keeps that one at 90%', () => {
  const watch = Object.assign(watching(), { limit: withCeiling(100e6) });
  expect(replacing(watch)).toMatchObject({
    bytes: expect.closeTo(300 * GB, -3),
    seconds: expect.closeTo((200 * GB) / (100e6 - 40e6 - 20e6), 0),
    bound: 'about',
    binding: { resource: 'bytes-out', broker: 'kafka-0' },
    throttle: {
      leaders: [
        { brokerId: 1, bytesPerSecond: 70e6 },
        { brokerId: 2, bytesPerSecond: 80e6 },
      ],
      followerBytesPerSecond: null,
      seconds: expect.closeTo((200 * GB) / 30e6, 0),
    },
  });
});

test.each([
  [
    'its own disk',
    { networkBytesPerSecond: 1e9, diskBytesPerSecond: 90e6 },
    null,
    { seconds: expect.closeTo(5000, 0), binding: { resource: 'disk-io' } },
  ],
  [
    'a link with too little to spare',
    { networkBytesPerSecond: 55e6 },
    null,
    { outcome: 'never', seconds: null, throttle: null },
  ],
  [
    'a link that only a full one would do on',
    { networkBytesPerSecond: 64e6 },
    null,
    { outcome: 'catches-up', throttle: null },
  ],
  ['a disk alone', { diskBytesPerSecond: 500e6 }, null, { outcome: 'catches-up', bound: 'at-least' }],
  ['a ceiling that was not reached', {}, withCeiling(100e6, 'at-least'), { bound: 'at-most' }],
  ['nothing that is known', {}, null, { outcome: 'unknown', bytes: expect.closeTo(300 * GB, -3), throttle: null }],
])('held back by %s', (_, hardware, limit, expected) => {
  const watch = watching(hardware);
  watch.limit = limit ?? LIMIT;
  watch.rewrite = (page) =>
    page +
    `kafka_server_brokertopicmetrics_replicationbytesin_total ${/replicationbytesout_total (.+)/.exec(page)[1]}\n`;
  expect(replacing(watch)).toMatchObject(expected);
});

test('a throttle that cannot be worked out is not said to be impossible', () => {
  const replacement = replacing(watching({ networkBytesPerSecond: 64e6 }));
  expect(describeReplacement(replacement)).toMatch(/no throttle/i);
  expect(describeReplacement({ ...replacement, bound: 'at-least' })).not.toMatch(/throttle/i);
});

test('a broker that is down already has the same answer, unasked', () => {
  const watch = watching({ networkBytesPerSecond: 100e6 });
  watch.after(60);
  watch.metadata = withoutBroker(watch.kafka, 3);
  watch.silent.add(2);
  watch.brokers[0].set({ bytesPerSecond: 20e6, copies: 1, underReplicated: 4 });
  watch.brokers[1].set({ copies: 1, underReplicated: 2 });
  const expected = { brokerId: 3, seconds: expect.closeTo(5000, 0) };
  expect(watch.after(120).recovery.replacements).toMatchObject([expected]);
  expect(replacing(watch)).toMatchObject(expected);
});

test('while one catches up, its own copying is not held against it, and every answer has what is left', () => {
  const watch = watching({ networkBytesPerSecond: 100e6 });
  watch.after(60);
  const behind = { bytesBehind: 150 * GB, gains: { seconds: 120, bytesPerSecond: new Map([[1, 50e6]]) } };
  const brokers = watch.kafka.brokers.map((broker) => (broker.id === 3 ? { ...broker, ...behind } : broker));
  watch.metadata = { ...withoutBroker(watch.kafka, 3), brokers };
  watch.brokers[2].restart();
  watch.brokers[2].set({ bytesPerSecond: 0 });
  watch.brokers[0].set({ bytesPerSecond: 20e6, copies: 4, underReplicated: 4 });
  const judgment = watch.after(120);
  expect(judgment.recovery).toMatchObject({
    catchingUp: [{ broker: 'kafka-2', bytesLeft: 150 * GB, secondsLeft: 3000, basis: 'gain' }],
    replacements: [{ brokerId: 3, seconds: expect.closeTo(5000, 0) }],
  });
  const { objections } = finish(canLose(judgment, { brokers: ['1'] })).outcomes[0];
  for (const sentence of [judgment.summary, objections.find(({ code }) => code === 'catching-up').message]) {
    expect(sentence).toMatch(/150 GB.*50 min/);
  }
});

test.each([
  [
    'it gains on both alike',
    [
      [90, 90],
      [80, 80],
      [70, 70],
    ],
    { outcome: 'catches-up', secondsLeft: 210 },
  ],
  [
    'one leader is slow',
    [
      [90, 90],
      [60, 85],
      [30, 80],
    ],
    { outcome: 'catches-up', secondsLeft: 480 },
  ],
  [
    'it began only after a while',
    [
      [80, 80],
      [90, 90],
      [80, 80],
    ],
    { secondsLeft: 240 },
  ],
  [
    'it loses ground',
    [
      [70, 70],
      [80, 80],
      [90, 90],
    ],
    { outcome: 'never', secondsLeft: null },
  ],
  [
    'it has only just stalled',
    [
      [70, 70],
      [70, 70],
    ],
    { outcome: 'unknown' },
  ],
])('the time left when %s', (_, polls, expected) => {
  const gains = new Gains();
  const noted = polls.map(([first, second], at) => {
    const broker = {
      id: 3,
      bytesBehind: first + second,
      bytesBehindLeaders: new Map([
        [1, first],
        [2, second],
      ]),
    };
    return gains.note({ atMs: at * 30_000, brokers: [broker] });
  });
  expect(progressOf(noted.at(-1).brokers[0], null)).toMatchObject(expected);
});

test('without bootstrap, the others serve it alike, and a wiped one is on its way back to what it held', () => {
  const watch = watchingLogSizes(1e13, (seconds, index) =>
    index === 2 && seconds > 1200 ? 100e6 * (seconds - 1200) : 300 * GB,
  );
  Object.assign(watch.settings.hardware, { networkBytesPerSecond: 100e6 });
  // Each survivor sends 30 MB/s, and owes half of 300 GB and of the 30 MB/s that are new.
  expect(watch.after(1200).recovery.replacements).toMatchObject([{ seconds: expect.closeTo((300 * GB) / 70e6, 0) }]);
  watch.brokers[2].restart();
  watch.brokers[0].set({ underReplicated: 4 });
  const { recovery, problems } = watch.after(600);
  expect(recovery.catchingUp).toMatchObject([
    { broker: 'kafka-2', basis: 'past', secondsLeft: expect.closeTo(2400, -2.3) },
  ]);
  expect(problems.map(({ code }) => code)).not.toContain('disk-full-soon');
});
