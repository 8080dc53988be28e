import { nowMs } from '../../system/clock';
import { rest } from '../../system/waiting';
import type { ClusterWatcher } from './cluster-watcher';

/** At the start, Prometheus is busy giving every cluster its first window. */
const FIRST_PAUSE_MS = 60_000;
const PAUSE_MS = 5 * 60_000;
const LOOK_MS = 5000;

/**
 * Keeps the forecasts on /metrics fresh. One cluster at a time, since each may ask Prometheus for months. One whose limit
 * has changed does not wait for its round, or the list would give another date than the cluster's own page.
 */
export async function keepForecasting(
  watchers: ReadonlyMap<string, ClusterWatcher>,
  signal: AbortSignal,
): Promise<void> {
  async function renewEach(isDue: (watcher: ClusterWatcher) => boolean, asksPrometheus: boolean) {
    for (const name of [...watchers.keys()]) {
      const watcher = watchers.get(name);
      if (watcher && !signal.aborted && isDue(watcher)) {
        const startMs = nowMs();
        // Only the store can fail it, and each cluster's problems name that fault.
        await watcher.forecaster.renew(watcher.latest.judgment, { asksPrometheus }).catch(() => {});
        // A first read of a large fleet takes many minutes, in which watching must keep most of the processor.
        await rest(nowMs() - startMs, signal);
      }
    }
  }
  for (let round = 0; !signal.aborted; round++) {
    await renewEach(() => true, round > 0);
    for (const endMs = nowMs() + (round === 0 ? FIRST_PAUSE_MS : PAUSE_MS); nowMs() < endMs && !signal.aborted;) {
      await rest(LOOK_MS, signal);
      await renewEach(({ forecaster, latest }) => forecaster.isOutdated(latest.judgment), round > 0);
    }
  }
}
