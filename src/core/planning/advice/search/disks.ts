/** Relieves a full disk by moving replicas to the same broker's other disks, which takes no network. */
import { sum } from '../../../base/statistics';
import type { Steps } from '../../../base/steps';
import { fullnessOf } from '../../../capacity/hardware';
import { directoryOf, volumeOf } from '../../../cluster/model/directories';
import { aimOf, type Board } from './board';
import { cover } from './cover';
import { emptiestDirectory, withDirectory } from './options';

function* relieveVolume(board: Board, id: number, at: number): Steps<void> {
  const volumes = () => board.seat(id).broker.volumes;
  const usable = sum(volumes().map(({ usableBytes }) => usableBytes));
  const aim = aimOf(board.line, 1 - usable / sum(volumes().map(({ totalBytes }) => totalBytes)));
  const sizeOf = (index: number) => board.partitions.all[index]!.sizeBytes ?? 0;
  const isHere = (index: number) => {
    const path = directoryOf(board.partitions, index, board.placementOf(index), id);
    return path !== undefined && volumeOf(path, volumes()) === volumes()[at];
  };
  const held = (board.partitions.hostedBy.get(id) ?? []).filter(
    (index) => sizeOf(index) > 0 && board.mayReassign(index) && isHere(index),
  );
  yield* cover(
    // Each byte gives as much room as any other, so the largest go first, to make the fewest moves.
    held.sort((a, b) => sizeOf(b) - sizeOf(a)),
    {
      excess: () => (fullnessOf(volumes()[at]!) - aim) * volumes()[at]!.totalBytes,
      weightOf: sizeOf,
      costOf: sizeOf,
      take(index) {
        const path = emptiestDirectory(board, board.seat(id))!;
        const volume = volumeOf(path, volumes())!;
        const fits = fullnessOf({ ...volume, usableBytes: volume.usableBytes - sizeOf(index) }) <= aim;
        if (fits) {
          const placement = board.placementOf(index);
          const { leader, replicas, isr } = placement;
          board.commit(board.try(index, { leader, replicas, isr, directories: withDirectory(placement, id, path) }));
        }
        return fits;
      },
    },
  );
}

export function* moveBetweenDisks(board: Board): Steps<void> {
  for (const { id, broker } of board.open.filter(({ broker }) => broker.volumes.length > 1)) {
    for (const [at, volume] of broker.volumes.entries()) {
      if (fullnessOf(volume) > board.line) {
        yield* relieveVolume(board, id, at);
      }
    }
  }
}
