import { type Command, Option } from 'commander';
import { ORDER_DEFAULTS } from '../../../core/testing/order/run-order';
import { parseMessageBytes } from '../../../core/testing/order/typed-order';
import { formatBytes, formatCount, parseBytesPerSecond, parseSeconds } from '../../../core/base/units';
import type { LoadResult } from '../../testing/runs/load-run';
import { argument } from '../arguments';
import { type Context, withContext } from '../context';
import { printJson, printText } from '../output/print';
import { trialTable } from '../output/run-tables';
import { addRunOptions, orderFrom, type RunOptions } from './run-options';

const EXAMPLES = `
The first quarter of the duration, at most a minute, warms up and is not judged.

Examples:
  kafka-headroom load staging --size 1kB --rate 20MB/s --duration 30s
  kafka-headroom load staging --size 100 --rate max --duration 2m --acks 1 --json`;

interface LoadOptions extends RunOptions {
  size: number;
  rate: number | 'max';
  duration: number;
}

const parseRate = (text: string) => (text.trim().toLowerCase() === 'max' ? 'max' : parseBytesPerSecond(text));

function report({ runId, trial, totals }: LoadResult, json: boolean): void {
  const { acknowledgedMessages, readMessages, errors, cpuSeconds } = totals;
  if (json) {
    return printJson<'load'>({
      runId,
      ...trial,
      acknowledgedMessages,
      readMessages,
      errors,
      generatorCpuSeconds: cpuSeconds,
    });
  }
  const payload = formatBytes(acknowledgedMessages * trial.messageBytes);
  const lines = [
    ...trial.findings.map((finding) => finding.message),
    ...errors.map(({ api, code, name, count }) => `Error ${code} (${name}) answered ${api} requests ${count} times.`),
    `Run ${runId}: ${formatCount(acknowledgedMessages)} messages (${payload}) were acknowledged, for ${formatCount(cpuSeconds)} s of the generator's processor time.`,
  ];
  printText(`\n${trialTable([trial])}\n\n${lines.join('\n')}`);
}

async function load(context: Context, name: string, options: LoadOptions): Promise<void> {
  const { size: messageBytes, rate: bytesPerSecond, duration: durationSeconds } = options;
  const order = await orderFrom(options, { kind: 'load', messageBytes, bytesPerSecond, durationSeconds });
  const [{ clusterConfig }, { requestFor, withTestCluster }, { planLoadRun }, { runInForeground }] = await Promise.all([
    import('../../config/load'),
    import('../../testing/runs/test-cluster'),
    import('../../testing/runs/load-run'),
    import('./foreground'),
  ]);
  const config = clusterConfig(context.config, name);
  const requestOn = requestFor(config, order, options.sparkMaster);
  const result = await withTestCluster(config, async (testCluster) => {
    const request = requestOn(testCluster);
    return runInForeground(
      context,
      { testCluster, request, plan: await planLoadRun(testCluster, request) },
      { yes: options.yes },
    );
  });
  report(result, context.json);
  process.exitCode = result.trial.verdict === 'inconclusive' ? 1 : 0;
}

export function registerLoad(program: Command): void {
  const command = program
    .command('load')
    .description('hold a test cluster at one rate, and judge how it copes')
    .argument('<cluster>', 'a cluster whose allowLoadTests is set')
    .option('--size <size>', 'payload bytes of a message', argument(parseMessageBytes), ORDER_DEFAULTS.messageBytes)
    .requiredOption(
      '--rate <rate>',
      'the payload rate for the whole cluster, such as 20MB/s, or max',
      argument(parseRate),
    )
    .addOption(
      new Option('--duration <time>', 'how long to hold the rate')
        .argParser(argument(parseSeconds))
        .default(ORDER_DEFAULTS.durationSeconds, `${ORDER_DEFAULTS.durationSeconds}s`),
    )
    .addHelpText('after', EXAMPLES);
  withContext(addRunOptions(command), load);
}
