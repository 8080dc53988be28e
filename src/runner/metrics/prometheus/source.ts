import { Failure, messageOf, type Problem } from '../../../core/failure';
import { History, type Retention } from '../../../core/metrics/history';
import { byName, identifyNodes, type KafkaNode } from '../../../core/metrics/nodes';
import { busiestTopicsQuery, signalSelectors } from '../../../core/metrics/queries';
import { typicalIntervalMs } from '../../../core/metrics/sample';
import { type Labels, type Matcher, parseSelector } from '../../../core/metrics/selector';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import { nowMs } from '../../clock';
import type { PrometheusConfig } from '../../config/watch-schema';
import type { MetricsSource, SourceOptions } from '../source';
import { PrometheusApi, type Series } from './api';
import { regroupScrapes, type ScrapedTarget } from './scrapes';

/** Enough for three samples at the slowest common scrape interval, a minute. */
const LEAST_RANGE_MS = 200_000;
/** A scrape's series can reach a remote store at different times, so the latest ones are read again. */
const OVERLAP_MS = 5000;
/** Holds a sample of every target that is still scraped. */
const RECENT_MS = 65_000;

interface StoredTarget {
  name: string;
  labels: Labels;
  history: History;
  failure: Problem | null;
  /** When an answer last had any series of it, if only `up`. */
  listedAtMs: number;
}

/**
 * Reads raw samples from a Prometheus-compatible API. A range selector gives each sample with the time of its scrape,
 * where `rate()` or a plain selector would pass off a value from minutes ago as the present one.
 */
export class PrometheusSource implements MetricsSource {
  private readonly api: PrometheusApi;
  private readonly cluster: Matcher[];
  private readonly targets = new Map<string, StoredTarget>();
  private readonly retention: Retention;
  private polling: Promise<void> | null = null;
  private lastFailure: Problem | null = null;
  /** Our clock minus the server's. */
  private clockOffsetMs = 0;
  private withTopics: boolean;
  /** The last range was not delivered. Asking a struggling server for as much again could keep it from ever answering. */
  private isModest = false;

  constructor(
    private readonly config: PrometheusConfig,
    private readonly vocabulary: Vocabulary,
    { retention, allTopics }: SourceOptions,
  ) {
    this.api = new PrometheusApi(config);
    this.cluster = parseSelector(config.selector).matchers;
    this.withTopics = allTopics;
    this.retention = { ...retention, fineMs: Math.max(retention.fineMs, LEAST_RANGE_MS) };
  }

  poll(): Promise<void> {
    return (this.polling ??= this.fetch()
      .then(
        () => null,
        (error) => ({
          code: error instanceof Failure ? error.code : 'prometheus-query-failed',
          message: messageOf(error),
        }),
      )
      .then((failure) => {
        this.lastFailure = failure;
        this.polling = null;
        this.forgetOld();
      }));
  }

  nodes(fromMs: number): KafkaNode[] {
    const targets = [...this.targets.values()].map(({ name, labels, failure, history }) => ({
      name,
      labels,
      failure,
      samples: history.reaching(fromMs),
    }));
    return identifyNodes(targets.sort(byName));
  }

  failure(): Problem | null {
    return this.lastFailure;
  }

  async busiestTopics(seconds: number, count: number): Promise<Map<string, number>> {
    const nodes = this.nodes(nowMs());
    const scrapeMs = typicalIntervalMs(nodes.find(({ role }) => role === 'broker')?.samples ?? []) ?? 0;
    const query = busiestTopicsQuery(this.vocabulary, {
      cluster: this.cluster,
      brokerLabel: this.config.brokerLabel,
      namingIds: new Set(nodes.flatMap(({ samples }) => samples.at(-1)?.naming ?? [])),
      aliases: nodes.flatMap(({ name, targets }) => targets.map((twin) => twin.name).filter((other) => other !== name)),
      // A rate needs two samples, wherever the range happens to begin.
      seconds: Math.max(seconds, (3 * scrapeMs) / 1000),
      count,
    });
    const series = query === null ? [] : await this.api.query(query);
    return new Map(series.map(({ metric, value }) => [metric.topic ?? '', Number(value?.[1])]));
  }

  close(): void {
    this.api.close();
  }

  private async fetch(): Promise<void> {
    await this.setClock();
    const mostSeconds = this.isModest ? RECENT_MS / 1000 + this.config.delaySeconds : Infinity;
    const rangeSeconds = Math.ceil(Math.min(this.rangeMs() / 1000, mostSeconds));
    this.isModest = true;
    const selectors = signalSelectors(this.vocabulary, this.cluster, this.withTopics);
    const answers = await Promise.all(selectors.map((selector) => this.api.query(`${selector}[${rangeSeconds}s]`)));
    this.isModest = false;
    const series = answers.flat();
    regroupScrapes(series, this.config.brokerLabel, this.vocabulary).forEach((target) => this.store(target));

    const latest = [...this.targets.values()].flatMap(({ history }) => history.latest() ?? []);
    if (latest.length === 0) {
      throw this.explainNothing(series);
    }
    if (!this.withTopics && latest.every(({ values }) => values.bytesIn === undefined)) {
      // Some sites drop the all-topics series and keep the rest.
      this.withTopics = true;
      this.targets.clear();
      await this.fetch();
    }
  }

  /** A clock that is off by seconds would shift a trial's window, and one off by minutes would make old data fresh. */
  private async setClock(): Promise<void> {
    const startMs = nowMs();
    const serverSeconds = (await this.api.query('vector(1)'))[0]?.value?.[0];
    const halfTripMs = (nowMs() - startMs) / 2;
    const offsetMs = startMs + halfTripMs - Number(serverSeconds) * 1000;
    if (Math.abs(offsetMs - this.clockOffsetMs) > halfTripMs + 500) {
      this.clockOffsetMs = offsetMs;
      // What is kept was timed by the old offset. It is read again.
      this.targets.clear();
    }
  }

  /** Back to the last sample of the target that is furthest behind, of those that are not gone. */
  private rangeMs(): number {
    const delayMs = this.config.delaySeconds * 1000;
    const lastTimes = [...this.targets.values()].flatMap(({ history }) => history.latest()?.atMs ?? []);
    if (lastTimes.length === 0) {
      return (this.withTopics ? LEAST_RANGE_MS : this.retention.fineMs) + delayMs;
    }
    const newestMs = Math.max(...lastTimes);
    const oldestMs = Math.min(...lastTimes.filter((atMs) => atMs > newestMs - RECENT_MS));
    return Math.min(this.retention.fineMs + delayMs, nowMs() - oldestMs + OVERLAP_MS);
  }

  private store({ key, name, labels, scrapes }: ScrapedTarget): void {
    const target = this.targets.get(key) ?? {
      name,
      labels,
      history: new History(this.retention),
      failure: null,
    };
    for (const [startMs, { readings, isUp, durationMs = 0 }] of [...scrapes].sort(([a], [b]) => a - b)) {
      const reading = this.vocabulary.interpret(readings);
      if (reading) {
        const uncertaintyMs = durationMs / 2;
        target.history.add({ atMs: startMs + this.clockOffsetMs + uncertaintyMs, uncertaintyMs, ...reading });
        target.failure = null;
      } else if (isUp === false) {
        target.failure = { code: 'target-down', message: `Prometheus cannot scrape ${name}.` };
      }
    }
    this.targets.set(key, { ...target, listedAtMs: nowMs() });
  }

  private forgetOld(): void {
    for (const [key, { history, listedAtMs }] of this.targets) {
      // Counted from the target's own last sample, so that one that lags or has stopped can be told from one unknown.
      history.forgetOld(history.latest()?.atMs ?? nowMs());
      if (nowMs() - listedAtMs > this.retention.fineMs) {
        this.targets.delete(key);
      }
    }
  }

  private explainNothing(series: readonly Series[]): Failure {
    const { selector, brokerLabel } = this.config;
    const where = `${selector} in Prometheus at ${this.api.address}`;
    const labelNames = Object.keys(series[0]?.metric ?? {}).filter((name) => name !== '__name__');
    if (series.length === 0) {
      return new Failure('selector-matches-nothing', `No recent series matches ${where}. Check the selector.`);
    }
    if (series.every(({ metric }) => !metric[brokerLabel])) {
      const advice = `Set brokerLabel to one of: ${labelNames.join(', ')}`;
      return new Failure('broker-label-missing', `The series that match ${where} have no ${brokerLabel}. ${advice}.`);
    }
    if ([...this.targets.values()].every(({ failure }) => failure)) {
      return new Failure('target-down', `Every target that matches ${where} is down.`);
    }
    const advice = 'Check the selector, or give your own metric names under metrics.names';
    return new Failure('no-kafka-metrics', `The targets that match ${where} have no known Kafka metrics. ${advice}.`);
  }
}
