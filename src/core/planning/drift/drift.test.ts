import { point, WORKLOAD } from '../../../../tests/support/stored-samples';
import { inRing, LIMIT, SimulatedWatch } from '../../../../tests/support/watched-cluster';
import { describeBatches } from '../../../worker/batch-shape';
import { findDrift } from './drift';
import { imitate } from './similar-search';

/** A scripted broker has ten messages in a batch, and each byte is read once. */
function driftOf(workload = {}, behavior = {}, change = (_judgment) => {}) {
  const watch = new SimulatedWatch(3, behavior);
  const points = [point(100, 300_000), point(2000, 30_000)];
  watch.limit = { ...LIMIT, points, workload: workload && { ...WORKLOAD, ...workload } };
  const judgment = { ...watch.after(90) };
  change(judgment);
  return findDrift(judgment, {});
}

test('traffic like the test has not drifted', () => {
  expect(driftOf()).toMatchObject({
    outcome: 'alike',
    traits: [
      { tested: '100 B to 2 kB', now: '1 kB' },
      { tested: '16', now: '10' },
      { tested: '1', now: '1' },
    ],
  });
});

test.each([
  ['size', 'The limit is only a guess at this size.', { batchBytes: 50_000 }, { messageBytes: 5000 }],
  ['batching', 'The limit may be too high.', { batchBytes: 100_000 }, {}],
  ['batching', 'The limit may be too low.', { batchBytes: 0 }, {}],
  ['fan-out', 'The limit may be too high.', { consumerGroups: 0 }, {}],
  ['fan-out', 'The limit may be too low.', { consumerGroups: 3 }, {}],
])('it names a drift in %s: %s', (trait, effect, workload, behavior) => {
  const { outcome, traits } = driftOf(workload, behavior);
  expect([outcome, traits.filter(({ hasDrifted }) => hasDrifted)]).toMatchObject(['drifted', [{ trait, effect }]]);
});

test('what cannot be compared is not alike', () => {
  expect(driftOf(null)).toMatchObject({ outcome: 'unknown', imitation: { workload: { consumerGroups: 1 } } });
  const blind = driftOf({}, {}, ({ traffic }) => (traffic.batchesPerSecond = null));
  expect([blind.outcome, blind.imitation.workload]).toEqual(['unknown', { consumerGroups: 1 }]);
  expect(driftOf({}, { bytesPerSecond: 500 })).toMatchObject({ outcome: 'unknown', imitation: null });
  expect(driftOf({}, {}, (judgment) => (judgment.metricsMissing = true)).imitation).toBeNull();
});

test('what brokers compress is not taken for fewer readers', () => {
  const watch = new SimulatedWatch(3, { copies: 2 / 4 });
  watch.metadata = inRing(3);
  const judgment = watch.after(90);
  judgment.brokers.forEach(({ summary }) => (summary.consumerBytesOutPerSecond /= 4));
  const { habits, imitation } = findDrift(judgment, {});
  expect(habits.fanOut).toBeCloseTo(1);
  expect(imitation.workload).toMatchObject({ consumerGroups: 1, replicationFactor: 3 });
});

test('the sizes reach out to the topics that matter, and not to a trickle', () => {
  const rates = (messagesPerSecond, size) => ({ messagesPerSecond, bytesPerSecond: messagesPerSecond * size });
  const topics = new Map(
    Object.entries({ a: rates(9000, 115), b: rates(900, 10_000), c: rates(1, 20), d: rates(1, 2e5) }),
  );
  const { imitation } = driftOf({}, {}, ({ brokers }) => brokers.forEach(({ summary }) => (summary.topics = topics)));
  expect(imitation.sizesBytes).toEqual([100, 985, 10_000]);
});

test.each([
  [1, 1, { batchBytes: 0 }],
  [1.1, 4, { batchBytes: 1, batchesPerRequest: 4 }],
  [2.4, 5, { batchBytes: 2500, batchesPerRequest: 6 }],
  [10, 31, { batchBytes: 10_500, batchesPerRequest: 31, partitionsPerBroker: 31 }],
  [10, null, { batchBytes: 10_500, batchesPerRequest: 1 }],
])(
  'a search like %d messages a batch and %p batches a request sends as many requests',
  (messagesPerBatch, batchesPerRequest, workload) => {
    const sizes = { messageBytes: 1000, smallBytes: 1000, largeBytes: 1000 };
    expect(imitate({ ...sizes, messagesPerBatch, batchesPerRequest, fanOut: null }, {}).workload).toEqual(workload);
  },
);

test('batches are compared as they were at the limit, where Java clients did not fill them', () => {
  const { traits } = driftOf({ clients: 'java', producersPerBroker: 1000 });
  expect(traits[1]).toMatchObject({ tested: '1.3', hasDrifted: true });
});

test.each([
  [120, 1],
  [40, 300],
  [180, 7],
  [1013, 15],
  [1500, 2],
  [52_000, 4],
])('the generator turns a search like %i B, %i a batch, into just that', async (messageBytes, messagesPerBatch) => {
  const profile = { messageBytes, smallBytes: messageBytes, largeBytes: messageBytes, messagesPerBatch, fanOut: 2.1 };
  const { sizesBytes, workload } = imitate(profile, { acks: '1' });
  const shape = await describeBatches({ ...WORKLOAD, ...workload }, sizesBytes[1]);
  expect(workload).toMatchObject({ consumerGroups: 2, acks: '1' });
  expect(Math.abs(shape.wireBytesPerMessage / messageBytes - 1)).toBeLessThan(0.03);
  expect(Math.abs(shape.messagesPerBatch / messagesPerBatch - 1)).toBeLessThan(0.03);
});
