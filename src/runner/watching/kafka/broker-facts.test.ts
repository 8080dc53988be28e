import { factsOf } from './broker-facts';

const directory = (path, totalBytes, freeBytes, sizeBytes = 0) => ({
  ...{ path, totalBytes, freeBytes },
  topics: [{ topic: 'orders', partitions: [{ partition: 0, sizeBytes, isFuture: false }] }],
});

test.each([
  ['one volume', [directory('/a', 1e12, 4e11, 3e11), directory('/b', 1e12, 4e11 - 1e6, 3e11)], [['/a', '/b']]],
  [
    'two disks that are filled alike',
    [directory('/a', 1e12, 4e11, 6e11), directory('/b', 1e12, 4e11, 6e11)],
    [['/a'], ['/b']],
  ],
  ['two sizes', [directory('/a', 1e12, 4e11), directory('/b', 2e12, 4e11)], [['/a'], ['/b']]],
  [
    'unknown, empty and elastic volumes',
    [directory('/a', null, null), directory('/b', 0, 0), directory('/c', 2 ** 63, 2 ** 63)],
    [],
  ],
])('directories on %s', (_, directories, paths) => {
  expect(factsOf(directories, undefined).volumes.map((volume) => volume.paths)).toEqual(paths);
});

test.each([
  ['50000', 50_000],
  ['2147483647', undefined],
  ['', undefined],
])('max.connections=%s', (text, value) => {
  const { capacities } = factsOf([], { name: '1', values: new Map([['max.connections', text]]) });
  expect(capacities.connections?.value).toBe(value);
});
