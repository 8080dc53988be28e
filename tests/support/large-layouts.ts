/** Large, uneven clusters for planning: a few partitions take most of the traffic, and sizes follow it only loosely. */
import { sum } from '../../src/core/base/statistics';
import type { Layout } from './placed-clusters';

export interface LargeOptions {
  brokers: number;
  partitions: number;
  /** Of one broker's limit, over all brokers. */
  mean: number;
  /** The last so many brokers hold nothing, as if they had just been added. */
  empty?: number;
  /** The first tenth of the brokers lead partitions that are so many times as busy. */
  skew?: number;
}

/** In three racks, with one replica in each. */
export function largeLayout({ brokers, partitions: count, mean, empty = 0, skew = 1 }: LargeOptions): Layout {
  let state = 18;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const ids = Array.from({ length: brokers }, (_, at) => at + 1);
  const byRack = [0, 1, 2].map((rack) => ids.filter((id) => id % 3 === rack && id <= brokers - empty));
  const drawn = Array.from({ length: count }, (_, at) => {
    const replicas = [0, 1, 2]
      .map((step) => byRack[(at + step) % 3])
      .map((rack) => rack[Math.floor(random() * rack.length)]);
    const weight = (replicas[0] <= brokers / 10 ? skew : 1) / (0.01 + random());
    return {
      topic: `topic.${Math.floor(at / 20)}`,
      replicas,
      weight,
      sizeBytes: Math.round(1e8 * weight * (0.2 + random())),
    };
  });
  const total = sum(drawn.map(({ weight }) => weight));
  return {
    brokers,
    racks: ids.map((id) => 'abc'[id % 3]),
    partitions: drawn.map(({ weight, ...rest }) => ({ ...rest, share: (weight * brokers * mean) / total })),
    settings: { hardware: { partitions: 10_000 } },
  };
}
