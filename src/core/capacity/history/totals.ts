/** The whole cluster's figures in each step of a history. */
import { type Capacities } from '../hardware';
import { type Load, type LoadMeasure } from '../load';
import { type CapacitySources, RESOURCE_NAMES, type ResourceName, RESOURCES } from '../resources';
import { ratiosOf } from '../utilization';
import { type BrokerHistory, type ClusterHistory, type KeptMeasure, loadAt, PRESENCE } from './cluster-history';

export const TRAFFIC_MEASURES: readonly LoadMeasure[] = [
  'messagesIn',
  'bytesIn',
  'bytesOut',
  'replicationBytesOut',
  'batchesIn',
];

/** Among many brokers some always lack a sample. Up to this share of them count as the mean of the others. */
const MOST_UNSEEN_SHARE = 0.05;

export interface Totals {
  /** Over the brokers that are known to have had the measure. */
  sums: Float64Array;
  known: Uint16Array;
  /** Those that carried traffic, or may have. */
  running: Uint16Array;
}

export function totalsOf({ brokers, steps }: Pick<ClusterHistory, 'brokers' | 'steps'>, measure: KeptMeasure): Totals {
  const totals = { sums: new Float64Array(steps), known: new Uint16Array(steps), running: new Uint16Array(steps) };
  for (const { presence, columns } of brokers) {
    const column = columns[measure];
    for (let step = 0; step < steps; step++) {
      if (presence[step] !== PRESENCE.absent && presence[step] !== PRESENCE.down) {
        totals.running[step]!++;
        if (column && column[step]! >= 0) {
          totals.sums[step]! += column[step]!;
          totals.known[step]!++;
        }
      }
    }
  }
  return totals;
}

/** NaN while running brokers are missing from it, since it would be too low. */
export function wholeSumAt({ sums, known, running }: Totals, step: number): number {
  const share = known[step]! / running[step]!;
  return share >= 1 - MOST_UNSEEN_SHARE ? sums[step]! / share : NaN;
}

/** A ratio is highest where the sum of its measures is, or one of them. */
const DRIVERS: ReadonlyArray<readonly LoadMeasure[]> = [
  ...new Map(
    RESOURCE_NAMES.flatMap((name) => [RESOURCES[name].measures, ...RESOURCES[name].measures.map((one) => [one])])
      .filter(({ length }) => length > 0)
      .map((measures) => [measures.join(), measures]),
  ).values(),
];

/** The broker's loads in those few of these steps in which some resource was fullest. */
function fullestLoads(broker: BrokerHistory, steps: readonly number[]): Load[] {
  const fullest = new Set<number>();
  for (const measures of steps.length > 1 ? DRIVERS : []) {
    const columns = measures.flatMap((measure) => broker.columns[measure] ?? []);
    let [most, at] = [-1, -1];
    for (const step of columns.length > 0 ? steps : []) {
      let total = 0;
      for (const column of columns) {
        total += column[step]!;
      }
      if (total > most) {
        [most, at] = [total, step];
      }
    }
    fullest.add(at);
  }
  return (steps.length > 1 ? [...fullest] : steps).filter((step) => step >= 0).map((step) => loadAt(broker, step));
}

/** Each resource's highest ratio on any broker in these steps. One that is absent was unseen. */
export function highestRatiosIn(
  brokers: readonly BrokerHistory[],
  steps: readonly number[],
  sources: Omit<CapacitySources, 'capacities'>,
  capacitiesOf: (broker: BrokerHistory) => Capacities | undefined,
): Partial<Record<ResourceName, number>> {
  const highest: Partial<Record<ResourceName, number>> = {};
  for (const broker of brokers) {
    const own = { ...sources, capacities: capacitiesOf(broker) };
    for (const load of fullestLoads(broker, steps)) {
      ratiosOf(load, own).forEach(({ kind, value }) => (highest[kind] = Math.max(highest[kind] ?? 0, value)));
    }
  }
  return highest;
}
