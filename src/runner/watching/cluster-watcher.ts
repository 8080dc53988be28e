import { messageOf, type Problem } from '../../core/base/failure';
import { finish, type Steps } from '../../core/base/steps';
import type { Estimate } from '../../core/capacity/estimate';
import type { Explanation } from '../../core/capacity/explanation';
import { blindEvidence } from '../../core/cluster/evidence/evidence';
import { trafficSeconds } from '../../core/cluster/evidence/settings';
import { judge, type Judgment } from '../../core/cluster/judge';
import type { WatchedCluster } from '../../core/cluster/series-values';
import { type TrafficSample, trafficSampleOf } from '../../core/cluster/status';
import { outlookOf } from '../../core/planning/forecast/forecast';
import { historyPointOf } from '../../core/planning/history/points';
import { nowMs } from '../../system/clock';
import { inSlices } from '../../system/slices';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { Explainer } from './causes/explainer';
import { isSampledAlike } from './config-change';
import { Estimator } from './estimator';
import { EvidenceCollector } from './evidence-collector';
import { Forecaster } from './forecaster';
import { CycleReader } from './history/cycle-reader';
import type { Work } from './history/open-history';
import { ClusterRecords } from './records';

const TRAIL_SAMPLES = 240;
/** A new watcher that has not heard from its sources after this long says so. */
const WARM_UP_MS = 10_000;

/** What `serve` knows beside the cluster's own sources. */
export interface Surroundings {
  /** What is wrong with the runner itself. */
  remarks(): Problem[];
  /** Whether a run loads it that the store does not show. */
  isLoaded(cluster: string): boolean;
}

interface Serving {
  surroundings?: Surroundings;
  /** The cluster's watcher under the config before. The caller closes it afterwards. */
  predecessor?: ClusterWatcher;
}

/** What readers get. It is replaced whole, and never changed. */
export type Watched = Readonly<WatchedCluster & { trail: TrafficSample[] }>;

/** Publishes one cluster's judgments. Whoever owns it says when to read and when to judge. */
export class ClusterWatcher {
  readonly collector: EvidenceCollector;
  readonly forecaster: Forecaster;
  readonly estimator: Estimator;
  readonly explainer: Explainer;
  readonly cycle: CycleReader;
  /** Whether it has had a turn, whatever that found. */
  hasJudged = false;
  /** Whether it still waits for its first samples or for Kafka's first answer. */
  private isWarmingUp = true;
  private warmUpEndMs: number | undefined;
  /** Its predecessor's last judgment is shown while it warms up, so that a reload leaves no gap. */
  private readonly hasStandIn: boolean;
  private readonly surroundings: Surroundings | undefined;
  private readonly records: ClusterRecords;
  private published: Watched;
  private judging: Promise<unknown> = Promise.resolve();
  private queued: Promise<Judgment> | null = null;
  private staleTimer: NodeJS.Timeout | undefined;
  private shortages: Judgment['shortages'];
  isClosed = false;

  constructor(
    config: Config,
    public cluster: ClusterConfig,
    store: () => Store,
    work: Work = 'beside-judging',
    { surroundings, predecessor }: Serving = {},
  ) {
    this.surroundings = surroundings;
    this.records = new ClusterRecords(config, cluster, store, () => surroundings?.isLoaded(cluster.name) ?? false);
    this.collector = new EvidenceCollector(cluster, this.records, predecessor?.collector);
    this.forecaster = new Forecaster(config, cluster, store, { work: 'beside-judging' });
    this.estimator = new Estimator(config, cluster, store, { work });
    this.explainer = new Explainer(config, cluster, this.collector.source, work);
    this.cycle = new CycleReader(config, cluster, store, { work });
    const { name, labels } = cluster;
    if (predecessor && isSampledAlike(predecessor.cluster, cluster)) {
      // Until they are made anew. Without them, a cluster that has no limit would turn unknown.
      this.estimator.latest = predecessor.estimator.latest;
      this.forecaster.latest = predecessor.forecaster.latest;
      this.explainer.standIn(predecessor.explainer);
      this.shortages = predecessor.shortages;
    }
    this.hasStandIn = predecessor !== undefined;
    this.published = predecessor
      ? { ...predecessor.latest, labels }
      : { name, labels, judgment: finish(this.collectAndJudge()), pollSeconds: null, trail: [] };
  }

  /** For a config of the cluster that differs only in what no judgment depends on. */
  relabel(cluster: ClusterConfig): void {
    this.cluster = cluster;
    this.published = Object.freeze({ ...this.published, labels: cluster.labels });
  }

  /** Whether `latest` says unknown only because the first samples, or the first estimate, are still to come. */
  get isStarting(): boolean {
    const awaitsEstimate = !this.latest.judgment.limit && !this.estimator.latest && this.estimator.isDue;
    return !this.hasStandIn && (this.isWarmingUp || awaitsEstimate);
  }

  /** Reading it changes nothing, and waits for nothing. */
  get latest(): Watched {
    return this.published;
  }

  /** Judges what has arrived so far, a few milliseconds at a time. Calls that wait for their turn share it. */
  judge(): Promise<Judgment> {
    if (!this.queued) {
      this.queued = this.judging.then(() => {
        this.queued = null;
        return this.judgeNow();
      });
      this.judging = this.queued.catch(() => undefined);
    }
    return this.queued;
  }

  /** Asks Kafka unless that was done within `maxAgeMs`, and judges again if it has. */
  async refreshMetadata(maxAgeMs: number): Promise<Judgment> {
    return (await this.collector.kafka.refresh(maxAgeMs)) && !this.isClosed ? this.judge() : this.latest.judgment;
  }

  /** Gives the estimate, and judges again if that is a new one. */
  async estimate(days?: number): Promise<Estimate> {
    const estimate = await this.estimator.estimate(days);
    if (this.hasJudged && !this.isClosed && this.estimator.latest !== (this.latest.judgment.estimate ?? null)) {
      await this.judge();
    }
    return estimate;
  }

  /** Gives the explanation that the judgment carries, after making a new one if that is due. */
  async explain(): Promise<Explanation> {
    const { explanation } = this.latest.judgment;
    return explanation && !this.explainer.isDue(this.latest.judgment) ? explanation : this.explainAnew(true);
  }

  /** Notes the latest judgment in the journal, and looks for its cause if that is due. */
  async followCause(): Promise<void> {
    await this.explainer.note(this.latest.judgment);
    if (!this.isClosed && !this.explainer.isBusy && this.explainer.isDue(this.latest.judgment)) {
      await this.explainAnew(false);
    }
  }

  /** Judges again if the past of any disk that the latest judgment saw was still to be read. */
  async readDiskPast(): Promise<Judgment> {
    const hasLearned = await this.collector.queryDiskPast(this.latest.judgment.brokers);
    return hasLearned && !this.isClosed ? this.judge() : this.latest.judgment;
  }

  /** Queues for the store what the latest judgment saw. */
  record(): void {
    const { judgment } = this.latest;
    this.records.remember(this.collector.observer.roster);
    this.records.noteLimit(judgment);
    this.records.addToHistory(historyPointOf(judgment));
    // A test's load is no demand, and it stays in the rates for as long as they reach back.
    if (nowMs() > this.collector.lastLoadedMs + 2 * trafficSeconds(this.cluster.watch) * 1000) {
      this.records.addToPeaks(judgment);
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.staleTimer);
    this.collector.close();
    this.estimator.close();
    this.explainer.close();
    this.cycle.close();
  }

  private async explainAnew(isAsked: boolean): Promise<Explanation> {
    const explanation = await this.explainer.renew(() => this.latest.judgment, isAsked);
    if (this.hasJudged && !this.isClosed) {
      await this.judge();
    }
    return explanation;
  }

  private *collectAndJudge(): Steps<Judgment> {
    const evidence = yield* this.collector.collect();
    const { latest: forecast } = this.forecaster;
    return yield* judge(
      {
        ...evidence,
        remarks: [...(evidence.remarks ?? []), ...(this.surroundings?.remarks() ?? [])],
        shortages: this.shortages,
        estimate: this.estimator.latest,
        explained: this.explainer.latest,
        outlook: forecast && outlookOf(forecast, nowMs()),
      },
      this.cluster,
    );
  }

  private async judgeNow(): Promise<Judgment> {
    try {
      return this.publish(await inSlices(this.collectAndJudge()));
    } catch (error) {
      // The judgment before must not stand in for this one.
      const failure: Problem = {
        code: 'internal-error',
        message: `The runner failed to judge it: ${messageOf(error)}`,
      };
      this.publish(finish(judge(blindEvidence(nowMs(), failure), this.cluster)));
      throw error;
    }
  }

  private awaitsSources({ problems }: Judgment): boolean {
    const metadata = this.collector.kafka.current();
    this.warmUpEndMs ??= nowMs() + WARM_UP_MS;
    const all = [...problems, ...('code' in metadata ? [metadata] : [])];
    return nowMs() < this.warmUpEndMs && all.some(({ code }) => code === 'metrics-pending');
  }

  private publish(judgment: Judgment): Judgment {
    this.isWarmingUp &&= this.awaitsSources(judgment);
    if (this.isWarmingUp && this.hasStandIn) {
      return judgment;
    }
    this.shortages = judgment.shortages;
    const { trail: earlier } = this.published;
    const sample = trafficSampleOf(judgment);
    const trail =
      sample && sample.atMs > (earlier.at(-1)?.atMs ?? 0) ? [...earlier, sample].slice(-TRAIL_SAMPLES) : earlier;
    this.published = Object.freeze({ ...this.published, judgment, trail, pollSeconds: this.collector.pollSeconds });

    // Figures that grow old before the next turn are withdrawn then and there.
    clearTimeout(this.staleTimer);
    const staleAtMs = (judgment.dataAtMs ?? -Infinity) + judgment.staleAfterMs;
    if (judgment.atMs < staleAtMs && !this.isClosed) {
      this.staleTimer = setTimeout(() => this.judge().catch(() => undefined), staleAtMs - nowMs() + 1).unref();
    }
    return judgment;
  }
}
