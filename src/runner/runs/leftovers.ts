import { messageOf } from '../../core/failure';
import type { ClusterConfig, Config } from '../config/schema';
import { KafkaCluster } from '../kafka/cluster';
import { connectionOf } from '../kafka/connection';
import { deleteGroup, deleteTopic } from '../kafka/removal';
import { releaseRunLock } from '../kafka/run-lock';
import type { Resource } from '../store/runs';
import type { Store } from '../store/store';

type Log = (message: string) => void;

/** In this order: topics hold the disk, and the next run must not start before they are gone. */
const REMOVERS: Array<[Resource['kind'], (cluster: KafkaCluster, name: string) => Promise<void>]> = [
  ['topic', deleteTopic],
  ['group', deleteGroup],
  ['lock', releaseRunLock],
];

/** Removes what a run recorded creating, and nothing else. What cannot be removed stays recorded for the next start. */
export async function removeResources(cluster: KafkaCluster, store: Store, runId: string, log: Log): Promise<void> {
  const resources = store.runs.resources(runId);
  for (const [kind, remove] of REMOVERS) {
    const removals = resources
      .filter((resource) => resource.kind === kind)
      .map(async (resource) => {
        try {
          await remove(cluster, resource.name);
          store.runs.forgetResource(runId, resource);
        } catch (error) {
          log(`${messageOf(error)} The next start will try again.`);
        }
      });
    await Promise.all(removals);
  }
}

export async function removeLeftoversFrom(cluster: KafkaCluster, store: Store, log: Log): Promise<void> {
  for (const { run } of store.runs.leftovers().filter(({ run }) => run.clusterId === cluster.id)) {
    log(`Removing what run ${run.id} left in ${run.cluster}.`);
    await removeResources(cluster, store, run.id, log);
  }
}

async function connectTo(config: ClusterConfig | undefined): Promise<KafkaCluster | null> {
  const connection = config && connectionOf(config);
  return connection ? KafkaCluster.connect(connection) : null;
}

/** Cleans up after runs that crashed, in each cluster that still reports the id that they loaded. It never throws. */
export async function removeLeftovers(config: Config, store: Store, log: Log): Promise<void> {
  try {
    for (const name of new Set(store.runs.leftovers().map(({ run }) => run.cluster))) {
      const cluster = await connectTo(config.clusters.get(name)).catch((error) =>
        log(`An earlier run left topics in ${name}, which cannot be removed now. ${messageOf(error)}`),
      );
      if (cluster) {
        await removeLeftoversFrom(cluster, store, log).finally(() => cluster.close());
      }
    }
  } catch (error) {
    log(`Could not clean up after earlier runs: ${messageOf(error)}`);
  }
}
