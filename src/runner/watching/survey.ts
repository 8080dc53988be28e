/** One look at many clusters, side by side. */
import pLimit from 'p-limit';
import { Failure, messageOf, type Problem } from '../../core/base/failure';
import { finish } from '../../core/base/steps';
import { blindEvidence } from '../../core/cluster/evidence/evidence';
import { judge, type Judgment } from '../../core/cluster/judge';
import { type Forecast, forecastFrom } from '../../core/planning/forecast/forecast';
import { nowMs } from '../../system/clock';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { Forecaster } from './forecaster';
import { firstOf, watchBriefly } from './watch-briefly';

/** Prometheus runs 20 queries at once, and others use it too. Exporters need their whole window, and share nothing. */
export const AT_ONCE = { prometheus: 6, exporters: 50 };

/** Roughly how much of a cluster's work is done after each part. */
const DONE = { present: 0.1, estimate: 0.5, peaks: 0.9 };

export interface Surveyed {
  name: string;
  judgment: Judgment;
  /** When it was judged. */
  atMs: number;
  forecast: Forecast;
}

const problemOf = (error: unknown): Problem => ({
  code: error instanceof Failure ? error.code : 'internal-error',
  message: messageOf(error),
});

/** Whatever fails is that cluster's own answer. Each server has a queue of its own, so a slow one holds up no other. */
export function survey(
  config: Config,
  store: () => Store,
  windowSeconds: number,
  onProgress: (name: string, share: number) => void,
): Array<Promise<Surveyed>> {
  const queues = new Map<string, pLimit.Limit>();
  const queueOf = ({ metrics: { prometheus } }: ClusterConfig) => {
    const key = prometheus?.url ?? '';
    return queues.get(key) ?? queues.set(key, pLimit(AT_ONCE[prometheus ? 'prometheus' : 'exporters'])).get(key)!;
  };
  const look = async (cluster: ClusterConfig): Promise<Surveyed> => {
    const tell = (share: number) => onProgress(cluster.name, share);
    const options = { explains: 'briefly' as const, onPresent: () => tell(DONE.present) };
    const reading = {
      work: 'alone' as const,
      onProgress: (share: number) => tell(DONE.estimate + share * (DONE.peaks - DONE.estimate)),
    };
    const judgment = await firstOf(watchBriefly(config, cluster, store, windowSeconds, options)).catch((error) =>
      finish(judge(blindEvidence(nowMs(), problemOf(error)), cluster)),
    );
    const atMs = nowMs();
    const blank = (lack: Problem) =>
      finish(
        forecastFrom({ days: [], note: null }, { limit: null, lack, disks: [], thresholds: cluster.thresholds }, atMs),
      );
    // A server that cannot give the present would only hold up the others' histories.
    const away = judgment.problems.find(({ code }) => code === 'prometheus-unreachable');
    const forecast = away
      ? blank({ code: away.code, message: away.message })
      : await new Forecaster(config, cluster, store, reading).renew(judgment).catch((error) => blank(problemOf(error)));
    tell(1);
    return { name: cluster.name, judgment, atMs, forecast };
  };
  return [...config.clusters.values()].map((cluster) => queueOf(cluster)(() => look(cluster)));
}
