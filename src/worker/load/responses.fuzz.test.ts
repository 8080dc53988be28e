import fc from 'fast-check';
import { fuzzing, garbledBytes } from '../../../tests/support/fuzz';
import { array, int16, int32, int64, produceResponse, response, string } from '../../lab/scripted/kafka-frames';
import { produceResponseReceiver } from './produce/produce-response';
import { FetchResponseParser } from './read/fetch-response';

/** Feeds a stream through a buffer that is used again, as a socket does. An error ends it, as it ends a connection. */
function feed(receive, stream, size, staleByte) {
  const reused = Buffer.alloc(size + 100);
  try {
    for (let at = 0; at < stream.length; at += size) {
      receive(reused, stream.copy(reused.fill(staleByte), 0, at, at + size));
    }
  } catch (error) {
    expect(error.message).toMatch(/is (malformed|too large)/);
  }
}

const sizes = fc.integer({ min: 1, max: 200 });

test('a damaged Produce response acknowledges no more than it holds, however it arrives', () => {
  const topics = [{ topic: 'a', partitions: [{ partition: 0 }, { partition: 1 }] }];
  const sample = Buffer.concat([produceResponse(0, topics, 0), produceResponse(0, topics, 19)]);
  const responsesTo = (...arrival) => {
    const responses = [];
    feed(
      produceResponseReceiver(
        (one) => responses.push(one),
        () => {},
      ),
      ...arrival,
    );
    return responses;
  };
  const property = fc.property(garbledBytes(sample), sizes, (stream, size) => {
    const responses = responsesTo(stream, size, 0);
    expect(responses).toEqual(responsesTo(stream, 1000, 0x7f));
    expect(responses.reduce((count, one) => count + one.acknowledgedBatches, 0)).toBeLessThanOrEqual(
      stream.length / 30,
    );
  });
  fc.assert(property, fuzzing(1000));
});

test('a damaged Fetch response gives no count that cannot be, however it arrives', () => {
  const batch = [int64(0), int32(49), Array(11).fill(0), int32(2), Array(30).fill(0), int32(3)];
  const partition = (id) => [int32(id), int16(0), int64(9), int64(9), int64(0), int32(-1), int32(122), batch, batch];
  const topics = array(['a'], (name) => [string(name), array([0, 1], partition)]);
  const sample = response(0, int32(0), int16(0), int32(0), topics);
  const countsIn = (...arrival) => {
    const counts = [];
    const onBatch = (_offset, count) => counts.push(count);
    const parser = new FetchResponseParser({ onStart() {}, onPartition() {}, onBatch, onEnd() {} });
    feed((buffer, length) => parser.receive(buffer, length), ...arrival);
    return counts;
  };
  expect(countsIn(sample, 7, 0)).toEqual([3, 3, 3, 3]);
  const property = fc.property(garbledBytes(sample), sizes, (stream, size) => {
    const counts = countsIn(stream, size, 0);
    expect(counts).toEqual(countsIn(stream, 1000, 0x7f));
    expect(counts.filter((count) => count < 0)).toEqual([]);
  });
  fc.assert(property, fuzzing(1000));
});
