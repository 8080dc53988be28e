/** The cheapest steps that bring every broker under the headroom line, or that empty one broker. */
import type { Problem } from '../../base/failure';
import { sumIfKnown } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatPercent } from '../../base/units';
import { counted } from '../../base/words';
import { doubtsOf } from '../../capacity/ratio';
import { RESOURCE_NAMES, type ResourceName } from '../../capacity/resources';
import type { Judgment } from '../../cluster/judge';
import { nameBrokerDown } from '../../cluster/loss/availability';
import { nameOf, standingEstimate } from '../../cluster/model/model';
import type { Advice, AdviceReply, Step } from './answer';
import { leftoverProblems, stuckProblems } from './leftovers';
import { spreadEvenly } from './more-brokers';
import { kindsOf, lineOf, outlookOf, overLine, peakOf } from './outlook';
import { Planner } from './planner';
import { dominantClient, namedClient } from './quota';
import { Runbook } from './runbook/runbook';
import { OF_LEADERS } from './search/weights';
import { type Situation, situationOf } from './situation';
import { writeStep } from './steps';
import { describeOutlook } from './words';

export interface AdviceQuestion {
  /** The broker to empty, by its id or by the name of its metrics. */
  drain?: string;
}

type Verdict = Pick<Advice, 'outcome' | 'summary'>;
type Found = Omit<Advice, keyof Verdict | 'assumptions'>;

const sentence = (text: string) => text.replace(/^broker /, 'Broker ');

/** Being under the line is not being well, so whatever else is wrong is said with it. */
function withoutNeed(judgment: Judgment, { doubts }: Situation, { before, line }: Found): Verdict {
  if (!before || doubts.length > 0) {
    const seen = before ? 'Nothing that can be seen is over the headroom line, but it' : 'It';
    return {
      outcome: 'unknown',
      summary: `${seen} is not known whether a step is needed. ${doubts[0]?.message ?? judgment.summary}`,
    };
  }
  const calm = `Every broker is under the headroom line (${formatPercent(line)}): at the fullest, ${describeOutlook(before, line)}.`;
  return {
    outcome: 'not-needed',
    summary:
      judgment.state === 'ok'
        ? `Nothing is needed. ${calm}`
        : `No move or quota is needed. ${calm} But something else is wrong. ${judgment.summary}`,
  };
}

function ofRelief({ doubts, obstacles }: Situation, { before, after, line, steps, problems }: Found): Verdict {
  const now = sentence(`${describeOutlook(before!, line)} (headroom line: ${formatPercent(line)}).`);
  const why = (obstacles[0] ?? problems[0])?.message ?? '';
  if (steps.length === 0) {
    return obstacles.length > 0
      ? { outcome: 'unknown', summary: `${now} No step can be given now. ${why}` }
      : { outcome: 'nothing-helps', summary: `${now} No move, quota or new broker helps. ${why}` };
  }
  const they = steps.length > 1 ? `${steps.length} steps bring` : 'One step brings';
  const peak = formatPercent(after!.ratio);
  if (after!.brokersOverLine > 0) {
    return {
      outcome: 'not-enough',
      summary: `${now} ${they} the fullest broker to ${peak}, which is not enough. ${why}`,
    };
  }
  const added = steps.at(-1)!.brokersToAdd;
  if (added > 0) {
    return {
      outcome: 'needs-brokers',
      summary: `${now} To bring every broker under the line takes ${counted(added, 'more broker')}.`,
    };
  }
  // A missing limit leaves the traffic unjudged, and takes nothing from what is said of the other resources.
  const doubt = doubts.find(({ code }) => code !== 'no-limit');
  return doubt
    ? { outcome: 'unknown', summary: `${now} ${they} the fullest broker that can be seen to ${peak}. ${doubt.message}` }
    : { outcome: 'enough', summary: `${now} ${they} every broker under the line, and the fullest to ${peak}.` };
}

function ofDrain(
  name: string,
  { may, obstacles, doubts }: Situation,
  stuck: Problem[],
  { after, steps, line }: Found,
): Verdict {
  const added = steps.at(-1)?.brokersToAdd ?? 0;
  if (may !== 'copy') {
    return { outcome: 'unknown', summary: `No plan to empty ${name} can be given now. ${obstacles[0]!.message}` };
  }
  if (stuck.length > 0) {
    const summary = sentence(
      `${name} cannot be emptied${added > 0 ? ' until a broker is added' : ''}. ${stuck[0]!.message}`,
    );
    return { outcome: added > 0 ? 'needs-brokers' : 'nothing-helps', summary };
  }
  const last = steps.findLast(({ kind }) => kind !== 'add-brokers');
  if (!last) {
    return { outcome: 'not-needed', summary: sentence(`${name} holds no replica.`) };
  }
  const then = `Once ${name} is empty, ${describeOutlook(last.after, line, true)}`;
  if (added > 0 || after!.brokersOverLine > 0) {
    const first = added > 0 ? ` Add ${counted(added, 'broker')} first, and ask again.` : '';
    return {
      outcome: added > 0 ? 'needs-brokers' : 'not-enough',
      summary: `${then}, which is over the headroom line (${formatPercent(line)}).${first}`,
    };
  }
  return doubts.length > 0
    ? { outcome: 'unknown', summary: `${then}. It is not known whether the others can carry it. ${doubts[0]!.message}` }
    : { outcome: 'enough', summary: `${then}, and every broker is under the headroom line.` };
}

function assumptionsOf({ evaluation }: Situation, steps: readonly Step[]): string[] {
  const has = (...kinds: Array<Step['kind']>) => steps.some(({ kind }) => kinds.includes(kind));
  const { model } = evaluation;
  const soft = overLine(evaluation).find((use) => use.soft.length > 0);
  const assumptions = [
    steps.length > 0 &&
      'Traffic stays as it is now, and each partition takes its own along. The daily peak is not allowed for.',
    soft
      ? `The need is not certain: ${doubtsOf(soft)}.`
      : standingEstimate(model) && 'The limit is only an estimate from history.',
    !model.limit && !standingEstimate(model) && 'There is no limit, so the traffic itself is not held against one.',
    has('restore-leaders', 'move-leaders', 'move-replicas') &&
      'Every partition keeps its replica count and its racks, and Kafka drops an old replica only once the new one is in sync.',
    has('move-replicas', 'move-between-disks') &&
      'The copying runs at its throttle. Few replica fetchers or slow disks make it take longer.',
    has('quota') &&
      "A quota slows the client down: a producer's writes wait or fail, and a consumer falls behind. Clients' rates carry no topic, so where its load lies is an inference.",
    has('add-brokers') &&
      `New brokers are like the smallest that is there${model.partitions ? '' : ', and the load is spread evenly'}. The count is for the present load. "plan" also allows for the peak and for losing a broker.`,
  ];
  return assumptions.filter((assumption) => typeof assumption === 'string');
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
      ? planner.evened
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
  const isAsked = isNeeded || drain !== undefined;
  const problems = [
    ...(isAsked ? situation.obstacles : []),
    ...stuck,
    ...ofRelieving,
    ...ofSteps,
    ...situation.doubts,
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
      ? ofDrain(off ?? drain, situation, stuck, found)
      : isNeeded
        ? ofRelief(situation, found)
        : withoutNeed(judgment, situation, found);
  const files = yield* runbook.finish(planner.placed, [
    `The plan for ${cluster}, as it was at ${found.at}.`,
    verdict.summary,
  ]);
  return { ...verdict, ...found, assumptions: assumptionsOf(situation, steps), files };
}
