/** What the steps come to, and what that rests on. */
import type { Problem } from '../../base/failure';
import { formatPercent, formatPercentAgainst } from '../../base/units';
import { counted } from '../../base/words';
import { ADVICE } from '../../capacity/advice';
import { doubtsOf } from '../../capacity/ratio';
import type { Judgment } from '../../cluster/judge';
import { standingEstimate } from '../../cluster/model/model';
import type { Advice, Step } from './answer';
import { overLine } from './outlook';
import type { Situation } from './situation';
import { describeOutlook } from './words';

type Verdict = Pick<Advice, 'outcome' | 'summary'>;
export type Found = Omit<Advice, keyof Verdict | 'assumptions'>;

const sentence = (text: string) => text.replace(/^broker /, 'Broker ');

/** Being under the line is not being well, so whatever else is wrong is said with it. */
export function withoutNeed(judgment: Judgment, { doubts }: Situation, { before, line }: Found): Verdict {
  if (!before || doubts.length > 0) {
    const seen = before ? 'Nothing that can be seen is over the headroom line, but it' : 'It';
    return {
      outcome: 'unknown',
      summary: `${seen} is not known whether a step is needed. ${doubts[0]?.message ?? judgment.summary}`,
    };
  }
  const calm = `Every broker is under the headroom line (${formatPercent(line)}): at the fullest, ${describeOutlook(before, line)}.`;
  if (judgment.state === 'ok') {
    return { outcome: 'not-needed', summary: `Nothing is needed. ${calm}` };
  }
  if (judgment.uses.some(({ fullWithin }) => fullWithin)) {
    return { outcome: 'other-trouble', summary: `${judgment.summary} ${ADVICE['disk-space']}` };
  }
  return {
    outcome: judgment.state === 'low-headroom' ? 'not-needed' : 'other-trouble',
    summary: `There is no step to give. ${calm} But that is not all. ${judgment.summary}`,
  };
}

export function ofRelief(
  { evaluation, doubts, obstacles }: Situation,
  { before, after, line, steps, problems }: Found,
): Verdict {
  const soft = doubtsOf(overLine(evaluation)[0]!);
  const now = sentence(
    `${describeOutlook(before!, line)} (headroom line: ${formatPercent(line)})${soft && `, though ${soft}`}.`,
  );
  const why = (obstacles[0] ?? problems[0])?.message ?? '';
  if (steps.length === 0) {
    return obstacles.length > 0
      ? { outcome: 'unknown', summary: `${now} No step can be given now. ${why}` }
      : { outcome: 'nothing-helps', summary: `${now} No move, quota or new broker helps. ${why}` };
  }
  const they = steps.length > 1 ? `${steps.length} steps bring` : 'One step brings';
  const peak = formatPercentAgainst(after!.ratio, line);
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

export function ofDrain(
  name: string,
  { may, obstacles }: Situation,
  { stuck, doubts }: Record<'stuck' | 'doubts', Problem[]>,
  { after, steps, line }: Found,
): Verdict {
  const added = steps.at(-1)?.brokersToAdd ?? 0;
  if (may !== 'copy') {
    return { outcome: 'unknown', summary: `No plan to empty ${name} can be given now. ${obstacles[0]!.message}` };
  }
  if (stuck.length > 0) {
    const summary = sentence(
      `${name} cannot be emptied${added > 0 ? ` without ${counted(added, 'more broker')}` : ''}. ${stuck[0]!.message}`,
    );
    return { outcome: added > 0 ? 'needs-brokers' : 'nothing-helps', summary };
  }
  const last = steps.findLast(({ kind }) => kind !== 'add-brokers');
  if (!last) {
    return { outcome: 'not-needed', summary: sentence(`${name} holds no replica.`) };
  }
  const then = `Once ${name} is empty, ${describeOutlook(last.after, line, true)}`;
  if (added > 0 || after!.brokersOverLine > 0) {
    const first = added > 0 ? ` To stay under it, add ${counted(added, 'broker')} first, and ask again.` : '';
    return {
      outcome: added > 0 ? 'needs-brokers' : 'not-enough',
      summary: `${then}, which is over the headroom line (${formatPercent(line)}).${first}`,
    };
  }
  return doubts.length > 0
    ? { outcome: 'unknown', summary: `${then}. It is not known whether the others can carry it. ${doubts[0]!.message}` }
    : { outcome: 'enough', summary: `${then}, and every broker is under the headroom line.` };
}

export function assumptionsOf(
  { state }: Judgment,
  { evaluation, drained }: Situation,
  steps: readonly Step[],
): string[] {
  const has = (...kinds: Array<Step['kind']>) => steps.some(({ kind }) => kinds.includes(kind));
  const { model } = evaluation;
  const assumptions = [
    steps.length > 0 &&
      'Traffic stays as it is now, and each partition takes its own along. The daily peak is not allowed for.',
    standingEstimate(model) && 'The limit is only an estimate from history.',
    state === 'congested' &&
      steps.length > 0 &&
      'Congested brokers hold their clients back, so traffic may rise once they are relieved. Ask again then.',
    drained !== null &&
      has('move-replicas') &&
      !model.brokers.some(({ id }) => id === drained) &&
      model.brokers.some(({ rack }) => rack !== null) &&
      'Kafka does not tell the rack of a broker that is down. Each replica goes to a rack that its partition lacks, where there is one.',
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
