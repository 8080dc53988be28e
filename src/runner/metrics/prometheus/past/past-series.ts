import { Failure, type Problem } from '../../../../core/base/failure';
import { HOUR_MS } from '../../../../core/base/units';
import type { GatheredPoints } from '../../../../core/metrics/past/gathered';
import { LOOKBACK_MS } from '../../../../core/cluster/history/reading-plan';
import type { Survey } from '../../../../core/cluster/history/survey';
import type { Span } from '../../../../core/metrics/isr-share';
import {
  DATING_SIGNALS,
  loadTestQuery,
  pastPatterns,
  sampleCountQuery,
  SCRAPED_AT,
  scrapeTimesQuery,
  selectorsOf,
  SUMMED_SIGNALS,
  sumOfTopicsQuery,
} from '../../../../core/metrics/past/queries';
import { type Grid, startOfStep } from '../../../../core/metrics/past/step-readings';
import { exactSelectors, presenceQueries, SELECTOR_LABEL, signalSelectors, UP } from '../../../../core/metrics/queries';
import type { Signal } from '../../../../core/metrics/sample';
import { formatMatchers, type Matcher, parseSelector } from '../../../../core/metrics/selector';
import type { Vocabulary } from '../../../../core/metrics/vocabulary';
import type { PrometheusConfig } from '../../../config/metrics-schema';
import { type Column, PrometheusApi, QueryTooBig } from '../api';
import { explainNothing } from '../explain-nothing';
import { joinAnswers } from '../scrapes';
import { PastGatherer } from './past-gatherer';
import { RangeReader } from './range-reader';

/** Two weeks of a hundred brokers are about a second's work for the server. */
const SURVEYED_HOURS = 14 * 24;
/** How many samples one query for the scrapes' times may have the server read, if they are 15 s apart. */
const DATING_SAMPLES = 300_000;

/** Older versions of Prometheus read a series from its start again for each step of `timestamp()`: steps² ÷ 2 in all. */
const datedSteps = (brokerCount: number, { stepMs }: Grid) =>
  Math.ceil(Math.sqrt((2 * DATING_SAMPLES * 15_000) / (brokerCount * stepMs)));

const named = (name: string, all: Column[]) =>
  all.map(({ metric, values }) => ({ metric: { ...metric, __name__: name }, values }));

export interface PastAnswer {
  grid: Grid;
  series: Column[];
  gathered: GatheredPoints;
  /** The steps in which a load test sent traffic. */
  loadTests: Span[];
}

/** Fetches one cluster's series of the past, in whatever naming they were stored. */
export class PastSeries {
  readonly api: PrometheusApi;
  readonly ranges: RangeReader;
  private readonly cluster: Matcher[];
  private readonly gatherer: PastGatherer;
  private refusesPatterns = false;

  constructor(
    readonly config: PrometheusConfig,
    private readonly vocabulary: Vocabulary,
  ) {
    this.api = new PrometheusApi(config);
    this.ranges = new RangeReader(this.api);
    this.cluster = parseSelector(config.selector).matchers;
    this.gatherer = new PastGatherer(this.ranges, vocabulary, this.cluster, config.brokerLabel);
  }

  /** By the brokers' traffic meters. Those by topic are many, so they are asked only for the time before the others. */
  async survey({ fromMs, toMs }: Span): Promise<Survey> {
    const firstMs = Math.floor(fromMs / HOUR_MS) * HOUR_MS;
    const survey: Survey = new Map();
    for (const kind of ['all-topics', 'each-topic'] as const) {
      const steps = Math.ceil((Math.min(toMs, ...survey.keys()) - firstMs) / HOUR_MS);
      const selectors = selectorsOf(this.vocabulary, 'bytesIn', this.cluster, kind);
      const query = sampleCountQuery(selectors, this.config.brokerLabel, HOUR_MS / 1000);
      const grid = { fromMs: firstMs + HOUR_MS, stepMs: HOUR_MS, steps };
      for (const { values } of await this.ranges.readColumns(query, grid, SURVEYED_HOURS)) {
        values.forEach((count, hour) => {
          const { brokers = 0, samples = 0 } = survey.get(firstMs + hour * HOUR_MS) ?? {};
          if (count > 0) {
            survey.set(firstMs + hour * HOUR_MS, { brokers: brokers + 1, samples: Math.max(samples, count) });
          }
        });
      }
    }
    return survey;
  }

  /** What each series had at the start of each step. */
  async read(grid: Grid, withGathered: boolean): Promise<PastAnswer> {
    const [series, gathered, [loaded]] = await Promise.all([
      this.readSeries(grid),
      withGathered ? this.gatherer.read(grid) : new Map(),
      this.ranges.read(loadTestQuery(this.vocabulary, this.cluster, grid.stepMs), grid),
    ]);
    const loadTests = (loaded?.values ?? []).map(([seconds]) => ({
      fromMs: seconds * 1000 - grid.stepMs,
      toMs: seconds * 1000,
    }));
    return { grid, series, gathered, loadTests };
  }

  /** Why the survey found nothing. */
  async explainNothing(): Promise<Problem> {
    const { api, config } = this;
    const series = await api.query(`topk(3, ${UP}${formatMatchers(this.cluster)})`);
    if (series.length === 0 && (await api.query(`count(${UP})`)).length === 0) {
      const advice = 'Check its url and tenant, and that it scrapes the brokers';
      const message = `Prometheus at ${api.address} scrapes nothing, and has no Kafka series for ${config.selector}. ${advice}.`;
      return { code: 'history-empty', message };
    }
    const areAllDown = series.every(({ value }) => value?.[1] === '0');
    const { code, message } = explainNothing({ config, address: api.address, series, areAllDown });
    return { code, message };
  }

  private async readSeries(grid: Grid): Promise<Column[]> {
    const series = joinAnswers(await this.readSignals(grid), this.vocabulary);
    const found = (signal: Signal) =>
      selectorsOf(this.vocabulary, signal, this.cluster, 'all-topics').filter(({ name, pattern }) =>
        series.some(({ metric }) => metric.__name__ === name && pattern.matches(metric)),
      );
    const brokerCount = new Set(series.map(({ metric }) => metric[this.config.brokerLabel])).size;
    const dating = DATING_SIGNALS.map(found).find(({ length }) => length > 0);
    const lacking = SUMMED_SIGNALS.filter((signal) => found(signal).length === 0);
    const [times, ...sums] = await Promise.all([
      dating ? this.ranges.readColumns(scrapeTimesQuery(dating), grid, datedSteps(brokerCount, grid)) : [],
      ...lacking.map((signal) => this.readSums(signal, grid)),
    ]);
    return [...series, ...sums.flat(), ...named(SCRAPED_AT, times)];
  }

  private async readSignals(grid: Grid): Promise<Column[][]> {
    const patterns = pastPatterns(this.vocabulary);
    const scope = [...this.cluster, ...this.withoutTopics()];
    const ask = (selectors: string[]) =>
      Promise.all(selectors.map((selector) => this.ranges.readColumns(selector, grid)));
    if (!this.refusesPatterns) {
      try {
        return await ask(signalSelectors({ patterns }, scope, true, []));
      } catch (error) {
        // One name at a time also passes under a limit on the series or samples of a query.
        const isRefusal = error instanceof Failure && error.code === 'prometheus-query-failed';
        if (!isRefusal || (error instanceof QueryTooBig && error.wasSlow)) {
          throw error;
        }
        this.refusesPatterns = true;
      }
    }
    return ask(await this.present(exactSelectors({ patterns }, scope, true, []), grid));
  }

  private withoutTopics(): Matcher[] {
    const labels = new Set(this.vocabulary.patterns.map(({ naming }) => naming.topicLabel));
    return [...labels].map((label) => ({ label, operator: '=', value: '' }));
  }

  private async readSums(signal: Signal, grid: Grid): Promise<Column[]> {
    const selectors = selectorsOf(this.vocabulary, signal, this.cluster, 'each-topic');
    const present = await this.present(
      selectors.map(({ text }) => text),
      grid,
    );
    const sums = selectors
      .filter(({ text }) => present.includes(text))
      .map(async (selector) => named(selector.name, await this.ranges.readColumns(sumOfTopicsQuery(selector), grid)));
    return (await Promise.all(sums)).flat();
  }

  /** Those that have a series at some time of the grid. */
  private async present(selectors: readonly string[], grid: Grid): Promise<string[]> {
    // Counted back from its end, since the newest series may be minutes old.
    const lastMs = startOfStep(grid, grid.steps - 1);
    const hours = Math.floor((lastMs - grid.fromMs) / HOUR_MS);
    const hourly = { fromMs: lastMs - hours * HOUR_MS, stepMs: HOUR_MS, steps: hours + 1 };
    const queries = presenceQueries(selectors, LOOKBACK_MS / 1000);
    const answers = await Promise.all(queries.map((query) => this.ranges.read(query, hourly)));
    return answers.flat().flatMap(({ metric }) => selectors[Number(metric[SELECTOR_LABEL])] ?? []);
  }
}
