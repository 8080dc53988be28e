import type { Command } from 'commander';
import { formatPercent } from '../../../core/base/units';
import { CAUSE_LABELS, type Explanation } from '../../../core/capacity/explanation';
import { describeClient, describeGroup, describeTopicRates } from '../../../core/capacity/topic-words';
import { fillUse, spokenName } from '../../../core/capacity/use-words';
import { PAST_TIME_HELP, pastTimeOf } from '../../../core/cluster/causes/past-time';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { bullets, printJson, printText } from '../output/print';
import { formatTime, renderTable } from '../output/table';
import { lookAt, windowOption } from '../watching/look';

const EXAMPLES = `
It only reads. It splits the rise in the resource that binds among topics, against the time before the rise and the
daily cycle. The past comes from Prometheus, or else from what "serve" has noted in the data folder. It exits with 0 if
it names a cause or nothing has risen, and with 1 if it cannot tell.

Examples:
  kafka-headroom explain production
  kafka-headroom explain production --at 2027-01-05T03:10Z --json
  kafka-headroom explain production --at 2h`;

function topicTable({ topics, remainder, since }: Explanation): string {
  const rows = topics.map(({ name, share, cause, now, expected }) => [
    name,
    formatPercent(share),
    ...(since ? [cause ? CAUSE_LABELS[cause] : ''] : []),
    describeTopicRates(now, expected),
  ]);
  const head = ['Topic', ...(since ? ['Share of the rise', 'Cause'] : ['Share of the use']), 'On that broker'];
  const rest = head.map((_, column) => ['(remainder)', formatPercent(remainder ?? 0)][column] ?? '');
  return renderTable(head, [...rows, rest]);
}

function report(name: string, explanation: Explanation): string {
  const { at, summary, resource, broker, ratio, expectedRatio, causes, topics, clients, groups, notes } = explanation;
  const expected = expectedRatio === null ? '' : `, where ${formatPercent(expectedRatio)} was to be expected`;
  const facts = [
    `${name}: ${summary}`,
    resource && `As of ${formatTime(at)}, ${fillUse(resource, spokenName(broker!), formatPercent(ratio!))}${expected}.`,
    causes.length > 0 &&
      `Causes: ${causes.map(({ cause, share }) => `${CAUSE_LABELS[cause].toLowerCase()} ${formatPercent(share)}`).join(', ')}.`,
  ];
  return [
    facts.filter(Boolean).join('\n'),
    topics.length > 0 && topicTable(explanation),
    bullets('Consumer groups:', groups.map(describeGroup)),
    bullets('Clients, whose rates carry no topic:', clients.map(describeClient)),
    bullets(
      'To see more:',
      notes.map(({ message }) => message),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function explain(context: Context, name: string, { at, window }: { at?: string; window: string }): Promise<void> {
  const atMs = at === undefined ? undefined : pastTimeOf(at, Date.now());
  const judgment = await lookAt(context, name, window, { explains: atMs === undefined ? 'fully' : { atMs } });
  const explanation = judgment.explanation!;
  process.exitCode = explanation.outcome === 'explained' || explanation.outcome === 'no-rise' ? 0 : 1;
  return context.json ? printJson<'explain'>({ cluster: name, ...explanation }) : printText(report(name, explanation));
}

export function registerExplain(program: Command): void {
  const command = program
    .command('explain')
    .description('say what changed on a cluster, when, and which topic or client did it')
    .argument('<cluster>', 'a name from the config, or from check --all')
    .option('--at <time>', `explain the past: ${PAST_TIME_HELP}`)
    .addOption(windowOption('5s'))
    .addHelpText('after', EXAMPLES);
  withContext(addPrometheusOptions(command), explain);
}
