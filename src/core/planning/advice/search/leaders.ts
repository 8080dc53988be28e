/** Evens the brokers' load by choosing each partition's leader among its in-sync replicas, which copies no data. */
import { maxBy, minBy, sum } from '../../../base/statistics';
import type { Steps } from '../../../base/steps';
import { aimOf, type Board, type Seat } from './board';
import { findChain, follow } from './chains';
import { ledBy, otherLeaders } from './options';

/** Brokers within this share of the mean are even. Traffic wanders by more. */
const EVEN_WITHIN = 0.02;
/** No move is made for a smaller share of the mean. */
const LEAST_GAIN = 0.002;
/** A partition with under this share of its leader's average is idle, and not worth an election. */
const IDLE_SHARE = 0.02;
/** Both in trials. */
const SWEEP_EFFORT = 60_000;
const CHAIN_EFFORT = 4000;
/** Finding a partition's emptiest follower. */
const EFFORT_OF_A_LOOK = 0.05;

function targetOf(board: Board): number {
  const mean = board.meanOf(({ level }) => level.value);
  return Math.min(mean * (1 + EVEN_WITHIN), mean < board.line ? aimOf(board.line, mean) : Infinity);
}

/** How full a broker may get by a partition of this weight, from one that is at `level`. Boldest last. */
const CEILINGS: Array<(level: number, weight: number, target: number) => number> = [
  (_level, _weight, target) => target,
  (level, weight) => level - weight,
  (level) => level,
];

/** Heaviest first, which takes the fewest elections. Gives the number of moves. */
function* shed(board: Board, id: number, target: number, ceilingOf: (typeof CEILINGS)[number]): Steps<number> {
  const { kind } = board.seat(id).level;
  const weightOf = board.weigher(board.seat(id), kind);
  const led = board.bearingOn(board.seat(id), kind);
  const idle = (IDLE_SHARE * sum(led.map(weightOf))) / led.length;
  let moves = 0;
  yield;
  for (const index of led.filter((each) => weightOf(each) > idle).sort((a, b) => weightOf(b) - weightOf(a))) {
    const { level } = board.seat(id);
    if (level.value <= target || level.kind !== kind) {
      break;
    }
    board.effort += EFFORT_OF_A_LOOK;
    const levelWith = (seat: Seat) =>
      Math.max(seat.level.value, (seat.ratios[kind] ?? 0) + board.weigher(seat, kind)(index));
    const followers = otherLeaders(board, index).map((other) => board.seat(other));
    const receiver = minBy(followers, levelWith);
    const lower = level.value - LEAST_GAIN * target;
    if (receiver && levelWith(receiver) <= Math.min(lower, ceilingOf(level.value, weightOf(index), target))) {
      const trial = board.try(index, ledBy(board.placementOf(index), receiver.id));
      if (trial.seats.every((seat) => seat.level.value < (seat.id === id ? level.value : lower))) {
        board.commit(trial);
        moves++;
      }
      yield;
    }
  }
  return moves;
}

/** Load flows downhill until no single move helps, so it also reaches brokers that share no partition with the fullest. */
function* sweep(board: Board): Steps<void> {
  const untilEffort = board.effort + SWEEP_EFFORT;
  for (let boldness = 0; boldness < CEILINGS.length && board.effort < untilEffort;) {
    const target = targetOf(board);
    const over = [...board.seats.values()].filter(({ level }) => level.value > target);
    let moves = 0;
    for (const { id } of over.sort((a, b) => b.level.value - a.level.value)) {
      moves += yield* shed(board, id, target, CEILINGS[boldness]!);
    }
    boldness = moves > 0 ? 0 : boldness + 1;
  }
}

function* swap(board: Board): Steps<void> {
  const untilEffort = board.effort + CHAIN_EFFORT;
  for (;;) {
    const target = targetOf(board);
    const { id, level } = maxBy([...board.seats.values()], (seat) => seat.level.value)!;
    const chain =
      level.value > target &&
      (yield* findChain(board, {
        ids: [id],
        bar: Math.max(target, level.value - LEAST_GAIN * target),
        pressureOf: (seat) => seat.level,
        optionsOf: (index) =>
          otherLeaders(board, index).map((to) => ({ placement: ledBy(board.placementOf(index), to), to, cost: 0 })),
        costBound: Infinity,
        untilEffort,
      }));
    if (!chain) {
      return;
    }
    follow(board, chain);
  }
}

export function* evenLeaders(board: Board): Steps<void> {
  if (board.open.length > 0) {
    yield* sweep(board);
    yield* swap(board);
  }
}

/** Gives each partition back to its first replica, as Kafka itself does in time. Says whether there was any. */
export function* restoreLeaders(board: Board): Steps<boolean> {
  let hasRestored = false;
  for (let index = 0; index < board.partitions.all.length; index++) {
    const placement = board.placementOf(index);
    const first = placement.replicas[0]!;
    if (placement.leader !== first && placement.leader >= 0 && otherLeaders(board, index).includes(first)) {
      board.commit(board.try(index, ledBy(placement, first)));
      hasRestored = true;
      yield;
    }
  }
  return hasRestored;
}

/** Hands every partition that this broker leads to the emptiest of its other replicas. */
export function* demote(board: Board, id: number): Steps<void> {
  const { kind } = board.seat(id).level;
  const weightOf = board.weigher(board.seat(id), kind);
  for (const index of board.bearingOn(board.seat(id), kind).sort((a, b) => weightOf(b) - weightOf(a))) {
    const heir = minBy(otherLeaders(board, index), (other) => board.seat(other).level.value);
    if (heir !== undefined) {
      board.commit(board.try(index, ledBy(board.placementOf(index), heir)));
    }
    yield;
  }
}
