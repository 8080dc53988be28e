/** Each cluster's last hour, for the list. A list of many clusters must not wait for as many queries. */
import { maxBy } from '../../../core/base/statistics';
import { finish } from '../../../core/base/steps';
import { withUtilization } from '../../../core/planning/history/of-brokers';
import type { HistoryPoint } from '../../../core/planning/history/points';
import { nowMs } from '../../../system/clock';
import type { ClusterWatcher, Watched } from '../../watching/cluster-watcher';
import { presentOf } from '../../watching/history/chart-reader';
import { historyFromStore } from '../../watching/history/from-store';
import type { Call } from './contract';

export const SPARKLINE_SECONDS = 3600;

function lastHour() {
  const toMs = Math.round(nowMs());
  return { fromMs: toMs - SPARKLINE_SECONDS * 1000, toMs, points: 61 };
}

/** A row is stored at each turn, so the line holds for as long as a judgment does. */
const lines = new WeakMap<Watched, Array<number | null>>();
/** What Prometheus has of the time before the runner watched. Empty until it has answered. */
const pasts = new WeakMap<ClusterWatcher, readonly HistoryPoint[]>();
let queue: Promise<unknown> = Promise.resolve();

/** Once for each cluster, and one cluster at a time. Where it fails, the line keeps its gap. */
function readPastLater({ history }: Call, watcher: ClusterWatcher): void {
  pasts.set(watcher, []);
  const read = async () => {
    const present = { ...presentOf(watcher.latest.judgment), isPatient: true };
    pasts.set(watcher, (await history.read(watcher.cluster, lastHour(), present)).points);
  };
  queue = queue.then(() => (watcher.isClosed ? undefined : read())).catch(() => undefined);
}

function lineOf(call: Call, watcher: ClusterWatcher): Array<number | null> {
  const { cluster, latest } = watcher;
  const { limit, estimate } = presentOf(latest.judgment);
  const { steps, points: recorded } = finish(historyFromStore(call.store, cluster, lastHour()));
  const points = recorded.map((point) => withUtilization(point, { limit, estimate }));
  const lacksPast = points.slice(0, -1).some(({ utilization }) => utilization === null);
  if (lacksPast && cluster.metrics.prometheus && (limit ?? estimate?.bytesPerSecond.likely) && !pasts.has(watcher)) {
    readPastLater(call, watcher);
  }
  const pastAt = (fromMs: number) =>
    maxBy(
      pasts.get(watcher)?.filter(({ atMs }) => atMs >= fromMs && atMs < fromMs + steps.stepMs) ?? [],
      ({ utilization }) => utilization ?? -1,
    );
  return points.map(({ atMs, utilization }) => utilization ?? pastAt(atMs)?.utilization ?? null);
}

export function sparklineOf(call: Call, watcher: ClusterWatcher): Array<number | null> {
  const line = lines.get(watcher.latest) ?? lineOf(call, watcher);
  lines.set(watcher.latest, line);
  return line;
}
