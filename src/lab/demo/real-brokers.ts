/** The demo's real half: three brokers, a search for their limit, and live traffic that moves over the result. */
import path from 'node:path';
import { formatBytesPerSecond } from '../../core/base/units';
import { KafkaCluster } from '../../kafka/cluster';
import { DEMO_LIMIT } from '../formula';
import type { Defer } from '../interrupt';
import type { Lab } from '../lab';
import { loadableCluster } from '../lasting-lab';
import { type DemoRunner, RUNNER_DIR } from './demo-runner';
import { WanderingTraffic } from './traffic';

/** The batches ceiling depends on the processor and not on the cap, so on a busy machine it alone can take five minutes. */
const SEARCH = ['search', 'staging', '--sizes', '100,1kB,10kB', '--profile', 'quick', '--skip-ceilings', '--yes'];
/** Seconds where production has minutes, so that the dot moves while someone looks. */
const WATCH = { interval: '2s', window: '8s' };

/** The same brokers twice: once offered for load tests, and once only watched. */
export function realClusters(lab: Lab) {
  const { allowLoadTests, ...watched } = loadableCluster(lab);
  const shared = {
    ...watched,
    // They are all on one host, which tells none from another.
    brokerIds: Object.fromEntries(lab.brokers.map(({ exporterUrl, id }) => [new URL(exporterUrl).host, id])),
    hardware: { ...watched.hardware, disk: '2GB' },
    watch: WATCH,
  };
  return {
    staging: { ...shared, allowLoadTests, caps: { diskPerBroker: '1GB' } },
    production: { ...shared, limit: { from: 'staging' } },
  };
}

/** Kafka measures its clients only once a quota exists. These are far too high to hold one back. */
function measureClients(lab: Lab, signal: AbortSignal) {
  const quotas = 'producer_byte_rate=1000000000,consumer_byte_rate=1000000000';
  const entity = ['--entity-type', 'clients', '--entity-default'];
  const args = ['--bootstrap-server', lab.bootstrap.join(), '--alter', ...entity, '--add-config', quotas];
  return lab.runTool('org.apache.kafka.tools.ConfigCommand', args, { signal });
}

interface Show {
  lab: Lab;
  runner: DemoRunner;
  /** Of `production`. */
  page: string;
  output: NodeJS.WriteStream;
  say(message: string): void;
}

/** Lasts until `signal` aborts. */
export async function showRealBrokers({ lab, runner, page, output, say }: Show, signal: AbortSignal, defer: Defer) {
  say(`The real brokers are at ${page}\nThat page fills in as trials finish. Ctrl-C stops everything.`);
  say(`Searching for the limit. By formula it is ${formatBytesPerSecond(DEMO_LIMIT)} per broker.\n`);
  const exitCode = await runner.start(SEARCH, output).ended;
  signal.throwIfAborted();
  if (exitCode !== 0) {
    say(`The search did not finish, so there is no limit yet. To search again:\n  ${runner.commandLine(SEARCH)}`);
  }
  if ((await measureClients(lab, signal)).exitCode !== 0) {
    say('The brokers took no default quota, so a cause on them names its topic but no client.');
  }

  const cluster = await KafkaCluster.connect({ bootstrap: lab.bootstrap });
  const traffic = new WanderingTraffic(cluster, DEMO_LIMIT, path.join(RUNNER_DIR, 'worker.js'));
  defer(() => traffic.close());
  const load = runner.commandLine(['load', 'staging', '--size', '1kB', '--rate', '8MB/s', '--duration', '30s']);
  say(`Synthetic traffic now wanders over the safe region. It pauses for any run, such as this one:\n  ${load}`);
  say(`Watch it at ${page}\nCtrl-C stops everything.`);
  await traffic.send(say, signal);
}
