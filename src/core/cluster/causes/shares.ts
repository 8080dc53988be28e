/** From priced parts to shares of a rise, and the cause that is named. */
import { groupBy, maxBy, sum } from '../../base/statistics';
import type { Cause, Explanation, TopicCause } from '../../capacity/explanation';
import { topicRatesOf } from '../../metrics/window';
import { TOP_TOPICS } from '../evidence/topics';
import { costOf, type Pricing, type Rates } from './prices';
import type { Rise } from './rise';
import { type Change, type Part, ratesOn, splitRise } from './split';
import { measuresIn } from './timeline';

export type Shares = Pick<Explanation, 'cause' | 'causes' | 'topics' | 'remainder'>;

/** A cause with less of the rise than this is not named. */
const LEAST_CAUSE_SHARE = 0.3;
export const LEAST_LISTED_SHARE = 0.02;
/**
 * A thread's time can grow faster than its work, as queues and locks fill. The traffic gets the blame where time grew
 * as at most this power of it: three times the time from 40% more traffic.
 */
const MOST_GROWTH_POWER = 3.3;
/** Requests that carry nothing take time too, and no topic shows them. */
const MOST_FETCH_GROWTH = 1.5;

export const trafficOf = (rates: Rates) => topicRatesOf((signal) => rates[signal] ?? null);

/** The parts in shares of the resource's capacity. */
function priceParts(change: Change, { prices, areRelative }: Pricing, { level, expected }: Rise): Part[] {
  const parts = splitRise(change, prices);
  if (!areRelative) {
    return parts;
  }
  const [before, after] = [change.expected, change.now].map(({ brokers }) => measuresIn(brokers.get(change.broker)));
  const [work, gained] = [costOf(before!, prices), costOf(after!, prices) - costOf(before!, prices)];
  const scaled = (factor: number) => parts.map((part) => ({ ...part, cost: part.cost * factor }));
  if (gained > 0 && (work === 0 || (1 + gained / work) ** MOST_GROWTH_POWER >= level / Math.max(expected, 0.05))) {
    return scaled((level - expected) / gained);
  }
  const ofTraffic = gained > 0 ? scaled(expected / work) : [];
  const cost = level - expected - sum(ofTraffic.map((part) => part.cost));
  const hasMoreFetches = (after!.fetchRequests ?? NaN) > MOST_FETCH_GROWTH * (before!.fetchRequests ?? NaN);
  return hasMoreFetches ? ofTraffic : [...ofTraffic, { topic: null, cause: 'slower-broker', cost }];
}

function totalsBy<Key>(parts: readonly Part[], keyOf: (part: Part) => Key): Array<{ key: Key; cost: number }> {
  return [...groupBy(parts, keyOf)]
    .map(([key, alike]) => ({ key, cost: sum(alike.map(({ cost }) => cost)) }))
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost);
}

export function shareRise(change: Change, pricing: Pricing, rise: Rise): Shares {
  const { broker, expected, now } = change;
  const parts = priceParts(change, pricing, rise);
  const [byTopic, byCause] = [totalsBy(parts, ({ topic }) => topic), totalsBy(parts, ({ cause }) => cause)];
  // Where some topics fell, those that rose add up to more than the rise.
  const wholeOf = (totals: ReadonlyArray<{ cost: number }>) =>
    Math.max(rise.level - rise.expected, sum(totals.map(({ cost }) => cost)));
  const causes = byCause
    .map(({ key, cost }) => ({ cause: key, share: cost / wholeOf(byCause) }))
    .filter(({ share }) => share >= LEAST_LISTED_SHARE);
  const cause: Cause | null = causes[0] && causes[0].share >= LEAST_CAUSE_SHARE ? causes[0].cause : null;

  const topics = byTopic.flatMap(({ key: name, cost }): TopicCause[] => {
    const share = cost / wholeOf(byTopic);
    if (name === null || share < LEAST_LISTED_SHARE) {
      return [];
    }
    const own = totalsBy(
      parts.filter(({ topic }) => topic === name),
      (part) => part.cause,
    );
    const [before, after] = [ratesOn(expected, broker, name), ratesOn(now, broker, name)];
    const usual = topicRatesOf((signal) => before[signal] ?? (signal in after ? 0 : null));
    return [{ name, share, cause: own[0]!.key, expected: usual, now: trafficOf(after) }];
  });
  const first = maxBy(
    topics.filter((topic) => topic.cause === cause),
    ({ share }) => share,
  );
  const listed = [...(first ? [first] : []), ...topics.filter((topic) => topic !== first)].slice(0, TOP_TOPICS);
  return { cause, causes, topics: listed, remainder: remainderOf(listed) };
}

export const remainderOf = (topics: readonly TopicCause[]) => Math.max(0, 1 - sum(topics.map(({ share }) => share)));
