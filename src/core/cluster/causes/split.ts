/** Splits the rise in one broker's load among topics, and each topic's part among its causes. */
import { clamp, sum } from '../../base/statistics';
import type { Cause } from '../../capacity/explanation';
import type { KeptMeasure } from '../../capacity/history/cluster-history';
import { BATCH_HEADER_BYTES } from '../../capacity/workload';
import { TOPIC_SIGNALS } from '../../metrics/sample';
import { hotPartitionOn, isReassigning } from './layout';
import { costOf, mapRates, type Prices, type Rates } from './prices';
import { addRates, type Scene } from './scene';
import { measuresIn } from './timeline';

/** A cause's cost, in the unit of the prices. Without a topic, it is that of all the topics that are not listed. */
export interface Part {
  topic: string | null;
  cause: Cause;
  cost: number;
}

export interface Change {
  broker: string;
  /** What was there before the rise, moved along the daily cycle. */
  expected: Scene;
  now: Scene;
}

/** A broker's share of a topic must grow by this factor before a partition is called hot. */
const LEAST_CONCENTRATION = 1.25;
/** A topic whose messages grew this many times over has a producer that its own past says nothing of. */
const FLOOD_TIMES = 3;
/** Under both of these, a producer does not batch at all. */
const UNBATCHED = { messages: 2, bytes: 4000 };
/** New traffic may go to a topic with three replicas, however few the others have. */
const USUAL_COPIES = 2;

const bytesOf = (rates: Rates | undefined) => rates?.bytesIn ?? 0;
const ofTopics = (valueOf: (measure: keyof Rates) => number | undefined) =>
  mapRates((measure) => (TOPIC_SIGNALS.some((signal) => signal === measure) ? valueOf(measure) : null));

/** Null stands for what the listed topics leave of the broker's total. */
export function ratesOn({ brokers, topics }: Scene, broker: string, topic: string | null): Rates {
  const own = topics.get(broker);
  if (topic !== null) {
    return own?.get(topic) ?? {};
  }
  const [total, listed] = [measuresIn(brokers.get(broker)), addRates([...(own?.values() ?? [])])];
  return ofTopics((measure) => Math.max(0, (total[measure] ?? NaN) - (listed[measure] ?? 0)));
}

/** The brokers that carried traffic before the rise, and are down now. */
export const lostBrokers = ({ expected, now }: Change) =>
  [...now.brokers].flatMap(([name, own]) => (own === 'down' && expected.brokers.get(name) !== 'down' ? name : []));

/** Whether the broker has gained what another has lost. New topics add to all brokers, and take from none. Null is unknown. */
function hasTakenOver({ broker, expected, now }: Change, count: KeptMeasure): boolean | null {
  const countOn = ({ brokers }: Scene, name: string) => (brokers.has(name) ? measuresIn(brokers.get(name))[count] : 0);
  const gainOf = (name: string) => (countOn(now, name) ?? NaN) - (countOn(expected, name) ?? NaN);
  return Number.isNaN(gainOf(broker))
    ? null
    : gainOf(broker) >= 0.5 && [...expected.brokers.keys()].some((name) => gainOf(name) <= -0.5);
}

/** Why the broker has a larger share of a topic than it had. */
function whyShifted(change: Change, topic: string | null): Cause {
  const { broker, expected, now } = change;
  if (lostBrokers(change).some((name) => bytesOf(ratesOn(expected, name, topic)) > 0)) {
    return 'lost-broker';
  }
  const [before, after] = [expected, now].map(({ layout }) => layout?.topics.get(topic ?? ''));
  const leadsMore = before && after && (after.leaders.get(broker) ?? 0) > (before.leaders.get(broker) ?? 0);
  const byCount = hasTakenOver(change, 'leaderCount');
  if (byCount || (leadsMore && before.partitions === after.partitions)) {
    return hasTakenOver(change, 'replicaCount') || after?.reassigning ? 'reassignment' : 'moved-leaders';
  }
  if (hotPartitionOn(broker, after) !== null) {
    return 'hot-partition';
  }
  // Leaders that change places leave the counts alone, but a broker that has lost its last one gets nothing at all.
  const hasLeft = (name: string) =>
    now.topics.has(name) && bytesOf(ratesOn(now, name, topic)) < 0.01 * bytesOf(ratesOn(expected, name, topic));
  const looksEven = byCount === null && after?.hottest !== undefined;
  return topic === null || looksEven || [...expected.topics.keys()].some(hasLeft) ? 'moved-leaders' : 'hot-partition';
}

/**
 * Takes a topic from one set of rates to another in steps that each change one thing: more of the same traffic, then
 * more messages in those bytes, more batches for those messages, and more reads of those bytes.
 */
function splitGrowth(from: Rates, to: Rates, usualPerBatch: number): Array<[Cause, Rates]> {
  const [was, is] = [from, to].map((rates) => {
    const { messagesIn = 0, bytesIn = 0, batchesIn = 0, bytesOut = 0 } = rates;
    return { messagesIn, bytesIn, batchesIn, bytesOut, payload: Math.max(0, bytesIn - BATCH_HEADER_BYTES * batchesIn) };
  }) as [Required<Rates> & { payload: number }, Required<Rates> & { payload: number }];
  const isNew = was.bytesIn <= 0 && is.bytesIn > 0;
  const growth = was.payload > 0 ? is.payload / was.payload : was.bytesIn > 0 ? is.bytesIn / was.bytesIn : 1;
  const messages = isNew ? is.messagesIn : Math.min(is.messagesIn, was.messagesIn * growth);
  const reads = Math.min(is.bytesOut, isNew ? was.bytesOut + is.bytesIn : was.bytesOut * growth);

  const ownPerBatch = was.messagesIn / was.batchesIn || is.messagesIn / is.batchesIn;
  const isUnbatched = is.messagesIn < UNBATCHED.messages * is.batchesIn && is.bytesIn < UNBATCHED.bytes * is.batchesIn;
  const isFlood = isUnbatched && is.messagesIn > FLOOD_TIMES * was.messagesIn;
  const perBatch = isFlood ? Math.max(ownPerBatch || 0, usualPerBatch || 0) : ownPerBatch;
  const batchesFor = (count: number) =>
    Math.min(is.batchesIn, was.batchesIn + (perBatch > 0 ? (count - was.messagesIn) / perBatch : 0));
  const [ofMore, ofSmaller] = [batchesFor(messages), batchesFor(is.messagesIn)];
  const headers = to.bytesIn ? BATCH_HEADER_BYTES * (is.batchesIn - ofSmaller) : 0;
  return [
    [
      'more-traffic',
      {
        messagesIn: messages - was.messagesIn,
        bytesIn: is.bytesIn - was.bytesIn - headers,
        batchesIn: ofMore - was.batchesIn,
        bytesOut: reads - was.bytesOut,
      },
    ],
    ['smaller-messages', { messagesIn: is.messagesIn - messages, batchesIn: ofSmaller - ofMore }],
    ['lost-batching', { batchesIn: is.batchesIn - ofSmaller, bytesIn: headers }],
    ['reader', { bytesOut: is.bytesOut - reads }],
  ];
}

/** Over all brokers, but those whose metrics are missing at either time. */
function clusterRates({ expected, now }: Change, scene: Scene, topic: string | null): Rates {
  const isUnseen = (name: string) => [expected, now].some(({ brokers }) => brokers.get(name) === 'unseen');
  const names = [...(topic === null ? scene.brokers : scene.topics).keys()].filter((name) => !isUnseen(name));
  return addRates(names.map((name) => ratesOn(scene, name, topic)));
}

/** How replication followed the writes: bytes sent for each byte led here, and taken for each byte led elsewhere. */
function replicationOf(change: Change, topics: ReadonlyArray<string | null>) {
  const { broker, expected, now } = change;
  const [before, after] = [expected, now].map(({ brokers }) => measuresIn(brokers.get(broker))) as [Rates, Rates];
  const gainOf = (measure: keyof Rates) => (after[measure] ?? NaN) - (before[measure] ?? NaN) || 0;
  const inAll = (scene: Scene) => sum(topics.map((topic) => bytesOf(clusterRates(change, scene, topic))));
  const elsewhere = inAll(now) - inAll(expected) - gainOf('bytesIn');
  const mostCopies = Math.max(USUAL_COPIES, (before.replicationBytesOut ?? 0) / bytesOf(before) || 0);
  const sent = clamp(gainOf('replicationBytesOut') / gainOf('bytesIn') || 0, 0, Math.min(mostCopies, 10));
  const taken = clamp(gainOf('replicationBytesIn') / elsewhere || 0, 0, 1);
  const further: Rates = {
    replicationBytesOut: gainOf('replicationBytesOut') - sent * gainOf('bytesIn'),
    replicationBytesIn: gainOf('replicationBytesIn') - taken * elsewhere,
  };
  return { sent, taken, further };
}

/** Replication that no writes account for is old data on its way to a new replica, or to one that was away. */
function copyingParts({ expected, now }: Change, cost: number): Part[] {
  const totalOf = ({ brokers }: Scene, measure: KeptMeasure) =>
    sum([...brokers.values()].map((own) => measuresIn(own)[measure] ?? 0));
  if (isReassigning(now.layout)) {
    const moving = [...now.layout!.topics].filter(([, { reassigning }]) => reassigning > 0);
    const all = sum(moving.map(([, { reassigning }]) => reassigning));
    return moving.map(([topic, { reassigning }]) => ({
      topic,
      cause: 'reassignment',
      cost: (cost * reassigning) / all,
    }));
  }
  const wasAway = [...expected.brokers].some(([name, own]) => typeof own !== 'object' && now.brokers.get(name) !== own);
  if (!wasAway && totalOf(now, 'replicaCount') >= totalOf(expected, 'replicaCount') + 0.5) {
    return [{ topic: null, cause: 'reassignment', cost }];
  }
  return wasAway || totalOf(now, 'underReplicatedPartitions') > 0 ? [{ topic: null, cause: 'lost-broker', cost }] : [];
}

/** The parts add up to the change in the broker's priced traffic, but for replication of which no cause is seen. */
export function splitRise(change: Change, prices: Prices): Part[] {
  const { broker, expected, now } = change;
  const listed = [expected, now].flatMap((scene) => [...scene.topics.values()].flatMap((own) => [...own.keys()]));
  const topics = [...new Set(listed), null];
  const { sent, taken, further } = replicationOf(change, topics);
  const ofLeader = { ...prices, bytesIn: (prices.bytesIn ?? 0) + sent * (prices.replicationBytesOut ?? 0) };
  const ofFollower = taken * (prices.replicationBytesIn ?? 0);
  const usual = measuresIn(expected.brokers.get(broker));

  const partsOf = (topic: string | null): Part[] => {
    const [before, after] = [ratesOn(expected, broker, topic), ratesOn(now, broker, topic)];
    const [allBefore, allAfter] = [clusterRates(change, expected, topic), clusterRates(change, now, topic)];
    const [shareBefore, shareAfter] = [bytesOf(before) / bytesOf(allBefore), bytesOf(after) / bytesOf(allAfter)];
    const shift = whyShifted(change, topic);
    const isHot = Number.isNaN(shareBefore)
      ? hotPartitionOn(broker, now.layout?.topics.get(topic ?? '')) !== null
      : shift === 'hot-partition' && shareAfter > LEAST_CONCENTRATION * shareBefore;
    // The share of the topic that has come here, and never more than the broker has in fact gained.
    const most = (bytesOf(after) - bytesOf(before)) / bytesOf(allBefore);
    const gained = shift === 'hot-partition' ? 0 : Math.max(0, Math.min(shareAfter - shareBefore, most) || 0);
    const moved = ofTopics((measure) => gained * (allBefore[measure] ?? NaN));
    const steps = splitGrowth(addRates([before, moved]), after, (usual.messagesIn ?? NaN) / (usual.batchesIn ?? NaN));
    const followed = bytesOf(allAfter) - bytesOf(after) - (bytesOf(allBefore) - bytesOf(before) - bytesOf(moved));
    return [
      { topic, cause: shift, cost: costOf(moved, ofLeader) - ofFollower * bytesOf(moved) },
      { topic, cause: 'more-traffic', cost: ofFollower * followed },
      ...steps.map(([cause, rates]) => ({
        topic,
        cause: isHot && cause === 'more-traffic' ? 'hot-partition' : cause,
        cost: costOf(rates, ofLeader),
      })),
    ];
  };
  const copying = costOf(further, prices);
  return [...topics.flatMap(partsOf), ...(copying > 0 ? copyingParts(change, copying) : [])].filter(({ cost }) => cost);
}
