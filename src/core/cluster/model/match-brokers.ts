/** Finds which metrics are which broker's. */
import { groupBy } from '../../base/statistics';
import { cluesWith, configuredId } from '../evidence/broker-names';
import type { BrokerReading } from '../evidence/reading';
import type { WatchSettings } from '../evidence/settings';
import type { BrokerMetadata } from '../metadata';

type BrokerIds = WatchSettings['brokerIds'];

/** Offsets and metrics cover different seconds, so one broker's two message rates can differ by this factor. */
const RATE_TOLERANCE = 1.5;

/** Rates under this are all alike. */
const LEAST_MESSAGES_PER_SECOND = 10;

function isAlike({ summary }: BrokerReading, messagesPerSecond: number | undefined): boolean {
  const rates = [summary?.messagesPerSecond ?? NaN, messagesPerSecond ?? NaN];
  // An unknown rate rules nothing out.
  return !(Math.max(...rates) > RATE_TOLERANCE * Math.min(...rates) + LEAST_MESSAGES_PER_SECOND);
}

/**
 * The metrics that may be each broker's, by id. A name decides where exactly one of each fits the other. The rest are
 * told apart by the messages that each broker's partitions took, unless those leave someone without a partner.
 */
export function matchBrokers(
  running: readonly BrokerReading[],
  brokers: readonly BrokerMetadata[],
  ids: BrokerIds,
  messagesById: ReadonlyMap<number, number>,
): Map<number, readonly BrokerReading[]> {
  const found = new Map<number, readonly BrokerReading[]>();
  let unmatched = running;
  const freeBrokers = () => brokers.filter(({ id }) => !found.has(id));
  for (const [ofMetrics, ofBroker] of cluesWith(ids)) {
    const byClue = groupBy(unmatched, ({ name }) => ofMetrics(name));
    for (const [clue, [broker, rival]] of groupBy(freeBrokers(), ofBroker)) {
      if (!rival && byClue.get(clue)?.length === 1) {
        found.set(broker!.id, byClue.get(clue)!);
      }
    }
    const taken = new Set([...found.values()].flat());
    unmatched = unmatched.filter((reading) => !taken.has(reading) && configuredId(ids, reading.name) === undefined);
  }
  const alike = freeBrokers().map(
    ({ id }) => [id, unmatched.filter((each) => isAlike(each, messagesById.get(id)))] as const,
  );
  const isTelling =
    alike.every(([, readings]) => readings.length > 0) &&
    new Set(alike.flatMap(([, readings]) => readings)).size === unmatched.length;
  alike.forEach(([id, readings]) => found.set(id, isTelling ? readings : unmatched));
  return found;
}

/**
 * One broker for each name of metrics: its own where that is known, and otherwise one that it may be, each taken once.
 * So whatever Kafka says of a broker by its id is counted exactly once.
 */
export function pairBrokers<Matched extends { metrics: readonly string[] }>(brokers: readonly Matched[]) {
  const pairs = new Map<string, Matched>();
  for (const broker of brokers.toSorted((a, b) => a.metrics.length - b.metrics.length)) {
    const name = broker.metrics.find((each) => !pairs.has(each));
    if (name !== undefined) {
      pairs.set(name, broker);
    }
  }
  return pairs;
}
