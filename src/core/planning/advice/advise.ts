/** The cheapest steps that bring every broker under the headroom line, or that empty one broker. */
import type { Problem } from '../../base/failure';
import { sumIfKnown } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatPercent } from '../../base/units';
import { RESOURCE_NAMES, type ResourceName } from '../../capacity/resources';
import type { Judgment } from '../../cluster/judge';
import { nameBrokerDown } from '../../cluster/loss/availability';
import { doubtsOfHistory } from '../../cluster/loss/proven';
import { nameOf } from '../../cluster/model/model';
import type { AdviceReply, Step } from './answer';
import { leftoverProblems, stuckProblems } from './leftovers';
import { spreadEvenly } from './more-brokers';
import { kindsOf, lineOf, outlookOf, overLine, peakOf } from './outlook';
import { Planner } from './planner';
import { dominantClient, namedClient } from './quota';
import { Runbook } from './runbook/runbook';
import { OF_LEADERS } from './search/weights';
import { type Situation, situationOf } from './situation';
import { writeStep } from './steps';
import { assumptionsOf, type Found, ofDrain, ofRelief, withoutNeed } from './verdict';

export interface AdviceQuestion {
  /** The broker to empty, by its id or by the name of its metrics. */
  drain?: string;
}

function* remarksOn(judgment: Judgment, planner: Planner, { evaluation, obstacles }: Situation): Steps<Problem[]> {
  const remarks: Problem[] = [];
  const kinds = kindsOf(overLine(planner.now, OF_LEADERS));
  if (!evaluation.model.partitions && kinds.length > 0 && obstacles[0]) {
    const even = formatPercent(peakOf(yield* spreadEvenly(planner.now.model), kinds));
    remarks.push({ code: obstacles[0].code, message: `With the load spread evenly, each broker would be at ${even}.` });
  }
  const afterLeaders = planner.steps[0]?.kind === 'leaders' ? planner.steps[0].after : evaluation;
  if (!judgment.clients?.length && overLine(afterLeaders, OF_LEADERS).length > 0) {
    const message =
      "A quota may be quicker, but the brokers do not export their clients' rates. Kafka records them only once some quota of that type exists: set a very high default for clients, and export kafka.server:type=Produce, Fetch and Request.";
    remarks.push({ code: 'clients-unseen', message });
  }
  return remarks;
}

/** An emptied broker is a lost one, so what keeps `can-lose` from a yes on the load keeps a drain from one too. */
function doubtsOfLoss({ losses }: Judgment, { now, steps }: Planner): Problem[] {
  const standing = losses.standing.load.filter(({ verdict }) => verdict === 'unknown');
  return [...standing, ...(steps.length > 0 ? doubtsOfHistory(now) : [])].map(({ code, message }) => ({
    code,
    message,
  }));
}

export function* advise(cluster: string, judgment: Judgment, { drain }: AdviceQuestion = {}): Steps<AdviceReply> {
  const situation = yield* situationOf(judgment, drain);
  const { evaluation, drained, may } = situation;
  const planner = new Planner(situation);
  const over = overLine(evaluation);
  const isNeeded = drain === undefined && over.length > 0;
  if (isNeeded) {
    yield* planner.relieve(namedClient(judgment, evaluation), dominantClient(judgment, evaluation));
  } else if (drained !== null && may === 'copy') {
    yield* planner.empty(drained);
  }

  const running = evaluation.model.brokers.find(({ id }) => id !== null && id === drained);
  const off = running ? nameOf(running) : drained === null ? null : nameBrokerDown(judgment, drained);
  const hasTraffic = outlookOf(evaluation, planner.evened, drained) !== null;
  const kinds: readonly ResourceName[] = isNeeded
    ? kindsOf(over)
    : drain !== undefined && hasTraffic
      ? [...planner.evened, ...(planner.overwhelmed ? [planner.overwhelmed.kind] : [])]
      : RESOURCE_NAMES;
  const runbook = new Runbook(evaluation.model, judgment.writes?.rates ?? new Float64Array());
  const [steps, ofSteps]: [Step[], Problem[]] = [[], []];
  for (const planned of planner.steps) {
    const after = outlookOf(planned.after, kinds, drained) ?? outlookOf(planned.after, RESOURCE_NAMES, drained)!;
    const { step, problems } = yield* writeStep(planned, after, runbook, off);
    steps.push(step);
    ofSteps.push(...problems);
  }
  const stuck = stuckProblems(planner);
  const ofRelieving = isNeeded
    ? [...leftoverProblems(planner, situation), ...(yield* remarksOn(judgment, planner, situation))]
    : [];
  const doubts = [...situation.doubts, ...(drain === undefined ? [] : doubtsOfLoss(judgment, planner))];
  const isAsked = isNeeded || drain !== undefined;
  const problems = [
    ...situation.obstacles.filter(({ code }) => isAsked || code === 'broker-down'),
    ...stuck,
    ...ofRelieving,
    ...ofSteps,
    ...doubts,
    ...(isAsked ? situation.remarks : []),
  ];
  const before = outlookOf(evaluation, kinds, drained);
  const found: Found = {
    at: new Date(judgment.atMs).toISOString(),
    line: lineOf(evaluation),
    drained,
    before,
    after: steps.at(-1)?.after ?? before,
    steps,
    bytesMoved: sumIfKnown(steps.map(({ bytesMoved }) => bytesMoved)),
    seconds: sumIfKnown(steps.map(({ seconds }) => seconds)),
    problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()],
  };
  const verdict =
    drain !== undefined
      ? ofDrain(off ?? drain, situation, { stuck, doubts }, found)
      : isNeeded
        ? ofRelief(situation, found)
        : withoutNeed(judgment, situation, found);
  const files = yield* runbook.finish(planner.placed, {
    cluster,
    atMs: judgment.atMs,
    summary: verdict.summary,
    drained,
  });
  return { ...verdict, ...found, assumptions: assumptionsOf(judgment, situation, steps), files };
}
