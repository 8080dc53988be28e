/** Finding clusters by their labels, on a real Prometheus. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { NAMINGS } from '../../src/core/metrics/namings';
import { LOOPBACK, portPicker } from '../../src/lab/ports';
import { findClusters } from '../../src/runner/cli/found-config';
import { backfilledPrometheus, type Moment, type ScriptedCluster } from '../support/backfill';
import { runCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { type Prometheus, scrapeJob, startPrometheus } from '../support/prometheus';
import { serveHttp } from '../support/scripted-broker';

type Labels = Record<string, string>;

let rate = 1e6;
/** Brokers with a rate that no others have. */
function brokers(
  labels: Labels,
  more: (broker: number, atMs: number) => Partial<Moment> | null = () => ({}),
  count = 3,
) {
  const bytesIn = (rate += 1e5);
  const at = (broker: number, atMs: number) => {
    const moment = more(broker, atMs);
    return moment && { bytesIn: bytesIn + 1e4 * broker, ...moment };
  };
  return { brokers: count, labels, intervalSeconds: 30, at } satisfies ScriptedCluster;
}
const named = (label: string, pattern: string) => (broker: number) => ({
  labels: { [label]: pattern.replace('#', String(broker)) },
});
const combined = (pattern: string) => (broker: number) => ({
  ...named('instance', pattern)(broker),
  activeControllers: +(broker === 0),
});
const controllers = (labels: Labels) =>
  brokers(labels, (node) => ({
    ...combined('controller-#:9404')(node),
    ...{ bytesIn: 0, underReplicatedPartitions: undefined, underMinIsrPartitions: undefined },
  }));
const strimzi = (namespace: string) => ({
  ...{ job: 'strimzi', cluster: 'eks-1', namespace },
  ...{ strimzi_io_cluster: 'main', strimzi_io_name: 'main-kafka' },
});
const scrapedTwice = brokers({ job: 'twice' });
const STARTED_MS = Date.now();
const isLate = (atMs: number) => atMs > STARTED_MS - 40 * 60_000;
const upLine = (labels: Labels, value: number, name = 'up') =>
  `${name}{${Object.entries(labels).map(([label, text]) => `${label}="${text}"`)}} ${value}`;

/** Each case has a `site` of its own, which says nothing about clusters. */
const CASES: Record<string, { clusters: ScriptedCluster[]; found: Record<string, number> }> = {
  'every naming': {
    clusters: NAMINGS.map(({ id }) => ({ ...brokers({ job: id }), naming: id })),
    found: Object.fromEntries(NAMINGS.map(({ id }) => [id, 3])),
  },
  'Strimzi, with namesakes, Connect, MirrorMaker and kafka-exporter in one job': {
    clusters: ['prod', 'test'].map((namespace) =>
      brokers(strimzi(namespace), (broker, atMs) => ({
        // One pod has just got a new address.
        labels: {
          kubernetes_pod_name: `main-${broker}`,
          instance: `10.0.${+(broker === 1 && atMs > STARTED_MS - 240_000)}.${broker}:9404`,
        },
        extra: ['connect', 'mirrormaker2', 'kafka-exporter'].slice(broker, broker + 1).map((kind) => {
          const own = { strimzi_io_name: `main-${kind}`, kubernetes_pod_name: `main-${kind}-0`, instance: kind };
          return upLine({ ...strimzi(namespace), ...own, site: '1' }, broker % 2);
        }),
      })),
    ),
    found: { 'prod/main': 3, 'test/main': 3 },
  },
  'MSK, in one job': {
    clusters: ['orders', 'logs'].map((name) =>
      brokers({ job: 'jmx' }, named('instance', `b-#.${name}.a1b2c3.c4.kafka.eu-west-1.amazonaws.com:11001`)),
    ),
    found: { orders: 3, logs: 3 },
  },
  'two under one job, by a label': {
    clusters: [brokers({ job: 'one', cluster: 'a' }), brokers({ job: 'one', cluster: 'b' }, undefined, 2)],
    found: { a: 3, b: 2 },
  },
  "two under one job, by a label of the site's own": {
    clusters: ['pay', 'ads'].map((team) => brokers({ job: 'teams', team }, combined(`${team}#:9404`))),
    found: { pay: 3, ads: 3 },
  },
  'two under one job, by their hosts alone': {
    clusters: ['red', 'blue'].map((name) => brokers({ job: 'bare' }, combined(`${name}-#.example:9404`))),
    found: { red: 3, blue: 3 },
  },
  'one that two jobs scrape': {
    clusters: [scrapedTwice, { ...scrapedTwice, labels: { job: 'twice-again' }, lateMs: 11_000 }],
    found: { twice: 3 },
  },
  'one with a job for each zone': {
    clusters: ['east', 'west'].map((zone) =>
      brokers({ job: zone, kafka_cluster: 'wide' }, named('instance', `${zone}-#`)),
    ),
    found: { wide: 6 },
  },
  'one with a job for each broker': {
    clusters: [0, 1, 2].map((node) => brokers({ job: `node-${node}` }, () => combined('node-#:1')(node), 1)),
    found: { 'node-0': 3 },
  },
  'two in one Kubernetes cluster': {
    clusters: ['x', 'y'].map((job) => brokers({ job, cluster: 'eks-2', namespace: 'kafka' }, named('pod', `${job}-#`))),
    found: { x: 3, y: 3 },
  },
  'controllers in jobs of their own': {
    clusters: ['p', 'q'].flatMap((name) => [
      brokers({ job: `${name}-broker` }),
      controllers({ job: `${name}-controller` }),
    ]),
    found: { 'p-broker': 3, 'q-broker': 3 },
  },
  'kafka-exporter, down, and with no label of its own': {
    clusters: [
      brokers({ job: 'mixed' }, (broker, atMs) => {
        const labels = { job: 'mixed', instance: 'lag:9308', site: '11' };
        const lines = isLate(atMs) ? [upLine(labels, 0)] : [upLine(labels, 1), upLine(labels, 3, 'kafka_brokers')];
        return { extra: broker === 0 ? lines : [] };
      }),
    ],
    found: { mixed: 3 },
  },
  'two under one job, with their controllers under another': {
    clusters: ['eu', 'us'].flatMap((owner) => [
      brokers({ job: 'shared', owner }),
      brokers({ job: 'shared-quorum', owner }, (node) => ({
        ...controllers({}).at(node, 0),
        ...named('instance', `${owner}#`)(node),
      })),
    ]),
    found: { eu: 3, us: 3 },
  },
  'an idle one that two jobs scrape': {
    clusters: ['first', 'second'].map((job) => brokers({ job, kafka_cluster: 'idle' }, () => ({ bytesIn: 0 }))),
    found: { idle: 3 },
  },
};

let prometheus: Prometheus;
beforeAll(async () => {
  const dark = brokers({ job: 'dark', site: 'dark' }, (_, atMs) => (isLate(atMs) ? null : {}));
  const clusters = Object.values(CASES).flatMap(({ clusters }, site) =>
    clusters.map((cluster) => ({ ...cluster, labels: { ...cluster.labels, site: String(site) } })),
  );
  const witness = brokers({ job: 'witness', site: 'dark' }, (broker, atMs) => ({
    extra: isLate(atMs) ? [upLine({ ...dark.labels, instance: `kafka-${broker}:9404` }, 0)] : [],
  }));
  prometheus = await backfilledPrometheus([...clusters, dark, witness], { days: 0.05 });
}, 120_000);
afterAll(() => prometheus.stop());

const foundAt = (site: number | string) => findClusters({ prometheus: prometheus.url, selector: `{site="${site}"}` });

test.each(Object.keys(CASES).map((name, site) => [name, site] as const))('%s', async (name, site) => {
  const found = await foundAt(site);
  expect(Object.fromEntries(found.map(({ name, brokers }) => [name, brokers.length]))).toEqual(CASES[name].found);
});

test('controllers are read with their own brokers', async () => {
  const [first] = await foundAt(10);
  expect(first.selector).toBe('{job=~"p-broker|p-controller",site="10"}');
});

test('each is judged whole, and without what is no broker, and init writes the same', async () => {
  const cwd = tempFolder();
  const { json, exitCode, stderr } = await runCli(['check', '--all', '--json', '--prometheus', prometheus.url], {
    cwd,
  });
  expect(readdirSync(cwd)).toEqual([]);
  expect(stderr).toContain('Read 0 of');
  const counts = Object.assign({ witness: 3 }, ...Object.values(CASES).map(({ found }) => found));
  const [dark, others] = [true, false].map((is) => json.clusters.filter(({ name }) => (name === 'dark') === is));
  expect(Object.fromEntries(others.map(({ name, brokers }) => [name, brokers.length]))).toEqual(counts);
  const faultsOf = ({ name, problems }) =>
    problems.filter(({ state, code }) => state && code !== 'no-limit').map(({ code }) => `${name} ${code}`);
  expect(others.filter(({ name }) => name !== 'opentelemetry').flatMap(faultsOf)).toEqual([]);
  // Every target of it has been down for 40 minutes.
  expect([exitCode, dark.flatMap(faultsOf)]).toEqual([1, ['dark target-down']]);

  const written = await runCli(['init', '--json', '--prometheus', prometheus.url], { cwd });
  expect(written.json.clusters.map(({ cluster }) => cluster).sort()).toEqual(
    json.clusters.map(({ name }) => name).sort(),
  );
}, 180_000);

describe('says what to do about', () => {
  const checkAll = async (url: string, ...more: string[]) => {
    const { json, exitCode } = await runCli(['check', '--all', '--json', '--prometheus', url, ...more]);
    return { exitCode, ...json.error };
  };

  test('an empty Prometheus, and one with only kafka-exporter', async () => {
    const page = await serveHttp((_, response) =>
      response.setHeader('content-type', 'text/plain').end('kafka_brokers 3\n'),
    );
    const [empty, other] = await Promise.all([
      startPrometheus({}),
      startPrometheus({ scrape_configs: [scrapeJob('kafka', [page.url])] }),
    ]);
    try {
      await eventually(async () => expect(await other.query('up == 1')).toHaveLength(1));
      expect(await checkAll(empty.url)).toMatchObject({ exitCode: 1, code: 'prometheus-empty' });
      expect(await checkAll(other.url)).toMatchObject({ exitCode: 1, code: 'no-kafka-metrics' });
    } finally {
      page.close();
      await Promise.all([empty.stop(), other.stop()]);
    }
  });

  test.each(['--query.max-samples=5', '--query.timeout=0s'])('%s', async (flag) => {
    const strict = await backfilledPrometheus([brokers({})], { days: 0.01 }, [flag]);
    const outcome = await checkAll(strict.url).finally(() => strict.stop());
    expect(outcome).toMatchObject({ exitCode: 1, message: expect.stringContaining(flag.split('=')[0]) });
  });

  test('flags that do not go together, and a name that was not found', async () => {
    expect(await checkAll(prometheus.url, '--config', 'a.yaml')).toMatchObject({ exitCode: 2, code: 'bad-usage' });
    expect(await checkAll(prometheus.url, 'orders')).toMatchObject({ exitCode: 2, code: 'bad-usage' });
    const { json } = await runCli(['forecast', 'order', '--json', '--prometheus', prometheus.url]);
    expect(json.error).toMatchObject({ code: 'unknown-cluster', message: expect.stringContaining('orders') });
  });
});

test('with a config, a cluster that cannot be read does not stop the rest, which come worst and fullest first', async () => {
  const folder = tempFolder();
  const points = [{ messageBytes: 1000, messagesPerSecond: 20_000, bytesPerSecond: 20e6, bound: 'measured' }];
  writeFileSync(join(folder, 'limit.json'), JSON.stringify({ formatVersion: 1, brokerCount: 3, points }));
  const [example] = Object.values(CASES).flatMap(({ clusters }) =>
    clusters.filter(({ labels }) => labels.job === 'jmx-example'),
  );
  const tight = example.at(1, STARTED_MS).bytesIn / 0.72;
  const tightPoints = [{ ...points[0], messagesPerSecond: tight / 1000, bytesPerSecond: tight }];
  writeFileSync(join(folder, 'tight.json'), JSON.stringify({ formatVersion: 1, brokerCount: 3, points: tightPoints }));
  const clusterOf = (selector: string, url = prometheus.url, file = 'limit.json') => ({
    metrics: { prometheus: { url, selector } },
    limit: { file },
  });
  const clusters = {
    calm: clusterOf('{job="jmx-example"}'),
    untested: { metrics: clusterOf('{job="jmx-example"}').metrics },
    tight: clusterOf('{job="jmx-example"}', prometheus.url, 'tight.json'),
    fuller: clusterOf('{job="witness"}'),
    away: clusterOf('{job="x"}', `http://${LOOPBACK}:${await portPicker()()}`),
    misspelled: clusterOf('{job="x"}', prometheus.url, 'limit.jsn'),
  };
  writeFileSync(join(folder, 'kafka-headroom.yaml'), stringify({ clusters }));
  const { json, exitCode } = await runCli(['check', '--all', '--json'], { cwd: folder });
  expect(json.clusters.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'misspelled unknown',
    'away unknown',
    'tight low-headroom',
    'untested unknown',
    'fuller ok',
    'calm ok',
  ]);
  expect(exitCode).toBe(1);
});
