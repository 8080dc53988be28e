/** The most that a broker has carried calmly for over an hour. */
import { median, minBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { HARDWARE } from '../../capacity/estimate';
import type { BrokerHistory } from '../../capacity/history/cluster-history';
import type { Cost, CostFacts } from './costs';
import { equivalentRates, type Flows, flowsOf } from './flows';
import { multipleAt } from './grid';
import { MARK } from './marks';
import { isWeighable, type Past, stepsBetween, stepsOverAnHour } from './past';

/** The curve of batches is a fit, and the least of an hour's steps lies under their mean. */
const BATCHES_TOLERANCE = 1.25;

/** A broker that is less full than this says little by being full in proportion, since much of its cost is fixed. */
const LEAST_TELLING_RATIO = 0.5;
/** One that leads less than this share of the mean counts as leading that much, since following costs time too. */
const LEAST_LEADING_SHARE = 0.5;

export interface Carried {
  broker: BrokerHistory;
  from: number;
  to: number;
  /** The least of each flow in that time. */
  flows: Flows;
  /** What that proves at the present mix. */
  bytesPerSecond: number;
}

/** `rateOfBatches` is the highest rate of bytes whose batches, as producers send them now, are no more than these. */
function* findCarried(
  past: Past,
  brokers: readonly BrokerHistory[],
  rateOfBatches: (batchesPerSecond: number) => number,
): Steps<Carried | null> {
  const { history, reader, marks, mix, since } = past;
  const length = stepsOverAnHour(history);
  // A broker that is calm beside a congested one may only be the stronger of the two.
  const counts = (step: number) => marks.ofCluster[step]! < MARK.replicasBehind && isWeighable(past, step);
  let best: Omit<Carried, 'flows'> | undefined;
  for (const broker of brokers) {
    const own = marks.byBroker[history.brokers.indexOf(broker)]!;
    const rates = new Float64Array(history.steps);
    for (let step = since, run = 0; step < history.steps; step++) {
      const toBeat = best?.bytesPerSecond ?? 0;
      if (own[step] === MARK.calm && broker.columns.bytesIn![step]! > toBeat && counts(step)) {
        const flows = reader.at(broker, step);
        rates[step] = Math.min(...equivalentRates(flows, mix), rateOfBatches(flows.batches));
      }
      run = rates[step]! > toBeat ? run + 1 : 0;
      const least = run >= length ? Math.min(...rates.subarray(step + 1 - length, step + 1)) : 0;
      best = least > toBeat ? { broker, from: step + 1 - length, to: step + 1, bytesPerSecond: least } : best;
    }
    yield;
  }
  if (!best) {
    return null;
  }
  const { broker, from, to } = best;
  const during = stepsBetween(from, to).map((step) => reader.at(broker, step));
  return { ...best, flows: flowsOf((name) => Math.min(...during.map((flows) => flows[name]))) };
}

/** Where brokers differ in what they have, each kind must have carried it. */
export function* carriedByAll(past: Past, facts: CostFacts): Steps<Carried | null> {
  const { brokers, batches, topRate } = facts;
  const kindOf = (broker: BrokerHistory) => HARDWARE.map((name) => past.ratios.capacitiesOf(broker)[name]?.value ?? 0);
  const rateOfBatches = (count: number) =>
    past.reader.exported.batches && past.mix.batches > 0
      ? count >= 0
        ? topRate * multipleAt(batches.likely, count * BATCHES_TOLERANCE)
        : NaN
      : Infinity;
  const proofs = [];
  for (const kind of new Map(brokers.map((broker) => [kindOf(broker).join(), kindOf(broker)])).values()) {
    const noLarger = (broker: BrokerHistory) => kindOf(broker).every((value, at) => value <= (kind[at] || Infinity));
    proofs.push(yield* findCarried(past, past.history.brokers.filter(noLarger), rateOfBatches));
  }
  return minBy(proofs, (proof) => proof?.bytesPerSecond ?? 0) ?? null;
}

/**
 * A slow broker that leads little looks like one that follows much, and no fit can tell them apart. So the proof holds
 * only up to the rate at which any broker, as it was during that time, would be full if its cost grew in proportion.
 */
export function rateOfWeakest(
  { from, to }: Carried,
  brokers: readonly BrokerHistory[],
  costs: readonly Cost[],
): number {
  const during = (valueAt: (step: number) => number) => median(stepsBetween(from, to).map(valueAt));
  const rates = brokers.map(({ columns }) => during((step) => columns.bytesIn?.[step] ?? NaN) || 0);
  const leastRate = (LEAST_LEADING_SHARE * sum(rates)) / rates.length;
  const fullAt = brokers.map((broker, index) => {
    const ratio = Math.max(0, ...costs.map(({ ratioAt }) => during((step) => ratioAt(broker, step)) || 0));
    return ratio > LEAST_TELLING_RATIO ? Math.max(rates[index]!, leastRate) / ratio : Infinity;
  });
  return Math.min(...fullAt);
}
