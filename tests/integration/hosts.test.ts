import { statfsSync } from 'node:fs';
import { cpus } from 'node:os';
import { text } from 'node:stream/consumers';
import { loadConfig } from '../../src/runner/config/load';
import { firstOf, watchBriefly } from '../../src/runner/watching/watch-briefly';
import { writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startNodeExporter } from '../support/node-exporter';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { kubeletPage, machinePage } from '../support/scripted-hosts';
import { startServe } from '../support/serve';
import { prometheusWith, scrapeOf, victoriaMetricsWith } from '../support/written-scrapes';

jest.setTimeout(120_000);

const [MB, GB, GBIT] = [1e6, 1e9, 125e6];
const HOST_CODES = /^(host|log-volume|cpu-throttled|link-throttled)/;

/** A target's labels, its page, and the seconds from now in which it is scraped. */
const target = (labels, page, { from = -200, to = 400, every = 15 } = {}) => ({ labels, page, from, to, every });
const machine = (instance, scripted, labels = {}, times = undefined) =>
  target({ job: 'node', instance, ...labels }, (seconds) => machinePage(scripted, seconds), times);
const kubelet = (node, pods, labels = {}, times = undefined) =>
  target({ job: 'kubelet', instance: `${node}:10250`, node, ...labels }, (at) => kubeletPage(pods, 16, at), times);
const fixed = (labels, page) => target(labels, () => page);

const root = (full) => ({ '/': { device: '/dev/sda1', size: 50 * GB, full } });
const logs = (full, path = '/var/lib/kafka') => ({ [path]: { device: '/dev/nvme1n1p1', size: 1000 * GB, full } });
const pod = (namespace, name = 'kafka-0', more = {}) => ({ instance: `10.9.0.1:9404`, namespace, pod: name, ...more });

// Each broker takes 10 MB/s and sends 30. `ratios` are those of its first broker, and null is unseen.
const CASES = {
  'a machine on the same host, with virtual devices beside its card': {
    brokers: ['plain-1:9404'],
    hosts: [
      machine('plain-1.example.com:9100', {
        cores: 4,
        busy: 0.6,
        cards: {
          eth0: { received: 50 * MB, sent: 100 * MB, speed: GBIT },
          'eth0.100': { sent: 100 * MB, speed: GBIT },
          lo: { received: 900 * MB, sent: 900 * MB },
          docker0: { sent: 100 * MB, speed: 10 * GBIT },
          veth12ab: { sent: 100 * MB, speed: 10 * GBIT },
          eno2: { sent: 1 * MB, speed: GBIT / 100 },
        },
        mounts: {
          ...root(0.99),
          ...logs(0.97),
          '/backup': { device: '/dev/sdc', size: 9000 * GB, full: 0.1 },
          '/opt/kafka': { device: '/dev/sdd', size: 5 * GB, full: 0.98 },
        },
        disks: { sda: { busy: 1 }, nvme1n1: { written: 40 * MB, read: 10 * MB, busy: 0.99 } },
      }),
      machine('plain-10:9100', { busy: 0.99 }),
    ],
    ratios: { cpu: 0.6, 'network-in': 0.4, 'network-out': 0.8, 'disk-space': 0.97, 'disk-io': 0.99 },
    soft: { 'disk-io': ['busy-share'], 'disk-space': [] },
  },
  "a busy SSD's bytes against its throughput, and a typed rate before a stated one": {
    brokers: ['plain-1:9404'],
    hardware: { diskThroughput: '250MB/s', network: '110MB/s' },
    ratios: { 'disk-io': 0.2, 'network-out': 101 / 110 },
  },
  'a bond counts once': {
    brokers: ['bond-1:9404'],
    hosts: [
      machine('bond-1:9100', {
        cards: {
          bond0: { sent: 125 * MB, speed: 2 * GBIT },
          eth0: { sent: 100 * MB, speed: GBIT },
          eth1: { sent: 25 * MB, speed: GBIT },
        },
      }),
    ],
    ratios: { 'network-out': 0.5, cpu: null },
  },
  'a bond counts once against a typed rate too': {
    brokers: ['bond-1:9404'],
    hardware: { network: '200MB/s' },
    ratios: { 'network-out': 0.625 },
  },
  'a virtual card has no speed': {
    brokers: ['virtio-1:9404'],
    hosts: [machine('virtio-1:9100', { busy: 0.2, cards: { eth0: { sent: 40 * MB, speed: -125_000 } } })],
    ratios: { 'network-out': null, cpu: 0.2 },
  },
  "a small share of a cloud's burst is no calm": {
    brokers: ['burst-1:9404'],
    hosts: [machine('burst-1:9100', { vendor: 'Amazon EC2', cards: { eth0: { sent: 90 * MB, speed: 10 * GBIT } } })],
    ratios: { 'network-out': null },
  },
  'a link whose packets EC2 holds back is full, and only warns': {
    brokers: ['10.1.2.3:9404'],
    hosts: [
      machine(
        '10.200.0.7:9100',
        { busy: 0.2, heldOut: 900, cards: { eth0: { received: 45 * MB, sent: 90 * MB, speed: 10 * GBIT } } },
        { node: 'ip-10-1-2-3.ec2.internal' },
      ),
    ],
    ratios: { 'network-out': 1, 'network-in': 0.5 },
    soft: { 'network-out': ['throttled'] },
    codes: ['link-throttled'],
  },
  "MSK's exporter, beside another cluster's": {
    brokers: ['b-1.main.c2.kafka.us-east-1.amazonaws.com:11001'],
    hosts: ['main', 'test'].map((name, index) =>
      machine(
        `b-1.${name}.c2.kafka.us-east-1.amazonaws.com:11002`,
        {
          busy: 0.3 + index / 2,
          mounts: {
            '/kafka/applogs': { device: '/dev/nvme1n1', size: 100 * GB, full: 0.99 },
            '/kafka/datalogs': { device: '/dev/nvme2n1', size: 1000 * GB, full: 0.051 + index / 2 },
          },
        },
        {},
        { every: 60 },
      ),
    ),
    ratios: { cpu: 0.3, 'disk-space': 0.051, 'network-out': null },
  },
  'the fullest of several data disks': {
    brokers: ['jbod-1:9404'],
    hosts: [
      machine('jbod-1:9100', {
        mounts: { ...root(0.99), ...logs(0.4, '/data1'), '/data2': { device: '/dev/sdc', size: 900 * GB, full: 0.9 } },
      }),
    ],
    ratios: { 'disk-space': 0.9 },
  },
  'file systems of which any may hold the logs': {
    brokers: ['vague-1:9404'],
    hosts: [
      machine('vague-1:9100', {
        mounts: { ...root(0.97), '/mnt': { device: '/dev/sdb1', size: 200 * GB, full: 0.02 } },
      }),
    ],
    ratios: { 'disk-space': null },
    codes: ['log-volume-unknown'],
  },
  'the config names the mount point': {
    brokers: ['vague-1:9404'],
    settings: { mountpoints: ['/mnt/'] },
    ratios: { 'disk-space': 0.02 },
  },
  'brokers on one host share its CPU, link and disk': {
    brokers: ['shared-1:9404', 'shared-1:9405', 'shared-1:9406'],
    hosts: [
      machine('shared-1:9100', { busy: 0.9, cards: { eth0: { sent: 100 * MB, speed: GBIT } }, mounts: root(0.7) }),
    ],
    ratios: { cpu: 0.9, 'network-out': 0.8, 'disk-space': 0.7 },
  },
  "one broker's typed link is not held against all that its host sends": {
    brokers: ['shared-1:9404', 'shared-1:9405', 'shared-1:9406'],
    hardware: { network: '60MB/s' },
    ratios: { 'network-out': 0.5 },
  },
  'a machine that is scraped twice counts once': {
    brokers: ['twice-1:9404'],
    hosts: ['a', 'b'].map((job) =>
      machine('twice-1:9100', { busy: 0.5, cards: { eth0: { sent: 50 * MB, speed: GBIT } } }, { job }),
    ),
    ratios: { cpu: 0.5, 'network-out': 0.4 },
  },
  'two machines under one name': {
    brokers: ['namesake-1:9404'],
    hosts: [1, 2].map((at) => machine('namesake-1:9100', { busy: at / 3, bootSeconds: at * 1e6 }, { job: `j${at}` })),
    ratios: { cpu: null },
    codes: ['host-ambiguous'],
  },
  "the hosts' selector tells them apart": {
    brokers: ['namesake-1:9404'],
    settings: { selector: '{job="j2"}' },
    ratios: { cpu: 2 / 3 },
  },
  'one address at two sites': {
    brokers: [{ instance: '10.3.0.1:9404', env: 'prod' }],
    hosts: ['prod', 'test'].map((env, at) => machine('10.3.0.1:9100', { busy: 0.2 + at / 2 }, { env })),
    ratios: { cpu: 0.2 },
  },
  "only another site's machine": {
    brokers: [{ instance: '10.3.0.1:9404', env: 'dev' }],
    ratios: { cpu: null },
    codes: ['host-ambiguous'],
  },
  'the same short name in another domain': {
    brokers: ['short-1.prod.example.com:9404'],
    hosts: [machine('short-1.test.example.com:9100', { busy: 0.99, nodename: 'short-1' })],
    ratios: { cpu: null },
    codes: ['host-unmatched'],
  },
  'a machine known by its own name': {
    brokers: ['Named-1.example.com:9404'],
    hosts: [machine('10.4.0.1:9100', { busy: 0.45, nodename: 'named-1' })],
    ratios: { cpu: 0.45 },
  },
  'the config names the machine': {
    brokers: ['alias-1:9404'],
    settings: { names: { 'alias-1:9404': '10.4.0.1:9100' } },
    ratios: { cpu: 0.45 },
  },
  'the config names a shared label': {
    brokers: [{ instance: 'alias-2:9404', asset: '17' }],
    hosts: [machine('10.4.0.2:9100', { busy: 0.35 }, { asset: '17' })],
    settings: { label: 'asset' },
    ratios: { cpu: 0.35 },
  },
  'host series can be left alone': { brokers: ['plain-1:9404'], settings: { enabled: false }, ratios: { cpu: null } },
  'series that have stopped': {
    brokers: ['stale-1:9404'],
    hosts: [machine('stale-1:9100', { busy: 0.1, mounts: root(0.5) }, {}, { from: -900, to: -65 })],
    ratios: { cpu: null, 'disk-space': null },
    codes: ['host-metrics-old'],
  },
  'series that have only just begun read true': {
    brokers: ['young-1:9404'],
    hosts: [
      machine(
        'young-1:9100',
        { busy: 0.1, cards: { eth0: { sent: 100 * MB, speed: GBIT } } },
        {},
        { from: -6, every: 2 },
      ),
    ],
    ratios: { cpu: 0.1, 'network-out': 0.8 },
  },
  "a pod's quota and claims, beside a namesake in another namespace": {
    brokers: [pod('blue')],
    hosts: [
      kubelet('worker-1', [
        {
          ...{ namespace: 'blue', pod: 'kafka-0', busyCores: 1.4, quotaCores: 2, throttled: 0.4 },
          claims: {
            'data-0-kafka-0': { size: 100 * GB, full: 0.3 },
            'data-1-kafka-0': { size: 100 * GB, full: 0.85 },
            'logs-kafka-0': { size: 8 * GB, full: 0.99 },
            'data-other-kafka-0': { size: 100 * GB, full: 0.99 },
          },
        },
        {
          ...{ namespace: 'green', pod: 'kafka-0', busyCores: 4 },
          claims: { 'data-kafka-0': { size: 100 * GB, full: 0.1 } },
        },
        { namespace: 'gray', pod: 'kafka-0', busyCores: 1.9, quotaCores: 2, hidesQuota: true },
        { namespace: 'pink', pod: 'kafka-0', busyCores: 1.9, quotaCores: 2, hidesQuota: true },
      ]),
      fixed(
        { job: 'kube-state-metrics', instance: 'ksm:8080' },
        'kube_pod_container_resource_limits{namespace="pink",pod="kafka-0",container="kafka",resource="cpu"} 2',
      ),
    ],
    ratios: { cpu: 0.7, 'disk-space': 0.85 },
    codes: ['cpu-throttled'],
  },
  "a pod without a quota has its machine's cores": {
    brokers: [pod('green')],
    ratios: { cpu: 0.25, 'disk-space': 0.1 },
  },
  "a quota of unknown size is not the machine's cores": { brokers: [pod('gray')], ratios: { cpu: null } },
  'a quota from kube-state-metrics': { brokers: [pod('pink')], ratios: { cpu: 0.95 } },
  'a pod known by its address': {
    brokers: ['kafka-0.brokers.green.svc.cluster.local:9404'],
    ratios: { cpu: 0.25 },
  },
  'a pod without a namespace that several have': {
    brokers: [{ instance: '10.9.0.1:9404', pod: 'kafka-0' }],
    ratios: { cpu: null, 'disk-space': null },
    codes: ['host-ambiguous'],
  },
  'a pod in a namespace that has no series': {
    brokers: [pod('empty')],
    ratios: { cpu: null, 'disk-space': null },
    codes: ['host-unmatched'],
  },
  "a pod that has moved has its new node's link and CPU, and not that node's own disk": {
    brokers: [pod('moved')],
    hosts: [
      kubelet('worker-2', [{ namespace: 'moved', pod: 'kafka-0', busyCores: 2, quotaCores: 2 }], {}, { to: -130 }),
      kubelet('worker-3', [{ namespace: 'moved', pod: 'kafka-0', busyCores: 1, quotaCores: 4 }], {}, { from: -100 }),
      machine('10.5.0.2:9100', { nodename: 'worker-2', busy: 0.99 }),
      machine(
        '10.5.0.3:9100',
        { nodename: 'worker-3', busy: 0.5, cards: { ens5: { sent: 75 * MB, speed: GBIT } }, mounts: root(0.9) },
        { namespace: 'monitoring', pod: 'node-exporter-x1' },
      ),
    ],
    ratios: { cpu: 0.5, 'network-out': 0.6, 'disk-space': null },
  },
  "a local volume shows its node's disk": {
    brokers: [pod('local')],
    hosts: [
      kubelet('worker-4', [
        {
          namespace: 'local',
          pod: 'kafka-0',
          claims: { 'data-kafka-0': { size: 2000 * GB, full: 0.3, requested: 100 * GB } },
        },
      ]),
    ],
    ratios: { 'disk-space': 0.3 },
  },
  "a container of Docker, by the broker's host name": {
    brokers: ['compose-1:9404'],
    hosts: [
      target({ job: 'cadvisor', instance: 'cadvisor:8080' }, (seconds) =>
        [
          `container_cpu_usage_seconds_total{id="/docker/a",name="compose-1"} ${1e4 + 3 * seconds}`,
          `container_cpu_usage_seconds_total{id="/docker/b",name="kafka-ui"} ${1e4 + seconds}`,
          'machine_cpu_cores 4',
        ].join('\n'),
      ),
    ],
    ratios: { cpu: 0.75 },
  },
};

const LARGE = Array.from({ length: 100 }, (_, index) => `b-${(index * 7919).toString(36)}.large.example.com`);

function samplesAround(nowMs) {
  const broker = (job, labels) => {
    let seconds = -200;
    const scripted = new ScriptedBroker({}, () => seconds * 1000);
    return target(
      { job, ...(labels.instance ? labels : { instance: labels }) },
      (at) => ((seconds = at), scripted.page()),
    );
  };
  const targets = [
    ...Object.entries(CASES).flatMap(([name, { brokers, hosts = [] }]) => [
      ...brokers.map((labels) => broker(name, labels)),
      ...hosts,
    ]),
    ...LARGE.flatMap((host) => [
      { ...broker('large', `${host}:9404`), every: 60 },
      machine(`${host}:9100`, { cores: 1, busy: 0.4 }, {}, { every: 60 }),
    ]),
  ];
  return targets.flatMap(({ labels, page, from, to, every }) => {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
    const times = Array.from({ length: Math.floor((to - from) / every) + 1 }, (_, index) => from + index * every);
    return times.flatMap((seconds) => scrapeOf(page(seconds), pairs.join(), nowMs + seconds * 1000));
  });
}

const clusterAt = (url, selector, { hardware, settings } = {}) => ({
  metrics: { prometheus: { url, selector, hosts: settings } },
  hardware,
});

async function judged(cluster, options?) {
  const config = loadConfig(writeConfig({ clusters: { main: cluster } }));
  return firstOf(watchBriefly(config, config.clusters.get('main'), null, 5, options));
}

const ratiosOf = ({ ratios }) => Object.fromEntries(ratios.map(({ kind, value }) => [kind, value]));
const codesOf = ({ problems }) => problems.map(({ code }) => code).filter((code) => HOST_CODES.test(code));

describe.each([
  ['Prometheus', prometheusWith],
  ['VictoriaMetrics', victoriaMetricsWith],
])('through %s', (_name, start) => {
  let server;
  beforeAll(async () => {
    server = await start(samplesAround(Date.now()));
  });
  afterAll(() => server?.stop());

  /** It passes queries on, unless `intercept` deals with them. */
  const proxy = (intercept) =>
    serveHttp(async (request, response) => {
      const body = new URLSearchParams(await text(request));
      if (!intercept(body.get('query'), response, request.url)) {
        const answer = await fetch(server.url + request.url, { method: 'POST', body });
        response.writeHead(answer.status).end(await answer.text());
      }
    });

  test.each(Object.entries(CASES))('%s', async (name, { ratios, soft = {}, codes = [], ...config }) => {
    const judgment = await judged(clusterAt(server.url, `{job=${JSON.stringify(name)}}`, config));
    const [broker] = judgment.brokers;
    const found = Object.keys(ratios).map((kind) => [kind, ratiosOf(broker)[kind] ?? null]);
    const wanted = Object.entries(ratios).map(([kind, value]) => [kind, value && expect.closeTo(value)]);
    expect({ ratios: found, codes: codesOf(judgment) }).toEqual({ ratios: wanted, codes });
    Object.entries(soft).forEach(([kind, why]) =>
      expect(broker.ratios.find((one) => one.kind === kind).soft).toEqual(why),
    );
  });

  test('a hundred brokers take no more queries than one, and none that is too long', async () => {
    let queries = [];
    const counting = await proxy((query, _response, path) => void (path.endsWith('/query') && queries.push(query)));
    const ask = async (selector) => {
      queries = [];
      // An estimate reads history in parts, and a slow one is followed by a second turn.
      const { brokers } = await judged(clusterAt(`http://${counting.host}`, selector), { estimates: false });
      return { cpu: brokers.map((broker) => ratiosOf(broker).cpu), queries };
    };
    try {
      const [one, all] = [await ask(`{job="large",instance="${LARGE[0]}:9404"}`), await ask('{job="large"}')];
      expect(all.cpu).toEqual(LARGE.map(() => expect.closeTo(0.4)));
      expect(all.queries.length).toBe(one.queries.length);
      expect(Math.max(...all.queries.map(({ length }) => length))).toBeLessThan(16_384);
    } finally {
      counting.close();
    }
  });

  test('host queries that hang or fail hold up no judgment, and leave the resources unseen until they answer', async () => {
    let hangs = true;
    const held = [];
    // Not the history's range queries, whose failure is told until the next estimate.
    const faulty = await proxy((query, response, path) => {
      return hangs && path.endsWith('/query') && /node_|container_/.test(query) && held.push(response);
    });
    const main = {
      ...clusterAt(`http://${faulty.host}`, `{job="${Object.keys(CASES)[0]}"}`),
      watch: { interval: '1s', window: '60s' },
    };
    const runner = await startServe(writeConfig({ clusters: { main } }));
    const until = (cpu, codes) =>
      eventually(async () => {
        const status = await runner.status('main');
        expect(ratiosOf(status.brokers[0])).toHaveProperty('handlers');
        expect([ratiosOf(status.brokers[0]).cpu, codesOf(status)]).toEqual([cpu, codes]);
      }, 40_000);
    try {
      await until(undefined, ['hosts-unread']);
      hangs = false;
      held.forEach((response) => response.writeHead(503).end());
      await until(expect.closeTo(0.6), []);
    } finally {
      await runner.stop();
      faulty.close();
    }
  });
});

test('a real node_exporter on the same host is found, and shows its cores and its file system', async () => {
  const [page, exporter] = [
    await servePage(new ScriptedBroker()),
    await startNodeExporter(['cpu', 'filesystem', 'uname']),
  ];
  const jobs = [scrapeJob('kafka', [page.url]), scrapeJob('node', [exporter.url])];
  const prometheus = await startPrometheus({ scrape_configs: jobs });
  try {
    await eventually(async () => {
      const judgment = await judged(clusterAt(prometheus.url, '{job="kafka"}', { settings: { mountpoints: ['/'] } }));
      const [broker] = judgment.brokers;
      const { bavail, blocks } = statfsSync('/');
      expect([broker.capacities.cores.value, codesOf(judgment)]).toEqual([cpus().length, []]);
      expect(ratiosOf(broker).cpu).toBeGreaterThan(0);
      expect(ratiosOf(broker)['disk-space']).toBeCloseTo(1 - bavail / blocks, 1);
    }, 60_000);
  } finally {
    page.close();
    await Promise.all([prometheus.stop(), exporter.stop()]);
  }
});
