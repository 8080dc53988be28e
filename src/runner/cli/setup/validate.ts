import type { Command } from 'commander';
import { counted } from '../../../core/base/words';
import { addCommonOptions, DEFAULT_CONFIG_FILE } from '../context';
import { printJson, printText } from '../output/print';

const NOTES = `
It reaches no server, writes nothing, and needs no secret, so it can run in CI. It checks the keys, the values, the rules
that span keys, and each limit file that is there. It lists the variables that are not set and the files that are not
there, and they are no mistake. It opens no token, certificate or client.properties: "check" tries those.
It exits with 0 for a good config, and with 2 for a bad one.

Examples:
  kafka-headroom validate
  kafka-headroom validate deploy/kafka-headroom.yaml --json`;

async function validate(file: string | undefined, _options: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<{ config?: string; json?: boolean }>();
  if (file !== undefined && flags.config !== undefined) {
    command.error('error: Name the file once: as an argument, or with --config.');
  }
  const { validateConfig } = await import('./validation');
  const outcome = validateConfig(file ?? flags.config ?? DEFAULT_CONFIG_FILE);
  if (flags.json) {
    return printJson<'validate'>(outcome);
  }
  const listed = (title: string, items: string[]) => (items.length > 0 ? [`${title}: ${items.join(', ')}`] : []);
  printText(
    [
      `${outcome.file} is valid. It has ${counted(outcome.clusters.length, 'cluster')}.`,
      ...listed('Offered for load tests', outcome.offeredForLoadTests),
      ...listed('Variables that are not set here, so their values were not checked', outcome.unsetVariables),
      ...listed('Keys whose files are not here', outcome.keysWithoutFile),
    ].join('\n'),
  );
}

export function registerValidate(program: Command): void {
  const command = program
    .command('validate')
    .description('check the config file for mistakes, without reaching anything')
    .argument('[file]', 'the config file, in place of --config')
    .addHelpText('after', NOTES);
  addCommonOptions(command).action(validate);
}
