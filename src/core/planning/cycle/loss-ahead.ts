/** `can-lose` and the rolling order, for times to come. */
import { UsageError } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { readZonedTimeMs } from '../../base/times';
import { HOUR_MS } from '../../base/units';
import type { Judgment } from '../../cluster/judge';
import { type LossAnswer, type LossOutcome, type LossTurn } from '../../cluster/loss/answer';
import { canLose, factsOf, type LossQuestion, lossOf } from '../../cluster/loss/can-lose';
import { isWorse, type Loss, scenarioLoss } from '../../cluster/loss/losses';
import { GRAVITY, type LossFacts } from '../../cluster/loss/outcome';
import {
  lossOfSteps,
  orderRestart,
  planRolling,
  type RollingQuestion,
  rollingFactsOf,
} from '../../cluster/loss/rolling';
import type { RollingAnswer } from '../../cluster/loss/rolling-answer';
import type { Span } from '../../metrics/isr-share';
import { assumptionsAhead } from './assumptions';
import { describeTime, WEEK_MS } from './clock';
import type { ExpectedWeek } from './expected-week';
import { highestOf } from './hour-loads';
import { doubtsOfHour, factsUnder, hoursIn, type JudgedHour, judgeHours } from './judge-hours';

export interface LossTime {
  /** When the work starts, in milliseconds since 1970. By default now. `peak` is the worst hour of the coming week. */
  at?: 'peak' | number;
  /** How long it takes. */
  forSeconds?: number;
}

export function parseLossTime(text: string): NonNullable<LossTime['at']> {
  const at = text.trim().toLowerCase() === 'peak' ? 'peak' : readZonedTimeMs(text);
  if (at === null) {
    throw new UsageError('bad-usage', 'For the time, give "peak", or a date with its zone, such as 2027-01-05T02:00Z.');
  }
  return at;
}

export const isAhead = ({ at, forSeconds }: LossTime) => at !== undefined || forSeconds !== undefined;

export const wholeWeekFrom = (fromMs: number): Span => ({ fromMs, toMs: fromMs + WEEK_MS });

function spanOf({ at, forSeconds = 0 }: LossTime, nowMs: number, { hours }: ExpectedWeek): Span {
  if (at === 'peak') {
    return wholeWeekFrom(nowMs);
  }
  const fromMs = Math.max(at ?? nowMs, nowMs, hours[0]!.fromMs);
  const toMs = fromMs + Math.max(1, forSeconds * 1000);
  if ((at ?? nowMs) < nowMs - HOUR_MS || fromMs >= hours.at(-1)!.toMs || toMs > nowMs + WEEK_MS + HOUR_MS) {
    throw new UsageError('bad-usage', 'The work must start and end within the next 7 days.');
  }
  // The week's last hour ends where its first began, a week on.
  return toMs > hours.at(-1)!.toMs ? wholeWeekFrom(nowMs) : { fromMs, toMs };
}

const isoOf = (atMs: number) => new Date(atMs).toISOString();

/** The loss in the worst of these hours. */
function worstHourOf(hours: readonly JudgedHour[]): LossOutcome {
  const worst = hours.reduce((earlier, hour) => (isWorse(hour.outcome, earlier.outcome) ? hour : earlier));
  return { ...worst.outcome, at: isoOf(worst.fromMs) };
}

/** Each scenario is judged in its own worst hour. */
export function* canLoseAhead(
  judgment: Judgment,
  question: LossQuestion & LossTime,
  week: ExpectedWeek,
): Steps<LossAnswer> {
  const facts = { ...factsOf(judgment, question), failovers: new Map() };
  const hours = yield* hoursIn(facts, week, spanOf(question, judgment.atMs, week));
  const now = yield* canLose(judgment, question);
  const outcomes: LossOutcome[] = [];
  for (const { scenario } of now.outcomes) {
    const loss = scenario === 'chosen' ? lossOf(judgment, question) : scenarioLoss(scenario);
    outcomes.push(worstHourOf(yield* judgeHours(facts, loss, week, hours)));
  }
  return { ...now, outcomes, assumptions: assumptionsAhead(facts, week) };
}

/** When a yes ends. An hour that is unknown ends it too, but a no that follows is told as well. */
function* turnOf(facts: LossFacts, loss: Loss, week: ExpectedWeek): Steps<LossTurn> {
  const nowMs = facts.figures.atMs;
  const hours = yield* judgeHours(facts, loss, week, yield* hoursIn(facts, week, wholeWeekFrom(nowMs)));
  const firstAtLeast = (verdict: 'unknown' | 'no') =>
    hours.find(({ outcome }) => GRAVITY[outcome.verdict] >= GRAVITY[verdict]);
  const [first, refused] = [firstAtLeast('unknown'), firstAtLeast('no')];
  if (!first) {
    return { at: null, verdict: 'yes', summary: 'By the weekly cycle, that holds for the next 7 days.' };
  }
  const isUnknown = !refused && week.hours.every(({ isKnown }) => !isKnown);
  const tell = ({ fromMs, outcome }: JudgedHour) => {
    const when =
      fromMs <= nowMs || fromMs === week.hours[0]!.fromMs
        ? 'within this hour'
        : `from ${describeTime(fromMs, week.timeZone)} (${week.timeZone})`;
    const change = outcome.verdict === 'no' ? 'By the weekly cycle it is a no' : 'It is not known to hold';
    return `${change} ${when}. ${outcome.summary}`;
  };
  return {
    at: isoOf(Math.max(first.fromMs, nowMs)),
    verdict: first.outcome.verdict,
    summary: isUnknown
      ? `How long that holds is not known. ${week.lack.message}`
      : [...new Set([first, refused ?? first])].map(tell).join(' '),
  };
}

/** Says of one outcome of an answer, if that is a yes, how long it holds. */
export function* withTurn(
  answer: LossAnswer,
  judgment: Judgment,
  question: LossQuestion,
  week: ExpectedWeek,
): Steps<LossAnswer> {
  const loss = lossOf(judgment, question);
  const asked = answer.outcomes.find(({ scenario }) => scenario === loss.scenario);
  if (asked?.verdict !== 'yes' || question.skipLoad) {
    return answer;
  }
  const until = yield* turnOf(factsOf(judgment, question), loss, week);
  return { ...answer, outcomes: answer.outcomes.map((each) => (each === asked ? { ...each, until } : each)) };
}

/** An order that holds throughout the time that is asked about. Without one it is for now, and says how long it holds. */
export function* planRollingAhead(
  judgment: Judgment,
  question: RollingQuestion & LossTime,
  week: ExpectedWeek | null,
): Steps<RollingAnswer> {
  const facts = rollingFactsOf(judgment, question);
  if (!week || question.skipLoad || !isAhead(question)) {
    const plan = yield* planRolling(judgment, question);
    const isTold = week && !question.skipLoad && plan.verdict === 'yes';
    return isTold ? { ...plan, until: yield* turnOf(facts, lossOfSteps(plan), week) } : plan;
  }
  const hours = yield* hoursIn(facts, week, spanOf(question, judgment.atMs, week));
  const then = factsUnder(facts, highestOf(hours.map(({ loads }) => loads)));
  const unseen = hours.flatMap((hour) => doubtsOfHour(facts, week, hour));
  const standing = { ...then.standing, load: [...then.standing.load, ...unseen] };
  return yield* orderRestart({ ...then, standing }, question, assumptionsAhead(facts, week));
}
