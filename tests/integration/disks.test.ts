/** Disks and recovery through the built command: by what Kafka says, and by a real Prometheus's past alone. */
import { DAY_MS, HOUR_MS } from '../../src/core/base/units';
import { SERIES } from '../../src/core/cluster/series';
import { backfilledPrometheus, daily } from '../support/backfill';
import { runCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { writeLimit } from '../support/loss-lab';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';

jest.setTimeout(180_000);

const stops: Array<() => unknown> = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

const errorOf = (found: number, expected: number) => Math.abs(found / expected - 1);
const diskCodesOf = ({ problems }) => problems.map(({ code }) => code).filter((code) => code.startsWith('disk-'));

describe('with bootstrap', () => {
  const DAY = 86_400;

  /** Each of three brokers holds 1 TB of 2, and is written 30 MB/s. The logs hold a day. */
  async function startCluster(topic) {
    const shared = { partitions: 3, minIsr: 2, sizeBytes: 1e12 / 6, messagesPerSecond: 5000, ...topic };
    const kafka = await startFakeKafka({ topics: { orders: shared, clicks: shared } });
    const brokers = [1, 2, 3].map(() => new ScriptedBroker());
    const pages = await Promise.all(brokers.map(servePage));
    stops.push(kafka.stop, ...pages.map(({ close }) => close));
    const production = {
      bootstrap: kafka.bootstrap,
      metrics: { exporters: pages.map(({ url }) => url) },
      brokerIds: Object.fromEntries(pages.map(({ host }, index) => [host, index + 1])),
      limit: writeLimit(40_000),
      hardware: { network: '100MB/s' },
      watch: { interval: '500ms', window: '2s' },
    };
    const config = writeConfig({ clusters: { production } });
    return {
      kafka,
      brokers,
      config,
      run: (line) => runCli([...line.split(' '), '--window', '2s', '--config', config]),
    };
  }

  const configs = { 'retention.ms': String(DAY * 1000) };
  const mean = 1e9 / 6 / DAY;

  test('one check tells a daily peak from traffic that has risen, by the timestamps in the logs', async () => {
    const swing = ((5000 - mean) * DAY) / (2 * Math.PI);
    const atPeak = (seconds) => mean * seconds + swing * Math.sin((2 * Math.PI * seconds) / DAY);
    const risen = (seconds) => (5000 - mean / 2) * Math.min(seconds, 16_000) + (mean / 2) * seconds;
    const [cycling, growing] = await Promise.all(
      [(seconds) => Math.max(0, atPeak(seconds)), risen].map(async (messagesWithin) => {
        const { run } = await startCluster({ configs, past: { seconds: DAY + 1200, messagesWithin } });
        return run('check production --json');
      }),
    );
    expect([cycling.exitCode, cycling.json.disks[0].outcome]).toEqual([0, 'levels-off']);
    expect([growing.exitCode, diskCodesOf(growing.json)]).toEqual([1, ['disk-filling']]);
  });

  test('can-lose gives the time and the throttle, and serve what is left while the broker catches up', async () => {
    const { kafka, brokers, config, run } = await startCluster({ configs: { ...configs, 'retention.bytes': '1000' } });
    const { stdout } = await run('can-lose production --brokers 3');
    expect(stdout).toMatch(/--entity-name 1 --add-config 'leader.replication.throttled.rate=\d+'/);

    const partitions = Object.values(kafka.topics).flatMap((topic) => topic.partitions);
    const startMs = Date.now();
    for (const partition of partitions) {
      Object.assign(partition, { isr: [1, 2], leader: partition.replicas.find((id) => id !== 3) });
      Object.defineProperty(partition, 'replicaBytes', { get: () => ({ 3: (Date.now() - startMs) * 1e4 }) });
    }
    brokers[0].set({ underReplicated: 6 });
    const serve = await startServe(config);
    stops.push(serve.stop);
    await eventually(async () => {
      const [{ brokerId, basis, secondsLeft }] = (await serve.status('production')).recovery.catchingUp;
      expect([brokerId, basis]).toEqual([3, 'gain']);
      expect(errorOf(secondsLeft, 1e12 / 60e6)).toBeLessThan(0.1);
    });
    expect(errorOf(valueOn(await serve.metrics(), SERIES.catchUpBytes.name), 1e12)).toBeLessThan(0.01);
  });
});

describe("by Prometheus's past alone", () => {
  const nowMs = Date.now();
  const teeth = (atMs, periodMs) => (atMs % periodMs) / periodMs;
  const since = (agoMs, atMs) => Math.max(0, atMs - nowMs + agoMs);
  /** The share of a disk of 1 TB that is in use. */
  const SHARES = {
    // It is nine tenths of the way up a tooth that would fill the disk in 5 hours.
    sawtooth: (atMs) => 0.45 + 0.3 * teeth(atMs - nowMs + 100.9 * 5 * HOUR_MS, 5 * HOUR_MS),
    cycle: (atMs) => daily(atMs - nowMs + 9 * HOUR_MS, 0.45, 0.75),
    days: (atMs) => 0.6 + (0.1 * (atMs - nowMs)) / DAY_MS + 0.02 * teeth(atMs, HOUR_MS),
    hours: (atMs) => 0.4 + 0.01 * teeth(atMs, 600_000) + (0.15 * since(HOUR_MS, atMs)) / HOUR_MS,
  };
  const SOURCES = {
    logs: (name, share) => [
      `kafka_log_log_size{job="${name}",instance="${name}:9404",topic="orders",partition="0"} ${share * 1e12}`,
    ],
    node: (name, share) => {
      const labels = `{job="node",instance="${name}:9100",device="/dev/sdb",fstype="xfs",mountpoint="/var/lib/kafka"}`;
      return [`node_filesystem_size_bytes${labels} 1e12`, `node_filesystem_avail_bytes${labels} ${(1 - share) * 1e12}`];
    },
    kubelet: (name, share) => {
      const labels = `{job="kubelet",namespace="main",persistentvolumeclaim="data-${name}"}`;
      return [
        `kubelet_volume_stats_capacity_bytes${labels} 1e12`,
        `kubelet_volume_stats_available_bytes${labels} ${(1 - share) * 1e12}`,
      ];
    },
  };
  const CASES = [
    ['sawtooth', 'node', [], 0.75],
    ['cycle', 'logs', [], 0.75],
    ['days', 'kubelet', ['disk-filling'], 3.8 * 86_400],
    ['hours', 'node', ['disk-full-soon'], 2.93 * 3600],
    ['hours', 'logs', ['disk-full-soon'], 2.93 * 3600],
  ];
  let config;
  beforeAll(async () => {
    const names = CASES.map(([shape, source]) => `${shape}-${source}`);
    const scripts = CASES.map(([shape, source], at) => ({
      brokers: 1,
      labels: {
        job: names[at],
        instance: `${names[at]}:9404`,
        ...(source === 'kubelet' && { namespace: 'main', pod: names[at] }),
      },
      at: (_, atMs) => ({ bytesIn: 10e6, extra: SOURCES[source](names[at], SHARES[shape](atMs)) }),
    }));
    const prometheus = await backfilledPrometheus(scripts, { days: 2.5 });
    stops.push(prometheus.stop);
    const clusterOf = (name) => ({
      metrics: { prometheus: { url: prometheus.url, selector: `{job="${name}"}` } },
      hardware: { disk: '1TB' },
    });
    config = writeConfig({ clusters: Object.fromEntries(names.map((name) => [name, clusterOf(name)])) });
  });

  test.each(CASES)('%s, in the series of %s, is told as %j', async (shape, source, codes, expected) => {
    const { json } = await runCli(['check', `${shape}-${source}`, '--json', '--config', config]);
    const [{ basis, secondsToFull, levelBytes }] = json.disks;
    expect([basis, diskCodesOf(json)]).toEqual(['past', codes]);
    expect(errorOf(secondsToFull ?? levelBytes / 1e12, expected)).toBeLessThan(0.15);
  });
});
