import { type Command, Option } from 'commander';
import { thresholdsSchema } from '../../../core/capacity/congestion';
import { UsageError } from '../../../core/base/failure';
import { finish } from '../../../core/base/steps';
import { dayOf } from '../../../core/planning/peaks/peak';
import { DEFAULT_PEAK_DAYS, type SizingField, toSizingOrder } from '../../../core/planning/sizing/order';
import { factsOfCluster, type SizingFacts } from '../../../core/planning/sizing/facts';
import { isImpossible, type SizingAnswer, sizeCluster } from '../../../core/planning/sizing/sizing';
import { parseSizingField } from '../../../core/planning/sizing/typed';
import { formatBytesPerSecond } from '../../../core/base/units';
import { nowMs } from '../../../system/clock';
import { argument } from '../arguments';
import { type LazyContext, withLazyContext } from '../context';
import { bullets, printAnswer, printJson, printText } from '../output/print';
import { readingAlone } from '../output/reading-progress';
import { renderTable } from '../output/table';
import { lookAt } from '../watching/look';

const PLAN_LOOK = '3s';

const EXAMPLES = `
With --limit FILE and no cluster, it needs no config. It exits with 1 if there is no count, or if that many
brokers are not known to be enough.

Examples:
  kafka-headroom plan --limit limit.json --rate 1000MB/s --size 1kB
  kafka-headroom plan production --growth 50% --add-consumer-groups 2 --racks 3
  kafka-headroom plan production --rate 200MB/s --size 1kB`;

interface Options {
  limit?: string;
  rate?: number;
  size?: number;
  days?: number;
  growth?: number;
  addConsumerGroups?: number;
  brokerLoss?: number;
  racks?: number;
  total?: boolean;
  replicationFactor?: number;
  minIsr?: number;
}

async function factsFor(lazy: LazyContext, name: string | undefined, options: Options): Promise<SizingFacts> {
  const { findLimit } = await import('../../limits/find-limit');
  const today = dayOf(nowMs());
  const given = options.limit === undefined ? undefined : (await findLimit(options.limit, lazy.context)).limit;
  if (name === undefined) {
    if (given === undefined) {
      throw new UsageError('bad-usage', 'Name a cluster, or give --limit.');
    }
    return { limit: given, peaks: null, brokerCount: null, thresholds: thresholdsSchema.parse({}), today };
  }
  const context = await lazy.context();
  const [{ clusterConfig }, { PeakReader }, { judgeUnder }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/peak-reader'),
    import('../../../core/cluster/judge'),
  ]);
  const seen = await lookAt(context, name, PLAN_LOOK);
  const now = given ? finish(judgeUnder(seen, given)) : seen;
  const { config, store } = context;
  return factsOfCluster(
    now,
    await new PeakReader(config, clusterConfig(config, name), store, readingAlone(name)).read(now.limit),
  );
}

function print(answer: SizingAnswer): void {
  if (answer.brokers === null) {
    return printText(`${isImpossible(answer.problem) ? '' : 'Not enough data. '}${answer.summary}`);
  }
  const { summary, needs, doubts, limitBytesPerSecond, lineBytesPerSecond, assumptions } = answer;
  const each = `A broker takes ${formatBytesPerSecond(limitBytesPerSecond)} of this traffic at its limit, and ${formatBytesPerSecond(lineBytesPerSecond)} at the headroom line.`;
  const rows = needs.map(({ brokers, meaning }) => [brokers, meaning]);
  printAnswer(
    [`${summary}\n${each}`, renderTable(['Brokers', 'Needed'], rows), bullets('Doubts:', doubts)],
    assumptions,
  );
}

async function plan(lazy: LazyContext, name: string | undefined, options: Options): Promise<void> {
  const order = toSizingOrder({
    bytesPerSecond: options.rate,
    messageBytes: options.size,
    days: options.days,
    growthRatio: options.growth,
    addedConsumerGroups: options.addConsumerGroups,
    brokerLossRatio: options.brokerLoss,
    racks: options.racks,
    isTotal: options.total,
    replicationFactor: options.replicationFactor,
    minInSyncReplicas: options.minIsr,
  });
  const answer = sizeCluster(order, await factsFor(lazy, name, options));
  process.exitCode = answer.problem ? 1 : 0;
  return lazy.json ? printJson<'plan'>(answer) : print(answer);
}

export function registerPlan(program: Command): void {
  const option = (flags: string, description: string, field: SizingField) =>
    new Option(flags, description).argParser(argument((text) => parseSizingField(field, text)));
  const command = program
    .command('plan')
    .description('work out how many brokers some traffic needs')
    .argument('[cluster]', 'gives the limit, the replicas and its observed peak')
    .option('--limit <limit>', "a limit file, a limit's id, a run's id or a cluster's name")
    .addOption(option('--rate <rate>', "as brokers count it, on top of the cluster's peak", 'bytesPerSecond'))
    .addOption(option('--size <size>', 'of a message, as brokers count it', 'messageBytes'))
    .option('--total', "the rate is all of the traffic, in place of the cluster's peak")
    .addOption(option('--days <count>', `how far back the peak lies (default: ${DEFAULT_PEAK_DAYS})`, 'days'))
    .addOption(option('--growth <share>', 'how much more traffic, such as 30%', 'growthRatio'))
    .addOption(option('--add-consumer-groups <count>', 'further readers of all of it', 'addedConsumerGroups'))
    .addOption(option('--broker-loss <share>', 'the share of brokers that may go (default: 20%)', 'brokerLossRatio'))
    .addOption(option('--racks <count>', 'fill this many racks equally, and outlast the loss of one', 'racks'))
    .addOption(
      option(
        '--replication-factor <count>',
        "of every topic (default: the cluster's, the limit's or 3)",
        'replicationFactor',
      ),
    )
    .addOption(
      option(
        '--min-isr <count>',
        "of every topic (default: the cluster's, or 2 from 3 replicas on)",
        'minInSyncReplicas',
      ),
    )
    .addHelpText('after', EXAMPLES);
  withLazyContext(command, plan);
}
