/** A count rests on the limit and on even load. What the live cluster shows beyond that is heard here. */
import type { Problem } from '../../base/failure';
import { mayOverstate } from '../../cluster/conditions/limit-fit';
import type { Judgment } from '../../cluster/judge';
import type { LossOutcome } from '../../cluster/loss/answer';

export function misfitOf(judgment: Judgment): Problem | null {
  const misfit = judgment.problems.find(({ code }) => mayOverstate(code, judgment));
  return misfit ? { code: misfit.code, message: misfit.message } : null;
}

/** The racks of a cluster that can lose one today. Shrinking must not take that away. */
export function racksToKeep({ losses, evaluation }: Judgment): number | undefined {
  const racks = new Set(evaluation.model.brokers.flatMap(({ rack }) => rack ?? []));
  return losses.rack?.outcome.verdict === 'yes' ? racks.size : undefined;
}

/** What `can-lose` has against the losses that the plan is to outlast. Without `bootstrap`, it is enough that load fits. */
export function objectionNow({ losses }: Judgment, asksForRacks: boolean) {
  const outcomes: Array<[string, LossOutcome | undefined]> = [
    ['broker', losses.answer.outcomes[0]],
    [
      'rack',
      asksForRacks && losses.rack
        ? losses.answer.outcomes.find(({ scenario }) => scenario === 'largest-rack')
        : undefined,
    ],
  ];
  const objections = outcomes.flatMap(
    ([what, outcome]) => outcome?.objections.map((objection) => ({ ...objection, what })) ?? [],
  );
  return objections.find(({ verdict }) => verdict === 'no') ?? objections.find(({ code }) => code !== 'no-bootstrap');
}
