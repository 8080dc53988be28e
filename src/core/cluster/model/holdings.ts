/** How much of what a broker holds is due to one of its replicas. */
import { sum } from '../../base/statistics';
import type { Holding } from '../../capacity/load';
import type { Partitions } from './model';

type Weights = Record<Holding, number>;

function weightsOf({ all, shares, measured }: Partitions, index: number): Weights {
  const { leader, sizeBytes } = all[index]!;
  const writes = shares.bytes[index]! * (measured.get(leader)?.most.bytesIn ?? 0);
  return { writes, size: sizeBytes ?? 0, replicas: 1 };
}

/** Only moves of replicas need these, so they are worked out on first use. */
const totals = new WeakMap<Partitions['measured'], Map<number, Weights>>();

function totalsOf(partitions: Partitions, id: number): Weights {
  const known = totals.get(partitions.measured) ?? totals.set(partitions.measured, new Map()).get(partitions.measured)!;
  if (!known.has(id)) {
    const hosted = (partitions.hostedBy.get(id) ?? []).map((index) => weightsOf(partitions, index));
    const total = (holding: Holding) => sum(hosted.map((weights) => weights[holding]));
    known.set(id, { writes: total('writes'), size: total('size'), replicas: hosted.length });
  }
  return known.get(id)!;
}

/**
 * A replica on this broker, as shares of what `origin` was measured to hold. That is the broker itself if it held the
 * partition then, and otherwise another that did. Where sizes or rates say nothing, replicas count alike.
 */
export function holdingOf(
  partitions: Partitions,
  index: number,
  id: number,
): { origin: number; shares: Weights } | null {
  const holders = partitions.all[index]!.replicas.filter((each) => partitions.hostedBy.has(each));
  const origin = holders.includes(id) ? id : holders[0];
  if (origin === undefined) {
    return null;
  }
  const [own, total] = [weightsOf(partitions, index), totalsOf(partitions, origin)];
  const shareOf = (holding: Holding) => (total[holding] > 0 ? own[holding] / total[holding] : 1 / total.replicas);
  return { origin, shares: { writes: shareOf('writes'), size: shareOf('size'), replicas: shareOf('replicas') } };
}
