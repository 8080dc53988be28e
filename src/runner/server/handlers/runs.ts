import { Failure } from '../../../core/base/failure';
import { runDetail, runningRows, runRow } from '../../testing/records/rows';
import type { ClusterConfig } from '../../config/schema';
import { mapPage } from '../../store/paging';
import { whenUnlocked } from '../../store/transactions';
import { type Call, type Handlers, watcherOf } from './contract';

function confirmed(call: Call, name: string, typed: string): ClusterConfig {
  const { cluster } = watcherOf(call, name);
  if (typed !== name) {
    throw new Failure('not-confirmed', `A test overloads the cluster on purpose. To confirm, type its name: ${name}`);
  }
  return cluster;
}

type Names = 'running' | 'runs' | 'run' | 'planRun' | 'startRun' | 'stopRun' | 'resumeRun';

export const runHandlers: Handlers<Names> = {
  running: ({ store }) => ({ running: runningRows(store()) }),

  runs: ({ store }, paging) => mapPage(store().runs.page(paging), (run) => runRow(store(), run)),

  run: (call) => runDetail(call, call.id),

  planRun: (call, { cluster, request }) => call.runManager.plan(watcherOf(call, cluster).cluster, request),

  async startRun(call, { cluster, request, confirm, idempotencyKey }) {
    const id = await call.runManager.start(
      confirmed(call, cluster, confirm),
      request,
      idempotencyKey,
      call.caller.name,
    );
    return runDetail(call, id);
  },

  async stopRun(call) {
    await whenUnlocked(() => call.store().runs.requestStop(call.id, call.caller.name));
    return runDetail(call, call.id);
  },

  async resumeRun(call, { confirm }) {
    const { cluster } = call.store().runs.require(call.id);
    return runDetail(call, await call.runManager.resume(confirmed(call, cluster, confirm), call.id, call.caller.name));
  },
};
