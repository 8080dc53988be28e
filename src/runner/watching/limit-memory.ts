import { HOUR_MS, MINUTE_MS } from '../../core/base/units';
import { hadLimitQuery } from '../../core/cluster/lost-limit';
import type { LimitStatus } from '../../core/cluster/missing-limit';
import { waitAtMost } from '../../system/waiting';
import { historyServerOf, listedCluster } from '../config/load';
import type { ClusterConfig, Config } from '../config/schema';
import { limitOwner, resolveLimit } from '../limits/resolve';
import { PrometheusApi } from '../metrics/prometheus/api';
import { inventoryOf } from '../store/data-folder';
import type { Store } from '../store/store';
import { sharedRead } from './shared-read';

/** How long a command waits for Prometheus to say whether there once was a limit. */
export const RECALL_MS = 5000;

/** Tells a cluster that has lost its limit from one that never had any: by this process, the data folder or Prometheus. */
export class LimitMemory {
  /** Where the config says that the limit is: `file`, or `store:` and the name that it is stored under. */
  readonly origin: string;
  /** Settles when Prometheus has answered the latest question, or failed to. */
  asking: Promise<unknown> = Promise.resolve();
  private readonly storedUnder: string | null;
  private hasSeenLimit = false;
  private prometheusRemembers = false;
  private api: PrometheusApi | undefined;
  private readonly ask = sharedRead(
    () => this.askPrometheus(),
    (keptMs) => keptMs,
  );

  constructor(
    private readonly config: Config,
    private readonly cluster: ClusterConfig,
  ) {
    const owner = limitOwner(config, cluster.name);
    this.storedUnder = owner.limit ? null : owner.name;
    this.origin = owner.limit ? 'file' : `store:${owner.name}`;
  }

  /** It never waits: what Prometheus says counts from the next call on. */
  isLost(hasLimit: boolean): boolean {
    const { storedUnder, config } = this;
    this.hasSeenLimit ||= hasLimit;
    // A cluster that was found without a config has no place for a limit, whatever a runner knows under its name.
    if (hasLimit || config.dataDir === null) {
      return false;
    }
    if (this.hasSeenLimit || (storedUnder !== null && inventoryOf(config.dataDir)?.includes(storedUnder))) {
      return true;
    }
    this.asking = this.ask();
    return this.prometheusRemembers;
  }

  close(): void {
    this.api?.close();
  }

  /** Gives the time for which the answer holds. */
  private async askPrometheus(): Promise<number> {
    const server = historyServerOf(this.config, this.cluster);
    if (!server) {
      return Infinity;
    }
    try {
      this.api = new PrometheusApi(server);
      const { series, isPartial } = await this.api.answer(hadLimitQuery(this.cluster.name, this.origin));
      this.prometheusRemembers = series.length > 0 || (isPartial && this.prometheusRemembers);
      return isPartial ? MINUTE_MS : HOUR_MS;
    } catch {
      // The cluster's state is unknown either way, and the alert's rule asks Prometheus itself.
      return MINUTE_MS;
    } finally {
      this.close();
    }
  }
}

/** For a command that does not watch the cluster. A bad limit file throws, since it is bad configuration there. */
export async function limitStatusOf(config: Config, name: string, store: Store): Promise<LimitStatus> {
  const limit = resolveLimit(config, name, store)?.limit ?? null;
  const memory = new LimitMemory(config, listedCluster(config, name));
  try {
    if (!memory.isLost(limit !== null)) {
      await waitAtMost(RECALL_MS, memory.asking);
    }
    return { limit, isLimitLost: memory.isLost(limit !== null) };
  } finally {
    memory.close();
  }
}
