import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { Failure, messageOf } from '../../core/base/failure';
import { retestOrder } from '../../core/testing/order/run-order';
import { nextRetestMs } from '../config/retest-schema';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { whenUnlocked } from '../store/transactions';
import type { RunManager } from './run-manager';

const BY = 'the schedule';
/** Timers do not follow the wall clock, so it is looked at this often. */
const LOOK_MS = 30_000;
/** A runner that was suspended must not overload a cluster at an hour that nobody chose. */
const MOST_LATE_MS = 5 * 60_000;
/** Another runner takes the cluster's lock for the same retest a moment before it stores the run. */
const RIVAL_MS = 5000;
/** By then, a conductor that failed just before the time is known to be gone. */
const STAND_IN_MS = 15_000;

interface Parts {
  runManager: Pick<RunManager, 'start'>;
  store(): Store;
  /** False while another replica does. */
  conducts(): boolean;
  mayLackRecords(): boolean;
  log: Logger;
}

const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms).unref());

/**
 * It starts as a user's search does, so every rule of safety applies. The key is made of the cluster and the time that
 * was due, so that time starts one run, even across restarts and among replicas.
 */
async function retest(cluster: ClusterConfig, dueMs: number, parts: Parts): Promise<void> {
  const { runManager, store, log } = parts;
  const digest = createHash('sha256').update(cluster.name).digest('hex').slice(0, 16);
  const key = `retest:${digest}:${new Date(dueMs).toISOString()}`;
  try {
    if (Date.now() > dueMs + MOST_LATE_MS) {
      throw new Failure('too-late', 'The runner was suspended when it was due.');
    }
    if (parts.mayLackRecords()) {
      // Held against an old limit or none, its result could replace one that a person chose, and nobody would be asked.
      throw new Failure(
        'replica-unreachable',
        'This runner has reached no replica since it started, so it may not know the active limit.',
      );
    }
    await runManager.start(
      cluster,
      retestOrder(store().limits.active(cluster.name)?.limit, cluster.retest ?? {}),
      key,
      BY,
    );
  } catch (error) {
    if (error instanceof Failure && error.code === 'cluster-busy') {
      await wait(RIVAL_MS);
    }
    if (!store().runs.startedWith(key)) {
      log.warn({ cluster: cluster.name }, `The retest was skipped. ${messageOf(error)}`);
      await whenUnlocked(() =>
        store().events.add({ by: BY, action: 'skip', cluster: cluster.name, detail: messageOf(error) }),
      );
    }
  }
}

async function retestIfConducting(cluster: ClusterConfig, dueMs: number, parts: Parts, signal: AbortSignal) {
  if (!parts.conducts()) {
    await wait(STAND_IN_MS);
  }
  if (parts.conducts() && !signal.aborted) {
    await retest(cluster, dueMs, parts);
  }
}

/** Starts a cluster's retests until the signal aborts. One that is missed or refused is not made up for. */
export function scheduleRetests(cluster: ClusterConfig, parts: Parts, signal: AbortSignal): void {
  const { retest: settings } = cluster;
  if (!settings) {
    return;
  }
  let dueMs = nextRetestMs(settings, Date.now());
  let timer: NodeJS.Timeout | undefined;
  const look = () => {
    if (dueMs !== null && Date.now() >= dueMs) {
      retestIfConducting(cluster, dueMs, parts, signal).catch((error: unknown) =>
        parts.log.error({ cluster: cluster.name }, `The retest was skipped. ${messageOf(error)}`),
      );
      dueMs = nextRetestMs(settings, Date.now());
    }
    timer = dueMs === null ? undefined : setTimeout(look, Math.min(LOOK_MS, dueMs - Date.now()));
  };
  signal.addEventListener('abort', () => clearTimeout(timer), { once: true });
  look();
}

/** Every cluster's retests, as the config changes. */
export class RetestSchedule {
  private readonly scheduled = new Map<string, { cluster: ClusterConfig; stop: AbortController }>();

  constructor(private readonly parts: Parts) {}

  follow({ clusters }: Pick<Config, 'clusters'>): void {
    for (const [name, { cluster, stop }] of this.scheduled) {
      if (!isDeepStrictEqual(cluster, clusters.get(name))) {
        stop.abort();
        this.scheduled.delete(name);
      }
    }
    for (const [name, cluster] of clusters) {
      if (!this.scheduled.has(name)) {
        const stop = new AbortController();
        this.scheduled.set(name, { cluster, stop });
        scheduleRetests(cluster, this.parts, stop.signal);
      }
    }
  }

  stop(): void {
    this.follow({ clusters: new Map() });
  }
}
