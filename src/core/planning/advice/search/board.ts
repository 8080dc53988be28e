/**
 * A working copy of a model, on which moves are tried one at a time. It uses the model's own arithmetic, but a move
 * costs only as much as the brokers that it touches.
 */
import { maxBy, sum } from '../../../base/statistics';
import { fullnessOf } from '../../../capacity/hardware';
import type { ResourceName } from '../../../capacity/resources';
import { headroomRatio } from '../../../capacity/utilization';
import { directoryOf, volumeOf } from '../../../cluster/model/directories';
import { evaluateBroker } from '../../../cluster/model/evaluate';
import type { Broker, ClusterModel, Partitions, Placement } from '../../../cluster/model/model';
import { Transfers } from '../../../cluster/model/transfers';
import { isCounted } from '../../sizing/even';
import { MOVABLE, OF_LEADERS, Weights } from './weights';

export interface Rules {
  /** The resources that leaders are evened by. Any other counts once it is over the line. */
  evened: readonly ResourceName[];
  /** The ids of the brokers that get nothing. */
  closed: ReadonlySet<number>;
  /** False while Kafka's tool would refuse a reassignment. Leaders can then only go back to their first replicas. */
  mayReorder: boolean;
  /** The partitions that stay where they are. */
  pinned?: ReadonlySet<number>;
}

/** One resource of one broker. */
export interface Pressure {
  kind: ResourceName;
  value: number;
}

/** A broker on the board. */
export interface Seat {
  id: number;
  broker: Broker;
  ratios: Partial<Record<ResourceName, number>>;
  /** The fullest of the resources that leaders are evened by, and of all that moves can relieve. */
  level: Pressure;
  worst: Pressure;
}

/** A partition's placement, with the brokers that it touches as they would then be. */
export interface Trial {
  index: number;
  placement: Placement;
  seats: Seat[];
}

/** Looking at this many partitions costs about as much as one trial. */
const SCANS_A_TRIAL = 100;

export class Board {
  readonly seats = new Map<number, Seat>();
  readonly partitions: Partitions;
  readonly weights: Weights;
  readonly line: number;
  /** The work done so far, in trials. Searches end by this and not by a clock, so that one cluster gets one answer. */
  effort = 0;
  private readonly placements: Placement[];
  /** Theirs again, in one block of memory, since searches go through them many times. */
  private readonly leaders: Int32Array;
  /** By broker id: the partitions that have come to it since they were measured. */
  private readonly gained = new Map<number, Set<number>>();
  /** As the board began. */
  private readonly first: readonly Placement[];
  /** By broker id: the bytes of the replicas that have left it since. */
  private readonly left = new Map<number, number>();
  private readonly isRunning = (id: number) => this.seats.has(id);

  constructor(
    readonly model: ClusterModel,
    readonly rules: Rules,
  ) {
    this.partitions = model.partitions!;
    this.weights = new Weights(model);
    this.line = headroomRatio(model.thresholds);
    this.placements = [...this.partitions.all];
    this.leaders = new Int32Array(this.placements.map(({ leader }) => leader));
    model.brokers.forEach((broker) => this.seats.set(broker.id!, this.seatOf(broker)));
    this.first = this.placements.map((placement, index) => this.partitions.moved.get(index) ?? placement);
    this.partitions.moved.forEach((placement, index) => this.commit({ index, placement, seats: [] }));
    this.left.clear();
  }

  seat(id: number): Seat {
    return this.seats.get(id)!;
  }

  /** The brokers that may be given load. */
  get open(): Seat[] {
    return [...this.seats.values()].filter(({ id }) => this.isOpen(id));
  }

  isOpen(id: number): boolean {
    return this.seats.has(id) && !this.rules.closed.has(id);
  }

  /** Over the brokers that may be given load. */
  meanOf(valueOf: (seat: Seat) => number): number {
    const { open } = this;
    return sum(open.map(valueOf)) / open.length;
  }

  placementOf(index: number): Placement {
    return this.placements[index]!;
  }

  /** Kafka's tool refuses a list that names a broker which is down, and one that lags must not be counted on. */
  mayReassign(index: number): boolean {
    const { isr, replicas } = this.placementOf(index);
    return this.rules.mayReorder && isr.length === replicas.length;
  }

  /** The partitions that may move, of those that count toward this broker's ratio. */
  bearingOn(seat: Seat, kind: ResourceName): number[] {
    const hosted = (this.partitions.hostedBy.get(seat.id) ?? []).concat([...(this.gained.get(seat.id) ?? [])]);
    this.effort += hosted.length / SCANS_A_TRIAL;
    const bearing = hosted.filter(this.bearsOn(seat, kind));
    return this.rules.pinned ? bearing.filter((index) => !this.rules.pinned!.has(index)) : bearing;
  }

  /** Whether a partition counts toward this broker's ratio. Of several disks, only the fullest does. */
  bearsOn({ id, broker: { volumes } }: Seat, kind: ResourceName): (index: number) => boolean {
    if (OF_LEADERS.includes(kind)) {
      return (index) => this.leaders[index] === id;
    }
    const fullest = kind === 'disk-space' && volumes.length > 1 && maxBy(volumes, fullnessOf);
    return (index) => {
      const placement = this.placements[index]!;
      const path = fullest && directoryOf(this.partitions, index, placement, id);
      return placement.replicas.includes(id) && (!path || volumeOf(path, volumes) === fullest);
    };
  }

  /** About how much a partition adds to this broker's ratio. */
  weigher({ broker }: Seat, kind: ResourceName): (index: number) => number {
    const capacity = this.weights.capacityOf(kind, broker);
    const useOf = this.weights.usesOf(kind);
    return (index) => useOf(index) / capacity;
  }

  /** Kafka drops an old replica only once the new one is whole, so for a while a disk holds what comes and what goes. */
  holdsMeanwhile({ id, broker, ratios }: Seat, index: number): boolean {
    const fullness = broker.volumes.length > 1 ? Math.min(...broker.volumes.map(fullnessOf)) : ratios['disk-space'];
    if (fullness === undefined || this.first[index]!.replicas.includes(id)) {
      return true;
    }
    const bytes = (this.left.get(id) ?? 0) + (this.partitions.all[index]!.sizeBytes ?? 0);
    return fullness + bytes / this.weights.capacityOf('disk-space', broker) <= this.model.thresholds.nearLimitRatio;
  }

  /** It changes nothing. */
  try(index: number, placement: Placement): Trial {
    this.effort++;
    const transfers = new Transfers(this.partitions);
    transfers.addMove(index, this.placements[index]!, placement, this.isRunning);
    const touched = [...transfers.touched].flatMap((id) => this.seats.get(id!) ?? []);
    return { index, placement, seats: touched.map(({ broker }) => this.seatOf(transfers.applyTo(broker))) };
  }

  /** Gives the trial that takes it back. */
  commit({ index, placement, seats }: Trial): Trial {
    const back = { index, placement: this.placements[index]!, seats: seats.map(({ id }) => this.seat(id)) };
    this.placements[index] = placement;
    this.leaders[index] = placement.leader;
    seats.forEach((seat) => this.seats.set(seat.id, seat));
    for (const id of this.first[index]!.replicas) {
      const leaves = Number(back.placement.replicas.includes(id)) - Number(placement.replicas.includes(id));
      if (leaves !== 0) {
        this.left.set(id, (this.left.get(id) ?? 0) + leaves * (this.partitions.all[index]!.sizeBytes ?? 0));
      }
    }
    for (const id of placement.replicas) {
      if (!this.partitions.all[index]!.replicas.includes(id)) {
        (this.gained.get(id) ?? this.gained.set(id, new Set()).get(id)!).add(index);
      }
    }
    return back;
  }

  /** Whether it raises no resource of any broker to more than `bound`. */
  staysUnder({ seats }: Trial, bound: number): boolean {
    return seats.every(({ id, ratios }) => {
      const before = this.seat(id).ratios;
      const pairs = Object.entries(ratios) as Array<[ResourceName, number]>;
      return pairs.every(([kind, value]) => value <= Math.max(bound, before[kind] ?? 0));
    });
  }

  private seatOf(broker: Broker): Seat {
    const counted = evaluateBroker(broker, this.model).ratios.most.filter(isCounted);
    const fullestOf = (counts: (ratio: Pressure) => boolean): Pressure =>
      maxBy(counted.filter(counts), ({ value }) => value) ?? { kind: 'boundary', value: 0 };
    const ratios: Seat['ratios'] = {};
    counted.forEach(({ kind, value }) => (ratios[kind] = value));
    return {
      id: broker.id!,
      broker,
      ratios,
      level: fullestOf(
        ({ kind, value }) => this.rules.evened.includes(kind) || (value > this.line && OF_LEADERS.includes(kind)),
      ),
      worst: fullestOf(({ kind }) => MOVABLE.includes(kind)),
    };
  }
}

/** A plan that ends on the line itself is over it again a minute later. */
const MARGIN = 0.02;

/** How far under the line to aim: by a margin, or halfway to the mean where that leaves less room. */
export const aimOf = (line: number, mean: number) => (mean < line ? Math.max(line - MARGIN, (line + mean) / 2) : line);
