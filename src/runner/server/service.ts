import { setMaxListeners } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { READ_ONLY_REASON } from '../../core/api/roles';
import { Failure, messageOf } from '../../core/base/failure';
import type { ListenAddress } from '../config/listen-address';
import type { Config } from '../config/schema';
import { keepCleaningUp } from '../testing/runs/cleanup-loop';
import type { Store } from '../store/store';
import { ClusterWatcher } from '../watching/cluster-watcher';
import { keepEstimating } from '../watching/estimate-loop';
import { keepForecasting } from '../watching/forecast-loop';
import { ChartReader } from '../watching/history/chart-reader';
import { keepWatching } from '../watching/watch-loop';
import { accessFor } from './access';
import { RunManager } from './run-manager';
import { scheduleRetests } from './retests';
import { createServer } from './server';

export interface Service {
  /** With the real port, where port 0 was asked for. */
  url: string;
  stop(): Promise<void>;
}

/** Watches every cluster of the config, serves the API and /metrics, and executes the runs that the API starts. */
export async function startService(
  config: Config,
  store: () => Store,
  listen: ListenAddress,
  log: Logger,
): Promise<Service> {
  const access = accessFor(config, listen);
  const watchers = new Map(
    [...config.clusters].map(([name, cluster]) => [name, new ClusterWatcher(config, cluster, store)]),
  );
  const runManager = new RunManager(store, log);
  const server = createServer(
    {
      config,
      store,
      watchers,
      history: new ChartReader(config, store),
      runManager,
      needsToken: access.tokens.length > 0,
    },
    access,
    log,
  );
  try {
    await server.listen(listen);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    throw new Failure('cannot-listen', `Cannot listen on ${listen.host}:${listen.port}: ${cause}.`);
  }

  if (access.tokens.length === 0) {
    log.warn(READ_ONLY_REASON);
  }

  const stopping = new AbortController();
  setMaxListeners(2 * watchers.size + 4, stopping.signal);
  const loops = [...watchers.values()].map((watcher, index) => keepWatching(watcher, index, log, stopping.signal));
  // Never awaited: a stop must not wait for Prometheus, nor for a cluster that an earlier run has left topics in.
  void keepCleaningUp(config, store, (text) => log.info(text), stopping.signal);
  void keepEstimating([...watchers.values()], log, stopping.signal);
  void keepForecasting([...watchers.values()], stopping.signal);
  config.clusters.forEach((cluster) => scheduleRetests(cluster, { runManager, store, log }, stopping.signal));
  const { address, family, port } = server.server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    async stop() {
      // First, so that pages and alerts can follow the runs to their end.
      await runManager.stop();
      stopping.abort();
      watchers.forEach((watcher) => watcher.close());
      await Promise.all([server.close(), ...loops]);
    },
  };
}
