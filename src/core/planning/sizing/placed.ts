/** A count assumes even load. Here the plan is tried on the brokers that are there, with the load lying as it does. */
import type { Problem } from '../../base/failure';
import { maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { type Load, loadOf } from '../../capacity/load';
import type { Ratio } from '../../capacity/ratio';
import { doubtsOfHistory, provenShareOf } from '../../cluster/loss/proven';
import { apply } from '../../cluster/model/apply';
import { evaluate, type Evaluation } from '../../cluster/model/evaluate';
import { type ClusterModel, nameOf, standingEstimate } from '../../cluster/model/model';
import { asPlanned, isCounted } from './even';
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
export interface Placed extends Record<'whole' | 'withoutBroker' | 'withoutRack', Fullest[]> {
  /** Under an estimate: the highest share of what is proven on any survivor of one broker's loss. */
  provenRatio: number | null;
  /** What the cluster's history has against that loss. */
  doubts: Problem[];
}

function fullestIn({ brokers, model }: Evaluation, earlier: readonly Fullest[] = []): Fullest[] {
  const byKind = new Map(earlier.map((fullest) => [fullest.ratio.kind, fullest]));
  for (const { broker, ratios } of brokers) {
    for (const ratio of ratios.most.filter(isCounted)) {
      if (ratio.value > (byKind.get(ratio.kind)?.ratio.value ?? -1)) {
        const leastValue = ratios.least.find(({ kind }) => kind === ratio.kind)?.value ?? 0;
        byKind.set(ratio.kind, { broker: nameOf(broker), ratio: asPlanned(ratio, model), leastValue });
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

function* worstOf(model: ClusterModel, losses: ReadonlyArray<readonly string[]>) {
  const estimate = standingEstimate(model);
  let [fullest, doubts, provenRatio]: [Fullest[], Problem[], number] = [[], [], 0];
  for (const keys of losses) {
    const after = evaluate(yield* apply(model, { kind: 'lose-brokers', keys }));
    const shares = estimate ? after.brokers.map(({ broker }) => provenShareOf(estimate, broker.load.most)?.value) : [];
    const highest = Math.max(0, ...shares.map((share) => share ?? Infinity));
    fullest = fullestIn(after, fullest);
    doubts = highest > provenRatio || doubts.length === 0 ? doubtsOfHistory(after) : doubts;
    provenRatio = Math.max(provenRatio, highest);
    yield;
  }
  return { fullest, doubts, provenRatio: estimate && provenRatio < Infinity ? provenRatio : null };
}

/** `now` is what the model's brokers carry together. */
export function* tryInPlace(present: ClusterModel, now: Load, planned: PlannedLoad): Steps<Placed> {
  const model = yield* withPlan(present, now, planned);
  const racks = new Set(model.brokers.flatMap(({ rack }) => rack ?? []));
  const keysIn = (rack: string) => model.brokers.filter((broker) => broker.rack === rack).map(({ key }) => key);
  const singles = model.brokers.map(({ key }) => [key]);
  const { fullest: withoutBroker, ...ofHistory } = yield* worstOf(model, singles);
  const { fullest: withoutRack } = yield* worstOf(model, racks.size > 1 ? [...racks].map(keysIn) : []);
  return { whole: fullestIn(evaluate(model)), withoutBroker, withoutRack, ...ofHistory };
}

export const fullestOfAll = (all: readonly Fullest[]) => maxBy(all, ({ ratio }) => ratio.value);
