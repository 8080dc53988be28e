import { Failure, messageOf } from '../../../core/base/failure';
import { DAY_MS } from '../../../core/base/units';
import type { Limit } from '../../../core/capacity/limit';
import { lengthInWords } from '../../../core/cluster/history/shortfall';
import { underLimit } from '../../../core/planning/history/of-brokers';
import { mendHistory } from '../../../core/planning/history/partial';
import { type HistoryChart, type HistoryPoint, isGap } from '../../../core/planning/history/points';
import { downsample, longestGapMs, type Range, type Steps, stepsOf } from '../../../core/planning/history/steps';
import { nowMs } from '../../../system/clock';
import { inSpareTime } from '../../../system/slices';
import { historyServerOf } from '../../config/load';
import type { PrometheusServer } from '../../config/metrics-schema';
import type { ClusterConfig, Config } from '../../config/schema';
import { PrometheusApi } from '../../metrics/prometheus/api';
import type { Store } from '../../store/store';
import { waitAtMost } from '../../../system/waiting';
import { chartOfRunnerSeries } from './runner-series-chart';
import { type BrokerChart, chartOfBrokers, chartSteps } from './broker-chart';
import { historyFromStore, recordsIn } from './from-store';
import { openHistory } from './open-history';

/** Shorter than a page's own patience, so that the store's answer still arrives. */
const PATIENCE_MS = 5000;
const LONGEST_SHARED_MS = 60_000;
const STILL_READING = 'The rest is still being read from Prometheus.';
/** Each read is seven queries. Prometheus runs twenty at once, and watching needs some of those. */
const READS_AT_ONCE = 2;

/** What Prometheus has, or else for people why it has nothing. */
type Found = { history: HistoryChart } | { note: string | null; isPartial?: boolean };

function tooSlow({ address }: PrometheusApi): never {
  throw new Failure('prometheus-unreachable', `Prometheus at ${address} did not answer in ${PATIENCE_MS / 1000} s.`);
}

/** Whoever asks the same while a read is under way, or up to `keptMs` after it, gets its answer. */
function share<T>(shared: Map<string, Promise<T>>, key: string, keptMs: number, read: () => Promise<T>): Promise<T> {
  const forget = () => shared.delete(key);
  const answer = shared.get(key) ?? read().finally(() => (keptMs > 0 ? setTimeout(forget, keptMs).unref() : forget()));
  shared.set(key, answer);
  return answer;
}

function lateStartOf(points: readonly HistoryPoint[], { fromMs, toMs }: Steps): string | null {
  const heldMs = toMs - (points.find((point) => !isGap(point))?.atMs ?? fromMs);
  return heldMs < 0.9 * (toMs - fromMs) && toMs - fromMs > DAY_MS
    ? `Prometheus has only the last ${lengthInWords(heldMs)} of it.`
    : null;
}

/** What a chart needs to know of the cluster today. */
export interface Present {
  limit: Limit | null;
  /** Roughly, and at least 1. It bounds the work. */
  brokerCount: number;
  /** Whether to wait for a first read, however long it takes. */
  isPatient?: boolean;
}

/** Reads the clusters' history for any number of viewers, without crowding the watching out of Prometheus. */
export class ChartReader {
  /** By the cluster and the steps, which stay the same while a range slides by less than one. */
  private readonly shared = new Map<string, Promise<Found>>();
  private readonly sharedCharts = new Map<string, Promise<BrokerChart>>();
  /** For each server, the ends of its queues. */
  private readonly queues = new Map<string, Array<Promise<unknown>>>();

  constructor(
    private readonly config: Config,
    private readonly store: () => Store,
  ) {}

  /**
   * From the brokers' own series where Prometheus has them. Otherwise from the runner's series if it has those, and
   * else from the store, which records in any case.
   */
  async read(cluster: ClusterConfig, asked: Range, present: Present): Promise<HistoryChart> {
    // The two differ once the wall clock has jumped. The store goes by the first, and Prometheus by the second.
    const latestMs = Math.max(nowMs(), Date.now());
    const range = { ...asked, toMs: Math.min(asked.toMs, latestMs) };
    const ofBrokers =
      cluster.metrics.prometheus && range.toMs > range.fromMs && (await this.ofBrokers(cluster, range, present));
    if (ofBrokers) {
      return ofBrokers;
    }
    const server = historyServerOf(this.config, cluster);
    const fromStore = () => inSpareTime(historyFromStore(this.store, cluster, range));
    const found: Found =
      server && range.toMs > range.fromMs ? await this.askOnce(server, cluster, range) : { note: null };
    if ('history' in found) {
      return found.history.isPartial ? mendHistory(found.history, await fromStore()) : found.history;
    }
    const own = { ...(await fromStore()), note: found.note };
    return found.isPartial ? { ...own, isPartial: own.points.some(isGap) } : own;
  }

  /** Null if Prometheus has none of their series. */
  private async ofBrokers(cluster: ClusterConfig, range: Range, present: Present): Promise<HistoryChart | null> {
    const { limit, brokerCount, isPatient } = present;
    const intervalMs = cluster.watch.intervalSeconds * 1000;
    const asked = chartSteps(range, intervalMs, brokerCount);
    const setting = { limit, thresholds: cluster.thresholds, windowMs: cluster.watch.windowSeconds * 1000 };
    const key = JSON.stringify([cluster.name, asked, limit && [limit.points, limit.ceilings]]);
    const history = openHistory(this.config, cluster, null, 'beside-judging');
    const reading = share(this.sharedCharts, key, Math.min(asked.stepMs, LONGEST_SHARED_MS), () =>
      chartOfBrokers(history, asked, brokerCount, setting),
    );
    const late = { steps: asked, points: [], failure: STILL_READING };
    const { steps, points: read, failure } = await (isPatient ? reading : waitAtMost(PATIENCE_MS, reading, () => late));
    if (failure === null && read.every(isGap)) {
      return null;
    }
    // The store adds what a step's mean hides, the newest moments, and the resources that only Kafka shows.
    const recorded = await inSpareTime(recordsIn(this.store, cluster.name, steps)).catch(() => []);
    const source = read.every(isGap) ? 'runner' : 'prometheus';
    const all = [
      ...read,
      ...recorded.map((point) => (limit && source === 'prometheus' ? underLimit(point, limit) : point)),
    ];
    const points = await inSpareTime(downsample(all, steps, nowMs() - steps.stepMs - longestGapMs(intervalMs)));
    const isPartial = failure !== null && points.some(isGap);
    return { source, note: failure ?? lateStartOf(points, steps), isPartial, stepMs: steps.stepMs, points };
  }

  /** An answer is shared for half an interval, in which the runner's series seldom change. */
  private askOnce(server: PrometheusServer, cluster: ClusterConfig, range: Range): Promise<Found> {
    const { intervalSeconds } = cluster.watch;
    const key = JSON.stringify([cluster.name, range.points, stepsOf(range, 1000, intervalSeconds * 1000)]);
    return share(this.shared, key, Math.floor(intervalSeconds / 2) * 1000, () => this.ask(server, cluster, range));
  }

  private async ask(server: PrometheusServer, cluster: ClusterConfig, range: Range): Promise<Found> {
    const [turn, ...others] =
      this.queues.get(server.url) ?? Array.from({ length: READS_AT_ONCE }, () => Promise.resolve());
    const api = new PrometheusApi(server);
    // Whoever is ahead came earlier, and so has ended or given up before this patience is over.
    const reading = turn!.then(() => chartOfRunnerSeries(api, cluster, range));
    const answer = waitAtMost(PATIENCE_MS, reading, () => tooSlow(api));
    this.queues.set(server.url, [...others, answer.catch(() => undefined)]);
    try {
      const history = await answer;
      const none = `Prometheus at ${api.address} has none of the runner's series for this time. Does it scrape the runner?`;
      const { isPartial } = history;
      return history.points.every(isGap) ? { note: isPartial ? api.partial.message : none, isPartial } : { history };
    } catch (error) {
      return { note: messageOf(error) };
    } finally {
      api.close();
    }
  }
}
