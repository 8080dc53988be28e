/** A cluster's traffic in one window of time, and what that would have become through the daily cycle alone. */
import { median, sum } from '../../base/statistics';
import { CLIENT_MEASURES, clientKeyOf, type ClientRates } from '../../metrics/clients';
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
  const daysWith = (shows: (traffic: Traffic) => boolean) => days.filter((day) => shows(day.before) && shows(day.now));
  const wasUp = ({ brokers }: Traffic, broker: string) => typeof brokers.get(broker) === 'object';
  const move = (known: typeof days, rates: Rates, ratesIn: (traffic: Traffic) => Rates | undefined) => {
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
      const known = daysWith((traffic) => wasUp(traffic, name));
      brokers.set(name, { ...own, ...move(known, own, (traffic) => measuresIn(traffic.brokers.get(name))) });
    }
  }
  const topics: TopicsByBroker = new Map();
  for (const [name, own] of before.topics) {
    // A job that had not begun yet has no rates before, and is expected all the same.
    const none = mapRates((measure) => ([...own.values()].some((rates) => measure in rates) ? 0 : null));
    const names = new Set([...own.keys(), ...days.flatMap(({ now }) => [...(now.topics.get(name)?.keys() ?? [])])]);
    const known = daysWith((traffic) => wasUp(traffic, name) && traffic.topics.has(name));
    const ofTopic = (topic: string) =>
      move(known, own.get(topic) ?? none, (traffic) => traffic.topics.get(name)?.get(topic));
    topics.set(name, new Map([...names].map((topic) => [topic, ofTopic(topic)])));
  }
  return { ...before, brokers, topics };
}

type Clients = readonly ClientRates[];

/** As `alongCycle`. The writer of a large topic gains much in any morning, and would look like the cause of a long rise. */
export function clientsAlongCycle(before: Clients, days: ReadonlyArray<readonly [Clients, Clients]>): ClientRates[] {
  const keyOf = (client: ClientRates) => clientKeyOf(client) + client.broker;
  const byKey = days.map((day) => day.map((clients) => new Map(clients.map((client) => [keyOf(client), client]))));
  return before.map((client) => {
    const expected = { ...client };
    for (const measure of CLIENT_MEASURES.filter((each) => client[each] !== undefined)) {
      const known = byKey
        .map((day) => day.map((clients) => clients.get(keyOf(client))?.[measure] ?? NaN) as [number, number])
        .filter(([usualBefore, usualNow]) => usualBefore + usualNow >= 0);
      expected[measure] =
        known.length > 0 ? median(known.map((day) => moved(client[measure]!, ...day))) : client[measure];
    }
    return expected;
  });
}

/** Gives every topic a 0 for each rate that some topic has: Kafka makes a meter only on first use. */
export function withZeros(topics: TopicsByBroker): TopicsByBroker {
  const all = [...topics.values()].flatMap((own) => [...own.values()]);
  const exported = PRICED.filter((measure) => all.some((rates) => measure in rates));
  all.forEach((rates) => exported.forEach((measure) => (rates[measure] ??= 0)));
  return topics;
}
