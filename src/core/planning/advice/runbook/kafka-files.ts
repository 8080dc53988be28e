/** The JSON that `kafka-reassign-partitions` and `kafka-leader-election` take, with one partition a line. */
import { directoryOf } from '../../../cluster/model/directories';
import type { Partitions } from '../../../cluster/model/model';
import { copiersOf, keepsList, type Move } from '../search/moves';

interface Reassignment {
  topic: string;
  partition: number;
  replicas: readonly number[];
  log_dirs?: string[];
}

const listOf = (rows: readonly object[]) =>
  rows.length > 0 ? `[\n${rows.map((row) => JSON.stringify(row)).join(',\n')}\n]` : '[]';

export function reassignmentsOf(partitions: Partitions, moves: readonly Move[]): Reassignment[] {
  return moves.flatMap((move): Reassignment | [] => {
    const { index, to } = move;
    const { topic, partition } = partitions.all[index]!;
    const copiers = copiersOf(partitions, move);
    const paths = to.replicas.map((id) => (copiers.includes(id) && directoryOf(partitions, index, to, id)) || 'any');
    const directories = paths.some((path) => path !== 'any') && { log_dirs: paths };
    return keepsList(move) && !directories && !move.isUnsure
      ? []
      : { topic, partition, replicas: to.replicas, ...directories };
  });
}

export const reassignmentFile = (rows: readonly Reassignment[]) => `{"version":1,"partitions":${listOf(rows)}}\n`;

export const electedIn = (moves: readonly Move[]) =>
  moves.filter(({ from, to, isUnsure }) => isUnsure || from.leader !== to.leader);

export function electionFile(all: Partitions['all'], elected: readonly Move[]): string {
  const rows = elected.map(({ index }) => ({ topic: all[index]!.topic, partition: all[index]!.partition }));
  return `{"partitions":${listOf(rows)}}\n`;
}
