import type { Command } from 'commander';
import { UsageError } from '../../../core/base/failure';
import type { Use } from '../../../core/cluster/conditions/binding';
import { hasFault } from '../../../core/cluster/conditions/states';
import { stateWordOf } from '../../../core/cluster/state-words';
import { describeTopicRates } from '../../../core/capacity/topic-words';
import { spokenName } from '../../../core/capacity/use-words';
import { describeDisk } from '../../../core/cluster/disks/words';
import { describeCatchUp, describeReplacement } from '../../../core/cluster/recovery/words';
import { headlineOf, splitResources } from '../../../core/cluster/headline';
import { doubtsOf, formatRatio, type Ratio } from '../../../core/capacity/ratio';
import { formatBytesPerSecond, formatCount, formatPercent, formatSeconds } from '../../../core/base/units';
import type { Judgment } from '../../../core/cluster/judge';
import { RESOURCES } from '../../../core/capacity/resources';
import { type BrokerStatus, type ClusterStatus, namingTitlesOf, statusOf } from '../../../core/cluster/status';
import { nowMs } from '../../../system/clock';
import { orUnknown } from '../../../core/base/words';
import { addPrometheusOptions, type Context, type LazyContext, withLazyContext } from '../context';
import { bullets, printJson, printText } from '../output/print';
import { renderTable } from '../output/table';
import { checkAll } from './check-all';
import { checkDocumentOf } from './check-document';
import { lookAt, windowOption } from './look';

const EXAMPLES = `
It only reads. It exits with 0 if the state is ok, or unknown only for want of a limit or a firmer estimate; blind spots
do not count. With --all, that must hold for every cluster.

Examples:
  kafka-headroom check --all --prometheus http://prometheus:9090
  kafka-headroom check production
  kafka-headroom check production --window 5m --json`;

const MOST_DISKS = 3;
const MOST_TOPICS = 5;

const formatResource = (ratio: Ratio) => `${formatRatio(ratio)} (${RESOURCES[ratio.kind].label})`;

function resourceTable(uses: readonly Use[]): string {
  const hasDoubts = uses.some(({ soft }) => soft.length > 0);
  return renderTable(
    ['Resource', 'Used', 'Fullest on', ...(hasDoubts ? ['Only warns, because'] : [])],
    uses.map((use) => [
      RESOURCES[use.kind].label,
      formatRatio(use),
      spokenName(use.broker),
      ...(hasDoubts ? [doubtsOf(use)] : []),
    ]),
  );
}

function brokerTable(brokers: readonly BrokerStatus[]): string {
  return renderTable(
    [
      'Broker',
      'Presence',
      'Messages/s',
      'Bytes/s',
      'Handlers idle',
      'Under-replicated',
      'Utilization',
      'Runs out first',
    ],
    brokers.map((broker) => [
      spokenName(broker.name),
      broker.presence,
      orUnknown(broker.messagesPerSecond, formatCount),
      orUnknown(broker.bytesPerSecond, formatBytesPerSecond),
      orUnknown(broker.handlerIdleRatio, formatPercent),
      orUnknown(broker.underReplicatedPartitions, String),
      orUnknown(broker.utilization, ({ binding }) => formatRatio(binding)),
      orUnknown(broker.bindingResource, formatResource),
    ]),
  );
}

const causeLine = ({ explanation, state }: ClusterStatus) =>
  explanation && (explanation.since || explanation.cause || state !== 'ok') && `Cause: ${explanation.summary}`;

function topicTable({ topTopics = [], topTopicsBy }: ClusterStatus): string {
  const rows = topTopics
    .slice(0, MOST_TOPICS)
    .map((rates) => [rates.topic, formatPercent(rates.share), describeTopicRates(rates)]);
  const head = ['Top topics', topTopicsBy ? RESOURCES[topTopicsBy].label : 'Bytes in', 'In the whole cluster'];
  return rows.length > 0 ? renderTable(head, rows) : '';
}

/** Only the worst few, and none twice. With --json all are there. */
function diskLines({ disks, summary }: ClusterStatus): string {
  const title = disks.length > MOST_DISKS ? `The worst of ${disks.length} disks:` : 'Disks:';
  const shown = disks.slice(0, MOST_DISKS).filter((disk) => !summary.includes(describeDisk(disk)));
  const isNew = (doubt: string, at: number) => !shown.slice(0, at).some(({ doubts }) => doubts.includes(doubt));
  return bullets(
    title,
    shown.map((disk, at) => describeDisk({ ...disk, doubts: disk.doubts.filter((doubt) => isNew(doubt, at)) })),
  );
}

function recoveryLines({ recovery: { catchingUp, replacements }, summary }: ClusterStatus): string {
  const lines = [...catchingUp.map(describeCatchUp), ...replacements.map(describeReplacement)];
  return bullets(
    'Recovery:',
    lines.filter((line) => !summary.includes(line)),
  );
}

function report(status: ClusterStatus, judgment: Judgment): string {
  const titles = namingTitlesOf(judgment);
  const { repair, advice } = headlineOf(status);
  const { seen, unseen } = splitResources(status);
  const facts = [
    causeLine(status),
    (repair || advice) && `What to do: ${[repair, advice].filter(Boolean).join(' ')}`,
    status.utilization &&
      `Utilization: ${formatRatio(status.utilization.binding)} on the mean broker, by ${status.limitSource ?? 'the likely rate of an estimate'}`,
    titles.length > 0 && `Metrics: ${formatSeconds(judgment.observedSeconds)}, named by ${titles.join('; ')}`,
  ];
  const messages = (setsState: boolean) =>
    judgment.problems.filter(({ state }) => (state !== null) === setsState).map(({ message }) => message);
  const parts = [
    [`${status.name}: ${stateWordOf(status.state, status.bindingResource).toLowerCase()}. ${status.summary}`, ...facts]
      .filter(Boolean)
      .join('\n'),
    seen.length > 0 && resourceTable(seen),
    status.brokers.length > 0 && brokerTable(status.brokers),
    topicTable(status),
    diskLines(status),
    recoveryLines(status),
    bullets(
      'Further problems:',
      messages(true).filter((message) => !status.summary.includes(message)),
    ),
    // With no metrics at all, the summary says what to repair.
    seen.length > 0 &&
      bullets(
        'Unseen resources:',
        unseen.map(({ name }) => `${RESOURCES[name].label}: ${RESOURCES[name].hint}`),
      ),
    bullets('Blind spots and remarks:', messages(false)),
  ];
  return parts.filter(Boolean).join('\n\n');
}

async function checkOne(context: Context, name: string, window: string): Promise<void> {
  const judgment = await lookAt(context, name, window, { explains: 'briefly' });
  process.exitCode = hasFault(judgment) ? 1 : 0;
  return context.json
    ? printJson<'check'>(checkDocumentOf(name, judgment, nowMs()))
    : printText(report(statusOf(name, judgment, nowMs()), judgment));
}

async function check(lazy: LazyContext, name: string | undefined, options: { window: string; all?: boolean }) {
  if ((name === undefined) !== (options.all === true)) {
    throw new UsageError('bad-usage', 'Name one cluster, or give --all.');
  }
  const context = await lazy.context();
  return name === undefined ? checkAll(context, options.window) : checkOne(context, name, options.window);
}

export function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description("judge a few seconds of a cluster's metrics, and say what they cannot show")
    .argument('[cluster]', 'a name from the config, or from check --all')
    .option('--all', 'every cluster, worst first, with what runs out first and when')
    .addOption(windowOption('5s'))
    .addHelpText('after', EXAMPLES);
  withLazyContext(addPrometheusOptions(command), check);
}
