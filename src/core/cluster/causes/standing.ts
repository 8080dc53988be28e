/** Without a rise to split: who uses the resource now, and what the present alone shows to be amiss. */
import { sum } from '../../base/statistics';
import { formatPercent } from '../../base/units';
import { counted, listNames } from '../../base/words';
import type { Cause, TopicCause } from '../../capacity/explanation';
import { asSentence, spokenName } from '../../capacity/use-words';
import { TOP_TOPICS } from '../evidence/topics';
import { hotPartitionOn } from './layout';
import { costOf, type Prices } from './prices';
import type { Scene } from './scene';
import { LEAST_LISTED_SHARE, trafficOf } from './shares';
import { measuresIn } from './timeline';
import { withCopies } from './top-topics';

/** A part of a broker's traffic that is worth naming by itself. */
const LEAST_STANDING_SHARE = 0.25;

export function presentShares({ brokers, topics }: Scene, broker: string, prices: Prices): TopicCause[] {
  const total = measuresIn(brokers.get(broker));
  const own = withCopies(prices, total);
  const costs = [...(topics.get(broker) ?? [])].map(([name, rates]) => ({ name, rates, cost: costOf(rates, own) }));
  const whole = Math.max(costOf(total, own), sum(costs.map(({ cost }) => cost)));
  return costs
    .map(({ name, rates, cost }) => ({ name, share: cost / whole, cause: null, expected: null, now: trafficOf(rates) }))
    .filter(({ share }) => share >= LEAST_LISTED_SHARE)
    .sort((a, b) => b.share - a.share)
    .slice(0, TOP_TOPICS);
}

/** Skew may have been there for years, so it is named only on a broker that is over the headroom line. */
export function standingCause(
  { brokers, layout }: Scene,
  broker: string,
  topics: readonly TopicCause[],
  isOverLine: boolean,
): { cause: Cause; summary: string; topic?: TopicCause } | null {
  const name = spokenName(broker);
  const down = [...brokers].flatMap(([each, own]) => (own === 'down' ? spokenName(each) : []));
  if (down.length > 0) {
    const summary = `${listNames(down)} ${down.length > 1 ? 'are' : 'is'} down, so the others lead more partitions.`;
    return { cause: 'lost-broker', summary: asSentence(summary) };
  }
  const moving = [...(layout?.topics ?? [])].filter(([, { reassigning }]) => reassigning > 0);
  if (moving.length > 0) {
    const partitions = counted(sum(moving.map(([, { reassigning }]) => reassigning)), 'partition');
    const summary = `A reassignment is copying ${partitions} of ${listNames(moving.map(([topic]) => topic))}.`;
    return { cause: 'reassignment', summary };
  }
  const displaced = layout?.displaced.get(broker) ?? 0;
  if (isOverLine && displaced >= LEAST_STANDING_SHARE) {
    const summary = `Leaders have moved to ${name}: ${formatPercent(displaced)} of its messages are for partitions that prefer another.`;
    return { cause: 'moved-leaders', summary };
  }
  for (const topic of topics.filter(({ share }) => isOverLine && share >= LEAST_STANDING_SHARE)) {
    const partition = hotPartitionOn(broker, layout?.topics.get(topic.name));
    if (partition !== null) {
      const summary = `${topic.name}: partition ${partition} on ${name} is hot, and the topic makes ${formatPercent(topic.share)} of that broker's load.`;
      return { cause: 'hot-partition', summary, topic };
    }
  }
  return null;
}
