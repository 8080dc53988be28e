import { Failure, messageOf, type Problem } from '../../../core/base/failure';
import { sum } from '../../../core/base/statistics';
import { DAY_MS, HOUR_MS } from '../../../core/base/units';
import {
  type ClusterHistory,
  type HistoryOptions,
  KEPT_MEASURES,
} from '../../../core/capacity/history/cluster-history';
import { GAP_WITNESSES } from '../../../core/cluster/history/gaps';
import { HOST_MEASURES, readPastHosts } from '../../../core/cluster/history/past-hosts';
import { joinPieces } from '../../../core/cluster/history/join';
import { keepColumns, type PastTarget, type Piece, pieceOf } from '../../../core/cluster/history/piece';
import {
  batchesOf,
  endOfGrid,
  gridOver,
  momentsFor,
  piecesOver,
  USUAL_STEPS_MS,
  usualStepMs,
} from '../../../core/cluster/history/reading-plan';
import {
  latestBrokerCount,
  mostBrokersIn,
  sampleIntervalMsIn,
  type Survey,
} from '../../../core/cluster/history/survey';
import { findShortfall } from '../../../core/cluster/history/shortfall';
import type { Steps } from '../../../core/base/steps';
import { hostsUnread } from '../../../core/hosts/problems';
import type { Span } from '../../../core/metrics/isr-share';
import type { Grid } from '../../../core/metrics/past/step-readings';
import { Vocabulary } from '../../../core/metrics/vocabulary';
import { hostSettingsOf } from '../../config/hosts-schema';
import type { PrometheusConfig } from '../../config/metrics-schema';
import type { ClusterConfig } from '../../config/schema';
import { QueryTooBig } from '../../metrics/prometheus/api';
import { explainNothing } from '../../metrics/prometheus/explain-nothing';
import { type PastAnswer, PastSeries } from '../../metrics/prometheus/past/past-series';
import { pastTargetsOf } from '../../metrics/prometheus/past/past-targets';
import { HistoryCache } from '../../store/history-cache';

/** Runs a long computation without holding up the rest of the process. */
export type Pace = <T>(steps: Steps<T>) => Promise<T>;

export interface Setting {
  cluster: ClusterConfig;
  prometheus: PrometheusConfig;
  /** Null keeps nothing on disk. */
  dataDir: string | null;
  pace: Pace;
}

export const KEEP_MORE =
  'If the cluster is older, raise --storage.tsdb.retention.time, or name a long-term store as history.prometheus.';

function explainFailure(error: unknown, isKept: boolean): Problem {
  const why = messageOf(error);
  if (!(error instanceof QueryTooBig)) {
    return {
      code: error instanceof Failure ? error.code : 'internal-error',
      message: `History cannot be read. ${why}`,
    };
  }
  return error.wasSlow
    ? {
        code: 'history-timeout',
        message: `History cannot be read, even in smaller parts. ${why} Try again when it is less busy, or raise --query.timeout.${isKept ? ' What has been read is kept.' : ''}`,
      }
    : {
        code: 'history-over-limit',
        message: `History cannot be read, even in small parts. ${why} Raise that limit (in Prometheus, --query.max-samples), or narrow the selector.`,
      };
}

/** One read of a cluster's history from its brokers' own series. What the cache holds is not asked for. */
export class BrokerSeriesRead {
  private readonly vocabulary: Vocabulary;
  private readonly series: PastSeries;
  private readonly cache: HistoryCache | null;
  private readonly latestMs: number;
  /** By their starts. One without any broker is null. */
  private readonly pieces = new Map<number, Piece | null>();
  private readonly problems = new Map<string, Problem>();
  private survey: Survey | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly span: Span,
    private readonly options: HistoryOptions,
  ) {
    const { cluster, prometheus, dataDir } = setting;
    const { names, topicLabel } = cluster.metrics;
    this.vocabulary = new Vocabulary(names, topicLabel);
    this.series = new PastSeries(prometheus, this.vocabulary);
    this.latestMs = Date.now() - prometheus.delaySeconds * 1000;
    const { url, tenant, selector, brokerLabel, clusterLabels, hosts } = prometheus;
    const source = [new URL(url).host, new URL(url).pathname, tenant, selector, brokerLabel, clusterLabels, hosts];
    const known = this.vocabulary.patterns.map(({ signal, name, matchers }) => [signal, name, matchers]);
    // Many a shared server knows its tenant by the login alone, so equal addresses may be of different clusters.
    const whose = [cluster.name, prometheus.basicAuth?.username];
    const identity = [source, whose, known, topicLabel, KEPT_MEASURES, cluster.combined, cluster.hardware, this.isLean];
    this.cache = dataDir === null ? null : new HistoryCache(dataDir, identity);
  }

  /** A short span of which only some measures are wanted does without the series that are costly to the server. */
  private get isLean(): boolean {
    return this.options.stepMs !== undefined && this.options.measures !== undefined;
  }

  async run(): Promise<ClusterHistory> {
    const { span, options, latestMs, series } = this;
    let grid = gridOver(span, options.stepMs ?? USUAL_STEPS_MS[0]!, latestMs);
    let wanted = [grid];
    const close = () => series.api.close();
    options.signal?.addEventListener('abort', close);
    try {
      options.signal?.throwIfAborted();
      grid = gridOver(span, options.stepMs ?? (await this.chooseStep()), latestMs);
      wanted = (options.stepMs ? [grid] : piecesOver(grid, latestMs)).filter(({ steps }) => steps > 0);
      await this.gather(wanted);
      if (!options.stepMs && this.survey?.size === 0 && ![...this.pieces.values()].some(Boolean)) {
        this.note(await series.explainNothing());
      }
    } catch (error) {
      this.note(explainFailure(error, this.cache !== null));
    } finally {
      options.signal?.removeEventListener('abort', close);
      close();
    }
    const unread = wanted
      .filter(({ fromMs }) => !this.pieces.has(fromMs))
      .map((piece) => ({
        fromMs: Math.max(piece.fromMs, grid.fromMs),
        toMs: Math.min(endOfGrid(piece), endOfGrid(grid)),
      }));
    const read = wanted.flatMap(({ fromMs }) => this.pieces.get(fromMs) ?? []);
    const brokers = await this.setting.pace(joinPieces(read, grid));
    const isExplained = brokers.length === 0 && this.problems.size > 0;
    const shortfall = isExplained
      ? []
      : findShortfall({ ...grid, brokers, unread }, `Prometheus at ${series.api.address}`, KEEP_MORE);
    options.onProgress?.(1);
    const loadTests = read.flatMap((piece) => piece.loadTests ?? []);
    return {
      source: 'brokers',
      ...grid,
      brokers,
      loadTests,
      unread,
      problems: [...this.problems.values(), ...shortfall],
    };
  }

  /** The one that the cache has, so that a few brokers more do not throw it away. */
  private async chooseStep(): Promise<number> {
    const kept = (await this.cache?.list())?.find(({ stepMs }) => USUAL_STEPS_MS.includes(stepMs));
    if (kept) {
      return kept.stepMs;
    }
    this.survey = await this.series.survey({ ...this.span, toMs: Math.min(this.span.toMs, this.latestMs) });
    return usualStepMs(latestBrokerCount(this.survey));
  }

  private async gather(wanted: readonly Grid[]): Promise<void> {
    const { options } = this;
    const cache = options.isPassing ? null : this.cache;
    for (const grid of wanted) {
      const piece = await cache?.get(grid);
      if (piece) {
        this.keep(piece);
      }
    }
    const missing = wanted.filter(({ fromMs }) => !this.pieces.has(fromMs));
    const survey = options.stepMs ? undefined : (this.survey ??= await this.surveyOf(missing));
    const brokersIn = (piece: Grid) => (survey ? mostBrokersIn(survey, piece) : 1);
    missing.filter((piece) => brokersIn(piece) === 0).forEach(({ fromMs }) => this.pieces.set(fromMs, null));
    // The newest first, so that what is read before a failure is the most useful.
    const batches = batchesOf(missing.filter(brokersIn), brokersIn).reverse();
    const fetch = (batch: Grid[] | undefined) => {
      const answer = batch && this.series.read(this.momentsFor(batch), !this.isLean);
      // Its failure is met when it is awaited.
      answer?.catch(() => undefined);
      return answer;
    };
    let next = fetch(batches[0]);
    for (const [index, batch] of batches.entries()) {
      options.onProgress?.(index / batches.length);
      const answer = await next!;
      // The server works on the next while this one is checked.
      next = fetch(batches[index + 1]);
      await this.check(batch, answer, cache);
    }
    if (batches.length > 0) {
      await cache?.prune(Date.now());
    }
  }

  private async surveyOf(missing: readonly Grid[]): Promise<Survey> {
    const rows: Span[] = [];
    for (const piece of missing) {
      const last = rows.at(-1)?.toMs === piece.fromMs ? rows.pop() : undefined;
      rows.push({ fromMs: last?.fromMs ?? piece.fromMs, toMs: endOfGrid(piece) });
    }
    const surveys = await Promise.all(rows.map((row) => this.series.survey(row)));
    return new Map(surveys.flatMap((survey) => [...survey]));
  }

  private momentsFor(batch: readonly Grid[]): Grid {
    const intervalsMs = batch.map((piece) => (this.survey ? sampleIntervalMsIn(this.survey, piece) : 0));
    return momentsFor(batch[0]!, batch.at(-1)!, this.latestMs, Math.max(...intervalsMs));
  }

  /** A recent piece whose last hour is empty may be waiting for samples that reach a long-term store late. */
  private isFinal(piece: Piece): boolean {
    const isRecent = endOfGrid(piece) > this.latestMs - DAY_MS;
    const ending = piece.brokers.filter(
      ({ presence }) => !isRecent || presence.subarray(-HOUR_MS / piece.stepMs).some(Boolean),
    );
    return ending.length > 0 && !this.problems.has('hosts-unread');
  }

  private async check(batch: readonly Grid[], answer: PastAnswer, cache: HistoryCache | null): Promise<void> {
    const { cluster, prometheus, pace } = this.setting;
    const { series, loadTests } = answer;
    const targets = await pace(pastTargetsOf(answer, prometheus.brokerLabel, this.vocabulary));
    if (series.length > 0 && series.every(({ metric }) => !metric[prometheus.brokerLabel])) {
      throw explainNothing({ config: prometheus, address: this.series.api.address, series, areAllDown: false });
    }
    const hosts = await this.readHosts(targets, batch, cache !== null && !this.isLean);
    for (const grid of batch) {
      const around = targetsAround(targets, this.momentsFor([grid]));
      const piece = await pace(pieceOf(around, grid, cluster, hosts?.(grid)));
      if ('code' in piece) {
        this.note(piece);
      } else {
        piece.loadTests = loadTests.filter(({ fromMs }) => fromMs >= grid.fromMs && fromMs < endOfGrid(grid));
        await (this.isFinal(piece) ? cache?.put(piece) : undefined);
        this.keep(piece);
      }
    }
  }

  /** After a failure the rest is read without the hosts, and is not kept, so that the next read tries again. */
  private async readHosts(targets: readonly PastTarget[], batch: readonly Grid[], isKept: boolean) {
    const { cluster, prometheus, pace } = this.setting;
    const settings = hostSettingsOf(prometheus);
    const isWanted = isKept || (this.options.measures?.some((measure) => HOST_MEASURES.includes(measure)) ?? true);
    if (!settings || !isWanted || this.problems.has('hosts-unread')) {
      return undefined;
    }
    const grid = { ...batch[0]!, steps: sum(batch.map(({ steps }) => steps)) };
    const ask = (query: string, moments: Grid, mostSteps?: number) =>
      this.series.ranges.read(query, moments, mostSteps);
    try {
      return await readPastHosts(targets, grid, { settings, hardware: cluster.hardware, ask, pace });
    } catch (error) {
      this.note(hostsUnread(messageOf(error)));
      return undefined;
    }
  }

  private keep(piece: Piece): void {
    const { measures } = this.options;
    this.pieces.set(piece.fromMs, measures ? keepColumns(piece, [...measures, ...GAP_WITNESSES]) : piece);
  }

  private note(problem: Problem): void {
    this.problems.set(problem.code, problem);
  }
}

function targetsAround(targets: readonly PastTarget[], moments: Grid): PastTarget[] {
  const [fromMs, toMs] = [moments.fromMs - moments.stepMs, endOfGrid(moments) - moments.stepMs];
  return targets
    .map((target) => ({ ...target, samples: target.samples.filter(({ atMs }) => atMs > fromMs && atMs <= toMs) }))
    .filter(({ samples }) => samples.length > 0);
}
