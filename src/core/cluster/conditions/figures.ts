/** The evidence held against the limit: every figure that a condition, a series or a screen reads. Null is unknown. */
import { maxBy, sum } from '../../base/statistics';
import { countedBytesOf, nearestPoint } from '../../capacity/boundary';
import type { BrokerResources } from '../../capacity/broker-resources';
import { LEAST_P99_MS, type Limit, type Traffic } from '../../capacity/limit';
import type { Ratio, Utilization } from '../../capacity/ratio';
import { RESOURCE_NAMES, type ResourceName } from '../../capacity/resources';
import { ratiosOf, trafficOfLoad, utilizationIn } from '../../capacity/utilization';
import { DISK_PAGE_SECONDS, DISK_WARNING_SECONDS } from '../disks/due';
import type { Evidence } from '../evidence/evidence';
import type { BrokerReading, ClusterReading } from '../evidence/reading';
import { type ClusterMetadata, knownQuorumOf, type PartitionMetadata, quorumProblemOf } from '../metadata';
import { meanLoad, resourcesOfReading } from '../model/build';
import type { Evaluation, Unavailable } from '../model/evaluate';
import { pairBrokers } from '../model/match-brokers';
import { type Broker, type ClusterModel, nameOf } from '../model/model';
import type { Storage } from '../recovery/storage';
import { mayGoOffline, type WatchSettings } from '../evidence/settings';
import { rankUses, type Use } from './binding';

export interface BrokerFigures extends BrokerReading, BrokerResources {
  traffic: Traffic | null;
  /** One for each resource that can be seen. */
  ratios: Ratio[];
  utilization: Utilization | null;
  /** The Produce p99 over which it is slow, from the point nearest to its message size. */
  slowProduceMs: number | null;
  /** The same by the strictest of the pending limits. */
  pendingSlowProduceMs: number | null;
}

export interface ClusterFigures extends ClusterReading, Omit<Evidence, 'reading' | 'remarks'>, Storage {
  settings: WatchSettings;
  evaluation: Evaluation;
  brokers: BrokerFigures[];
  /** The mean of the brokers that report. */
  traffic: Traffic | null;
  utilization: Utilization | null;
  /** The ratio of the fullest broker, for each resource that can be seen. */
  fullest: Partial<Record<ResourceName, number>>;
  /** Each resource that can be seen, on its worst broker. The first binds. */
  uses: Use[];
  /** These two are the higher of the gauges' count and the metadata's, without the topics that may go offline. */
  underMinIsrPartitions: number | null;
  offlinePartitions: number | null;
  lacksController: boolean | null;
}

export const metadataOf = ({ metadata }: Pick<Evidence, 'metadata'>): ClusterMetadata | null =>
  'code' in metadata ? null : metadata;

/** Traffic without messages has no size. */
export function messageBytesOf(traffic: Traffic | null): number | null {
  return traffic && traffic.messagesPerSecond > 0 && traffic.bytesPerSecond > 0 ? countedBytesOf(traffic) : null;
}

/** What may be stored of the ratios. A share of an estimate would later pass for one of a limit. */
export function lastingRatios({
  limit,
  fullest,
}: Pick<ClusterFigures, 'limit' | 'fullest'>): ClusterFigures['fullest'] {
  const { boundary, ...ofBrokers } = fullest;
  return limit ? fullest : ofBrokers;
}

export function limitAgeSeconds({ limit, atMs }: Pick<ClusterFigures, 'limit' | 'atMs'>): number | null {
  return limit?.measuredAt ? Math.max(0, (atMs - Date.parse(limit.measuredAt)) / 1000) : null;
}

/** Whether its use comes from Kafka's API, and so is that of the broker with this id. */
function isByKafka({ kind }: Ratio, { summary, facts = [] }: BrokerReading, { ofKafka = {} }: Broker): boolean {
  if (kind === 'disk-space') {
    const hostShowsVolumes = facts.some(({ volumes }) => volumes?.length);
    return Boolean(ofKafka.volumes?.length) || (!hostShowsVolumes && ofKafka.logBytes !== undefined);
  }
  return kind === 'partitions' && (summary?.read('replicaCount') ?? null) === null;
}

function brokerFigures(
  broker: BrokerReading,
  { limit, estimate, thresholds, hardware }: ClusterModel,
  paired: Broker | undefined,
): BrokerFigures {
  const { load, capacities, volumes } = resourcesOfReading(broker, hardware, paired?.ofKafka);
  const traffic = trafficOfLoad(load);
  const ratios = ratiosOf(load, { limit, estimate, thresholds, capacities }).map((ratio) =>
    paired && paired.metrics.length > 1 && isByKafka(ratio, broker, paired)
      ? { ...ratio, broker: nameOf(paired) }
      : ratio,
  );
  const messageBytes = messageBytesOf(traffic);
  const slowMsBy = (limits: Limit[]) => {
    const p99sMs = limits.flatMap(({ points }) =>
      messageBytes ? (nearestPoint(points, messageBytes).produceP99Ms ?? []) : [],
    );
    return p99sMs.length > 0 ? Math.max(Math.min(...p99sMs), LEAST_P99_MS) * thresholds.slowProduceFactor : null;
  };
  return {
    ...{ ...broker, load, capacities, volumes, traffic, ratios, utilization: utilizationIn(ratios) },
    slowProduceMs: slowMsBy(limit ? [limit] : []),
    pendingSlowProduceMs: slowMsBy(limit?.pending?.map((pending) => pending.limit) ?? []),
  };
}

function countUnavailable(
  kind: keyof Unavailable,
  gauge: number | null,
  evaluation: Evaluation,
  settings: WatchSettings,
) {
  const listed = evaluation.unavailable?.[kind];
  if (!listed) {
    return gauge;
  }
  const { all } = evaluation.model.partitions!;
  const isExcused = ({ topic }: PartitionMetadata) => mayGoOffline(settings, topic);
  const excused = listed.filter((index) => isExcused(all[index]!)).length;
  // Before Kafka 3.7, the gauge also counts a partition that has fewer replicas than its minimum.
  const isShort = ({ leader, isr, minIsr }: PartitionMetadata) => leader >= 0 && isr.length < (minIsr ?? 0);
  const inGauge = kind === 'underMinIsr' && gauge ? all.filter(isShort).filter(isExcused).length : excused;
  return Math.max((gauge ?? 0) - inGauge, listed.length - excused);
}

function lacksController(reading: ClusterReading, metadata: ClusterMetadata | null) {
  const { hasActiveController, inactiveControllers, inactiveVoters, brokers } = reading;
  // Brokers pass the question on to the active controller, and wait for as long as there is none.
  if (quorumProblemOf(metadata)?.code === 'quorum-silent' && !hasActiveController) {
    return true;
  }
  const quorum = knownQuorumOf(metadata);
  // The gauges speak against Kafka's own word only if every controller has one. Under KRaft, a broker's says nothing.
  const isKraft = metadata !== null && metadata.quorum !== 'not-offered';
  const isEveryGauge =
    !brokers.some(({ presence }) => presence === 'metrics-missing') &&
    (isKraft ? inactiveVoters : inactiveControllers) >= (quorum?.voters.length ?? 1);
  return isEveryGauge || (quorum && quorum.leader < 0);
}

/** Marks the ratio of the disk that the conditions on filling name. `disks` has the soonest first. */
function withFilling(brokers: BrokerFigures[], { disks }: Storage): BrokerFigures[] {
  const paging = disks.find(({ isFirm, secondsToFull }) => isFirm && (secondsToFull ?? Infinity) < DISK_PAGE_SECONDS);
  const disk = paging ?? disks.find(({ secondsToFull }) => (secondsToFull ?? Infinity) < DISK_WARNING_SECONDS);
  const mark =
    (name: string) =>
    (ratio: Ratio): Ratio =>
      ratio.kind === 'disk-space' && (ratio.broker ?? name) === disk?.broker
        ? { ...ratio, fullWithin: paging ? 'hours' : 'days' }
        : ratio;
  return disk ? brokers.map((broker) => ({ ...broker, ratios: broker.ratios.map(mark(broker.name)) })) : brokers;
}

export function figuresOf(
  { reading, remarks, ...evidence }: Evidence,
  evaluation: Evaluation,
  storage: Storage,
  settings: WatchSettings,
): ClusterFigures {
  const { limit } = evidence;
  const pairs = pairBrokers(evaluation.model.brokers);
  const brokers = withFilling(
    reading.brokers.map((broker) => brokerFigures(broker, evaluation.model, pairs.get(broker.name))),
    storage,
  );
  const mean = meanLoad(reading.brokers);
  const ratios = brokers.flatMap((broker) => broker.ratios);
  const fullestOf = (name: ResourceName) =>
    maxBy(
      ratios.filter(({ kind }) => kind === name),
      ({ value }) => value,
    ) ?? [];
  const underMinIsr = brokers.flatMap(({ summary }) => summary?.underMinIsrPartitions ?? []);
  return {
    ...reading,
    ...evidence,
    ...storage,
    settings,
    evaluation,
    brokers,
    traffic: trafficOfLoad(mean),
    utilization: utilizationIn(ratiosOf(mean, { limit, estimate: evaluation.model.estimate })),
    fullest: Object.fromEntries(RESOURCE_NAMES.flatMap(fullestOf).map(({ kind, value }) => [kind, value])),
    uses: rankUses(brokers, settings.thresholds),
    underMinIsrPartitions: countUnavailable(
      'underMinIsr',
      underMinIsr.length > 0 ? sum(underMinIsr) : null,
      evaluation,
      settings,
    ),
    offlinePartitions: countUnavailable('offline', reading.offlinePartitions, evaluation, settings),
    lacksController: lacksController(reading, metadataOf(evidence)),
  };
}
