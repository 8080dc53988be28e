/** The arithmetic of load that passes from one broker to another. */
import { FLOWS, HOLDINGS, type Load, type LoadMeasure, MEASURES, type Movement } from '../../capacity/load';
import { type Deposit, directoryOf, liesAlike, withDeposits } from './directories';
import { holdingOf } from './holdings';
import { type Broker, countFollowers, type FollowerRead, type Partitions, type Placement, type Range } from './model';

type IsRunning = (id: number) => boolean;

type Shares = Record<Movement, number>;

/** So much of some load. */
export type Part = [load: Range<Load>, shares: Shares];

/** `held` is the share of what stays with a broker's replicas. */
export const sharesOf = (share: number, held = 0): Shares => ({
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
export function gainsOf(parts: readonly Part[]): Range<Gain[]> {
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
export function withGains(broker: Broker, gains: Range<Gain[]>, areOfBrokers = true): Broker {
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
export class Transfers {
  private readonly byReceiver = new Map<number | null, Map<number, Shares>>();
  private readonly deposits = new Map<number | null, Deposit[]>();

  constructor(private readonly partitions: Partitions) {}

  private of(receiver: number, origin: number): Shares {
    const origins = this.byReceiver.get(receiver) ?? this.byReceiver.set(receiver, new Map()).get(receiver)!;
    return origins.get(origin) ?? origins.set(origin, sharesOf(0)).get(origin)!;
  }

  private addPartition(index: number, leader: number, followers: number, factor: number): void {
    const { all, shares } = this.partitions;
    const total = this.of(leader, all[index]!.leader);
    for (const flow of FLOWS) {
      total[flow] += factor * shares[flow][index]! * (flow === 'replication' ? followers : 1);
    }
  }

  private addReplica(index: number, placement: Placement, holder: number, sign: 1 | -1): void {
    const held = holdingOf(this.partitions, index, holder);
    const { sizeBytes } = this.partitions.all[index]!;
    if (held) {
      const total = this.of(holder, held.origin);
      // A share of what a volume holds would take other programs' files along, so a known size counts as it is.
      const shares = sizeBytes === null ? held.shares : { ...held.shares, size: 0 };
      HOLDINGS.forEach((holding) => (total[holding] += sign * shares[holding]));
    }
    if (sizeBytes) {
      const deposits = this.deposits.get(holder) ?? this.deposits.set(holder, []).get(holder)!;
      deposits.push({ path: directoryOf(this.partitions, index, placement, holder), bytes: sign * sizeBytes });
    }
  }

  private addReads({ servedBy, share }: FollowerRead, server: number, sign: 1 | -1): void {
    this.of(server, servedBy).reads += sign * share;
  }

  /** A partition takes its traffic along to its new leader, and its bytes to its new brokers and log directories. */
  addMove(index: number, before: Placement, after: Placement, wasRunning: IsRunning, isRunning = wasRunning): void {
    this.addPartition(index, before.leader, countFollowers(before, wasRunning), -1);
    this.addPartition(index, after.leader, countFollowers(after, isRunning), 1);
    if (before.replicas !== after.replicas || before.directories !== after.directories) {
      const stays = (id: number) => liesAlike(this.partitions, index, before, after, id);
      before.replicas.forEach((id) => stays(id) || this.addReplica(index, before, id, -1));
      after.replicas.forEach((id) => stays(id) || this.addReplica(index, after, id, 1));
    }
    for (const read of this.partitions.followerReads.get(index) ?? []) {
      // Readers stay with their follower while it is in sync, and otherwise fall back to the leader.
      const serverIn = ({ isr, leader }: Placement) => (isr.includes(read.servedBy) ? read.servedBy : leader);
      this.addReads(read, serverIn(before), -1);
      this.addReads(read, serverIn(after), 1);
    }
  }

  /** So much less of a partition's traffic. Its writes count as shares of its measured leader's load here. */
  addCut(index: number, placement: Placement, share: number, isRunning: IsRunning): void {
    const { all, shares } = this.partitions;
    this.addPartition(index, placement.leader, countFollowers(placement, isRunning), -share);
    placement.replicas.forEach((id) => (this.of(id, all[index]!.leader).writes -= share * shares.bytes[index]!));
  }

  /** The ids of the brokers that may have changed. */
  get touched(): Iterable<number | null> {
    return this.byReceiver.keys();
  }

  /** The shares hold under any load, so `measured` may be that of another time. */
  applyTo(broker: Broker, measured = this.partitions.measured): Broker {
    const origins = this.byReceiver.get(broker.id);
    if (!origins) {
      return broker;
    }
    const parts = [...origins].flatMap(([origin, shares]): Part[] => {
      const load = measured.get(origin);
      return load ? [[load, shares]] : [];
    });
    const [changed, deposits] = [withGains(broker, gainsOf(parts)), this.deposits.get(broker.id)];
    return deposits ? withDeposits(changed, deposits) : changed;
  }
}
