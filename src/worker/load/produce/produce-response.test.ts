import { produceResponse } from '../../../lab/scripted/kafka-frames';
import { produceResponseReceiver } from './produce-response';

const topics = ['a', 'bb'].map((topic) => ({ topic, partitions: [{ partition: 0 }, { partition: 1 }] }));
const stream = Buffer.concat([produceResponse(0, topics, 0), produceResponse(0, topics, 19)]);

test.each([1, 3, 100, 1000])('decodes responses that arrive %d bytes at a time', (size) => {
  const responses = [];
  const receive = produceResponseReceiver((response) => responses.push(response), jest.fn());
  const reused = Buffer.alloc(size + 10, 0x7f);
  for (let at = 0; at < stream.length; at += size) {
    receive(reused, stream.copy(reused, 0, at, at + size));
  }
  expect(responses).toEqual([
    { acknowledgedBatches: 4, errorCodes: [], throttledMs: 0 },
    { acknowledgedBatches: 0, errorCodes: [19, 19, 19, 19], throttledMs: 0 },
  ]);
});

test('acknowledges nothing from what is not a response', () => {
  const onResponse = jest.fn();
  const page = Buffer.from('HTTP/1.1 400 Bad Request\r\n\r\n');
  expect(() => produceResponseReceiver(onResponse, jest.fn())(page, page.length)).toThrow();
  expect(onResponse).not.toHaveBeenCalled();
});
