import { version } from '../../../../package.json';
import type { ClusterRow } from '../../../core/api/cluster-replies';
import { PRODUCT } from '../../../core/api/replies';
import type { Role } from '../../../core/api/roles';
import { worstFirst } from '../../../core/cluster/ranking';
import { runsOutOf } from '../../../core/cluster/runs-out';
import { namingTitlesOf, statusOf, summaryOf } from '../../../core/cluster/status';
import { runningRows } from '../../testing/records/rows';
import { nowMs } from '../../../system/clock';
import { nextRetestMs } from '../../config/retest-schema';
import { presentOf } from '../../watching/history/chart-reader';
import { launchersOf } from '../../testing/launchers/choose';
import { limitOwner } from '../../limits/resolve';
import type { ClusterWatcher } from '../../watching/cluster-watcher';
import { type Call, type Handlers, watcherOf } from './contract';
import { SPARKLINE_SECONDS, sparklineOf } from './sparklines';

/** Watching outlasts a store that fails, and each cluster's problems name that fault. */
function withoutStore<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const testabilityOf = ({ runManager }: Call, { cluster }: ClusterWatcher) => ({
  loadRefusal: runManager.refusalOf(cluster),
  launchers: launchersOf(cluster),
});

/** The run on a cluster, or on the one that it takes its limit from. */
function runOn({ config, store }: Call, name: string) {
  return withoutStore(
    null,
    () => store().runs.active(name) ?? store().runs.active(limitOwner(config, name).name) ?? null,
  );
}

/** The order of the last answer, which the next one keeps where figures have only wobbled. */
const lastLists = new WeakMap<Call['watchers'], ClusterRow[]>();

function limitIdOf({ config, store }: Call, name: string): number | null {
  const owner = limitOwner(config, name);
  return owner.limit ? null : withoutStore(null, () => store().limits.activeId(owner.name));
}

function nextRetestOf({ config }: Call, name: string): string | null {
  const { retest } = limitOwner(config, name);
  const atMs = retest ? nextRetestMs(retest, Date.now()) : null;
  return atMs === null ? null : new Date(atMs).toISOString();
}

export const clusterHandlers: Handlers<'me' | 'clusters' | 'cluster' | 'history' | 'findings'> = {
  me({ caller, needsToken, watchers, runnerProblems }) {
    const { name, role } = caller;
    return {
      product: PRODUCT,
      version,
      name,
      role: role as Role,
      needsToken,
      clusterCount: watchers.size,
      problems: runnerProblems(),
    };
  },

  clusters(call) {
    const rows = [...call.watchers.values()].map((watcher) => ({
      ...summaryOf(watcher.cluster.name, watcher.latest.judgment, nowMs()),
      ...testabilityOf(call, watcher),
      runsOut: runsOutOf(watcher.latest.judgment),
      sparkline: withoutStore([], () => sparklineOf(call, watcher)),
      labels: watcher.cluster.labels,
    }));
    const running = withoutStore([], () => runningRows(call.store()));
    const clusters = worstFirst(rows, lastLists.get(call.watchers));
    lastLists.set(call.watchers, clusters);
    return { clusters, sparklineSeconds: SPARKLINE_SECONDS, running };
  },

  cluster(call, { cluster }) {
    const watcher = watcherOf(call, cluster);
    const { judgment, trail } = watcher.latest;
    return {
      ...statusOf(cluster, judgment, nowMs()),
      ...testabilityOf(call, watcher),
      loss: judgment.losses.answer,
      runsOut: runsOutOf(judgment),
      trail,
      run: runOn(call, cluster),
      limitId: limitIdOf(call, cluster),
      nextRetestAt: nextRetestOf(call, cluster),
    };
  },

  history(call, { cluster, ...range }) {
    const watcher = watcherOf(call, cluster);
    return call.history.read(watcher.cluster, range, presentOf(watcher.latest.judgment));
  },

  findings({ watchers, runManager }) {
    const clusters = [...watchers.values()].map(({ cluster, latest: { judgment } }) => ({
      ...summaryOf(cluster.name, judgment, nowMs()),
      problems: judgment.problems,
      namings: namingTitlesOf(judgment),
      loadRefusal: runManager.refusalOf(cluster),
    }));
    return { clusters: worstFirst(clusters) };
  },
};
