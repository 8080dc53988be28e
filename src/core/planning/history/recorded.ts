import { type BrokerHistory, type Columns, PRESENCE } from '../../capacity/history/cluster-history';
import { type Grid, stepAt, unknownColumn } from '../../metrics/past/step-readings';
import type { HistoryPoint } from './points';

/**
 * The runner's records hold the brokers' mean traffic, the busiest handlers and whether any replica was behind. Each
 * broker is given those. They are the highs of each step, and not its means.
 */
export function brokersOfRecords(points: readonly HistoryPoint[], grid: Grid): BrokerHistory[] {
  const columns: Columns = {};
  const counts = new Uint16Array(grid.steps);
  for (const { atMs, brokerCount, messagesPerSecond, bytesPerSecond, handlerIdleRatio, isrShrunkShare } of points) {
    const step = stepAt(grid, atMs);
    const keep = (measure: keyof Columns, value: number | null) => {
      if (value !== null) {
        (columns[measure] ??= unknownColumn(grid.steps))[step] = value;
      }
    };
    counts[step] = brokerCount ?? 0;
    keep('messagesIn', messagesPerSecond);
    keep('bytesIn', bytesPerSecond);
    keep('handlerBusyRatio', handlerIdleRatio === null ? null : 1 - handlerIdleRatio);
    keep('underReplicatedPartitions', isrShrunkShare === null ? null : Math.ceil(isrShrunkShare));
  }
  return Array.from({ length: counts.reduce((most, count) => Math.max(most, count), 0) }, (_, index) => {
    const presence = Uint8Array.from(counts, (count) => (index < count ? PRESENCE.up : PRESENCE.absent));
    const own = Object.entries(columns).map(([measure, all]) => [
      measure,
      all.map((value, step) => (presence[step] ? value : NaN)),
    ]);
    return {
      name: `mean broker ${index + 1}`,
      presence,
      columns: Object.fromEntries(own),
      versions: [],
      capacities: [],
    };
  });
}
