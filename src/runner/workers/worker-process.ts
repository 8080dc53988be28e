import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, UsageError } from '../../core/failure';
import { HEARTBEAT_MS, type RunnerMessage, type WorkerApi, type WorkerMessage, type WorkerProgress } from './messages';

/** Long enough for a worker to leave its groups. */
const EXIT_MS = 2500;
const SILENCE_MS = 3000;
const KEPT_STDERR_CHARACTERS = 2000;
/** A worker's garbage is small and short-lived. Left alone, V8 would spread it over 48 MB. */
const SMALL_YOUNG_HEAP = '--max-semi-space-size=2';

/** The bundle has worker.js beside it. The sources have worker.ts, which needs tsx. */
export function findWorkerEntry(): string {
  const bundled = join(__dirname, 'worker.js');
  return existsSync(bundled) ? bundled : join(__dirname, 'worker.ts');
}

/** The runner's handle on one worker. */
export class WorkerProcess {
  /** The latest of the current load. It outlives the process, so that what was acknowledged still counts. */
  progress: WorkerProgress | null = null;
  alive = true;
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly calls = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private nextCallId = 0;
  private silentBeats = 0;
  private stderr = '';

  constructor(entry: string) {
    this.child = fork(entry, {
      // Never the runner's own flags: an inspector port or a test loader would break the worker.
      execArgv: [SMALL_YOUNG_HEAP, ...(entry.endsWith('.ts') ? ['--require', require.resolve('tsx/cjs')] : [])],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.stderr?.on('data', (text) => (this.stderr = `${this.stderr}${text}`.slice(-KEPT_STDERR_CHARACTERS)));
    this.child.on('message', (message: WorkerMessage) => this.receive(message));
    const heartbeat = setInterval(() => {
      this.silentBeats++;
      this.send({ type: 'heartbeat' });
    }, HEARTBEAT_MS);
    this.exited = new Promise((resolve) => {
      const onEnd = (reason: string) => {
        this.alive = false;
        clearInterval(heartbeat);
        const failure = new Failure('worker-lost', `A load worker ended (${reason}). ${this.stderr}`.trim());
        this.calls.forEach((call) => call.reject(failure));
        resolve();
      };
      this.child.on('exit', (code, signal) => onEnd(signal ?? `exit code ${code}`));
      this.child.on('error', (error) => onEnd(error.message));
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** During a load: whether it is dead, hung or past its time limit. */
  get missing(): boolean {
    return !this.alive || this.silentBeats * HEARTBEAT_MS > SILENCE_MS || this.progress?.expired === true;
  }

  call<M extends keyof WorkerApi>(
    method: M,
    timeoutMs: number,
    ...[argument]: Parameters<WorkerApi[M]>
  ): Promise<Awaited<ReturnType<WorkerApi[M]>>> {
    if (!this.alive) {
      return Promise.reject(new Failure('worker-lost', 'A load worker has ended.'));
    }
    const id = this.nextCallId++;
    let timer: NodeJS.Timeout;
    return new Promise<Awaited<ReturnType<WorkerApi[M]>>>((resolve, reject) => {
      const giveUp = () => reject(new Failure('worker-lost', `A load worker gave no answer in ${timeoutMs / 1000} s.`));
      // If it was the runner that was held up, the answer is waiting, and is read before an immediate runs.
      timer = setTimeout(() => setImmediate(giveUp), timeoutMs);
      this.calls.set(id, { resolve, reject });
      this.send({ type: 'call', id, method, argument });
    }).finally(() => {
      clearTimeout(timer);
      this.calls.delete(id);
    });
  }

  /** Lets it leave its groups, if it can. */
  async end(): Promise<void> {
    if (this.child.connected) {
      this.child.disconnect();
    }
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_MS);
    await this.exited;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }

  private send(message: RunnerMessage): void {
    // Failing to send means that the worker is gone, which 'exit' handles.
    this.child.send(message, () => undefined);
  }

  private receive(message: WorkerMessage): void {
    this.silentBeats = 0;
    if (message.type === 'progress') {
      this.progress = message.progress;
    } else if (message.type === 'result') {
      this.calls.get(message.id)?.resolve(message.result);
    } else {
      const { code, message: text } = message.problem;
      this.calls.get(message.id)?.reject(new (message.usage ? UsageError : Failure)(code, text));
    }
  }
}
