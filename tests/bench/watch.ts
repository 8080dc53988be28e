import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERIES } from '../../src/core/cluster/series';
import type { ClusterSummary } from '../../src/core/cluster/status';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { type Prometheus, startPrometheus } from '../support/prometheus';
import { serveHttp } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';
import { atLeast, type Figure, median, plain, under } from './figures';
import { benchExporterPages } from './watch-exporter';
import { INTERVAL_SECONDS, writeHistory } from './watch-history';

const CLUSTERS = 50;
const BROKERS = 100;
const TURNS = 6;
/** The history must outlast its own making, the start-up and the turns. */
const FUTURE_MS = 8 * 60_000;

type Runner = Awaited<ReturnType<typeof startServe>>;

const names = Array.from({ length: CLUSTERS }, (_, index) => `c${index}`);
const valuesOf = (page: string, name: string) =>
  [...page.matchAll(new RegExp(`^${name}\\{kafka_cluster="c\\d+".*\\} (\\S+)$`, 'gm'))].map(([, value]) =>
    Number(value),
  );

async function queriesAnswered({ url }: Prometheus): Promise<number> {
  const page = await (await fetch(`${url}/metrics`)).text();
  return valueOn(page, 'prometheus_http_requests_total', { code: '200', handler: '/api/v1/query' }) ?? NaN;
}

/** The kernel's record, which also holds the peaks between two scrapes. */
function peakMemoryBytes({ child }: Runner): number {
  return Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) * 1024;
}

async function scrape(runner: Runner, prometheus: Prometheus) {
  const startMs = performance.now();
  const page = await runner.metrics();
  return {
    atMs: startMs,
    ms: performance.now() - startMs,
    series: page.split('\n').filter((line) => line.startsWith('kafka')).length,
    cpuSeconds: valueOn(page, SERIES.cpu.name) ?? NaN,
    judged: valuesOf(page, SERIES.brokerUtilization.name).length,
    oldestTurnSeconds: Date.now() / 1000 - Math.min(...valuesOf(page, SERIES.evaluatedAt.name)),
    queries: await queriesAnswered(prometheus),
  };
}

async function measure(runner: Runner, prometheus: Prometheus): Promise<Figure[]> {
  await eventually(async () => {
    await sleep(2000);
    if ((await scrape(runner, prometheus)).judged < CLUSTERS * BROKERS) {
      const { clusters } = (await (await runner.get('/api/v1/clusters')).json()) as { clusters: ClusterSummary[] };
      throw new Error(
        `Not every broker has a utilization:\n${[...new Set(clusters.map(({ summary }) => summary))].join('\n')}`,
      );
    }
  }, 120_000);
  // The early second turn of each cluster is no part of the steady state.
  await sleep(INTERVAL_SECONDS * 1000);
  const scrapes = [await scrape(runner, prometheus)];
  for (let turn = 1; turn <= TURNS; turn++) {
    await sleep(scrapes[0]!.atMs + turn * INTERVAL_SECONDS * 1000 - performance.now());
    scrapes.push(await scrape(runner, prometheus));
  }
  const [first, last] = [scrapes[0]!, scrapes.at(-1)!];
  const all = (key: keyof typeof first) => scrapes.map((one) => one[key]);
  return [
    atLeast('Brokers with a utilization at every scrape', Math.min(...all('judged')), CLUSTERS * BROKERS, ''),
    under('CPU', ((last.cpuSeconds - first.cpuSeconds) * 1000) / (last.atMs - first.atMs), 0.5, ' cores'),
    under('Peak memory', peakMemoryBytes(runner) / 1e6, 500, ' MB'),
    under('Queries per cluster and turn', (last.queries - first.queries) / CLUSTERS / TURNS, 8, ''),
    plain('Series on /metrics', last.series, ''),
    plain('/metrics, median', median(all('ms')), ' ms'),
    under('/metrics, slowest', Math.max(...all('ms')), 500, ' ms'),
    under('Longest time since a turn, beside a hanging source', Math.max(...all('oldestTurnSeconds')), 17, ' s'),
    plain('Load average of the machine', loadavg()[0]!, ''),
  ];
}

/** The queries of one `check`. Nothing else may ask Prometheus meanwhile. */
async function queriesFor(prometheus: Prometheus, selector: string, brokers: number): Promise<number> {
  const metrics = { prometheus: { url: prometheus.url, selector, brokerLabel: 'pod' } };
  const before = await queriesAnswered(prometheus);
  const { json } = await runCli(['check', 'c', '--json', '--config', writeConfig({ clusters: { c: { metrics } } })]);
  return json.brokers.length === brokers ? (await queriesAnswered(prometheus)) - before : NaN;
}

async function queryGrowth(prometheus: Prometheus): Promise<Figure> {
  const forOne = await queriesFor(prometheus, '{kafka_cluster="c0",pod="kafka-0"}', 1);
  const forAll = await queriesFor(prometheus, '{kafka_cluster="c0"}', BROKERS);
  return under(`More queries for ${BROKERS} brokers than for one`, forAll - forOne, 1, '');
}

/** The built runner watches a fleet through a real Prometheus, with the default interval and a full window. */
export async function benchWatch(): Promise<Figure[]> {
  execFileSync('npm', ['run', '--silent', 'build:runner']);
  const fleet = { clusters: CLUSTERS, brokers: BROKERS, fromMs: Date.now() - 300_000, toMs: Date.now() + FUTURE_MS };
  const prometheus = await startPrometheus({}, await writeHistory(fleet));
  const hanging = await serveHttp(() => {});
  let runner: Runner | undefined;
  try {
    const limit = { file: join(tempFolder(), 'limit.json') };
    writeFileSync(limit.file, JSON.stringify(LIMIT));
    const clusterAt = (url: string, name: string) => [
      name,
      {
        metrics: { prometheus: { url, selector: `{kafka_cluster="${name}"}`, brokerLabel: 'pod' } },
        limit: { ...limit },
      },
    ];
    const clusters = [clusterAt(hanging.url, 'hanging'), ...names.map((name) => clusterAt(prometheus.url, name))];
    runner = await startServe(writeConfig({ clusters: Object.fromEntries(clusters) }));
    const figures = await measure(runner, prometheus);
    await runner.stop();
    return [...figures, await queryGrowth(prometheus), ...(await benchExporterPages())];
  } finally {
    hanging.close();
    await Promise.all([runner?.stop(), prometheus.stop()]);
  }
}
