/**
 * Finds moves that work only together, such as a swap. Any answer must take some partition off a broker that is too
 * full, so trying each of those in turn is a complete search. Short chains come first, and it ends when its effort is
 * spent: on a small cluster it finds the best, and on a large one single moves are fine enough.
 */
import { sum } from '../../../base/statistics';
import type { Steps } from '../../../base/steps';
import type { Placement } from '../../../cluster/model/model';
import type { Board, Pressure, Seat } from './board';

export interface Option {
  placement: Placement;
  /** The broker that gets the load. */
  to: number;
  cost: number;
}

export interface Quest {
  /** The brokers that must come under the bar. So must any that a move touches. */
  ids: readonly number[];
  bar: number;
  pressureOf(seat: Seat): Pressure;
  optionsOf(index: number, seat: Seat): Option[];
  /** A chain must cost less. */
  costBound: number;
  /** The board's effort at which it gives up. */
  untilEffort: number;
}

export type Chain = Array<{ index: number; placement: Placement }>;

/** Weights are only near the model's figures, so a branch is dropped only where it misses by more than this factor. */
const SLACK = 1.2;

class ChainSearch {
  best: Chain | null = null;
  /** Whether a longer chain might have been found. */
  wasCutShort = false;
  private costBound: number;
  private readonly chain: Chain = [];
  /** Those in the chain, and those whose moves an earlier branch has tried. So no set of moves is tried twice. */
  private readonly settled = new Set<number>();

  constructor(
    private readonly board: Board,
    private readonly quest: Quest,
  ) {
    this.costBound = quest.costBound;
  }

  get isOver(): boolean {
    return this.costBound <= 0 || this.board.effort >= this.quest.untilEffort;
  }

  *extend(ids: readonly number[], movesLeft: number, cost: number): Steps<void> {
    const { board, quest } = this;
    const over = [...new Set(ids)]
      .map((id) => board.seat(id))
      .filter((seat) => quest.pressureOf(seat).value > quest.bar);
    const [seat] = over.sort((a, b) => quest.pressureOf(b).value - quest.pressureOf(a).value);
    if (!seat) {
      [this.best, this.costBound] = [[...this.chain], cost];
      return;
    }
    if (over.length > movesLeft) {
      this.wasCutShort = true;
      return;
    }
    const { kind, value } = quest.pressureOf(seat);
    const weightOf = board.weigher(seat, kind);
    const candidates = board
      .bearingOn(seat, kind)
      .filter((index) => !this.settled.has(index) && weightOf(index) > 0)
      .sort((a, b) => weightOf(b) - weightOf(a));
    let weightLeft = sum(candidates.map(weightOf));
    for (const index of candidates) {
      const reaches = (weight: number) => SLACK * weight >= value - quest.bar;
      if (this.isOver || !reaches(weightLeft)) {
        break;
      }
      if (!reaches(movesLeft * weightOf(index))) {
        this.wasCutShort = true;
        break;
      }
      this.settled.add(index);
      yield* this.branch(index, seat, over, movesLeft, cost);
      weightLeft -= weightOf(index);
    }
    candidates.forEach((index) => this.settled.delete(index));
  }

  private *branch(index: number, from: Seat, over: readonly Seat[], movesLeft: number, cost: number): Steps<void> {
    const { board, quest } = this;
    const { kind } = quest.pressureOf(from);
    // Listing the options is work too, even where none is tried.
    board.effort += 0.1;
    for (const { placement, to, cost: own } of quest.optionsOf(index, from)) {
      const receiver = board.seat(to);
      const mayFit = () => (receiver.ratios[kind] ?? 0) + board.weigher(receiver, kind)(index) / SLACK <= quest.bar;
      if (cost + own >= this.costBound || this.isOver) {
        continue;
      }
      if (movesLeft === 1 && !mayFit()) {
        this.wasCutShort = true;
        continue;
      }
      const trial = board.try(index, placement);
      const back = board.commit(trial);
      this.chain.push({ index, placement });
      const ids = [...over, ...trial.seats].map(({ id }) => id);
      yield* this.extend(ids, movesLeft - 1, cost + own);
      this.chain.pop();
      board.commit(back);
      yield;
    }
  }
}

/** The cheapest chain that was found. The board is left as it was. */
export function* findChain(board: Board, quest: Quest): Steps<Chain | null> {
  const search = new ChainSearch(board, quest);
  for (let moves = quest.ids.length; !search.isOver; moves++) {
    search.wasCutShort = false;
    yield* search.extend(quest.ids, moves, 0);
    if (!search.wasCutShort) {
      break;
    }
    yield;
  }
  return search.best;
}

export function follow(board: Board, chain: Chain): void {
  chain.forEach(({ index, placement }) => board.commit(board.try(index, placement)));
}
