import type { Command } from 'commander';
import { findDrift } from '../../../core/planning/drift/drift';
import { type Context, withContext } from '../context';
import { describeImitation } from '../load-tests/like';
import { printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';
import { lookAt, windowOption } from '../watching/look';

const EXAMPLES = `
It only reads. It exits with 0 only if the traffic is known to be like the test's.

Examples:
  kafka-headroom drift production
  kafka-headroom drift production --window 1m --json`;

async function drift(context: Context, name: string, { window }: { window: string }): Promise<void> {
  const judgment = await lookAt(context, name, window, { estimates: false });
  const answer = findDrift(judgment, judgment.settings.setup);
  const testCluster = (await import('../../testing/runs/offer')).testClusterFor(context.config, name);
  const { outcome, summary, traits, imitation } = answer;
  process.exitCode = outcome === 'alike' ? 0 : 1;
  if (context.json) {
    return printJson<'drift'>({ cluster: name, ...answer, testCluster });
  }
  const rows = traits.map(({ label, tested, now, effect }) => [
    label,
    tested ?? 'unknown',
    now ?? 'unknown',
    effect ?? '',
  ]);
  printAnswer(
    [
      `${name}: ${outcome === 'unknown' ? 'Not enough data. ' : ''}${summary}`,
      rows.length > 0 && renderTable(['', 'Tested', 'Now', ''], rows),
      outcome !== 'alike' &&
        imitation &&
        `"kafka-headroom search ${testCluster ?? 'TEST-CLUSTER'} --like ${name}" would now test ${describeImitation(imitation)}.`,
    ],
    answer.assumptions,
  );
}

export function registerDrift(program: Command): void {
  const command = program
    .command('drift')
    .description("say whether a cluster's traffic is still like the test that gave its limit")
    .argument('<cluster>', 'a name from the config')
    .addOption(windowOption())
    .addHelpText('after', EXAMPLES);
  withContext(command, drift);
}
