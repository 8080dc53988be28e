import { type Command, Option } from 'commander';
import { parseSeconds } from '../../../core/base/units';
import { PROFILE_NAMES, type ProfileName } from '../../../core/capacity/limit';
import { DEFAULT_SIZES_BYTES, ORDER_DEFAULTS } from '../../../core/testing/order/run-order';
import { parseSizes } from '../../../core/testing/order/typed-order';
import { type SearchRequest, STRATEGY_NAMES, type StrategyName } from '../../../core/testing/run';
import type { TestCluster } from '../../testing/runs/test-cluster';
import { readStudy } from '../../testing/records/run-results';
import { argument, choice } from '../arguments';
import { type Context, withContext } from '../context';
import { limitTable } from '../output/limit-table';
import { printJson, printText } from '../output/print';
import { studyTable } from '../output/run-tables';
import { addLikeOption, withLikeOption } from './like';
import { addRunOptions, orderFrom, type RunOptions } from './run-options';
import { variationFrom } from './vary';

const EXAMPLES = `
Examples:
  kafka-headroom search staging --sizes 100,1kB,10kB --profile quick
  kafka-headroom search staging --soak 2h
  kafka-headroom search staging --acks 1 --consumer-groups 3 --consumer-backlog 20GB
  kafka-headroom search staging --sizes 1kB --skip-ceilings --vary consumer-groups=1,3,5,8
  kafka-headroom search staging --compression zstd --compression-ratio 4 --json > limit.json`;

interface SearchOptions extends RunOptions {
  sizes: number[];
  profile: ProfileName;
  strategy: StrategyName;
  skipCeilings?: boolean;
  soak?: number;
  vary?: string;
  like?: string;
}

async function executeSearch(
  context: Context,
  name: string,
  requestFor: (testCluster: TestCluster) => SearchRequest,
  how: { yes?: boolean; resumeId?: string },
): Promise<void> {
  const [{ clusterConfig }, { withTestCluster }, { planSearches }, { runInForeground }] = await Promise.all([
    import('../../config/load'),
    import('../../testing/runs/test-cluster'),
    import('../../testing/runs/study-run'),
    import('./foreground'),
  ]);
  const { request, stored, outcome, reason } = await withTestCluster(
    clusterConfig(context.config, name),
    async (testCluster) => {
      const request = requestFor(testCluster);
      return {
        request,
        ...(await runInForeground(
          context,
          { testCluster, request, plan: await planSearches(testCluster, request) },
          how,
        )),
      };
    },
  );
  const study = readStudy(context.store(), request);
  if (study) {
    return context.json ? printJson<'search'>(study) : printText(`\n${studyTable(study)}`);
  }
  const { id } = stored;
  const toUse = `To use it: kafka-headroom limits activate ${id}`;
  const standing = {
    active: `Limit ${id} is now the active limit of ${name}. ${reason}`,
    pending: `Limit ${id} is pending, and not active. ${reason} It warns until you decide.\n${toUse}\nTo set it aside: kafka-headroom limits dismiss ${id}`,
    stored: `Limit ${id} is stored, but not active. ${reason} ${toUse}`,
  }[outcome];
  if (context.json) {
    process.stderr.write(`${standing}\n`);
    return printJson<'search'>(stored.limit);
  }
  printText(`\n${limitTable(stored.limit)}\n\n${standing}`);
}

async function search(context: Context, name: string, given: SearchOptions, command: Command): Promise<void> {
  const orderOf = (options: SearchOptions) => {
    const { sizes: sizesBytes, profile, strategy, skipCeilings, soak: soakSeconds, vary } = options;
    const variation = vary === undefined ? undefined : variationFrom(command, options, vary);
    return orderFrom(options, { kind: 'search', sizesBytes, profile, strategy, skipCeilings, soakSeconds }, variation);
  };
  // The flags are checked before --like connects to its cluster.
  const typed = await orderOf(given);
  const order = given.like === undefined ? typed : await orderOf(await withLikeOption(context, given, command));
  const [{ clusterConfig }, { requestFor }] = await Promise.all([
    import('../../config/load'),
    import('../../testing/runs/test-cluster'),
  ]);
  const requestOn = requestFor(clusterConfig(context.config, name), order, given.sparkMaster);
  await executeSearch(context, name, requestOn, { yes: given.yes });
}

async function resume(context: Context, runId: string, { yes }: { yes?: boolean }): Promise<void> {
  const run = context.store().runs.require(runId);
  const { requestToResume } = await import('../../testing/runs/resume');
  await executeSearch(context, run.cluster, requestToResume(context.store(), run), { yes, resumeId: runId });
}

export function registerSearch(program: Command): void {
  const command = program
    .command('search')
    .description('overload a test cluster to find its limit')
    .argument('<cluster>', 'a cluster whose allowLoadTests is set')
    .addOption(
      new Option('--sizes <sizes>', 'payload sizes, separated by commas')
        .argParser(argument(parseSizes))
        .default(DEFAULT_SIZES_BYTES, DEFAULT_SIZES_BYTES.join()),
    )
    .addOption(choice('--profile <name>', 'how long trials last', PROFILE_NAMES).default(ORDER_DEFAULTS.profile))
    .addOption(
      choice('--strategy <name>', 'how the next rate is chosen', STRATEGY_NAMES).default(ORDER_DEFAULTS.strategy),
    )
    .option('--skip-ceilings', 'do not measure the ceilings on bytes out and on batches')
    .option('--soak <time>', 'hold the limit this long at the end, to outlast burst credits', argument(parseSeconds))
    .option('--vary <setting=values>', 'run a search for each value of one workload flag')
    .addHelpText('after', EXAMPLES);
  withContext(addRunOptions(addLikeOption(command)), search);
}

export function registerResume(runs: Command): void {
  const command = runs
    .command('resume')
    .description('go on with a search from its stored trials')
    .argument('<run>', "the run's id")
    .option('--yes', 'do not ask for confirmation');
  withContext(command, resume);
}
