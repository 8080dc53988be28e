import type { Problem } from '../../base/failure';
import type { BrokerFacts } from '../../capacity/hardware';
import { trialGaps } from '../../metrics/blind-spots';
import type { ClientRates } from '../../metrics/clients';
import { findMixedClusters } from '../../metrics/mixed-clusters';
import { byName, isReporting, type KafkaNode, lastSampleMs } from '../../metrics/nodes';
import type { PastBrokers } from '../../metrics/past-brokers';
import { latestValue, sharedKafkaVersion, worstRecentValue } from '../../metrics/sample';
import { staleAfterMs, typicalIntervalMs } from '../../metrics/scrape-interval';
import { summarizing } from '../../metrics/summarize';
import { maxBy, minBy, sumIfKnown } from '../../base/statistics';
import { formatSeconds } from '../../base/units';
import { listNames } from '../../base/words';
import type { Steps } from '../../base/steps';
import type { TopicRates } from '../../metrics/window';
import { type ClusterMetadata, knownQuorumOf } from '../metadata';
import { type Absences, absencesByMetadata, absencesByMetrics } from './absences';
import { readControllers } from './controllers';
import { DiskPasts } from './disk-pasts';
import { Outages } from './outages';
import type { BrokerReading, ClusterReading } from './reading';
import { sumRates, sumTopics, withinTotal } from './topics';
import { Roster, type Silent } from './roster';
import { trafficSeconds, transitMs, type WatchSettings } from './settings';

/** The value of BrokerState while a node recovers its logs. */
const LOG_RECOVERY = 2;

/** Controllers that were taken out of the metrics on purpose are missed for this long. */
const CONTROLLER_MEMORY_MS = 24 * 3_600_000;

const NO_ABSENCES: Absences = { down: [], missing: [], retired: [], explainsShrink: false };

export interface WatchInput {
  nowMs: number;
  nodes: readonly KafkaNode[];
  /** Why the source as a whole gave nothing. */
  sourceFailure: Problem | null;
  /** Why it may have given only a part. */
  partial?: Problem | null;
  /** Why a broker may be absent without anyone missing it. With `expectedBrokers` it would be missed all the same. */
  rosterDoubts?: Problem[];
  /** The brokers in the source's history, or why they are not known. Undefined if it keeps none. */
  past?: PastBrokers | Problem;
  /** Null if Kafka was not asked or did not answer. */
  metadata: ClusterMetadata | null;
  /** Where the samples carry no topics: each broker's rates, or else those of the cluster's busiest. */
  topicsByBroker?: ReadonlyMap<string, Map<string, TopicRates>>;
  busiestTopics?: Map<string, TopicRates>;
  clients?: readonly ClientRates[];
  /** What other series than their own show of the brokers, by the names of their metrics. */
  factsByBroker?: ReadonlyMap<string, readonly BrokerFacts[]>;
  /** What came before this, a load test, is not judged. */
  notBeforeMs?: number;
}

/** Turns one cluster's samples into readings, time after time. It remembers which brokers there are and who was away. */
export class Observer {
  readonly roster: Roster;
  readonly disks = new DiskPasts();
  private readonly outages = new Outages();
  private outOfSync = { replicas: 0, sinceMs: Infinity };
  private copiesPerByte: number | null = null;
  private controllerSeenMs = -Infinity;
  /** When no partition was last under-replicated. */
  private inSyncAtMs = -Infinity;
  /** The brokers that only Kafka's last answer knew to be down, and how many reported then. */
  private unregistered = { silent: [] as Silent[], liveCount: 0 };

  constructor(private readonly settings: WatchSettings) {
    this.roster = new Roster(settings);
  }

  *observe(evidence: WatchInput): Steps<ClusterReading> {
    const { nowMs, nodes, sourceFailure, past, metadata, notBeforeMs = -Infinity } = evidence;
    const { watch, combined, metrics } = this.settings;
    const reporting = sourceFailure ? [] : nodes.filter((node) => isReporting(node, nowMs, transitMs(this.settings)));
    const mixed = findMixedClusters(reporting, metrics.prometheus?.clusterLabels ?? []);
    if (!mixed) {
      if (past && 'stints' in past) {
        this.roster.learn(past);
        this.inSyncAtMs = Math.max(this.inSyncAtMs, past.inSyncAtMs);
      }
      this.roster.note(nodes, nowMs);
    }
    const live = mixed ? [] : reporting.filter(({ role, name }) => role === 'broker' && !this.roster.isReplaced(name));

    const newest = maxBy(
      nodes.filter(({ role }) => role === 'broker'),
      lastSampleMs,
    );
    const dataAtMs = newest ? lastSampleMs(newest) : null;
    const intervalMs = Math.max(watch.intervalSeconds * 1000, typicalIntervalMs(newest?.samples ?? []) ?? 0);
    const isShrunk = live.some(({ samples }) => worstRecentValue(samples, 'underReplicatedPartitions'));
    const { down, missing, explainsShrink } = mixed ? NO_ABSENCES : this.findAbsences(evidence, live, isShrunk);
    this.outages.update({
      nowMs,
      intervalMs,
      live,
      down,
      explainsShrink,
      successions: this.roster.successions,
      isShrunk,
      metadata,
      copiesPerByte: this.copiesPerByte,
    });

    // Counted back from the newest sample, so that a source that lags still fills the window.
    const endMs = dataAtMs ?? nowMs;
    const windowMs = Math.max(watch.windowSeconds * 1000, 3 * intervalMs);
    const fromMs = Math.min(Math.max(endMs - windowMs - intervalMs / 4, notBeforeMs), endMs - 2.5 * intervalMs);
    const window = yield* summarizing(
      live,
      { fromMs, toMs: Math.max(nowMs, endMs) },
      {
        combined,
        allowSmoothed: true,
        trafficFromMs: endMs - trafficSeconds(watch) * 1000 - intervalMs / 4,
        excused: this.outages.excused(),
      },
    );
    this.outages.forget(fromMs, (name) => this.roster.sightings.has(name));

    const total = (measure: 'bytesIn' | 'replicationBytesOut') =>
      sumIfKnown(window.brokers.map(({ read }) => read(measure))) ?? NaN;
    this.copiesPerByte =
      total('bytesIn') > 0 && total('replicationBytesOut') >= 0
        ? total('replicationBytesOut') / total('bytesIn')
        : null;

    const summaries = new Map(
      window.brokers.map((summary) => {
        const topics = evidence.topicsByBroker?.get(summary.name) ?? summary.topics;
        return [summary.name, { ...summary, topics: topics && withinTotal(topics, summary) }];
      }),
    );
    const brokers: BrokerReading[] = [
      ...live.map(({ name }): BrokerReading => {
        const presence = isShrunk && this.outages.isCatchingUp(name) ? 'catching-up' : 'up';
        return { name, presence, summary: summaries.get(name) ?? null, facts: evidence.factsByBroker?.get(name) };
      }),
      ...down.map((name): BrokerReading => ({ name, presence: 'down', summary: null })),
      ...missing.map((name): BrokerReading => ({ name, presence: 'metrics-missing', summary: null })),
    ];
    const firstMs = minBy(live, ({ samples }) => samples[0]?.atMs ?? endMs)?.samples[0]?.atMs ?? endMs;
    // Kafka's metadata knows every broker that matters, so with it the history is not needed.
    const unread = past && 'code' in past && !metadata && !this.roster.hasSeenAll(nowMs) ? [past] : [];
    const rosterDoubts = [...(evidence.rosterDoubts ?? []), ...unread];
    const isCounted = this.settings.expectedBrokers !== undefined;
    const [grave, harmless]: [Problem[], Problem[]] = isCounted ? [[], rosterDoubts] : [rosterDoubts, []];
    if (evidence.partial) {
      // What a broker seems not to export may be what the answer lacks.
      const isAllThere = isCounted && missing.length === 0 && trialGaps(window.brokers).length === 0;
      (isAllThere ? harmless : grave).unshift(evidence.partial);
    }
    const wholesale = sourceFailure ?? mixed;
    const controllers = readControllers(mixed ? [] : nodes, mixed ? [] : reporting);
    const ofControllers = this.missControllers(controllers, evidence);
    return {
      atMs: nowMs,
      dataAtMs,
      staleAfterMs: staleAfterMs(newest?.samples ?? [], transitMs(this.settings)),
      windowSeconds: windowMs / 1000,
      observedSeconds: Math.min(windowMs, endMs - Math.max(fromMs, firstMs)) / 1000,
      brokers: brokers.sort(byName),
      topics: evidence.busiestTopics
        ? withinTotal(evidence.busiestTopics, sumRates(window.brokers))
        : yield* sumTopics(brokers),
      clients: evidence.clients?.filter(({ broker }) => summaries.has(broker)),
      kafkaVersion: sharedKafkaVersion(live),
      isrShrunkShare: window.isrShrunkShare,
      ...controllers,
      recovering: reporting
        .filter(({ samples }) => latestValue(samples, 'brokerState') === LOG_RECOVERY)
        .map(({ name }) => name),
      areOutOfSyncByDesign: this.areOutOfSyncByDesign(metadata, live),
      diskTrends: yield* this.disks.note({ brokers, dataAtMs, atMs: nowMs }, metadata),
      failures: wholesale
        ? [wholesale]
        : [...grave, ...explainSilence(evidence, missing, brokers.length), ...ofControllers],
      remarks: sourceFailure
        ? []
        : [
            ...harmless,
            ...otherFailures(nodes, [...down, ...missing, ...this.roster.successions.map(({ from }) => from)]),
          ],
    };
  }

  private findAbsences(
    { nowMs, nodes, past, metadata, partial }: WatchInput,
    live: readonly KafkaNode[],
    isShrunk: boolean,
  ): Absences {
    const { roster } = this;
    const gauges = live.map(({ samples }) => latestValue(samples, 'underReplicatedPartitions'));
    if (!isShrunk && live.length > 0 && gauges.every((count) => count === 0)) {
      this.inSyncAtMs = Math.max(this.inSyncAtMs, Math.min(...live.map(lastSampleMs)));
    }
    const silent = roster.silent(nodes, live);
    // A failed poll of Kafka does not bring a broker back.
    if (!isShrunk || live.length > this.unregistered.liveCount) {
      this.unregistered.silent = [];
    }
    const isNamed = (name: string) => silent.some((one) => one.name === name);
    const absences = metadata
      ? absencesByMetadata(silent, metadata, { live, isShrunk }, this.settings.brokerIds)
      : absencesByMetrics([...silent, ...this.unregistered.silent.filter(({ name }) => !isNamed(name))], {
          isShrunk,
          inSyncAtMs: this.inSyncAtMs,
          // The history knows a broker by this gauge.
          knowsPast:
            roster.hasSeenAll(nowMs) ||
            (past !== undefined && 'stints' in past && gauges.some((count) => count !== null)),
          seemsRetired: (name) => roster.seemsRetired(name),
          answers: (name) => nodes.some((node) => node.name === name && node.failure?.code === 'no-kafka-metrics'),
          mayBeLeftOut: (name) => !!partial && !nodes.some((node) => node.name === name && node.failure),
        });
    if (metadata) {
      const unnamed = absences.down.filter((name) => !isNamed(name));
      const asSilent = (name: string): Silent => ({ name, basis: 'seen', seenAtMs: nowMs });
      this.unregistered = { silent: unnamed.map(asSilent), liveCount: live.length };
    }
    absences.retired.forEach((name) => roster.retire(name));
    return absences;
  }

  /** Controllers that all fall silent may be dead, unless Kafka itself answers for them. */
  private missControllers(seen: ReturnType<typeof readControllers>, { nowMs, metadata }: WatchInput): Problem[] {
    const isSeen = seen.hasActiveController || seen.inactiveControllers > 0;
    this.controllerSeenMs = isSeen ? nowMs : this.controllerSeenMs;
    const isAnswered = knownQuorumOf(metadata) !== null;
    const message = 'No controller reports any more, so it is not known whether leaders can be elected.';
    return !isSeen && !isAnswered && nowMs - this.controllerSeenMs < CONTROLLER_MEMORY_MS
      ? [{ code: 'controllers-silent', message }]
      : [];
  }

  /** A leader counts a follower that lags, and not an observer. Its gauge tells only if it is newer than the metadata. */
  private areOutOfSyncByDesign(metadata: ClusterMetadata | null, live: readonly KafkaNode[]): boolean {
    if (!metadata) {
      return false;
    }
    const replicas = metadata.partitions.reduce((count, { replicas, isr }) => count + replicas.length - isr.length, 0);
    this.outOfSync = { replicas, sinceMs: replicas > this.outOfSync.replicas ? metadata.atMs : this.outOfSync.sinceMs };
    const deniesIt = (node: KafkaNode) =>
      lastSampleMs(node) > this.outOfSync.sinceMs && node.samples.at(-1)?.values.underReplicatedPartitions === 0;
    return replicas > 0 && live.length >= metadata.brokers.length && live.every(deniesIt);
  }
}

/** The first of like problems stands for the rest, so that a hundred failing exporters make one message. */
function condense(failures: ReadonlyArray<Problem & { name: string }>): Problem[] {
  return [...new Set(failures.map(({ code }) => code))].map((code) => {
    const [first, ...others] = failures.filter((failure) => failure.code === code);
    const rest = others.length > 0 ? ` The same goes for ${listNames(others.map(({ name }) => name))}.` : '';
    return { code, message: `${first?.message}${rest}` };
  });
}

function explainSilence({ nodes, nowMs }: WatchInput, silent: readonly string[], brokerCount: number): Problem[] {
  if (brokerCount === 0) {
    return [{ code: 'no-brokers', message: 'None of the nodes that report is a broker: they look like controllers.' }];
  }
  const named = new Map(nodes.map((node) => [node.name, node]));
  const explain = (name: string): Problem => {
    const node = named.get(name);
    if (node?.failure) {
      return node.failure;
    }
    return node?.role === 'broker'
      ? {
          code: 'metrics-old',
          message: `The newest metrics of ${name} are ${formatSeconds((nowMs - lastSampleMs(node)) / 1000)} old.`,
        }
      : {
          code: 'broker-metrics-missing',
          message: `There are no metrics of ${name}. If it is no longer a broker, update the exporters or expectedBrokers.`,
        };
  };
  return condense(silent.map((name) => ({ name, ...explain(name) })));
}

function otherFailures(nodes: readonly KafkaNode[], accountedFor: readonly string[]): Problem[] {
  const brokers = new Set(accountedFor);
  return condense(nodes.flatMap(({ name, failure }) => (failure && !brokers.has(name) ? { name, ...failure } : [])));
}
