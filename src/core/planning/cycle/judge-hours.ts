/** One loss, judged in each hour of the coming week as it is judged now. */
import { clamp, groupBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { OF_TRAFFIC } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { doubt, type LossOutcome } from '../../cluster/loss/answer';
import { type Loss, type LossCase, worstOf } from '../../cluster/loss/losses';
import { GRAVITY, type LossFacts, withObjection } from '../../cluster/loss/outcome';
import { evaluate } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import type { Span } from '../../metrics/isr-share';
import type { ExpectedWeek } from './expected-week';
import { type BrokerLoads, highestOf, type HourLoads, loadsByHour, NOISE_RATIO, withLoads } from './hour-loads';

/** Work is counted in replicas visited, of which a second has about a million. A broker costs as much as this many. */
const VISITS_A_BROKER = 20;
/** Up to this much work, every case is tried in every hour. */
const MOST_VISITS_FOR_ALL = 500_000;
/** Where even one case in every hour would take more, hours of like traffic are judged together, by the highest. */
const MOST_VISITS = 2_000_000;
const LEAST_GROUPS = 16;

export interface JudgedHour extends Span {
  outcome: LossOutcome;
}

/** The hours of a week that overlap a span, with today's brokers' loads in them. */
export function* hoursIn({ figures }: LossFacts, week: ExpectedWeek, span: Span): Steps<HourLoads[]> {
  const loadsIn = loadsByHour(figures.evaluation.model, week, Math.max(figures.atMs, week.hours[0]!.fromMs));
  const hours: HourLoads[] = [];
  for (const hour of week.hours.filter(({ fromMs, toMs }) => toMs > span.fromMs && fromMs < span.toMs)) {
    hours.push(loadsIn(hour));
    yield;
  }
  return hours;
}

const bytesOf = (loads: BrokerLoads) => sum(loads.map(({ most }) => most.bytesIn ?? 0));

/**
 * What stands against a loss now stands in every hour. Only congestion and slow writes pass, where traffic over the
 * headroom line explains them, in an hour that has less.
 */
export function factsUnder(facts: LossFacts, loads: BrokerLoads): LossFacts {
  const { figures, standing } = facts;
  const { model } = figures.evaluation;
  const evaluation = evaluate(withLoads(model, loads));
  const isOverLine = figures.brokers.some(({ ratios }) =>
    // Busy threads are the congestion itself, and no cause of it.
    ratios.some(
      ({ kind, value }) =>
        OF_TRAFFIC.has(kind) &&
        !['handlers', 'network-threads'].includes(kind) &&
        value > headroomRatio(model.thresholds),
    ),
  );
  const isLighter = bytesOf(loads) < (1 - NOISE_RATIO) * bytesOf(model.brokers.map(({ measured }) => measured));
  if (!isOverLine || !isLighter) {
    return { ...facts, figures: { ...figures, evaluation } };
  }
  const load = standing.load.filter(({ verdict }) => verdict !== 'no');
  return { ...facts, figures: { ...figures, evaluation }, standing: { ...standing, load }, ignoresSlowWrites: true };
}

/** Hours that are judged as one. */
interface Group {
  hours: HourLoads[];
  loads: BrokerLoads;
  outcome?: LossOutcome;
}

function groupsOf(hours: readonly HourLoads[], most: number): Group[] {
  const bytes = new Map(hours.map((hour) => [hour, bytesOf(hour.loads)]));
  const sorted = hours.toSorted((a, b) => bytes.get(a)! - bytes.get(b)!);
  const size = Math.ceil(hours.length / most);
  return [...groupBy(sorted, (hour) => Math.floor(sorted.indexOf(hour) / size)).values()].map((some) => ({
    hours: some,
    loads: highestOf(some.map(({ loads }) => loads)),
  }));
}

function* judgeUnder(facts: LossFacts, loss: Loss, loads: BrokerLoads) {
  const then = factsUnder(facts, loads);
  return (yield* worstOf(then, loss.scenario, loss.casesIn(then.figures.evaluation.model)))!;
}

/**
 * No hour is worse than the highest loads of all, so every case is tried only under those. An hour in which the worst of
 * them comes out as badly is settled, and the rest are taken together again.
 */
function* settle(facts: LossFacts, loss: Loss, groups: readonly Group[]): Steps<void> {
  const { outcome: bound, lossCase } = yield* judgeUnder(facts, loss, highestOf(groups.map(({ loads }) => loads)));
  const worstCase: Loss = { ...loss, casesIn: (model) => [inModel(lossCase, model)] };
  for (const group of groups) {
    const outcome = groups.length === 1 ? bound : (yield* judgeUnder(facts, worstCase, group.loads)).outcome;
    if (GRAVITY[outcome.verdict] >= GRAVITY[bound.verdict] && GRAVITY[outcome.capacity] >= GRAVITY[bound.capacity]) {
      group.outcome = outcome;
    }
  }
  const open = groups.filter(({ outcome }) => !outcome);
  const half = open.length < groups.length ? open.length : Math.ceil(open.length / 2);
  for (const part of [open.slice(0, half), open.slice(half)].filter(({ length }) => length > 0)) {
    yield* settle(facts, loss, part);
  }
}

/** The same brokers, as another hour's model has them. */
function inModel(lossCase: LossCase, { brokers }: ClusterModel): LossCase {
  const keys = new Set(lossCase.lost.map(({ key }) => key));
  return { ...lossCase, lost: brokers.filter(({ key }) => keys.has(key)) };
}

/** In the order of time. An hour that history does not show is never a yes. */
export function* judgeHours(
  facts: LossFacts,
  loss: Loss,
  week: ExpectedWeek,
  hours: readonly HourLoads[],
): Steps<JudgedHour[]> {
  const { model } = facts.figures.evaluation;
  const visits = loss
    .casesIn(model)
    .map(
      ({ lost }) =>
        VISITS_A_BROKER * model.brokers.length +
        sum(lost.map(({ id }) => model.partitions?.hostedBy.get(id!)?.length ?? 0)),
    );
  const groups = groupsOf(hours, clamp(Math.floor(MOST_VISITS / Math.max(...visits)), LEAST_GROUPS, Infinity));
  const triesAll = visits.length === 1 || sum(visits) * groups.length <= MOST_VISITS_FOR_ALL;
  for (const together of triesAll ? groups.map((group) => [group]) : [groups]) {
    yield* settle(facts, loss, together);
  }
  const judged = groups.flatMap(({ hours: some, outcome }) =>
    some.map(({ hour: { fromMs, toMs }, isKnown }) => ({
      ...{ fromMs, toMs },
      outcome: isKnown || facts.skipsLoad ? outcome! : withObjection(outcome!, doubt(week.lack)),
    })),
  );
  return judged.sort((a, b) => a.fromMs - b.fromMs);
}
