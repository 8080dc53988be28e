import type { Command } from 'commander';
import { isDue, WARNING_DAYS } from '../../../core/planning/forecast/forecast';
import { nowMs } from '../../../system/clock';
import { type Context, withContext } from '../context';
import { printAnswer, printJson } from '../output/print';

const EXAMPLES = `
It reads the daily peaks that "serve" has recorded. It exits with 1 if the line is reached, if that is likely within
${WARNING_DAYS} days, or if there is not enough data.

Examples:
  kafka-headroom forecast production
  kafka-headroom forecast production --json`;

async function forecast({ config, store, json }: Context, name: string): Promise<void> {
  const [{ clusterConfig }, { limitStatusOf }, { Forecaster }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/limit-memory'),
    import('../../watching/forecaster'),
  ]);
  const forecaster = new Forecaster(config, clusterConfig(config, name), store);
  const answer = await forecaster.renew(await limitStatusOf(config, name, store()));
  const isUnknown = answer.outcome === 'unknown';
  const due = isDue(answer, nowMs());
  process.exitCode = isUnknown || due ? 1 : 0;
  if (json) {
    return printJson<'forecast'>({ cluster: name, ...answer, isDue: due });
  }
  printAnswer([`${name}: ${isUnknown ? 'Not enough data. ' : ''}${answer.summary}`], answer.assumptions);
}

export function registerForecast(program: Command): void {
  const command = program
    .command('forecast')
    .description("say when a cluster's daily peaks will reach the headroom line")
    .argument('<cluster>', 'a name from the config')
    .addHelpText('after', EXAMPLES);
  withContext(command, forecast);
}
