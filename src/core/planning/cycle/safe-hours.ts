/** The hours of the coming week in which a loss is a yes, and the windows that they make. */
import { Failure } from '../../base/failure';
import { maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatSeconds } from '../../base/units';
import { capitalized } from '../../base/words';
import type { Judgment } from '../../cluster/judge';
import { describeLost, type LossOutcome } from '../../cluster/loss/answer';
import { factsOf, type LossQuestion, lossOf, whyNoScenario } from '../../cluster/loss/can-lose';
import { isWorse } from '../../cluster/loss/losses';
import type { Span } from '../../metrics/isr-share';
import { assumptionsAhead } from './assumptions';
import { describeTime, wallClockAt } from './clock';
import type { ExpectedWeek } from './expected-week';
import { hoursIn, type JudgedHour, judgeHours } from './judge-hours';
import { wholeWeekFrom } from './loss-ahead';
import type { SafeHour, SafeHours, SafeWindow } from './safe-hours-answer';

const DEFAULT_WORK_SECONDS = 3600;

/** `toMs` is Infinity for a stretch that outlasts the week, and `lengthMs` then counts the next week's first hours. */
interface Stretch extends Span {
  lengthMs: number;
}

function stretchesOf(hours: readonly JudgedHour[], belongs: (outcome: LossOutcome) => boolean): Stretch[] {
  const spans: Span[] = [];
  for (const { fromMs, toMs } of hours.filter(({ outcome }) => belongs(outcome))) {
    spans.push({ fromMs: spans.at(-1)?.toMs === fromMs ? spans.pop()!.fromMs : fromMs, toMs });
  }
  const lengthOf = ({ fromMs, toMs }: Span) => toMs - fromMs;
  const goesOn = spans[0]?.fromMs === hours[0]!.fromMs && spans.at(-1)!.toMs === hours.at(-1)!.toMs;
  return spans.map((span) =>
    goesOn && span === spans.at(-1)
      ? { ...span, toMs: Infinity, lengthMs: lengthOf(span) + lengthOf(spans[0]!) }
      : { ...span, lengthMs: lengthOf(span) },
  );
}

function windowOf({ fromMs, toMs }: Span, nowMs: number, timeZone: string): SafeWindow {
  const start = describeTime(fromMs, timeZone);
  const end = toMs < Infinity ? describeTime(toMs, timeZone) : null;
  const [startDay] = start.split(',');
  const until = end ? `to ${fromMs > nowMs ? end.replace(`${startDay}, `, '') : end}` : 'onward';
  return {
    from: new Date(fromMs).toISOString(),
    to: end && new Date(toMs).toISOString(),
    summary: `${fromMs > nowMs ? start : 'now'} ${until}`,
  };
}

function hourOf({ fromMs, outcome }: JudgedHour, timeZone: string): SafeHour {
  const { verdict, capacity, summary, survivors } = outcome;
  const clock = wallClockAt(fromMs, timeZone);
  // Without the limit's ratios the others alone could look calm, and so would a load that history does not show.
  const isShown = verdict === 'no' || !outcome.objections.some(({ code }) => code === 'cycle-unknown');
  const ratios = survivors.flatMap(({ after, fullestOfTraffic }) => (isShown && after && fullestOfTraffic) || []);
  return {
    from: new Date(fromMs).toISOString(),
    date: clock.toISOString().slice(0, 10),
    hour: clock.getUTCHours(),
    ...{ verdict, capacity, summary },
    fullest: maxBy(ratios, ({ value }) => value) ?? null,
  };
}

interface Asked {
  subject: string;
  forSeconds: number;
  describe(span: Span): string;
}

function describeWindows([next]: readonly Stretch[], hours: readonly JudgedHour[], asked: Asked): string {
  const { subject, describe } = asked;
  if (next!.fromMs > hours[0]!.fromMs) {
    const why =
      hours[0]!.outcome.verdict === 'yes'
        ? `The present one is too short for ${formatSeconds(asked.forSeconds)}.`
        : `Not now: ${hours[0]!.outcome.summary}`;
    return `The next window to lose ${subject} is ${describe(next!)}. ${why}`;
  }
  // A host's name keeps its case.
  const who = subject.replace(/^(any|the|a|broker|controller) /, capitalized);
  const ending = hours.find(({ fromMs }) => fromMs === next!.toMs);
  return ending
    ? `${who} can go from ${describe(next!)}. After that: ${ending.outcome.summary}`
    : `${who} can go at any hour of the week.`;
}

function describeNone(hours: readonly JudgedHour[], { subject, forSeconds, describe }: Asked): string {
  const longest = maxBy(
    stretchesOf(hours, ({ verdict }) => verdict === 'yes'),
    ({ lengthMs }) => lengthMs,
  );
  if (longest) {
    return `No window to lose ${subject} lasts ${formatSeconds(forSeconds)}. The longest is ${describe(longest)}.`;
  }
  const fitting = stretchesOf(hours, ({ verdict, capacity }) => verdict === 'unknown' && capacity === 'yes');
  const fits = fitting.find(({ lengthMs }) => lengthMs >= forSeconds * 1000);
  if (fits) {
    const { objections } = hours.find(({ fromMs }) => fromMs === fits.fromMs)!.outcome;
    return `Without ${subject}, the load fits from ${describe(fits)}, but that is no yes. ${objections[0]!.message}`;
  }
  const { outcome } = hours.reduce((best, hour) => (isWorse(best.outcome, hour.outcome) ? hour : best));
  return outcome.verdict === 'no'
    ? `There is no hour of the week in which ${subject} can go. Even in the best: ${outcome.summary}`
    : `No hour is known in which ${subject} can go. ${outcome.summary}`;
}

export function* findSafeHours(
  judgment: Judgment,
  question: LossQuestion & { forSeconds?: number },
  week: ExpectedWeek,
): Steps<SafeHours> {
  const { forSeconds = DEFAULT_WORK_SECONDS } = question;
  const [{ timeZone }, facts, loss] = [week, factsOf(judgment, question), lossOf(judgment, question)];
  if (loss.casesIn(judgment.evaluation.model).length === 0) {
    throw new Failure('not-enough-data', whyNoScenario(judgment, loss.scenario));
  }
  const judged = yield* judgeHours(facts, loss, week, yield* hoursIn(facts, week, wholeWeekFrom(judgment.atMs)));
  const nowMs = Math.max(Math.round(judgment.atMs), judged[0]!.fromMs);
  const hours = judged.map((hour) => ({ ...hour, fromMs: Math.max(hour.fromMs, nowMs) }));
  const stretches = stretchesOf(hours, ({ verdict }) => verdict === 'yes').filter(
    ({ lengthMs }) => lengthMs >= forSeconds * 1000,
  );
  const windows = stretches.map((stretch) => windowOf(stretch, nowMs, timeZone));
  const subject = loss.scenario === 'largest-rack' ? 'the largest rack' : describeLost(hours[0]!.outcome);
  const asked = { subject, forSeconds, describe: (span: Span) => windowOf(span, nowMs, timeZone).summary };
  return {
    ...{ scenario: loss.scenario, subject, timeZone, forSeconds, windows },
    isOpen: stretches[0]?.fromMs === nowMs,
    next: windows[0] ?? null,
    summary: stretches.length > 0 ? describeWindows(stretches, hours, asked) : describeNone(hours, asked),
    hours: hours.map((hour) => hourOf(hour, timeZone)),
    assumptions: assumptionsAhead(facts, week),
  };
}
