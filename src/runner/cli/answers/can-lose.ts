import { type Command, InvalidArgumentError, Option } from 'commander';
import { describeRatio, formatRatio } from '../../../core/capacity/ratio';
import { describeReplacement, throttleCommands } from '../../../core/cluster/recovery/words';
import {
  describeLost,
  fullestSurvivor,
  type LossAnswer,
  type LossOutcome,
  nearestToProven,
  SCENARIOS,
} from '../../../core/cluster/loss/answer';
import { UsageError } from '../../../core/base/failure';
import { finish } from '../../../core/base/steps';
import { DAY_MS, formatPercent, formatPercentAgainst, parseSeconds } from '../../../core/base/units';
import { capitalized, listNames, orUnknown } from '../../../core/base/words';
import { checkedTimeZone, describeTime } from '../../../core/planning/cycle/clock';
import { canLoseAhead, isAhead, parseLossTime, withTurn } from '../../../core/planning/cycle/loss-ahead';
import { argument, choice } from '../arguments';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { renderTable } from '../output/table';
import { windowOption } from '../watching/look';
import { type CycleOptions, localTimeZone, lookWithCycle, openCycle, VERDICTS } from './loss-cycle';
import { askedIn, findAnswer } from './loss-wait';
import { printRolling } from './rolling';
import { printSafeHours } from './safe-hours';

const EXAMPLES = `
It only reads. It exits with 0 only if every survivor is known to stay under the near-limit threshold, no partition goes
offline or under its minimum ISR, and the controllers keep their majority. Without a choice, the question is whether any
one broker can go. A yes also says when the weekly cycle will end it.

With --wait it asks again and again. It ends with 0 once a yes has held for two windows, and the broker that was
restarted last is back and leads its partitions again. It gives up with 1 if no such yes has begun within the time.

--at, --for and --hours go by the weekly cycle: each hour brings the most that it had in the last four weeks, grown as the
cluster has since. That takes a week of history, and an hour that history does not show is never a yes. With --hours it
exits with 0 only if a window is open now, and with --rolling only if every step is a yes.

Examples:
  kafka-headroom can-lose production
  kafka-headroom can-lose production --brokers 2 --wait 15m && restart-broker 2
  kafka-headroom can-lose production --brokers 2,5 --skip-load
  kafka-headroom can-lose production --scenario largest-rack --at peak
  kafka-headroom can-lose production --rack eu-1a --hours --for 3h --timezone Europe/Berlin
  kafka-headroom can-lose production --rolling --for 2h --json`;

/** An empty list, as from a script's unset variable, must not turn into another question. */
function addBrokers(text: string, earlier: string[] = []): string[] {
  const keys = text.split(',').flatMap((key) => key.trim() || []);
  if (keys.length === 0) {
    throw new InvalidArgumentError('Give broker ids, such as 2,5.');
  }
  return [...earlier, ...keys];
}

function parseWork(text: string): number {
  const seconds = parseSeconds(text);
  if (!(seconds >= 1 && seconds * 1000 <= 7 * DAY_MS)) {
    throw new InvalidArgumentError('Give from 1s to 7d.');
  }
  return seconds;
}

function parseTogether(text: string): number {
  if (!/^0*[1-9]\d{0,5}$/.test(text)) {
    throw new InvalidArgumentError('Give a whole number, 1 or more.');
  }
  return Number(text);
}

const formatProven = (ratio: number) => formatPercentAgainst(ratio, 1);

function scenarioTable({ outcomes, threshold }: LossAnswer, showsLoad: boolean, timeZone: string): string {
  const hourOf = ({ at }: LossOutcome) => (at ? [describeTime(Date.parse(at), timeZone)] : []);
  const ofLoad = (cell: string) => (showsLoad ? [cell] : []);
  return renderTable(
    [
      'Loss',
      'Brokers',
      ...(outcomes[0]?.at ? ['Worst hour'] : []),
      ...ofLoad('Fullest survivor'),
      'Offline',
      'Under min ISR',
      'Answer',
    ],
    outcomes.map((outcome) => {
      const { title, lostShownNames: lost, partitions, verdict } = outcome;
      const [survivor, nearest] = [fullestSurvivor(outcome), nearestToProven(outcome)];
      return [
        title,
        listNames(lost) || 'none that is running',
        ...hourOf(outcome),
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

function survivorTable({ survivors, at }: LossOutcome, threshold: number): string {
  const ofEstimate = (cell: string) => (nearestToProven({ survivors }) ? [cell] : []);
  return renderTable(
    [
      'Survivor',
      'Id',
      at ? 'Utilization before' : 'Utilization now',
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

/** For the time that is asked about, or else for now, with the time at which a yes ends. */
async function answerOf(context: Context, name: string, options: CycleOptions) {
  if (isAhead(options)) {
    const { judgment, week } = await lookWithCycle(context, name, options);
    const answer = finish(canLoseAhead(judgment, options, week));
    return { answer, asked: askedIn(answer, judgment, options) };
  }
  const cycle = await openCycle(context, name, options);
  const now = await findAnswer(context, name, options, cycle.start);
  const week = await cycle.end();
  const answer = week ? finish(withTurn(now.answer, now.judgment, options, week)) : now.answer;
  return { answer, asked: askedIn(answer, now.judgment, options) };
}

function describeWhen({ at, scenario }: LossOutcome, { at: asked, timeZone }: CycleOptions): string {
  // A rack's title ends in its name, after a comma.
  const pause = scenario === 'largest-rack' ? ',' : '';
  const when = asked === 'peak' ? "at the week's peak" : 'in the worst hour of that time';
  return at ? `${pause} ${when} (${describeTime(Date.parse(at), timeZone)}, ${timeZone})` : '';
}

async function printLoss(context: Context, name: string, options: CycleOptions): Promise<void> {
  const { answer, asked } = await answerOf(context, name, options);
  process.exitCode = asked.verdict === 'yes' ? 0 : 1;
  if (context.json) {
    return printJson<'can-lose'>({ cluster: name, ...asked, ...answer });
  }
  const isUntold = asked.verdict === 'yes' && !asked.until && !asked.at && !options.skipLoad;
  const further = asked.objections.slice(1).map(({ message }) => message);
  const lacksLimit = asked.objections.some(({ code }) => code === 'no-limit');
  // Each throttle is for one broker that is replaced alone.
  const commands =
    asked.scenario === 'chosen' && answer.replacements.length === 1 ? throttleCommands(answer.replacements[0]!) : [];
  printAnswer(
    [
      `Can ${name} lose ${describeLost(asked)}${describeWhen(asked, options)}? ${capitalized(VERDICTS[asked.verdict])}. ${asked.summary}`,
      asked.until?.summary ??
        (isUntold && 'The weekly cycle was not read in time. --hours tells how long this yes holds.'),
      bullets('Also:', further),
      lacksLimit && 'To ask only about partitions and controllers, add --skip-load.',
      asked.survivors.length > 0 && !options.skipLoad && !lacksLimit && survivorTable(asked, answer.threshold),
      scenarioTable(answer, !options.skipLoad && !lacksLimit, options.timeZone),
      ...answer.replacements.map(describeReplacement),
      commands.length > 0 && ['To set that throttle:', ...commands.map((command) => `  ${command}`)].join('\n'),
    ],
    answer.assumptions,
  );
}

type Flags = Omit<CycleOptions, 'forSeconds' | 'timeZone'> & {
  for?: number;
  timezone?: string;
  hours?: true;
  rolling?: true;
};

function ask(context: Context, name: string, { hours, rolling, timezone, for: forSeconds, ...flags }: Flags) {
  if (flags.together !== undefined && !rolling) {
    throw new UsageError('bad-usage', '--together goes with --rolling.');
  }
  const timeZone = timezone ?? localTimeZone();
  return (hours ? printSafeHours : rolling ? printRolling : printLoss)(context, name, {
    ...flags,
    forSeconds,
    timeZone,
  });
}

export function registerCanLose(program: Command): void {
  const command = program
    .command('can-lose')
    .description('say whether a cluster can lose brokers, when, and in which order')
    .argument('<cluster>', 'a name from the config, or from check --all')
    .option('--brokers <ids>', 'ids, or the names of their metrics, separated by commas', addBrokers)
    .option('--rack <name>', 'every broker of this rack')
    .addOption(
      choice('--scenario <name>', 'the loss that sets the exit code', SCENARIOS).conflicts(['brokers', 'rack']),
    )
    .option('--skip-load', 'ask only about availability, as for a cluster without a limit')
    .option('--wait <duration>', 'wait up to this long for a yes that holds steady', argument(parseSeconds))
    .addOption(
      new Option(
        '--at <time>',
        '"peak" for the worst hour of the coming week, or a time in it, such as 2027-01-05T02:00Z',
      )
        .argParser(argument(parseLossTime))
        .conflicts(['wait', 'skipLoad']),
    )
    .addOption(
      new Option(
        '--for <duration>',
        'how long the work takes: a yes must hold throughout (with --hours, 1h by default)',
      )
        .argParser(argument(parseWork))
        .conflicts(['wait', 'skipLoad']),
    )
    .addOption(
      new Option(
        '--hours',
        'show the hours of the coming week in which the loss is safe, and the next window',
      ).conflicts(['at', 'wait', 'skipLoad', 'rolling']),
    )
    .addOption(
      new Option('--rolling', 'give the order of a rolling restart, with the brokers that can go together').conflicts([
        'brokers',
        'rack',
        'scenario',
        'wait',
      ]),
    )
    .option('--together <count>', 'with --rolling, the most brokers in one step', parseTogether)
    .option(
      '--timezone <name>',
      "whose clock the hours go by, such as Europe/Berlin (default: this machine's)",
      argument(checkedTimeZone),
    )
    .addOption(windowOption())
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), ask);
}
