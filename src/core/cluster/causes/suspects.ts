/** Who is behind a topic's change: clients by their own rates, and consumer groups by their offsets. */
import { groupBy, minBy, sum } from '../../base/statistics';
import type { Cause, ClientCause, GroupCause, TopicCause } from '../../capacity/explanation';
import { clientKeyOf, type ClientMeasure, type ClientRates } from '../../metrics/clients';
import type { Rates } from './prices';

const QUOTAS = {
  produceBytesPerSecond: 'producer_byte_rate',
  fetchBytesPerSecond: 'consumer_byte_rate',
  requestPercent: 'request_percentage',
} as const satisfies Record<ClientMeasure, ClientCause['quota']>;

/** The measures in which a client shows each cause, the most telling first. The other causes are no client's doing. */
export const SHOWN_BY: Partial<Record<Cause, readonly ClientMeasure[]>> = {
  'more-traffic': ['produceBytesPerSecond'],
  'hot-partition': ['produceBytesPerSecond'],
  'smaller-messages': ['requestPercent', 'produceBytesPerSecond'],
  'lost-batching': ['requestPercent', 'produceBytesPerSecond'],
  reader: ['fetchBytesPerSecond'],
};

const MOST_LISTED = 5;
/** A client's rate and a topic's cover different seconds, and count different headers. */
const MATCH_FACTOR = 1.6;
/** Within this factor, a client may be all that writes or reads a topic. */
const WHOLE_FACTOR = 1.2;
/** Under this growth, a client has not changed. */
const LEAST_GROWTH = 1.2;
/** Less will do where its gain is the topic's, but not the noise of a large client. */
const LEAST_MATCHING_GROWTH = 1.1;
/** Every client's time wanders with the broker's load, so by itself it must have grown this much. */
const LEAST_TIME_GROWTH = 2;

/** 1 where they are equal, and more the further they lie apart. */
const distance = (a: number, b: number) => (a > 0 && b > 0 ? Math.max(a / b, b / a) : Infinity);

interface Question {
  broker: string;
  cause: Cause;
  /** The cause's topic, where it has one. */
  topic: TopicCause | undefined;
  /** Moved along the daily cycle. */
  before: readonly ClientRates[];
  now: readonly ClientRates[];
  /** The present rates of the broker's other large topics. */
  otherTopics: readonly Rates[];
}

/** Those that rose on the broker, with the one whose change is closest to the topic's first. */
export function suspectClients({ broker, cause, topic, before, now, otherTopics }: Question): ClientCause[] {
  const measure = SHOWN_BY[cause]?.find((each) => now.some((client) => client[each] !== undefined));
  if (!measure) {
    return [];
  }
  const earlier = new Map(before.filter((each) => each.broker === broker).map((each) => [clientKeyOf(each), each]));
  const knowsPast = before.some((client) => client[measure] !== undefined);
  const field = cause === 'reader' ? 'consumerBytesOutPerSecond' : 'bytesPerSecond';
  const bytesMeasure = cause === 'reader' ? 'fetchBytesPerSecond' : 'produceBytesPerSecond';
  const [topicNow, topicBefore] = [topic?.now[field] ?? NaN, topic?.expected?.[field] ?? NaN];
  // Smaller messages and batches need not change the bytes, so there a client that writes all of the topic fits too.
  const keepsBytes = SHOWN_BY[cause]!.includes('requestPercent');

  const own = now.filter((client) => client.broker === broker);
  const fitsOtherTopic = (client: ClientRates, misfit: number) =>
    otherTopics.some((rates) => {
      const fitOf = (each: ClientRates) =>
        distance(each[bytesMeasure] ?? NaN, rates[cause === 'reader' ? 'bytesOut' : 'bytesIn'] ?? NaN);
      const fitting = own.filter((each) => fitOf(each) < WHOLE_FACTOR);
      const owner = fitting.find((each) => earlier.has(clientKeyOf(each))) ?? minBy(fitting, fitOf);
      return owner === client && fitOf(client) < misfit;
    });

  const clients = own
    .filter((client) => client[measure])
    .map((client) => {
      const was = earlier.get(clientKeyOf(client));
      const gainOf = (each: ClientMeasure) => (client[each] ?? NaN) - (was?.[each] ?? 0);
      const misfit = Math.min(
        distance(gainOf(bytesMeasure), topicNow - topicBefore),
        keepsBytes || !knowsPast ? distance(client[bytesMeasure] ?? NaN, topicNow) : Infinity,
      );
      const growth = client[measure]! / (was?.[measure] ?? 0);
      return { client, was: was?.[measure] ?? 0, gain: gainOf(measure), misfit, growth };
    })
    // A client without a past looks new. It may only have been restarted, or its rates were switched on just now.
    .filter(({ client, misfit }) => earlier.has(clientKeyOf(client)) || !fitsOtherTopic(client, misfit));
  const allGains = sum(clients.map(({ gain }) => Math.max(0, gain)));
  const isTime = measure === 'requestPercent';
  const fitsByBytes = ({ client, misfit, growth }: (typeof clients)[number]) =>
    growth > (isTime ? LEAST_GROWTH : LEAST_MATCHING_GROWTH)
      ? misfit < MATCH_FACTOR
      : keepsBytes && misfit < WHOLE_FACTOR && !fitsOtherTopic(client, misfit);
  // Time cannot be held against a topic's rates. It must be most of the rise, in a client that writes.
  const fitsByTime = ({ client, gain, growth }: (typeof clients)[number]) =>
    isTime && growth > LEAST_TIME_GROWTH && gain > allGains / 2 && !client.fetchBytesPerSecond;
  const match =
    topic &&
    (clients.find(fitsByTime) ?? minBy(clients.filter(fitsByBytes), ({ gain, misfit }) => (isTime ? -gain : misfit)));
  const others = clients.filter((each) => each !== match && each.growth > LEAST_GROWTH && each.gain >= 0.1 * allGains);
  const rows = groupBy(now, clientKeyOf);
  return [...(match ? [match] : []), ...others.sort((a, b) => b.gain - a.gain)].slice(0, MOST_LISTED).map((each) => ({
    clientId: each.client.clientId,
    user: each.client.user,
    quota: QUOTAS[measure],
    before: knowsPast ? each.was : null,
    now: each.client[measure]!,
    likelyTopic: each === match ? topic!.name : null,
    brokers: rows.get(clientKeyOf(each.client))!.map((row) => ({
      broker: row.broker,
      produceBytesPerSecond: row.produceBytesPerSecond ?? null,
      fetchBytesPerSecond: row.fetchBytesPerSecond ?? null,
      requestPercent: row.requestPercent ?? null,
    })),
  }));
}

/** Offsets by partition. */
export type Offsets = ReadonlyMap<number, number>;

/** One reading of a topic: where its partitions end, and what each group has committed. */
export interface TopicOffsets {
  atMs: number;
  ends: Offsets;
  groups: ReadonlyMap<string, Offsets>;
}

/** A group that keeps up is behind by its commit interval, five seconds by default, and so by less than this. */
const CAUGHT_UP_SECONDS = 20;

/** `earlier` holds the groups that existed before the rise, where that is known. */
export function suspectGroups(
  topic: string,
  [first, second]: readonly [TopicOffsets, TopicOffsets],
  earlier: ReadonlySet<string> | null,
): GroupCause[] {
  const seconds = (second.atMs - first.atMs) / 1000;
  // An offset that was reset falls, which is no reading.
  const ahead = (to: Offsets, from: Offsets | undefined) =>
    sum([...to].map(([partition, offset]) => Math.max(0, offset - (from?.get(partition) ?? offset))));
  const written = ahead(second.ends, first.ends) / seconds;
  const order = ['replaying', 'new', 'keeping-up'];
  return [...second.groups]
    .map(([name, committed]): GroupCause => {
      const messagesPerSecond = ahead(committed, first.groups.get(name)) / seconds;
      const wasBehind = ahead(first.ends, first.groups.get(name)) > CAUGHT_UP_SECONDS * written;
      const isReplaying = wasBehind && messagesPerSecond > LEAST_GROWTH * written;
      const reading = isReplaying ? 'replaying' : earlier && !earlier.has(name) ? 'new' : 'keeping-up';
      return { name, topic, reading, messagesPerSecond, lagMessages: ahead(second.ends, committed) };
    })
    .filter(({ messagesPerSecond }) => messagesPerSecond > 0)
    .sort((a, b) => order.indexOf(a.reading) - order.indexOf(b.reading) || b.messagesPerSecond - a.messagesPerSecond)
    .slice(0, MOST_LISTED);
}
