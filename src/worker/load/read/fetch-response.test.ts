import fc from 'fast-check';
import { array, int16, int32, int64, response, string } from '../../../lab/scripted/kafka-frames';
import { FetchResponseParser } from './fetch-response';

function batch(baseOffset, recordCount, bodyBytes) {
  const bytes = Buffer.alloc(61 + bodyBytes, 0xee);
  bytes.writeBigInt64BE(BigInt(baseOffset), 0);
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.writeInt32BE(recordCount - 1, 23);
  bytes.writeInt32BE(recordCount, 57);
  return [...bytes];
}

function partition({ id, error = 0, aborted = 0, records }) {
  const transactions = [int32(aborted || -1), new Array(16 * aborted).fill(1)];
  return [
    int32(id),
    int16(error),
    int64(900),
    int64(900),
    int64(0),
    transactions,
    int32(records?.length ?? -1),
    records ?? [],
  ];
}

const FAR = 2 ** 40;
const topics = [
  [
    'a',
    [
      { id: 0, records: [...batch(0, 3, 40), ...batch(3, 2, 0), ...batch(5, 9, 100).slice(0, 100)] },
      { id: 1, error: 1 },
    ],
  ],
  ['b'.repeat(249), [{ id: 7, aborted: 2, records: [...batch(FAR, 4, 10), ...batch(FAR + 4, 1, 10).slice(0, 20)] }]],
];
const stream = Buffer.concat([
  response(
    0,
    int32(25),
    int16(0),
    int32(0),
    array(topics, ([name, all]) => [string(name), array(all, partition)]),
  ),
  response(0, int32(0), int16(70), int32(0), int32(0)),
]);

test('finds the whole batches, wherever the network cuts the stream', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }), (sizes) => {
      const events = [];
      const note =
        (name) =>
        (...values) =>
          events.push([name, ...values]);
      const parser = new FetchResponseParser({
        onStart: note('start'),
        onPartition: note('partition'),
        onBatch: note('batch'),
        onEnd: note('end'),
      });
      const reused = Buffer.alloc(300);
      for (let at = 0, read = 0; at < stream.length; read++) {
        const length = stream.copy(reused.fill(0x7f), 0, at, at + sizes[read % sizes.length]);
        parser.receive(reused, length);
        at += length;
      }
      expect(events).toEqual([
        ['start', 25, 0],
        ['partition', 'a', 0, 0, 900],
        ['batch', 3, 3],
        ['batch', 5, 2],
        ['partition', 'a', 1, 1, 900],
        ['partition', topics[1][0], 7, 0, 900],
        ['batch', FAR + 4, 4],
        ['end'],
        ['start', 0, 70],
        ['end'],
      ]);
    }),
    { seed: 1, examples: [[[1]]] },
  );
});
