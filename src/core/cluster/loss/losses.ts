/** The losses that are tried at every judgment, and what follows from them. */
import { groupBy, maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatThreshold } from '../../base/units';
import { listNames } from '../../base/words';
import { MEASURES } from '../../capacity/load';
import { OF_TRAFFIC, RESOURCE_NAMES, RESOURCES } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { type LossFigures, seesAllTraffic, type WorstLoss } from '../conditions/figure-values';
import { type ClusterFigures, metadataOf } from '../conditions/figures';
import { DISK_WARNING_SECONDS } from '../disks/due';
import { describeDisk } from '../disks/words';
import { measuredUtilization } from '../model/evaluate';
import { type Broker, type ClusterModel, standingEstimate } from '../model/model';
import {
  fullestSurvivor,
  type LossAnswer,
  type LossOutcome,
  nearestToProven,
  overloadOf,
  type Scenario,
} from './answer';
import { idsOfBrokersDown, nameBrokerDown } from './availability';
import { GRAVITY, judgeLoss, type LossFacts } from './outcome';
import type { Standing } from './standing';

/** Counting stops before a size of loss whose every case would visit more brokers and replicas than this. */
const MOST_VISITS = 200_000;

/** Up to this many brokers, the loss of each is tried even where their loads spread alike. */
const MOST_TRIED_ALIKE = 24;

export interface Losses extends LossFigures {
  standing: Standing;
  answer: LossAnswer;
}

export interface LossCase {
  title: string;
  lost: readonly Broker[];
  /** The ids of nodes that are only controllers. */
  controllers?: readonly string[];
}

/** What is asked about. Its outcome is that of its worst case, and it has none where it does not apply. */
export interface Loss {
  scenario: LossOutcome['scenario'];
  casesIn(model: ClusterModel): LossCase[];
}

/** `ofTraffic` is the highest ratio of a resource that follows the traffic. */
type Worst = WorstLoss<LossOutcome> & { ofTraffic: number; lossCase: LossCase };

const fullestIn = (outcome: LossOutcome) => fullestSurvivor(outcome)?.fullest?.value ?? null;
const trafficIn = ({ survivors }: LossOutcome) =>
  Math.max(0, ...survivors.map(({ after, fullestOfTraffic }) => (after && fullestOfTraffic?.value) ?? 0));
/**
 * Where an estimate grants the yes, the worst loss is the one that comes nearest to what is proven. A disk is as full
 * whichever other broker goes, so it tells losses apart only once it stands against them.
 */
const weightOf = (outcome: LossOutcome) =>
  nearestToProven(outcome)?.provenRatio ?? Math.max(overloadOf(outcome)?.value ?? 0, trafficIn(outcome));
const higher = (a: number | null, b: number | null | undefined) => (a === null ? (b ?? null) : Math.max(a, b ?? a));

export const isWorse = (outcome: LossOutcome, than: LossOutcome) =>
  (GRAVITY[outcome.verdict] - GRAVITY[than.verdict] || weightOf(outcome) - weightOf(than)) > 1e-9;

export function* worstOf(
  facts: LossFacts,
  scenario: Loss['scenario'],
  cases: readonly LossCase[],
): Steps<Worst | null> {
  let worst: Worst | null = null;
  for (const lossCase of cases) {
    const outcome = yield* judgeLoss(facts, scenario, lossCase.title, lossCase.lost, lossCase.controllers);
    const earlier: Worst = worst ?? { outcome, lossCase, utilization: null, fullest: null, ofTraffic: 0 };
    const utilization = outcome.survivors[0]?.after?.value;
    worst = {
      ...(isWorse(outcome, earlier.outcome) ? { outcome, lossCase } : earlier),
      utilization: higher(earlier.utilization, utilization),
      // Without the limit's ratios, the others alone could look calm.
      fullest: higher(earlier.fullest, utilization === undefined ? null : fullestIn(outcome)),
      ofTraffic: Math.max(earlier.ofTraffic, trafficIn(outcome)),
    };
  }
  return worst;
}

/** By utilization. Without a limit, by bytes. */
function busiestFirst(model: ClusterModel): Broker[] {
  const loadOf = ({ measured: { most } }: Broker) =>
    (model.limit ? measuredUtilization(most, model) : most.bytesIn) ?? 0;
  return model.brokers.toSorted((a, b) => loadOf(b) - loadOf(a));
}

/**
 * The brokers among whose losses the worst must be looked for. Without partitions a lost load spreads evenly, so on a
 * large cluster that is one of the busiest in some way: of two, since the busiest may also be the fullest survivor.
 */
function worthLosing({ brokers, partitions, quorum }: ClusterModel, ranked: readonly Broker[]): readonly Broker[] {
  if (partitions || brokers.length <= MOST_TRIED_ALIKE) {
    return brokers;
  }
  const telling = MEASURES.flatMap(({ measure }) => {
    const amountOf = ({ load }: Broker) => load.most[measure] ?? -1;
    const sorted = brokers.toSorted((a, b) => amountOf(b) - amountOf(a));
    // A load that is unknown may be the largest.
    return [...sorted.slice(0, 2), ...sorted.slice(-1).filter((broker) => amountOf(broker) < 0)];
  });
  const chosen = new Set([...ranked.slice(0, 2), ...telling]);
  return brokers.filter((broker) => chosen.has(broker) || quorum?.voters.some(({ key }) => key === broker.key));
}

const STEADY_TRAFFIC = 'Traffic stays as it is now, and every broker has the same limit.';

export function assumptionsOf({ figures, skipsLoad }: LossFacts, ofTraffic = [STEADY_TRAFFIC]): string[] {
  const { brokers, partitions, quorum } = figures.evaluation.model;
  const unmatched = [...new Set(brokers.flatMap(({ metrics }) => (metrics.length > 1 ? metrics : [])))];
  const hasRates = metadataOf(figures)?.partitions.some(({ messagesPerSecond }) => messagesPerSecond !== null);
  const seesRecovery = figures.brokers.some(({ summary }) => summary?.exports.includes('brokerState'));
  const resources = RESOURCE_NAMES.filter(
    (name) => !skipsLoad && ['broker', 'thresholds'].includes(RESOURCES[name].source) && !(name in figures.fullest),
  );
  const unseen = [!quorum && "the controllers' quorum", !seesRecovery && 'log recovery (BrokerState)'].filter(
    (what) => what !== false,
  );
  const { topicsThatMayGoOffline: excused } = figures.settings;
  const down = idsOfBrokersDown(figures).map((id) => nameBrokerDown(figures, id));
  return [
    down.length > 0 && `Down already, and taken to stay down: ${listNames(down)}.`,
    ...(skipsLoad ? ['Load is not checked.'] : ofTraffic),
    !skipsLoad &&
      standingEstimate(figures.evaluation.model) !== null &&
      'The limit is an estimate. A yes needs traffic that a broker has carried calmly for over an hour, and credit for disk or CPU can last longer than that.',
    partitions
      ? `Each partition passes to its first replica that is in sync, ${hasRates ? 'with the traffic that its offsets show' : "and a topic's partitions carry equal traffic"}.`
      : "A lost broker's traffic spreads evenly over the rest. In truth only those that hold its replicas inherit it.",
    unmatched.length > 0 &&
      `It is not known which brokers ${listNames(unmatched)} are, so the worst pairing counts. "brokerIds" in the config tells.`,
    (figures.disks[0]?.secondsToFull ?? Infinity) < DISK_WARNING_SECONDS &&
      `Disks count as they are now. ${describeDisk(figures.disks[0]!)}`,
    excused.length > 0 && `The config lets ${listNames(excused)} go offline.`,
    unseen.length > 0 && `Unseen, and so not checked: ${listNames(unseen)}.`,
    resources.length > 0 && `Unseen resources, which are not checked: ${resources.join(', ')}.`,
    "The load of catching up after a broker's return does not count in the answer.",
  ].filter((assumption) => assumption !== false);
}

const racksOf = ({ brokers }: ClusterModel) =>
  [...groupBy(brokers, ({ rack }) => rack)].filter(([rack]) => rack !== null);

const CASES: Record<Scenario, Loss['casesIn']> = {
  'any-one'(model) {
    const singles = model.brokers.length > 0 ? worthLosing(model, busiestFirst(model)).map((broker) => [broker]) : [[]];
    return singles.map((lost) => ({ title: 'Any one broker', lost }));
  },
  busiest: (model) =>
    model.brokers.length > 0 ? [{ title: 'The busiest broker', lost: busiestFirst(model).slice(0, 1) }] : [],
  share(model) {
    const { brokerLossRatio } = model.thresholds;
    const lost = busiestFirst(model).slice(0, Math.ceil(model.brokers.length * brokerLossRatio - 1e-9));
    return lost.length > 0 ? [{ title: `${formatThreshold(brokerLossRatio)} of the brokers`, lost }] : [];
  },
  'largest-rack'(model) {
    const racks = racksOf(model);
    const largestSize = maxBy(racks, ([, { length }]) => length)?.[1].length;
    const largest = racks.filter(([, { length }]) => length === largestSize);
    return largest.map(([name, lost]) => ({ title: `The largest rack, ${name}`, lost }));
  },
};

export const scenarioLoss = (scenario: Scenario): Loss => ({ scenario, casesIn: CASES[scenario] });

/** Each scenario that applies. The first is that of any one broker. */
export function* judgeScenarios(
  facts: LossFacts,
): Steps<{ answer: LossAnswer; broker: Worst | null; rack: Worst | null }> {
  const { model } = facts.figures.evaluation;
  const { brokers, thresholds } = model;
  const worstIn = (scenario: Scenario) => worstOf(facts, scenario, CASES[scenario](model));
  const broker = yield* worstIn('any-one');
  const busiest = yield* worstIn('busiest');
  const share = yield* worstIn('share');
  const rack = yield* worstIn('largest-rack');
  const answer = {
    threshold: thresholds.nearLimitRatio,
    brokers: brokers.map(({ key, id, rack, metrics }) => ({
      key,
      id,
      rack,
      metrics: metrics.length === 1 ? metrics[0]! : null,
    })),
    outcomes: [broker, busiest, share, rack].flatMap((worst) => worst?.outcome ?? []),
    replacements: facts.figures.recovery.replacements,
    assumptions: assumptionsOf(facts),
  };
  return { answer, broker: brokers.length > 1 ? broker : null, rack: racksOf(model).length > 1 ? rack : null };
}

function* choicesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  if (size === 0) {
    yield [];
  }
  for (let first = 0; size > 0 && first + size <= items.length; first++) {
    for (const rest of choicesOf(items.slice(first + 1), size - 1)) {
      yield [items[first]!, ...rest];
    }
  }
}

/**
 * The largest size of loss at which every case is a yes. Without partitions it is 1 if the load fits: whether several
 * can go together is for the replicas to say.
 */
function* countLosable(facts: LossFacts, { verdict, objections }: LossOutcome): Steps<number | null> {
  const { model } = facts.figures.evaluation;
  if (verdict !== 'yes') {
    return verdict === 'no' ? 0 : objections.every(({ code }) => code === 'no-bootstrap') ? 1 : null;
  }
  const brokers = busiestFirst(model);
  const mostHosted = Math.max(...[...model.partitions!.hostedBy.values()].map(({ length }) => length));
  for (let size = 2, cases = brokers.length; ; size++) {
    cases = (cases * (brokers.length - size + 1)) / size;
    if (cases * (brokers.length + size * mostHosted) > MOST_VISITS) {
      return size - 1;
    }
    for (const lost of choicesOf(brokers, size)) {
      if ((yield* judgeLoss(facts, 'chosen', '', lost)).verdict !== 'yes') {
        return size - 1;
      }
    }
  }
}

/** Where a ratio grows with the traffic, the loss stops fitting at: the present share × threshold ÷ ratio after it. */
function oneBrokerRatioOf(
  { utilization, fullest, settings: { thresholds } }: ClusterFigures,
  worst: Worst | null,
  anyOne: LossOutcome,
): number | null {
  const overload = overloadOf(anyOne);
  // Less traffic would not free a disk, so no line on the chart may suggest that it would do.
  if (overload && !OF_TRAFFIC.has(overload.kind)) {
    return null;
  }
  const share = utilization?.ratios[0]?.value;
  // At little traffic the handlers' time is mostly a fixed cost, so it counts only once it decides. A lower
  // limit that is pending counts at once.
  const isDecisive = (worst?.ofTraffic ?? 0) > thresholds.nearLimitRatio || 'pending-limit' in fullest;
  const after = isDecisive ? worst?.ofTraffic : worst?.utilization;
  const ratio = share && after ? (share * thresholds.nearLimitRatio) / after : Infinity;
  // A dot under the line must never stand beside a no.
  const misleads = worst?.outcome.verdict === 'no' && ratio >= (share ?? 0);
  return ratio < headroomRatio(thresholds) && !misleads ? ratio : null;
}

export function* judgeLosses(figures: ClusterFigures, standing: Standing): Steps<Losses> {
  const facts = { figures, standing };
  const scenarios = yield* judgeScenarios(facts);
  const anyOne = scenarios.answer.outcomes[0]!;
  const count = yield* countLosable(facts, anyOne);
  const oneBrokerRatio = seesAllTraffic(figures) ? oneBrokerRatioOf(figures, scenarios.broker, anyOne) : null;
  return { ...scenarios, standing, count, oneBrokerRatio };
}
