import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { UsageError } from '../../../core/base/failure';
import { DATE_ORDERS, type DateOrder } from '../../../core/base/times';
import { parseBrokerCount, parseMoment, parseMultiplier } from '../../../core/testing/order/typed-order';
import type { CsvOptions } from '../../../core/testing/replay/csv';
import type { Curve } from '../../../core/testing/replay/curve';
import { argument } from '../arguments';
import { type Context, withContext } from '../context';
import { printable, printJson, printText } from '../output/print';
import { replayTable } from '../output/run-tables';
import { addRunOptions, orderFrom, type RunOptions } from './run-options';

const EXAMPLES = `
It takes as long as the period did. It exits with 1 if the verdict is inconclusive.

Examples:
  kafka-headroom replay staging --from production --start 2026-03-01T02:40Z --end 2026-03-01T03:20Z
  kafka-headroom replay staging --from production --start now-1h --end now-30m --multiply 1.5
  kafka-headroom replay staging --csv incident.csv --csv-brokers 24`;

interface ReplayOptions extends RunOptions {
  from?: string;
  start?: number;
  end?: number;
  csv?: string;
  csvBrokers?: number;
  dateOrder?: DateOrder;
  multiply: number;
}

async function curveOfFile(path: string, options: CsvOptions): Promise<Curve> {
  const [{ curveOfCsv, MAX_CSV_BYTES }, { readTextFile }] = await Promise.all([
    import('../../../core/testing/replay/csv'),
    import('../../../system/text-file'),
  ]);
  const text = readTextFile(
    path,
    MAX_CSV_BYTES,
    (cause) => new UsageError('bad-csv', `Cannot read ${path}: ${cause}.`),
  );
  return curveOfCsv(basename(path).slice(-200), text, options);
}

async function curveFrom({ config, store }: Context, options: ReplayOptions): Promise<Curve> {
  const { from, start: fromMs, end: toMs, csv, csvBrokers: brokerCount, dateOrder } = options;
  if (csv !== undefined) {
    return curveOfFile(csv, { brokerCount, dateOrder });
  }
  if (from === undefined || fromMs === undefined || toMs === undefined || fromMs >= toMs) {
    throw new UsageError('bad-usage', 'Give --csv, or --from with a --start that lies before its --end.');
  }
  const [{ clusterConfig }, { ChartReader }, { curveOfHistory, MOST_STEPS }] = await Promise.all([
    import('../../config/load'),
    import('../../watching/history/chart-reader'),
    import('../../../core/testing/replay/curve'),
  ]);
  const history = await new ChartReader(config, store).read(
    clusterConfig(config, from),
    { fromMs, toMs, points: MOST_STEPS },
    { limit: null, brokerCount: 1, isPatient: true },
  );
  if (history.note) {
    const instead = history.source === 'runner' ? " The runner's own history is used." : '';
    process.stderr.write(`${printable(history.note)}${instead}\n`);
  }
  return curveOfHistory(from, history);
}

async function replay(context: Context, name: string, options: ReplayOptions): Promise<void> {
  // The shared flags are checked first, since the curve may come from Prometheus.
  await orderFrom(options, { kind: 'search' });
  const curve = await curveFrom(context, options);
  const order = await orderFrom(options, { kind: 'replay', curve, multiplier: options.multiply });
  const [{ clusterConfig }, { requestFor, withTestCluster }, { planReplayRun }, { runInForeground }] =
    await Promise.all([
      import('../../config/load'),
      import('../../testing/runs/test-cluster'),
      import('../../testing/runs/replay-run'),
      import('./foreground'),
    ]);
  const config = clusterConfig(context.config, name);
  const requestOn = requestFor(config, order, options.sparkMaster);
  const result = await withTestCluster(config, async (testCluster) => {
    const request = requestOn(testCluster);
    return runInForeground(
      context,
      { testCluster, request, plan: await planReplayRun(testCluster, request) },
      { yes: options.yes },
    );
  });
  process.exitCode = result.verdict === 'inconclusive' ? 1 : 0;
  return context.json ? printJson<'replay'>(result) : printText(`\n${replayTable(result)}`);
}

export function registerReplay(program: Command): void {
  const moment = argument((text) => parseMoment(text, Date.now()));
  const command = program
    .command('replay')
    .description("send a past period's traffic to a test cluster, and see whether and when it congests")
    .argument('<cluster>', 'a cluster whose allowLoadTests is set')
    .option('--from <cluster>', 'the cluster whose history is replayed')
    .option('--start <time>', 'when the period starts, such as 2026-03-01T02:40Z or now-1h', moment)
    .option('--end <time>', 'when the period ends', moment)
    .addOption(
      new Option('--csv <file>', 'replay this file of time, messages/s and bytes/s').conflicts([
        'from',
        'start',
        'end',
      ]),
    )
    .addOption(
      new Option(
        '--csv-brokers <count>',
        "how many brokers the file's rates are the sum of (default: the test cluster's)",
      )
        .conflicts('from')
        .argParser(argument(parseBrokerCount)),
    )
    .addOption(
      new Option('--date-order <order>', 'how to read 3/4/2026, where the dates do not tell')
        .choices(DATE_ORDERS)
        .conflicts('from'),
    )
    .option('--multiply <factor>', 'multiply the rate by this', argument(parseMultiplier), 1)
    .addHelpText('after', EXAMPLES);
  withContext(addRunOptions(command), replay);
}
