import { sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import type { Broker, ClusterModel } from '../model/model';

/** Trying a broker costs as much as losing it, so of more brokers than this only the likely ones are tried. */
const MOST_TRIED = 9;

/** Those that hold most, that would copy most from one leader, and whose partitions on one leader are written most. */
export function* likelySlowest({ brokers, partitions }: ClusterModel, rates: Float64Array): Steps<readonly Broker[]> {
  if (brokers.length <= MOST_TRIED || !partitions) {
    return brokers;
  }
  const scored: Array<{ broker: Broker; scores: number[] }> = [];
  for (const broker of brokers) {
    const owed = new Map<number | undefined, { bytes: number; inflow: number }>();
    for (const index of partitions.hostedBy.get(broker.id!) ?? []) {
      const { leader, isr, sizeBytes } = partitions.all[index]!;
      const source = leader === broker.id ? isr.find((id) => id !== leader) : leader;
      const total = owed.get(source) ?? owed.set(source, { bytes: 0, inflow: 0 }).get(source)!;
      total.bytes += sizeBytes ?? 0;
      total.inflow += rates[index] || 0;
    }
    const [sizes, inflows] = [
      [...owed.values()].map(({ bytes }) => bytes),
      [...owed.values()].map(({ inflow }) => inflow),
    ];
    scored.push({ broker, scores: [sum(sizes), Math.max(0, ...sizes), Math.max(0, ...inflows)] });
    yield;
  }
  const topBy = (at: number) => scored.toSorted((a, b) => b.scores[at]! - a.scores[at]!).slice(0, MOST_TRIED / 3);
  return [...new Set([0, 1, 2].flatMap(topBy).map(({ broker }) => broker))];
}
