import { setMaxListeners } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { Failure, messageOf } from '../../core/failure';
import type { Config } from '../config/schema';
import type { Store } from '../store/store';
import { ClusterWatcher } from '../watch/cluster-watcher';
import { keepWatching } from '../watch/watch-loop';
import { type ListenAddress, tokenFor } from './access';
import { createServer } from './server';

export interface Service {
  /** With the real port, where port 0 was asked for. */
  url: string;
  stop(): Promise<void>;
}

/** Watches every cluster of the config, and serves the API and /metrics. */
export async function startService(
  config: Config,
  store: () => Store,
  listen: ListenAddress,
  log: Logger,
): Promise<Service> {
  const token = tokenFor(config, listen);
  const watchers = new Map(
    [...config.clusters].map(([name, cluster]) => [name, new ClusterWatcher(config, cluster, store)]),
  );
  const server = createServer({ config, watchers, token, log });
  try {
    await server.listen(listen);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    throw new Failure('cannot-listen', `Cannot listen on ${listen.host}:${listen.port}: ${cause}.`);
  }

  const stopping = new AbortController();
  setMaxListeners(watchers.size + 1, stopping.signal);
  const loops = [...watchers.values()].map((watcher, index) =>
    keepWatching(watcher, index / watchers.size, log, stopping.signal),
  );
  const { address, family, port } = server.server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    async stop() {
      stopping.abort();
      watchers.forEach(({ source }) => source.close());
      await Promise.all([server.close(), ...loops]);
    },
  };
}
