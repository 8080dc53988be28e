/** Why a broker is still over the line after every step, or cannot be emptied. */
import type { Problem } from '../../base/failure';
import { formatPercent } from '../../base/units';
import { counted, listNames } from '../../base/words';
import { ADVICE } from '../../capacity/advice';
import { RESOURCES } from '../../capacity/resources';
import { describeUse, fillUse, spokenName } from '../../capacity/use-words';
import { labelOf, type Partitions } from '../../cluster/model/model';
import { kindsOf, lineOf, overLine } from './outlook';
import type { Planner } from './planner';
import { findIndivisible } from './search/replicas';
import { MOVABLE } from './search/weights';
import type { Situation } from './situation';

const nameIn = ({ all }: Partitions, index: number) => `${all[index]!.topic}-${all[index]!.partition}`;

export function stuckProblems({ stuck, overwhelmed, placed: { partitions } }: Planner): Problem[] {
  const say = (indexes: readonly number[], why: string): Problem[] => {
    const names = listNames(
      indexes.slice(0, 4).map((index) => nameIn(partitions!, index)),
      indexes.length,
    );
    const message = `${counted(indexes.length, 'partition')} cannot be moved (${names}): ${why}.`;
    return indexes.length > 0 ? [{ code: 'partitions-stuck', message }] : [];
  };
  if (overwhelmed) {
    const { kind, of, value } = overwhelmed;
    const message = `As the cluster is, ${fillUse(kind, spokenName(labelOf(of)), formatPercent(value), true)}.`;
    return [{ code: 'no-room', message }];
  }
  return [
    ...say(stuck?.unhealthy ?? [], 'there is no leader to copy from, or another replica is out of sync'),
    ...say(stuck?.homeless ?? [], 'every other broker holds a replica already, or is in the wrong rack'),
  ];
}

export function leftoverProblems(planner: Planner, { may }: Situation): Problem[] {
  const over = overLine(planner.now);
  const board = over.length > 0 && may !== 'nothing' ? planner.boardOn(planner.now.model) : null;
  return kindsOf(over).flatMap((kind): Problem[] => {
    const use = over.find((each) => each.kind === kind)!;
    const isMovable = MOVABLE.includes(kind);
    const large = board && isMovable && findIndivisible(board, board.seat(use.of.id!), kind);
    if (large) {
      const cure =
        kind === 'disk-space'
          ? "Lower its topic's retention, or grow the disks"
          : 'Give its topic more partitions or better keys, or its clients a quota';
      const message = `The partition ${nameIn(board.partitions, large.index)} alone takes ${formatPercent(large.value)} of a broker (${RESOURCES[kind].label}), so no move and no new broker is enough. ${cure}.`;
      return [{ code: 'partition-too-large', message }];
    }
    const stays = describeUse({ ...use, broker: labelOf(use.of) }, lineOf(planner.now));
    const message = `Moves do not help where ${stays}. ${ADVICE[kind]}`;
    return isMovable && may !== 'copy' ? [] : [{ code: 'not-movable', message }];
  });
}
