/** A simulated cluster with a week of peaks, for plans and fits. */
import { finish } from '../../src/core/base/steps';
import { dayOf, peakOf, scaleTraffic } from '../../src/core/planning/peaks/peak';
import { factsOfCluster } from '../../src/core/planning/sizing/facts';
import { fitInto, toFitOrder } from '../../src/core/planning/sizing/fit';
import { toSizingOrder } from '../../src/core/planning/sizing/order';
import { sizeCluster } from '../../src/core/planning/sizing/sizing';
import { scaleLoad } from '../../src/core/planning/sizing/totals';
import { type SimulatedWatch, watchingAt } from './watched-cluster';

export const logOf = (bytes: number) => `kafka_log_log_size{topic="orders",partition="0"} ${bytes}`;

/**
 * Its brokers are at these shares of 60 MB/s. Each of `days` is a past day's peak as a multiple of the present, and the
 * last is yesterday's. `arrange` may change the brokers before their peak is taken, and `later` after that.
 */
export function plannedCluster(
  shares: number[],
  {
    hardware = {},
    days = Array(8).fill(1) as number[],
    behavior = {},
    arrange = (_watch: SimulatedWatch) => {},
    later = null as ((watch: SimulatedWatch) => void) | null,
  } = {},
) {
  const watch = watchingAt(shares, { hardware });
  watch.setAll({ idle: 0.99, ...behavior });
  arrange(watch);
  const first = watch.after(90);
  later?.(watch);
  const [now, reading] = [later ? watch.after(90) : first, peakOf(first)];
  const peaks = days.flatMap((factor, index) => {
    if (!reading) {
      return [];
    }
    const { diskUsedBytes, logBytes, replicaCount, connections } = reading.load!;
    const load = { ...scaleLoad(reading.load!, factor), diskUsedBytes, logBytes, replicaCount, connections };
    const day = dayOf(now.atMs) - days.length + index;
    return { ...reading, day, traffic: scaleTraffic(reading.traffic, factor), load, hourBits: 2 ** 24 - 1 };
  });
  const facts = factsOfCluster(now, { days: peaks, note: null });
  return {
    facts,
    plan: (order = {}) => finish(sizeCluster(toSizingOrder(order), facts)),
    fit: (order: object, name = 'a') => finish(fitInto(name, toFitOrder({ messageBytes: 1000, ...order }), facts)),
  };
}
