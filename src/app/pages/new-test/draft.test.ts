import { WORKLOAD } from '../../../../tests/support/stored-samples';
import { runOrderSchema, toRunRequest } from '../../../core/testing/order/run-order';
import { inPageWords } from '../../shared/orders/labels';
import { draftOf } from './draft';
import { readDraft } from './read-draft';

const read = (changes) => readDraft({ ...draftOf(), ...changes });

test("the untouched form is the runner's own default order", () => {
  expect(read({}).order).toEqual(runOrderSchema.parse({ kind: 'search' }));
});

test.each([
  { kind: 'search', sizesBytes: [77, 1024, 1_234_567], profile: 'thorough', strategy: 'bisect', skipCeilings: true },
  { kind: 'search', soakSeconds: 5400 },
  { kind: 'load', messageBytes: 16_385, bytesPerSecond: 1_234_567, durationSeconds: 90.5 },
  { kind: 'load', bytesPerSecond: 'max' },
])('running %j again changes nothing', (own) => {
  const workload = {
    ...{ acks: '1', replicationFactor: 2, topics: 3, batchBytes: 0, idempotent: true, keys: 9, compression: 'zstd' },
    ...{ payload: { kind: 'compressible', ratio: 2.5 }, consumerGroups: 4, consumerBacklogBytes: 20e9 },
    topicConfig: { 'compression.type': 'gzip', 'flush.messages': '1' },
  };
  const order = runOrderSchema.parse({ ...own, launcher: 'spark', workers: 5, workload });
  expect(readDraft(draftOf(order)).order).toEqual(order);
});

test('an earlier run keeps its clients, and its idempotence follows a change of acks', () => {
  const again = (workload, changes) => {
    const request = { ...runOrderSchema.parse({ kind: 'search' }), workload: { ...WORKLOAD, ...workload } };
    return toRunRequest(readDraft({ ...draftOf(request), ...changes }).order, 3, {}).workload;
  };
  expect(again({}, {})).toMatchObject({ clients: 'bulk', idempotent: false });
  expect(again({ clients: 'java', idempotent: false }, {})).toMatchObject({ clients: 'java', idempotent: false });
  expect(again({ clients: 'java', idempotent: true }, { acks: '1' })).toMatchObject({ idempotent: false });
});

test('a study is the form once for each value, and names a value that is wrong', () => {
  const { order } = read({ keys: '5', factor: 'batch-bytes', values: '0, 1 MB' });
  expect(order.study.variants.map(({ workload }) => [workload.batchBytes, workload.keys])).toEqual([
    [0, 5],
    [1e6, 5],
  ]);
  expect(readDraft(draftOf(order)).order).toEqual(order);
  expect(read({ factor: 'compression', values: 'GZIP, rar' }).mistakes.values).toMatch(/^rar: Give one of none, gzip/);
});

test('takes quantities as people type them, and pasted settings with any line ends', () => {
  const typed = {
    messageBytes: '1KB',
    bytesPerSecond: ' 20 mb/s ',
    durationSeconds: '2m',
    topicConfig: 'a=1\r\n\r\nb = 2\n',
  };
  expect(read({ kind: 'load', ...typed }).order).toMatchObject({
    ...{ messageBytes: 1000, bytesPerSecond: 20e6, durationSeconds: 120 },
    workload: { topicConfig: { a: '1', b: '2' } },
  });
});

test.each(
  [
    ['sizesBytes', ' ', 'Fill this in.'],
    ['sizesBytes', '1,000', '"1,000" could be one number'],
    ['replicationFactor', '0', 'Give at least 1.'],
    ['topics', '1.5', 'Give a whole number.'],
    ['consumerGroups', '11', 'Give at most 10.'],
    ['workers', 'many', 'Give a number.'],
    ['topicConfig', 'retention.ms', 'name=value'],
    ['payload', 'file', 'only on the command line'],
    ['ratio', '0.5', 'Give at least 1.', { payload: 'compressible' }],
    ['consumerBacklogBytes', '1 GB', 'needs at least one consumer group', { consumerGroups: '0' }],
    ['bytesPerSecond', '100 Mb/s', 'bits or bytes', { kind: 'load' }],
    ['bytesPerSecond', '0', 'Give more than 0.', { kind: 'load' }],
    ['durationSeconds', '30', 'such as 30s', { kind: 'load' }],
  ].map(([field, text, message, others = {}]) => [field, text, message, others]),
)('%s "%s" gives no order', (field, text, message, others) => {
  expect(read({ [field]: text, ...others })).toEqual({
    order: null,
    mistakes: { [field]: expect.stringContaining(message) },
  });
});

test('a mistake in a field that is not in use does not count', () => {
  expect(read({ bytesPerSecond: 'fast', ratio: '' }).order).not.toBeNull();
});

test("advice names the form's fields in place of flags", () => {
  expect(inPageWords('Use a longer --profile on a--keys, or --unheard-of.')).toBe(
    'Use a longer “Profile” on a--keys, or --unheard-of.',
  );
});
