/**
 * Scripted clusters that the runner reads as it reads any: their metrics from a real Prometheus, and their partitions
 * over Kafka's protocol.
 */
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { DAY_MS } from '../../../core/base/units';
import type { Defer } from '../../interrupt';
import { LOOPBACK } from '../../ports';
import { backfill } from '../../scripted/blocks';
import { type BrokerScript, scriptsOf } from '../../scripted/broker-script';
import type { Supervisor } from '../../supervisor/client';
import { CORES, scriptedLimit } from './broker-model';
import { startStoryKafka } from './kafka';
import { brokerName, SCRAPE_SECONDS, scriptedMetrics } from './metrics';
import { startPrometheus } from './prometheus';
import { STORIES, type Story } from './stories';
import { Traffic } from './traffic';

const UPDATE_MS = 1000;

interface FleetOptions {
  /** Owns the folder and the programs, so that they go however this process ends. */
  supervisor: Supervisor;
  folder: string;
  /** The time that the stories count from. An earlier one gives a demo that has been running since. */
  startMs?: number;
}

export interface Fleet {
  /** For the runner's config file. */
  clusters: Record<string, object>;
  assertRunning(): void;
}

async function servePages(pages: ReadonlyMap<string, BrokerScript>, defer: Defer): Promise<string> {
  const server = createServer(({ url = '' }, response) => {
    const page = pages.get(url)?.page(Date.now());
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/plain; version=0.0.4' }).end(page);
  }).listen(0, LOOPBACK);
  defer(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

async function serveKafka(traffic: Traffic, defer: Defer): Promise<string[]> {
  const kafka = await startStoryKafka(traffic);
  kafka.update(Date.now());
  const timer = setInterval(() => kafka.update(Date.now()), UPDATE_MS);
  defer(() => {
    clearInterval(timer);
    kafka.stop();
  });
  return kafka.bootstrap;
}

async function configOf(story: Story, bootstrap: string[], url: string, folder: string) {
  const file = path.join(folder, `${story.name}-limit.json`);
  if (story.hasLimit) {
    await writeFile(file, JSON.stringify(scriptedLimit(story.brokers)));
  }
  return {
    bootstrap,
    metrics: { prometheus: { url, selector: `{job="${story.name}"}` } },
    // Every broker's host is the loopback address, which tells none from another.
    brokerIds: Object.fromEntries(bootstrap.map((_, index) => [brokerName(story, index + 1), index + 1])),
    ...(story.hasLimit && { limit: { file } }),
    hardware: { cores: CORES, network: '5Gbit/s', disk: `${story.diskBytes / 1e12}TB` },
    labels: { team: story.team, data: 'scripted' },
    watch: { interval: `${SCRAPE_SECONDS / 2}s` },
  };
}

export async function startFleet(options: FleetOptions, defer: Defer): Promise<Fleet> {
  const nowMs = Date.now();
  const { supervisor, folder, startMs = nowMs } = options;
  const traffics = STORIES.map((story) => new Traffic(story, startMs));
  const firstMsOf = (story: Story) => nowMs - story.historyDays * DAY_MS;
  const brokers = traffics.flatMap((traffic) =>
    scriptsOf(scriptedMetrics(traffic, nowMs), firstMsOf(traffic.story)).map((script, index) => ({
      script,
      labels: { job: traffic.story.name, instance: brokerName(traffic.story, index + 1) },
    })),
  );
  const blocks = await backfill({
    scripts: brokers.map(({ script }) => script),
    fromMs: Math.min(...STORIES.map(firstMsOf)),
    toMs: Date.now,
    folder,
    promtool: (args) => supervisor.request({ kind: 'run', program: 'promtool', args }),
  });
  const pages = new Map(brokers.map(({ script, labels }) => [`/${labels.job}/${labels.instance}`, script]));
  const { url, assertRunning } = await startPrometheus({
    ...{ supervisor, folder, blocks },
    exporterAddress: await servePages(pages, defer),
    targets: brokers.map(({ labels }) => labels),
  });
  const clusters: Fleet['clusters'] = {};
  for (const traffic of traffics) {
    clusters[traffic.story.name] = await configOf(traffic.story, await serveKafka(traffic, defer), url, folder);
  }
  return { clusters, assertRunning };
}
