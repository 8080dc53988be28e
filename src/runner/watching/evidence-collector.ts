import type { Problem } from '../../core/base/failure';
import { maxBy } from '../../core/base/statistics';
import type { Steps } from '../../core/base/steps';
import { brokerTargetsOf } from '../../core/cluster/evidence/broker-targets';
import type { Evidence } from '../../core/cluster/evidence/evidence';
import { Observer } from '../../core/cluster/evidence/observer';
import type { BrokerReading } from '../../core/cluster/evidence/reading';
import { trafficSeconds, transitMs } from '../../core/cluster/evidence/settings';
import type { ClientRates } from '../../core/metrics/clients';
import { findMovedClock } from '../../core/metrics/moved-clock';
import { isReporting, lastSampleMs } from '../../core/metrics/nodes';
import { latestValue } from '../../core/metrics/sample';
import type { TopicRates } from '../../core/metrics/window';
import { nowMs, wallClockOffsetMs } from '../../system/clock';
import { hostSettingsOf } from '../config/hosts-schema';
import type { ClusterConfig } from '../config/schema';
import { openSource } from '../metrics/open-source';
import type { MetricsSource } from '../metrics/source';
import { isObservedAlike, isSampledAlike } from './config-change';
import { DiskPastReader } from './disk-past-reader';
import { HostsReader } from './hosts-reader';
import { MetadataPoller } from './kafka/metadata-poller';
import { PastBrokersReader } from './past-brokers-reader';
import type { ClusterRecords } from './records';

const STARTING: Problem = { code: 'metrics-pending', message: 'The first metrics have not arrived yet.' };

/** Reads one cluster's metrics, metadata and limit. It judges nothing. */
export class EvidenceCollector {
  readonly source: MetricsSource;
  readonly kafka: MetadataPoller;
  readonly observer: Observer;
  /** How long the latest poll of the metrics took. */
  pollSeconds: number | null = null;
  /** When a run was last seen to load it. */
  lastLoadedMs: number;
  private readonly past: PastBrokersReader;
  private readonly hosts: HostsReader | null;
  private readonly diskPast: DiskPastReader;
  private topicsByBroker: ReadonlyMap<string, Map<string, TopicRates>> | undefined;
  private busiestTopics: Map<string, TopicRates> | undefined;
  private clients: ClientRates[] | undefined;

  private ownsSource = true;

  /** From the cluster's collector under an earlier config, it takes over all that still holds. */
  constructor(
    private readonly cluster: ClusterConfig,
    private readonly records: ClusterRecords,
    predecessor?: EvidenceCollector,
  ) {
    const { windowSeconds, intervalSeconds } = cluster.watch;
    const retention = {
      fineMs: (windowSeconds + 2 * intervalSeconds) * 1000,
      coarseMs: 0,
      // The traffic window reaches a quarter of a sample interval further, and Prometheus may scrape once a minute.
      topicsMs: (trafficSeconds(cluster.watch) + Math.max(intervalSeconds, 15)) * 1000,
    };
    this.source =
      predecessor && isSampledAlike(predecessor.cluster, cluster)
        ? predecessor.handOverSource()
        : openSource(cluster, { retention, allTopics: false, startsOverAfterSleep: true });
    this.lastLoadedMs = predecessor?.lastLoadedMs ?? -Infinity;
    this.past = new PastBrokersReader(this.source);
    const hostSettings = cluster.metrics.prometheus && hostSettingsOf(cluster.metrics.prometheus);
    this.hosts = hostSettings ? new HostsReader(cluster, hostSettings, (query) => this.source.query!(query)) : null;
    this.kafka = new MetadataPoller(cluster);
    this.observer =
      predecessor && isObservedAlike(predecessor.cluster, cluster) ? predecessor.observer : new Observer(cluster);
    this.diskPast = new DiskPastReader(cluster, this.source, this.observer.disks);
  }

  async pollMetrics(): Promise<void> {
    const startMs = nowMs();
    await this.source.poll();
    this.pollSeconds = (nowMs() - startMs) / 1000;
    await Promise.all([this.source.gather?.(), this.past.read()]);
  }

  /** The clients, and the topics where the samples carry none. Partitions need each broker's, and otherwise the cluster's busiest will do. */
  async queryTopics(): Promise<void> {
    const { source, cluster } = this;
    const seconds = trafficSeconds(cluster.watch);
    if (cluster.bootstrap) {
      this.topicsByBroker = await source.topicRatesByBroker?.(seconds).catch(() => undefined);
    } else {
      this.busiestTopics = await source.busiestTopics?.(seconds).catch(() => undefined);
    }
    this.clients = await source.clientRates?.(seconds).catch(() => undefined);
  }

  /** Whether the hosts' series are yet to be asked for, or to answer, for the first time. */
  get awaitsHosts(): boolean {
    return this.hosts !== null && !this.hosts.hasTried;
  }

  /** Reads the hosts of the brokers that the last poll found. It resolves to whether that is worth judging at once. */
  async queryHosts(): Promise<boolean> {
    const { source, cluster, hosts } = this;
    const nodes = hosts && !source.failure() ? source.nodes(nowMs()) : [];
    const targetsOf = (isBroker: boolean) =>
      nodes
        .filter((node) => (node.role === 'broker') === isBroker && isReporting(node, nowMs(), transitMs(cluster)))
        .map(({ name, targets, samples }) => ({
          name,
          labels: maxBy(targets, lastSampleMs)!.labels,
          logBytes: latestValue(samples, 'logBytes') ?? undefined,
        }));
    const metadata = this.kafka.current();
    const brokers = brokerTargetsOf(targetsOf(true), 'code' in metadata ? [] : metadata.brokers, cluster.brokerIds);
    return brokers.length > 0 && hosts!.refresh(brokers, targetsOf(false));
  }

  /** Reads the past of those disks of a judgment's brokers that are new. It resolves to whether there were any. */
  queryDiskPast(brokers: readonly BrokerReading[]): Promise<boolean> {
    return this.diskPast.read(brokers, () => this.hosts?.volumesQuestion() ?? null);
  }

  /** Settles once it is known whether a cluster without a limit had one. */
  recallLimit(): Promise<unknown> {
    return this.records.limitMemory.asking;
  }

  /** What has arrived so far. */
  *collect(): Steps<Omit<Evidence, 'outlook'>> {
    const { source, records, observer } = this;
    records.recall(observer.roster);
    const isLoaded = records.isLoaded();
    this.lastLoadedMs = isLoaded ? nowMs() : Math.max(this.lastLoadedMs, records.lastLoadedMs());
    const nodes = source.nodes(nowMs());
    const hasHeard = this.pollSeconds !== null || nodes.some(({ samples }) => samples.length > 0);
    const metadata = this.kafka.current();
    const hosts = this.hosts?.current();
    const { unusable } = this.cluster;
    const reading = yield* observer.observe({
      nowMs: nowMs(),
      nodes,
      sourceFailure: unusable ? { code: 'bad-config', message: unusable } : hasHeard ? source.failure() : STARTING,
      partial: source.caveat?.(),
      rosterDoubts: [(this.cluster.metrics.prometheus && records.rosterDoubt()) ?? []].flat(),
      past: this.past.latest,
      // Kafka may have fallen silent because a broker has gone, which its last word would deny.
      metadata: 'code' in metadata || metadata.laterFailure ? null : metadata,
      topicsByBroker: this.topicsByBroker,
      busiestTopics: this.busiestTopics,
      clients: this.clients,
      factsByBroker: hosts?.factsByBroker,
      // A finished test's overload would otherwise stay in the window and alert once the silence ends.
      notBeforeMs: isLoaded ? undefined : this.lastLoadedMs,
    });
    const { resolved, failure } = records.limit();
    return {
      reading,
      metadata,
      limit: resolved?.limit ?? null,
      limitSource: resolved?.source ?? null,
      limitFailure: failure,
      isLimitLost: records.limitMemory.isLost(resolved !== null),
      limitOrigin: records.limitMemory.origin,
      isSearching: !resolved && records.isSearching(),
      isLoaded,
      remarks: [
        ...(reading.brokers.some(({ summary }) => summary) ? (hosts?.problems ?? []) : []),
        ...(this.diskPast.problem ? [this.diskPast.problem] : []),
        ...records.takeProblems(),
        ...findMovedClock(wallClockOffsetMs()),
      ],
    };
  }

  close(): void {
    if (this.ownsSource) {
      this.source.close();
    }
    this.kafka.close();
    this.records.limitMemory.close();
  }

  private handOverSource(): MetricsSource {
    this.ownsSource = false;
    return this.source;
  }
}
