import { messageOf } from '../../../core/base/failure';
import { nowMs } from '../../../system/clock';
import type { ClusterConfig } from '../../config/schema';
import { KafkaCluster } from '../../../kafka/cluster';
import { connectionOf } from '../../config/kafka-connection';
import type { Store } from '../../store/store';
import { rest } from '../../../system/waiting';
import { type Log, removeLeftoversFrom } from './cleanup';

const LOOK_MS = 5000;
/** Seldom, because each try may be a login with a wrong password. */
const RETRY_MS = 5 * 60_000;

/** Gives the runs that it spared, since they may still be running. */
async function cleanUp(config: ClusterConfig | undefined, store: () => Store, log: Log): Promise<string[]> {
  const connection = config && connectionOf(config);
  if (!connection) {
    return [];
  }
  const cluster = await KafkaCluster.connect(connection);
  try {
    const cleaned = await removeLeftoversFrom({ config, cluster }, store(), log);
    return readLeftovers(store)
      .filter(({ run, mayLive }) => mayLive && run.clusterId === cluster.id && !cleaned.some(({ id }) => id === run.id))
      .map(({ run }) => run.id);
  } finally {
    cluster.close();
  }
}

function readLeftovers(store: () => Store) {
  try {
    return store().artifacts.leftovers();
  } catch {
    // Watching tells of a store that fails.
    return [];
  }
}

/**
 * Cleans up after dead runs until the signal aborts. Once at the start would not do: a run that died in another
 * container passes for alive until its heartbeat is old, and a command can die beside `serve`.
 */
export async function keepCleaningUp(
  clusterNamed: (name: string) => ClusterConfig | undefined,
  store: () => Store,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  const tried = new Map<string, { endedAt: string | null; atMs: number }>();
  while (!signal.aborted) {
    const due = readLeftovers(store).filter(({ run }) => {
      const last = tried.get(run.id);
      return last?.endedAt !== run.endedAt || nowMs() > last.atMs + RETRY_MS;
    });
    due.forEach(({ run }) => tried.set(run.id, { endedAt: run.endedAt, atMs: nowMs() }));
    for (const name of new Set(due.map(({ run }) => run.cluster))) {
      try {
        (await cleanUp(clusterNamed(name), store, log)).forEach((runId) => tried.delete(runId));
      } catch (error) {
        log(`What an earlier run left in ${name} cannot be removed now. ${messageOf(error)}`);
      }
    }
    await rest(LOOK_MS, signal);
  }
}
