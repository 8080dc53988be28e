import type { Command } from 'commander';
import { thresholdsSchema } from '../../../core/capacity/congestion';
import { UsageError } from '../../../core/base/failure';
import { finish } from '../../../core/base/steps';
import { dayOf } from '../../../core/planning/peaks/peak';
import { toSizingOrder } from '../../../core/planning/sizing/order';
import { factsOfCluster, type SizingFacts } from '../../../core/planning/sizing/facts';
import { isImpossible, type Sizing, type SizingAnswer } from '../../../core/planning/sizing/answer';
import { sizeCluster } from '../../../core/planning/sizing/sizing';
import { describeCost, describeStorage, nameResource } from '../../../core/planning/sizing/words';
import { RESOURCES } from '../../../core/capacity/resources';
import { formatBytesPerSecond, formatPercent } from '../../../core/base/units';
import { nowMs } from '../../../system/clock';
import { addPrometheusOptions, type LazyContext, withLazyContext } from '../context';
import { bullets, printAnswer, printJson, printText } from '../output/print';
import { readingAlone } from '../output/reading-progress';
import { renderTable } from '../output/table';
import { lookAt } from '../watching/look';
import {
  peakFieldsOf,
  type PeakOptions,
  peakOptions,
  PLAN_LOOK_SECONDS,
  sizingOption as option,
} from './sizing-options';

const EXAMPLES = `
With --limit FILE and no cluster, it needs no config. It exits with 1 if there is no count, or if that many
brokers are not known to be enough.

Examples:
  kafka-headroom plan --limit limit.json --rate 1000MB/s --size 1kB
  kafka-headroom plan production --growth 50% --add-consumer-groups 2 --racks 3
  kafka-headroom plan production --rate 200MB/s --size 1kB --retention 3d --price 410
  kafka-headroom plan production --percentile 90 --exclude-days 2026-11-27`;

interface Options extends PeakOptions {
  limit?: string;
  rate?: number;
  size?: number;
  retention?: number;
  consumerGroups?: number;
  partitions?: number;
  disk?: number;
  diskThroughput?: number;
  network?: number;
  price?: number;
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
  const seen = await lookAt(context, name, `${PLAN_LOOK_SECONDS}s`);
  const now = given ? finish(judgeUnder(seen, given)) : seen;
  const { config, store } = context;
  return factsOfCluster(
    now,
    await new PeakReader(config, clusterConfig(config, name), store, readingAlone(name)).read(now.limit),
  );
}

function resourceTable({ resources, brokers, unseen }: Sizing): string {
  const rows = resources.flatMap(({ name, brokers, ratio, ratioAfterLoss }) => {
    const shares = [ratio, ratioAfterLoss].flatMap((share) => (share === null ? [] : formatPercent(share)));
    const label = `${RESOURCES[name].label}${unseen.includes(name) ? ' (the rate alone)' : ''}`;
    return shares.length > 0 ? [[label, brokers ?? '-', ...shares]] : [];
  });
  return renderTable(['Resource', 'Brokers', `On ${brokers}`, 'After a loss'], rows);
}

function print(answer: SizingAnswer): void {
  if (answer.brokers === null) {
    return printText(`${isImpossible(answer.problem) ? '' : 'Not enough data. '}${answer.summary}`);
  }
  const { summary, needs, doubts, unseen, limitBytesPerSecond, lineBytesPerSecond, assumptions } = answer;
  const [storage, cost] = [describeStorage(answer), describeCost(answer)];
  const facts = [
    summary,
    `A broker takes ${formatBytesPerSecond(limitBytesPerSecond)} of this traffic at its ${answer.basis === 'estimated' ? 'estimated ' : ''}limit, and ${formatBytesPerSecond(lineBytesPerSecond)} at the headroom line.`,
    storage && `Storage: ${storage}.`,
    cost && `Cost: ${cost}.`,
  ];
  const rows = needs.map(({ brokers, meaning, resource }) => [
    brokers,
    meaning,
    resource ? nameResource(resource) : '',
  ]);
  const hints = unseen.map((name) => `${RESOURCES[name].label}. ${RESOURCES[name].hint}`);
  printAnswer(
    [
      facts.filter(Boolean).join('\n'),
      resourceTable(answer),
      renderTable(['Brokers', 'Needed', 'By'], rows),
      bullets('Doubts:', doubts),
      bullets('Unseen, so they may need more:', hints),
    ],
    assumptions,
  );
}

async function plan(lazy: LazyContext, name: string | undefined, options: Options): Promise<void> {
  const order = toSizingOrder({
    bytesPerSecond: options.rate,
    messageBytes: options.size,
    ...peakFieldsOf(options),
    retentionSeconds: options.retention,
    consumerGroups: options.consumerGroups,
    partitions: options.partitions,
    diskBytes: options.disk,
    diskBytesPerSecond: options.diskThroughput,
    networkBytesPerSecond: options.network,
    pricePerMonth: options.price,
    growthRatio: options.growth,
    addedConsumerGroups: options.addConsumerGroups,
    brokerLossRatio: options.brokerLoss,
    racks: options.racks,
    isTotal: options.total,
    replicationFactor: options.replicationFactor,
    minInSyncReplicas: options.minIsr,
  });
  const answer = finish(sizeCluster(order, await factsFor(lazy, name, options)));
  process.exitCode = answer.problem ? 1 : 0;
  return lazy.json ? printJson<'plan'>(answer) : print(answer);
}

export function registerPlan(program: Command): void {
  const command = program
    .command('plan')
    .description('work out how many brokers some traffic needs')
    .argument('[cluster]', 'the cluster whose limit, replicas and peak traffic to plan with')
    .option('--limit <limit>', "the limit to plan with: a file, a limit's or a run's id, or a cluster's name")
    .addOption(
      option(
        '--rate <rate>',
        "traffic to add to the cluster's peak, such as 200MB/s, as brokers count it",
        'bytesPerSecond',
      ),
    )
    .addOption(option('--size <size>', 'the size of a message, as brokers count it', 'messageBytes'))
    .option('--total', "plan for --rate alone, without the cluster's peak")
    .addOption(
      option(
        '--retention <duration>',
        'how long the added traffic is kept; without --rate, all traffic',
        'retentionSeconds',
      ),
    )
    .addOption(
      option(
        '--consumer-groups <count>',
        'how many groups read the added traffic (default: as in the test)',
        'consumerGroups',
      ),
    )
    .addOption(
      option(
        '--partitions <count>',
        'partitions of the added traffic (default: one for each 10 MB/s or broker)',
        'partitions',
      ),
    )
    .addOption(option('--growth <share>', 'how much more traffic, such as 30%', 'growthRatio'))
    .addOption(
      option(
        '--add-consumer-groups <count>',
        'add this many groups that read all of the traffic',
        'addedConsumerGroups',
      ),
    )
    .addOption(option('--broker-loss <share>', 'the share of brokers that may go (default: 20%)', 'brokerLossRatio'))
    .addOption(option('--racks <count>', 'fill this many racks equally, and outlast the loss of one', 'racks'))
    .addOption(
      option(
        '--replication-factor <count>',
        "replicas of every topic (default: the cluster's, the limit's or 3)",
        'replicationFactor',
      ),
    )
    .addOption(
      option(
        '--min-isr <count>',
        "the minimum ISR of every topic (default: the cluster's, or 2 from 3 replicas on)",
        'minInSyncReplicas',
      ),
    )
    .addOption(option('--disk <size>', "the disk of one broker, such as 2TB (default: the cluster's)", 'diskBytes'))
    .addOption(
      option('--disk-throughput <rate>', "what one broker's disks sustain, such as 250MB/s", 'diskBytesPerSecond'),
    )
    .addOption(
      option('--network <rate>', "what one broker's link sustains, such as 2.5Gbit/s", 'networkBytesPerSecond'),
    )
    .addOption(
      option('--price <amount>', 'what one broker costs a month (default: hardware.pricePerMonth)', 'pricePerMonth'),
    )
    .addHelpText('after', EXAMPLES);
  peakOptions().forEach((each) => command.addOption(each));
  withLazyContext(addPrometheusOptions(command), plan);
}
