/** Each condition stands here once. It sets the state, becomes its alert's rule, and fills its row on the Alerts page. */
import type { Code } from '../../base/codes/catalog';
import { groupBy, maxBy } from '../../base/statistics';
import { formatCount, formatPercentAgainst, formatSeconds, formatSetSeconds, formatThreshold } from '../../base/units';
import { counted, listNames } from '../../base/words';
import { CONGESTION } from '../../capacity/congestion';
import { doubtsOf, type Ratio } from '../../capacity/ratio';
import { RESOURCES, type ResourceName } from '../../capacity/resources';
import { asSentence, describeUse, spokenName } from '../../capacity/use-words';
import { describePending } from '../../capacity/words';
import { rankUses, type Use } from './binding';
import { describeDisk } from '../disks/words';
import { type Comparison, type ComparisonReading, readComparison } from './comparison';
import { CLUSTER_FIGURES, type Figures, fillingDisks, RATIO_VIEWS, type WorstLoss } from './figure-values';
import type { State, StateProblem } from './states';

/** A reading that holds. Only one with `orWhile` can lack its figure. */
type Met = Omit<ComparisonReading, 'value' | 'threshold'> & { value: number; threshold: number };

export interface Condition extends Comparison {
  /** Null if it only raises an alert, and is no problem of the cluster's present. */
  code: Code | null;
  /** Null leaves the state alone. */
  state: State | null;
  /** While it holds, no broker can go: for this reason. */
  forbidsLoss?: 'load' | 'availability';
  /** A condition that says the same and more, and is told in its place. */
  givesWayTo?: readonly Code[];
  /** The resource that it is about, where that is always the same. */
  resource?: ResourceName;
  /** `uses` are the resources that it holds for, worst first, where its figure is any resource's ratio. */
  describe(met: Met, figures: Figures, uses: readonly Use[]): string;
}

function describePast(thresholdName: string): Condition['describe'] {
  return ({ threshold }, _, [worst]) => {
    const doubts = doubtsOf(worst!);
    // Nobody needs a threshold to see that more than all of something is too much.
    const past = worst!.value > 1 ? '' : `, past the ${formatThreshold(threshold)} ${thresholdName}`;
    return asSentence(`${describeUse(worst!, threshold)}${past}${doubts && `, though ${doubts}`}.`);
  };
}

const nearLimit = (figure: keyof typeof RATIO_VIEWS, code: Code) =>
  ({
    code,
    state: 'near-limit',
    figure,
    is: 'over',
    threshold: 'nearLimitThreshold',
    unit: 'ratio',
    describe: describePast('threshold'),
  }) as const;

const overLine = (figure: keyof typeof RATIO_VIEWS) =>
  ({
    code: 'over-headroom-line',
    state: 'low-headroom',
    givesWayTo: ['near-limit', 'near-soft-limit', 'handlers-busy'],
    figure,
    is: 'over',
    threshold: 'headroomLineThreshold',
    unit: 'ratio',
    describe: describePast('headroom line'),
  }) as const;

const slowProduce = (whileOverLine: 'brokerFirmUtilization' | 'brokerSoftUtilization') =>
  ({
    code: 'slow-produce',
    state: 'near-limit',
    forbidsLoss: 'load',
    whileOverLine,
    figure: 'brokerProduceP99',
    is: 'over',
    threshold: 'brokerProduceP99Threshold',
    unit: 'seconds',
    describe: ({ broker, value, threshold }: Met) =>
      asSentence(
        `${spokenName(broker!.name)} is over the headroom line, and its Produce p99 is ${formatCount(value * 1000)} ms (threshold: ${formatCount(threshold * 1000)} ms).`,
      ),
  }) as const;

const congestion = (code: keyof typeof CONGESTION) =>
  ({
    code,
    state: 'congested',
    forbidsLoss: 'load',
    is: CONGESTION[code].is,
    unit: 'ratio',
    describe: ({ broker, value, threshold }: Met) =>
      CONGESTION[code].describe(broker ? spokenName(broker.name) : undefined, value, threshold),
  }) as const;

function diskFull(figure: 'firmDiskFull' | 'anyDiskFull', threshold: 'diskPageThreshold' | 'diskWarningThreshold') {
  const disksOf = (figures: Figures) =>
    fillingDisks(figures, figure).filter(({ secondsToFull }) => secondsToFull! < CLUSTER_FIGURES[threshold]());
  return {
    figure,
    is: 'under',
    threshold,
    unit: 'seconds',
    resource: 'disk-space',
    culprits(figures: Figures) {
      const names = [...new Set(disksOf(figures).map(({ broker }) => broker))];
      const areAllKnown = figures.disks.length > 0 && figures.disks.every(({ outcome }) => outcome !== 'unknown');
      return names.length > 0 || areAllKnown ? names : null;
    },
    describe: (_: Met, figures: Figures) => describeDisk(disksOf(figures)[0]!),
  } as const;
}

const ANY = { is: 'over', threshold: 0, unit: 'count', state: 'degraded', forbidsLoss: 'availability' } as const;

const partitionsAre = (count: number) => `${counted(count, 'partition')} ${count > 1 ? 'are' : 'is'}`;

function describeLoss({ verdict, lostShownNames, summary }: WorstLoss['outcome'], what = ''): string {
  return `It ${verdict === 'no' ? 'cannot' : 'may not be able to'} lose ${what}${listNames(lostShownNames)}. ${summary}`;
}

const TABLE = {
  handlersBusy: {
    ...congestion('handlers-busy'),
    resource: 'handlers',
    figure: 'brokerHandlerIdle',
    threshold: 'handlerIdleThreshold',
  },
  replicasBehind: {
    ...congestion('replicas-behind'),
    figure: 'isrShrunk',
    threshold: 'isrShrunkThreshold',
    blame: 'brokerIsrShrunk',
  },
  // Firm and soft ratios are read apart, so that a larger soft one does not hide one that pages.
  nearLimit: nearLimit('brokerPagingRatio', 'near-limit'),
  nearSoftLimit: nearLimit('brokerWarningRatio', 'near-soft-limit'),
  slowProduce: slowProduce('brokerFirmUtilization'),
  slowProduceSoftLimit: slowProduce('brokerSoftUtilization'),
  // Resources with alerts of their own set the state as the others do.
  nearOwnLimit: { ...nearLimit('brokerOwnRatio', 'near-limit'), givesWayTo: ['handlers-busy'] },
  diskFullSoon: {
    ...diskFull('firmDiskFull', 'diskPageThreshold'),
    code: 'disk-full-soon',
    state: 'near-limit',
  },
  partitionsOffline: {
    ...ANY,
    code: 'partitions-offline',
    figure: 'offlinePartitions',
    describe: ({ value }) => `${partitionsAre(value)} without a leader, so nothing can be written or read there.`,
  },
  noController: {
    ...ANY,
    code: 'no-controller',
    figure: 'controllerMissing',
    describe: () => 'No node is the active controller, so no leader can be elected.',
  },
  underMinIsr: {
    ...ANY,
    code: 'under-min-isr',
    figure: 'underMinIsr',
    blame: 'brokerUnderMinIsr',
    describe: ({ value }) => `${partitionsAre(value)} under the minimum ISR, so writes with acks=all fail there.`,
  },
  logRecovery: {
    ...ANY,
    code: 'log-recovery',
    figure: 'recoveringNodes',
    describe: (_, { recovering }) =>
      `Logs are being recovered on ${listNames(recovering)}. Stopping it now starts that over.`,
  },
  overLine: overLine('brokerSharedRatio'),
  overOwnLine: overLine('brokerOwnRatio'),
  diskFilling: {
    ...diskFull('anyDiskFull', 'diskWarningThreshold'),
    code: 'disk-filling',
    state: 'low-headroom',
    givesWayTo: ['disk-full-soon'],
  },
  cannotLoseBroker: {
    code: 'cannot-lose-broker',
    state: 'low-headroom',
    orWhile: 'brokerLossRefused',
    figure: 'fullestAfterLoss',
    is: 'over',
    threshold: 'nearLimitThreshold',
    unit: 'ratio',
    describe: (_, { losses }) => describeLoss(losses!.broker!.outcome),
  },
  cannotLoseRack: {
    code: 'cannot-lose-rack',
    state: null,
    givesWayTo: ['cannot-lose-broker'],
    orWhile: 'rackLossRefused',
    figure: 'fullestAfterRackLoss',
    is: 'over',
    threshold: 'nearLimitThreshold',
    unit: 'ratio',
    describe: (_, { losses }) => describeLoss(losses!.rack!.outcome, 'the rack of '),
  },
  handlersStrained: {
    code: 'handlers-strained',
    resource: 'handlers',
    state: null,
    givesWayTo: ['handlers-busy'],
    figure: 'brokerHandlerIdle',
    is: 'under',
    threshold: 'handlerIdleWarningThreshold',
    unit: 'ratio',
    describe: ({ broker, value, threshold }) =>
      `The request handlers of ${spokenName(broker!.name)} were idle only ${formatPercentAgainst(value, threshold)} of the time (warning: ${formatThreshold(threshold)}).`,
  },
  limitPending: {
    code: 'limit-pending',
    state: null,
    figure: 'pendingLimits',
    is: 'over',
    threshold: 0,
    unit: 'count',
    describe: (_, { limit }) => limit!.pending!.map(describePending).join(' '),
  },
  limitOld: {
    code: 'limit-misfit-old',
    state: null,
    figure: 'limitAge',
    is: 'over',
    threshold: 'limitAgeThreshold',
    unit: 'seconds',
    describe: ({ value, threshold }) =>
      `The limit is ${formatSeconds(value)} old (threshold: ${formatSetSeconds(threshold)}). Search again.`,
  },
  lineAhead: {
    code: null,
    state: null,
    figure: 'forecastCrossing',
    is: 'under',
    threshold: 'forecastThreshold',
    unit: 'seconds',
    describe: ({ value }) => `The daily peaks are forecast to be at the headroom line in ${formatSeconds(value)}.`,
  },
} as const satisfies Record<string, Condition>;

export type ConditionName = keyof typeof TABLE;

/** Of one state, the more telling stands first. */
export const CONDITIONS: Record<ConditionName, Condition> = TABLE;

export type ConditionReadings = Record<ConditionName, ComparisonReading>;

export function readConditions(figures: Figures): ConditionReadings {
  const readings = Object.entries(CONDITIONS).map(([name, condition]) => [name, readComparison(condition, figures)]);
  return Object.fromEntries(readings) as ConditionReadings;
}

/** Picks the ratios that a condition reads. Null if its figure is not a resource's ratio. */
function viewOf(name: ConditionName): ((ratio: Ratio) => boolean) | null {
  const { figure } = CONDITIONS[name];
  return figure in RATIO_VIEWS ? RATIO_VIEWS[figure as keyof typeof RATIO_VIEWS] : null;
}

/** The resource and broker that a condition on ratios is nearest to holding for. */
export function worstUseOf(
  name: ConditionName,
  threshold: number | null,
  { brokers, settings }: Figures,
): Use | undefined {
  const uses = (isNear: (ratio: Ratio) => boolean) =>
    rankUses(brokers, settings.thresholds, (ratio) => Boolean(viewOf(name)?.(ratio)) && isNear(ratio));
  return (
    uses(({ value }) => value > (threshold ?? Infinity))[0] ??
    maxBy(
      uses(() => true),
      ({ value }) => value,
    )
  );
}

/** One problem of the conditions that share a code. They share their threshold too. */
function problemOf(names: readonly ConditionName[], readings: ConditionReadings, figures: Figures): StateProblem {
  const { code, state, describe, resource } = CONDITIONS[names[0]!];
  const met = readings[names[0]!] as Met;
  const isPast = (ratio: Ratio) => ratio.value > met.threshold && names.some((name) => viewOf(name)?.(ratio));
  const uses = rankUses(figures.brokers, figures.settings.thresholds, isPast);
  const [worst, ...further] = uses;
  const brokers = worst
    ? figures.brokers.filter(({ ratios }) => ratios.some((ratio) => ratio.kind === worst.kind && isPast(ratio)))
    : met.holdsFor;
  const message = [
    describe(met, figures, uses),
    brokers.length > 1 && `The same goes for ${counted(brokers.length - 1, 'more broker')}.`,
    further.length > 0 && `Also that high: ${listNames(further.map(({ kind }) => RESOURCES[kind].label))}.`,
  ];
  const subject = worst
    ? { resource: worst.kind, broker: worst.broker }
    : resource && { resource, broker: met.broker?.name ?? met.holdsFor[0] };
  return { code: code!, state, message: message.filter(Boolean).join(' '), ...subject };
}

/** The conditions that hold, in words, with each code once. */
export function problemsOf(
  readings: ConditionReadings,
  figures: Figures,
  counts = (_condition: Condition) => true,
): StateProblem[] {
  const met = (Object.keys(CONDITIONS) as ConditionName[]).filter(
    (name) => readings[name].holds && CONDITIONS[name].code !== null && counts(CONDITIONS[name]),
  );
  const codes = met.map((name) => CONDITIONS[name].code);
  const told = met.filter((name) => !CONDITIONS[name].givesWayTo?.some((other) => codes.includes(other)));
  return [...groupBy(told, (name) => CONDITIONS[name].code).values()].map((names) =>
    problemOf(names, readings, figures),
  );
}
