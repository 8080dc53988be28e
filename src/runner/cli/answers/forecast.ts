import type { Command } from 'commander';
import { formatPercent } from '../../../core/base/units';
import { orUnknown } from '../../../core/base/words';
import { RESOURCES } from '../../../core/capacity/resources';
import { WARNING_DAYS } from '../../../core/planning/forecast/crossing';
import { type Forecast, isDue } from '../../../core/planning/forecast/forecast';
import { describeGrowth, describeWhen } from '../../../core/planning/forecast/dates';
import { nowMs } from '../../../system/clock';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { printAnswer, printJson } from '../output/print';
import { readingAlone } from '../output/reading-progress';
import { renderTable } from '../output/table';
import { lookAt } from '../watching/look';

/** The present gives the disks and the estimate. */
const LOOK = '2s';

const EXAMPLES = `
It reads the daily peaks of every resource, and names the one that crosses first. It exits with 1 if a line is
reached, if that is likely within ${WARNING_DAYS} days, or if there is not enough data.

Examples:
  kafka-headroom forecast production
  kafka-headroom forecast production --json`;

function resourceTable({ resources }: Forecast): string {
  return renderTable(
    ['Resource', "Week's peak", 'Growth in 30 days', 'Reaches its line'],
    resources.map((each) => [
      RESOURCES[each.name].label,
      orUnknown(each.ratio, formatPercent),
      describeGrowth(each),
      describeWhen(each),
    ]),
  );
}

async function forecast(context: Context, name: string): Promise<void> {
  const { config, store, json } = context;
  const [{ clusterConfig }, { Forecaster }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/forecaster'),
  ]);
  const forecaster = new Forecaster(config, clusterConfig(config, name), store, readingAlone(name));
  const answer = await forecaster.renew(await lookAt(context, name, LOOK));
  const isUnknown = answer.outcome === 'unknown';
  const due = isDue(answer, nowMs());
  process.exitCode = isUnknown || due ? 1 : 0;
  if (json) {
    return printJson<'forecast'>({ cluster: name, ...answer, isDue: due });
  }
  printAnswer(
    [
      `${name}: ${isUnknown ? 'Not enough data. ' : ''}${answer.summary}`,
      answer.pastError?.summary ?? null,
      answer.resources.length > 1 && resourceTable(answer),
    ],
    answer.assumptions,
  );
}

export function registerForecast(program: Command): void {
  const command = program
    .command('forecast')
    .description("say when a cluster's daily peaks will reach the headroom line")
    .argument('<cluster>', 'a name from the config, or from check --all')
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), forecast);
}
