import { availableParallelism } from 'node:os';
import { clamp } from '../../core/statistics';

/** One processor is left to the runner. */
export function defaultWorkers(): number {
  return clamp(availableParallelism() - 1, 1, 8);
}
