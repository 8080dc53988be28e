import pLimit from 'p-limit';
import { messageOf } from '../../../core/base/failure';
import type { ClusterHistory, History, HistoryOptions } from '../../../core/capacity/history/cluster-history';
import { endOfGrid, gridOver, USUAL_STEPS_MS } from '../../../core/cluster/history/reading-plan';
import { findShortfall } from '../../../core/cluster/history/shortfall';
import type { Span } from '../../../core/metrics/isr-share';
import { brokersOfRecords } from '../../../core/planning/history/recorded';
import { nowMs } from '../../../system/clock';
import { inSlices, inSpareTime } from '../../../system/slices';
import type { PrometheusConfig } from '../../config/metrics-schema';
import type { ClusterConfig, Config } from '../../config/schema';
import { UNAVAILABLE } from '../../store/failures';
import type { Store } from '../../store/store';
import { BrokerSeriesRead, type Pace } from './broker-series-read';
import { recordsIn } from './from-store';

/** Each read holds some tens of megabytes, and a runner may be asked about all of its clusters at once. */
const longReads = pLimit(2);

const turns = new WeakMap<ClusterConfig, pLimit.Limit>();

/** One long read of a cluster at a time, so that the second finds in the cache what the first has fetched. */
const turnsOf = (cluster: ClusterConfig) => turns.get(cluster) ?? turns.set(cluster, pLimit(1)).get(cluster)!;

export type Work = 'alone' | 'beside-judging';
export const paceOf = (work: Work): Pace => (work === 'alone' ? inSlices : inSpareTime);

const KEEP_MORE = 'It keeps 8 days. With metrics.prometheus, all that Prometheus holds is read.';

export interface HistorySetting extends Pick<Config, 'history'> {
  /** Null keeps nothing on disk. */
  dataDir: string | null;
}

/** The servers that may hold the brokers' series, the one that keeps them longest first. */
function serversOf({ history }: HistorySetting, { metrics: { prometheus } }: ClusterConfig): PrometheusConfig[] {
  if (!prometheus) {
    return [];
  }
  const { selector, brokerLabel, clusterLabels, hosts, delaySeconds } = prometheus;
  const isAnother =
    history.prometheus &&
    (history.prometheus.url !== prometheus.url || history.prometheus.tenant !== prometheus.tenant);
  return isAnother
    ? [{ ...history.prometheus!, selector, brokerLabel, clusterLabels, hosts, delaySeconds }, prometheus]
    : [prometheus];
}

class OpenHistory implements History {
  constructor(
    private readonly setting: HistorySetting,
    private readonly cluster: ClusterConfig,
    private readonly store: (() => Store) | null,
    private readonly pace: Pace,
  ) {}

  async read(span: Span, options: HistoryOptions = {}): Promise<ClusterHistory> {
    const read = () => this.readSource(span, options);
    const history = await (options.stepMs ? read() : turnsOf(this.cluster)(() => longReads(read)));
    try {
      return {
        ...history,
        loadTests: [...history.loadTests, ...(this.store?.().runs.loadedSpans(this.cluster.name) ?? [])],
      };
    } catch (error) {
      const message = `The store cannot tell when load tests ran, so their traffic may count as the cluster's own. ${messageOf(error)}`;
      return { ...history, problems: [...history.problems, { code: UNAVAILABLE, message }] };
    }
  }

  private async readSource(span: Span, options: HistoryOptions): Promise<ClusterHistory> {
    const { setting, cluster, pace } = this;
    const failed = [];
    for (const prometheus of serversOf(setting, cluster)) {
      const history = await new BrokerSeriesRead(
        { cluster, prometheus, dataDir: setting.dataDir, pace },
        span,
        options,
      ).run();
      if (history.brokers.length > 0) {
        // The longer history could not be read, so this may be only the end of it.
        const earlier = failed.filter(({ unread }) => unread.length > 0).flatMap(({ problems }) => problems);
        return { ...history, problems: [...earlier, ...history.problems] };
      }
      failed.push(history);
    }
    return failed.find(({ unread }) => unread.length > 0) ?? failed.at(-1) ?? this.readRecords(span, options);
  }

  private async readRecords(span: Span, { stepMs, onProgress }: HistoryOptions): Promise<ClusterHistory> {
    const grid = gridOver(span, stepMs ?? USUAL_STEPS_MS[0]!, nowMs());
    const steps = { fromMs: grid.fromMs, toMs: endOfGrid(grid), stepMs: grid.stepMs };
    try {
      const points = this.store ? await this.pace(recordsIn(this.store, this.cluster.name, steps)) : [];
      const history = {
        source: 'runner' as const,
        ...grid,
        brokers: brokersOfRecords(points, grid),
        loadTests: [],
        unread: [],
      };
      return { ...history, problems: findShortfall(history, "The runner's store", KEEP_MORE) };
    } catch (error) {
      const problems = [{ code: UNAVAILABLE, message: `History cannot be read. ${messageOf(error)}` } as const];
      return { source: 'runner', ...grid, brokers: [], loadTests: [], unread: [steps], problems };
    } finally {
      onProgress?.(1);
    }
  }
}

/**
 * A cluster's history: its brokers' own series where it has a Prometheus, and otherwise the runner's records. A command
 * that judges nothing meanwhile gives `alone`, and the read then takes all of the processor.
 */
export function openHistory(
  setting: HistorySetting,
  cluster: ClusterConfig,
  store: (() => Store) | null,
  work: Work = 'alone',
): History {
  return new OpenHistory(setting, cluster, store, paceOf(work));
}
