/** Shares each broker's measured load out over its partitions. */
import { sum } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { type Flow, FLOWS } from '../../capacity/load';
import type { TopicRates } from '../../metrics/window';
import type { PartitionMetadata } from '../metadata';
import { countFollowers, type FollowerRead, type Partitions } from './model';

/** Some exporters write a topic's dots as underscores. Kafka lets no two topics differ in that alone. */
export const topicKey = (topic: string) => topic.replaceAll('.', '_');

/** By `topicKey`. */
export type RatesByTopic = ReadonlyMap<string, TopicRates>;

export interface TopicTraffic {
  /** Of the whole cluster. The metrics may show every topic, the busiest, or none. */
  cluster: RatesByTopic;
  /** Of the brokers whose metrics are known to be theirs. */
  byBroker: ReadonlyMap<number, RatesByTopic>;
  /** The whole cluster's, over all topics. */
  total: TopicRates;
}

/** A topic's partitions: the indexes from `from` up to `to`, which is left out. */
interface Topic {
  key: string;
  from: number;
  to: number;
}

const indexesOf = ({ from, to }: Topic) => Array.from({ length: to - from }, (_, at) => from + at);

function* topicsOf(all: readonly PartitionMetadata[]): Steps<Topic[]> {
  const topics: Topic[] = [];
  yield* forEachInSteps(all, ({ topic }, index) => {
    if (topic !== all[index - 1]?.topic) {
      topics.push({ key: topicKey(topic), from: index, to: index });
    }
    topics.at(-1)!.to++;
  });
  return topics;
}

/**
 * The rates of one partition of a topic that the metrics do not show. Such topics share what the others leave over: by
 * their messages where offsets tell those, and otherwise alike, apart from Kafka's own.
 */
function* ratesOfTheRest(
  all: readonly PartitionMetadata[],
  topics: readonly Topic[],
  { cluster, total }: TopicTraffic,
) {
  const weightOf = ({ topic, messagesPerSecond }: PartitionMetadata) =>
    messagesPerSecond ?? Number(!topic.startsWith('__'));
  let totalWeight = 0;
  yield* forEachInSteps(topics, ({ key, from, to }) => {
    totalWeight += cluster.has(key) ? 0 : sum(all.slice(from, to).map(weightOf));
  });
  const leftOver = (rate: keyof TopicRates) =>
    Math.max(0, (total[rate] ?? 0) - sum([...cluster.values()].map((rates) => rates[rate] ?? 0))) / (totalWeight || 1);
  const [messages, bytes, reads] = [
    leftOver('messagesPerSecond'),
    leftOver('bytesPerSecond'),
    leftOver('consumerBytesOutPerSecond'),
  ];
  return { weightOf, messages, bytes, reads };
}

/** How a rate is spread over some partitions of one topic: by their offsets, or alike if all are unknown or still. */
function spreadOver(all: readonly PartitionMetadata[], indexes: readonly number[]): (index: number) => number {
  const total = sum(indexes.map((index) => all[index]!.messagesPerSecond ?? 0));
  return (index) => (total > 0 ? (all[index]!.messagesPerSecond ?? 0) / total : 1 / indexes.length);
}

class Weights {
  readonly of = Object.fromEntries(FLOWS.map((flow) => [flow, new Float64Array()])) as Record<Flow, Float64Array>;
  readonly followerReads: FollowerRead[] = [];

  constructor(
    private readonly all: readonly PartitionMetadata[],
    private readonly traffic: TopicTraffic,
    private readonly fetchesFromFollowers: boolean | null,
  ) {
    FLOWS.forEach((flow) => (this.of[flow] = new Float64Array(all.length)));
  }

  set(index: number, weight: number, messages: number, bytes: number, reads: number): void {
    this.of.messages[index] = weight * messages;
    this.of.bytes[index] = weight * bytes;
    this.of.reads[index] = weight * reads;
  }

  /** The topic's rates over its partitions. A leader's own figures for it come before the cluster's. */
  *addTopic(topic: Topic, rates: TopicRates): Steps<void> {
    const { all } = this;
    const indexes = indexesOf(topic);
    const shareOf = spreadOver(all, indexes);
    const bytes = rates.bytesPerSecond ?? 0;
    const hosted = new Map<number, { led: number[]; followed: number[] }>();
    yield* forEachInSteps(indexes, (index) => {
      this.set(index, shareOf(index), rates.messagesPerSecond ?? 0, bytes, rates.consumerBytesOutPerSecond ?? 0);
      const { isr, leader } = all[index]!;
      for (const id of isr) {
        const own = hosted.get(id) ?? hosted.set(id, { led: [], followed: [] }).get(id)!;
        own[id === leader ? 'led' : 'followed'].push(index);
      }
    });
    for (const [id, { led, followed }] of hosted) {
      const own = this.traffic.byBroker.get(id)?.get(topic.key);
      if (own) {
        this.addBroker(id, own, led, followed);
        yield;
      }
    }
  }

  /**
   * A broker's reads beyond what its own partitions explain are served as a follower, if Kafka allows that. Where that
   * is not known, they count both ways, since either may be the worse.
   */
  private addBroker(id: number, own: TopicRates, led: readonly number[], followed: readonly number[]): void {
    const reads = own.consumerBytesOutPerSecond ?? 0;
    const mayFollow = followed.length > 0 && (led.length === 0 || this.fetchesFromFollowers !== false);
    const asFollower = mayFollow ? Math.max(0, reads - sum(led.map((index) => this.of.reads[index]!))) : 0;
    const asLeader = this.fetchesFromFollowers ? reads - asFollower : reads;
    const [ofLed, ofFollowed] = [spreadOver(this.all, led), spreadOver(this.all, followed)];
    led.forEach((index) =>
      this.set(index, ofLed(index), own.messagesPerSecond ?? 0, own.bytesPerSecond ?? 0, asLeader),
    );
    for (const partition of asFollower > 0 ? followed : []) {
      this.followerReads.push({ partition, servedBy: id, share: asFollower * ofFollowed(partition) });
    }
  }
}

/** Each broker's sum of a weight over the partitions that it leads. */
function* sumByLeader(
  all: readonly PartitionMetadata[],
  weightOf: (index: number) => number,
): Steps<Map<number, number>> {
  const sums = new Map<number, number>();
  yield* forEachInSteps(all, ({ leader }, index) => sums.set(leader, (sums.get(leader) ?? 0) + weightOf(index)));
  return sums;
}

export const messagesByLeader = (all: readonly PartitionMetadata[], ifUnknown = NaN) =>
  sumByLeader(all, (index) => all[index]!.messagesPerSecond ?? ifUnknown);

/** Turns weights into shares of each leader's whole. A leader for which one weight says nothing goes by the next. */
function* toShares(
  all: readonly PartitionMetadata[],
  choices: ReadonlyArray<(index: number) => number>,
  copiesOf = (_index: number) => 1,
) {
  const shares = new Float64Array(all.length);
  const settled = new Set<number>();
  for (const weightOf of choices) {
    const sums = yield* sumByLeader(all, (index) => weightOf(index) * copiesOf(index));
    const telling = new Map([...sums].filter(([leader, total]) => total > 0 && !settled.has(leader)));
    yield* forEachInSteps(telling.size > 0 ? all : [], ({ leader }, index) => {
      const total = telling.get(leader);
      shares[index] = total ? weightOf(index) / total : shares[index]!;
    });
    telling.forEach((_, leader) => settled.add(leader));
    if (settled.size === sums.size) {
      break;
    }
  }
  return shares;
}

export function* sharePartitions(
  all: readonly PartitionMetadata[],
  traffic: TopicTraffic,
  isRunning: (id: number) => boolean,
  fetchesFromFollowers: boolean | null,
): Steps<Pick<Partitions, 'shares' | 'followerReads'>> {
  const topics = yield* topicsOf(all);
  const rest = yield* ratesOfTheRest(all, topics, traffic);
  const weights = new Weights(all, traffic, fetchesFromFollowers);
  for (const topic of topics) {
    yield;
    const rates = traffic.cluster.get(topic.key);
    if (rates) {
      yield* weights.addTopic(topic, rates);
    } else {
      indexesOf(topic).forEach((index) =>
        weights.set(index, rest.weightOf(all[index]!), rest.messages, rest.bytes, rest.reads),
      );
    }
  }
  const by = (flow: Flow) => (index: number) => weights.of[flow][index]!;
  const fallbacks = [by('bytes'), (index: number) => all[index]!.messagesPerSecond ?? 0, () => 1];
  const messages = yield* toShares(all, [by('messages'), ...fallbacks]);
  const bytes = yield* toShares(all, fallbacks);
  const replication = yield* toShares(all, fallbacks, (index) => countFollowers(all[index]!, isRunning));
  const reads = yield* toShares(all, [by('reads'), ...fallbacks]);

  // A broker's reads are those of its partitions and those that it serves as a follower.
  const asLeader = yield* sumByLeader(all, by('reads'));
  const served = new Map<number, number>();
  weights.followerReads.forEach(({ servedBy, share }) => served.set(servedBy, (served.get(servedBy) ?? 0) + share));
  const wholeOf = (id: number) => {
    const measured = sum(
      [...(traffic.byBroker.get(id)?.values() ?? [])].map((rates) => rates.consumerBytesOutPerSecond ?? 0),
    );
    return Math.min(measured, (asLeader.get(id) ?? 0) + served.get(id)!);
  };
  const wholes = new Map([...served.keys()].map((id) => [id, wholeOf(id)]));
  yield* forEachInSteps(
    all,
    ({ leader }, index) => wholes.has(leader) && (reads[index] = weights.of.reads[index]! / wholes.get(leader)!),
  );
  const followerReads = new Map<number, FollowerRead[]>();
  yield* forEachInSteps(weights.followerReads, (read) => {
    const others = followerReads.get(read.partition) ?? [];
    followerReads.set(read.partition, [...others, { ...read, share: read.share / wholes.get(read.servedBy)! }]);
  });
  return { shares: { messages, bytes, reads, replication }, followerReads };
}
