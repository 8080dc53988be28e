import { batchingAt, messagesPerSecondWithin, packedBatches, shapeAt } from './batching';
import { workloadSchema } from './workload';

const java = (changes = {}) => workloadSchema.parse({ replicationFactor: 3, clients: 'java', ...changes });
const flow = (messagesPerSecond) => ({ messagesPerSecond, brokerCount: 3 });
const FULL = { messagesPerBatch: 148, wireBytesPerMessage: 110, compressionRatio: 1 };

test.each([
  [{}, 10, 1, 1],
  [{}, 600, 2, 1],
  [{}, 6000, 11, 1],
  [{ producersPerBroker: 10 }, 6000, 2, 1],
  [{ topics: 5 }, 6000, 3, 1],
  [{ keys: 1000 }, 10, 1, 1],
  [{ keys: 1000 }, 180_000, 71 / 7, 10],
  [{ keys: 3 }, 18_000, 11, 1],
])('%j at %d messages a second', (changes, rate, messagesPerBatch, batchesPerRequest) => {
  expect(batchingAt(java(changes), flow(rate))).toEqual({ messagesPerBatch, batchesPerRequest });
});

test.each([{ clients: 'bulk' }, { clients: undefined }, { batchesPerRequest: 1 }, { batchBytes: 0 }])(
  'with %j, batches do not depend on the rate',
  (changes) => expect(shapeAt(java(changes), FULL, flow(10))).toBe(FULL),
);

// Batches a second, and the requests in which ProducerPerformance sent them to one broker.
test.each([
  [1870, 880],
  [3000, 1010],
  [11_300, 2680],
  [18_000, 2980],
])('%d full batches a second leave in about %d requests', (batches, requests) => {
  expect(Math.abs(batches / packedBatches(java(), batches, 1) / requests - 1)).toBeLessThan(0.2);
});

test('batches that go to many brokers, or come from many producers or from bulk clients, are not packed', () => {
  expect(packedBatches(java(), 10 * 1870, 10)).toBe(1);
  expect(packedBatches(java({ producersPerBroker: 10 }), 1870, 1)).toBe(1);
  expect(packedBatches(java({ clients: 'bulk' }), 18_000, 1)).toBe(1);
});

test('a higher rate never has over an eighth fewer requests', () => {
  const requestsAt = (batches) => batches / packedBatches(java(), batches, 1);
  for (let batches = 100; batches < 1e5; batches *= 1.01) {
    expect(requestsAt(batches * 1.01) / requestsAt(batches)).toBeGreaterThan(7 / 8);
  }
});

test('a cap on bytes allows for the headers of small batches', () => {
  for (const cap of [1e3, 5e4, 1e6, 1e9]) {
    const rate = messagesPerSecondWithin(cap, java(), FULL, 3);
    const share = (rate * shapeAt(java(), FULL, flow(rate)).wireBytesPerMessage) / cap;
    expect(share).toBeLessThan(1 + 1e-9);
    expect(share).toBeGreaterThan(0.95);
  }
});
