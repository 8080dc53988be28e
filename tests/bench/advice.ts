import { fork } from 'node:child_process';
import { once } from 'node:events';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERIES } from '../../src/core/cluster/series';
import { writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import type { LargeOptions } from '../support/large-layouts';
import { startServe, valueOn } from '../support/serve';
import { type Figure, plain, under } from './figures';
import { bundle } from './setup';

/** Leaders alone are not enough here, so the plan has every search in it, and thousands of copies. */
const LAYOUT: LargeOptions = { brokers: 100, partitions: 100_000, mean: 0.72, skew: 2, empty: 15 };

type Runner = Awaited<ReturnType<typeof startServe>>;

async function measure(runner: Runner, what: string, drain?: string): Promise<Figure[]> {
  const cpuSeconds = async () => valueOn(await runner.metrics(), SERIES.cpu.name) ?? NaN;
  const [cpuBefore, startMs] = [await cpuSeconds(), performance.now()];
  let [endMs, slowestMs] = [0, 0];
  const asking = runner.api.call('advice', { cluster: 'large', drain }).finally(() => (endMs = performance.now()));
  for (; endMs === 0; await sleep(20)) {
    const askedMs = performance.now();
    await runner.metrics();
    slowestMs = endMs === 0 ? Math.max(slowestMs, performance.now() - askedMs) : slowestMs;
  }
  const { outcome, summary, steps } = await asking;
  if (outcome !== 'enough') {
    throw new Error(summary);
  }
  return [
    under(`${what}, with any new poll of Kafka`, (endMs - startMs) / 1000, 10, ' s'),
    plain('  Processor time', (await cpuSeconds()) - cpuBefore, ' s'),
    plain('  Partitions that its last step changes', steps.at(-1).partitions, ''),
    under('  /metrics, slowest, meanwhile', slowestMs, 100, ' ms'),
  ];
}

/** The built runner watches 100 brokers and 100,000 partitions, and is asked for advice through its API. */
export async function benchAdvice(): Promise<Figure[]> {
  const kafka = fork(bundle('tests/bench/uneven-kafka.ts'), [JSON.stringify(LAYOUT)], { execArgv: [] });
  const [large] = await once(kafka, 'message');
  const runner = await startServe(writeConfig({ clusters: { large } }));
  try {
    await eventually(async () => {
      await sleep(2000);
      const { state, loss } = await runner.status('large');
      const [{ objections, summary }] = loss.outcomes;
      if (state !== 'near-limit' || objections.some(({ code }) => code === 'metrics-pending')) {
        throw new Error(summary);
      }
    }, 180_000);
    return [
      ...(await measure(runner, 'Advice for 100 brokers and 100,000 partitions')),
      ...(await measure(runner, 'Emptying one of those brokers', '7')),
      plain('Load average of the machine', loadavg()[0]!, ''),
    ];
  } finally {
    await runner.stop();
    kafka.disconnect();
  }
}
