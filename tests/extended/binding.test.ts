/** A real broker that runs out of something other than handlers, watched through a real Prometheus and node_exporter. */
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { startLab } from '../../src/lab/lab';
import { runCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { addMachines } from '../support/launchers/namespaces';
import { startNodeExporter } from '../support/node-exporter';
import { scrapeJob, startPrometheus } from '../support/prometheus';

const LINK_BYTES_PER_SECOND = 4e6;
const TOPIC = 'orders';

let lab, cable, exporter, prometheus;

beforeAll(async () => {
  lab = await startLab({ brokers: 1, secured: true, brokerSettings: { 'num.io.threads': '4' } });
  const kafka = new Kafka({ brokers: lab.bootstrap, connectionTimeout: 20_000, logLevel: logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  for (let batch = 0; batch < 60; batch++) {
    await producer.send({ topic: TOPIC, messages: [{ value: randomBytes(500_000) }] });
  }
  await producer.disconnect();

  // Clients on the far side of this cable reach the broker over a link that the kernel caps. Its card states 10 Gbit/s.
  cable = addMachines(1);
  const [device] = cable.machines;
  const shaping = `qdisc add dev ${device} root tbf rate ${8 * LINK_BYTES_PER_SECOND}bit burst 128kb latency 200ms`;
  execFileSync('tc', shaping.split(' '));
  // The machine's processors and its disk's time are also the clients' and the test's, so they are left out.
  exporter = await startNodeExporter(
    ['netdev', 'netclass', 'filesystem'],
    ['--collector.netdev.device-exclude=', `--collector.netdev.device-include=${device}`],
  );
  prometheus = await startPrometheus({
    global: { scrape_interval: '2s' },
    scrape_configs: [scrapeJob('kafka', lab.exporters), scrapeJob('node', [exporter.url])],
  });
});

afterAll(async () => {
  cable?.remove();
  await Promise.all([prometheus?.stop(), exporter?.stop(), lab?.stop()]);
});

/** Checks the cluster while readers pull as hard as they can, until `holds` passes. */
async function checkWhileReading(command, reading, hardware, holds) {
  const metrics = { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } };
  const config = writeConfig({ clusters: { main: { bootstrap: lab.bootstrap, metrics, hardware } } });
  const order = JSON.stringify({ topic: TOPIC, readers: 4, seconds: 200, ...reading });
  const [program, ...args] = [...command, process.execPath, join(__dirname, '../support/reread.js'), order];
  const readers = spawn(program, args, { stdio: 'inherit' });
  const ended = once(readers, 'close');
  try {
    await eventually(async () => {
      const { json } = await runCli(['check', 'main', '--window', '20s', '--json', '--config', config]);
      holds(json, Object.fromEntries(json.resources.map(({ name, ratio }) => [name, ratio])));
    }, 190_000);
  } finally {
    readers.kill();
    await ended;
  }
}

test('a capped link is named as what binds, while the handlers are idle', async () => {
  const [inMachine, hardware] = [['ip', 'netns', 'exec', cable.machines[0]], { network: '32Mbit/s' }];
  await checkWhileReading(inMachine, { brokers: lab.bootstrap }, hardware, (status, ratios) => {
    expect(status.bindingResource.kind).toBe('network-out');
    expect(['low-headroom', 'near-limit']).toContain(status.state);
    expect(ratios['network-out']).toBeCloseTo(1, 0.8);
    expect(ratios.handlers).toBeLessThan(0.5);
    // Kafka counts no acknowledgments of TCP, so this can come only from the host.
    expect(ratios['network-in']).toBeGreaterThan(0);
    const { bavail, blocks } = statfsSync(lab.folder);
    expect(ratios['disk-space']).toBeCloseTo(1 - bavail / blocks, 1);
  });
});

test('the saturated network thread of one listener is named as what binds, while those of the others are idle', async () => {
  const reading = { brokers: lab.secured.clients.TLS.bootstrap, caFile: lab.secured.caFile };
  await checkWhileReading([], reading, undefined, (status, ratios) => {
    expect([status.state, status.bindingResource.kind]).toEqual(['near-limit', 'network-threads']);
    expect(ratios.handlers).toBeLessThan(0.5);
  });
});
