import { limitPerBroker } from './formula';

test.each([
  [3, 0, 3e6],
  [3, 1, 2e6],
  [2, 5, 1e6],
  [1, 1, 6e6],
])('a 6 MB/s cap with factor %d and %d groups allows %d B/s', (replicationFactor, consumerGroups, limit) => {
  expect(limitPerBroker({ capBytesPerSecond: 6e6, replicationFactor, consumerGroups })).toBe(limit);
});

test('there is no limit when nothing leaves a broker', () => {
  expect(() => limitPerBroker({ capBytesPerSecond: 6e6, replicationFactor: 1, consumerGroups: 0 })).toThrow('no limit');
});
