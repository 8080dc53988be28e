/** What a search has found, as changes to the model. */
import { forEachInSteps, type Steps } from '../../../base/steps';
import { apply } from '../../../cluster/model/apply';
import { liesAlike } from '../../../cluster/model/directories';
import { type ClusterModel, type Partitions, type Placement, placementOf } from '../../../cluster/model/model';
import type { Board } from './board';

export interface Move {
  index: number;
  from: Placement;
  to: Placement;
  /** The partition may be elsewhere than `from` by then, so it is reassigned and elected even where the two agree. */
  isUnsure?: boolean;
}

export const leaderFirst = ({ leader, replicas }: Placement) => [leader, ...replicas.filter((id) => id !== leader)];

export const keepsList = ({ from, to }: Move) => to.replicas.every((id, at) => id === from.replicas[at]);

/** The brokers that write a new copy: those that gain a replica, and those that move theirs to another disk. */
export const copiersOf = (partitions: Partitions, { index, from, to }: Move) =>
  to.replicas.filter((id) => !liesAlike(partitions, index, from, to, id));

const changesAnything = (partitions: Partitions, move: Move) =>
  move.from.leader !== move.to.leader || !keepsList(move) || copiersOf(partitions, move).length > 0;

/** NaN where a size is unknown. */
export function bytesOf(partitions: Partitions, moves: readonly Move[]): number {
  const ofMove = (move: Move) => {
    const copies = copiersOf(partitions, move).length;
    return copies && copies * (partitions.all[move.index]!.sizeBytes ?? NaN);
  };
  return moves.reduce((total, move) => total + ofMove(move), 0);
}

/**
 * An election takes the first replica, so each new leader is put first. Kafka also hands every partition back to its
 * first replica within minutes. With `fixesLeaders`, those that should stay where they are get their leader first too.
 */
export function* movesOn(board: Board, fixesLeaders: boolean): Steps<Move[]> {
  const { partitions } = board;
  const moves: Move[] = [];
  yield* forEachInSteps(partitions.all, (_, index) => {
    const [from, found] = [placementOf(partitions, index), board.placementOf(index)];
    const isAway = found.leader !== found.replicas[0] && board.mayReassign(index);
    const hasChanged = found.leader !== from.leader || found.replicas !== from.replicas;
    const reorders = isAway && (hasChanged || (fixesLeaders && board.isOpen(found.replicas[0]!)));
    if (reorders || found !== from) {
      const { leader, isr, replicas, directories } = found;
      const move = {
        index,
        from,
        to: { leader, isr, directories, replicas: reorders ? leaderFirst(found) : replicas },
      };
      if (changesAnything(partitions, move)) {
        moves.push(move);
      }
    }
  });
  return moves;
}

/** From the cluster as it was measured to this model. A partition that was moved and moved back is among them. */
export function* movesIn({ partitions }: ClusterModel): Steps<Move[]> {
  const moves: Move[] = [];
  yield* forEachInSteps(partitions?.moved ?? [], ([index, to]) =>
    moves.push({ index, from: partitions!.all[index]!, to }),
  );
  return moves.sort((a, b) => a.index - b.index);
}

export function* applyMoves(model: ClusterModel, moves: readonly Move[]): Steps<ClusterModel> {
  const changesOf = (counts: (move: Move) => boolean) =>
    moves.filter(counts).map(({ index, to }) => ({ partition: index, ...to }));
  const reassigned = yield* apply(model, { kind: 'move-replicas', moves: changesOf((move) => !keepsList(move)) });
  const placed = yield* apply(reassigned, {
    kind: 'move-directories',
    moves: changesOf((move) => keepsList(move) && move.from.directories !== move.to.directories),
  });
  return yield* apply(placed, { kind: 'move-leaders', moves: changesOf(keepsList) });
}
