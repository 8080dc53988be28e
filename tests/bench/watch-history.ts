import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../support/cli';
import { ScriptedBroker } from '../support/scripted-broker';

export const INTERVAL_SECONDS = 15;

interface Fleet {
  clusters: number;
  brokers: number;
  fromMs: number;
  toMs: number;
}

/** One broker's series over the whole time, with the labels that a Kubernetes site gives them. */
function seriesOf(cluster: number, broker: number, { brokers, fromMs, toMs }: Fleet): string {
  const labels = `job="kafka",namespace="kafka",kafka_cluster="c${cluster}",pod="kafka-${broker}",instance="10.${cluster}.0.${broker}:9404"`;
  // Prometheus spreads its scrapes over the interval.
  let atMs = fromMs + (broker * INTERVAL_SECONDS * 1000) / brokers;
  const scripted = new ScriptedBroker({ bytesPerSecond: 10e6 + 1e5 * broker }, () => atMs);
  const lines: string[] = [];
  for (; atMs < toMs; atMs += INTERVAL_SECONDS * 1000) {
    const process = [`process_start_time_seconds ${1.7e9 + broker}`, `process_cpu_seconds_total ${atMs / 1e4}`];
    const page = [scripted.page(), ...process, 'jvm_classes_loaded_total 8000', 'up 1', 'scrape_duration_seconds 0.4'];
    for (const [, name, own, value] of page.join('\n').matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)) {
      lines.push(`${name}{${own ? `${own},` : ''}${labels}} ${value} ${(atMs / 1000).toFixed(3)}\n`);
    }
  }
  return lines.join('');
}

/**
 * A Prometheus data folder with a fleet's samples. They may reach into the future, and then come into view as time
 * passes, as if they were scraped. So the window is full from the start, and no scraping competes for the machine.
 */
export async function writeHistory(fleet: Fleet): Promise<string> {
  const folder = tempFolder();
  const [file, blocks] = [join(folder, 'samples.txt'), join(folder, 'blocks')];
  for (let cluster = 0; cluster < fleet.clusters; cluster++) {
    appendFileSync(
      file,
      Array.from({ length: fleet.brokers }, (_, broker) => seriesOf(cluster, broker, fleet)).join(''),
    );
  }
  appendFileSync(file, '# EOF\n');
  await promisify(execFile)('promtool', ['tsdb', 'create-blocks-from', 'openmetrics', file, blocks]);
  rmSync(file);
  return blocks;
}
