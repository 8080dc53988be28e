import type { Logger } from 'pino';
import type { Config } from '../config/schema';
import type { Store } from '../store/store';
import { ClusterWatcher, type Surroundings } from '../watching/cluster-watcher';
import { isWatchedAlike } from '../watching/config-change';
import { keepWatching } from '../watching/watch-loop';

/** A watcher and its loop for each cluster of the config, as that changes. */
export class Watchers {
  /** Always the same map, so whoever holds it sees each reload. */
  readonly byName = new Map<string, ClusterWatcher>();
  private readonly stops = new Map<ClusterWatcher, AbortController>();
  private readonly loops = new Set<Promise<void>>();
  private config: Config | undefined;

  constructor(
    private readonly store: () => Store,
    private readonly surroundings: Surroundings,
    private readonly log: Logger,
  ) {}

  /** In one step, so that no scrape finds a cluster missing. One that is watched as before keeps its watcher. */
  follow(config: Config): void {
    const earlier = new Map(this.byName);
    this.byName.clear();
    let place = 0;
    for (const [name, cluster] of config.clusters) {
      const predecessor = earlier.get(name);
      if (predecessor && this.config && isWatchedAlike(this.config, config, name)) {
        predecessor.relabel(cluster);
        this.byName.set(name, predecessor);
        earlier.delete(name);
      } else {
        const { store, surroundings } = this;
        this.start(
          new ClusterWatcher(config, cluster, store, 'beside-judging', { surroundings, predecessor }),
          place++,
        );
      }
    }
    earlier.forEach((watcher) => this.end(watcher));
    this.config = config;
  }

  async stop(): Promise<void> {
    this.byName.forEach((watcher) => this.end(watcher));
    await Promise.all(this.loops);
  }

  private start(watcher: ClusterWatcher, place: number): void {
    const stop = new AbortController();
    const loop = keepWatching(watcher, place, this.log, stop.signal).finally(() => this.loops.delete(loop));
    this.byName.set(watcher.cluster.name, watcher);
    this.stops.set(watcher, stop);
    this.loops.add(loop);
  }

  private end(watcher: ClusterWatcher): void {
    this.stops.get(watcher)?.abort();
    this.stops.delete(watcher);
    watcher.close();
  }
}
