import { compareLimits } from '../../../core/planning/compare/compare';
import { checkRegression } from '../../../core/planning/compare/regression-check';
import { Failure } from '../../../core/base/failure';
import { isDue } from '../../../core/planning/forecast/forecast';
import { findDrift } from '../../../core/planning/drift/drift';
import { withoutTrials } from '../../../core/capacity/limit';
import { factsOfCluster, type SizingFacts } from '../../../core/planning/sizing/facts';
import {
  blindnessOf,
  type ClusterFit,
  failedFit,
  fitInto,
  type FitOrder,
  rankFits,
  unknownFit,
} from '../../../core/planning/sizing/fit';
import { sizeCluster } from '../../../core/planning/sizing/sizing';
import { findStoredLimit, named } from '../../limits/find-limit';
import { runFile } from '../../testing/records/run-file';
import { testClusterFor } from '../../testing/runs/offer';
import { nowMs } from '../../../system/clock';
import { inSpareTime } from '../../../system/slices';
import { waitAtMost } from '../../../system/waiting';
import type { ClusterWatcher } from '../../watching/cluster-watcher';
import { type Handlers, watcherOf } from './contract';

/** Without a limit a plan rests on the estimate, which a runner that has just started may not have made yet. */
async function factsOf(watcher: ClusterWatcher): Promise<SizingFacts> {
  const { limit } = watcher.latest.judgment;
  const [peaks] = await Promise.all([watcher.forecaster.peaks.read(limit), limit ?? watcher.estimate()]);
  return factsOfCluster(watcher.latest.judgment, peaks);
}

/** A read that takes longer goes on, and a later question finds it done. */
const PEAKS_WAIT_MS = 3000;

async function tryCluster(watcher: ClusterWatcher, order: FitOrder): Promise<ClusterFit> {
  const { name, judgment } = watcher.latest;
  const blindness = blindnessOf(judgment);
  if (blindness) {
    return unknownFit(name, blindness);
  }
  try {
    const facts = await waitAtMost(PEAKS_WAIT_MS, factsOf(watcher));
    return facts
      ? await inSpareTime(fitInto(name, order, facts))
      : unknownFit(name, { code: 'short-history', message: 'Its history is still being read from Prometheus.' });
  } catch (error) {
    return failedFit(name, error);
  }
}

export const answerHandlers: Handlers<'sizing' | 'fit' | 'forecast' | 'drift' | 'comparison' | 'runFile'> = {
  async sizing(call, { cluster, ...order }) {
    const facts = await factsOf(watcherOf(call, cluster));
    return { ...(await inSpareTime(sizeCluster(order, facts))), limit: facts.limit && withoutTrials(facts.limit) };
  },

  async fit({ watchers }, order) {
    return rankFits(order, await Promise.all([...watchers.values()].map((watcher) => tryCluster(watcher, order))));
  },

  async forecast(call, { cluster }) {
    const watcher = watcherOf(call, cluster);
    if (!watcher.latest.judgment.limit) {
      await watcher.estimate();
    }
    const forecast = await watcher.forecaster.renew(watcher.latest.judgment);
    return { ...forecast, isDue: isDue(forecast, nowMs()) };
  },

  drift(call, { cluster }) {
    const watcher = watcherOf(call, cluster);
    return {
      ...findDrift(watcher.latest.judgment, watcher.cluster.setup),
      testCluster: testClusterFor(call.config, cluster),
    };
  },

  comparison({ store }, { limits, failBelow }) {
    const compared = limits.map((reference) => {
      const found = findStoredLimit(store(), reference);
      if (!found) {
        throw new Failure('unknown-limit', `There is no limit "${reference}".`);
      }
      return named(found);
    });
    const comparison = compareLimits(compared);
    return { ...comparison, gate: failBelow === undefined ? null : checkRegression(comparison, failBelow) };
  },

  runFile: (call, { format }) => runFile(call, call.id, format),
};
