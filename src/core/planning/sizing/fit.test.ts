import fc from 'fast-check';
import { logOf, plannedCluster } from '../../../../tests/support/planned-cluster';
import { inRing, LIMIT, withoutBroker } from '../../../../tests/support/watched-cluster';
import { rankFits, toFitOrder } from './fit';

const TOPIC = { bytesPerSecond: 50e6, consumerGroups: 4 };
const even = (count, share) => Array(count).fill(share);

test('a topic comes on top of the peak, and what is left is after the loss of a broker', () => {
  // (144 + 50) MB/s on five brokers of 60 MB/s.
  const fit = plannedCluster(even(6, 0.2), { days: even(8, 2) }).fit(TOPIC);
  expect(fit).toMatchObject({ verdict: 'yes', binding: 'boundary', brokersToAdd: 0 });
  expect(fit.leftRatio).toBeCloseTo(1 - 194 / 300, 2);
  expect(fit.unseen).toContain('disk-space');
});

test.each([
  ['boundary', 2, even(3, 0.85), {}],
  ['disk-space', 10, even(6, 0.2), { hardware: { diskBytes: 8e12 }, behavior: { extra: logOf(1e12) } }],
  // 216 MB/s go out already, and the topic adds 300.
  ['network-out', 2, even(6, 0.2), { hardware: { networkBytesPerSecond: 85e6 } }],
])('where %s runs out it says to add %i brokers, as the plan does', (binding, brokersToAdd, shares, options) => {
  const cluster = plannedCluster(shares, options);
  expect(cluster.fit(TOPIC)).toMatchObject({ verdict: 'no', binding, brokersToAdd });
  const plan = cluster.plan({ ...TOPIC, messageBytes: 1000, retentionSeconds: 7 * 86_400 });
  expect(plan).toMatchObject({ brokers: shares.length + brokersToAdd, binding: { kind: binding } });
});

test('a broker that is too full says no, though the mean has room', () => {
  const fit = plannedCluster([0.75, 0.1, 0.1, 0.1, 0.1, 0.1]).fit(TOPIC);
  expect(fit).toMatchObject({ verdict: 'no', binding: 'boundary', brokersToAdd: 1 });
});

test('so does the one follower that inherits all of a broker, at the peak', () => {
  const options = { days: even(8, 2.5) };
  const arrange = (watch) => (watch.metadata = inRing(6));
  expect(plannedCluster(even(6, 0.2), options).fit(TOPIC).verdict).toBe('yes');
  expect(plannedCluster(even(6, 0.2), { ...options, arrange }).fit(TOPIC)).toMatchObject({
    verdict: 'no',
    problem: { code: 'survivor-near-limit' },
  });
});

test('traffic that has just risen past every peak counts, unless today is left out', () => {
  const cluster = plannedCluster(even(6, 0.7), { days: even(8, 0.2) });
  expect(cluster.fit(TOPIC).verdict).not.toBe('yes');
  expect(cluster.fit({ ...TOPIC, excludedDays: '2026-06-01' }).verdict).toBe('yes');
});

test.each([
  ['short-history', { days: [1, 1] }],
  ['short-history', { days: [] }],
  ['no-limit', { arrange: (watch) => (watch.limit = null) }],
  ['limit-lost', { arrange: (watch) => Object.assign(watch, { limit: null, evidence: { isLimitLost: true } }) }],
  ['provisional', { arrange: (watch) => (watch.limit = { ...LIMIT, provisional: true }) }],
  ['limit-misfit-old', { arrange: (watch) => (watch.limit = { ...LIMIT, measuredAt: '2020-01-01T00:00:00Z' }) }],
  ['exporter-unreachable', { later: (watch) => watch.silent.add(0) }],
  ['exporter-unreachable', { later: (watch) => even(6, 0).forEach((_, at) => watch.silent.add(at)) }],
  ['handler-idle-mean-only', { behavior: { idle: null } }],
  ['untested-size', { behavior: { messageBytes: 5000 } }],
])('with %s there is no yes', (code, options) => {
  expect(plannedCluster(even(6, 0.1), options).fit(TOPIC)).toMatchObject({ verdict: 'unknown', problem: { code } });
});

test('more brokers do not help a topic with one replica, or a cluster with one down', () => {
  const lone = plannedCluster(even(6, 0.1)).fit({ ...TOPIC, replicationFactor: 1 });
  expect(lone).toMatchObject({ verdict: 'no', brokersToAdd: null, problem: { code: 'partitions-offline' } });
  const arrange = (watch) => (watch.metadata = inRing(6));
  const later = (watch) => {
    watch.silent.add(5);
    watch.metadata = withoutBroker(inRing(6), 6);
  };
  expect(plannedCluster(even(6, 0.1), { arrange, later }).fit(TOPIC)).toMatchObject({
    verdict: 'no',
    brokersToAdd: null,
  });
});

test('a cluster that has been idle for a week takes a topic', () => {
  expect(plannedCluster(even(3, 0)).fit(TOPIC)).toMatchObject({ verdict: 'yes', binding: 'boundary' });
});

test('clusters are ranked by what is left, and one that is unknown never stands over a yes', () => {
  const fits = Object.entries({
    blind: plannedCluster(even(3, 0.1), { arrange: (watch) => (watch.limit = null) }),
    full: plannedCluster(even(3, 0.9)),
    tight: plannedCluster(even(3, 0.6)),
    young: plannedCluster(even(9, 0.01), { days: [1] }),
    good: plannedCluster(even(6, 0.4)),
    best: plannedCluster(even(6, 0.1)),
  }).map(([name, cluster]) => cluster.fit(TOPIC, name));
  const { clusters } = rankFits(toFitOrder({ ...TOPIC, messageBytes: 1000 }), fits);
  expect(clusters.map(({ name }) => name)).toEqual(['best', 'good', 'young', 'tight', 'full', 'blind']);
});

test('it says yes exactly where the cluster is ok once it carries the topic too', () => {
  const shares = fc.array(
    fc.integer({ min: 5, max: 70 }).map((percent) => percent / 100 + 0.0013),
    { minLength: 3, maxLength: 6 },
  );
  const seen = new Set();
  const property = fc.property(shares, fc.integer({ min: 1, max: 80 }), fc.nat(2), (before, megabytes, link) => {
    const hardware = link ? { networkBytesPerSecond: link * 95e6 } : {};
    const { verdict } = plannedCluster(before, { hardware }).fit({ bytesPerSecond: megabytes * 1e6 });
    const after = before.map((share) => share + megabytes / 60 / before.length);
    expect(verdict).toBe(plannedCluster(after, { hardware }).facts.now.state === 'ok' ? 'yes' : 'no');
    seen.add(verdict);
  });
  fc.assert(property, { seed: 16, numRuns: 25 });
  expect(seen.size).toBe(2);
});
