/** The one sentence that alerts, `check`, `explain` and the Cluster page give for a cause. */
import { sum } from '../../base/statistics';
import { DAY_MS, formatBytes, formatBytesPerSecond, formatCount, formatPercent } from '../../base/units';
import { listNames } from '../../base/words';
import type { Cause, Explanation, TopicCause } from '../../capacity/explanation';
import { nameClient } from '../../capacity/topic-words';
import { asSentence, spokenName } from '../../capacity/use-words';
import type { TopicRates } from '../../metrics/window';
import { hotPartitionOn } from './layout';
import type { Rise } from './rise';
import type { Shares } from './shares';
import { type Change, lostBrokers } from './split';

/** A topic with less of its cause's share than this is one of many. */
const LEAST_LEADING_SHARE = 0.4;
/** A topic that has gained this share of what another has, each for its size, has grown like it. */
const ALIKE_GAIN = 0.6;
/** Over this factor there was next to nothing before, and the rate itself says more. */
const MOST_TIMES = 1000;

/** "03:04 UTC", with its date once that is not plain. An alert does not know its reader's time zone. */
function clockOf(thenMs: number, atMs: number): string {
  const iso = new Date(thenMs).toISOString();
  return `${atMs - thenMs > DAY_MS / 2 ? `${iso.slice(0, 10)} ` : ''}${iso.slice(11, 16)} UTC`;
}

export const sinceInWords = ({ sinceMs, unseenFromMs, now }: Rise) =>
  `since ${unseenFromMs === undefined ? '' : 'some time after '}${clockOf(unseenFromMs ?? sinceMs, now.toMs)}`;

/** Where all traffic doubles, the largest topic has the largest share of the rise, and is no more to blame than the rest. */
function growsLikeOthers([topic, ...others]: readonly TopicCause[]): boolean {
  const gainOf = ({ now, expected }: TopicCause) => (now.bytesPerSecond ?? NaN) / (expected?.bytesPerSecond ?? NaN) - 1;
  const alike = others.filter((other) => other.cause === 'more-traffic' && gainOf(other) > ALIKE_GAIN * gainOf(topic!));
  return alike.length >= 2 && sum(alike.map(({ share }) => share)) >= topic!.share / 2;
}

/** The topic that a cause is laid to. Without a rise, only a hot partition has one. */
export function leadingTopic({ cause, causes: [first], topics }: Shares): TopicCause | undefined {
  const [topic] = topics;
  if (!first) {
    return cause === 'hot-partition' ? topic : undefined;
  }
  const isLeading = topic?.cause === cause && topic.share >= LEAST_LEADING_SHARE * first.share;
  return isLeading && !(cause === 'more-traffic' && growsLikeOthers(topics)) ? topic : undefined;
}

const timesOf = (times: number) => `${formatCount(Number(times.toPrecision(times < 3 || times >= 10 ? 2 : 1)))} times`;

/** "9 times as many batches", "40% more batches", or "900 new batches a second". */
function growthOf({ now, expected }: TopicCause, field: keyof TopicRates, noun: string): string {
  const [rate, isBytes] = [now[field] ?? 0, field === 'bytesPerSecond' || field === 'consumerBytesOutPerSecond'];
  const times = rate / (expected?.[field] ?? 0);
  if (!(times < MOST_TIMES)) {
    return isBytes ? `${formatBytesPerSecond(rate)} of new ${noun}` : `${formatCount(rate)} new ${noun} a second`;
  }
  return times < 1.95
    ? `${formatPercent(times - 1)} more ${noun}`
    : `${timesOf(times)} as ${isBytes ? 'much' : 'many'} ${noun}`;
}

function ofTopic(cause: Cause, topic: TopicCause, { broker, now }: Change): string | null {
  const { messagesPerSecond, bytesPerSecond } = topic.now;
  switch (cause) {
    case 'more-traffic':
      // A follower carries a topic's writes, and counts none of them as that topic's.
      return (bytesPerSecond ?? 0) > (topic.expected?.bytesPerSecond ?? 0)
        ? growthOf(topic, 'bytesPerSecond', 'traffic')
        : 'more traffic';
    case 'smaller-messages':
      return `${growthOf(topic, 'messagesPerSecond', 'messages')}, now of ${formatBytes(Math.round(bytesPerSecond! / messagesPerSecond!))},`;
    case 'lost-batching':
      return growthOf(topic, 'batchesPerSecond', 'batches');
    case 'reader':
      return growthOf(topic, 'consumerBytesOutPerSecond', 'reading');
    case 'hot-partition': {
      const partition = hotPartitionOn(broker, now.layout?.topics.get(topic.name));
      return `${partition === null ? 'a partition' : `partition ${partition}`} on ${spokenName(broker)} has been hot`;
    }
    default:
      return null;
  }
}

function ofCluster(cause: Cause, topic: TopicCause | undefined, change: Change): string {
  const [broker, lost] = [spokenName(change.broker), lostBrokers(change).map(spokenName)];
  const of = topic ? ` of ${topic.name}` : '';
  return {
    'more-traffic': 'More traffic, which no one topic accounts for,',
    'smaller-messages': 'Smaller messages, which no one topic accounts for,',
    'lost-batching': 'More batches for the same messages, which no one topic accounts for,',
    reader: 'More reading, which no one topic accounts for,',
    'hot-partition': `Partitions on ${broker} have been hot`,
    'moved-leaders': `Leaders${of} have moved to ${broker}`,
    'lost-broker':
      lost.length > 0
        ? `${listNames(lost)} ${lost.length > 1 ? 'are' : 'is'} down, and ${broker} has led more partitions`
        : 'A broker that was away has been catching up',
    reassignment: `A reassignment${of} has added to the load of ${broker}`,
    'slower-broker': `${broker} has been slower at the same traffic`,
  }[cause];
}

function whoIsBehind({ groups: [group], clients: [client] }: Pick<Explanation, 'clients' | 'groups'>): string {
  if (group && group.reading !== 'keeping-up') {
    return ` The group ${group.name} ${group.reading === 'new' ? 'is new' : 'is replaying it'}.`;
  }
  return client?.likelyTopic ? ` It is likely the ${nameClient(client)}.` : '';
}

/** "app.debug: 9 times as many batches since 03:04 UTC, 94% of the rise." */
export function describeCause(
  found: Shares & Pick<Explanation, 'clients' | 'groups'>,
  change: Change,
  rise: Rise,
): string {
  const [cause, topic] = [found.cause!, leadingTopic(found)];
  const own = topic && ofTopic(cause, topic, change);
  const what = own ? `${topic.name}: ${own}` : asSentence(ofCluster(cause, topic, change));
  const share = formatPercent(own ? topic.share : found.causes[0]!.share);
  const doubt = rise.mayBeCycle ? ' No earlier day is known, so it may be the daily cycle.' : '';
  return `${what} ${sinceInWords(rise)}, ${share} of the rise.${doubt}${whoIsBehind(found)}`;
}
