import { type Command, Option } from 'commander';
import { formatSeconds, parseSeconds } from '../../../core/base/units';
import {
  blindnessOf,
  type ClusterFit,
  failedFit,
  type FitAnswer,
  fitInto,
  type FitOrder,
  rankFits,
  toFitOrder,
  unknownFit,
} from '../../../core/planning/sizing/fit';
import { factsOfCluster } from '../../../core/planning/sizing/facts';
import { DEFAULT_CONSUMER_GROUPS } from '../../../core/planning/sizing/order';
import { formatCost, formatLeft, listResources, nameResource } from '../../../core/planning/sizing/words';
import { inSlices } from '../../../system/slices';
import { waitAtMost } from '../../../system/waiting';
import type { ClusterConfig } from '../../config/schema';
import { argument } from '../arguments';
import { addPrometheusOptions, type Context, withContext } from '../context';
import { bullets, printAnswer, printJson } from '../output/print';
import { readingAlone } from '../output/reading-progress';
import { renderTable } from '../output/table';
import { peakFieldsOf, type PeakOptions, peakOptions, PLAN_LOOK_SECONDS, sizingOption } from './sizing-options';

const DEFAULT_TIMEOUT_SECONDS = 8;
/** Lets the output drain before the requests to a silent cluster are given up. */
const EXIT_GRACE_MS = 100;

const EXAMPLES = `
It only reads. It exits with 0 if the topic is known to fit on some cluster, and otherwise with 1.

Examples:
  kafka-headroom fit --rate 50MB/s --size 1kB --retention 7d --consumer-groups 4
  kafka-headroom fit eu-1 eu-2 --rate 5MB/s --size 200 --retention 12h --percentile 90`;

interface Options extends PeakOptions {
  rate: number;
  size: number;
  retention?: number;
  consumerGroups?: number;
  replicationFactor?: number;
  partitions?: number;
  timeout?: number;
}

function parseTimeout(text: string): number {
  const seconds = parseSeconds(text);
  if (seconds <= PLAN_LOOK_SECONDS || seconds > 3600) {
    throw new RangeError(`Give more than the ${PLAN_LOOK_SECONDS}s of the look itself, and at most 1h.`);
  }
  return seconds;
}

/** A bad limit file is no bad usage here, since the other clusters still have answers. */
async function tryCluster({ config, store }: Context, cluster: ClusterConfig, order: FitOrder, timeoutSeconds: number) {
  const { name } = cluster;
  const [{ firstOf, watchBriefly }, { PeakReader }] = await Promise.all([
    import('../../watching/watch-briefly'),
    import('../../watching/peak-reader'),
  ]);
  try {
    // Only the present is under the timeout. A cluster that answers may take a while longer to give its past.
    let onPresent = () => {};
    const present = new Promise<boolean>((resolve) => (onPresent = () => resolve(true)));
    const judging = firstOf(watchBriefly(config, cluster, store, PLAN_LOOK_SECONDS, { onPresent }));
    if (!(await waitAtMost(timeoutSeconds * 1000, Promise.race([present, judging])))) {
      const message = `It gave no answer in ${formatSeconds(timeoutSeconds)}. --timeout waits longer.`;
      return unknownFit(name, { code: 'unreachable', message });
    }
    const now = await judging;
    const blindness = blindnessOf(now);
    if (blindness) {
      return unknownFit(name, blindness);
    }
    const peaks = await new PeakReader(config, cluster, store, readingAlone(name)).read(now.limit);
    return await inSlices(fitInto(name, order, factsOfCluster(now, peaks)));
  } catch (error) {
    return failedFit(name, error);
  }
}

function print({ summary, clusters, assumptions }: FitAnswer): void {
  const toAdd = ({ brokersToAdd, addedCostPerMonth: cost }: ClusterFit) =>
    brokersToAdd === null ? '-' : `${brokersToAdd}${cost ? ` (${formatCost(cost)})` : ''}`;
  const rows = clusters.map((cluster) => [
    cluster.name,
    `${cluster.verdict}${cluster.basis === 'estimated' ? ' (estimate)' : ''}`,
    cluster.leftRatio === null ? '-' : formatLeft(cluster.leftRatio),
    cluster.binding === null ? '-' : nameResource(cluster.binding),
    toAdd(cluster),
  ]);
  const reasons = clusters.map(({ name, summary, doubts }) => [`${name}: ${summary}`, ...doubts].join(' '));
  const unseen = clusters.flatMap(({ name, unseen }) => (unseen.length > 0 ? `${name}: ${listResources(unseen)}` : []));
  printAnswer(
    [
      summary,
      renderTable(['Cluster', 'Fits', 'Left after a loss', 'Runs out first', 'Brokers to add'], rows),
      bullets('Why:', reasons),
      bullets('Unseen, so they may run out sooner ("check" says what would show them):', unseen),
    ],
    assumptions,
  );
}

async function fit(context: Context, names: string[], options: Options): Promise<void> {
  const { rate: bytesPerSecond, size: messageBytes, retention: retentionSeconds } = options;
  const { consumerGroups, replicationFactor, partitions, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const order = toFitOrder({
    ...{ bytesPerSecond, messageBytes, retentionSeconds, consumerGroups, replicationFactor, partitions },
    ...peakFieldsOf(options),
  });
  const { config } = context;
  const { clusterConfig } = await import('../../config/load');
  const clusters =
    names.length > 0 ? [...new Set(names)].map((name) => clusterConfig(config, name)) : [...config.clusters.values()];
  const answer = rankFits(order, await Promise.all(clusters.map((each) => tryCluster(context, each, order, timeout))));
  process.exitCode = answer.clusters[0]?.verdict === 'yes' ? 0 : 1;
  setTimeout(() => process.stdout.write('', () => process.exit()), EXIT_GRACE_MS).unref();
  return context.json ? printJson<'fit'>(answer) : print(answer);
}

export function registerFit(program: Command): void {
  const command = program
    .command('fit')
    .description('rank the clusters by the room that a new topic would leave')
    .argument('[clusters...]', 'names from the config (default: all)');
  const options = [
    sizingOption(
      '--rate <rate>',
      'the rate of the whole topic, as brokers count it',
      'bytesPerSecond',
    ).makeOptionMandatory(),
    sizingOption('--size <size>', 'the size of a message, as brokers count it', 'messageBytes').makeOptionMandatory(),
    sizingOption(
      '--retention <duration>',
      "how long the brokers keep the topic's data (default: 7d, as in Kafka)",
      'retentionSeconds',
    ),
    sizingOption(
      '--consumer-groups <count>',
      `how many groups read the topic (default: ${DEFAULT_CONSUMER_GROUPS})`,
      'consumerGroups',
    ),
    sizingOption(
      '--replication-factor <count>',
      "replicas of the topic (default: each cluster's)",
      'replicationFactor',
    ),
    sizingOption(
      '--partitions <count>',
      'partitions of the topic (default: one for each 10 MB/s or broker)',
      'partitions',
    ),
    ...peakOptions(),
    new Option(
      '--timeout <duration>',
      `how long to wait for each cluster's present state (default: ${DEFAULT_TIMEOUT_SECONDS}s)`,
    ).argParser(argument(parseTimeout)),
  ];
  options.forEach((option) => command.addOption(option));
  withContext(addPrometheusOptions(command).addHelpText('after', EXAMPLES), fit);
}
