import { LIMIT, sample } from '../../../tests/support/cluster-status';
import { inRing, SimulatedWatch } from '../../../tests/support/watched-cluster';
import { ADVICE } from '../capacity/advice';
import { headlineOf, nameBinding } from './headline';
import { statusOf } from './status';

function headline(count, behavior, prepare = (_watch) => undefined) {
  const watch = new SimulatedWatch(count, { messageBytes: 1000, ...behavior });
  watch.limit = LIMIT;
  prepare(watch);
  return headlineOf(statusOf('production', watch.after(300), watch.nowMs));
}

test.each([
  [2, 'can lose a broker'],
  [1, 'can lose any 2 of its 6 brokers'],
])('with a minimum ISR of %d, it %s', (minIsr, ending) => {
  const { sentence } = headline(6, {}, (watch) => (watch.metadata = inRing(6, { minIsr })));
  expect(sentence).toBe(`Fullest now: kafka-0 is using 20% of its limit on incoming traffic. The cluster ${ending}.`);
});

test.each([
  [3, 43e6, /^kafka-0 is using 86% of its limit on incoming traffic, past the 80% headroom line/],
  [3, 25e6, /50% of its limit on incoming traffic. The cluster's load would fit on one broker fewer.$/],
  [1, 0, /request handlers are at 1.% .* The cluster cannot lose a broker.$/],
])('%d brokers at %d B/s each', (count, bytesPerSecond, sentence) => {
  expect(headline(count, { bytesPerSecond }).sentence).toMatch(sentence);
});

test('a hot broker leads, however calm the mean', () => {
  expect(headline(4, {}, ({ brokers }) => brokers[2].set({ bytesPerSecond: 52e6 }))).toEqual({
    sentence: 'kafka-2 is using 104% of its limit on incoming traffic.',
    advice: ADVICE.boundary,
    repair: null,
    details: [expect.stringContaining('kafka-2 would use 111%')],
  });
});

test('congestion leads, with the advice for handlers', () => {
  expect(headline(3, {}, ({ brokers }) => brokers[1].set({ idle: 0.1 }))).toEqual({
    sentence: expect.stringContaining('handlers of kafka-1 were idle 10%'),
    details: ['The cluster cannot lose a broker.'],
    repair: null,
    advice: ADVICE.handlers,
  });
});

test('a fault that is no shortage has a first step too', () => {
  const { advice, repair } = headline(3, {}, ({ brokers }) => brokers[1].set({ underMinIsr: 2 }));
  expect([advice, repair]).toEqual([null, expect.stringContaining('bring the missing replicas back')]);
});

test('a calm sentence keeps the warning that congestion could go unseen', () => {
  const asRedpanda = (broker) => {
    const page = broker.page.bind(broker);
    const valueOf = (name) => new RegExp(`${name}_total (.*)`).exec(page())[1];
    broker.page = () => `redpanda_kafka_request_bytes_total{redpanda_request="produce"} ${valueOf('bytesin')}
      redpanda_kafka_records_produced_total ${valueOf('messagesin')}
      redpanda_kafka_under_replicated_replicas 0`;
  };
  expect(headline(3, {}, ({ brokers }) => brokers.forEach(asRedpanda)).sentence).toContain(
    'cannot show every kind of congestion',
  );
});

test.each([
  [30, 'messages in'],
  [200, 'messages and bytes in'],
  [5000, 'bytes in'],
  [1e6, 'bytes in'],
])('at %d B a message, %s bind', (bytes, name) => {
  expect(nameBinding({ kind: 'boundary', value: 0.5, soft: [] }, LIMIT, sample(bytes, 100))).toBe(name);
});

test('a cluster without a limit is not told to start the search that is running', () => {
  const watch = new SimulatedWatch(1);
  watch.limit = null;
  const summaryWhile = (isSearching) => ((watch.evidence = { isSearching }), watch.after(60).summary);
  expect(summaryWhile(false)).toContain('Run a search');
  expect(summaryWhile(true)).toMatch(/watched\. A search for one is running\.$/);
});
