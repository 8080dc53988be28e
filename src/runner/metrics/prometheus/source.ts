import { Failure, messageOf, type Problem } from '../../../core/base/failure';
import type { KnownKinds } from '../../../core/metrics/checks/series-kinds';
import { type ClientRates, clientRatesQuery } from '../../../core/metrics/clients';
import { gatherQuery } from '../../../core/metrics/gathering';
import { NAMINGS } from '../../../core/metrics/namings';
import { byName, identifyNodes, type KafkaNode } from '../../../core/metrics/nodes';
import { type PastBrokers, pastBrokersQuery, readPastBrokers } from '../../../core/metrics/past-brokers';
import {
  busiestTopicsQuery,
  topicBatches,
  type TopicQuery,
  topicRatesByBrokerQuery,
} from '../../../core/metrics/queries';
import { TOPIC_SIGNALS } from '../../../core/metrics/sample';
import type { Retention } from '../../../core/metrics/sample-buffer';
import { SLOWEST_COMMON_INTERVAL_MS, typicalIntervalMs, usualRhythm } from '../../../core/metrics/scrape-interval';
import { type Matcher, parseSelector } from '../../../core/metrics/selector';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import type { TopicRates } from '../../../core/metrics/window';
import { nowMs } from '../../../system/clock';
import type { PrometheusConfig } from '../../config/metrics-schema';
import type { MetricsSource, PastQuestion, SourceOptions, TimedRow } from '../source';
import { PrometheusApi, type Series } from './api';
import { explainNothing } from './explain-nothing';
import { Gatherer } from './gatherer';
import { PastTraffic, readClients } from './past-traffic';
import { regroupScrapes } from './scrapes';
import { ServerClock } from './server-clock';
import { SignalReader } from './signal-reader';
import { StoredTarget } from './stored-target';
import { leadersIfCut, readBusiestTopics, readTopicRates } from './topic-rates';

/** Enough for three samples at the slowest common scrape interval, a minute. */
const LEAST_RANGE_MS = 200_000;
/** The same for two minutes, which is the most that Prometheus advises. */
const SLOW_RANGE_MS = 380_000;
/** A scrape's series can reach a remote store at different times, so the latest ones are read again. */
const OVERLAP_MS = 5000;
/** Each query counts back from its own moment, so a scrape this near the start of the range may be in only some. */
const EDGE_MS = 3000;
/** Three, and half of an interval for the newest to be stored. */
const GATHERED_SCRAPES = 3.5;
/** For each signal. It keeps the answer under a megabyte, however many topics there are. */
const MOST_BROKER_TOPICS = 2000;
const MOST_CLUSTER_TOPICS = 50;
/** For each signal, so many of the busiest topics are given whole. */
const WHOLE_TOPICS = 10;

/**
 * Reads raw samples from a Prometheus-compatible API. A range selector gives each sample with the time of its scrape,
 * where `rate()` or a plain selector would pass off a value from minutes ago as the present one.
 */
export class PrometheusSource implements MetricsSource {
  private readonly api: PrometheusApi;
  private readonly clock: ServerClock;
  private readonly reader: SignalReader;
  private readonly gatherer: Gatherer;
  private readonly cluster: Matcher[];
  private readonly targets = new Map<string, StoredTarget>();
  private readonly retention: Retention;
  private readonly delayMs: number;
  private readonly seenNames = new Set<string>();
  private readonly knownKinds: KnownKinds = new Map();
  private polling: Promise<void> | null = null;
  private lastFailure: Problem | null = null;
  private isPartial = false;
  /** The last range was not delivered. Asking a struggling server for as much again could keep it from ever answering. */
  private isModest = false;
  /** From here on, on the server's clock, there may be samples that no whole answer has covered. */
  private missedSinceMs = Infinity;

  constructor(
    private readonly config: PrometheusConfig,
    private readonly vocabulary: Vocabulary,
    { retention, allTopics }: SourceOptions,
  ) {
    this.api = new PrometheusApi(config);
    this.clock = new ServerClock(this.api);
    this.cluster = parseSelector(config.selector).matchers;
    this.delayMs = config.delaySeconds * 1000;
    this.retention = { ...retention, fineMs: Math.max(retention.fineMs, LEAST_RANGE_MS) };
    this.gatherer = new Gatherer(this.api, vocabulary);
    this.reader = new SignalReader(this.api, vocabulary, this.cluster, allTopics);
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
    const targets = [...this.targets.values()].map((target) => target.reaching(fromMs, this.clock.offsetMs));
    return identifyNodes(targets.sort(byName)).map((node) => ({
      ...node,
      gathered: this.gatherer.valuesOf(node.name),
    }));
  }

  async gather(): Promise<void> {
    const { cluster, config } = this;
    const intervalsMs = this.scraped().map(({ schedule }) => schedule.intervalMs);
    if (!this.lastFailure && intervalsMs.length > 0) {
      const seconds = (GATHERED_SCRAPES * (Math.max(...intervalsMs) || SLOWEST_COMMON_INTERVAL_MS)) / 1000;
      await this.gatherer.read({ cluster, labels: [config.brokerLabel], seconds, delaySeconds: config.delaySeconds });
    }
  }

  failure(): Problem | null {
    return this.lastFailure;
  }

  caveat(): Problem | null {
    return this.isPartial ? this.api.partial : null;
  }

  async busiestTopics(seconds: number): Promise<Map<string, TopicRates>> {
    const query = this.topicQuery(this.nodes(nowMs()), seconds, MOST_CLUSTER_TOPICS);
    return readBusiestTopics(await this.askOfTopics(busiestTopicsQuery, query));
  }

  async topicRatesByBroker(seconds: number): Promise<Map<string, Map<string, TopicRates>>> {
    const nodes = this.nodes(nowMs() - seconds * 1000);
    const query = this.topicQuery(nodes, seconds, MOST_BROKER_TOPICS);
    return readTopicRates(await this.askOfTopics(topicRatesByBrokerQuery, query), nodes, this.config.brokerLabel);
  }

  async clientRates(seconds: number): Promise<ClientRates[]> {
    const query = this.topicQuery(this.nodes(nowMs()), seconds, 0);
    return readClients(await this.api.query(clientRatesQuery(query)), query.brokerLabel);
  }

  pastTraffic(): PastTraffic {
    const nodes = this.nodes(nowMs());
    const query = this.topicQuery(nodes, 0, 0);
    const scrapeMs = typicalIntervalMs(nodes.find(({ role }) => role === 'broker')?.samples ?? []);
    // A cluster that gives no samples now may have had any naming.
    const namingIds = query.namingIds.size > 0 ? query.namingIds : new Set(NAMINGS.map(({ id }) => id));
    return new PastTraffic(this.api, this.vocabulary, { ...query, namingIds }, scrapeMs ?? SLOWEST_COMMON_INTERVAL_MS);
  }

  async pastBrokers(reachMs: number): Promise<PastBrokers> {
    const { brokerLabel } = this.config;
    const query = pastBrokersQuery(this.vocabulary, this.cluster, brokerLabel, reachMs / 1000);
    return readPastBrokers(await this.api.query(query), brokerLabel, this.clock.offsetMs);
  }

  query(query: string): Promise<Series[]> {
    return this.api.query(query);
  }

  async queryPast(
    query: string,
    { fromMs, toMs, stepMs }: Parameters<PrometheusApi['queryRange']>[1],
  ): Promise<TimedRow[]> {
    const { offsetMs } = this.clock;
    const steps = { fromMs: Math.floor(fromMs - offsetMs), toMs: Math.ceil(toMs - offsetMs), stepMs };
    const { series, isPartial } = await this.api.queryRange(query, steps);
    if (isPartial) {
      throw new Failure(this.api.partial.code, this.api.partial.message);
    }
    return series
      .flatMap(({ metric: labels, values = [] }) =>
        values.map(([seconds, text]) => ({ labels, value: Number(text), atMs: seconds * 1000 + offsetMs })),
      )
      .filter(({ value }) => Number.isFinite(value));
  }

  logSizesQuestion(): PastQuestion {
    const { brokerLabel } = this.config;
    return {
      queries: [
        gatherQuery(this.vocabulary.gathered, 'logBytes', { cluster: this.cluster, labels: [brokerLabel], seconds: 0 }),
      ],
      factsOf: (rows) => new Map(rows.map(({ labels, value }) => [labels[brokerLabel] ?? '', [{ logBytes: value }]])),
    };
  }

  close(): void {
    this.api.close();
  }

  private async askOfTopics(queryOf: typeof busiestTopicsQuery, query: TopicQuery): Promise<Series[]> {
    const ask = async (topics?: string[]): Promise<Series[]> => {
      const text = queryOf(this.vocabulary, { ...query, topics });
      return text === null ? [] : this.api.query(text);
    };
    const series = await ask();
    const named = await Promise.all(topicBatches(leadersIfCut(series, query.count, WHOLE_TOPICS)).map(ask));
    return series.concat(...named);
  }

  private topicQuery(nodes: readonly KafkaNode[], seconds: number, count: number): TopicQuery {
    const scrapeMs = typicalIntervalMs(nodes.find(({ role }) => role === 'broker')?.samples ?? []) ?? 0;
    const findings = nodes.flatMap(({ samples }) => samples.at(-1)?.findings ?? []);
    return {
      cluster: this.cluster,
      brokerLabel: this.config.brokerLabel,
      namingIds: new Set(
        findings.flatMap(({ known }) => TOPIC_SIGNALS.flatMap((signal) => known.get(signal)?.naming ?? [])),
      ),
      rates: new Set(findings.flatMap(({ rates }) => rates)),
      seenNames: this.seenNames,
      aliases: nodes.flatMap(({ name, targets }) => targets.map((twin) => twin.name).filter((other) => other !== name)),
      // A rate needs two samples, wherever the range happens to begin.
      seconds: Math.max(seconds, (3 * scrapeMs) / 1000),
      stepSeconds: this.scraped().some(({ schedule }) => schedule.hasBursts()) ? scrapeMs / 1000 : undefined,
      delaySeconds: this.config.delaySeconds,
      count,
    };
  }

  private async fetch(): Promise<void> {
    if (await this.clock.adjust()) {
      this.targets.clear();
    }
    const series = await this.readNew();
    const latest = [...this.targets.values()].flatMap((target) => target.latest() ?? []);
    if (latest.length === 0) {
      const areAllDown = [...this.targets.values()].every(({ failure }) => failure);
      const caveat = this.clock.doubt() ?? this.caveat();
      throw caveat
        ? new Failure(caveat.code, caveat.message)
        : explainNothing({ config: this.config, address: this.api.address, series, areAllDown });
    }
    const lacksTotals = latest.every(({ values, ambiguity }) => values.bytesIn === undefined && !ambiguity);
    if (lacksTotals && !this.reader.withTopics) {
      // Some sites drop the all-topics series and keep the rest.
      this.reader.addTopics();
      this.targets.clear();
      await this.fetch();
    }
  }

  /** Reads what has come since the last poll. Once the server answers in whole again, it also reads what was missed. */
  private async readNew(): Promise<Series[]> {
    const isFirst = this.scraped().length === 0;
    const wantedMs = this.wantedFromMs();
    const recentMs = this.clock.nowMs() - SLOWEST_COMMON_INTERVAL_MS - this.delayMs;
    const fromMs = this.isModest ? Math.max(wantedMs, recentMs) : wantedMs;
    this.missedSinceMs = Math.min(this.missedSinceMs, wantedMs);
    this.isModest = true;
    const { series, hasNewNames } = await this.read(fromMs);
    this.isModest = false;
    if (hasNewNames && !isFirst) {
      this.missedSinceMs = Math.min(this.missedSinceMs, this.agoMs(LEAST_RANGE_MS));
    }
    if (isFirst && this.scraped().length > 0 && this.scraped().every(({ schedule }) => schedule.maybeSlow())) {
      this.missedSinceMs = Math.min(this.missedSinceMs, this.agoMs(SLOW_RANGE_MS));
    }
    if (!this.isPartial && this.missedSinceMs < fromMs) {
      const oldestMs = this.agoMs(Math.max(this.retention.fineMs, SLOW_RANGE_MS));
      // It is tried once. A server that cannot give this much can still tell of the present.
      await this.read(Math.max(this.missedSinceMs, oldestMs)).catch(() => undefined);
    }
    this.missedSinceMs = this.isPartial ? this.missedSinceMs : Infinity;
    return series;
  }

  /** Stores the scrapes from this time on, on the server's clock. */
  private async read(fromMs: number) {
    const rangeMs = Math.max(0, this.clock.nowMs() - fromMs) + EDGE_MS;
    const answer = await this.reader.read(rangeMs / 1000, Math.max(rangeMs, LEAST_RANGE_MS + this.delayMs) / 1000);
    this.isPartial = answer.isPartial;
    answer.series.forEach(({ metric }) => this.seenNames.add(metric.__name__ ?? ''));
    const sinceMs = Math.max(fromMs, this.clock.trustedFromMs);
    const listed = regroupScrapes(answer.series, this.config.brokerLabel, this.vocabulary).map((scraped) => {
      const target =
        this.targets.get(scraped.key) ??
        new StoredTarget(scraped, this.retention, this.clock.offsetMs, this.knownKinds);
      this.targets.set(scraped.key, target);
      return { target, scrapes: target.learn(scraped.scrapes, sinceMs, this.vocabulary) };
    });
    const rhythm = usualRhythm([...this.targets.values()].map(({ schedule }) => schedule));
    listed.forEach(({ target, scrapes }) => target.store(scrapes, rhythm, answer.isPartial));
    return answer;
  }

  private scraped(): StoredTarget[] {
    return [...this.targets.values()].filter((target) => target.latest());
  }

  private agoMs(spanMs: number): number {
    return this.clock.nowMs() - spanMs - this.delayMs;
  }

  /** Back to the last sample of the target that is furthest behind, of those that are not gone. */
  private wantedFromMs(): number {
    const lastTimes = this.scraped().map(({ lastScrapeMs }) => lastScrapeMs);
    if (lastTimes.length === 0) {
      return this.agoMs(this.reader.withTopics ? LEAST_RANGE_MS : this.retention.fineMs);
    }
    const goneBeforeMs = Math.max(...lastTimes) - SLOWEST_COMMON_INTERVAL_MS - this.delayMs;
    const oldestMs = Math.min(...lastTimes.filter((atMs) => atMs > goneBeforeMs));
    return Math.max(this.agoMs(this.retention.fineMs), oldestMs - OVERLAP_MS);
  }

  private forgetOld(): void {
    for (const [key, target] of this.targets) {
      target.forgetOld();
      if (nowMs() - target.listedAtMs > this.retention.fineMs) {
        this.targets.delete(key);
      }
    }
  }
}
