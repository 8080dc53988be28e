import { messageOf, type Problem } from '../../core/base/failure';
import type { BrokerFacts } from '../../core/capacity/hardware';
import { trafficSeconds } from '../../core/cluster/evidence/settings';
import { hostsUnread, isUnmatched, layoutProblems, useProblems } from '../../core/hosts/problems';
import { strangersQuery, VOLUME_PARTS } from '../../core/hosts/queries';
import type { Row } from '../../core/hosts/rows';
import { type Layout, layoutOf, survey } from '../../core/hosts/survey';
import type { BrokerTarget, HostSettings } from '../../core/hosts/targets';
import { useReader } from '../../core/hosts/use';
import { useQueries } from '../../core/hosts/use-queries';
import { parseSelector } from '../../core/metrics/selector';
import { nowMs } from '../../system/clock';
import type { ClusterConfig } from '../config/schema';
import type { Series } from '../metrics/prometheus/api';
import type { PastQuestion } from '../metrics/source';

/** Machines seldom change. While something is amiss, a survey is repeated sooner, and then less and less often. */
const TURNS_BETWEEN_SURVEYS = 20;
/** As for Kafka's metadata, what is older than three polls is unseen. */
const TURNS_BELIEVED = 3;
/** Three turns of the default length. A command has shorter ones, and reads Kafka and the disks' past before it answers. */
const LEAST_BELIEVED_MS = 45_000;

/** Older samples may lie further apart than today's, as after downsampling. This is Prometheus's own lookback. */
const LOOKBACK_SECONDS = 300;

export interface HostsReading {
  factsByBroker: ReadonlyMap<string, readonly BrokerFacts[]>;
  problems: readonly Problem[];
}

/** Whatever a change of calls for a new survey. */
const signatureOf = (brokers: readonly BrokerTarget[]) =>
  JSON.stringify(
    brokers.map(({ name, labels, advertisedHost, logDirs }) => [name, labels.instance, advertisedHost, logDirs]),
  );

/** Reads what node_exporter, cAdvisor and the kubelet show of one cluster's brokers. */
export class HostsReader {
  /** Whether an answer or a failure has come. */
  hasTried = false;
  private surveyed: { layout: Layout; problems: Problem[]; signature: string; atMs: number } | null = null;
  private read: (HostsReading & { atMs: number }) | null = null;
  private failure = 'Their answer is still to come.';
  private isAmiss = false;
  private pauseTurns = 1;
  /** The brokers whose hosts the last answer showed. */
  private seenCount = -1;
  private reading: Promise<boolean> | null = null;

  constructor(
    private readonly cluster: ClusterConfig,
    private readonly settings: HostSettings,
    private readonly query: (query: string) => Promise<Series[]>,
  ) {}

  current(): HostsReading {
    const { read, failure } = this;
    const mostAgeMs = Math.max(this.turnsMs(TURNS_BELIEVED), LEAST_BELIEVED_MS);
    return read && nowMs() - read.atMs <= mostAgeMs
      ? read
      : { factsByBroker: new Map(), problems: [hostsUnread(failure || 'Prometheus is slow to answer.')] };
  }

  /**
   * It never throws, and calls that overlap share one reading. It resolves to whether the answer is news, which the next
   * turn should not wait for. `others` are the nodes that are no brokers.
   */
  refresh(brokers: readonly BrokerTarget[], others: readonly BrokerTarget[]): Promise<boolean> {
    return (this.reading ??= this.fetch(brokers, others)
      .catch((error) => {
        this.failure = messageOf(error);
        return !this.hasTried;
      })
      .finally(() => {
        this.hasTried = true;
        this.reading = null;
      }));
  }

  /** For the volumes that the last survey found. */
  volumesQuestion(): PastQuestion | null {
    const { settings, cluster } = this;
    const layout = this.surveyed?.layout;
    if (!layout) {
      return null;
    }
    const factsOf = (rows: readonly Row[]) => {
      const useOf = useReader(layout, settings, cluster.hardware, rows);
      return new Map([...layout.placements.keys()].map((name) => [name, useOf(name)!.facts]));
    };
    return { queries: useQueries([layout], settings, LOOKBACK_SECONDS, 0, VOLUME_PARTS), factsOf };
  }

  private async fetch(brokers: readonly BrokerTarget[], others: readonly BrokerTarget[]): Promise<boolean> {
    const { settings, cluster } = this;
    const { layout, problems } = await this.surveyIfDue(brokers, others);
    const seconds = trafficSeconds(cluster.watch);
    const queries = useQueries([layout], settings, seconds, cluster.metrics.prometheus?.delaySeconds);
    const useOf = useReader(layout, settings, cluster.hardware, (await Promise.all(queries.map(this.ask))).flat());
    const uses = new Map([...layout.placements.keys()].map((name) => [name, useOf(name)!]));
    const wasAmiss = this.isAmiss;
    this.isAmiss =
      layout.intervalSeconds === undefined ||
      [...layout.placements.values()].some((placement) => isUnmatched(placement) || placement.doubt) ||
      [...uses.values()].some(({ isStale }) => isStale);
    this.pauseTurns = this.isAmiss && !wasAmiss ? 1 : this.pauseTurns;
    const factsByBroker = new Map([...uses].map(([name, { facts }]) => [name, facts]));
    this.read = { factsByBroker, problems: [...problems, ...useProblems(uses)], atMs: nowMs() };
    this.failure = '';
    const seenCount = [...uses.values()].filter(({ facts, isStale }) => facts.length > 0 && !isStale).length;
    const isNews = seenCount > this.seenCount;
    this.seenCount = seenCount;
    return isNews;
  }

  private async surveyIfDue(brokers: readonly BrokerTarget[], others: readonly BrokerTarget[]) {
    const { surveyed, settings } = this;
    const signature = signatureOf(brokers);
    const pauseMs = this.turnsMs((this.isAmiss ? this.pauseTurns : TURNS_BETWEEN_SURVEYS) - 0.5);
    if (surveyed?.signature === signature && nowMs() - surveyed.atMs < pauseMs) {
      return surveyed;
    }
    const layout = layoutOf(brokers, settings, await survey(brokers, settings, this.ask));
    const problems = await this.explain(layout, [...brokers, ...others]);
    this.pauseTurns = Math.min(surveyed ? 2 * this.pauseTurns : 1, TURNS_BETWEEN_SURVEYS);
    return (this.surveyed = { layout, problems, signature, atMs: nowMs() });
  }

  private async explain(layout: Layout, nodes: readonly BrokerTarget[]): Promise<Problem[]> {
    const placements = [...layout.placements.values()];
    const cluster = parseSelector(this.cluster.metrics.prometheus?.selector ?? '').matchers;
    const wanted = { count: 2 * nodes.length + 1, isAnyUnmatched: placements.some(isUnmatched) };
    // They only serve as examples, so a server that finds them too many still shows the brokers' own.
    const strangers = await this.ask(strangersQuery(this.settings, cluster, wanted)).catch(() => []);
    return layoutProblems(layout, strangers, nodes);
  }

  private readonly ask = async (query: string): Promise<Row[]> =>
    (await this.query(query))
      .map(({ metric, value }) => ({ labels: metric, value: Number(value?.[1]) }))
      .filter(({ value }) => Number.isFinite(value));

  private turnsMs(turns: number): number {
    return turns * this.cluster.watch.intervalSeconds * 1000;
  }
}
