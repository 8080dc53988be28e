import type { Command } from 'commander';
import { Failure, UsageError } from '../../core/failure';
import { PROFILE_NAMES, type ProfileName } from '../../core/limit/limit';
import { type SearchRequest, STRATEGY_NAMES, type StrategyName } from '../../core/run';
import type { Site } from '../runs/site';
import { type Context, withContext } from './context';
import { limitTable, printJson, printText } from './output';
import { addRunOptions, argument, choice, parseMessageBytes, type RunOptions, workloadFrom } from './run-options';

const MOST_SIZES = 20;

const EXAMPLES = `
Examples:
  kafka-headroom search staging --sizes 100,1kB,10kB --profile quick
  kafka-headroom search staging --acks 1 --consumer-groups 3 --consumer-backlog 20GB
  kafka-headroom search staging --compression zstd --compression-ratio 4 --json > limit.json`;

interface SearchOptions extends RunOptions {
  sizes: number[];
  profile: ProfileName;
  strategy: StrategyName;
  skipCeilings?: boolean;
}

function parseSizes(text: string): number[] {
  if (/\d,0\d\d(?!\d)/.test(text)) {
    throw new Error('A comma separates sizes here. Write 1000 or 1kB, not 1,000.');
  }
  const sizes = [...new Set(text.split(',').map(parseMessageBytes))].sort((a, b) => a - b);
  if (sizes.length > MOST_SIZES) {
    throw new Error(`Give at most ${MOST_SIZES} sizes.`);
  }
  return sizes;
}

async function conductSearch(
  context: Context,
  name: string,
  requestFor: (site: Site) => SearchRequest,
  how: { yes?: boolean; resumeId?: string },
): Promise<void> {
  const [{ clusterConfig }, { withSite }, { planSearchRun }, { attend }] = await Promise.all([
    import('../config/load'),
    import('../runs/site'),
    import('../runs/search-run'),
    import('./attend'),
  ]);
  const { stored, activated, reason } = await withSite(clusterConfig(context.config, name), async (site) => {
    const request = requestFor(site);
    return attend(context, { site, request, plan: await planSearchRun(site, request) }, how);
  });
  const standing = activated
    ? `Limit ${stored.id} is now the active limit of ${name}. ${reason}`
    : `Limit ${stored.id} is stored, but not active. ${reason} To use it: kafka-headroom limits activate ${stored.id}`;
  if (context.json) {
    process.stderr.write(`${standing}\n`);
    return printJson(stored.limit);
  }
  printText(`\n${limitTable(stored.limit)}\n\n${standing}`);
}

async function search(context: Context, name: string, options: SearchOptions): Promise<void> {
  const { sizes: sizesBytes, profile, strategy, skipCeilings = false, workers, yes } = options;
  const workloadFor = await workloadFrom(options);
  const requestFor = ({ cluster }: Site): SearchRequest => {
    const workload = workloadFor(cluster.brokerIds.length);
    return { kind: 'search', sizesBytes, profile, strategy, skipCeilings, workers, workload };
  };
  await conductSearch(context, name, requestFor, { yes });
}

async function resume(context: Context, runId: string, { yes }: { yes?: boolean }): Promise<void> {
  const { request, ...run } = context.store().runs.require(runId);
  if (request.kind !== 'search') {
    throw new UsageError('not-resumable', `Run ${runId} is a fixed load. Only a search can be resumed.`);
  }
  if (run.status === 'running' || run.status === 'completed') {
    throw new Failure('not-resumable', `Run ${runId} is ${run.status}, so it cannot be resumed.`);
  }
  const requestFor = ({ cluster }: Site) => {
    if (cluster.id !== run.clusterId || cluster.brokerIds.length !== run.brokerCount) {
      throw new Failure(
        'not-resumable',
        `Run ${runId} measured ${run.brokerCount} brokers of cluster ${run.clusterId}, and ${run.cluster} is now ${cluster.brokerIds.length} of ${cluster.id}. Start a new search.`,
      );
    }
    return request;
  };
  await conductSearch(context, run.cluster, requestFor, { yes, resumeId: runId });
}

export function registerSearch(program: Command): void {
  const command = program
    .command('search')
    .description('overload a test cluster to find its limit')
    .argument('<cluster>', 'a cluster whose allowLoadTests is set')
    .option('--sizes <sizes>', 'payload sizes, separated by commas', argument(parseSizes), [100, 1000, 10_000])
    .addOption(choice('--profile <name>', 'how long trials last', PROFILE_NAMES).default('standard'))
    .addOption(choice('--strategy <name>', 'how the next rate is chosen', STRATEGY_NAMES).default('guided'))
    .option('--skip-ceilings', 'leave bytes out and batches per second unchecked')
    .addHelpText('after', EXAMPLES);
  withContext(addRunOptions(command), search);
}

export function registerResume(runs: Command): void {
  const command = runs
    .command('resume')
    .description('go on with a search from its stored trials')
    .argument('<run>', "the run's id")
    .option('--yes', 'do not ask for confirmation');
  withContext(command, resume);
}
