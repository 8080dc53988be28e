import { forEachInSteps, type Steps } from '../../base/steps';
import { smallestCapacities } from '../../capacity/hardware';
import { FLOWS, HOLDINGS, type Load, type LoadMeasure, loadOf, MEASURES, type Movement } from '../../capacity/load';
import { holdingOf } from './holdings';
import {
  type Broker,
  type ClusterModel,
  countFollowers,
  type FollowerRead,
  mapRange,
  type Partitions,
  type Placement,
  placementOf,
  placeWithout,
  type Range,
} from './model';

/** A partition is its index in the model's `partitions.all`. */
export type Change =
  | { kind: 'lose-brokers'; keys: readonly string[] }
  /** They are empty, and as small as the smallest that is there. */
  | { kind: 'add-brokers'; brokers: ReadonlyArray<{ id: number; rack: string | null }> }
  /** The new leader must be in sync. */
  | { kind: 'move-leaders'; moves: ReadonlyArray<{ partition: number; leader: number }> }
  /** As it is once the copying has ended and the first replica has been elected. */
  | { kind: 'move-replicas'; moves: ReadonlyArray<{ partition: number; replicas: readonly number[] }> }
  /** For the whole cluster, and spread evenly. A measure that it lacks becomes unknown. */
  | { kind: 'add-traffic'; load: Load }
  /** The same cluster at another time: each measure is so many times as high on every broker, as if measured so. */
  | { kind: 'scale-load'; factors: Load };

type Shares = Record<Movement, number>;

/** So much of some load. */
type Part = [load: Range<Load>, shares: Shares];

/** `held` is the share of what stays with a broker's replicas. */
const sharesOf = (share: number, held = 0): Shares => ({
  messages: share,
  bytes: share,
  reads: share,
  replication: share,
  spreads: share,
  writes: held,
  size: held,
  replicas: held,
  stays: 0,
});

/** What some parts add to one measure. `unknownShare` is the sum of the shares of those that lack it. */
interface Gain {
  measure: LoadMeasure;
  known: number;
  unknownShare: number | null;
  isRequired: boolean;
}

/** Only the measures that change. Every survivor of a loss gets the same, so it is worked out once. */
function gainsOf(parts: readonly Part[]): Range<Gain[]> {
  const gainsAt = (end: keyof Range<Load>) => {
    const gains: Gain[] = [];
    for (const { measure, movement, isRequired } of MEASURES) {
      const gain: Gain = { measure, known: 0, unknownShare: null, isRequired };
      for (const [load, shares] of parts) {
        const share = shares[movement];
        const value = share === 0 ? 0 : load[end][measure];
        if (value === undefined) {
          gain.unknownShare = (gain.unknownShare ?? 0) + share;
        } else {
          gain.known += share * value;
        }
      }
      if (gain.known !== 0 || gain.unknownShare !== null) {
        gains.push(gain);
      }
    }
    return gains;
  };
  const most = gainsAt('most');
  return { least: parts.every(([load]) => load.least === load.most) ? most : gainsAt('least'), most };
}

/**
 * A measure that a part lacks becomes unknown. But where the part is a broker's, the receiver's own stands in, unless a
 * yes needs that measure anyway: one host without series must not hide what all the others are short of.
 */
function withGains(broker: Broker, gains: Range<Gain[]>, areOfBrokers = true): Broker {
  const sumAt = (end: keyof Range<Load>) => {
    const total = { ...broker.load[end] };
    for (const { measure, known, unknownShare, isRequired } of gains[end]) {
      const before = total[measure];
      if (before !== undefined) {
        let value = before + known;
        if (unknownShare !== null) {
          value += unknownShare * (areOfBrokers && !isRequired ? (broker.measured[end][measure] ?? NaN) : NaN);
        }
        // Taking away all of a load leaves a rounding error of either sign.
        total[measure] = value < Infinity ? Math.max(0, value) : undefined;
      }
    }
    return total;
  };
  const most = sumAt('most');
  const isExact = broker.load.least === broker.load.most && gains.least === gains.most;
  return { ...broker, load: { least: isExact ? most : sumAt('least'), most } };
}

/** What each broker gains, or with a minus gives up, as shares of what each was measured to carry. */
class Transfers {
  private readonly byReceiver = new Map<number | null, Map<number, Shares>>();

  constructor(private readonly partitions: Partitions) {}

  private of(receiver: number, origin: number): Shares {
    const origins = this.byReceiver.get(receiver) ?? this.byReceiver.set(receiver, new Map()).get(receiver)!;
    return origins.get(origin) ?? origins.set(origin, sharesOf(0)).get(origin)!;
  }

  addPartition(index: number, leader: number, followers: number, sign: 1 | -1): void {
    const { all, shares } = this.partitions;
    const total = this.of(leader, all[index]!.leader);
    for (const flow of FLOWS) {
      total[flow] += sign * shares[flow][index]! * (flow === 'replication' ? followers : 1);
    }
  }

  addReplica(index: number, holder: number, sign: 1 | -1): void {
    const held = holdingOf(this.partitions, index, holder);
    if (held) {
      const total = this.of(holder, held.origin);
      HOLDINGS.forEach((holding) => (total[holding] += sign * held.shares[holding]));
    }
  }

  addReads({ servedBy, share }: FollowerRead, server: number, sign: 1 | -1): void {
    this.of(server, servedBy).reads += sign * share;
  }

  applyTo(broker: Broker): Broker {
    const origins = this.byReceiver.get(broker.id);
    if (!origins) {
      return broker;
    }
    const parts = [...origins].flatMap(([origin, shares]): Part[] => {
      const load = this.partitions.measured.get(origin);
      return load ? [[load, shares]] : [];
    });
    return withGains(broker, gainsOf(parts));
  }
}

const idsOf = (brokers: readonly Broker[]) => {
  const ids = new Set(brokers.map(({ id }) => id));
  return (id: number) => ids.has(id);
};

/** Each partition takes its traffic along to its new leader. It costs only as much as the partitions that move. */
function* place(
  model: ClusterModel,
  placements: ReadonlyMap<number, Placement>,
  isRunning = idsOf(model.brokers),
): Steps<ClusterModel> {
  const { partitions, brokers } = model;
  if (!partitions) {
    throw new RangeError('A model without partitions has none to move.');
  }
  const wasRunning = idsOf(brokers);
  const transfers = new Transfers(partitions);
  yield* forEachInSteps(placements, ([index, after]) => {
    const before = placementOf(partitions, index);
    transfers.addPartition(index, before.leader, countFollowers(before, wasRunning), -1);
    transfers.addPartition(index, after.leader, countFollowers(after, isRunning), 1);
    if (before.replicas !== after.replicas) {
      before.replicas.forEach((id) => after.replicas.includes(id) || transfers.addReplica(index, id, -1));
      after.replicas.forEach((id) => before.replicas.includes(id) || transfers.addReplica(index, id, 1));
    }
    for (const read of partitions.followerReads.get(index) ?? []) {
      // Readers stay with their follower while it is in sync, and otherwise fall back to the leader.
      const serverIn = ({ isr, leader }: Placement) => (isr.includes(read.servedBy) ? read.servedBy : leader);
      transfers.addReads(read, serverIn(before), -1);
      transfers.addReads(read, serverIn(after), 1);
    }
  });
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
): Steps<ClusterModel> {
  const isRunning = idsOf(model.brokers.filter((broker) => !isLost(broker)));
  const hosted = model.brokers.filter(isLost).map(({ id }) => partitions.hostedBy.get(id ?? -1) ?? []);
  const placements = new Map<number, Placement>();
  for (const indexes of [...hosted, partitions.moved.keys()]) {
    yield* forEachInSteps(indexes, (index) =>
      placements.set(index, placeWithout(placementOf(partitions, index), isRunning)),
    );
  }
  return yield* place(model, placements, isRunning);
}

/** Whatever no partition takes along spreads evenly over the survivors. Without partitions, that is all of it. */
function* loseBrokers(model: ClusterModel, keys: readonly string[]): Steps<ClusterModel> {
  const isLost = ({ key }: { key: string }) => keys.includes(key);
  const after = model.partitions ? yield* failOver(model, model.partitions, isLost) : model;
  const survivors = after.brokers.filter((broker) => !isLost(broker));
  const leftOver = after.brokers.filter(isLost).map(({ load }) => load);
  const voters = model.quorum?.voters.map((voter) => (isLost(voter) ? { ...voter, isCaughtUp: false } : voter));
  return { ...after, brokers: spread(survivors, leftOver), quorum: voters ? { voters } : null };
}

function moveLeader({ partitions }: ClusterModel, partition: number, leader: number): Placement {
  const before = partitions?.all[partition] && placementOf(partitions, partition);
  if (!before?.isr.includes(leader)) {
    throw new RangeError(`Broker ${leader} is not an in-sync replica of partition ${partition}.`);
  }
  return { replicas: before.replicas, isr: before.isr, leader };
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
      return yield* loseBrokers(model, change.keys);
    case 'add-brokers': {
      const none = loadOf(() => 0);
      const load = { least: none, most: none };
      const capacities = smallestCapacities(model.brokers.map((broker) => broker.capacities));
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
      const placed = (replicas: readonly number[]) =>
        placeWithout({ replicas, isr: replicas, leader: replicas[0] ?? -1 }, isRunning);
      return yield* place(model, new Map(change.moves.map(({ partition, replicas }) => [partition, placed(replicas)])));
    }
    case 'scale-load':
      return scaleLoads(model, change.factors);
    case 'add-traffic':
      return { ...model, brokers: spread(model.brokers, [{ least: change.load, most: change.load }], true) };
  }
}
