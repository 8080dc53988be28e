/** Weeks of scripted brokers in a real Prometheus, in any naming. */
import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DAY_MS, HOUR_MS } from '../../src/core/base/units';
import { namingOf, PROCESS_NAMING } from '../../src/core/metrics/namings';
import { isCounter, type Signal, type Values } from '../../src/core/metrics/sample';
import { parseSelector } from '../../src/core/metrics/selector';
import { tempFolder } from './cli';
import { startPrometheus } from './prometheus';

/** What a broker does at one time: each counter's rate, and each gauge's value. Undefined leaves a series out. */
export interface Moment extends Values {
  bytesIn: number;
  /** The share of time that its handlers work. */
  busy?: number;
  version?: string;
  /** Laid over its own, as for a new address. */
  labels?: Record<string, string>;
  /** It works on, but gives no sample. */
  isUnscraped?: boolean;
  /** Changes the counts and gauges of this one sample. */
  spoil?(values: Values): Values;
  /** Further lines, whole with their labels and without a time, such as a host's. */
  extra?: string[];
}

export interface ScriptedCluster {
  brokers: number;
  /** Null while it is down. It then starts anew, with its counts at zero. */
  at(broker: number, atMs: number): Moment | null;
  /** The id of one in `NAMINGS`. */
  naming?: string;
  /** By default `job="kafka"`. Each broker also has `instance="kafka-N:9404"`. */
  labels?: Record<string, string>;
  /** A minute by default. */
  intervalSeconds?: number;
  /** How long after the others its scrapes come, as those of a second Prometheus do. */
  lateMs?: number;
}

/** Its blocks are aligned to this. promtool reads a file once for each block in it. */
const BLOCK_MS = 162 * HOUR_MS;

/** Between `low` at 02:00 UTC and `high` at 14:00. */
export const daily = (atMs: number, low: number, high: number) =>
  low + ((high - low) * (1 - Math.cos((2 * Math.PI * (atMs - 2 * HOUR_MS)) / DAY_MS))) / 2;

function withDefaults({ busy = 0.1, ...moment }: Moment): Moment {
  const { bytesIn, messagesIn = bytesIn / 1000 } = moment;
  return {
    ...{ messagesIn, bytesOut: bytesIn, replicationBytesOut: 2 * bytesIn, replicationBytesIn: 2 * bytesIn },
    ...{ batchesIn: messagesIn / 10, produceRequests: messagesIn / 20, fetchRequests: 500 },
    ...{ handlerIdleNanoseconds: (1 - busy) * 1e9, processCpuSeconds: 0.2 + busy, networkIdleRatio: 0.9 },
    ...{ underReplicatedPartitions: 0, underMinIsrPartitions: 0, replicaCount: 300, produceP99Ms: 10 },
    ...moment,
  };
}

/** A signal's name and its own labels, each followed by a comma. Null if the naming lacks it. */
function spell(naming: string, signal: Signal): { name: string; labels: string } | null {
  const [selector] = [namingOf(naming)!.names[signal] ?? PROCESS_NAMING.names[signal] ?? []].flat();
  if (!selector) {
    return null;
  }
  const { name, matchers } = parseSelector(selector);
  const labels = matchers
    .filter(({ operator, value }) => operator.startsWith('=') && value)
    .map(({ label, value }) => `${label}="${value.replace(/\[(.)\w*\]/, '$1')}",`);
  const isByTopic = naming === 'redpanda' && signal !== 'processCpuSeconds';
  const topic = isByTopic ? 'redpanda_namespace="kafka",redpanda_topic="orders",' : '';
  return {
    name: ['aiven', 'no-rules'].includes(naming) ? name! : name!.toLowerCase(),
    labels: labels.join('') + topic,
  };
}

/** Gives a function that writes the broker's samples up to a time. */
function scriptOf(cluster: ScriptedCluster, broker: number, fromMs: number) {
  const { naming = 'jmx-example', intervalSeconds = 60, brokers, lateMs = 0 } = cluster;
  const spellings = new Map<string, ReturnType<typeof spell>>();
  // Prometheus spreads its scrapes over the interval.
  let atMs = fromMs + lateMs + Math.round(((broker + 0.5) * intervalSeconds * 1000) / brokers);
  let startMs: number | null = cluster.at(broker, atMs) && fromMs - DAY_MS - 10_000 * broker;
  let counts: Values = {};
  return (toMs: number): string => {
    const lines: string[] = [];
    for (; atMs < toMs; atMs += intervalSeconds * 1000) {
      const given = cluster.at(broker, atMs);
      if (!given) {
        [startMs, counts] = [null, {}];
        continue;
      }
      startMs ??= atMs - intervalSeconds * 1000;
      const { version, labels, isUnscraped, spoil = (same) => same, extra = [], ...figures } = withDefaults(given);
      const values: Values = naming === 'redpanda' ? {} : { processStartSeconds: Math.round(startMs / 1000) };
      for (const [signal, figure] of Object.entries(figures) as Array<[Signal, number | undefined]>) {
        if (figure !== undefined && isCounter(signal)) {
          const before = counts[signal];
          counts[signal] = (before ?? 0) + figure * (before === undefined ? (atMs - startMs) / 1000 : intervalSeconds);
          values[signal] = signal === 'processCpuSeconds' ? counts[signal] : Math.round(counts[signal]);
        } else {
          values[signal] = figure;
        }
      }
      if (isUnscraped) {
        continue;
      }
      const all = { job: 'kafka', instance: `kafka-${broker}:9404`, ...cluster.labels, ...labels };
      const own = Object.entries(all)
        .map(([label, value]) => `${label}="${value}"`)
        .join(',');
      const time = (atMs / 1000).toFixed(3);
      for (const [signal, value] of Object.entries(spoil(values))) {
        const spelled = spellings.get(signal) ?? spellings.set(signal, spell(naming, signal as Signal)).get(signal);
        if (spelled && value !== undefined) {
          lines.push(`${spelled.name}{${spelled.labels}${own}} ${value} ${time}\n`);
        }
      }
      const further = [
        `up{${own}} 1`,
        ...(version ? [`kafka_server_app_info{version="${version}",${own}} 1`] : []),
        ...extra,
      ];
      lines.push(...further.map((line) => `${line} ${time}\n`));
    }
    return lines.join('');
  };
}

export interface Stretch {
  days: number;
  /** By default ten minutes from now. Samples of the future come into view as time passes, as if they were scraped. */
  toMs?: number;
}

/** A data folder for Prometheus. */
export async function writeBlocks(
  clusters: readonly ScriptedCluster[],
  { days, toMs = Date.now() + 600_000 }: Stretch,
) {
  const folder = tempFolder();
  const [file, blocks] = [join(folder, 'samples.txt'), join(folder, 'blocks')];
  const fromMs = Math.floor(Math.min(toMs, Date.now()) - days * DAY_MS);
  const scripts = clusters.flatMap((cluster) =>
    Array.from({ length: cluster.brokers }, (_, broker) => scriptOf(cluster, broker, fromMs)),
  );
  for (let startMs = Math.floor(fromMs / BLOCK_MS) * BLOCK_MS; startMs < toMs; startMs += BLOCK_MS) {
    scripts.forEach((script) => appendFileSync(file, script(Math.min(startMs + BLOCK_MS, toMs))));
    appendFileSync(file, '# EOF\n');
    await promisify(execFile)('promtool', [
      'tsdb',
      'create-blocks-from',
      'openmetrics',
      '--max-block-duration=162h',
      file,
      blocks,
    ]);
    rmSync(file);
  }
  return blocks;
}

/** A running Prometheus that holds these clusters' last `days`. */
export async function backfilledPrometheus(
  clusters: readonly ScriptedCluster[],
  stretch: Stretch,
  flags: string[] = [],
) {
  return startPrometheus({}, await writeBlocks(clusters, stretch), flags);
}
