/** A cluster's traffic in one window of time, and what that would have become through the daily cycle alone. */
import { median, sum } from '../../base/statistics';
import type { ClientRates } from '../../metrics/clients';
import type { Layout } from './layout';
import { mapRates, PRICED, type Rates } from './prices';
import { type BrokerAt, measuresIn } from './timeline';

/** By broker, and then by topic. A rate that is exported by topic is there for each, and otherwise for none. */
export type TopicsByBroker = Map<string, Map<string, Rates>>;

export interface Traffic {
  brokers: Map<string, BrokerAt>;
  /** Only of the topics that may have a part in the rise. */
  topics: TopicsByBroker;
}

export interface Scene extends Traffic {
  clients: readonly ClientRates[];
  layout: Layout | null;
}

export const addRates = (all: readonly Rates[]): Rates =>
  mapRates((measure) => {
    const known = all.flatMap((rates) => rates[measure] ?? []);
    return known.length > 0 ? sum(known) : null;
  });

/** Over this factor, a small rate's cycle is too uncertain to scale by. */
const MOST_SCALING = 5;

/** Rates of about the usual size move in proportion, and others by the usual amount. */
function moved(rate: number, usualBefore: number, usualNow: number): number {
  const isAlike = rate < 2 * usualBefore && usualNow < MOST_SCALING * usualBefore;
  return Math.max(0, isAlike ? (rate * usualNow) / usualBefore : rate + usualNow - usualBefore);
}

/** `days` hold the same two windows on earlier days. The median day counts, so that one incident among them does not. */
export function alongCycle(before: Scene, days: ReadonlyArray<{ before: Traffic; now: Traffic }>): Scene {
  const move = (broker: string, rates: Rates, ratesIn: (traffic: Traffic) => Rates | undefined) => {
    const wasUp = ({ brokers }: Traffic) => typeof brokers.get(broker) === 'object';
    const known = days.filter((day) => wasUp(day.before) && wasUp(day.now));
    return mapRates((measure) => {
      const [rate, rateIn] = [rates[measure], (traffic: Traffic) => ratesIn(traffic)?.[measure] ?? 0];
      return rate === undefined || known.length === 0
        ? rate
        : median(known.map((day) => moved(rate, rateIn(day.before), rateIn(day.now))));
    });
  };
  const brokers = new Map(before.brokers);
  for (const [name, own] of before.brokers) {
    if (typeof own === 'object') {
      brokers.set(name, { ...own, ...move(name, own, (traffic) => measuresIn(traffic.brokers.get(name))) });
    }
  }
  const topics: TopicsByBroker = new Map();
  for (const [name, own] of before.topics) {
    // A job that had not begun yet has no rates before, and is expected all the same.
    const none = mapRates((measure) => ([...own.values()].some((rates) => measure in rates) ? 0 : null));
    const names = new Set([...own.keys(), ...days.flatMap(({ now }) => [...(now.topics.get(name)?.keys() ?? [])])]);
    const ofTopic = (topic: string) =>
      move(name, own.get(topic) ?? none, (traffic) => traffic.topics.get(name)?.get(topic));
    topics.set(name, new Map([...names].map((topic) => [topic, ofTopic(topic)])));
  }
  return { ...before, brokers, topics };
}

/** Gives every topic a 0 for each rate that some topic has: Kafka makes a meter only on first use. */
export function withZeros(topics: TopicsByBroker): TopicsByBroker {
  const all = [...topics.values()].flatMap((own) => [...own.values()]);
  const exported = PRICED.filter((measure) => all.some((rates) => measure in rates));
  all.forEach((rates) => exported.forEach((measure) => (rates[measure] ??= 0)));
  return topics;
}
