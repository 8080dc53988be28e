import type { LoadRequest } from '../../core/run';
import { planLoad } from '../../core/run-plan/load';
import type { Trial } from '../../core/trial/trial';
import { describeBatches } from '../load/batch-shape';
import type { LoadTotals } from '../load/contract';
import { conductRun, type PlannedRun } from './conduct';
import { recover } from './recovery';
import { circumstancesOf, type Site } from './site';
import { runTrial } from './trial';

export interface LoadResult {
  runId: string;
  trial: Trial;
  totals: LoadTotals;
}

export async function planLoadRun(site: Site, request: LoadRequest): Promise<PlannedRun<LoadResult>> {
  const { workload, messageBytes } = request;
  const circumstances = circumstancesOf(site, request);
  const shape = await describeBatches(workload, messageBytes, site.cluster.brokerIds.length);
  const plan = planLoad(request, shape, circumstances);
  const { disk } = circumstances;

  const conduct: PlannedRun<LoadResult>['conduct'] = (how) =>
    conductRun({ ...how, site, request, disk, pace: plan.pace }, async (rig) => {
      for (; ; await recover(rig, plan.seconds, false)) {
        const { trial, totals } = await runTrial(rig, { ...plan, plan: plan.trial, workload, shape });
        how.store.trials.add(rig.runId, trial);
        if (!trial.addedWorkers) {
          return { runId: rig.runId, trial, totals };
        }
      }
    });
  return { ...plan, budgetBytesPerBroker: disk.budgetBytesPerBroker, conduct };
}
