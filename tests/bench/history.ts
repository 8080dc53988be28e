import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS } from '../../src/core/base/units';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { openHistory } from '../../src/runner/watching/history/open-history';
import { backfilledPrometheus, daily, type Moment } from '../support/backfill';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { startServe, valueOn } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';
import { type Figure, median, plain, under } from './figures';

const BROKERS = 100;
const DAYS = 28;
/** Writing 28 days of samples that are 15 s apart would take an hour. One such day shows what they add. */
const SPARSE_SECONDS = 300;

function momentOf(broker: number, atMs: number): Moment {
  const bytesIn = daily(atMs, 5e6, 20e6) * (1 + broker / 200) * (1 + 0.04 * Math.sin(atMs / 7e5 + broker));
  return { bytesIn, busy: bytesIn / 60e6, networkIdleRatio: 1 - bytesIn / 90e6, produceP99Ms: 5 + bytesIn / 1e6 };
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

async function stage(days: number, intervalSeconds: number) {
  const cluster = { brokers: BROKERS, at: momentOf, intervalSeconds };
  const prometheus = await backfilledPrometheus([cluster], { days, toMs: Date.now() + 1_800_000 });
  const [dataDir, file] = [tempFolder(), join(tempFolder(), 'limit.json')];
  writeFileSync(file, JSON.stringify(LIMIT));
  const metrics = { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } };
  const path = writeConfig({ dataDir, clusters: { main: { metrics, limit: { file } } } });
  const config = loadConfig(path);
  async function read() {
    const history = openHistory(config, clusterConfig(config, 'main'), null);
    const { brokers, problems } = await history.read({ fromMs: Date.now() - days * DAY_MS, toMs: Date.now() });
    if (brokers.length !== BROKERS || problems.length > 0) {
      throw new Error(`It read ${brokers.length} brokers: ${JSON.stringify(problems)}`);
    }
  }
  const forget = () => rmSync(join(dataDir, 'history-cache'), { recursive: true, force: true });
  return { prometheus, path, read, forget };
}

/** Processor time does not depend on what else the machine does. */
async function timeRead(name: string, { read, prometheus }: Awaited<ReturnType<typeof stage>>, mostSeconds: number) {
  const serverSeconds = async () =>
    valueOn(await (await fetch(`${prometheus.url}/metrics`)).text(), 'process_cpu_seconds_total')!;
  const [serverBefore, before] = [await serverSeconds(), process.cpuUsage()];
  const seconds = await secondsOf(read);
  const { user, system } = process.cpuUsage(before);
  return [
    under(name, seconds, Number(mostSeconds.toPrecision(2)), ' s'),
    plain(`${name}: the runner's processor time`, (user + system) / 1e6, ' s'),
    plain(`${name}: Prometheus's`, (await serverSeconds()) - serverBefore, ' s'),
  ];
}

/** What a first read does to a runner that is watching. */
async function besideWatching(path: string): Promise<Figure[]> {
  const runner = await startServe(path);
  const peakMegabytes = () =>
    Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${runner.child.pid}/status`, 'utf8'))?.[1]) / 1000;
  try {
    const before = peakMegabytes();
    const waitsMs: number[] = [];
    let isDone = false;
    const reading = secondsOf(() => runner.api.call('forecast', { cluster: 'main' })).finally(() => (isDone = true));
    while (!isDone) {
      waitsMs.push(1000 * (await secondsOf(() => runner.metrics())));
      await sleep(50);
    }
    return [
      plain('serve: the first forecast', await reading, ' s'),
      plain('serve: /metrics meanwhile, median', median(waitsMs), ' ms'),
      under('serve: /metrics meanwhile, longest', Math.max(...waitsMs), 500, ' ms'),
      plain('serve: rise of its peak memory', peakMegabytes() - before, ' MB'),
    ];
  } finally {
    await runner.stop();
  }
}

export async function benchHistory(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const month = await stage(DAYS, SPARSE_SECONDS);
  try {
    const forecast = () => runCli(['forecast', 'main', '--config', month.path]);
    figures.push(...(await timeRead(`${BROKERS} brokers over ${DAYS} days, at first`, month, 30)));
    figures.push(...(await timeRead('the same again', month, 1)));
    figures.push(plain('the command forecast, from the cache', await secondsOf(forecast), ' s'));
    month.forget();
    figures.push(...(await besideWatching(month.path)));
  } finally {
    await month.prometheus.stop();
  }
  const day = await stage(1, 15);
  try {
    figures.push(...(await timeRead('one day of samples 15 s apart', day, 30 / DAYS)));
  } finally {
    await day.prometheus.stop();
  }
  return figures;
}
