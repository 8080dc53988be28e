import { type ClusterHistory, loadAt, PRESENCE } from '../../capacity/history/cluster-history';
import type { Limit } from '../../capacity/limit';
import { loadOf } from '../../capacity/load';
import { ratiosOf, utilizationIn } from '../../capacity/utilization';
import { sum } from '../../base/statistics';
import { stepAt } from '../../metrics/past/step-readings';
import { configuredId } from '../evidence/broker-names';
import type { WatchSettings } from '../evidence/settings';
import type { Broker, ClusterModel } from '../model/model';

const RUNNING: readonly number[] = [PRESENCE.up, PRESENCE.started, PRESENCE.unseen];

/**
 * The cluster as it was in the step that holds this time, under a limit of today. It has no partitions. A broker that
 * was unseen is in it, with an unknown load. Null if no broker is known to have run.
 */
export function modelAt(
  history: ClusterHistory,
  atMs: number,
  limit: Limit | null,
  { thresholds, hardware, brokerIds }: Pick<WatchSettings, 'thresholds' | 'hardware' | 'brokerIds'>,
): ClusterModel | null {
  const step = stepAt(history, atMs);
  const brokers = history.brokers
    .filter(({ presence }) => RUNNING.includes(presence[step]!))
    .map((broker): Broker => {
      const id = configuredId(brokerIds, broker.name) ?? null;
      const most = loadAt(broker, step);
      const load = { least: most, most };
      const capacities = broker.capacities.findLast((change) => change.step <= step)?.capacities ?? {};
      const identity = { key: String(id ?? broker.name), id, rack: null, metrics: [broker.name] };
      return { ...identity, load, measured: load, capacities, volumes: [] };
    });
  const known = brokers.map(({ load }) => load.most).filter((load) => load.bytesIn !== undefined);
  if (known.length === 0) {
    return null;
  }
  const mean = loadOf((measure) => sum(known.map((load) => load[measure] ?? NaN)) / known.length);
  const meanUtilization = utilizationIn(ratiosOf(mean, { limit }))?.binding.value ?? null;
  return { brokers, partitions: null, quorum: null, limit, thresholds, hardware, meanUtilization };
}
