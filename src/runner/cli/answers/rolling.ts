/** `can-lose --rolling`. */
import { finish } from '../../../core/base/steps';
import { capitalized, orUnknown } from '../../../core/base/words';
import { describeRatio } from '../../../core/capacity/ratio';
import { gateCommand, type RollingAnswer } from '../../../core/cluster/loss/rolling-answer';
import { isAhead, planRollingAhead } from '../../../core/planning/cycle/loss-ahead';
import type { Context } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';
import { lookAt } from '../watching/look';
import { type CycleOptions, lookWithCycle, openCycle, VERDICTS } from './loss-cycle';

async function planOf(context: Context, name: string, options: CycleOptions): Promise<RollingAnswer> {
  if (isAhead(options)) {
    const { judgment, week } = await lookWithCycle(context, name, options);
    return finish(planRollingAhead(judgment, options, week));
  }
  const cycle = await openCycle(context, name, options);
  const judgment = await lookAt(context, name, options.window, { estimates: !options.skipLoad });
  cycle.start();
  return finish(planRollingAhead(judgment, options, await cycle.end()));
}

function stepTable({ steps }: RollingAnswer, showsLoad: boolean): string {
  const ofLoad = (cell: string) => (showsLoad ? [cell] : []);
  return renderTable(
    ['Step', 'Restart', 'Rack', 'Controller', ...ofLoad('Fullest survivor'), 'Answer'],
    steps.map(({ brokers, racks, controller, fullest, verdict }, index) => [
      index + 1,
      brokers.join(','),
      racks.join(','),
      controller ?? '',
      ...ofLoad(orUnknown(fullest, describeRatio)),
      VERDICTS[verdict],
    ]),
  );
}

export async function printRolling(context: Context, name: string, options: CycleOptions): Promise<void> {
  const plan = await planOf(context, name, options);
  process.exitCode = plan.verdict === 'yes' ? 0 : 1;
  if (context.json) {
    return printJson<'can-lose --rolling'>({ cluster: name, ...plan });
  }
  const { steps } = plan;
  const held = steps.flatMap(({ objections }) => objections.map(({ message }) => message));
  const when = options.at === 'peak' ? " at the week's peak" : isAhead(options) ? ' in that time' : ' now';
  const lacksLimit = steps.some(({ objections }) => objections.some(({ code }) => code === 'no-limit'));
  printAnswer(
    [
      `Can ${name} be restarted${when}? ${capitalized(VERDICTS[plan.verdict])}. ${plan.summary}`,
      plan.until?.summary ?? null,
      lacksLimit && 'To ask only about partitions and controllers, add --skip-load.',
      steps.length > 0 && stepTable(plan, !options.skipLoad && !lacksLimit),
      bullets('Also:', [...new Set(held)].filter((message) => !plan.summary.includes(message.slice(1))).slice(0, 10)),
      steps.length > 0 &&
        `Before each step, wait for its yes. For the first:\n  ${gateCommand(name, steps[0]!, options.skipLoad)}`,
    ],
    plan.assumptions,
  );
}
