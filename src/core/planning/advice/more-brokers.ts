/** How many brokers to add, found by adding them to the model and moving load onto them. */
import { groupBy, minBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { loadOf } from '../../capacity/load';
import { apply } from '../../cluster/model/apply';
import { evaluate, type Evaluation } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import { kindsOf, lineOf, overLine, usesOf } from './outlook';
import { MOVABLE } from './search/weights';

export interface Addition {
  /** One for each broker. */
  racks: Array<string | null>;
  after: Evaluation;
}

const MOST_TRIES = 6;
/** Beyond this, the count is for `plan` to give. */
const MOST_ADDED = 1000;

/** Each goes to the smallest rack. Racks of one size keep one size, as in `plan`, or one's loss would be the worse. */
export function racksFor({ brokers }: ClusterModel, count: number, leaving: number | null): Array<string | null> {
  const racks = [...groupBy(brokers, ({ rack }) => rack)].map(([rack, all]) => ({
    rack,
    size: all.filter(({ id }) => leaving === null || id !== leaving).length,
  }));
  const isEven = () => racks.every(({ size }) => size === racks[0]!.size);
  const [wasEven, added] = [isEven(), [] as Array<string | null>];
  while (added.length < count || (wasEven && !isEven())) {
    const smallest = minBy(racks, ({ size }) => size)!;
    smallest.size++;
    added.push(smallest.rack);
  }
  return added;
}

/** Their ids are made up, and stand in no file. */
export function withBrokers(model: ClusterModel, racks: Addition['racks']): Steps<ClusterModel> {
  const { all = [], incomplete = [] } = model.partitions ?? {};
  const known = [...model.brokers.map(({ id }) => id ?? 0), ...new Set(incomplete.flatMap((at) => all[at]!.replicas))];
  const firstId = Math.max(model.brokers.length, ...known) + 1;
  return apply(model, { kind: 'add-brokers', brokers: racks.map((rack, at) => ({ id: firstId + at, rack })) });
}

/** Without the partitions, all that can be said is how it would be with the load spread evenly. */
export function* spreadEvenly(model: ClusterModel): Steps<Evaluation> {
  const load = loadOf((measure) => sum(model.brokers.map((broker) => broker.load.most[measure] ?? NaN)));
  const emptied = yield* apply(model, { kind: 'scale-load', factors: loadOf(() => 0) });
  return evaluate(yield* apply(emptied, { kind: 'add-traffic', load }));
}

/** The fewest with which the most is relieved. Null if more brokers relieve none. `fill` moves load onto those added. */
export function* findAddition(
  now: Evaluation,
  leaving: number | null,
  fill: (racks: Addition['racks']) => Steps<Evaluation>,
): Steps<Addition | null> {
  const excessOf = (evaluation: Evaluation) =>
    sum(overLine(evaluation, MOVABLE).map(({ value }) => value - lineOf(now)));
  const staying = now.brokers.filter(({ broker }) => leaving === null || broker.id !== leaving).length;
  const needed = kindsOf(overLine(now, MOVABLE)).map((kind) =>
    Math.ceil(sum(usesOf(now, [kind]).map(({ value }) => value)) / lineOf(now)),
  );
  let count = Math.max(1, Math.max(0, ...needed) - staying);
  let [best, leastOver, lastExcess]: [Addition | null, number, number] = [
    null,
    overLine(now, MOVABLE).length,
    excessOf(now),
  ];
  for (let tries = 0; tries < MOST_TRIES && leastOver > 0 && count <= MOST_ADDED; tries++) {
    const racks = racksFor(now.model, count, leaving);
    const after = yield* fill(racks);
    const over = overLine(after, MOVABLE).length;
    if (over < leastOver) {
      [best, leastOver] = [{ racks, after }, over];
    } else if (excessOf(after) > lastExcess - 0.001) {
      break;
    }
    lastExcess = excessOf(after);
    count = racks.length + Math.ceil((staying + racks.length) / 40);
  }
  return best;
}
