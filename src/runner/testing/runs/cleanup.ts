import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/base/failure';
import type { Run } from '../../../core/testing/run';
import { HEARTBEAT_MS } from '../../store/owner';
import type { Leftovers, RunArtifact } from '../../store/artifacts';
import type { Store } from '../../store/store';
import { deleteGroup, deleteTopic } from '../kafka/removal';
import { holdsRunLock, releaseRunLock } from '../kafka/run-lock';
import { deleteJob } from '../launchers/kubernetes';
import { whenUnlocked } from '../../store/transactions';
import type { TestCluster } from './test-cluster';

export type CleanupTarget = Pick<TestCluster, 'config' | 'cluster'>;
export type Log = (message: string) => void;

/** In this order: workers make the load, topics hold the disk, and the next run must not start before they are gone. */
const REMOVERS: Record<RunArtifact['kind'], (target: CleanupTarget, name: string) => Promise<void>> = {
  job: ({ config }, name) => deleteJob(config.workers.kubernetes, name),
  topic: ({ cluster }, name) => deleteTopic(cluster, name),
  group: ({ cluster }, name) => deleteGroup(cluster, name),
  lock: ({ cluster }, name) => releaseRunLock(cluster, name),
};

const isSame = (one: RunArtifact) => (other: RunArtifact) => one.kind === other.kind && one.name === other.name;

/** What one run has made outside the runner. The store has it for after a crash, and memory for when the store fails. */
export class CleanupList {
  constructor(
    private readonly store: Store,
    private readonly runId: string,
    private artifacts: readonly RunArtifact[] = [],
    private readonly shareRecords?: () => Promise<void>,
  ) {}

  /** If this throws, the artifact must not be created. */
  async record(artifact: RunArtifact): Promise<void> {
    if (!this.artifacts.some(isSame(artifact))) {
      await whenUnlocked(() => this.store.artifacts.record(this.runId, artifact));
      this.artifacts = [...this.artifacts, artifact];
      await this.shareRecords?.();
    }
  }

  async forget(artifact: RunArtifact): Promise<void> {
    this.artifacts = this.artifacts.filter((other) => !isSame(artifact)(other));
    try {
      await whenUnlocked(() => this.store.artifacts.forget(this.runId, artifact));
    } catch {
      // A later clean-up finds that it is gone.
    }
  }

  /** Removes what is recorded, and nothing else. What cannot be removed stays recorded. It never throws. */
  async removeAll(target: CleanupTarget, log: Log): Promise<void> {
    // Awaited last, so that a locked store holds up no removal.
    const forgotten: Array<Promise<void>> = [];
    for (const [kind, remove] of Object.entries(REMOVERS)) {
      const removals = this.artifacts
        .filter((artifact) => artifact.kind === kind)
        .map((artifact) =>
          remove(target, artifact.name).then(
            () => forgotten.push(this.forget(artifact)),
            (error: unknown) => log(`${messageOf(error)} The next start will try again.`),
          ),
        );
      await Promise.all(removals);
    }
    await Promise.all(forgotten);
  }
}

const SECOND_LOOK_MS = 3 * HEARTBEAT_MS;

/**
 * A live run reads as interrupted for a moment after the wall clock jumps, and for good from a host whose clock is off.
 * Its end is then its last heartbeat, so it is dead only if that stands still.
 */
async function confirmedLeftovers(store: Store, clusterId: string): Promise<Leftovers[]> {
  const look = () => store.artifacts.leftovers().filter(({ run }) => run.clusterId === clusterId);
  const first = look();
  if (first.every(({ run }) => run.status !== 'interrupted')) {
    return first;
  }
  await sleep(SECOND_LOOK_MS);
  return look().filter(({ run }) => first.some((was) => was.run.id === run.id && was.run.endedAt === run.endedAt));
}

/**
 * Kafka has the last word on whether a silent run is alive. One that is, and that was asked to stop, loses its lock:
 * that reaches a runner which nothing else does, and it then stops and cleans up by itself.
 */
async function isStillRunning({ cluster }: CleanupTarget, store: Store, { run, artifacts, mayLive }: Leftovers) {
  if (!mayLive || !(await holdsRunLock(cluster, run.id))) {
    return false;
  }
  if (store.runs.course(run.id).stopRequested) {
    await Promise.all(artifacts.filter(({ kind }) => kind === 'lock').map(({ name }) => releaseRunLock(cluster, name)));
  }
  return true;
}

/** Cleans up after the runs that loaded the cluster with this id and could not do so themselves, and gives those. */
export async function removeLeftoversFrom(target: CleanupTarget, store: Store, log: Log): Promise<Run[]> {
  const cleaned: Run[] = [];
  for (const leftovers of await confirmedLeftovers(store, target.cluster.id)) {
    const { run, artifacts } = leftovers;
    if (!(await isStillRunning(target, store, leftovers))) {
      log(`Removing what run ${run.id} left in ${run.cluster}.`);
      await new CleanupList(store, run.id, artifacts).removeAll(target, log);
      cleaned.push(run);
    }
  }
  return cleaned;
}
