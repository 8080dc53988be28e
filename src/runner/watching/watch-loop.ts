import type { Logger } from 'pino';
import { messageOf } from '../../core/base/failure';
import { nowMs } from '../../system/clock';
import { UNAVAILABLE } from '../store/failures';
import { rest, waitAtMost } from '../../system/waiting';
import type { ClusterWatcher } from './cluster-watcher';

/** A rate needs several samples, so the first few come early. */
const FIRST_INTERVAL_MS = 1000;
const MOST_EARLY_TURNS = 8;
/** A first judgment without the hosts would call a full disk calm for a moment, so they get this long, once. */
const FIRST_HOSTS_MS = 1000;
/** A first poll fetches a whole window from Prometheus, which is too much to ask for many clusters at once. */
const STAGGER_MS = 290;

/**
 * Polls and judges one cluster until the signal aborts. Each cluster has its own loop, and a turn waits no longer than
 * the interval, so what hangs delays nothing else. `place` is the cluster's number, by which they take turns.
 */
export async function keepWatching(watcher: ClusterWatcher, place: number, log: Logger, signal: AbortSignal) {
  const { name: cluster, watch } = watcher.cluster;
  const { collector } = watcher;
  const intervalMs = watch.intervalSeconds * 1000;
  const firstMs = Math.min(FIRST_INTERVAL_MS, intervalMs);
  const logError = (error: unknown) =>
    log.error({ cluster }, (error instanceof Error && error.stack) || messageOf(error));
  let lastState: string | undefined;
  let lastStoreProblem: string | undefined;
  let topics: Promise<void> | null = null;
  const readHosts = () =>
    collector
      .queryHosts()
      .then((isNews) => (isNews && watcher.hasJudged && !signal.aborted ? watcher.judge() : null))
      .catch(logError);

  await rest((place * STAGGER_MS) % intervalMs, signal);
  for (let turn = 0; !signal.aborted; turn++) {
    const startMs = nowMs();
    let isEarly = turn === 0;
    try {
      // The hosts are read beside the brokers. At first they must wait for them, to know whose they are.
      void readHosts();
      await waitAtMost(intervalMs, collector.pollMetrics());
      if (collector.awaitsHosts) {
        await waitAtMost(Math.min(FIRST_HOSTS_MS, intervalMs), readHosts());
      }
      if (signal.aborted) {
        break;
      }
      const { state, summary, problems, brokers, traffic } = await watcher.judge();
      watcher.hasJudged = true;
      watcher.record();
      isEarly ||= turn < MOST_EARLY_TURNS && problems.some(({ code }) => code === 'metrics-pending');

      // Judging waits for neither. Only Kafka can tell whether a silent broker is down, so it is then asked each turn.
      topics ??= traffic && collector.queryTopics().finally(() => (topics = null));
      const isSilent = brokers.some(({ presence }) => presence === 'metrics-missing');
      watcher.refreshMetadata(isSilent ? 0 : collector.kafka.periodMs - intervalMs / 2).catch(logError);
      watcher.readDiskPast().catch(logError);
      watcher.followCause().catch(logError);
      if (state !== lastState) {
        log.info({ cluster, state }, summary);
        lastState = state;
      }
      const storeProblem = problems.find(({ code }) => code === UNAVAILABLE)?.message;
      if (storeProblem && storeProblem !== lastStoreProblem) {
        log.error({ cluster }, storeProblem);
      }
      lastStoreProblem = storeProblem;
    } catch (error) {
      logError(error);
    }
    await rest(startMs + (isEarly ? firstMs : intervalMs) - nowMs(), signal);
  }
}
