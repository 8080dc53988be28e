import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { asTyped } from '../../../core/base/shell-words';
import { finish } from '../../../core/base/steps';
import { formatPercentAgainst } from '../../../core/base/units';
import { orUnknown } from '../../../core/base/words';
import { RESOURCES } from '../../../core/capacity/resources';
import { spokenName } from '../../../core/capacity/use-words';
import type { Advice, Step } from '../../../core/planning/advice/answer';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';
import { lookAt, windowOption } from '../watching/look';

const EXAMPLES = `
It only reads the cluster: it writes the commands, and you run them. The steps come cheapest first: leaders, a quota for
the client that made the rise, replicas, and more brokers. It exits with 0 if nothing is needed or the commands are
enough, and otherwise with 1.

The folder gets apply.sh, which checks that the plan still fits and then runs it stage by stage, and undo.sh. For
Kafka's own tools, reassignment.json and election.json hold the whole plan. An earlier plan there is kept in a subfolder.

Examples:
  kafka-headroom advise production
  kafka-headroom advise production --output plan && BOOTSTRAP=kafka-1:9092 sh plan/apply.sh
  kafka-headroom advise production --drain 4 --output plan`;

const MOST_COMMANDS_SHOWN = 6;
const MOST_BROKERS_SHOWN = 12;

interface Options {
  output?: string;
  drain?: string;
  window: string;
}

/** An empty value, as from a script's unset variable, must not turn into another question. */
const notEmpty = (what: string) => (text: string) => {
  if (text.trim() === '') {
    throw new InvalidArgumentError(`Give ${what}.`);
  }
  return text;
};

function describeStep(
  { summary, result, commands, undoCommands, stages }: Step,
  at: number,
  hasFiles: boolean,
): string {
  // Without the files, the commands that name them would be of no use.
  const usable = hasFiles || stages.length === 0 ? commands : [];
  const more = usable.length - MOST_COMMANDS_SHOWN;
  return [
    `${at + 1}. ${summary}`,
    `   ${result}`,
    ...usable.slice(0, MOST_COMMANDS_SHOWN).map((command) => `     ${command}`),
    ...(more > 0 ? [`   apply.sh has these, and ${more} more.`] : []),
    ...undoCommands.map(
      (command) => `   To lift it (only undo.sh also gives back a quota that it had before):\n     ${command}`,
    ),
  ].join('\n');
}

function brokerTable({ before, after, line }: Advice): string {
  const format = (outlook: Advice['before'], name: string) => {
    const { ratio, resource } = outlook!.brokers.find((broker) => broker.name === name) ?? {};
    const share = (known: number) => `${formatPercentAgainst(known, line)} (${RESOURCES[resource!].label})`;
    return ratio === undefined ? 'new' : orUnknown(ratio, share);
  };
  const ratioNow = (name: string) => before!.brokers.find((broker) => broker.name === name)?.ratio ?? -1;
  const names = after!.brokers.map(({ name }) => name).sort((a, b) => ratioNow(b) - ratioNow(a));
  const rows = names
    .slice(0, MOST_BROKERS_SHOWN)
    .map((name) => [spokenName(name), format(before, name), format(after, name)]);
  const more = names.length - rows.length;
  return renderTable(['Broker', 'Now', 'After'], rows) + (more > 0 ? `\nand ${more} more, which --json lists` : '');
}

function howToRun(folder: string | undefined, names: readonly string[], bootstrap = 'host:port'): string {
  if (folder === undefined) {
    return 'To get the files and a script that runs them, add --output FOLDER.';
  }
  const run = (label: string, name: string) =>
    names.includes(name)
      ? `  ${label.padEnd(20)}BOOTSTRAP=${asTyped([bootstrap])} ${asTyped(['sh', join(folder, name)])}`
      : [];
  return [
    `The plan is in ${folder}. Its scripts need Kafka's tools on the PATH, and COMMAND_CONFIG for a login.`,
    run('To run it:', 'apply.sh'),
    run('To take it back:', 'undo.sh'),
    run('If it is cut short:', 'lift-throttles.sh'),
  ]
    .flat()
    .join('\n');
}

async function ask(context: Context, name: string, { output, drain, window }: Options): Promise<void> {
  const [{ advise }, { MANIFEST_NAME, writeAdviceFolder }, { clusterConfig }] = await Promise.all([
    import('../../../core/planning/advice/advise'),
    import('./advice-folder'),
    import('../../config/load'),
  ]);
  const judgment = await lookAt(context, name, window, drain === undefined ? { explains: 'fully' } : {});
  const { files, ...advice } = finish(advise(name, judgment, { drain: drain?.trim() }));
  const names = output === undefined ? [] : [...files.map(({ fileName }) => fileName), MANIFEST_NAME];
  const document = { cluster: name, ...advice, files: names };
  const manifest = { fileName: MANIFEST_NAME, text: `${JSON.stringify(document, null, 2)}\n` };
  const earlier = output === undefined ? null : writeAdviceFolder(output, [...files, manifest]);
  if (earlier) {
    process.stderr.write(`The earlier plan is now in ${earlier}.\n`);
  }
  process.exitCode = advice.outcome === 'enough' || advice.outcome === 'not-needed' ? 0 : 1;
  if (context.json) {
    return printJson<'advise'>(document);
  }
  const { summary, steps, problems, assumptions } = advice;
  const further = problems.map(({ message }) => message).filter((message) => !summary.includes(message));
  printAnswer(
    [
      `${name}: ${summary}`,
      ...steps.map((step, at) => describeStep(step, at, output !== undefined)),
      steps.length > 0 && brokerTable(advice),
      steps.some(({ commands }) => commands.length > 0) &&
        howToRun(output, names, clusterConfig(context.config, name).bootstrap?.[0]),
      bullets('Also:', further),
    ],
    assumptions,
  );
}

export function registerAdvise(program: Command): void {
  const command = program
    .command('advise')
    .description(
      "give the cheapest steps that bring every broker under the headroom line, as commands for Kafka's tools",
    )
    .argument('<cluster>', 'a name from the config, or from check --all')
    .option('--output <folder>', "write the plan's files and scripts into this folder", notEmpty('a folder'))
    .option(
      '--drain <broker>',
      'empty this broker: an id, or the name of its metrics',
      notEmpty('a broker id, such as 4'),
    )
    .addOption(windowOption())
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), ask);
}
