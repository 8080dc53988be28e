import { forEachInSteps, type Steps } from '../../base/steps';
import { smallestCapacities } from '../../capacity/hardware';
import { type Load, loadOf } from '../../capacity/load';
import { wholeCapacitiesOf } from './directories';
import {
  type Broker,
  type ClusterModel,
  mapRange,
  type Partitions,
  type Placement,
  placementOf,
  placeWithout,
  type Range,
} from './model';
import { holdToQuota, type Quota } from './quota';
import { gainsOf, type Part, sharesOf, Transfers, withGains } from './transfers';

/** A partition is its index in the model's `partitions.all`. */
export type Change =
  | { kind: 'lose-brokers'; keys: readonly string[] }
  /** They are empty, and as small as the smallest that is there. */
  | { kind: 'add-brokers'; brokers: ReadonlyArray<{ id: number; rack: string | null }> }
  /** The new leader must be in sync. */
  | { kind: 'move-leaders'; moves: ReadonlyArray<{ partition: number; leader: number }> }
  /** As it is once the copying has ended and the first replica has been elected. */
  | { kind: 'move-replicas'; moves: ReadonlyArray<{ partition: number } & Pick<Placement, 'replicas' | 'directories'>> }
  /** Between the disks of the brokers that hold them. Leaders stay. */
  | { kind: 'move-directories'; moves: ReadonlyArray<{ partition: number } & Pick<Placement, 'directories'>> }
  /** It holds on each broker for the leaders as they are, so it comes after any move. */
  | ({ kind: 'quota' } & Quota)
  /** For the whole cluster, and spread evenly. A measure that it lacks becomes unknown. */
  | { kind: 'add-traffic'; load: Load }
  /** The same cluster at another time: each measure is so many times as high on every broker, as if measured so. */
  | { kind: 'scale-load'; factors: Load };

const idsOf = (brokers: readonly Broker[]) => {
  const ids = new Set(brokers.map(({ id }) => id));
  return (id: number) => ids.has(id);
};

/** Each partition takes its traffic along to its new leader. It costs only as much as the partitions that move. */
function* place(
  model: ClusterModel,
  placements: ReadonlyMap<number, Placement>,
  isRunning = idsOf(model.brokers),
  transfers = model.partitions && new Transfers(model.partitions),
): Steps<ClusterModel> {
  const { partitions, brokers } = model;
  if (!partitions || !transfers) {
    throw new RangeError('A model without partitions has none to move.');
  }
  const wasRunning = idsOf(brokers);
  yield* forEachInSteps(placements, ([index, after]) =>
    transfers.addMove(index, placementOf(partitions, index), after, wasRunning, isRunning),
  );
  const moved = partitions.moved.size > 0 ? new Map([...partitions.moved, ...placements]) : placements;
  return {
    ...model,
    brokers: brokers.map((broker) => transfers.applyTo(broker)),
    partitions: { ...partitions, moved },
  };
}

/** A lost broker's replicas stay behind. New traffic brings its own. */
function spread(brokers: readonly Broker[], loads: ReadonlyArray<Range<Load>>, isNew = false): Broker[] {
  const shares = sharesOf(1 / brokers.length, isNew ? 1 / brokers.length : 0);
  const gains = gainsOf(loads.map((load): Part => [load, shares]));
  return brokers.map((broker) => withGains(broker, gains, !isNew));
}

function* failOver(
  model: ClusterModel,
  partitions: Partitions,
  isLost: (broker: Broker) => boolean,
  transfers: Transfers | null,
): Steps<ClusterModel> {
  const isRunning = idsOf(model.brokers.filter((broker) => !isLost(broker)));
  const hosted = model.brokers.filter(isLost).map(({ id }) => partitions.hostedBy.get(id ?? -1) ?? []);
  const placements = new Map<number, Placement>();
  for (const indexes of [...hosted, partitions.moved.keys()]) {
    yield* forEachInSteps(indexes, (index) =>
      placements.set(index, placeWithout(placementOf(partitions, index), isRunning)),
    );
  }
  return yield* place(model, placements, isRunning, transfers);
}

/** Whatever no partition takes along spreads evenly over the survivors. Without partitions, that is all of it. */
function withoutBrokers(model: ClusterModel, keys: readonly string[]): ClusterModel {
  const isLost = ({ key }: { key: string }) => keys.includes(key);
  const survivors = model.brokers.filter((broker) => !isLost(broker));
  const leftOver = model.brokers.filter(isLost).map(({ load }) => load);
  const voters = model.quorum?.voters.map((voter) => (isLost(voter) ? { ...voter, isCaughtUp: false } : voter));
  return { ...model, brokers: spread(survivors, leftOver), quorum: voters ? { voters } : null };
}

/** The same loss of the same cluster under other loads. It visits no partition, and so tells only brokers and quorum. */
export type LoseAgain = (other: ClusterModel) => Pick<ClusterModel, 'brokers' | 'quorum'>;

function loseAgainBy(transfers: Transfers | null, keys: readonly string[]): LoseAgain {
  return (other) => {
    const moved = other.brokers.map((broker) => transfers?.applyTo(broker, other.partitions?.measured) ?? broker);
    const { brokers, quorum } = withoutBrokers({ ...other, brokers: moved }, keys);
    return { brokers, quorum };
  };
}

export function* loseBrokers(
  model: ClusterModel,
  keys: readonly string[],
): Steps<{ model: ClusterModel; again: LoseAgain }> {
  const { partitions } = model;
  const transfers = partitions && new Transfers(partitions);
  const after = partitions ? yield* failOver(model, partitions, ({ key }) => keys.includes(key), transfers) : model;
  return { model: withoutBrokers(after, keys), again: loseAgainBy(transfers, keys) };
}

function moveLeader({ partitions }: ClusterModel, partition: number, leader: number): Placement {
  const before = partitions?.all[partition] && placementOf(partitions, partition);
  if (!before?.isr.includes(leader)) {
    throw new RangeError(`Broker ${leader} is not an in-sync replica of partition ${partition}.`);
  }
  return { replicas: before.replicas, isr: before.isr, leader, directories: before.directories };
}

function scaleLoads(model: ClusterModel, factors: Load): ClusterModel {
  const scale = (range: Range<Load>) =>
    mapRange(range, (load) => loadOf((measure) => (load[measure] ?? NaN) * (factors[measure] ?? 1)));
  const { brokers, partitions, meanUtilization } = model;
  return {
    ...model,
    brokers: brokers.map((broker) => ({ ...broker, load: scale(broker.load), measured: scale(broker.measured) })),
    partitions: partitions && {
      ...partitions,
      measured: new Map([...partitions.measured].map(([id, load]) => [id, scale(load)])),
    },
    meanUtilization: meanUtilization && meanUtilization * (factors.bytesIn ?? 1),
  };
}

export function* apply(model: ClusterModel, change: Change): Steps<ClusterModel> {
  switch (change.kind) {
    case 'lose-brokers':
      return (yield* loseBrokers(model, change.keys)).model;
    case 'add-brokers': {
      const none = loadOf(() => 0);
      const load = { least: none, most: none };
      const capacities = smallestCapacities(model.brokers.map(wholeCapacitiesOf));
      const added = change.brokers.map(({ id, rack }) => ({
        key: String(id),
        id,
        rack,
        metrics: [],
        load,
        measured: load,
        capacities,
        volumes: [],
      }));
      return { ...model, brokers: [...model.brokers, ...added] };
    }
    case 'move-leaders':
      return yield* place(
        model,
        new Map(change.moves.map(({ partition, leader }) => [partition, moveLeader(model, partition, leader)])),
      );
    case 'move-replicas': {
      const isRunning = idsOf(model.brokers);
      const placements = change.moves.map(({ partition, replicas, directories }): [number, Placement] => [
        partition,
        placeWithout({ replicas, isr: replicas, leader: replicas[0] ?? -1, directories }, isRunning),
      ]);
      return yield* place(model, new Map(placements));
    }
    case 'move-directories': {
      const placements = change.moves.map(({ partition, directories }): [number, Placement] => {
        const { leader, replicas, isr } = placementOf(model.partitions!, partition);
        return [partition, { leader, replicas, isr, directories }];
      });
      return yield* place(model, new Map(placements));
    }
    case 'quota':
      return yield* holdToQuota(model, change);
    case 'scale-load':
      return scaleLoads(model, change.factors);
    case 'add-traffic':
      return { ...model, brokers: spread(model.brokers, [{ least: change.load, most: change.load }], true) };
  }
}
