/** Clusters whose traffic is light, and which are short of something else. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { pinAfterSteadyScrapes, scrapeJob, startPrometheus } from '../support/prometheus';
import { connections, logSizes, openFiles, replicas, threadsIdle } from '../support/resource-series';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { LIMIT } from '../support/watched-cluster';

const CLUSTERS = {
  disks: { extra: logSizes(0.97e12), hardware: { disk: '1TB' } },
  threads: { extra: threadsIdle({ CLIENTS: 0.03, REPLICATION: 0.99 }), produceP99Ms: 2500 },
  partitions: { extra: replicas(5800) },
  files: { extra: `${connections(48_000)}\n${openFiles(49_000, 50_000)}` },
  connections: { extra: connections(48_000), hardware: { connections: 50_000 } },
};

const limit = { file: join(tempFolder(), 'limit.json') };
const exporters = {};
let prometheus, pinned;

beforeAll(async () => {
  writeFileSync(limit.file, JSON.stringify(LIMIT));
  for (const [name, behavior] of Object.entries(CLUSTERS)) {
    exporters[name] = await Promise.all([1, 2, 3].map(() => servePage(new ScriptedBroker(behavior))));
  }
  const jobs = Object.keys(CLUSTERS).map((name) => scrapeJob(name, urlsOf(name)));
  // A second job scrapes two of the clusters again, which must not double their sums.
  const again = ['disks', 'connections'].map((name) => scrapeJob(`${name}-again`, urlsOf(name)));
  prometheus = await startPrometheus({ scrape_configs: [...jobs, ...again] });
  pinned = await pinAfterSteadyScrapes(prometheus, 3 * (jobs.length + again.length));
}, 300_000);

afterAll(async () => {
  pinned?.close();
  await prometheus?.stop();
  Object.values(exporters)
    .flat()
    .forEach((server) => server.close());
});

const urlsOf = (name) => exporters[name].map(({ url }) => url);

function check(cluster) {
  const config = writeConfig({ clusters: { production: { limit, ...cluster } } });
  return runCli(['check', 'production', '--window', '3s', '--config', config, '--json']);
}

test.each([
  ['disks', 'near-limit', 'disk-space', 0.97, 'no'],
  ['threads', 'near-limit', 'network-threads', 0.97 / 0.8, 'no'],
  ['partitions', 'low-headroom', 'partitions', 1.45, 'unknown'],
  ['files', 'near-limit', 'connections', 0.98, 'no'],
  ['connections', 'near-limit', 'connections', 0.96, 'no'],
])('%s: %s by %s', async (cluster, state, name, ratio, capacity) => {
  const metrics = { prometheus: { url: pinned.url, selector: `{job=~"${cluster}.*"}`, clusterLabels: ['env'] } };
  const { json } = await check({ metrics, hardware: CLUSTERS[cluster].hardware });
  expect(json).toMatchObject({ state, canLoseBroker: { capacity } });
  expect(json.resources[0]).toMatchObject({ name, ratio: expect.closeTo(ratio) });
  expect(json.resources).toContainEqual(expect.objectContaining({ name: 'cpu', ratio: null }));
});

test("Kafka's own word on the fullest volume and on max.connections comes before the config's", async () => {
  const disks = [0.9e12, 0.03e12].map((usableBytes) => ({ totalBytes: 1e12, usableBytes }));
  const kafka = await startFakeKafka({
    brokers: [{}, { disks }, { disks: [{ totalBytes: -1, usableBytes: -1 }] }],
    topics: { orders: { partitions: 3 }, clicks: { partitions: 3 } },
    brokerConfigs: { 'max.connections': '96000' },
  });
  const hardware = { disk: '10TB', connections: 1e6 };
  const { json, exitCode } = await check({
    bootstrap: kafka.bootstrap,
    metrics: { exporters: urlsOf('connections') },
    hardware,
  }).finally(kafka.stop);
  expect([json.state, json.canLoseBroker.verdict, exitCode]).toEqual(['near-limit', 'no', 1]);
  expect(json.resources.slice(0, 2)).toMatchObject([
    { name: 'disk-space', broker: 'broker 2', ratio: expect.closeTo(0.97) },
    { name: 'connections', ratio: 0.5 },
  ]);
});

test("on a volume that is shared, only the broker's own logs count", async () => {
  const disks = [{ totalBytes: 1e14, usableBytes: 1e12 }];
  const kafka = await startFakeKafka({ brokers: Array(3).fill({ disks }), topics: { orders: { partitions: 3 } } });
  const { json } = await check({
    bootstrap: kafka.bootstrap,
    metrics: { exporters: urlsOf('connections') },
    hardware: { disk: '10TB', sharedDisk: true },
  }).finally(kafka.stop);
  expect(json.resources.find(({ name }) => name === 'disk-space').ratio).toBeCloseTo(0, 1);
});
