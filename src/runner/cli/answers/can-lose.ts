import { type Command, InvalidArgumentError } from 'commander';
import { describeRatio, formatRatio } from '../../../core/capacity/ratio';
import { describeReplacement, throttleCommands } from '../../../core/cluster/recovery/words';
import {
  fullestSurvivor,
  type LossAnswer,
  type LossOutcome,
  nearestToProven,
  SCENARIOS,
} from '../../../core/cluster/loss/answer';
import { formatPercent, formatPercentAgainst, parseSeconds } from '../../../core/base/units';
import { capitalized, listNames, orUnknown } from '../../../core/base/words';
import { argument, choice } from '../arguments';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';
import { windowOption } from '../watching/look';
import { findAnswer, type LossOptions } from './loss-wait';

const EXAMPLES = `
It only reads. It exits with 0 only if every survivor is known to stay under the near-limit threshold, no partition goes
offline or under its minimum ISR, and the controllers keep their majority. Without a choice, the question is whether any
one broker can go.

With --wait it asks again and again. It ends with 0 once a yes has held for two windows, and the broker that was
restarted last is back and leads its partitions again. It gives up with 1 if no such yes has begun within the time.

Examples:
  kafka-headroom can-lose production
  kafka-headroom can-lose production --brokers 2 --wait 15m && restart-broker 2
  kafka-headroom can-lose production --brokers 2,5 --skip-load
  kafka-headroom can-lose production --scenario largest-rack --json`;

const VERDICTS = { yes: 'yes', no: 'no', unknown: 'not enough data' };

/** An empty list, as from a script's unset variable, must not turn into another question. */
function addBrokers(text: string, earlier: string[] = []): string[] {
  const keys = text.split(',').flatMap((key) => key.trim() || []);
  if (keys.length === 0) {
    throw new InvalidArgumentError('Give broker ids, such as 2,5.');
  }
  return [...earlier, ...keys];
}

const formatProven = (ratio: number) => formatPercentAgainst(ratio, 1);

function scenarioTable({ outcomes, threshold }: LossAnswer, showsLoad: boolean): string {
  const ofLoad = (cell: string) => (showsLoad ? [cell] : []);
  return renderTable(
    ['Loss', 'Brokers', ...ofLoad('Fullest survivor'), 'Offline', 'Under min ISR', 'Answer'],
    outcomes.map((outcome) => {
      const { title, lostShownNames: lost, partitions, verdict } = outcome;
      const [survivor, nearest] = [fullestSurvivor(outcome), nearestToProven(outcome)];
      return [
        title,
        listNames(lost) || 'none that is running',
        ...ofLoad(
          nearest
            ? `${formatProven(nearest.provenRatio!)} of proven (${nearest.shownName})`
            : survivor?.fullest
              ? `${formatRatio(survivor.fullest, threshold, survivor.isWorstCase)} (${survivor.shownName})`
              : 'unknown',
        ),
        partitions?.offline ?? 'unknown',
        partitions && partitions.unknown === 0 ? partitions.underMinIsr : 'unknown',
        VERDICTS[verdict],
      ];
    }),
  );
}

function survivorTable({ survivors }: LossOutcome, threshold: number): string {
  const ofEstimate = (cell: string) => (nearestToProven({ survivors }) ? [cell] : []);
  return renderTable(
    [
      'Survivor',
      'Id',
      'Utilization now',
      'After the loss',
      ...ofEstimate('Of proven'),
      'Fullest resource after the loss',
    ],
    survivors.map(({ shownName, id, before, after, fullest, provenRatio = null, isWorstCase }) => [
      shownName,
      id ?? '',
      orUnknown(before, formatPercent),
      orUnknown(after, (ratio) => formatRatio(ratio, threshold, isWorstCase)),
      ...ofEstimate(orUnknown(provenRatio, formatProven)),
      orUnknown(fullest, (ratio) => describeRatio(ratio, threshold, isWorstCase)),
    ]),
  );
}

async function ask(context: Context, name: string, options: LossOptions): Promise<void> {
  const { answer, asked } = await findAnswer(context, name, options);
  process.exitCode = asked.verdict === 'yes' ? 0 : 1;
  if (context.json) {
    return printJson<'can-lose'>({ cluster: name, ...asked, ...answer });
  }
  const what =
    asked.scenario === 'chosen'
      ? listNames(asked.lostShownNames) || 'a broker that is down already'
      : asked.title.replace(/^./, (first) => first.toLowerCase());
  const further = asked.objections.slice(1).map(({ message }) => message);
  const lacksLimit = asked.objections.some(({ code }) => code === 'no-limit');
  // Each throttle is for one broker that is replaced alone.
  const commands =
    asked.scenario === 'chosen' && answer.replacements.length === 1 ? throttleCommands(answer.replacements[0]!) : [];
  printAnswer(
    [
      `Can ${name} lose ${what}? ${capitalized(VERDICTS[asked.verdict])}. ${asked.summary}`,
      bullets('Also:', further),
      lacksLimit && 'To ask only about partitions and controllers, add --skip-load.',
      asked.survivors.length > 0 && !options.skipLoad && !lacksLimit && survivorTable(asked, answer.threshold),
      scenarioTable(answer, !options.skipLoad && !lacksLimit),
      ...answer.replacements.map(describeReplacement),
      commands.length > 0 && ['To set that throttle:', ...commands.map((command) => `  ${command}`)].join('\n'),
    ],
    answer.assumptions,
  );
}

export function registerCanLose(program: Command): void {
  const command = program
    .command('can-lose')
    .description('say whether a cluster can lose brokers now')
    .argument('<cluster>', 'a name from the config, or from check --all')
    .option('--brokers <ids>', 'ids, or the names of their metrics, separated by commas', addBrokers)
    .option('--rack <name>', 'every broker of this rack')
    .addOption(
      choice('--scenario <name>', 'the loss that sets the exit code', SCENARIOS).conflicts(['brokers', 'rack']),
    )
    .option('--skip-load', 'ask only about availability, as for a cluster without a limit')
    .option('--wait <duration>', 'wait up to this long for a yes that holds steady', argument(parseSeconds))
    .addOption(windowOption())
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), ask);
}
