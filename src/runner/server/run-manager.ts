import { createHash } from 'node:crypto';
import type { Logger } from 'pino';
import type { Plan } from '../../core/api/run-replies';
import { Failure, messageOf, UsageError } from '../../core/base/failure';
import type { RunOrder } from '../../core/testing/order/run-order';
import type { RunRequest } from '../../core/testing/run';
import type { Offer } from '../config/offers';
import type { ClusterConfig } from '../config/schema';
import type { PlannedRun } from '../testing/runs/execute';
import { Stop } from '../testing/runs/guards';
import { planLoadRun } from '../testing/runs/load-run';
import { whyNotOffered } from '../testing/runs/offer';
import { planReplayRun } from '../testing/runs/replay-run';
import { requestToResume } from '../testing/runs/resume';
import { requestFor, type TestCluster, withTestCluster } from '../testing/runs/test-cluster';
import { planSearches } from '../testing/runs/study-run';
import { type Offering, whyWithdrawn, whyWithheld } from '../testing/runs/withdrawal';
import type { Idempotency } from '../store/runs';
import { mostWorkers } from '../testing/launchers/choose';
import type { Store } from '../store/store';
import { whenUnlocked } from '../store/transactions';

const BY_RELOAD = 'a change of the config';

type How = { by: string; idempotency?: Idempotency; resumeId?: string };

function planRun(testCluster: TestCluster, request: RunRequest): Promise<PlannedRun<unknown>> {
  switch (request.kind) {
    case 'search':
      return planSearches(testCluster, request);
    case 'load':
      return planLoadRun(testCluster, request);
    case 'replay':
      return planReplayRun(testCluster, request);
  }
}

/** Executes runs inside `serve`, by the same code as the command line. Each method answers once the run has its id. */
export class RunManager {
  private readonly stopping = new AbortController();
  private readonly active = new Map<Promise<unknown>, { cluster: ClusterConfig; withdrawal: AbortController }>();
  /** By idempotency key, until the store has it. */
  private readonly starting = new Map<string, { digest: string; runId: Promise<string> }>();

  constructor(
    private readonly store: () => Store,
    private readonly shareRecords: () => Promise<void>,
    private readonly offerings: () => Offering[],
    private readonly log: Logger,
  ) {}

  /** Why no run can start on a cluster, as far as the config files tell. */
  refusalOf(cluster: ClusterConfig): string | null {
    return whyNotOffered(cluster) ?? whyWithheld(cluster, this.offerings());
  }

  plan(cluster: ClusterConfig, order: RunOrder): Promise<Plan> {
    this.assertMayStart(cluster);
    return withTestCluster(cluster, async (testCluster) => {
      const request = requestFor(cluster, order)(testCluster);
      const { seconds, diskBytesPerBroker, highestBytesPerSecond, budgetBytesPerBroker } = await planRun(
        testCluster,
        request,
      );
      const expected = { seconds, diskBytesPerBroker, highestBytesPerSecond, budgetBytesPerBroker };
      const { id: clusterId, brokerIds } = testCluster.cluster;
      return {
        ...expected,
        clusterId,
        brokerCount: brokerIds.length,
        mostWorkers: mostWorkers(cluster, request),
        request,
      };
    });
  }

  /** Nothing is awaited before the key is taken, so requests that arrive together share one run. */
  async start(cluster: ClusterConfig, order: RunOrder, key: string, by: string): Promise<string> {
    const digest = createHash('sha256')
      .update(JSON.stringify([cluster.name, order]))
      .digest('hex');
    const earlier = this.starting.get(key) ?? this.store().runs.startedWith(key);
    if (earlier && earlier.digest !== digest) {
      throw new Failure('key-reused', 'This idempotencyKey has started another test. Make a new one.');
    }
    if (earlier) {
      return earlier.runId;
    }
    this.assertMayStart(cluster);
    const runId = this.launch(cluster, requestFor(cluster, order), { by, idempotency: { key, digest } });
    this.starting.set(key, { digest, runId });
    return runId.finally(() => this.starting.delete(key));
  }

  resume(cluster: ClusterConfig, runId: string, by: string): Promise<string> {
    const request = requestToResume(this.store(), this.store().runs.require(runId));
    this.assertMayStart(cluster);
    return this.launch(cluster, request, { by, resumeId: runId });
  }

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Stops every run of this process, and waits until they have cleaned up. */
  async stop(): Promise<void> {
    this.stopping.abort(new Stop('The runner was shut down.'));
    await Promise.all(this.active.keys());
  }

  /** Stops each run of this process whose offer has been taken back, also one that is still being planned. */
  stopWithdrawn(): void {
    for (const { cluster, withdrawal } of this.active.values()) {
      const why = whyWithdrawn(cluster, this.offerings());
      if (why) {
        withdrawal.abort(new Stop(why));
      }
    }
  }

  /** Runs of the command line and of other runners learn through the store of an offer that has ended here. */
  tellOthers(before: readonly Offer[], after: readonly Offer[]): void {
    const isKept = ({ cluster, id }: Offer) => after.some((offer) => offer.cluster === cluster && offer.id === id);
    for (const { cluster: name } of before.filter((offer) => !isKept(offer))) {
      whenUnlocked(() => {
        const { runs } = this.store();
        const run = runs.active(name);
        return run && runs.requestStop(run.id, BY_RELOAD);
      }).catch((error: unknown) =>
        this.log.error({ cluster: name }, `A run of another process cannot be told to stop. ${messageOf(error)}`),
      );
    }
  }

  private assertMayStart(cluster: ClusterConfig): void {
    const { name } = cluster;
    this.stopping.signal.throwIfAborted();
    const withheld = whyWithheld(cluster, this.offerings());
    if (withheld) {
      throw new UsageError('not-offered', withheld);
    }
    // Only an early answer. What keeps two runs apart is the lock in the cluster.
    const run = this.store().runs.active(name);
    if (run) {
      throw new Failure(
        'cluster-busy',
        `${name} is being loaded by run ${run.id} of ${run.startedBy}. Wait for it or stop it.`,
      );
    }
  }

  private launch(
    cluster: ClusterConfig,
    requestOf: (testCluster: TestCluster) => RunRequest,
    how: How,
  ): Promise<string> {
    const withdrawal = new AbortController();
    const signal = AbortSignal.any([this.stopping.signal, withdrawal.signal]);
    const log = this.log.child({ cluster: cluster.name });
    const reporter = { activity() {}, trial() {}, log: (message: string) => log.info(message) };
    return new Promise((resolve, reject) => {
      const onBegun = (runId: string) => {
        log.info(`${how.by} ${how.resumeId ? 'resumed' : 'started'} run ${runId}.`);
        resolve(runId);
      };
      const ended = withTestCluster(cluster, async (testCluster) => {
        const plan = await planRun(testCluster, requestOf(testCluster));
        signal.throwIfAborted();
        await plan.execute({ ...how, store: this.store(), reporter, signal, onBegun, shareRecords: this.shareRecords });
        log.info('The run is complete.');
        await this.shareRecords();
      })
        .catch((error: unknown) => {
          log.warn(error instanceof Error && !(error instanceof Failure) ? error.stack : messageOf(error));
          // Without effect once the run has begun: the store has its reason then.
          reject(error);
        })
        .finally(() => this.active.delete(ended));
      this.active.set(ended, { cluster, withdrawal });
    });
  }
}
