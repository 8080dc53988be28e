/** Asks whether brokers can go: once, or again and again until a yes holds steady. */
import { Failure } from '../../../core/base/failure';
import { finish } from '../../../core/base/steps';
import { formatSeconds, formatSetSeconds, parseSeconds } from '../../../core/base/units';
import type { Judgment } from '../../../core/cluster/judge';
import type { LossAnswer } from '../../../core/cluster/loss/answer';
import { canLose, type LossQuestion, whyNoScenario } from '../../../core/cluster/loss/can-lose';
import { nowMs } from '../../../system/clock';
import type { Context } from '../context';
import { printable } from '../output/print';
import { keepLookingAt } from '../watching/look';

/** A yes must last for this many windows, so that it rests on samples that the first yes did not. */
const STEADY_WINDOWS = 2;

export interface LossOptions extends Omit<LossQuestion, 'needsLeadersBack'> {
  wait?: number;
  window: string;
}

export function askedIn({ outcomes }: LossAnswer, judgment: Judgment, { scenario }: LossQuestion) {
  const asked = outcomes.find((outcome) => scenario === undefined || outcome.scenario === scenario);
  if (!asked) {
    throw new Failure('not-enough-data', whyNoScenario(judgment, scenario!));
  }
  return asked;
}

function answerFrom(judgment: Judgment, options: LossOptions) {
  const answer = finish(canLose(judgment, { ...options, needsLeadersBack: options.wait !== undefined }));
  return { judgment, answer, asked: askedIn(answer, judgment, options) };
}

/** The first answer or, with `--wait`, the one that ends the waiting. `onYes` hears of each yes on the way. */
export async function findAnswer(context: Context, name: string, options: LossOptions, onYes: () => void) {
  const { wait, window } = options;
  const deadlineMs = nowMs() + (wait ?? 0) * 1000;
  let yesSinceMs: number | null = null;
  let told: string | undefined;
  const tell = (code: string, text: string) => {
    if (code !== told) {
      process.stderr.write(`${printable(text)}\n`);
    }
    told = code;
  };
  for await (const judgment of await keepLookingAt(context, name, window, { estimates: !options.skipLoad })) {
    const { metadata } = judgment;
    const isLate = nowMs() >= deadlineMs;
    if ('code' in metadata && metadata.code !== 'no-bootstrap' && !isLate) {
      yesSinceMs = null;
      tell(metadata.code, `Waiting. ${metadata.message}`);
      continue;
    }
    const found = answerFrom(judgment, options);
    const [objection] = found.asked.objections;
    if (!objection) {
      onYes();
    }
    yesSinceMs = objection ? null : (yesSinceMs ?? nowMs());
    const steadySeconds = wait === undefined ? 0 : STEADY_WINDOWS * parseSeconds(window);
    // Without bootstrap there can be no yes, however long one waits.
    if (yesSinceMs === null ? isLate || 'code' in metadata : nowMs() - yesSinceMs >= steadySeconds * 1000) {
      if (wait && objection && isLate) {
        tell('late', `Gave up after waiting ${formatSeconds(wait)}.`);
      }
      return found;
    }
    tell(
      objection?.code ?? 'yes',
      objection
        ? `Waiting. ${found.asked.summary}`
        : `Yes so far. It must hold for ${formatSetSeconds(steadySeconds)}.`,
    );
  }
  throw new Error('The judgments ended.');
}
