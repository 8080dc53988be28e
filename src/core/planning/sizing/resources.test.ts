import { failure } from '../../../../tests/support/failure';
import { logOf, plannedCluster } from '../../../../tests/support/planned-cluster';
import { LIMIT } from '../../../../tests/support/watched-cluster';
import { finish } from '../../base/steps';
import { dateOf } from '../peaks/peak';
import { toSizingOrder } from './order';
import { sizeCluster } from './sizing';
import { parseSizingField } from './typed';

const DAY = 86_400;
/** 12 MB/s each, so 72 MB/s in all, of which the limit needs 3 brokers. */
const SIX = Array(6).fill(0.2);
const connections = (count) =>
  `kafka_server_socket_server_metrics_connection_count{listener="A",networkProcessor="0"} ${count}`;

test.each([
  // 5.4 TB ÷ (1 TB × 0.8).
  ['disk-space', 7, { hardware: { diskBytes: 1e12 }, behavior: { extra: logOf(0.9e12) } }],
  // 216 MB/s with replicas ÷ (20 MB/s × 0.8).
  ['disk-io', 14, { hardware: { diskBytesPerSecond: 20e6 } }],
  // Two followers and 72 MB/s of readers, and 600 MB/s of a replay: 816 MB/s ÷ (125 MB/s × 0.8).
  ['network-out', 9, { hardware: { networkBytesPerSecond: 125e6 }, behavior: { replayedBytesPerSecond: 100e6 } }],
  // 34,800 replicas ÷ (4,000 × 0.8).
  ['partitions', 11, { behavior: { extra: 'kafka_server_replicamanager_partitioncount 5800' } }],
  // 288,000 ÷ (50,000 × 0.8).
  ['connections', 8, { hardware: { connections: 50_000 }, behavior: { extra: connections(48_000) } }],
  // 4.2 ÷ (0.8 × 0.8).
  ['handlers', 7, { behavior: { idle: 0.3 } }],
  ['network-threads', 10, { behavior: { extra: 'kafka_network_socketserver_networkprocessoravgidlepercent 0.03' } }],
])('%s can decide, and then asks for %i brokers', (kind, brokers, cluster) => {
  const plan = plannedCluster(SIX, cluster).plan();
  expect(plan).toMatchObject({ brokers, binding: { kind }, current: { brokersToAdd: brokers - 6, binding: kind } });
  expect(plan.resources[0]).toMatchObject({ name: kind, brokers });
});

test('what stays with the replicas asks for no spare broker', () => {
  const cluster = plannedCluster([0.1, 0.1, 0.1], { hardware: { diskBytes: 1e12 }, behavior: { extra: logOf(79e10) } });
  expect(cluster.plan()).toMatchObject({ brokers: 3, current: { verdict: 'yes', binding: 'disk-space' } });
  expect(cluster.plan({ growthRatio: 1 })).toMatchObject({ brokers: 6, storageBytes: 474e10 });
  expect(cluster.plan({ replicationFactor: 4 }).storageBytes / 1e10).toBeCloseTo(316, 0);
});

test('one small disk does not make a cluster that will do too small', () => {
  const volumes = (totalBytes) => [{ volumes: [{ paths: ['/a'], totalBytes, usableBytes: totalBytes / 4 }] }];
  const arrange = (watch) => [1e12, 4e12, 4e12].forEach((size, at) => watch.facts.set(`kafka-${at}`, volumes(size)));
  const cluster = plannedCluster([0.1, 0.1, 0.1], { arrange });
  expect(cluster.plan()).toMatchObject({ brokers: 3, current: { verdict: 'yes' } });
  expect(cluster.plan({ growthRatio: 0.2 })).toMatchObject({ brokers: 11, binding: { kind: 'disk-space' } });
});

test('a busy disk adds no broker, and stands against a yes', () => {
  const arrange = (watch) => [0, 1, 2].forEach((at) => watch.facts.set(`kafka-${at}`, [{ diskBusyRatio: 0.99 }]));
  expect(plannedCluster([0.2, 0.2, 0.2], { arrange }).plan()).toMatchObject({
    brokers: 3,
    current: { verdict: 'unknown' },
  });
});

test('a retention is that of the rate, or without one of all of the traffic', () => {
  const cluster = plannedCluster(SIX, { hardware: { diskBytes: 10e12 }, behavior: { extra: logOf(1e12) } });
  const rate = { bytesPerSecond: 50e6, messageBytes: 1000 };
  const terabytesOf = (order) => cluster.plan(order).storageBytes / 1e12;
  expect(terabytesOf({})).toBe(6);
  expect(terabytesOf({ retentionSeconds: 7 * DAY })).toBeCloseTo(130.7, 0);
  expect(terabytesOf({ ...rate, retentionSeconds: 7 * DAY })).toBeCloseTo(6 + 90.8, 0);
  expect(terabytesOf({ ...rate, retentionSeconds: 7 * DAY, isTotal: true })).toBeCloseTo(90.8, 0);
  expect(terabytesOf(rate)).toBeCloseTo((6 * 122) / 72, 1);
  expect(cluster.plan({ ...rate, retentionSeconds: 7 * DAY })).toMatchObject({ brokers: 13 });
});

test("days of retention hold a day's mean, and an hour its peak", () => {
  const { facts, plan } = plannedCluster(SIX);
  const terabytes = () => [7 * DAY, 3600].map((retentionSeconds) => plan({ retentionSeconds }).storageBytes / 1e12);
  const [week, hour] = terabytes();
  facts.peaks.days.forEach((day) => (day.meanBytesPerSecond = 36e6));
  expect(terabytes()).toEqual([expect.closeTo(week / 2, 1), hour]);
});

test('storage is what the disks level off at, and one that is about to fill stands against a yes', () => {
  const { facts, plan } = plannedCluster(SIX, { hardware: { diskBytes: 2e12 }, behavior: { extra: logOf(1e12) } });
  const withDisks = (prospect) => {
    facts.now = { ...facts.now, disks: facts.now.disks.map((disk) => ({ ...disk, ...prospect })) };
    return plan();
  };
  const filling = { outcome: 'fills', secondsToFull: 5 * DAY };
  expect(withDisks(filling)).toMatchObject({ storageBytes: 6e12, current: { verdict: 'unknown' } });
  expect(withDisks({ ...filling, neededBytes: 4e12 })).toMatchObject({ storageBytes: 24e12, brokers: 15 });
});

test('with only a limit, flags give the hardware and the price', () => {
  const facts = { limit: LIMIT, peaks: null, brokerCount: null, today: 0 };
  const plan = (order) =>
    finish(
      sizeCluster(toSizingOrder({ bytesPerSecond: 50e6, messageBytes: 1000, ...order }), {
        ...facts,
        thresholds: { brokerLossRatio: 0.2, nearLimitRatio: 0.95 },
      }),
    );
  expect(plan({})).toMatchObject({ brokers: 3, storageBytes: null, costPerMonth: null, current: null });
  expect(plan({ retentionSeconds: 7 * DAY }).unseen).toContain('disk-space');
  const sized = plan({ retentionSeconds: 7 * DAY, diskBytes: 4e12, pricePerMonth: 410 });
  expect(sized).toMatchObject({ brokers: 29, costPerMonth: 29 * 410, currentCostPerMonth: null });
  expect(sized.unseen).not.toContain('disk-space');
  expect(plan({ bytesPerSecond: 1e15, messageBytes: 1 }).brokers).toBeGreaterThan(2e10);
});

test('a disk whose use is unseen is still too small for a rate that fills it alone', () => {
  const order = { bytesPerSecond: 50e6, messageBytes: 1000, retentionSeconds: 7 * DAY };
  const plan = plannedCluster(SIX, { hardware: { diskBytes: 10e12, pricePerMonth: 100 } }).plan(order);
  expect(plan).toMatchObject({ brokers: 12, costPerMonth: 1200, currentCostPerMonth: 600 });
  expect(plan.unseen).toContain('disk-space');
});

describe('one incident', () => {
  const cluster = plannedCluster(SIX, { days: [...Array(15).fill(1), 10, 5, 1, 1, 1] });
  const [worst, next] = [5, 4].map((ago) => dateOf(cluster.facts.today - ago));

  test.each([
    [{}, 15],
    [{ percentile: 95 }, 8],
    [{ percentile: 90 }, 3],
    [{ excludedDays: worst }, 8],
    [{ excludedDays: `${next}, ${worst}` }, 3],
    [{ excludedDays: `${worst}..${next}` }, 3],
    [{ excludedDays: '2001-01-01' }, 15],
  ])('with %j asks for %i brokers', (order, brokers) => expect(cluster.plan(order).brokers).toBe(brokers));

  test('cannot be left out with so many days that too few remain', () => {
    expect(cluster.plan({ excludedDays: `2020-01-01..${next}` }).problem.code).toBe('short-history');
    expect(cluster.plan({ excludedDays: '2020-01-01..2030-01-01' }).problem.code).toBe('no-peaks');
  });
});

test('days that were hardly watched do not pull a percentile down', () => {
  const { facts, plan } = plannedCluster(SIX, { days: [...Array(20).fill(0.1), ...Array(8).fill(5)] });
  facts.peaks.days.slice(0, 20).forEach((day) => (day.hourBits = 1));
  expect(plan({ percentile: 50 }).brokers).toBe(8);
});

test('each resource has its own peak day', () => {
  const { facts, plan } = plannedCluster(SIX, {
    hardware: { networkBytesPerSecond: 125e6 },
    days: [...Array(7).fill(1), 2],
  });
  const [backfill] = facts.peaks.days;
  backfill.load.linkBytesToConsumers = 1500e6;
  expect(plan()).toMatchObject({ brokers: 17, binding: { kind: 'network-out' }, peakDate: dateOf(backfill.day) });
  expect(plan().traffic.bytesPerSecond / 1e6).toBeCloseTo(144, 0);
});

test('days, percentiles and retentions are read as people type them', () => {
  expect(['95', 'p95', ' 95% '].map((text) => parseSizingField('percentile', text))).toEqual([95, 95, 95]);
  expect(['7d', '7 days', '168h'].map((text) => parseSizingField('retentionSeconds', text) / DAY)).toEqual([7, 7, 7]);
  const refused = [
    ['percentile', '0.95'],
    ['retentionSeconds', '7'],
    ['retentionSeconds', '0d'],
    ['diskBytes', '10G'],
    ['networkBytesPerSecond', '10Gb'],
    ['pricePerMonth', '0'],
    ...['2026-02-30', '27.11.2026', '2026-12-02..2026-12-01', '2026-12-01..'].map((text) => ['excludedDays', text]),
  ];
  for (const [field, text] of refused) {
    expect(() => parseSizingField(field, text)).toThrow(failure('bad-quantity'));
  }
});
