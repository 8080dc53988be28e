import type { Command } from 'commander';
import type { Use } from '../../../core/cluster/conditions/binding';
import { headlineOf, splitResources } from '../../../core/cluster/headline';
import { doubtsOf, formatRatio, type Ratio } from '../../../core/capacity/ratio';
import { formatBytesPerSecond, formatCount, formatPercent, formatSeconds } from '../../../core/base/units';
import type { Judgment } from '../../../core/cluster/judge';
import { RESOURCES } from '../../../core/capacity/resources';
import {
  type BrokerStatus,
  type ClusterStatus,
  namingsOf,
  namingTitlesOf,
  statusOf,
} from '../../../core/cluster/status';
import { nowMs } from '../../../system/clock';
import { orUnknown } from '../../../core/base/words';
import { type Context, withContext } from '../context';
import { bullets, printJson, printText } from '../output/print';
import { renderTable } from '../output/table';
import { lookAt, windowOption } from './look';

const EXAMPLES = `
It only reads. It exits with 0 if the state is ok, or unknown only for want of a limit or a firmer estimate; blind spots do not count.

Examples:
  kafka-headroom check production
  kafka-headroom check production --window 5m --json`;

const formatResource = (ratio: Ratio) => `${formatRatio(ratio)} (${RESOURCES[ratio.kind].label})`;

function resourceTable(uses: readonly Use[]): string {
  const hasDoubts = uses.some(({ soft }) => soft.length > 0);
  return renderTable(
    ['Resource', 'Used', 'Fullest on', ...(hasDoubts ? ['Only warns, because'] : [])],
    uses.map((use) => [RESOURCES[use.kind].label, formatRatio(use), use.broker, ...(hasDoubts ? [doubtsOf(use)] : [])]),
  );
}

function brokerTable(brokers: readonly BrokerStatus[]): string {
  return renderTable(
    ['Broker', 'Presence', 'Messages/s', 'Bytes/s', 'Handlers idle', 'Under-replicated', 'Utilization', 'Fullest'],
    brokers.map((broker) => [
      broker.name,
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

function report(status: ClusterStatus, judgment: Judgment): string {
  const titles = namingTitlesOf(judgment);
  const { advice } = headlineOf(status);
  const { seen, unseen } = splitResources(status);
  const facts = [
    advice && `What to do: ${advice}`,
    status.utilization &&
      `Utilization: ${formatRatio(status.utilization.binding)} on the mean broker, by ${status.limitSource ?? 'the likely rate of an estimate'}`,
    titles.length > 0 && `Metrics: ${formatSeconds(judgment.observedSeconds)}, named by ${titles.join('; ')}`,
  ];
  const messages = (setsState: boolean) =>
    judgment.problems.filter(({ state }) => (state !== null) === setsState).map(({ message }) => message);
  const parts = [
    [`${status.name}: ${status.state}. ${status.summary}`, ...facts].filter(Boolean).join('\n'),
    seen.length > 0 && resourceTable(seen),
    status.brokers.length > 0 && brokerTable(status.brokers),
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

async function check(context: Context, name: string, options: { window: string }): Promise<void> {
  const judgment = await lookAt(context, name, options.window);
  const status = statusOf(name, judgment, nowMs());
  if (context.json) {
    const { utilization, ...rest } = status;
    const ratios = { binding: utilization?.binding ?? null, ratios: utilization?.ratios ?? [] };
    printJson<'check'>({
      ...rest,
      utilization: utilization?.binding.value ?? null,
      ...ratios,
      namings: namingsOf(judgment),
    });
  } else {
    printText(report(status, judgment));
  }
  process.exitCode = judgment.problems.some(({ state, code }) => state !== null && code !== 'no-limit') ? 1 : 0;
}

export function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description("judge a few seconds of a cluster's metrics, and say what they cannot show")
    .argument('<cluster>', 'a name from the config')
    .addOption(windowOption('5s'))
    .addHelpText('after', EXAMPLES);
  withContext(command, check);
}
