import type { WebSocket } from 'ws';
import { Failure, messageOf, UsageError } from '../../../core/base/failure';
import type { WorkerRow } from '../../../core/testing/workers';
import type { FetchToken } from '../../../kafka/wire/login';
import {
  HEARTBEAT_MS,
  type RunnerMessage,
  type WorkerApi,
  type WorkerMessage,
  type WorkerProgress,
} from '../../../worker/contract/protocol';
import { Gauge } from './gauge';
import { readResult, readWorkerMessage, type ResultOf } from './worker-message';

/** Long enough for a worker to leave its groups. */
const EXIT_MS = 2500;
const SILENCE_MS = 3000;

/** The runner's handle on one worker, wherever that runs. */
export class RemoteWorker {
  /** The latest of the current load. It outlives the connection, so that what was acknowledged still counts. */
  progress: WorkerProgress | null = null;
  readonly gauge = new Gauge();
  /** The digest of the payload samples that it holds. */
  samplesSha256?: string;
  /** Set while its load logs in by IAM. */
  signToken?: FetchToken;
  alive = true;
  private readonly closed: Promise<void>;
  private readonly calls = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private nextCallId = 0;
  private silentBeats = 0;
  private dismissed = false;
  private ending = 'has gone';
  private isTrusted = true;

  constructor(
    private readonly socket: WebSocket,
    readonly host: string,
    readonly pid: number,
    /** Told why it is no longer believed, since during a load that shows only as a missing worker. */
    private readonly onDistrust?: (message: string) => void,
  ) {
    socket.on('message', (data) => {
      try {
        if (this.isTrusted) {
          this.receive(readWorkerMessage(String(data)));
        }
      } catch (error) {
        this.distrust(error instanceof SyntaxError ? 'it is not JSON' : messageOf(error));
      }
    });
    const heartbeat = setInterval(() => {
      this.silentBeats++;
      this.send({ type: 'heartbeat' });
    }, HEARTBEAT_MS);
    this.closed = new Promise((resolve) => {
      // 'close' follows every error.
      socket.on('error', () => undefined);
      socket.on('close', () => {
        this.alive = false;
        clearInterval(heartbeat);
        this.calls.forEach((call) => call.reject(this.lost(this.ending)));
        resolve();
      });
    });
  }

  /** During a load: whether it is dead, hung, cut off or past its time limit. */
  get missing(): boolean {
    return !this.alive || this.silentBeats * HEARTBEAT_MS > SILENCE_MS || this.progress?.expired === true;
  }

  row(): WorkerRow {
    const { host, pid, gauge } = this;
    const missing = gauge.isOn ? this.missing : !this.alive && !this.dismissed;
    return { host, pid, state: missing ? 'missing' : gauge.isOn ? 'loading' : 'waiting', ...gauge.figures() };
  }

  call<M extends keyof WorkerApi>(
    method: M,
    timeoutMs: number,
    ...[argument]: Parameters<WorkerApi[M]>
  ): Promise<ResultOf<M>> {
    if (!this.alive) {
      return Promise.reject(this.lost(this.ending));
    }
    const id = this.nextCallId++;
    let timer: NodeJS.Timeout;
    return new Promise<ResultOf<M>>((resolve, reject) => {
      // If it was the runner that was held up, the answer is waiting, and is read before an immediate runs.
      const giveUp = () => setImmediate(() => reject(this.lost(`gave no answer in ${timeoutMs / 1000} s`)));
      timer = setTimeout(giveUp, timeoutMs);
      this.calls.set(id, { resolve: (result) => resolve(readResult(method, result)), reject });
      this.send({ type: 'call', id, method, argument });
    }).finally(() => {
      clearTimeout(timer);
      this.calls.delete(id);
    });
  }

  /** Lets it leave its groups, if it can. */
  async dismiss(): Promise<void> {
    this.dismissed ||= this.alive;
    this.gauge.stop();
    this.send({ type: 'dismiss' });
    const timer = setTimeout(() => this.socket.terminate(), EXIT_MS);
    await this.closed;
    clearTimeout(timer);
  }

  /** A worker that finds its connection closed stops its load and ends. */
  async drop(): Promise<void> {
    this.socket.terminate();
    await this.closed;
  }

  /** Nothing that follows a malformed message is believed. */
  distrust(mistake: string): void {
    this.isTrusted = false;
    this.ending = `sent a malformed message (${mistake}), and was dropped`;
    this.onDistrust?.(this.lost(this.ending).message);
    this.socket.terminate();
  }

  private lost(how: string): Failure {
    return new Failure('worker-lost', `The worker on ${this.host} (process ${this.pid}) ${how}.`);
  }

  private send(message: RunnerMessage): void {
    // Failing to send means that the worker is gone, which 'close' handles.
    this.socket.send(JSON.stringify(message), () => undefined);
  }

  private sendToken(): void {
    (this.signToken?.() ?? Promise.reject(new Error('This load does not log in by IAM.'))).then(
      (token) => this.send({ type: 'token', token }),
      (error: unknown) => this.send({ type: 'no-token', reason: messageOf(error) }),
    );
  }

  private receive(message: WorkerMessage): void {
    this.silentBeats = 0;
    if (message.type === 'progress') {
      this.progress = message.progress;
      this.gauge.add(message.progress);
    } else if (message.type === 'need-token') {
      this.sendToken();
    } else if (message.type === 'result') {
      this.calls.get(message.id)?.resolve(message.result);
    } else {
      const { code, message: text } = message.problem;
      // Set-up can fail on one machine alone, as when its firewall hides a broker.
      const failure = message.usage ? new UsageError(code, text) : new Failure(code, `Worker on ${this.host}: ${text}`);
      this.calls.get(message.id)?.reject(failure);
    }
  }
}
