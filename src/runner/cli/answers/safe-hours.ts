/** `can-lose --hours`. */
import { finish } from '../../../core/base/steps';
import { formatSeconds } from '../../../core/base/units';
import { HOUR_MARKS, markOf, weekGridOf } from '../../../core/planning/cycle/grid';
import { findSafeHours } from '../../../core/planning/cycle/safe-hours';
import type { SafeHours } from '../../../core/planning/cycle/safe-hours-answer';
import type { Context } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { type CycleOptions, lookWithCycle } from './loss-cycle';

const MOST_WINDOWS = 8;
const DAY_WIDTH = 11;

function drawWeek({ hours }: SafeHours): string {
  const rows = weekGridOf(hours).map(({ day, cells }) =>
    [day.padEnd(DAY_WIDTH), ...cells.map((cell) => (cell ? HOUR_MARKS[markOf(cell)].sign : ' ').padStart(2))]
      .join(' ')
      .trimEnd(),
  );
  const head = [' '.repeat(DAY_WIDTH), ...Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'))];
  const shown = new Set(hours.map(markOf));
  const legend = Object.entries(HOUR_MARKS).flatMap(([mark, { sign, word }]) =>
    shown.has(mark as keyof typeof HOUR_MARKS) ? `${sign} ${word.toLowerCase()}` : [],
  );
  return [head.join(' '), ...rows, `${' '.repeat(DAY_WIDTH + 2)}${legend.join('   ')}`].join('\n');
}

export async function printSafeHours(context: Context, name: string, options: CycleOptions): Promise<void> {
  const { judgment, week } = await lookWithCycle(context, name, options);
  const answer = finish(findSafeHours(judgment, options, week));
  process.exitCode = answer.isOpen ? 0 : 1;
  if (context.json) {
    return printJson<'can-lose --hours'>({ cluster: name, ...answer });
  }
  const { windows, forSeconds, timeZone } = answer;
  const listed = windows.slice(0, MOST_WINDOWS).map(({ summary }) => summary);
  const more = windows.length > listed.length ? [`and ${windows.length - listed.length} more`] : [];
  printAnswer(
    [
      `${name}: ${answer.summary}`,
      drawWeek(answer),
      windows.length > 1 &&
        bullets(`Windows of ${formatSeconds(forSeconds)} or more (${timeZone}):`, [...listed, ...more]),
    ],
    answer.assumptions,
  );
}
