import type { Command, Option } from 'commander';
import { createProgram } from '../../src/runner/cli/program';
import { code, codes, link, page, prose, table } from './markdown';

const INTRODUCTION = `\`kafka-headroom COMMAND --help\` says the same, with examples. Only \`search\`, \`load\`, \`replay\` and \`runs resume\` put load on a cluster,
and \`serve\` when a person or a schedule starts a test.

A command exits with 0 if all is well, with 1 for a problem, a no or an unknown, and with 2 for bad usage or a bad config.

With \`--json\`, standard output is one JSON document, and all else goes to standard error. Null means unknown. A failure prints
\`{ "error": { "code", "message" } }\`, with one of [the codes](../../schemas/codes.json). [commands.schema.json](../../schemas/commands.schema.json)
describes every document.`;

const nameOf = (command: Command): string =>
  command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
const leavesOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];
const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${prose(text.slice(1))}.`;

/** What the help prints between the flags and the examples. Commander gives that only by writing it. */
function footerOf(command: Command): string {
  let written = '';
  command.configureOutput({ writeOut: (text) => (written += text) }).outputHelp();
  return written
    .slice(command.helpInformation().length)
    .replace(/^Examples?:$.*/ms, '')
    .trim();
}

export function commandsPage(): string {
  const program = createProgram();
  const help = program.createHelp();
  const rowOf = (option: Option) => [code(option.flags), prose(help.optionDescription(option))];
  const common = program.options.filter(({ long }) => long !== '--version');
  const firstSeenIn = new Map(common.map((option) => [rowOf(option).join(), '']));

  function sectionOf(command: Command): string[] {
    const rows = help
      .visibleArguments(command)
      .map((each) => [code(each.name().toUpperCase()), prose(each.description)]);
    const repeated = new Map<string, string[]>();
    for (const option of command.options.filter(({ hidden }) => !hidden)) {
      const earlier = firstSeenIn.get(rowOf(option).join());
      if (earlier === undefined) {
        firstSeenIn.set(rowOf(option).join(), nameOf(command));
        rows.push(rowOf(option));
      } else if (earlier) {
        repeated.set(earlier, [...(repeated.get(earlier) ?? []), option.long ?? option.flags]);
      }
    }
    const footer = footerOf(command);
    return [
      `## ${nameOf(command)}`,
      sentence(command.description()),
      rows.length > 0 ? table(['Takes', 'Meaning'], rows) : '',
      ...[...repeated].map(([where, flags]) => `It takes ${codes(flags)} as ${link(where)} does.`),
      footer && `\`\`\`text\n${footer}\n\`\`\``,
    ];
  }

  const commands = leavesOf(program);
  return page('Commands', 'src/runner/cli', [
    INTRODUCTION,
    commands.map((command) => link(nameOf(command))).join(' · '),
    table(['Every command takes', 'Meaning'], common.map(rowOf)),
    ...commands.flatMap(sectionOf),
  ]);
}
