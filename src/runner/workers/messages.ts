import type { Problem } from '../../core/failure';
import type { WorkerStrain } from '../../core/trial/observation';
import type { BatchShape } from '../../core/workload';
import type { Assignment } from '../load/context';
import type { LoadTotals } from '../load/contract';
import type { Counts } from '../load/tally';

/** How often each side speaks, whatever else happens. */
export const HEARTBEAT_MS = 250;

export interface WorkerProgress extends LoadTotals {
  backlogFilled: boolean;
  /** It has stopped by itself, at the load's time limit. */
  expired: boolean;
}

export interface WorkerObservation extends Counts {
  strain: WorkerStrain;
}

/** What a runner can ask of a worker, in the order of a load. Arguments and results travel as JSON. */
export interface WorkerApi {
  prepare(assignment: Assignment): Promise<BatchShape>;
  begin(): WorkerProgress;
  beginObservation(): void;
  /** Null if the worker did not load throughout. */
  endObservation(): WorkerObservation | null;
  drain(): Promise<void>;
  /** Null if there was no load. */
  finish(): Promise<WorkerProgress | null>;
}

export type RunnerMessage =
  { type: 'heartbeat' } | { type: 'call'; id: number; method: keyof WorkerApi; argument?: Assignment };

export type WorkerMessage =
  | { type: 'progress'; progress: WorkerProgress }
  | { type: 'result'; id: number; result: unknown }
  | { type: 'failure'; id: number; problem: Problem; usage: boolean };
