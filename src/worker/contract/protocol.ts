/**
 * What a runner and its workers say to each other. A worker opens a WebSocket to the runner, with its token as a bearer
 * token and a `Greeting` as the query. After that, each message is one JSON text. None holds a time of day.
 * Each side checks what it gets: the worker by `calls.ts`, and the runner by its `worker-message.ts`.
 */
import type { Problem } from '../../core/base/failure';
import type { BatchShape } from '../../core/capacity/workload';
import type { Share } from '../../core/testing/pacing';
import type { WorkerSaturation } from '../../core/testing/trial/observation';
import type { Expiring } from '../../system/renewed';
import type { LoadSpec, LoadTotals, Tuning } from './load';
import type { BrokerLayout } from './layout';
import type { Counts } from './counts';

/** Raise it with any change to a message, or to what a worker does for one. */
export const PROTOCOL_VERSION = 3;

/** How often each side speaks, whatever else happens. */
export const HEARTBEAT_MS = 250;

/** How long a worker that stops waits for the requests that are in flight. */
export const DRAIN_MS = 5000;

/** Never flags: other users of a machine can read a command line. */
export const TOKEN_VARIABLE = 'KAFKA_HEADROOM_WORKER_TOKEN';
export const CA_VARIABLE = 'KAFKA_HEADROOM_WORKER_CA';

/** All that a worker needs to start. It learns of Kafka only from the runner. */
export interface Invitation {
  /** ws:// or wss:// */
  runnerUrl: string;
  token: string;
  /** The certificates that vouch for the runner, as PEM, where the system's own do not. */
  ca?: string;
}

export function secretsOf({ token, ca }: Invitation): Record<string, string> {
  return { [TOKEN_VARIABLE]: token, ...(ca === undefined ? {} : { [CA_VARIABLE]: ca }) };
}

export type Greeting = Record<'protocol' | 'host' | 'pid', string>;

/** One worker's part in a load. It travels as JSON. */
export interface WorkerShare {
  spec: LoadSpec;
  layout: BrokerLayout[];
  share: Share;
}

export interface WorkerProgress extends LoadTotals {
  /** Since it began the load, by its own clock. */
  elapsedSeconds: number;
  lagMs: number;
  backlogFilled: boolean;
  /** It has stopped by itself, at the load's time limit. */
  expired: boolean;
}

export interface WorkerObservation extends Counts {
  /** Workers of other releases send it under this name too. */
  strain: WorkerSaturation;
  /** Whose traffic `strain.linkUtilization` counts: all that these addresses of this machine carry. */
  link: { machine: string; addresses: string };
}

/** What a runner can ask of a worker, in the order of a load. */
export interface WorkerApi {
  /** The samples of a payload file, in Base64. They are sent once, because the file lies only on the runner's host. */
  keepSamples(samples: string): void;
  prepare(assignment: WorkerShare): Promise<BatchShape>;
  begin(): WorkerProgress;
  retune(tuning: Tuning): Promise<BatchShape>;
  beginObservation(): void;
  /** Null if the worker did not load throughout. */
  endObservation(): WorkerObservation | null;
  drain(): Promise<void>;
  /** Null if there was no load. */
  finish(): Promise<WorkerProgress | null>;
}

type Call = { type: 'call'; id: number; method: keyof WorkerApi; argument?: unknown };

/**
 * The answer to `need-token`. Only the runner has AWS credentials, so a worker needs neither a role nor AWS's libraries,
 * and is never sent more than a token that opens Kafka for 15 minutes.
 */
export type TokenAnswer = { type: 'token'; token: Expiring<string> } | { type: 'no-token'; reason: string };

export type RunnerMessage = { type: 'heartbeat' } | { type: 'dismiss' } | Call | TokenAnswer;

export type WorkerMessage =
  | { type: 'progress'; progress: WorkerProgress }
  | { type: 'need-token' }
  | { type: 'result'; id: number; result: unknown }
  | { type: 'failure'; id: number; problem: Problem; usage: boolean };
