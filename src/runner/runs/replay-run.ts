import { setImmediate as breathe } from 'node:timers/promises';
import { timeOf } from '../../core/replay/curve';
import { replayOutcome, type ReplayOutcome } from '../../core/replay/outcome';
import type { Run, ReplayRequest } from '../../core/run';
import { bytesPerSecondOf, planReplay, type ReplayPlan } from '../../core/run-plan/replay';
import { formatBytesPerSecond } from '../../core/units';
import { nowMs } from '../clock';
import { describeBatches } from '../load/batch-shape';
import type { Store } from '../store/store';
import { conductRun, type PlannedRun } from './conduct';
import type { Rig } from './rig';
import { circumstancesOf, type Site } from './site';
import { judge, observe, tuningOf, warmUp } from './trial';

export type ReplayResult = { runId: Run['id'] } & ReplayOutcome;

/** One unbroken load, whose rate and size change at each step. Each step is judged and stored as a trial. */
async function replaySteps(rig: Rig, store: Store, { workload, curve }: ReplayRequest, plan: ReplayPlan) {
  const { steps, stepSeconds, warmUpSeconds, highestBytesPerSecond } = plan;
  const brokerCount = rig.cluster.brokerIds.length;
  const orders = steps.map((step) => ({ ...step, workload, warmUpSeconds: 0, observationSeconds: stepSeconds }));
  const whole = { ...orders[0]!, warmUpSeconds, observationSeconds: steps.length * stepSeconds };
  const load = await warmUp(rig, whole, highestBytesPerSecond);
  const startMs = nowMs();
  // Metrics come late, and the load must not wait for them.
  let judged: Promise<void> = Promise.resolve();
  const failed = new AbortController();

  for (const [index, order] of orders.entries()) {
    const startedAt = new Date().toISOString();
    const rate = formatBytesPerSecond(bytesPerSecondOf(order) / brokerCount);
    const text = `Replaying ${timeOf(curve, order.plan.atSeconds)}: ${rate} a broker`;
    rig.reporter.activity({ phase: 'observation', text, trial: order.plan }, stepSeconds);
    await load.retune(tuningOf(order, brokerCount));
    const observationSeconds = (index + 1) * stepSeconds - (nowMs() - startMs) / 1000;
    const seen = await observe(rig, load, { ...order, observationSeconds });
    const trial = judge(rig, order, seen, startedAt);
    judged = Promise.all([trial, judged])
      .then(([done]) => {
        store.trials.add(rig.runId, done);
        rig.reporter.trial(done);
      })
      .catch((error: unknown) => failed.abort(error));
    if (failed.signal.aborted || rig.foreignTraffic() || seen.observation.missingWorkers > 0) {
      break;
    }
  }
  await Promise.all([load.stop(), judged]);
  failed.signal.throwIfAborted();
}

export async function planReplayRun(site: Site, request: ReplayRequest): Promise<PlannedRun<ReplayResult>> {
  const circumstances = circumstancesOf(site, request);
  // Hundreds of sizes take seconds. Meanwhile `serve` must answer, and other runs' workers must hear from it.
  const shapeOf = (messageBytes: number) =>
    breathe().then(() => describeBatches(request.workload, messageBytes, site.cluster.brokerIds.length));
  const plan = await planReplay(request, shapeOf, circumstances);
  const { disk } = circumstances;

  const conduct: PlannedRun<ReplayResult>['conduct'] = (how) =>
    conductRun({ ...how, site, request, disk, pace: plan.pace }, async (rig) => {
      await replaySteps(rig, how.store, request, plan);
      const trials = how.store.trials.of(rig.runId);
      return { runId: rig.runId, ...replayOutcome(request, { trials, status: 'completed' }) };
    });
  return { ...plan, budgetBytesPerBroker: disk.budgetBytesPerBroker, conduct };
}
