import { randomBytes } from 'node:crypto';
import { Failure, messageOf } from '../../../core/base/failure';
import { RESOURCE_PREFIX } from '../../../core/base/resource-prefix';
import type { Activity, Run, RunRequest } from '../../../core/testing/run';
import { type DiskSituation, mustLeaveRecords, planTopicSettings } from '../../../core/testing/run-plan/disk';
import type { Expectation, Pace } from '../../../core/testing/run-plan/plan';
import { acquireRunLock, holderName, releaseRunLock } from '../kafka/run-lock';
import { TestTopics } from '../kafka/test-topics';
import { localUser } from '../../../system/local-user';
import type { Idempotency } from '../../store/runs';
import type { Store } from '../../store/store';
import { whenUnlocked } from '../../store/transactions';
import { FleetGenerator } from '../fleet/generator';
import { createFleet } from './create-fleet';
import { awaitRoom, DiskWatch } from './disk-watch';
import { ForeignWatch } from './foreign-watch';
import { startGuards, Stop } from './guards';
import { CleanupList, removeLeftoversFrom } from './cleanup';
import { awaitQuietCluster } from './preflight';
import { awaitTopicsInOrder } from './recovery';
import type { Reporter, RunContext } from './run-context';
import type { TestCluster } from './test-cluster';

const TOPIC_PATIENCE_SECONDS = 60;
/** More than can have ended while a deleted topic's files stay. */
const RECENT_RUNS = 20;

interface ExecuteOptions {
  testCluster: TestCluster;
  store: Store;
  request: RunRequest;
  disk: DiskSituation;
  pace: Pace;
  expected: Expectation;
  /** Who asks for it, if not the user of this process. */
  by?: string;
  idempotency?: Idempotency;
  /** Called once the run is stored as running. */
  onBegun?(runId: string): void;
  /** Awaited before anything is created, so that a replica could remove it after a crash. It never throws. */
  shareRecords?(): Promise<void>;
  /** The id of the run to go on with. Without it, a new run is stored. */
  resumeId?: string;
  reporter: Reporter;
  /** Aborted when the user wants the run to end. */
  signal: AbortSignal;
}

/** A run that has been checked against the cluster and its caps, and has not begun. */
export interface PlannedRun<Result> extends Expectation {
  budgetBytesPerBroker: number;
  execute(how: Omit<ExecuteOptions, 'testCluster' | 'request' | 'disk' | 'pace' | 'expected'>): Promise<Result>;
}

/** Takes the cluster's lock and, only then, stores the run as running. */
async function begin(options: ExecuteOptions) {
  const { testCluster, store, request, resumeId, reporter, by: startedBy = localUser() } = options;
  const { config, cluster } = testCluster;
  const fault = store.fault();
  if (fault) {
    throw fault;
  }
  // The question to the user may have waited for hours, and an address can move to another cluster meanwhile.
  await cluster.assertAllReachable();
  const cleaned = await removeLeftoversFrom(testCluster, store, reporter.log);
  const earlier = [
    ...cleaned.map((run) => ({ ...run, endedAt: new Date().toISOString() })),
    ...store.runs.list({ cluster: config.name, limit: RECENT_RUNS }),
  ];
  const runId = resumeId ?? randomBytes(4).toString('hex');
  const lock = await acquireRunLock(cluster, holderName(runId, startedBy));
  const lockArtifact = { kind: 'lock', name: lock.memberId } as const;
  try {
    const storeRun = () => {
      if (resumeId) {
        store.runs.reopen(resumeId, startedBy);
      } else {
        const brokerCount = cluster.brokerIds.length;
        store.runs.create(
          { id: runId, cluster: config.name, clusterId: cluster.id, brokerCount, request, startedBy },
          options,
        );
      }
      store.artifacts.record(runId, lockArtifact);
    };
    await whenUnlocked(() => store.durably(storeRun));
    options.onBegun?.(runId);
    return { runId, lock, earlier, cleanup: new CleanupList(store, runId, [lockArtifact], options.shareRecords) };
  } catch (error) {
    lock.stopHeartbeats();
    await releaseRunLock(cluster, lock.memberId).catch(() => undefined);
    throw error;
  }
}

async function setUp(
  run: RunContext,
  cleanup: CleanupList,
  options: ExecuteOptions,
  earlier: readonly Run[],
): Promise<void> {
  const { disk, pace, expected } = options;
  // A stop that came while the lock was being taken has not closed the fleet, which did not exist yet.
  run.signal.throwIfAborted();
  // First, because it can take minutes, after which the cluster may no longer be quiet.
  run.reporter.activity({ phase: 'preparing', text: 'Starting the workers' });
  await run.fleet.readyWorkers();
  await awaitRoom(run, disk, expected.diskBytesPerBroker, earlier);
  run.reporter.activity({ phase: 'preparing', text: 'Checking that the cluster is quiet' });
  await awaitQuietCluster(run, pace.trialSeconds - pace.warmUpSeconds, run.signal);
  run.reporter.activity({ phase: 'preparing', text: 'Creating the test topics' });
  for (const name of run.topics.names) {
    run.signal.throwIfAborted();
    await cleanup.record({ kind: 'topic', name });
    await run.topics.create(name, planTopicSettings(disk, run.settings.minInSyncReplicas));
  }
  await awaitTopicsInOrder(run, TOPIC_PATIENCE_SECONDS);
}

/** Holds the lock and the test topics around `work`. However that ends, the load stops and everything is removed. */
export async function executeRun<T>(options: ExecuteOptions, work: (run: RunContext) => Promise<T>): Promise<T> {
  const { testCluster, store, request, disk, reporter } = options;
  const { runId, lock, cleanup, earlier } = await begin(options);
  // The random part means that no name can be someone else's, nor that of an earlier attempt at this run.
  const prefix = `${RESOURCE_PREFIX}${runId}-${randomBytes(3).toString('hex')}`;
  const numbered = (kind: string, count: number) =>
    Array.from({ length: count }, (_, i) => `${prefix}-${kind}${i + 1}`);
  const topicNames = numbered('topic', request.workload.topics);
  const topics = new TestTopics(testCluster.cluster, topicNames, request.workload, mustLeaveRecords(disk));
  const guards = startGuards({ runId, store, capSeconds: testCluster.config.caps.seconds });
  const diskWatch = new DiskWatch(disk, options.expected);
  const signal = AbortSignal.any([options.signal, guards.signal, diskWatch.signal, lock.lost]);

  let latestActivity: Activity | null = null;
  const activity = (now: Activity, seconds?: number) => {
    reporter.activity(now, seconds);
    latestActivity = { ...now, since: new Date().toISOString(), seconds };
    // The load must not wait for a lock. The heartbeat meets the same failures, and ends the run for them.
    whenUnlocked(() => store.runs.setActivity(runId, latestActivity)).catch(() => undefined);
  };
  const { fleet, stopListing } = createFleet({
    runId,
    testCluster,
    store,
    cleanup,
    request,
    reporter: { ...reporter, activity },
  });
  const generator = new FleetGenerator(fleet, { emptyKeys: disk.byCleaner });
  // At once, and not when the step in progress next looks at the signal.
  signal.addEventListener('abort', () => void fleet.close());
  const groups = async (count: number) => {
    const names = numbered('group', count);
    for (const name of names) {
      await cleanup.record({ kind: 'group', name });
    }
    return names;
  };
  const foreignWatch = new ForeignWatch();
  const foreignTraffic = () => foreignWatch.problem;
  const run: RunContext = {
    ...testCluster,
    foreignTraffic,
    runId,
    topics,
    fleet,
    generator,
    groups,
    signal,
    reporter: { ...reporter, activity },
  };

  let failure: unknown;
  try {
    await setUp(run, cleanup, options, earlier);
    foreignWatch.start(testCluster, topics.names);
    diskWatch.start(run);
    return await work(run);
  } catch (error) {
    failure = signal.aborted ? signal.reason : error;
    const hasProbes = request.kind === 'search' && store.trials.probesOf(runId).length > 0;
    throw failure instanceof Failure && hasProbes
      ? new Failure(
          failure.code,
          `${failure.message}\nIts trials are kept. To go on: kafka-headroom runs resume ${runId}`,
        )
      : failure;
  } finally {
    foreignWatch.stop();
    diskWatch.stop();
    try {
      activity({ phase: 'cleaning-up', text: 'Removing the workers, test topics and groups' });
    } finally {
      await fleet.close();
      stopListing();
      await cleanup.removeAll(testCluster, reporter.log);
      lock.stopHeartbeats();
      guards.stop();
    }
    const status = failure === undefined ? 'completed' : failure instanceof Stop ? 'stopped' : 'failed';
    await whenUnlocked(() => store.runs.finish(runId, status, failure === undefined ? null : messageOf(failure)));
  }
}
