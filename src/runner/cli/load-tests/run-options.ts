import { type Command, Option } from 'commander';
import { UsageError } from '../../../core/base/failure';
import { type RunOrder, runOrderSchema } from '../../../core/testing/order/run-order';
import { parseTopicSetting } from '../../../core/testing/order/typed-order';
import { parseBytes, parseNumber } from '../../../core/base/units';
import { LAUNCHER_NAMES, type WorkerSetup } from '../../../core/testing/workers';
import { CLIENTS, COMPRESSIONS, type Workload } from '../../../core/capacity/workload';
import { argument, choice, flagOf } from '../arguments';

export const WORKLOAD_GROUP = 'Workload:';

/** The flags that `search`, `load` and `replay` share. */
export interface RunOptions extends Partial<WorkerSetup> {
  acks?: Workload['acks'];
  replicationFactor?: number;
  partitionsPerBroker?: number;
  topics?: number;
  batchBytes?: number;
  clients?: Workload['clients'];
  producersPerBroker?: number;
  batchesPerRequest?: number;
  idempotent?: boolean;
  keys?: number;
  payload?: 'random' | 'repeated';
  compressionRatio?: number;
  payloadFile?: string;
  compression?: Workload['compression'];
  consumerGroups?: number;
  consumerBacklog?: number;
  topicConfig?: Record<string, string>;
  yes?: boolean;
}

const aNumber = argument(parseNumber);

function addTopicSetting(text: string, settings: Record<string, string> = {}): Record<string, string> {
  const [name, value] = argument(parseTopicSetting)(text);
  return { ...settings, [name]: value };
}

export function addRunOptions(command: Command): Command {
  return command
    .option('--yes', 'do not ask for confirmation')
    .optionsGroup('Workers (by default as in the config):')
    .option(
      '--workers <count>',
      'how many processes generate the load (default: up to one less than the cores)',
      aNumber,
    )
    .addOption(choice('--launcher <name>', 'what starts the workers; local by default', LAUNCHER_NAMES))
    .option('--spark-master <url>', 'the Spark master, such as spark://host:7077 or yarn')
    .optionsGroup(WORKLOAD_GROUP)
    .addOption(choice('--acks <acks>', 'what producers wait for; all by default', ['all', '1']))
    .option(
      '--replication-factor <count>',
      'replicas of each test partition (default: 3, or the broker count if that is less)',
      aNumber,
    )
    .option('--partitions-per-broker <count>', 'partitions that each broker leads in each topic (default: 10)', aNumber)
    .option('--topics <count>', 'how many test topics there are (default: 1)', aNumber)
    .option(
      '--batch-bytes <size>',
      'the most that a batch holds; 0 sends one message a batch (default: 16KiB)',
      argument(parseBytes),
    )
    .addOption(
      choice(
        '--clients <kind>',
        'batch and fetch as Java clients do (the default), or send full batches and fetch less often',
        CLIENTS,
      ),
    )
    .option(
      '--producers-per-broker <count>',
      "how many producers share a broker's traffic; more make smaller batches (default: 1)",
      aNumber,
    )
    .option('--batches-per-request <count>', 'send this many full batches in each request, at any rate', aNumber)
    .option('--idempotent', 'send with producer ids and sequence numbers (default for java with acks=all)')
    .option('--no-idempotent', 'send without producer ids and sequence numbers')
    .option('--keys <count>', 'how many distinct keys the messages have (default: none)', aNumber)
    .addOption(choice('--compression <codec>', "the producers' codec; none by default", COMPRESSIONS))
    .addOption(
      choice('--payload <kind>', 'random bytes (the default), or one repeated character', ['random', 'repeated']),
    )
    .addOption(
      new Option('--compression-ratio <ratio>', 'send payloads that the codec shrinks this many times')
        .conflicts('payload')
        .argParser(aNumber),
    )
    .addOption(
      new Option('--payload-file <file>', 'send the messages in this file, which has one a line').conflicts([
        'payload',
        'compressionRatio',
      ]),
    )
    .option('--consumer-groups <count>', 'how many groups read everything, from 0 to 10 (default: 1)', aNumber)
    .option(
      '--consumer-backlog <size>',
      'how far behind the readers are, per broker (default: 0)',
      argument(parseBytes),
    )
    .option('--topic-config <name=value>', 'a setting of the test topics; may be repeated', addTopicSetting)
    .optionsGroup('Options:');
}

/** A study: the options once for each value of a factor. */
export interface Variation {
  factor: string;
  variants: Array<{ value: string; options: RunOptions }>;
}

/** The fields of an order whose flag has another name. */
const FLAGS: Record<string, string> = {
  sizesBytes: '--sizes',
  messageBytes: '--size',
  bytesPerSecond: '--rate',
  durationSeconds: '--duration',
  soakSeconds: '--soak',
  multiplier: '--multiply',
  curve: '--csv or --from',
  study: '--vary',
  payload: '--compression-ratio',
  consumerBacklogBytes: '--consumer-backlog',
};

function workloadOf(options: RunOptions) {
  const { acks, replicationFactor, partitionsPerBroker, topics, batchBytes, idempotent, keys, compression } = options;
  const { consumerGroups, consumerBacklog, topicConfig, payload = 'random', compressionRatio: ratio } = options;
  const { clients, producersPerBroker, batchesPerRequest } = options;
  return {
    ...{ acks, replicationFactor, partitionsPerBroker, topics, batchBytes, idempotent, keys, compression },
    ...{ clients, producersPerBroker, batchesPerRequest },
    ...{ consumerGroups, consumerBacklogBytes: consumerBacklog, topicConfig },
    payload: ratio === undefined ? { kind: payload } : { kind: 'compressible', ratio },
  };
}

/** After the schema, which refuses files so that the API cannot be made to read one. */
async function addPayloadFile(workload: RunOrder['workload'], { payloadFile }: RunOptions): Promise<void> {
  if (payloadFile !== undefined) {
    workload.payload = await (await import('../../../worker/contract/payload-file')).readPayloadFile(payloadFile);
  }
}

/** The order that the flags and a command's own fields give, checked as the API checks one. An error names the flag. */
export async function orderFrom<Kind extends RunOrder['kind']>(
  options: RunOptions,
  own: { kind: Kind } & Partial<RunOrder>,
  variation?: Variation,
): Promise<Extract<RunOrder, { kind: Kind }>> {
  const variants = variation?.variants.map(({ value, options }) => ({ value, workload: workloadOf(options) }));
  const { data: order, error } = runOrderSchema.safeParse({
    ...own,
    ...(variation && { study: { factor: variation.factor, variants } }),
    launcher: options.launcher,
    workers: options.workers,
    workload: workloadOf(options),
  });
  if (error) {
    const { path, message } = error.issues[0]!;
    const field = String(path[path.indexOf('workload') + 1]);
    throw new UsageError('bad-usage', `${FLAGS[field] ?? flagOf(field)}: ${message}.`);
  }
  await addPayloadFile(order.workload, options);
  for (const [index, { workload }] of (order.kind === 'search' && order.study ? order.study.variants : []).entries()) {
    await addPayloadFile(workload, variation!.variants[index]!.options);
  }
  return order as Extract<RunOrder, { kind: Kind }>;
}
