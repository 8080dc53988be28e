import fc from 'fast-check';
import { fuzzing, garbledBytes } from '../../../tests/support/fuzz';
import { array, int16, int32, int64, string } from '../../lab/scripted/kafka-frames';
import { configsRequest } from './configs';
import { endOffsetsRequest } from './end-offsets';
import { heldBytesOf, logDirsRequest } from './log-dirs';
import { metadataRequest } from './metadata';
import { QUORUM_REQUEST } from './quorum';
import { reassignmentsRequest } from './reassignments';
import { decode } from './request';

const NO_TAGS = 0;
const bytesOf = (...fields) => Buffer.from(fields.flat(Infinity));
const list = (...items) => array(items, (item) => item);
const compactText = (text) => [text.length + 1, ...Buffer.from(text)];
const compactList = (...items) => [items.length + 1, items.map((item) => [item, NO_TAGS])];

const replica = (bytes) => [int32(0), int64(bytes), int64(0), 0];
const directory = (freeBytes) => [
  ...[int16(0), compactText('/data'), compactList([compactText('a'), compactList(replica(10), replica(20))])],
  ...[int64(9000), int64(freeBytes)],
];
const LOG_DIRS = bytesOf(NO_TAGS, int32(0), int16(0), compactList(directory(700), directory(500)), NO_TAGS);

const broker = [int32(1), string('host'), int32(9092), int16(-1)];
const partition = [int16(0), int32(0), int32(1), array([1, 2], int32), array([1], int32), array([2], int32)];
const topic = [int16(0), string('a'), 0, list(partition)];
const entry = [string('key'), string('2'), 0, 1, 0, list([string('synonym'), int16(-1), 5])];
const voter = (id, atMs) => [int32(id), int64(7), int64(8), int64(atMs)];
const log = [int32(0), int16(0), int32(1), int32(3), int64(7), compactList(voter(1, 9), voter(2, -1)), compactList()];

const moving = [int32(7), [3, int32(4), int32(1)], [2, int32(4)], [2, int32(1)]];

const SAMPLES = [
  {
    request: reassignmentsRequest(1000),
    version: 0,
    bytes: bytesOf(NO_TAGS, int32(0), int16(0), 0, compactList([compactText('a'), compactList(moving)]), NO_TAGS),
    value: { errorCode: 0, topics: [{ topic: 'a', partitions: [{ partition: 7, adding: [4], removing: [1] }] }] },
  },
  {
    request: metadataRequest('all'),
    version: 5,
    bytes: bytesOf(int32(0), list(broker), string('id'), int32(1), list(topic)),
    value: { brokers: [{ rack: null }], topicMetadata: [{ partitionMetadata: [{ replicas: [1, 2], isr: [1] }] }] },
  },
  {
    request: endOffsetsRequest([]),
    version: 1,
    bytes: bytesOf(list([string('a'), list([int32(4), int16(0), int64(-1), int32(1), int32(-1)])])),
    value: [{ topic: 'a', partitions: [{ partition: 4, offset: 2 ** 33 - 1 }] }],
  },
  {
    request: configsRequest('topic', [], []),
    version: 2,
    bytes: bytesOf(int32(0), list([int16(0), int16(-1), 2, string('a'), list(entry)])),
    value: [{ name: 'a', values: new Map([['key', '2']]) }],
  },
  { request: logDirsRequest('all'), version: 4, bytes: LOG_DIRS, value: [{ freeBytes: 700 }, { freeBytes: 500 }] },
  {
    request: QUORUM_REQUEST,
    version: 1,
    bytes: bytesOf(NO_TAGS, int16(0), compactList([compactText('log'), compactList(log)]), NO_TAGS),
    value: { errorCode: 0, leader: 1, voters: [{ lastCaughtUpAtMs: 9 }, { lastCaughtUpAtMs: null }] },
  },
];

const countItems = (value) =>
  typeof value === 'object' && value ? Object.values(value).reduce((sum, child) => sum + countItems(child), 1) : 1;

test.each(SAMPLES)(
  'a damaged $request.apiName response is refused, or gives no more than its bytes can hold',
  async ({ request, version, bytes: sample, value }) => {
    expect(await decode(request, { version, bytes: sample })).toMatchObject(value);
    const property = fc.asyncProperty(garbledBytes(sample), (bytes) =>
      decode(request, { version, bytes }).then(
        (decoded) => countItems(decoded) <= bytes.length + 4,
        (error) => error.code === 'malformed-response',
      ),
    );
    await fc.assert(property, fuzzing(2000));
  },
);

test('a damaged DescribeLogDirs response gives sizes that can be, or none', async () => {
  const read = (bytes) => decode(logDirsRequest('all'), { version: 4, bytes }).catch(() => []);
  expect(heldBytesOf(await read(LOG_DIRS))).toBe(60);
  const property = fc.asyncProperty(garbledBytes(LOG_DIRS), async (bytes) => {
    const directories = await read(bytes);
    const sizes = [heldBytesOf(directories), ...directories.flatMap((one) => [one.totalBytes, one.freeBytes])];
    return sizes.every((size) => size === null || size >= 0);
  });
  await fc.assert(property, fuzzing(2000));
});
