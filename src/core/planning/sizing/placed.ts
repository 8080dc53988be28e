/** A count assumes even load. Here the plan is tried on the brokers that are there, with the load lying as it does. */
import { maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { type Load, loadOf } from '../../capacity/load';
import type { Ratio } from '../../capacity/ratio';
import { apply } from '../../cluster/model/apply';
import { evaluate } from '../../cluster/model/evaluate';
import { type ClusterModel, nameOf } from '../../cluster/model/model';
import { isCounted } from './even';
import type { PlannedLoad } from './planned-load';

/** How a trickle is spread says little about a flood, so what lies beyond this multiple of the present spreads evenly. */
const MOST_SCALING = 10;

export interface Fullest {
  broker: string;
  ratio: Ratio;
  /** What it is at least, where it is not known which metrics are which broker's. */
  leastValue: number;
}

/** The fullest broker in each resource: as it is, after the worst loss of one broker, and after that of a rack. */
export type Placed = Record<'whole' | 'withoutBroker' | 'withoutRack', Fullest[]>;

function fullestIn(model: ClusterModel, earlier: readonly Fullest[] = []): Fullest[] {
  const byKind = new Map(earlier.map((fullest) => [fullest.ratio.kind, fullest]));
  for (const { broker, ratios } of evaluate(model).brokers) {
    for (const ratio of ratios.most.filter(isCounted)) {
      if (ratio.value > (byKind.get(ratio.kind)?.ratio.value ?? -1)) {
        const leastValue = ratios.least.find(({ kind }) => kind === ratio.kind)?.value ?? 0;
        byKind.set(ratio.kind, { broker: nameOf(broker), ratio, leastValue });
      }
    }
  }
  return [...byKind.values()];
}

/** The brokers that run carry all of it. What a broker does not show stays unknown on it. */
function* withPlan(model: ClusterModel, now: Load, { own, total }: PlannedLoad): Steps<ClusterModel> {
  const factors = loadOf((measure) => Math.min((own[measure] ?? NaN) / (now[measure] ?? NaN), MOST_SCALING));
  const scaled = yield* apply(model, { kind: 'scale-load', factors });
  const rest = loadOf((measure) =>
    Math.max(0, (total[measure] ?? NaN) - (now[measure] ?? 0) * (factors[measure] ?? 1)),
  );
  return yield* apply(scaled, { kind: 'add-traffic', load: rest });
}

function* worstOf(model: ClusterModel, losses: ReadonlyArray<readonly string[]>): Steps<Fullest[]> {
  let worst: Fullest[] = [];
  for (const keys of losses) {
    worst = fullestIn(yield* apply(model, { kind: 'lose-brokers', keys }), worst);
    yield;
  }
  return worst;
}

/** `now` is what the model's brokers carry together. */
export function* tryInPlace(present: ClusterModel, now: Load, planned: PlannedLoad): Steps<Placed> {
  const model = yield* withPlan(present, now, planned);
  const racks = new Set(model.brokers.flatMap(({ rack }) => rack ?? []));
  const keysIn = (rack: string) => model.brokers.filter((broker) => broker.rack === rack).map(({ key }) => key);
  return {
    whole: fullestIn(model),
    withoutBroker: yield* worstOf(
      model,
      model.brokers.map(({ key }) => [key]),
    ),
    withoutRack: yield* worstOf(model, racks.size > 1 ? [...racks].map(keysIn) : []),
  };
}

export const fullestOfAll = (all: readonly Fullest[]) => maxBy(all, ({ ratio }) => ratio.value);
