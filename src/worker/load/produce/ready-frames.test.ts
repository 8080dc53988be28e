import { readProduce, readRequest } from '../../../lab/scripted/kafka-frames';
import { workloadSchema } from '../../../core/capacity/workload';
import { buildPool } from '../batches/pool';
import { ProduceRequests } from './produce-request';
import { ReadyFrames } from './ready-frames';

const partitions = ['a', 'bb'].flatMap((topic) => [0, 1, 2].map((partition) => ({ topic, partition })));

async function readyFrames(budgetBytes, batchesPerRequest = 4) {
  const pool = await buildPool(workloadSchema.parse({ replicationFactor: 1 }), 1000, 3);
  return new ReadyFrames(new ProduceRequests(partitions, batchesPerRequest, 'all', pool), budgetBytes);
}

test.each([4, 1.125, 5.5])('frames of %d batches go round the partitions evenly', async (batchesPerRequest) => {
  const frames = await readyFrames(1_200_000, batchesPerRequest);
  const counts = {};
  for (let turn = 0; turn < 96; turn++) {
    for (const { topic, partitions: batches } of readProduce(readRequest(frames.get(turn, turn * 100)[0]).body)) {
      batches.forEach(({ partition }) => (counts[topic + partition] = (counts[topic + partition] ?? 0) + 1));
    }
  }
  const each = 16 * batchesPerRequest;
  expect(counts).toEqual({ a0: each, a1: each, a2: each, bb0: each, bb1: each, bb2: each });
});

test('a frame is renewed after a second, but never under a socket that still holds it', async () => {
  const frames = await readyFrames(500_000);
  const [frame] = frames.get(0, 0);
  const before = Buffer.from(frame);
  frames.blockedSockets = 1;
  expect(frames.get(0, 999)[0]).toBe(frame);
  expect(frames.get(0, 1000)).toBeNull();
  expect(frame.equals(before)).toBe(true);
  frames.blockedSockets = 0;
  expect(frames.get(0, 1000)[0].equals(before)).toBe(false);
});

test('nothing is kept if one round of the partitions is over the budget', async () => {
  expect((await readyFrames(150_000)).get(0, 0)).toBeNull();
});
