import { nowMs } from '../../system/clock';
import { rest } from '../../system/waiting';
import type { ClusterWatcher } from './cluster-watcher';

/** At the start, Prometheus is busy giving every cluster its first window. */
const FIRST_PAUSE_MS = 60_000;
const PAUSE_MS = 5 * 60_000;

/** Keeps the forecasts on /metrics fresh. One cluster at a time, since each may ask Prometheus for months. */
export async function keepForecasting(
  watchers: ReadonlyMap<string, ClusterWatcher>,
  signal: AbortSignal,
): Promise<void> {
  for (let round = 0; !signal.aborted; round++) {
    for (const name of [...watchers.keys()]) {
      const watcher = watchers.get(name);
      if (watcher && !signal.aborted) {
        const startMs = nowMs();
        // Only the store can fail it, and each cluster's problems name that fault.
        await watcher.forecaster.renew(watcher.latest.judgment, { asksPrometheus: round > 0 }).catch(() => {});
        // A first read of a large fleet takes many minutes, in which watching must keep most of the processor.
        await rest(nowMs() - startMs, signal);
      }
    }
    await rest(round === 0 ? FIRST_PAUSE_MS : PAUSE_MS, signal);
  }
}
