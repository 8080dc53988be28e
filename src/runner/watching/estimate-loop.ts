import type { Logger } from 'pino';
import { messageOf } from '../../core/base/failure';
import { rest } from '../../system/waiting';
import type { ClusterWatcher } from './cluster-watcher';

const PAUSE_MS = 500;

/**
 * Keeps the estimates fresh, one cluster at a time, and those without a limit first. Judging never waits for one: it
 * reads the latest. A cluster's first turn comes before, so that Prometheus gives the present before the past.
 */
export async function keepEstimating(watchers: ReadonlyMap<string, ClusterWatcher>, log: Logger, signal: AbortSignal) {
  while (!signal.aborted) {
    const due = [...watchers.values()].filter(({ hasJudged, estimator }) => hasJudged && estimator.isDue);
    const watcher = due.find(({ latest }) => !latest.judgment.limit) ?? due[0];
    if (!watcher) {
      await rest(PAUSE_MS, signal);
      continue;
    }
    try {
      await watcher.estimate();
    } catch (error) {
      // A reload cuts short the reading of a watcher that it replaces.
      if (watchers.get(watcher.cluster.name) === watcher) {
        log.error({ cluster: watcher.cluster.name }, (error instanceof Error && error.stack) || messageOf(error));
      }
    }
  }
}
