/** Brings brokers under the line by copying replicas to those with room, with as few bytes as it can find. */
import { minBy, sum } from '../../../base/statistics';
import type { Steps } from '../../../base/steps';
import { fullnessOf } from '../../../capacity/hardware';
import type { ResourceName } from '../../../capacity/resources';
import { aimOf, type Board, type Seat, type Trial } from './board';
import { findChain, follow, type Option } from './chains';
import { cover } from './cover';
import { bytesToCopy, copiesTo, ledBy, otherLeaders } from './options';
import { MOVABLE, OF_LEADERS } from './weights';

/** Both in trials. */
const GREEDY_EFFORT = 60_000;
const CHAIN_EFFORT = 6000;
/** A partition that fits none of this many of the emptiest brokers is left where it is. */
const MOST_RECEIVERS_TRIED = 4;

const ratioOf = ({ ratios }: Seat, kind: ResourceName) => ratios[kind] ?? 0;

/** A replica goes to the emptiest of a broker's disks. */
const takenOf = (seat: Seat, kind: ResourceName) =>
  kind === 'disk-space' && seat.broker.volumes.length > 1
    ? Math.min(...seat.broker.volumes.map(fullnessOf))
    : ratioOf(seat, kind);

function leaderOptions(board: Board, index: number, kind: ResourceName): Option[] {
  const leaders = OF_LEADERS.includes(kind) ? otherLeaders(board, index) : [];
  return leaders.map((to) => ({ placement: ledBy(board.placementOf(index), to), to, cost: 0 }));
}

class Relief {
  /** Each takes one move back. */
  readonly made: Array<{ back: Trial; bytes: number }> = [];
  private readonly untilEffort: number;

  constructor(private readonly board: Board) {
    this.untilEffort = board.effort + GREEDY_EFFORT;
  }

  /** Says whether it moved anything. */
  *relieve(id: number, kind: ResourceName): Steps<boolean> {
    const { board } = this;
    const mean = board.meanOf((seat) => ratioOf(seat, kind));
    const aim = aimOf(board.line, mean);
    const weightOf = board.weigher(board.seat(id), kind);
    const bearing = board.bearingOn(board.seat(id), kind).filter((index) => weightOf(index) > 0);
    // Where all are too full, the room that there is goes to every broker alike.
    const excess = () => ratioOf(board.seat(id), kind) - Math.max(aim, Math.min(mean, ratioOf(board.seat(id), kind)));
    const count = this.made.length;
    const isLeft = (index: number) => board.bearsOn(board.seat(id), kind)(index);
    const isAffordable = (index: number) => board.effort < this.untilEffort && isLeft(index);
    yield;
    for (const index of bearing.toSorted((a, b) => weightOf(b) - weightOf(a))) {
      if (excess() > 0 && isAffordable(index)) {
        const fitting = leaderOptions(board, index, kind).filter(({ to }) =>
          this.hasRoom(board.seat(to), index, kind, aim),
        );
        if (fitting.some(({ placement }) => this.make(board.try(index, placement), aim, 0))) {
          yield;
        }
      }
    }
    yield* cover(bearing.filter(isLeft), {
      excess,
      weightOf,
      costOf: (index) => bytesToCopy(board, index),
      take: (index) => isAffordable(index) && this.copy(index, kind, id, aim),
    });
    return this.made.length > count;
  }

  private hasRoom(seat: Seat, index: number, kind: ResourceName, aim: number): boolean {
    const taken = takenOf(seat, kind);
    return taken < aim && taken + this.board.weigher(seat, kind)(index) <= aim;
  }

  private copy(index: number, kind: ResourceName, from: number, aim: number): boolean {
    const { board } = this;
    board.effort += board.seats.size / 100;
    const receivers = board.open.filter((seat) => this.hasRoom(seat, index, kind, aim));
    let tried = 0;
    for (const to of receivers.sort((a, b) => takenOf(a, kind) - takenOf(b, kind))) {
      const placements = copiesTo(board, index, kind, from, to);
      if (placements.some((placement) => this.make(board.try(index, placement), aim, bytesToCopy(board, index)))) {
        return true;
      }
      if (placements.length > 0 && ++tried === MOST_RECEIVERS_TRIED) {
        break;
      }
    }
    return false;
  }

  private make(trial: Trial, aim: number, bytes: number): boolean {
    const fits = this.board.staysUnder(trial, aim);
    if (fits) {
      this.made.push({ back: this.board.commit(trial), bytes });
    }
    return fits;
  }
}

const overLine = (board: Board) => [...board.seats.values()].filter(({ worst }) => worst.value > board.line);

/** The fullest broker first, and round again for as long as anything moves: one resource may have hidden another. */
function* relieveGreedily(board: Board): Steps<Relief> {
  const relief = new Relief(board);
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (const { id } of overLine(board).sort((a, b) => b.worst.value - a.worst.value)) {
      for (const kind of MOVABLE) {
        if (ratioOf(board.seat(id), kind) > board.line && (yield* relief.relieve(id, kind))) {
          hasMoved = true;
        }
      }
    }
  }
  return relief;
}

function optionsOf(board: Board, index: number, { id, worst: { kind } }: Seat): Option[] {
  const receivers = board.open.sort((a, b) => takenOf(a, kind) - takenOf(b, kind));
  const cost = bytesToCopy(board, index);
  const copies = receivers.flatMap((to) =>
    copiesTo(board, index, kind, id, to).map((placement) => ({ placement, to: to.id, cost })),
  );
  board.effort += receivers.length / 10;
  return [...leaderOptions(board, index, kind), ...copies];
}

/** What single moves achieve stands, unless a chain does it with fewer bytes, or does what they could not. */
export function* moveReplicas(board: Board): Steps<void> {
  const ids = overLine(board).map(({ id }) => id);
  const aim = aimOf(
    board.line,
    board.meanOf(({ worst }) => worst.value),
  );
  const { made } = yield* relieveGreedily(board);
  const isEnough = overLine(board).length === 0;
  const again = made.toReversed().map(({ back }) => board.commit(back));
  for (const bar of new Set(isEnough ? [aim] : [aim, board.line])) {
    const chain = yield* findChain(board, {
      ids,
      bar,
      pressureOf: ({ worst }) => worst,
      optionsOf: (index, seat) => optionsOf(board, index, seat),
      costBound: isEnough ? sum(made.map(({ bytes }) => bytes)) : Infinity,
      untilEffort: board.effort + CHAIN_EFFORT,
    });
    if (chain) {
      return follow(board, chain);
    }
  }
  again.toReversed().forEach((trial) => board.commit(trial));
}

/** The heaviest partition of a broker, if it is too much for any broker by itself. */
export function findIndivisible(board: Board, seat: Seat, kind: ResourceName): { index: number; value: number } | null {
  const weightOf = board.weigher(seat, kind);
  const index = minBy(board.bearingOn(seat, kind), (each) => -weightOf(each));
  const isTooMuch = index !== undefined && board.open.every((other) => board.weigher(other, kind)(index) > board.line);
  return isTooMuch ? { index, value: weightOf(index) } : null;
}
