import { type Command, InvalidArgumentError } from 'commander';
import {
  type Cell,
  type Change,
  type ComparedPart,
  compareLimits,
  type Comparison,
  formatChange,
  formatProduceP99,
  formatSpan,
  MOST_COMPARED,
  type NamedLimit,
} from '../../../core/planning/compare/compare';
import { type RegressionCheck, checkRegression } from '../../../core/planning/compare/regression-check';
import { UsageError } from '../../../core/base/failure';
import { formatThreshold } from '../../../core/base/units';
import { type LazyContext, withLazyContext } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';

const EXAMPLES = `
Each limit is a file, a limit's id, a run's id, or a cluster's name for the limit that it uses. Files need no config.

Examples:
  kafka-headroom compare 3 7
  kafka-headroom compare before.json after.json --fail-below 0.9`;

const CHANGES: Record<Change, string> = { higher: 'higher', lower: 'lower', same: 'noise', unknown: 'cannot tell' };
const OUTCOME_WORDS = { passed: 'passed', failed: 'failed', unknown: 'not enough data' };

function parseThreshold(text: string): number {
  const [, amount, percent] = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const share = Number(amount) / (percent ? 100 : 1);
  if (!(share > 0 && share <= 1)) {
    throw new InvalidArgumentError('Give a share over 0 and up to 1, such as 0.9 or 90%.');
  }
  return share;
}

function formatCell(cell: Cell | null, part: ComparedPart): string {
  const change = cell?.change && cell.ratio ? ` (${formatChange(cell.ratio)}, ${CHANGES[cell.change]})` : '';
  return cell ? formatSpan(cell, part) + change : 'not tested';
}

function print({ limits, parts, findings, differences, assumptions }: Comparison, gate: RegressionCheck | null): void {
  const names = limits.map(({ name }) => name);
  const rates = parts.map((part) => [part.label, ...part.cells.map((cell) => formatCell(cell, part))]);
  const p99s = parts
    .filter(({ cells }) => cells.some((cell) => cell && cell.produceP99Ms !== null))
    .map(({ label, cells }) => [label, ...cells.map((cell) => (cell && formatProduceP99(cell)) ?? 'not recorded')]);
  const settings = differences.map(({ setting, values }) => [setting, ...values.map((value) => value ?? 'not set')]);
  const verdict = gate && `Gate at ${formatThreshold(gate.failBelow)}: ${OUTCOME_WORDS[gate.outcome]}.`;
  printAnswer(
    [
      findings.map(({ summary }) => summary).join('\n'),
      renderTable(['Per broker', ...names], rates),
      p99s.length > 0 && renderTable(['Produce p99', ...names], p99s),
      settings.length > 0 ? renderTable(['Differs', ...names], settings) : 'No setting is known to differ.',
      verdict && (bullets(verdict, gate.reasons) || verdict),
    ],
    assumptions,
  );
}

async function compare(lazy: LazyContext, first: string, others: string[], { failBelow }: { failBelow?: number }) {
  if (others.length >= MOST_COMPARED) {
    throw new UsageError('bad-usage', `Give at most ${MOST_COMPARED} limits.`);
  }
  const { findLimit } = await import('../../limits/find-limit');
  const limits: NamedLimit[] = [];
  for (const reference of [first, ...others]) {
    limits.push(await findLimit(reference, lazy.context));
  }
  const comparison = compareLimits(limits);
  const gate = failBelow === undefined ? null : checkRegression(comparison, failBelow);
  process.exitCode = gate && gate.outcome !== 'passed' ? 1 : 0;
  return lazy.json ? printJson<'compare'>({ ...comparison, gate }) : print(comparison, gate);
}

export function registerCompare(program: Command): void {
  const command = program
    .command('compare')
    .description('say whether limits really differ, and in what their tests did')
    .argument('<baseline>', 'the limit to compare with')
    .argument('<limits...>', 'the limits to hold against the baseline')
    .option(
      '--fail-below <share>',
      'exit with 1 unless each is shown to keep this share of the baseline',
      parseThreshold,
    )
    .addHelpText('after', EXAMPLES);
  withLazyContext(command, compare);
}
