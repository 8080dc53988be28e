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
    const { byName, store, surroundings } = this;
    const next = [...config.clusters.values()].map((cluster) => {
      const predecessor = byName.get(cluster.name);
      const watcher =
        predecessor && this.config && isWatchedAlike(this.config, config, cluster.name)
          ? predecessor
          : new ClusterWatcher(config, cluster, store, 'beside-judging', { surroundings, predecessor });
      watcher.relabel(cluster);
      return watcher;
    });
    [...byName.values()].filter((watcher) => !next.includes(watcher)).forEach((watcher) => this.end(watcher));
    byName.clear();
    next.forEach((watcher) => byName.set(watcher.cluster.name, watcher));
    next.filter((watcher) => !this.stops.has(watcher)).forEach((watcher, place) => this.start(watcher, place));
    this.config = config;
  }

  async stop(): Promise<void> {
    this.byName.forEach((watcher) => this.end(watcher));
    await Promise.all(this.loops);
  }

  private start(watcher: ClusterWatcher, place: number): void {
    const stop = new AbortController();
    const loop = keepWatching(watcher, place, this.log, stop.signal).finally(() => this.loops.delete(loop));
    this.stops.set(watcher, stop);
    this.loops.add(loop);
  }

  private end(watcher: ClusterWatcher): void {
    this.stops.get(watcher)?.abort();
    this.stops.delete(watcher);
    watcher.close();
  }
}
