/** One loss, judged in each hour of the coming week as it is judged now. */
import { sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { OF_TRAFFIC } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { describeDisk } from '../../cluster/disks/words';
import { doubt, type LossOutcome, type LossProblem } from '../../cluster/loss/answer';
import { type Loss, type LossCase, worstOf } from '../../cluster/loss/losses';
import { GRAVITY, type LossFacts, withObjection } from '../../cluster/loss/outcome';
import { evaluate } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import type { Span } from '../../metrics/isr-share';
import type { ExpectedWeek } from './expected-week';
import { type BrokerLoads, highestOf, type HourLoads, loadsByHour, withLoads } from './hour-loads';
import { NOISE_RATIO } from './new-jobs';

/** Cases × brokers × hours. Up to this many, every case is tried in every hour. */
const MOST_SURVIVORS = 25_000;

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

function* judgeUnder(facts: LossFacts, loss: Loss, loads: BrokerLoads) {
  const then = factsUnder(facts, loads);
  return (yield* worstOf(then, loss.scenario, loss.casesIn(then.figures.evaluation.model)))!;
}

/**
 * No hour is worse than the highest loads of all, so every case is tried only under those. An hour in which the worst of
 * them comes out as badly is settled, and the rest are taken together again, the quiet ones apart from the busy.
 */
function* settle(
  facts: LossFacts,
  loss: Loss,
  hours: readonly HourLoads[],
  settled: Map<HourLoads, LossOutcome>,
): Steps<void> {
  const { outcome: bound, lossCase } = yield* judgeUnder(facts, loss, highestOf(hours.map(({ loads }) => loads)));
  const worstCase: Loss = { ...loss, casesIn: (model) => [inModel(lossCase, model)] };
  for (const hour of hours) {
    const outcome = hours.length === 1 ? bound : (yield* judgeUnder(facts, worstCase, hour.loads)).outcome;
    if (GRAVITY[outcome.verdict] >= GRAVITY[bound.verdict] && GRAVITY[outcome.capacity] >= GRAVITY[bound.capacity]) {
      settled.set(hour, outcome);
    }
  }
  const open = hours.filter((hour) => !settled.has(hour)).sort((a, b) => bytesOf(a.loads) - bytesOf(b.loads));
  const half = Math.ceil(open.length / 2);
  for (const part of [open.slice(0, half), open.slice(half)].filter(({ length }) => length > 0)) {
    yield* settle(facts, loss, part, settled);
  }
}

/** The same brokers, as another hour's model has them. */
function inModel(lossCase: LossCase, { brokers }: ClusterModel): LossCase {
  const keys = new Set(lossCase.lost.map(({ key }) => key));
  return { ...lossCase, lost: brokers.filter(({ key }) => keys.has(key)) };
}

/** What keeps an hour from being a yes, whichever brokers go. */
export function doubtsOfHour({ figures }: LossFacts, week: ExpectedWeek, { hour, isKnown }: HourLoads): LossProblem[] {
  const [disk] = figures.disks;
  const isFullByThen = disk && figures.atMs + (disk.secondsToFull ?? Infinity) * 1000 < hour.toMs;
  return [
    ...(isKnown ? [] : [doubt(week.lack)]),
    ...(isFullByThen ? [doubt({ code: 'disk-filling', message: describeDisk(disk) })] : []),
  ];
}

/** In the order of time. An hour that history does not show is never a yes. */
export function* judgeHours(
  facts: LossFacts,
  loss: Loss,
  week: ExpectedWeek,
  hours: readonly HourLoads[],
): Steps<JudgedHour[]> {
  const { model } = facts.figures.evaluation;
  const cases = loss.casesIn(model).length;
  const triesAll = cases <= 3 || cases * model.brokers.length * hours.length <= MOST_SURVIVORS;
  const [remembering, settled] = [
    { ...facts, failovers: facts.failovers ?? new Map() },
    new Map<HourLoads, LossOutcome>(),
  ];
  for (const together of triesAll ? hours.map((hour) => [hour]) : [hours]) {
    yield* settle(remembering, loss, together, settled);
  }
  return hours.map((each) => ({
    fromMs: each.hour.fromMs,
    toMs: each.hour.toMs,
    outcome: doubtsOfHour(facts, week, each).reduce(withObjection, settled.get(each)!),
  }));
}
