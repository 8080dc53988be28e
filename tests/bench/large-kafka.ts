// A fake cluster in a process of its own, so that its work is not counted as the reader's. It ends with its parent.
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';

const [count, topics, partitions] = process.argv.slice(2).map(Number) as [number, number, number];
const brokers = Array.from({ length: count }, (_, index) => ({ rack: 'abc'[index % 3]! }));
// The first two are those that scripted exporters show.
const nameOf = (index: number) => ['orders', 'clicks'][index] ?? `some.topic.name.${index}`;
const configs = {
  'retention.ms': '604800000',
  'retention.bytes': '-1',
  'cleanup.policy': 'delete',
  'segment.bytes': '1073741824',
  'segment.ms': '604800000',
};
const past = { seconds: 610_000, messagesWithin: (seconds: number) => 10 * seconds };
const topic = (_: unknown, index: number) => [nameOf(index), { partitions, messagesPerSecond: 10, configs, past }];

process.on('disconnect', () => process.exit());
void startFakeKafka({ brokers, topics: Object.fromEntries(Array.from({ length: topics }, topic)) }).then((kafka) =>
  process.send!(kafka.bootstrap),
);
