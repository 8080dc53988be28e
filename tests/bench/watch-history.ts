import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../support/cli';
import { ScriptedBroker } from '../support/scripted-broker';
import { kubeletPage, machinePage } from '../support/scripted-hosts';

export const INTERVAL_SECONDS = 15;
const HOST_SECONDS = 60;

interface Fleet {
  clusters: number;
  brokers: number;
  fromMs: number;
  toMs: number;
}

const THREADS = ['CLIENT', 'REPLICATION'].map((listener) => `{listener="${listener}",networkProcessor="0"}`);

/** What a broker exports of its resources. Prometheus adds up those by thread and by partition, so a few will do. */
const resourceLines = (broker: number, seconds: number) => [
  `kafka_server_brokertopicmetrics_replicationbytesin_total ${1e10 + 20e6 * seconds}`,
  `kafka_network_requestmetrics_totaltimems_count{request="Produce"} ${1e6 + 900 * seconds}`,
  `kafka_network_requestmetrics_totaltimems_count{request="Fetch"} ${1e6 + 500 * seconds}`,
  'kafka_network_socketserver_networkprocessoravgidlepercent 0.83',
  `kafka_server_replicamanager_partitioncount ${900 + broker}`,
  ...THREADS.map((thread) => `kafka_server_socket_server_metrics_io_wait_ratio${thread} 0.77`),
  ...THREADS.map((thread) => `kafka_server_socket_server_metrics_connection_count${thread} 400`),
  `kafka_log_log_size{topic="orders",partition="${broker}"} ${3e11 + 1e6 * seconds}`,
  `process_start_time_seconds ${1.7e9 + broker}`,
  `process_cpu_seconds_total ${1e5 + 1.3 * seconds}`,
  ...['process_open_fds 4000', 'process_max_fds 100000', 'jvm_classes_loaded_total 8000'],
  ...['up 1', 'scrape_duration_seconds 0.4'],
];

const MACHINE = {
  cores: 2,
  busy: 0.37,
  cards: { eth0: { received: 35e6, sent: 41e6, speed: 1.25e9 } },
  mounts: {
    '/': { device: '/dev/sda1', size: 5e10, full: 0.3 },
    '/var/lib/kafka': { device: '/dev/sdb', size: 1e12, full: 0.4 },
  },
  disks: { sdb: { written: 31e6, read: 1e6, busy: 0.2 } },
  bootSeconds: 1.7e9,
};

/** A target's samples. Every series is a straight line, so two pages tell them all. */
function samplesOf(pageAt: (seconds: number) => string, labels: string, times: number[]): string {
  const read = (seconds: number) => [...pageAt(seconds).matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)];
  const [first, next] = [read(0), read(1000)];
  const stamps = times.map((atMs) => (atMs / 1000).toFixed(3));
  return first
    .flatMap(([, name, own, value], index) => {
      const series = `${name}{${own ? `${own},` : ''}${labels}}`;
      const perMs = (Number(next[index]![3]) - Number(value)) / 1e6;
      return times.map((atMs, at) => `${series} ${Number(value) + perMs * (atMs - times[0]!)} ${stamps[at]}\n`);
    })
    .join('');
}

/** One broker's series, with those of its pod, its volume claim and its node, as a Kubernetes site labels them. */
function seriesOf(cluster: number, broker: number, { brokers, fromMs, toMs }: Fleet): string {
  const [namespace, pod, node] = [`kafka-${cluster}`, `kafka-${broker}`, `node-${cluster}-${broker}`];
  // Prometheus spreads its scrapes over the interval.
  const every = (seconds: number, firstMs = fromMs + Math.round((broker * seconds * 1000) / brokers)) =>
    Array.from(
      { length: Math.ceil((toMs - firstMs) / seconds / 1000) },
      (_, index) => firstMs + index * seconds * 1000,
    );
  let nowSeconds = 0;
  const scripted = new ScriptedBroker({ bytesPerSecond: 10e6 + 1e5 * broker }, () => nowSeconds * 1000);
  const brokerPage = (seconds: number) => {
    nowSeconds = seconds;
    return [scripted.page(), ...resourceLines(broker, seconds)].join('\n');
  };
  const inPod = {
    namespace,
    pod,
    busyCores: 0.6,
    quotaCores: 2,
    claims: { [`data-${pod}`]: { size: 1e12, full: 0.4 } },
  };
  const podPage = (seconds: number) => kubeletPage([inPod], 2, seconds).replace(/^.*"(jmx-exporter|POD)".*$/gm, '');
  return [
    samplesOf(
      brokerPage,
      `job="kafka",namespace="${namespace}",kafka_cluster="c${cluster}",pod="${pod}",instance="10.${cluster}.0.${broker}:9404"`,
      every(INTERVAL_SECONDS),
    ),
    samplesOf(podPage, `job="kubelet",node="${node}",instance="10.${cluster}.1.${broker}:10250"`, every(HOST_SECONDS)),
    samplesOf(
      (seconds) => machinePage({ ...MACHINE, nodename: node }, seconds),
      `job="node-exporter",namespace="monitoring",instance="10.${cluster}.1.${broker}:9100"`,
      every(HOST_SECONDS),
    ),
  ].join('');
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
