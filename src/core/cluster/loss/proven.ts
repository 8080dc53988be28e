/** What the cluster's own history says of the brokers that are left. */
import { maxBy } from '../../base/statistics';
import { formatBytesPerSecond, formatPercent, formatPercentAgainst } from '../../base/units';
import type { Estimate } from '../../capacity/estimate';
import { compareWithLimit, type ProvenShare, shareOfProven } from '../../capacity/estimate-checks';
import type { Load } from '../../capacity/load';
import { trafficOfLoad, utilizationIn } from '../../capacity/utilization';
import type { Evaluation } from '../model/evaluate';
import { nameOf, standingEstimate } from '../model/model';
import { doubt, type LossProblem } from './answer';

const RATE_NAMES: Record<ProvenShare['part'], string> = {
  'bytes in': 'incoming traffic',
  messages: 'message rate',
  'bytes out': 'outgoing traffic',
  batches: 'batch rate',
};

/** Null if nothing is proven, or the traffic is unknown. */
export function provenShareOf(estimate: Estimate, load: Load): ProvenShare | null {
  const traffic = trafficOfLoad(load);
  return traffic && shareOfProven(estimate, traffic);
}

/** The survivor that comes nearest to what is proven. Undefined unless that is known of all. */
function nearestIn(estimate: Estimate, { brokers }: Evaluation) {
  const shares = brokers.map(({ broker }) => ({ broker, share: provenShareOf(estimate, broker.load.most) }));
  const nearest = maxBy(shares, ({ share }) => share?.value ?? Infinity);
  return nearest?.share && nearest.share.value < Infinity ? { broker: nearest.broker, ...nearest.share } : undefined;
}

/** The sentence on the fullest survivor, without its full stop. Undefined unless an estimate stands in for the limit. */
export function describeProven(after: Evaluation): string | undefined {
  const estimate = standingEstimate(after.model);
  const nearest = estimate && nearestIn(estimate, after);
  if (!nearest) {
    return undefined;
  }
  const { broker, part, value } = nearest;
  const rate = part === 'bytes in' ? ` (${formatBytesPerSecond(estimate.bytesPerSecond.proven!)})` : '';
  return `By an estimate from history, ${nameOf(broker)} would carry ${formatPercentAgainst(value, 1)} of the ${RATE_NAMES[part]} that is proven safe${rate}`;
}

/** An estimate grants a yes only within what is proven. Beyond that it does not know, so it never says no. */
function beyondProven(estimate: Estimate, after: Evaluation): LossProblem[] {
  if (estimate.bytesPerSecond.proven === null) {
    return estimate.problems.filter(({ code }) => code === 'nothing-proven').map(doubt);
  }
  const nearest = nearestIn(estimate, after);
  if (!nearest) {
    return [doubt({ code: 'traffic-unknown', message: "The survivors' traffic is not known." })];
  }
  return nearest.value > 1 ? [doubt({ code: 'not-proven', message: `${describeProven(after)}.` })] : [];
}

/** A limit comes first, but no yes may lead to a load at which the cluster is known to congest. */
function asWhenCongested({ brokers, model: { estimate, limit, thresholds } }: Evaluation): LossProblem[] {
  const comparison = estimate?.evidence.congestion && limit && compareWithLimit(estimate, limit);
  if (!comparison?.contradictions.some(({ code }) => code === 'limit-misfit-congested-under')) {
    return [];
  }
  const congested = comparison.congestedUtilization!;
  const shareOf = ({ ratios }: Evaluation['brokers'][number]) => utilizationIn(ratios.most)?.binding.value ?? 0;
  const fullest = maxBy(brokers, shareOf);
  if (!fullest || shareOf(fullest) <= congested * thresholds.nearLimitRatio) {
    return [];
  }
  const message = `${nameOf(fullest.broker)} would use ${formatPercent(shareOf(fullest))} of its limit, and the cluster has congested at ${formatPercent(congested)}.`;
  return [doubt({ code: 'limit-misfit-congested-under', message })];
}

export function doubtsOfHistory(after: Evaluation): LossProblem[] {
  const estimate = standingEstimate(after.model);
  return estimate ? beyondProven(estimate, after) : asWhenCongested(after);
}
