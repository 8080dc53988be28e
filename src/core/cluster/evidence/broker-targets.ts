import { groupBy } from '../../base/statistics';
import type { BrokerTarget } from '../../hosts/targets';
import type { Labels } from '../../metrics/selector';
import type { BrokerMetadata } from '../metadata';
import { cluesWith } from './broker-names';
import type { WatchSettings } from './settings';

/** Adds what Kafka says of each broker, where a name tells which broker that is. */
export function brokerTargetsOf(
  scraped: ReadonlyArray<{ name: string; labels: Labels; logBytes?: number }>,
  known: readonly BrokerMetadata[],
  ids: WatchSettings['brokerIds'],
): BrokerTarget[] {
  const indexes = cluesWith(ids).map(([ofMetrics, ofBroker]) => ({
    ofMetrics,
    targets: groupBy(scraped, ({ name }) => ofMetrics(name)),
    brokers: groupBy(known, ofBroker),
  }));
  return scraped.map((target) => {
    const [broker] = indexes.flatMap(({ ofMetrics, targets, brokers }) => {
      const [ours, theirs] = [targets, brokers].map((index) => index.get(ofMetrics(target.name))?.length);
      return ours === 1 && theirs === 1 ? brokers.get(ofMetrics(target.name))! : [];
    });
    const logDirs = broker?.facts?.volumes?.flatMap(({ paths, totalBytes }) =>
      paths.map((path) => ({ path, totalBytes })),
    );
    return { ...target, advertisedHost: broker?.host, logDirs, logBytes: target.logBytes ?? broker?.facts?.logBytes };
  });
}
