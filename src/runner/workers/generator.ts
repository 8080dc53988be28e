import { Failure, UsageError } from '../../core/failure';
import type { Generator, Load, LoadSpec } from '../load/contract';
import { discoverLayout } from '../load/layout';
import { FINISH_MS, RunningLoad } from './running-load';
import { findWorkerEntry, WorkerProcess } from './worker-process';

/** A worker gives up on each step of its set-up well before this. It only guards against a hang. */
const PREPARE_MS = 120_000;
const BEGIN_MS = 10_000;

function checkSpec(spec: LoadSpec): void {
  const { producers, connectionsPerProducer, batchesPerRequest, producerMessagesPerSecond, maxSeconds } = spec;
  const counts = { producers, connectionsPerProducer, batchesPerRequest, topics: spec.topics.length };
  const bad = [
    ...Object.entries(counts).filter(([, count]) => !Number.isInteger(count) || count < 1),
    ...Object.entries({ producerMessagesPerSecond, maxSeconds }).filter(
      ([, value]) => !(value > 0 && value < Infinity),
    ),
  ];
  if (bad.length > 0) {
    throw new UsageError('bad-load', `A load cannot have ${bad.map((entry) => entry.join(' = ')).join(', ')}.`);
  }
}

/** Workers as child processes of this one. They are started when first needed, and serve one load after another. */
class LocalGenerator implements Generator {
  private workers: WorkerProcess[] = [];
  private load: Load | null = null;
  private closed = false;

  constructor(
    private readonly workerCount: number,
    private readonly workerEntry: string,
  ) {}

  async start(spec: LoadSpec): Promise<Load> {
    checkSpec(spec);
    await this.load?.stop();
    const workers = await this.readyWorkers();
    const layout = await discoverLayout(spec);
    try {
      const [shape] = await Promise.all(
        workers.map((worker, index) =>
          worker.call('prepare', PREPARE_MS, { spec, layout, share: { index, of: workers.length } }),
        ),
      );
      await Promise.all(workers.map(async (worker) => (worker.progress = await worker.call('begin', BEGIN_MS))));
      return (this.load = new RunningLoad(spec, layout, workers, shape!));
    } catch (error) {
      // The others may be anywhere in their set-up. Ending them leaves nothing half done.
      await Promise.all(workers.map((worker) => worker.end()));
      throw error;
    }
  }

  workerPids(): number[] {
    return this.workers.flatMap((worker) => (worker.alive ? (worker.pid ?? []) : []));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.workers.map((worker) => worker.end()));
  }

  /** Replaces those that have died or hung since the last load. */
  private async readyWorkers(): Promise<WorkerProcess[]> {
    await Promise.all(this.workers.map((worker) => worker.call('finish', FINISH_MS).catch(() => worker.kill())));
    if (this.closed) {
      throw new Failure('worker-lost', 'The load workers have been ended.');
    }
    const kept = this.workers.filter((worker) => worker.alive);
    this.workers = Array.from(
      { length: this.workerCount },
      (_, index) => kept[index] ?? new WorkerProcess(this.workerEntry),
    );
    return this.workers;
  }
}

export function createGenerator(options: { workers: number; workerEntry?: string }): Generator {
  const { workers, workerEntry = findWorkerEntry() } = options;
  if (!Number.isInteger(workers) || workers < 1) {
    throw new UsageError('bad-load', `The number of workers must be 1 or more, not ${workers}.`);
  }
  return new LocalGenerator(workers, workerEntry);
}
