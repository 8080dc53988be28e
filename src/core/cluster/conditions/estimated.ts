/** What an estimate means for the state. It warns through its soft ratio, and here it may call the cluster calm. */
import type { Problem } from '../../base/failure';
import { describeRange, describeUnseen } from '../../capacity/estimate-words';
import type { ResourceName } from '../../capacity/resources';
import { standingEstimate } from '../model/model';
import type { BrokerFigures, ClusterFigures } from './figures';
import type { StateProblem } from './states';

/** Where there is no p99 to compare with, writes that take this long are still no basis for a yes. */
export const SLOW_BY_ANY_LIMIT_MS = 1000;

const DECIDING: readonly ResourceName[] = ['handlers', 'network-threads', 'cpu', 'network-in', 'network-out'];

function sees({ ratios, capacities, load }: BrokerFigures, resource: ResourceName): boolean {
  const has = (name: ResourceName) => ratios.some(({ kind }) => kind === name);
  if (resource !== 'network-in' && resource !== 'network-out') {
    return has(resource);
  }
  // Once every byte is read, no more comes in than goes out. A stated speed may be a burst, and shows no headroom.
  const isCovered = resource === 'network-in' && (load.bytesOut ?? 0) >= 0.95 * (load.bytesIn ?? Infinity);
  const { networkBytesPerSecond: link } = capacities;
  return link !== undefined && !link.mayBeBurst && (has(resource) || (isCovered && has('network-out')));
}

/** Why there is no estimate to judge by, where one was tried. */
export function whyNoEstimate({ limit, estimate, evaluation }: ClusterFigures): Problem[] {
  const problems = limit || evaluation.model.estimate ? [] : (estimate?.problems ?? []);
  return problems.filter(({ code }) => code !== 'estimate-needs-prometheus');
}

/**
 * Calm only where the survivors of any loss stay within what is proven, or where nothing that usually binds is unseen.
 * A resource that leaves no headroom has a problem of its own.
 */
export function estimateProblems(figures: ClusterFigures, isProven: boolean): StateProblem[] {
  const estimate = standingEstimate(figures.evaluation.model);
  if (!estimate) {
    return [];
  }
  const reporting = figures.brokers.filter(({ traffic }) => traffic);
  const unseen = DECIDING.filter((resource) => !reporting.every((broker) => sees(broker, resource)));
  const isSlow = reporting.some(({ summary }) => (summary?.produceP99Ms ?? 0) > SLOW_BY_ANY_LIMIT_MS);
  const range = `The limit is only an estimate from history: ${describeRange(estimate.bytesPerSecond)} per broker.`;
  const lack = unseen.length > 0 ? `${describeUnseen(unseen)} cannot be seen` : 'writes are slow';
  const unknown = `${range} It is not proven that a broker can go, and ${lack}.`;
  return [
    isProven || (unseen.length === 0 && !isSlow)
      ? { code: 'limit-estimated', state: null, message: range }
      : { code: 'no-limit', state: 'unknown', message: unknown },
    ...estimate.problems.map((problem) => ({ ...problem, state: null })),
  ];
}
