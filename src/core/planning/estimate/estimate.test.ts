import {
  daily,
  drawStory,
  END_MS,
  estimateOf,
  historyOf,
  type Story,
  trueLimit,
} from '../../../../tests/support/broker-histories';
import { HOUR_MS } from '../../base/units';
import type { Estimate } from '../../capacity/estimate';
import { whyNoLimit } from '../../cluster/missing-limit';

/** Its handlers are 80% busy at 50 MB/s. */
const PLAIN: Story = { days: 4, offered: daily(25e6), handlers: ({ bytes }) => 0.05 + (0.75 * bytes) / 50e6 };
const IDLE_HANDLERS: Story['handlers'] = ({ bytes }) => 0.03 + bytes / 1e9;

const codesOf = ({ problems }: Estimate) => problems.map(({ code }) => code);
const within = (from: number, hours: number) => (hour: number) => hour > from && hour < from + hours;
const hoursCounted = ({ evidence }: Estimate) => (END_MS - Date.parse(evidence.from!)) / HOUR_MS;

function expectNear(rate: number | null, expected: number, tolerance = 0.03) {
  expect(rate).toBeGreaterThan(expected * (1 - tolerance));
  expect(rate).toBeLessThan(expected * (1 + tolerance));
}

/** The range holds the truth, and the best guess is within `tolerance` of it. */
function expectTrue(story: Story, tolerance = 0.05): Estimate {
  const [estimate, truth] = [estimateOf(story), trueLimit(story)];
  const { proven, likely, atMost } = estimate.bytesPerSecond;
  expect(proven).toBeLessThanOrEqual(truth * 1.001);
  expectNear(likely, truth, tolerance);
  expect(atMost ?? Infinity).toBeGreaterThanOrEqual(truth);
  return estimate;
}

describe('cost', () => {
  test('extends the handlers to their threshold, and names what it cannot see', () => {
    const estimate = expectTrue(PLAIN, 0.01);
    expectNear(estimate.bytesPerSecond.proven, 25e6);
    expect(estimate.bytesPerSecond.atMost).toBeLessThan(75e6);
    expect(estimate).toMatchObject({ messageBytes: expect.closeTo(1000), binding: 'handlers', problems: [] });
    expect(estimate.unseen).toEqual(['network-threads', 'cpu', 'network-in', 'network-out', 'disk-io']);
    const [{ points, curve }] = estimate.evidence.costs;
    expectNear(points.at(-1).ratio, 0.53);
    expect(curve.filter(({ low, ratio, high }) => low <= ratio && ratio <= high)).toHaveLength(32);
  });

  test.each([
    ['network-threads', { networkThreads: ({ bytes }) => bytes / 50e6 }],
    ['cpu', { cores: 4, cpu: ({ bytes }) => 1 + (3 * bytes) / 38e6 }],
    ['network-out', { link: () => 140e6, isLinkSeen: true, groups: () => 2 }],
    ['network-in', { link: () => 100e6, isLinkSeen: true, groups: () => 0 }],
  ])('finds that %s is full first', (binding, more) => {
    const estimate = expectTrue({ ...PLAIN, ...more });
    expect(estimate.binding).toBe(binding);
    expect(estimate.unseen).not.toContain(binding);
  });

  test('lets requests level off, where a line through the bytes comes out at half', () => {
    const batches = (bytes) => 2400 * Math.tanh(bytes / 3e6);
    const handlers = (work) => 0.02 + work.batches / 8000 + work.bytes / 50e6;
    const story = { days: 4, offered: daily(5e6, 0.3e6), batches, handlers };
    expect(trueLimit(story)).toBeGreaterThan(2 * (0.8 / 0.4) * 5e6);
    expectTrue(story, 0.1);
  });

  test('keeps atMost over a rate that real brokers carried, given only their first steps', () => {
    // Measured with Kafka's Java producers. A line through these is full at 6 MB/s, and at 14.3 they were 25% busy.
    const rates = [0.11e6, 0.27e6, 0.53e6, 1.06e6];
    const [batches, busy] = [
      [100, 242, 455, 819],
      [0.04, 0.07, 0.1, 0.15],
    ];
    const at = (bytes) => rates.findIndex((rate) => rate > bytes * 0.99);
    const { bytesPerSecond } = estimateOf({
      days: 4,
      offered: (hour) => rates[Math.floor(hour / 6) % 4],
      batches: (bytes) => batches[at(bytes)],
      handlers: ({ bytes }) => busy[at(bytes)],
    });
    expect(bytesPerSecond.likely).toBeNull();
    expect(bytesPerSecond.atMost ?? Infinity).toBeGreaterThan(14.3e6);
  });

  test('prices reads apart, and answers for the readers that there are now', () => {
    const story = {
      ...PLAIN,
      groups: (hour) => (hour > 80 ? 4 : 1),
      handlers: ({ bytes, reads }) => 0.02 + bytes / 100e6 + reads / 250e6,
    };
    const { bytesPerSecond, evidence } = expectTrue({
      ...story,
      offered: (hour) => daily(hour > 72 ? 12e6 : 25e6)(hour),
    });
    expect(evidence.changed).toBeNull();
    // 75 MB/s have left a broker, and each byte now leaves six times.
    expectNear(bytesPerSecond.proven, 12.5e6);
  });

  test('answers for the messages that there are now', () => {
    const estimate = expectTrue({
      days: 4,
      offered: (hour) => daily(hour > 72 ? 3e6 : 25e6)(hour),
      messageBytes: (hour) => (hour > 72 ? 200 : 1000),
      handlers: ({ bytes, messages }) => 0.02 + bytes / 200e6 + messages / 80_000,
    });
    expectNear(estimate.messageBytes, 200);
    expectNear(estimate.bytesPerSecond.proven, 5e6);
  });

  test.each([
    ['is', []],
    ['is not', ['replicationBytesOut', 'replicationBytesIn']],
  ])(
    'takes no short restart, with its fewer followers, for a cost that levels off, if replication %s seen',
    (_, without) => {
      expectTrue({
        ...PLAIN,
        without,
        handlers: ({ bytes, toFollowers, fromLeaders }) =>
          0.05 + (0.75 * (bytes + (toFollowers + fromLeaders) / 4)) / 100e6,
        isDown: (broker, hour) => within(59 + 0.67 * broker, 0.33)(hour),
      });
    },
  );

  test('answers for the slowest broker', () => {
    expectTrue({
      ...PLAIN,
      handlers: (work, hour, broker) => PLAIN.handlers(work, hour, broker) * [1, 1.5, 1][broker],
    });
  });

  test('learns that a fixed cost does not grow with the traffic', () => {
    const [{ growthPower }] = estimateOf({ ...PLAIN, handlers: ({ bytes }) => 0.4 + bytes / 100e6 }).evidence.costs;
    expectNear(growthPower, 0.34, 0.2);
    expect(estimateOf({ ...PLAIN, handlers: ({ bytes }) => bytes / 50e6 }).evidence.costs[0].growthPower).toBe(1);
  });

  test.each([0, 0.08])('gives no likely rate for flat traffic, with a ripple of %d', (ripple) => {
    const offered = (hour) => 20e6 * (1 + ripple * Math.sin(hour));
    const estimate = estimateOf({ ...PLAIN, offered, link: () => 300e6, isLinkSeen: true });
    expect(estimate).toMatchObject({ binding: null, bytesPerSecond: { likely: null } });
    expectNear(estimate.bytesPerSecond.proven, 20e6, 0.1);
    expectNear(estimate.bytesPerSecond.atMost, 100e6);
    expect(codesOf(estimate)).toEqual(['traffic-flat']);
  });

  test('gives no likely rate where cost does not follow the traffic', () => {
    const estimate = estimateOf({ ...PLAIN, handlers: () => 0.1 });
    expect(estimate.bytesPerSecond).toMatchObject({ likely: null, atMost: null });
    expect(codesOf(estimate)).toEqual(['cost-unknown']);
  });
});

describe('proven', () => {
  const provenBy = (more: Partial<Story>) => estimateOf({ ...PLAIN, ...more }).bytesPerSecond.proven;
  const withPeak = (hours: number) => (hour: number) => (within(30.1, hours)(hour) ? 40e6 : daily(25e6)(hour));

  test.each([5, 15, 60])('is raised by no burst under an hour, in steps of %d minutes', (stepMinutes) => {
    expectNear(provenBy({ offered: withPeak(0.99), stepMinutes }), 24e6, 0.05);
    expectNear(provenBy({ offered: withPeak(3.5), stepMinutes }), 40e6);
  });

  test.each([
    ['under-replication', { isShrunk: (hour) => hour % 1 < 0.1 && within(29, 4)(hour) }],
    ['a gap', { isUnseen: within(31, 0.3) }],
    ['slow writes', { link: () => 121e6 }],
  ])('is not raised by a peak with %s', (_, more) => {
    expect(provenBy({ offered: withPeak(2), ...more })).toBeLessThan(26e6);
  });

  test('is never more than a sustained rate that is known', () => {
    const link = (hour) => (hour < 90 ? 1e9 : 90e6);
    expectNear(provenBy({ offered: withPeak(3), link, isLinkSeen: true }), 30e6, 0.001);
  });

  test('is held to what a slow broker would take, though a faster one leads more', () => {
    const handlers = ({ bytes, fromLeaders }, _, broker) => (bytes / 110e6 + fromLeaders / 250e6) * [1.5, 1, 1][broker];
    const story = { ...PLAIN, offered: daily(29e6), skew: (broker) => [0.6, 1, 1.4][broker], handlers };
    expect(estimateOf(story).bytesPerSecond.proven).toBeLessThan(trueLimit(story));
  });

  test('is raised by skew', () => {
    expectNear(provenBy({ skew: (broker) => [1.4, 0.8, 0.8][broker] }), 35e6);
  });

  test('is raised by an outage only as far as the bytes out were carried too', () => {
    const isDown = (broker, hour) => broker === 0 && within(34, 4)(hour);
    expectNear(provenBy({ isDown }), 25e6);
    const history = historyOf({ ...PLAIN, isDown, groups: () => 4 });
    history.brokers.forEach(({ columns }) => delete columns.replicationBytesIn);
    // Of 37.5 MB/s, five copies left each survivor, where six are usual.
    expectNear(estimateOf(PLAIN, history).bytesPerSecond.proven, 31.25e6);
    expectNear(provenBy({ isDown, groups: () => 4, without: ['replicationBytesOut', 'replicationBytesIn'] }), 25e6);
  });

  test.each(['handlerBusyRatio', 'underReplicatedPartitions'] as const)('is null without %s', (measure) => {
    const estimate = estimateOf({ ...PLAIN, without: [measure] });
    expect(estimate.bytesPerSecond).toEqual({ proven: null, likely: null, atMost: null });
    expect(codesOf(estimate)).toContain('nothing-proven');
  });

  test('is null in the first hour', () => {
    expect(provenBy({ days: 1 / 24 })).toBeNull();
  });
});

describe('congestion', () => {
  const signsOf = ({ evidence }: Estimate) => evidence.congestion?.signs;

  test('a plateau with slow writes shows a link that cannot be seen', () => {
    const estimate = expectTrue({ ...PLAIN, handlers: IDLE_HANDLERS, link: () => 60e6 }, 0.02);
    expect(signsOf(estimate)).toEqual(['plateau']);
    expect(estimate.binding).toBeNull();
    expectNear(estimate.bytesPerSecond.atMost, 20e6);
  });

  test('writes that slow down as a peak comes near the limit are no plateau', () => {
    const history = historyOf({ ...PLAIN, handlers: IDLE_HANDLERS });
    history.brokers.forEach(
      ({ columns }) => (columns.produceP99Ms = columns.bytesIn.map((rate) => 40 / (1 - rate / 27e6))),
    );
    expect(estimateOf(PLAIN, history).evidence.congestion).toBeNull();
  });

  test('replicas that fall behind at each peak bound it by the median rate', () => {
    const estimate = estimateOf({ ...PLAIN, isShrunk: (hour) => PLAIN.offered(hour) > 22e6 });
    expect(signsOf(estimate)).toEqual(['replicas-behind']);
    expect(estimate.bytesPerSecond.proven).toBeLessThan(22e6);
    expectNear(estimate.bytesPerSecond.likely, 22.3e6);
    expectNear(estimate.bytesPerSecond.atMost, 24.3e6);
  });

  test('busy handlers bound it', () => {
    const estimate = expectTrue({ ...PLAIN, offered: daily(58e6) });
    expect(estimate).toMatchObject({ binding: 'handlers', evidence: { congestion: { signs: ['handlers-busy'] } } });
  });

  test('a link whose credit runs out after hours is held to the rate that follows', () => {
    const link = (hour) => (within(10, 2)(hour % 24) || hour % 24 < 10 ? 1e9 : 54e6);
    const { proven, atMost } = estimateOf({ ...PLAIN, link }).bytesPerSecond;
    expectNear(proven, 18e6);
    expectNear(atMost, 18e6);
  });

  test.each([
    ['a rolling restart at the peak', { isDown: (broker, hour) => within(82 + broker, 0.4)(hour) }],
    ['a long outage', { isDown: (broker, hour) => broker === 1 && hour > 80 }],
    ['a fault at night', { isShrunk: within(94, 1.5) }],
    ['a fault at a peak that was carried again later', { isShrunk: within(34, 1.5) }],
    ['a follower that is stuck day and night', { isShrunk: (hour) => hour > 59 }],
    ['a few minutes of it', { isShrunk: within(84, 0.15) }],
  ])('%s bounds nothing', (_, more) => {
    expect(expectTrue({ ...PLAIN, ...more }).evidence.congestion).toBeNull();
  });
});

describe('changes', () => {
  const quieter = (hour: number) => daily(hour > 48 ? 10e6 : 25e6)(hour);

  test('only the time since an upgrade counts', () => {
    const estimate = estimateOf({ ...PLAIN, offered: quieter, version: (hour) => (hour > 48 ? '4.1.0' : '3.9.1') });
    expect(estimate.evidence).toMatchObject({ changed: 'version', hours: 48, kafkaVersions: ['4.1.0'] });
    expectNear(estimate.bytesPerSecond.proven, 10e6);
  });

  test('only the time since the cores changed counts', () => {
    const history = historyOf({ ...PLAIN, offered: quieter, cores: 8 });
    history.brokers[1].capacities.push({ step: 576, capacities: { cores: { value: 4, origin: 'seen' } } });
    const estimate = estimateOf(PLAIN, history);
    expect(estimate.evidence).toMatchObject({ changed: 'hardware', hours: 48, hardware: { cores: 4 } });
    expectNear(estimate.bytesPerSecond.proven, 10e6);
  });

  test.each([0.5, 1.3, 3])('only the time since the cost changed by %d counts', (factor) => {
    const handlers = (work, hour) => PLAIN.handlers(work, hour, 0) * (hour > 48 ? factor : 1);
    const estimate = expectTrue({ ...PLAIN, offered: quieter, handlers });
    expect(estimate.evidence.changed).toBe('cost');
    expectNear(hoursCounted(estimate), 47, 0.05);
    expectNear(estimate.bytesPerSecond.proven, 10e6);
  });

  test('flat traffic that fell as its cost rose was on other machines before', () => {
    const handlers = (_, hour) => (hour > 48 ? 0.6 : 0.3);
    const estimate = estimateOf({ days: 4, offered: (hour) => (hour > 48 ? 10e6 : 40e6), handlers });
    expect(estimate.evidence.changed).toBe('cost');
    expectNear(estimate.bytesPerSecond.proven, 10e6);
  });

  test('two flat levels at one cost do not show that the cost is fixed', () => {
    const { evidence } = estimateOf({ days: 4, offered: (hour) => (hour > 48 ? 10e6 : 40e6), handlers: () => 0.6 });
    expect(evidence.costs[0].growthPower).toBe(1);
  });

  test('a week on larger machines proves nothing of the present ones', () => {
    const isLarger = within(240, 168);
    const estimate = expectTrue({
      days: 28,
      stepMinutes: 15,
      offered: (hour) => daily(isLarger(hour) ? 70e6 : 25e6)(hour),
      handlers: (work, hour) => PLAIN.handlers(work, hour, 0) * (isLarger(hour) ? 0.4 : 1),
    });
    expectNear(estimate.bytesPerSecond.proven, 25e6);
  });

  test.each([
    ['a nightly job', { handlers: (work, hour) => PLAIN.handlers(work, hour, 0) + (hour % 24 > 22 ? 0.15 : 0) }],
    ['a new tenant', { offered: (hour) => daily(hour > 100 ? 25e6 : 8e6)(hour) }],
  ])('%s is no change of the brokers', (_, more) => {
    expect(estimateOf({ ...PLAIN, days: 8, ...more }).evidence).toMatchObject({ changed: null, hours: 192 });
  });
});

test('part of a history is not taken for the whole', () => {
  const history = historyOf(PLAIN);
  const estimate = estimateOf(PLAIN, {
    ...history,
    unread: [{ fromMs: history.fromMs, toMs: history.fromMs + HOUR_MS }],
  });
  expect(estimate.bytesPerSecond).toEqual({ proven: null, likely: null, atMost: null });
  expect(codesOf(estimate)).toEqual(['estimate-unread']);

  const timeout = { code: 'history-timeout', message: 'Raise the timeout.' } as const;
  const lack = whyNoLimit({ limit: null, estimate: { ...estimate, problems: [timeout, ...estimate.problems] } });
  expect(lack).toEqual({ code: 'no-limit', message: expect.stringContaining(timeout.message) });
});

test.each([{ offered: () => 0 }, { isUnseen: () => true }, { brokers: 0 }])('says so without traffic (%#)', (more) => {
  expect(codesOf(estimateOf({ ...PLAIN, ...more }))).toEqual(['no-traffic']);
});

test('the range holds the truth of drawn histories, in order and as plain numbers', () => {
  const held = Array.from({ length: 8 }, (_, index) => {
    const { story } = drawStory(index + 1);
    const estimate = estimateOf(story);
    const figures = Object.values(estimate.bytesPerSecond).filter((rate) => rate !== null);
    expect(figures).toEqual(figures.toSorted((a, b) => a - b));
    expect(JSON.parse(JSON.stringify(estimate))).toEqual(estimate);
    const { proven, atMost } = estimate.bytesPerSecond;
    return (proven ?? 0) <= trueLimit(story) && trueLimit(story) <= (atMost ?? Infinity);
  });
  expect(held.filter(Boolean).length).toBe(8);
});
