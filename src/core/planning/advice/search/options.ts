/** Where one partition may go. Whatever is offered here keeps its replica count, its minimum ISR and its racks. */
import { minBy } from '../../../base/statistics';
import { fullnessOf } from '../../../capacity/hardware';
import type { ResourceName } from '../../../capacity/resources';
import { volumeOf } from '../../../cluster/model/directories';
import type { Placement } from '../../../cluster/model/model';
import type { Board, Seat } from './board';
import { OF_LEADERS } from './weights';

/** The list of replicas keeps its order on the board. The leader comes first only once the plan is written. */
export function ledBy({ replicas, isr, directories }: Placement, leader: number): Placement {
  return { replicas, isr, leader, directories };
}

/** The brokers that could lead it in place of its leader. An election can only choose the first replica. */
export function otherLeaders(board: Board, index: number): number[] {
  const { leader, isr, replicas } = board.placementOf(index);
  const mayLead = (id: number) => board.mayReassign(index) || id === replicas[0];
  return isr.filter((id) => id !== leader && board.isOpen(id) && mayLead(id));
}

/** It spans no fewer racks than before, and no rack holds more of it than the fullest did. */
function keepsRacks(before: ReadonlyArray<string | null>, after: ReadonlyArray<string | null>): boolean {
  const mostInOne = (racks: typeof before) => Math.max(...racks.map((a) => racks.filter((b) => a === b).length));
  return new Set(after).size >= new Set(before).size && mostInOne(after) <= mostInOne(before);
}

/** The log directory with the most room, where a broker has several disks. Kafka would choose by counts alone. */
export function emptiestDirectory({ partitions }: Board, { id, broker: { volumes } }: Seat): string | undefined {
  const paths = volumes.length > 1 ? [...(partitions.byDirectory.get(id)?.keys() ?? [])] : [];
  return minBy(
    paths.filter((path) => volumeOf(path, volumes)),
    (path) => fullnessOf(volumeOf(path, volumes)!),
  );
}

export function withDirectory({ directories }: Placement, id: number, path: string | undefined) {
  return path === undefined ? directories : new Map([...(directories ?? []), [id, path]]);
}

/** With `to` in place of `from`. Null if `to` holds it already, or its racks would suffer. */
export function replacing(board: Board, index: number, from: number, to: Seat): Placement | null {
  const placement = board.placementOf(index);
  const { replicas: before, leader } = placement;
  if (before.includes(to.id)) {
    return null;
  }
  const replicas = before.map((id) => (id === from ? to.id : id));
  // Kafka does not tell the rack of a broker that is down, so it counts as one of those that the others are in.
  const rackOf = (id: number) => (board.seats.get(id) ?? board.seat(leader)).broker.rack;
  if (rackOf(from) !== to.broker.rack && !keepsRacks(before.map(rackOf), replicas.map(rackOf))) {
    return null;
  }
  const directories = withDirectory(placement, to.id, emptiestDirectory(board, to));
  return { replicas, isr: replicas, leader: leader === from ? to.id : leader, directories };
}

/** The ways in which one copy to `to` takes this partition's use of a resource off `from`, plainest first. */
export function copiesTo(board: Board, index: number, kind: ResourceName, from: number, to: Seat): Placement[] {
  const { replicas, leader } = board.placementOf(index);
  if (!board.mayReassign(index) || !board.holdsMeanwhile(to, index)) {
    return [];
  }
  if (OF_LEADERS.includes(kind)) {
    // Where its rack needs the old leader's replica, a follower's makes way.
    for (const dropped of [from, ...replicas.filter((id) => id !== from)]) {
      const placement = replacing(board, index, dropped, to);
      if (placement) {
        return [ledBy(placement, to.id)];
      }
    }
    return [];
  }
  const placement = replacing(board, index, from, to);
  const heirs = leader === from ? otherLeaders(board, index) : [];
  return placement ? [placement, ...heirs.map((id) => ledBy(placement, id))] : [];
}

/** What a copy costs. Every one counts for something, and one of unknown size for as much as any other. */
export const bytesToCopy = ({ partitions }: Board, index: number) => 1 + (partitions.all[index]!.sizeBytes ?? 0);
