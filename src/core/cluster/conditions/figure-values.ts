/** The value of each plain series. Conditions read the same functions, so a rule and the state see the same figures. */
import { boundaryAt } from '../../capacity/boundary';
import { alertingOf, fullestOf, type Ratio } from '../../capacity/ratio';
import { headroomRatio } from '../../capacity/utilization';
import { DISK_PAGE_SECONDS, DISK_WARNING_SECONDS } from '../disks/due';
import { isAway } from '../evidence/reading';
import type { FigureKey } from '../selectors';
import { type BrokerFigures, type ClusterFigures, limitAgeSeconds, messageBytesOf } from './figures';

export type Value = number | boolean | null | undefined;

/** The worst of several losses. The two ratios are the highest of any of them, and null if they are unknown. */
export interface WorstLoss<Outcome = { verdict: 'yes' | 'no' | 'unknown'; lostShownNames: string[]; summary: string }> {
  outcome: Outcome;
  utilization: number | null;
  /** Of any resource. */
  fullest: number | null;
}

export interface LossFigures {
  /** Null with fewer than two brokers, of which nobody expects to lose one. */
  broker: WorstLoss | null;
  /** Null with fewer than two racks. */
  rack: WorstLoss | null;
  /** How many brokers can go together, whichever they are. Null if that is unknown. */
  count: number | null;
  /** The share of the boundary up to which today's mix of traffic can spare a broker, if that is under the headroom line. */
  oneBrokerRatio: number | null;
}

/** The conditions that forbid any loss are read before the losses are tried. */
export type Figures = ClusterFigures & { losses?: LossFigures };

const inSeconds = (ms: number | null | undefined) => (typeof ms === 'number' ? ms / 1000 : null);
const largest = (ratios: readonly Ratio[] | undefined, counts: (ratio: Ratio) => boolean) =>
  fullestOf(ratios?.filter(counts) ?? [])?.value;
const isFirm = ({ soft }: Ratio) => soft.length === 0;
const isSoft = ({ soft }: Ratio) => soft.length > 0;

/** The ratios behind each part of the series of a broker's resources. */
export const RATIO_VIEWS = {
  brokerPagingRatio: (ratio: Ratio) => alertingOf(ratio) === 'page',
  brokerWarningRatio: (ratio: Ratio) => alertingOf(ratio) === 'warn',
  brokerSharedRatio: (ratio: Ratio) => alertingOf(ratio) !== 'own',
  brokerOwnRatio: (ratio: Ratio) => alertingOf(ratio) === 'own',
};

const viewOf = (view: keyof typeof RATIO_VIEWS) => (broker: BrokerFigures) => largest(broker.ratios, RATIO_VIEWS[view]);

export const BROKER_FIGURES = {
  brokerMessages: ({ summary }) => summary?.messagesPerSecond,
  brokerBytes: ({ summary }) => summary?.bytesPerSecond,
  brokerUtilization: ({ utilization }) => utilization?.binding.value,
  brokerFirmUtilization: ({ utilization }) => largest(utilization?.ratios, isFirm),
  brokerSoftUtilization: ({ utilization }) => largest(utilization?.ratios, isSoft),
  brokerHandlerIdle: ({ summary }) => summary?.handlerIdleRatio,
  brokerIsrShrunk: ({ summary }) => summary?.isrShrunkShare,
  brokerUnderReplicated: ({ summary }) => summary?.underReplicatedPartitions,
  brokerUnderMinIsr: ({ summary }) => summary?.underMinIsrPartitions,
  brokerProduceP99: ({ summary }) => inSeconds(summary?.produceP99Ms),
  brokerProduceP99Threshold: ({ slowProduceMs }) => inSeconds(slowProduceMs),
  brokerPagingRatio: viewOf('brokerPagingRatio'),
  brokerWarningRatio: viewOf('brokerWarningRatio'),
  brokerSharedRatio: viewOf('brokerSharedRatio'),
  brokerOwnRatio: viewOf('brokerOwnRatio'),
} satisfies Partial<Record<FigureKey, (broker: BrokerFigures) => Value>>;

function boundaryOf({ limit, traffic }: Figures, unit: 'messagesPerSecond' | 'bytesPerSecond', share = 1) {
  const messageBytes = messageBytesOf(traffic);
  return limit && messageBytes ? boundaryAt(limit.points, messageBytes)[unit] * share : null;
}

const lineOf = ({ settings }: Figures) => headroomRatio(settings.thresholds);

/** While a running broker's traffic is unseen, a loss may be worse than it looks. Only bad news is then a figure. */
export const seesAllTraffic = ({ evaluation }: Figures) =>
  evaluation.model.brokers.every(({ load }) => load.most.bytesIn !== undefined);

const afterLoss = (scenario: 'broker' | 'rack', figure: 'utilization' | 'fullest') => (figures: Figures) => {
  const ratio = figures.losses?.[scenario]?.[figure] ?? null;
  return seesAllTraffic(figures) || (ratio ?? 0) > figures.settings.thresholds.nearLimitRatio ? ratio : null;
};

/** While a broker is away the cluster is degraded, and of course cannot spare another. A restart must raise no alert. */
const lossRefused = (scenario: 'broker' | 'rack') => (figures: Figures) => {
  const verdict = figures.losses?.[scenario]?.outcome.verdict;
  const isKnown = verdict === 'no' || (verdict !== undefined && seesAllTraffic(figures));
  return isKnown ? verdict === 'no' && !figures.brokers.some(isAway) : null;
};

/** Soonest first. They are no figures of `brokers`, since Kafka tells of a disk whether or not its metrics are known. */
export const fillingDisks = ({ disks }: Figures, view: 'firmDiskFull' | 'anyDiskFull') =>
  disks.filter(({ outcome, isFirm }) => outcome === 'fills' && (isFirm || view === 'anyDiskFull'));

export const CLUSTER_FIGURES = {
  window: ({ windowSeconds }) => windowSeconds,
  observed: ({ observedSeconds }) => observedSeconds,
  loadTestRunning: ({ isLoaded }) => isLoaded,
  messages: ({ traffic }) => traffic?.messagesPerSecond,
  bytes: ({ traffic }) => traffic?.bytesPerSecond,
  bytesOut: ({ traffic }) => traffic?.bytesOutPerSecond,
  batches: ({ traffic }) => traffic?.batchesPerSecond,
  messageSize: ({ traffic }) => messageBytesOf(traffic),
  boundaryMessages: (figures) => boundaryOf(figures, 'messagesPerSecond'),
  boundaryBytes: (figures) => boundaryOf(figures, 'bytesPerSecond'),
  headroomLineMessages: (figures) => boundaryOf(figures, 'messagesPerSecond', lineOf(figures)),
  headroomLineBytes: (figures) => boundaryOf(figures, 'bytesPerSecond', lineOf(figures)),
  utilization: ({ utilization }) => utilization?.binding.value,
  firmUtilization: ({ utilization }) => largest(utilization?.ratios, isFirm),
  softUtilization: ({ utilization }) => largest(utilization?.ratios, isSoft),
  isrShrunk: ({ isrShrunkShare }) => isrShrunkShare,
  underMinIsr: ({ underMinIsrPartitions }) => underMinIsrPartitions,
  offlinePartitions: ({ offlinePartitions }) => offlinePartitions,
  controllerMissing: ({ lacksController }) => lacksController,
  recoveringNodes: ({ recovering }) => recovering.length,
  firmDiskFull: (figures) => fillingDisks(figures, 'firmDiskFull')[0]?.secondsToFull,
  anyDiskFull: (figures) => fillingDisks(figures, 'anyDiskFull')[0]?.secondsToFull,

  utilizationAfterLoss: afterLoss('broker', 'utilization'),
  fullestAfterLoss: afterLoss('broker', 'fullest'),
  brokerLossRefused: lossRefused('broker'),
  fullestAfterRackLoss: afterLoss('rack', 'fullest'),
  rackLossRefused: lossRefused('rack'),
  brokersItCanLose: ({ losses }) => losses?.count,
  oneBrokerLine: ({ losses }) => losses?.oneBrokerRatio,

  headroomLineThreshold: lineOf,
  nearLimitThreshold: ({ settings }) => settings.thresholds.nearLimitRatio,
  handlerIdleThreshold: ({ settings }) => settings.thresholds.handlerIdleRatio,
  handlerIdleWarningThreshold: ({ settings: { thresholds } }) =>
    Math.max(thresholds.handlerIdleWarningRatio, thresholds.handlerIdleRatio),
  isrShrunkThreshold: ({ settings }) => settings.thresholds.isrShrunkShare,
  diskPageThreshold: () => DISK_PAGE_SECONDS,
  diskWarningThreshold: () => DISK_WARNING_SECONDS,
  limitPresent: ({ limit }) => limit !== null,
  pendingLimits: ({ limit }) => limit && (limit.pending?.length ?? 0),
  limitLost: ({ isLimitLost = false }) => isLimitLost,
  limitAge: limitAgeSeconds,
  limitAgeThreshold: ({ settings }) => settings.watch.maxLimitAgeSeconds,
  forecastCrossing: ({ outlook }) => outlook?.likelySeconds,
  forecastEarliest: ({ outlook }) => outlook?.earliestSeconds,
  forecastLatest: ({ outlook }) => outlook?.latestSeconds,
  forecastThreshold: ({ outlook }) => outlook?.warningSeconds,
} satisfies Partial<Record<FigureKey, (figures: Figures) => Value>>;
