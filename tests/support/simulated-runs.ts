import type { LimitRow, RunDetail } from '../../src/core/api/run-replies';
import type { Limit } from '../../src/core/capacity/limit';
import { runOrderSchema, toRunRequest } from '../../src/core/testing/order/run-order';
import type { RunWithTrials, SearchRequest } from '../../src/core/testing/run';
import { bracketsOf } from '../../src/core/testing/run-plan/progress';
import { aimsOf } from '../../src/core/testing/search/goal';
import { findingsOf } from '../../src/core/testing/search/result';
import { PLAIN_MODEL } from './simulated-clusters';
import { type ClusterModel, seededRandom, SimulatedCluster, simulatedGoal, simulateSearch } from './simulator';

export const STARTED_AT = '2026-03-01T10:00:00.000Z';
const ENDED_AT = '2026-03-01T10:12:00.000Z';

/** A whole search of one simulated broker, which takes 62.5 MB/s of 100 B messages and nearly 100 MB/s of large ones. */
export function simulatedSearch(order: object = {}, quirks: Partial<ClusterModel> = {}) {
  const request = toRunRequest(runOrderSchema.parse({ kind: 'search', profile: 'quick', ...order }), 1, {
    launcher: 'local',
    workers: 2,
  }) as SearchRequest;
  const goals = aimsOf(request).map(({ messageBytes, workload, target }) =>
    simulatedGoal(messageBytes, workload, { target }),
  );
  const cluster = new SimulatedCluster({ ...PLAIN_MODEL, secondsPerMessage: 6e-7, ...quirks }, seededRandom(1));
  const { outcomes, trials } = simulateSearch(cluster, goals, request.strategy);
  const limit: Limit = {
    formatVersion: 1,
    brokerCount: 1,
    measuredAt: ENDED_AT,
    ...findingsOf(request, outcomes, trials),
  };
  return { request, limit, trials: trials.map((trial) => ({ ...trial, startedAt: STARTED_AT })) };
}

const SEARCH = simulatedSearch();

export function limitRow(changes: Partial<LimitRow> = {}): LimitRow {
  const { limit } = SEARCH;
  return {
    id: 7,
    cluster: 'staging',
    limit,
    active: false,
    pendingReason: null,
    createdAt: ENDED_AT,
    usedBy: [],
    events: [],
    ...changes,
  };
}

/** As the API gives it. By default it is running, with three trials done and the fourth under way. */
export function runDetail(changes: Partial<RunDetail> = {}, search = SEARCH): RunDetail {
  const { status = 'running' } = changes;
  const [isRunning, isComplete] = [status === 'running', status === 'completed'];
  const run: RunWithTrials = {
    id: '4f2a',
    cluster: 'staging',
    clusterId: 'MkU3OEVBNTcwNTJENDM2Qg',
    brokerCount: 1,
    request: search.request,
    status,
    startedBy: 'editor',
    startedAt: STARTED_AT,
    endedAt: isRunning ? null : ENDED_AT,
    reason: null,
    activity: isRunning ? { phase: 'observation', text: 'Observing 40 producers', trial: search.trials[2] } : null,
    points: isComplete ? search.limit.points : [],
    trials: isComplete ? search.trials : search.trials.slice(0, 3),
    ...changes,
  };
  return {
    trialCount: run.trials.length,
    secondsLeft: isRunning ? 300 : null,
    doneRatio: isComplete ? 1 : 0.25,
    isStopping: false,
    canResume: !isRunning && !isComplete,
    limitId: isComplete ? 7 : null,
    limit: isComplete ? limitRow({ limit: search.limit }) : null,
    verdict: null,
    annotation: null,
    brackets: bracketsOf(run),
    workers: [],
    replay: null,
    study: null,
    events: [
      {
        at: STARTED_AT,
        by: 'editor',
        action: 'start',
        cluster: run.cluster,
        runId: run.id,
        limitId: null,
        detail: null,
      },
    ],
    ...run,
  };
}
