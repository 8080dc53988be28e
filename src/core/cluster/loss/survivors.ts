/** Whether the brokers that are left can carry the load. */
import { maxBy } from '../../base/statistics';
import { formatCount, formatThreshold } from '../../base/units';
import { listNames } from '../../base/words';
import type { Thresholds } from '../../capacity/congestion';
import { describeRatio, fullestOf, type Ratio, SOFT_REASONS } from '../../capacity/ratio';
import { MOVED_BY_LOSS, OF_TRAFFIC } from '../../capacity/resources';
import { headroomRatio, strictestUtilizationIn, utilizationIn } from '../../capacity/utilization';
import { SLOW_BY_ANY_LIMIT_MS } from '../conditions/estimated';
import type { BrokerFigures } from '../conditions/figures';
import { type BrokerEvaluation, type Evaluation, measuredUtilization } from '../model/evaluate';
import { idNameOf, nameOf, standingEstimate } from '../model/model';
import type { LossProblem, Survivor } from './answer';
import { doubtsOfHistory, provenShareOf } from './proven';

/** At a size that was not tested the boundary is a guess, so it must leave room to be wrong by half. */
const UNTESTED_SIZE_MARGIN = 2;

/** Writes that are this much slower than their threshold are no noise, however light the load. */
const PLAINLY_SLOW_MS = 100;

/** A rule of thumb would otherwise hold up every restart, with no way out in sight. */
const TO_SETTLE: Partial<Record<Ratio['soft'][number], string>> = {
  guideline: ' If the brokers can take that many, raise hardware.partitions.',
  'busy-share': ' Set hardware.diskThroughput to tell.',
};

/** The one rule for what a survivor may carry. Planning counts brokers by it too. */
export const survivorBound = ({ nearLimitRatio }: Pick<Thresholds, 'nearLimitRatio'>) => nearLimitRatio;

const isTooFull = ({ value }: Pick<Ratio, 'value'>, thresholds: Thresholds) => value > survivorBound(thresholds);

export function survivorOf({ broker, ratios }: BrokerEvaluation, { model }: Evaluation): Survivor {
  const fullest = fullestOf(ratios.most) ?? null;
  const after = utilizationIn(ratios.most)?.binding ?? null;
  const estimate = standingEstimate(model);
  const provenRatio = estimate && provenShareOf(estimate, broker.load.most)?.value;
  return {
    name: idNameOf(broker),
    shownName: nameOf(broker),
    id: broker.id,
    before: broker.metrics.length === 1 ? (measuredUtilization(broker.measured.most, model) ?? null) : null,
    after,
    fullest,
    fullestOfTraffic:
      fullestOf(ratios.most.filter(({ kind, soft }) => OF_TRAFFIC.has(kind) && !soft.includes('busy-share'))) ?? null,
    ...(Number.isFinite(provenRatio) && { provenRatio: provenRatio! }),
    isWorstCase: ratios.least !== ratios.most && utilizationIn(ratios.least)?.binding.value !== after?.value,
  };
}

function tooFull({ brokers, model: { thresholds } }: Evaluation): LossProblem[] {
  const over = (ratios: readonly Ratio[]) => ratios.filter((ratio) => isTooFull(ratio, thresholds));
  const worstOf = (ratiosOf: (ratios: BrokerEvaluation['ratios']) => Ratio[]) =>
    maxBy(
      brokers.flatMap(({ broker, ratios }) => ratiosOf(ratios).map((ratio) => ({ broker, ratios, ratio }))),
      ({ ratio }) => ratio.value,
    );
  if (!brokers.some(({ ratios }) => ratios.most.some((ratio) => isTooFull(ratio, thresholds)))) {
    return [];
  }
  const possible = worstOf(({ most }) => over(most))!;
  const sure = worstOf(({ least }) => over(least).filter(({ soft }) => soft.length === 0));
  const { broker, ratio, ratios } = sure ?? possible;
  const isExact = ratios.least.some(
    ({ kind, value }) => kind === ratio.kind && ratios.most.some((most) => most.kind === kind && most.value === value),
  );
  const bound = isExact || ratio.soft.includes('at-least') ? '' : sure ? 'at least ' : 'at most ';
  const doubts = listNames(ratio.soft.map((reason) => SOFT_REASONS[reason])) || 'its metrics are not matched to it';
  const using = `${nameOf(broker)} ${MOVED_BY_LOSS.has(ratio.kind) ? 'would use' : 'already uses'} ${bound}${describeRatio(ratio, thresholds.nearLimitRatio)}`;
  const message = `${using} (threshold: ${formatThreshold(thresholds.nearLimitRatio)})${sure ? '' : `, though ${doubts}`}.${ratio.soft.map((reason) => TO_SETTLE[reason] ?? '').join('')}`;
  const overload = { ...ratio, survivor: nameOf(broker) };
  return [{ code: 'survivor-near-limit', verdict: sure ? 'no' : 'unknown', message, overload }];
}

function untestedSize({ brokers, model: { thresholds } }: Evaluation): LossProblem[] {
  for (const { broker, ratios } of brokers) {
    const guess = ratios.most.find(
      ({ soft, value }) =>
        soft.includes('untested-size') && isTooFull({ value: value * UNTESTED_SIZE_MARGIN }, thresholds),
    );
    if (guess) {
      const message = `${nameOf(broker)} would use ${describeRatio(guess)}, but ${SOFT_REASONS['untested-size']}. Search at that size.`;
      return [{ code: 'untested-size', verdict: 'unknown', message }];
    }
  }
  return [];
}

/** A broker that is slow already does not behave as the tested ones did, so the limit says little of what it can take. */
function slowAlready(
  { brokers, model: { thresholds } }: Evaluation,
  figures: readonly BrokerFigures[],
  by: 'active' | 'pending',
): LossProblem[] {
  const slow = figures.flatMap(({ name, summary, ...broker }) => {
    const slowProduceMs =
      by === 'active' ? broker.slowProduceMs : (broker.pendingSlowProduceMs ?? broker.slowProduceMs);
    return slowProduceMs !== null && (summary?.produceP99Ms ?? 0) > slowProduceMs
      ? { name, p99Ms: summary!.produceP99Ms!, slowProduceMs }
      : [];
  });
  for (const { broker, ratios } of slow.length > 0 ? brokers : []) {
    const share = by === 'active' ? utilizationIn(ratios.most)?.binding.value : strictestUtilizationIn(ratios.most);
    const isOverLine = (share ?? 0) > headroomRatio(thresholds);
    const own = slow.filter(
      ({ name, p99Ms, slowProduceMs }) =>
        broker.metrics.includes(name) && (isOverLine || p99Ms > slowProduceMs + PLAINLY_SLOW_MS),
    );
    if (own[0]) {
      const { name, p99Ms, slowProduceMs } = own[0];
      const message = `The Produce p99 of ${name} is ${formatCount(p99Ms)} ms already (threshold: ${formatCount(slowProduceMs)} ms), so ${by === 'active' ? '' : 'by the pending limit '}it can take no more.`;
      const isSure = by === 'active' && own.length === broker.metrics.length;
      return [{ code: 'slow-produce', verdict: isSure ? 'no' : 'unknown', message }];
    }
  }
  return [];
}

function slowWithoutThreshold({ brokers }: Evaluation, figures: readonly BrokerFigures[]): LossProblem[] {
  const slow = figures.find(
    ({ name, summary, slowProduceMs }) =>
      slowProduceMs === null &&
      (summary?.produceP99Ms ?? 0) > SLOW_BY_ANY_LIMIT_MS &&
      brokers.some(({ broker }) => broker.metrics.includes(name)),
  );
  const describe = ({ name, summary }: BrokerFigures) =>
    `The Produce p99 of ${name} is ${formatCount(summary!.produceP99Ms!)} ms, and the limit has none to compare it with.`;
  return slow ? [{ code: 'slow-produce', verdict: 'unknown', message: describe(slow) }] : [];
}

export function objectionsToLoad(after: Evaluation, figures: readonly BrokerFigures[]): LossProblem[] {
  const full = tooFull(after);
  const slow = slowAlready(after, figures, 'active');
  return [
    ...(full.length > 0 ? full : untestedSize(after)),
    ...(slow.length === 0 && after.model.limit?.pending ? slowAlready(after, figures, 'pending') : slow),
    ...slowWithoutThreshold(after, figures),
    ...doubtsOfHistory(after),
  ];
}
