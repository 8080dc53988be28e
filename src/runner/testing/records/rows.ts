import type { LimitRow, RunDetail, RunRow } from '../../../core/api/run-replies';
import { withoutTrials } from '../../../core/capacity/limit';
import { canResume, type RunWithTrials } from '../../../core/testing/run';
import { bracketsOf, progressOf, verdictOfRun } from '../../../core/testing/run-plan/progress';
import { type Config } from '../../config/schema';
import { usersOf } from '../../limits/resolve';
import type { StoredLimit } from '../../store/limits';
import type { Store } from '../../store/store';
import { resultsOf } from './run-results';

interface Stores {
  config: Config;
  store(): Store;
}

export function limitRow({ config, store }: Stores, stored: StoredLimit): LimitRow {
  const limit = withoutTrials(stored.limit);
  return {
    ...stored,
    limit,
    pendingReason: store().limits.whyPending(stored),
    usedBy: usersOf(config, stored),
    events: store().events.about('limit_id', stored.id),
  };
}

export function runRow(store: Store, withTrials: RunWithTrials): RunRow {
  const { trials, ...run } = withTrials;
  const { pace, stopRequested } = store.runs.course(run.id);
  return {
    ...run,
    ...progressOf(withTrials, pace, Date.now()),
    trialCount: trials.length,
    isStopping: run.status === 'running' && stopRequested,
    canResume: canResume(run),
    limitId: store.limits.foundBy(run.id),
    verdict: verdictOfRun(withTrials),
    annotation: store.runs.annotationOf(run.id),
  };
}

export function runningRows(store: Store): RunRow[] {
  return store.runs.running().map((run) => runRow(store, run));
}

export function runDetail(parts: Stores, id: string): RunDetail {
  const store = parts.store();
  const run = store.runs.require(id);
  const row = runRow(store, run);
  return {
    ...row,
    trials: run.trials,
    brackets: bracketsOf(run),
    ...resultsOf(store, run),
    workers: store.runs.workersOf(id),
    limit: row.limitId === null ? null : limitRow(parts, store.limits.require(row.limitId)),
    events: store.events.about('run_id', id),
  };
}
