import { Failure } from '../core/base/failure';
import type { WorkerSaturation } from '../core/testing/trial/observation';
import type { BatchShape } from '../core/capacity/workload';
import type { FetchToken } from '../kafka/wire/login';
import { MAX_TIMER_MS } from '../system/clock';
import { type BatchPool, buildPool } from './load/batches/pool';
import type { WorkerApi, WorkerObservation, WorkerProgress, WorkerShare } from './contract/protocol';
import type { Tuning } from './contract/load';
import { countPartitions } from './contract/layout';
import { WorkerLoad } from './load/worker-load';
import { machineId } from './network-link';
import { watchSaturation } from './saturation';

interface Job {
  load: WorkerLoad;
  assignment: WorkerShare;
  localAddresses: string[];
  begun?: { atMs: number; cpu: NodeJS.CpuUsage };
  peakRssBytes: number;
  deadline?: NodeJS.Timeout;
  endSaturation?: () => WorkerSaturation;
  /** Set once the time limit has passed. */
  expiry?: Promise<void>;
}

function progressOf(job: Job): WorkerProgress {
  const { user, system } = process.cpuUsage(job.begun?.cpu);
  const nowMs = performance.now();
  job.peakRssBytes = Math.max(job.peakRssBytes, process.memoryUsage.rss());
  return {
    ...job.load.tally.totals(),
    cpuSeconds: (user + system) / 1e6,
    peakRssBytes: job.peakRssBytes,
    elapsedSeconds: (nowMs - (job.begun?.atMs ?? nowMs)) / 1000,
    lagMs: job.load.lagMs(nowMs),
    backlogFilled: job.load.backlogFilled,
    expired: job.expiry !== undefined,
  };
}

/** What a worker does, apart from how it hears from its runner. */
export class WorkerService implements WorkerApi {
  private job: Job | null = null;
  private lastPool: { key: string; pool: BatchPool } | null = null;
  private samples?: Buffer;

  constructor(private readonly fetchIamToken: FetchToken) {}

  /** Null unless a load has begun. */
  progress(): WorkerProgress | null {
    return this.job?.begun ? progressOf(this.job) : null;
  }

  keepSamples(samples: string): void {
    this.samples = Buffer.from(samples, 'base64');
  }

  async prepare(assignment: WorkerShare): Promise<BatchShape> {
    const pool = await this.poolFor(assignment);
    // The earlier one would go on, and nothing could stop it.
    if (this.job) {
      throw new Failure('bad-call', 'The worker has a load already.');
    }
    const load = new WorkerLoad(assignment, pool, this.fetchIamToken);
    const job: Job = { load, assignment, localAddresses: [], peakRssBytes: 0 };
    this.job = job;
    job.localAddresses = await load.connect();
    return pool.shape;
  }

  begin(): WorkerProgress {
    const job = this.currentJob();
    if (job.begun) {
      throw new Failure('bad-call', 'The load has begun already.');
    }
    job.begun = { atMs: performance.now(), cpu: process.cpuUsage() };
    job.deadline = setTimeout(
      () => (job.expiry = job.load.drain().then(() => job.load.close())),
      Math.min(job.assignment.spec.maxSeconds * 1000, MAX_TIMER_MS),
    );
    job.load.begin();
    return progressOf(job);
  }

  async retune(tuning: Tuning): Promise<BatchShape> {
    const { load, assignment } = this.currentJob();
    const spec = { ...assignment.spec, messagesPerBatch: undefined, ...tuning };
    const pool = await this.poolFor({ ...assignment, spec });
    load.retune(spec, pool);
    return pool.shape;
  }

  beginObservation(): void {
    const job = this.currentJob();
    job.endSaturation?.();
    job.load.beginObservation();
    job.endSaturation = watchSaturation(job.localAddresses, job.assignment.spec.linkBytesPerSecond);
  }

  endObservation(): WorkerObservation | null {
    const job = this.currentJob();
    const strain = job.endSaturation?.();
    const counts = job.load.tally.endObservation();
    job.endSaturation = undefined;
    const link = { machine: machineId(), addresses: job.localAddresses.toSorted().join() };
    // The silence after the time limit would pass for a cluster that fell behind.
    return counts && strain && !job.expiry ? { ...counts, strain, link } : null;
  }

  async drain(): Promise<void> {
    clearTimeout(this.job?.deadline);
    await this.job?.load.drain();
  }

  async finish(): Promise<WorkerProgress | null> {
    const { job } = this;
    if (job?.begun && !job.expiry) {
      job.load.stopSending();
      await job.load.catchUp();
    }
    await this.abandon();
    return job?.begun ? progressOf(job) : null;
  }

  /** Stops at once, and leaves the groups so that they can be deleted. */
  async abandon(): Promise<void> {
    const { job } = this;
    this.job = null;
    clearTimeout(job?.deadline);
    job?.endSaturation?.();
    await job?.load.close();
  }

  private currentJob(): Job {
    if (!this.job) {
      throw new Failure('bad-call', 'The worker has no load.');
    }
    return this.job;
  }

  /** A search runs many trials at one message size, so the last pool is kept. */
  private async poolFor({ spec, layout }: WorkerShare): Promise<BatchPool> {
    const partitionCount = countPartitions(layout) / spec.topics.length;
    const key = JSON.stringify([
      spec.workload,
      spec.messageBytes,
      partitionCount,
      spec.emptyKeys,
      spec.messagesPerBatch,
    ]);
    if (this.lastPool?.key !== key) {
      const pool = await buildPool(spec.workload, spec.messageBytes, Math.ceil(partitionCount), {
        samples: this.samples,
        emptyKeys: spec.emptyKeys,
        mostMessages: spec.messagesPerBatch,
      });
      this.lastPool = { key, pool };
    }
    return this.lastPool.pool;
  }
}
