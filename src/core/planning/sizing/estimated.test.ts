import { daily, estimateOf, type Story } from '../../../../tests/support/broker-histories';
import { plannedCluster } from '../../../../tests/support/planned-cluster';
import { LIMIT } from '../../../../tests/support/watched-cluster';

/** It has carried 30 MB/s, and its handlers are full at 50. Half of their time at 20 MB/s is a fixed cost. */
const busyAt = (bytes) => 0.23 + (0.57 * bytes) / 50e6;
const STORY: Story = { days: 3, offered: daily(30e6), handlers: ({ bytes }) => busyAt(bytes) };
const ESTIMATE = estimateOf(STORY);
const FLAT = estimateOf({ ...STORY, offered: () => 30e6 });

/** Six brokers at 20 MB/s. */
const clusterBy = (estimate, { limit = null, evidence = {} } = {}) =>
  plannedCluster(Array(6).fill(1 / 3), {
    behavior: { idle: 1 - busyAt(20e6) },
    arrange: (watch) => Object.assign(watch, { limit, evidence: { estimate, ...evidence } }),
  });

test('a plan counts by the likely rate, and says how many are proven', () => {
  // The handlers reach the headroom line at 36 MB/s. Of 30 MB/s, it takes 16 brokers and one to spare.
  expect(clusterBy(ESTIMATE).plan({ growthRatio: 470 / 120 - 1 })).toMatchObject({
    ...{ basis: 'estimated', brokers: 13, provenBrokers: 17 },
    problem: { code: 'not-proven' },
  });
});

test('it never shrinks a cluster beyond what is proven', () => {
  const plan = clusterBy(ESTIMATE).plan();
  expect(plan).toMatchObject({ canShrink: null, current: { verdict: 'yes' }, problem: { code: 'not-proven' } });
  expect(plan.brokers).toBeLessThan(plan.provenBrokers);
});

test('flat traffic gives the count that is proven', () => {
  const plan = clusterBy(FLAT).plan({ growthRatio: 0.6 });
  expect(plan).toMatchObject({ basis: 'estimated', brokers: 8, provenBrokers: 8, binding: { soft: ['estimated'] } });
  expect([plan.problem, plan.current.verdict]).toEqual([undefined, 'unknown']);
});

test.each([ESTIMATE, FLAT])('a topic fits only within what is proven', (estimate) => {
  const fit = (order) => clusterBy(estimate).fit({ bytesPerSecond: 10e6, ...order });
  expect(fit({})).toMatchObject({ verdict: 'yes', basis: 'estimated', leftRatio: expect.closeTo(1 - 26 / 30, 1) });
  const beyond = [{ bytesPerSecond: 35e6 }, { messageBytes: 100 }, { consumerGroups: 20 }];
  expect(beyond.map((order) => fit(order).verdict)).not.toContain('yes');
  expect(fit(beyond[0])).toMatchObject({ verdict: 'unknown', doubts: [] });
});

test('beside a limit, history spares the brokers that a fixed cost would ask for', () => {
  const handlersBy = (estimate) =>
    clusterBy(estimate, { limit: LIMIT })
      .plan({ growthRatio: 3 })
      .resources.find(({ name }) => name === 'handlers').brokers;
  expect(handlersBy(null)).toBe(18);
  expect(handlersBy(ESTIMATE)).toBeLessThan(15);
});

test('an estimate does not stand in for a limit that is lost', () => {
  expect(clusterBy(ESTIMATE, { evidence: { isLimitLost: true } }).plan().problem.code).toBe('limit-lost');
});
