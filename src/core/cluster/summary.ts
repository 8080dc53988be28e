/** The one sentence about a cluster, which the list, the page and `check` all lead with. */
import type { Code } from '../base/codes/catalog';
import { describeUse } from '../capacity/use-words';
import type { Use } from './conditions/binding';
import type { ClusterFigures } from './conditions/figures';
import type { StateProblem } from './conditions/states';
import { isRunning } from './evidence/reading';
import type { LossVerdict } from './loss/answer';
import type { Losses } from './loss/losses';
import { standingEstimate } from './model/model';
import { describeCatchUp } from './recovery/words';

const LAGGING: readonly Code[] = ['broker-catching-up', 'replicas-behind', 'under-replicated', 'under-min-isr'];

/** `verdict` is that on any one broker, and `count` is how many can go together. */
export function describeLosable(verdict: LossVerdict, count: number | null, brokerCount: number | null): string {
  if (verdict === 'unknown') {
    return count
      ? "The cluster's load would fit on one broker fewer."
      : 'Whether the cluster can lose a broker is unknown.';
  }
  const ability = ['cannot lose a broker', 'can lose a broker'][count ?? 0];
  return `The cluster ${ability ?? `can lose any ${count} of its ${brokerCount} brokers`}.`;
}

/** For a resource that binds and is in no trouble. */
export const describeFullest = (use: Use) => `Fullest now: ${describeUse(use)}.`;

function calmSummary({ uses: [binding], brokers, evaluation }: ClusterFigures, { answer, count }: Losses): string {
  const { verdict, summary, objections } = answer.outcomes[0]!;
  const isBlind = brokers.some((broker) => broker.summary?.handlerIdleRatio === null);
  const why = !isBlind && verdict === 'unknown' && !count && summary;
  const isEstimateNamed = why && objections[0]?.code === 'not-proven';
  const sentences = [
    binding && describeFullest(binding),
    isBlind
      ? 'But the metrics cannot show every kind of congestion.'
      : describeLosable(verdict, count, brokers.filter(isRunning).length),
    why,
    standingEstimate(evaluation.model) && !isEstimateNamed && 'This rests on an estimate from history.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/**
 * The worst problem leads. A resource that binds and is past a threshold is always named, whatever is worse. So is
 * what a broker that is behind has left.
 */
export function summarize(figures: ClusterFigures, losses: Losses, problems: readonly StateProblem[]): string {
  const [[worst], [binding]] = [problems, figures.uses];
  if (!worst?.state) {
    return calmSummary(figures, losses);
  }
  const ofBinding = binding && problems.find(({ state, resource }) => state !== null && resource === binding.kind);
  const progress = figures.recovery.catchingUp.slice(0, 1).map(describeCatchUp);
  const isOfLag = problems.some(({ code }) => LAGGING.includes(code));
  const further = [ofBinding !== worst && ofBinding?.message, ...(isOfLag ? progress : [])];
  return [worst.message, ...further.filter((sentence) => sentence && !worst.message.includes(sentence))].join(' ');
}
