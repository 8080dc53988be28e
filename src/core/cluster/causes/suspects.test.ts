import type { TopicCause } from '../../capacity/explanation';
import { topicRatesOf } from '../../metrics/window';
import { suspectClients, suspectGroups } from './suspects';

const writer = (clientId: string, produceBytesPerSecond: number) => ({
  broker: 'a',
  user: '',
  clientId,
  produceBytesPerSecond,
});
const topic: TopicCause = {
  name: 'clicks',
  share: 1,
  cause: 'more-traffic',
  expected: topicRatesOf(() => 1e6),
  now: topicRatesOf(() => 6e6),
};
const suspects = (now: Array<ReturnType<typeof writer>>) =>
  suspectClients({
    broker: 'a',
    cause: 'more-traffic',
    topic,
    before: [writer('large', 40e6), writer('small', 1e6)],
    now,
    otherTopics: [{ bytesIn: 5.2e6 }],
  }).map(({ clientId, likelyTopic }) => [clientId, likelyTopic]);

test("the client whose rise is the topic's is the likely one, though another rose more", () => {
  expect(suspects([writer('large', 60e6), writer('small', 6.2e6)])).toEqual([
    ['small', 'clicks'],
    ['large', null],
  ]);
});

test('a client that rose by another amount is tied to no topic, and one that did not rise is not named', () => {
  expect(suspects([writer('large', 40e6), writer('small', 2e6)])).toEqual([['small', null]]);
});

test("a client without a past is no match where its rate is another topic's, unless that has its writer", () => {
  const many = [1, 2, 3].map((pod) => writer(`pod-${pod}`, 1.7e6));
  expect(suspects([writer('restarted', 5.2e6), ...many])).toEqual(many.map(({ clientId }) => [clientId, null]));
  expect(suspects([writer('restarted', 5.2e6), writer('flood', 5.3e6)])).toEqual([['flood', 'clicks']]);
});

test("a large client's noise is no match for a tiny topic's rise", () => {
  const tiny = { ...topic, expected: topicRatesOf(() => 3000), now: topicRatesOf(() => 8000) };
  const [before, now] = [[writer('large', 500_000)], [writer('large', 505_000)]];
  expect(suspectClients({ broker: 'a', cause: 'more-traffic', topic: tiny, before, now, otherTopics: [] })).toEqual([]);
});

// As on real brokers, where smaller messages took hardly more time, and another client's time wandered.
test("smaller messages go to the client that writes the topic's bytes, unless another's time has doubled", () => {
  const timed = (time: number) => [
    { ...writer('orders', 510_000), requestPercent: time },
    { ...writer('clicks', 50_000), requestPercent: 1 },
  ];
  const same = { ...topic, expected: topicRatesOf(() => 51_000), now: topicRatesOf(() => 49_500) };
  const question = { broker: 'a', topic: same, before: timed(1.6), otherTopics: [{ bytesIn: 505_000 }] };
  const likelyAt = (time: number) =>
    suspectClients({ ...question, cause: 'smaller-messages', now: timed(time) }).find(({ likelyTopic }) => likelyTopic);
  expect([likelyAt(2.3)?.clientId, likelyAt(9)?.clientId]).toEqual(['clicks', 'orders']);
});

test('groups are replaying, new or keeping up, and one that stands still or was reset is left out', () => {
  const reading = (atMs: number, end: number, groups: Record<string, number>) => ({
    ...{ atMs, ends: new Map([[0, end]]) },
    groups: new Map(Object.entries(groups).map(([name, offset]) => [name, new Map([[0, offset]])])),
  });
  const first = reading(0, 100_000, { late: 99_200, fresh: 99_900, backfill: 1000, idle: 5, reset: 99_000 });
  const second = reading(5000, 100_500, { late: 100_400, fresh: 100_400, backfill: 21_000, idle: 5, reset: 0 });
  expect(suspectGroups('orders', [first, second], new Set(['late', 'backfill']))).toMatchObject([
    { name: 'backfill', reading: 'replaying', messagesPerSecond: 4000, lagMessages: 79_500 },
    { name: 'fresh', reading: 'new' },
    { name: 'late', reading: 'keeping-up' },
  ]);
});
