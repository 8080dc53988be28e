import { Failure, messageOf } from '../../../core/base/failure';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/base/units';
import type { ClusterHistory } from '../../../core/capacity/history/cluster-history';
import type { Limit } from '../../../core/capacity/limit';
import { lengthInWords } from '../../../core/cluster/history/shortfall';
import type { Judgment } from '../../../core/cluster/judge';
import { standingEstimate } from '../../../core/cluster/model/model';
import { type ChartSetting, underLimit, withUtilization } from '../../../core/planning/history/of-brokers';
import { marksOf } from '../../../core/planning/history/marks';
import {
  type HistoryChart,
  type HistoryMark,
  type HistoryPoint,
  isGap,
  withoutHappenings,
} from '../../../core/planning/history/points';
import { downsample, longestGapMs, type Range, type Steps, stepsOf } from '../../../core/planning/history/steps';
import { nowMs } from '../../../system/clock';
import { inSpareTime } from '../../../system/slices';
import { historyServerOf } from '../../config/load';
import type { PrometheusServer } from '../../config/metrics-schema';
import type { ClusterConfig, Config } from '../../config/schema';
import { PrometheusApi } from '../../metrics/prometheus/api';
import type { Store } from '../../store/store';
import { waitAtMost } from '../../../system/waiting';
import { recordedMarks } from './recorded-marks';
import { samplesOfRunnerSeries } from './runner-series-chart';
import { type BrokerChart, chartOfBrokers, chartSteps, type MinuteReader } from './broker-chart';
import { historyFromStore, recordsIn } from './from-store';
import { openHistory } from './open-history';

/** Shorter than a page's own patience, so that the store's answer still arrives. */
const PATIENCE_MS = 5000;
const LONGEST_SHARED_MS = 60_000;
/** Older minutes get no further samples. */
const SETTLED_MS = 10 * MINUTE_MS;
/** Every broker has been scraped within this, even at a slow pace. */
const SCRAPE_LAG_MS = 2 * MINUTE_MS;
const STILL_READING = 'The rest is still being read from Prometheus.';
/** Each read is about ten queries. Prometheus runs twenty at once, and watching needs some of those. */
const READS_AT_ONCE = 2;

/** What Prometheus has of the runner's series. `note` says for people why that is nothing, or not all. */
interface Found {
  samples: HistoryPoint[];
  note: string | null;
  isPartial: boolean;
}

/** A chart whose points still tell what happened in them. */
type Joined = Omit<HistoryChart, 'stepMs' | 'points' | 'marks'> & { steps: Steps; points: HistoryPoint[] };

const NOTHING: Found = { samples: [], note: null, isPartial: false };

const lacksTraffic = ({ bytesPerSecond }: HistoryPoint) => bytesPerSecond === null;

function describePartial(isPartial: boolean): string {
  const rest = isPartial
    ? "A gap may be no outage: it is filled only where the runner's own history reaches."
    : "What it lacks is filled from the runner's own history.";
  return `Prometheus warns that its answer is incomplete. ${rest}`;
}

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
    ? `Only the last ${lengthInWords(heldMs)} of it are on record.`
    : null;
}

/** What a chart needs to know of the cluster today. */
export interface Present extends Pick<ChartSetting, 'limit' | 'estimate'> {
  /** Roughly, and at least 1. It bounds the work. */
  brokerCount: number;
  /** Whether to wait for a first read, however long it takes. */
  isPatient?: boolean;
}

export function presentOf({ limit, brokers, evaluation }: Judgment): Present {
  return { limit, estimate: standingEstimate(evaluation.model), brokerCount: Math.max(1, brokers.length) };
}

/** Reads the clusters' history for any number of viewers, without crowding the watching out of Prometheus. */
export class ChartReader {
  /** By the cluster and the steps, which stay the same while a range slides by less than one. */
  private readonly shared = new Map<string, Promise<Found>>();
  private readonly sharedCharts = new Map<string, Promise<BrokerChart>>();
  private readonly sharedMinutes = new Map<string, Promise<ClusterHistory>>();
  /** For each server, the ends of its queues. */
  private readonly queues = new Map<string, Array<Promise<unknown>>>();

  constructor(
    private readonly config: Config,
    private readonly store: () => Store,
  ) {}

  /**
   * Joins the brokers' own series, the runner's series and the store, each as far as it reaches. A step shows the worst
   * that any of them has.
   */
  async read(cluster: ClusterConfig, asked: Range, present: Present): Promise<HistoryChart> {
    // The two differ once the wall clock has jumped. The store goes by the first, and Prometheus by the second.
    const latestMs = Math.max(nowMs(), Date.now());
    const range = { ...asked, toMs: Math.min(asked.toMs, latestMs) };
    const ofBrokers =
      cluster.metrics.prometheus && range.toMs > range.fromMs && (await this.ofBrokers(cluster, range, present));
    const { steps, points, ...chart } = ofBrokers || (await this.ofRunner(cluster, range));
    const marks = marksOf(points, steps.stepMs, this.recordedMarks(cluster, steps));
    const shown = points.map((point) => withoutHappenings(withUtilization(point, present)));
    return { ...chart, stepMs: steps.stepMs, points: shown, marks };
  }

  /** A store that fails is a problem of the cluster's, and takes nothing from what Prometheus has. */
  private recordedMarks(cluster: ClusterConfig, steps: Steps): HistoryMark[] {
    try {
      return recordedMarks(this.config, cluster, this.store(), steps);
    } catch {
      return [];
    }
  }

  private recordsIn({ name }: ClusterConfig, steps: Steps): Promise<HistoryPoint[]> {
    return inSpareTime(recordsIn(this.store, name, steps)).catch(() => []);
  }

  private async ofRunner(cluster: ClusterConfig, range: Range): Promise<Joined> {
    const intervalMs = cluster.watch.intervalSeconds * 1000;
    const steps = stepsOf(range, 1000, intervalMs);
    const found = range.toMs > range.fromMs ? await this.askOnce(cluster, steps, null) : NOTHING;
    if (found.samples.every(isGap)) {
      const own = await inSpareTime(historyFromStore(this.store, cluster, range));
      return { ...own, source: 'runner', note: found.note, isPartial: found.isPartial && own.points.some(isGap) };
    }
    const all = [...found.samples, ...(await this.recordsIn(cluster, steps))];
    const points = await inSpareTime(downsample(all, steps, nowMs() - longestGapMs(intervalMs)));
    const isPartial = found.isPartial && points.some(lacksTraffic);
    return {
      source: 'prometheus',
      note: found.isPartial ? describePartial(isPartial) : null,
      isPartial,
      steps,
      points,
    };
  }

  /** Null if Prometheus has none of their series. */
  private async ofBrokers(cluster: ClusterConfig, range: Range, present: Present): Promise<Joined | null> {
    const { limit, estimate, brokerCount, isPatient } = present;
    const intervalMs = cluster.watch.intervalSeconds * 1000;
    const asked = chartSteps(range, intervalMs, brokerCount);
    const setting = {
      limit,
      estimate,
      unsettledSinceMs: Date.now() - SCRAPE_LAG_MS,
      thresholds: cluster.thresholds,
      windowMs: cluster.watch.windowSeconds * 1000,
    };
    const key = JSON.stringify([
      cluster.name,
      asked,
      limit ? [limit.points, limit.ceilings] : estimate?.bytesPerSecond,
    ]);
    const history = openHistory(this.config, cluster, null, 'beside-judging');
    const readMinutes: MinuteReader = async ({ fromMs, toMs }) => {
      const spanKey = JSON.stringify([cluster.name, fromMs, toMs]);
      const read = () => history.read({ fromMs, toMs }, { stepMs: MINUTE_MS, isPassing: true });
      const minutes = await share(this.sharedMinutes, spanKey, toMs < nowMs() - SETTLED_MS ? HOUR_MS : 0, read);
      if (minutes.unread.length > 0) {
        this.sharedMinutes.delete(spanKey);
      }
      return minutes;
    };
    const reading = share(this.sharedCharts, key, Math.min(asked.stepMs, LONGEST_SHARED_MS), () =>
      chartOfBrokers(history, asked, brokerCount, setting, readMinutes),
    );
    // The runner's series say what its store does, so they are asked for only where that has gaps.
    const own = await this.recordsIn(cluster, asked);
    const lacksRecords = own.length === 0 || own.slice(0, -2).some(isGap);
    const late = { steps: asked, points: [], failure: STILL_READING };
    const [{ steps, points: read, failure }, { samples }] = await Promise.all([
      isPatient ? reading : waitAtMost(PATIENCE_MS, reading, () => late),
      limit && lacksRecords ? this.askOnce(cluster, asked, limit) : NOTHING,
    ]);
    if (failure === null && read.every(isGap)) {
      return null;
    }
    // The runner adds what a step's mean hides, the newest moments, and the resources that only Kafka shows.
    const recorded = steps.stepMs === asked.stepMs ? own : await this.recordsIn(cluster, steps);
    const source = read.every(isGap) && samples.every(isGap) ? 'runner' : 'prometheus';
    const all = [
      ...read,
      ...samples,
      ...recorded.map((point) => (limit && source === 'prometheus' ? underLimit(point, limit) : point)),
    ];
    const points = await inSpareTime(downsample(all, steps, nowMs() - steps.stepMs - longestGapMs(intervalMs)));
    const isPartial = failure !== null && points.some(isGap);
    return { source, note: failure ?? lateStartOf(points, steps), isPartial, steps, points };
  }

  /** An answer is shared for half an interval, in which the runner's series seldom change. */
  private askOnce(cluster: ClusterConfig, steps: Steps, limit: Limit | null): Promise<Found> | Found {
    const server = historyServerOf(this.config, cluster);
    const key = JSON.stringify([cluster.name, steps, limit && [limit.points, limit.ceilings]]);
    const keptMs = Math.floor(cluster.watch.intervalSeconds / 2) * 1000;
    return server ? share(this.shared, key, keptMs, () => this.ask(server, cluster, steps, limit)) : NOTHING;
  }

  private async ask(
    server: PrometheusServer,
    cluster: ClusterConfig,
    steps: Steps,
    limit: Limit | null,
  ): Promise<Found> {
    const [turn, ...others] =
      this.queues.get(server.url) ?? Array.from({ length: READS_AT_ONCE }, () => Promise.resolve());
    const api = new PrometheusApi(server);
    // Whoever is ahead came earlier, and so has ended or given up before this patience is over.
    const reading = turn!.then(() => samplesOfRunnerSeries(api, cluster, steps, limit));
    const answer = waitAtMost(PATIENCE_MS, reading, () => tooSlow(api));
    this.queues.set(server.url, [...others, answer.catch(() => undefined)]);
    try {
      const { samples, isPartial } = await answer;
      const none = `Prometheus at ${api.address} has none of the runner's series for this time. Does it scrape the runner?`;
      return { samples, isPartial, note: isPartial ? api.partial.message : samples.every(isGap) ? none : null };
    } catch (error) {
      return { ...NOTHING, note: messageOf(error) };
    } finally {
      api.close();
    }
  }
}
