import { createInterface } from 'node:readline/promises';
import { Failure } from '../../../core/base/failure';
import { describeReplay } from '../../../core/testing/replay/outcome';
import { type RunRequest, sizesOf } from '../../../core/testing/run';
import { describeRate } from '../../../core/testing/run-plan/plan';
import { describeStudy } from '../../../core/testing/study';
import { formatBytes, formatSeconds, formatSetSeconds } from '../../../core/base/units';
import { counted } from '../../../core/base/words';
import { describeWorkers } from '../../../core/testing/workers';
import { describeWorkload } from '../../../core/capacity/workload';
import { nowMs } from '../../../system/clock';
import { mostWorkers } from '../../testing/launchers/choose';
import type { PlannedRun } from '../../testing/runs/execute';
import { Stop } from '../../testing/runs/guards';
import type { TestCluster } from '../../testing/runs/test-cluster';
import { watchOffer } from '../../testing/runs/withdrawal';
import type { Context } from '../context';
import { printable } from '../output/print';
import { showProgress } from './progress';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const SAME_INTERRUPT_MS = 1000;

function describePlan({ config, cluster }: TestCluster, request: RunRequest, plan: PlannedRun<unknown>): string {
  const search = request.kind === 'search' ? request : null;
  const sizes = `${sizesOf(request).map(formatBytes).join(', ')}${search && !search.skipCeilings ? ', then the two ceilings' : ''}`;
  const soak = search?.soakSeconds ? `, with a soak of ${formatSetSeconds(search.soakSeconds)}` : '';
  const study = search?.study;
  const brokers = counted(cluster.brokerIds.length, 'broker');
  return [
    search ? `A search overloads ${config.name} on purpose.` : `This puts load on ${config.name}.`,
    `  Cluster id  ${cluster.id} (${brokers})`,
    request.kind === 'replay' ? `  Period      ${describeReplay(request)}` : `  Sizes       ${sizes}`,
    `  Workload    ${describeWorkload(request.workload)}`,
    ...(study ? [`  Study       ${describeStudy(study)}`] : []),
    `  Workers     ${describeWorkers(request, mostWorkers(config, request))}`,
    `  Rate        ${describeRate(request, plan)}`,
    `  Duration    about ${formatSeconds(plan.seconds)}${search ? ` (${search.profile}, ${search.strategy}${soak})` : ''}`,
    `  Disk        up to ${formatBytes(plan.diskBytesPerBroker)} a broker, of a budget of ${formatBytes(plan.budgetBytesPerBroker)}`,
  ].join('\n');
}

async function confirm(): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('Go ahead? [y/N] ').catch(() => ''), closed]);
  terminal.close();
  if (!/^\s*y(es)?\s*$/i.test(answer)) {
    throw new Failure('declined', 'Nothing was loaded.');
  }
}

/** Runs it in the foreground: shows its plan, asks, shows its progress, and stops it on Ctrl-C or when its offer ends. */
export async function runInForeground<Result>(
  context: Context,
  { testCluster, request, plan }: { testCluster: TestCluster; request: RunRequest; plan: PlannedRun<Result> },
  { yes, resumeId }: { yes?: boolean; resumeId?: string },
): Promise<Result> {
  process.stderr.write(`${printable(describePlan(testCluster, request, plan))}\n\n`);
  if (!yes && process.stdin.isTTY) {
    await confirm();
  }
  const reporter = showProgress();
  const interrupt = new AbortController();
  let interruptedAtMs = Infinity;
  const onSignal = (signal: NodeJS.Signals) => {
    if (signal === 'SIGINT' && nowMs() - interruptedAtMs > SAME_INTERRUPT_MS) {
      reporter.log('Leaving at once. The next start removes the test topics.');
      process.exit(1);
    }
    interruptedAtMs = Math.min(interruptedAtMs, nowMs());
    interrupt.abort(new Stop('The run was interrupted.'));
  };
  STOP_SIGNALS.forEach((signal) => process.on(signal, onSignal));
  const ended = new AbortController();
  try {
    const signal = AbortSignal.any([interrupt.signal, watchOffer(context.config, testCluster.config, ended.signal)]);
    // The question may have waited for hours.
    signal.throwIfAborted();
    return await plan.execute({ store: context.writableStore(), reporter, signal, resumeId });
  } finally {
    ended.abort();
    STOP_SIGNALS.forEach((signal) => process.off(signal, onSignal));
    reporter.end();
  }
}
