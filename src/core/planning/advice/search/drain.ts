/** Moves every replica off one broker. Each is copied once, so only where they go is a choice. */
import { sum } from '../../../base/statistics';
import { forEachInSteps, type Steps } from '../../../base/steps';
import type { Board, Seat } from './board';
import { bytesToCopy, replacing } from './options';
import { OF_REPLICAS } from './weights';

/** The partitions that could not be moved. */
export interface Stuck {
  /** They have no leader, or another replica is out of sync. */
  unhealthy: number[];
  /** No other broker may hold them, for their replica count or their racks. */
  homeless: number[];
}

/** How much it adds to the sum of the squares of the ratios, which is least when they are even. */
function strainOf(board: Board, index: number, seat: Seat, leads: boolean): number {
  const kinds = leads ? [...OF_REPLICAS, seat.level.kind] : OF_REPLICAS;
  return sum(
    kinds.map((kind) => {
      const ratio = seat.ratios[kind];
      const weight = ratio === undefined ? 0 : board.weigher(seat, kind)(index);
      return weight && weight * (2 * ratio! + weight) + Math.max(0, ratio! + weight - Math.max(ratio!, board.line));
    }),
  );
}

export function* drain(board: Board, id: number): Steps<Stuck> {
  const held: number[] = [];
  yield* forEachInSteps(board.partitions.all, (_, index) => {
    if (board.placementOf(index).replicas.includes(id)) {
      held.push(index);
    }
  });
  const stuck: Stuck = { unhealthy: [], homeless: [] };
  // The broker that fetches most sets the time, so its share of all the bytes counts as a ratio too.
  const allBytes = sum(held.map((index) => bytesToCopy(board, index)));
  const fetched = new Map<number, number>();
  for (const index of held.sort((a, b) => bytesToCopy(board, b) - bytesToCopy(board, a))) {
    const { leader, replicas, isr } = board.placementOf(index);
    if (leader < 0 || replicas.some((other) => other !== id && !isr.includes(other))) {
      stuck.unhealthy.push(index);
      continue;
    }
    const share = bytesToCopy(board, index) / allBytes;
    const racksHeld = new Set(replicas.filter((other) => other !== id).map((other) => board.seat(other).broker.rack));
    const receivers = board.open
      .map((seat) => ({
        seat,
        isNewRack: !racksHeld.has(seat.broker.rack),
        strain: strainOf(board, index, seat, leader === id) + 2 * share * (fetched.get(seat.id) ?? 0),
      }))
      .sort((a, b) => Number(b.isNewRack) - Number(a.isNewRack) || a.strain - b.strain);
    const found = receivers.find(({ seat }) => replacing(board, index, id, seat));
    if (found) {
      board.commit(board.try(index, replacing(board, index, id, found.seat)!));
      fetched.set(found.seat.id, (fetched.get(found.seat.id) ?? 0) + share);
    } else {
      stuck.homeless.push(index);
    }
    yield;
  }
  return stuck;
}
