import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { LOOPBACK, portPicker } from '../../src/lab/ports';
import { until } from './load';
import { serveHttp } from './scripted-broker';

const START_TIMEOUT_MS = 60_000;

export interface Prometheus {
  url: string;
  query(expression: string): Promise<Array<{ metric: Record<string, string>; value: [number, string] }>>;
  stop(): Promise<void>;
}

/** A scrape job for these metrics URLs. */
export function scrapeJob(name: string, urls: readonly string[], labels: Record<string, string> = {}) {
  const targetOf = ({ host, pathname }: URL) => ({
    targets: [host],
    labels: { __metrics_path__: pathname, ...labels },
  });
  return { job_name: name, static_configs: urls.map((url) => targetOf(new URL(url))) };
}

/** Starts Prometheus on loopback with this prometheus.yml, which by default scrapes every second. `blocks` is a data folder to start from. */
export function startPrometheus(config: object, blocks?: string, flags: string[] = []): Promise<Prometheus> {
  return startServer('prometheus', (folder, address) => {
    const file = join(folder, 'prometheus.yml');
    const global = { scrape_interval: '1s', evaluation_interval: '1s' };
    writeFileSync(file, stringify({ global, ...config }, { aliasDuplicateObjects: false }));
    return [
      `--config.file=${file}`,
      `--storage.tsdb.path=${blocks ?? join(folder, 'data')}`,
      `--web.listen-address=${address}`,
      // By default it would delete blocks of over 15 days.
      '--storage.tsdb.retention.time=1y',
      ...flags,
    ];
  });
}

/** Starts VictoriaMetrics on loopback, with its own defaults but for `flags`. It scrapes these jobs every second. */
export function startVictoriaMetrics(jobs: object[] = [], flags: string[] = []): Promise<Prometheus> {
  const program = ['victoria-metrics-prod'].find((name) => !spawnSync(name, ['-version']).error) ?? 'victoria-metrics';
  return startServer(program, (folder, address) => {
    const file = join(folder, 'scrape.yml');
    const config = { global: { scrape_interval: '1s' }, scrape_configs: jobs };
    writeFileSync(file, stringify(config, { aliasDuplicateObjects: false }));
    return [
      `-promscrape.config=${file}`,
      `-storageDataPath=${join(folder, 'data')}`,
      `-httpListenAddr=${address}`,
      ...flags,
    ];
  });
}

/** A program that has Prometheus's query API. Its folder is removed when it stops. */
export async function startServer(
  program: string,
  argumentsOf: (folder: string, address: string) => string[],
): Promise<Prometheus> {
  const folder = mkdtempSync(join(tmpdir(), 'kafka-headroom-prometheus-'));
  const address = `${LOOPBACK}:${await portPicker()()}`;
  const url = `http://${address}`;
  const child = spawn(program, argumentsOf(folder, address), { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-4000)));
  let hasEnded = false;
  const ended = once(child, 'close')
    .catch((error: Error) => (log += error.message))
    .finally(() => (hasEnded = true));
  const kill = () => void child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };

  const deadlineMs = Date.now() + START_TIMEOUT_MS;
  while (!(await fetch(`${url}/-/ready`).catch(() => null))?.ok) {
    if (hasEnded || Date.now() > deadlineMs) {
      await stop();
      throw new Error(`${program} did not start:\n${log}`);
    }
    await sleep(100);
  }
  return {
    url,
    stop,
    async query(expression) {
      const response = await fetch(`${url}/api/v1/query`, {
        method: 'POST',
        body: new URLSearchParams({ query: expression }),
      });
      const { data, error } = JSON.parse(await response.text());
      if (error) {
        throw new Error(error);
      }
      return data.result;
    },
  };
}

const STEADY_SECONDS = 8;

/**
 * Waits until every target has been scraped each second for a while, and then serves Prometheus's answers as of that
 * moment. So the samples that a test reads have no hole from a stall of the machine, whenever it asks.
 */
export async function pinAfterSteadyScrapes(prometheus: Prometheus, targetCount: number) {
  const range = `[${STEADY_SECONDS}s]`;
  const steady = `sum_over_time(up${range}) >= ${STEADY_SECONDS} and max_over_time(scrape_duration_seconds${range}) < 0.3`;
  let time = 0;
  await until(
    async () => {
      const targets = await prometheus.query(steady);
      time = targets[0]?.value[0] ?? 0;
      return targets.length === targetCount;
    },
    240,
    0.2,
  );
  const { host, close } = await serveHttp(async (request, response) => {
    const body = new URLSearchParams(await text(request));
    body.set('time', String(time));
    const answer = await fetch(prometheus.url + request.url, { method: 'POST', body });
    response.writeHead(answer.status).end(await answer.text());
  });
  return { url: `http://${host}`, close };
}
