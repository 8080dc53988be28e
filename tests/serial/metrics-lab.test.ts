import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLab } from '../../src/lab/lab';
import { nowMs } from '../../src/system/clock';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { createKafka } from '../../src/kafka/client';
import { startRecorder } from '../../src/runner/testing/runs/recorder';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { repeatIfInconclusive } from '../support/inconclusive';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { startServe } from '../support/serve';
import { stage } from '../support/staging';
import { LIMIT } from '../support/watched-cluster';

const MESSAGES_PER_SECOND = 500;
const WINDOW_MS = 8000;
/** A count that is behind by the sender's lateness for part of a window moves the slope by up to 1.5 × that ÷ the window. */
const about = (value) => ({
  asymmetricMatch: (actual) => Math.abs(actual / value - 1) < 0.1 + (1.5 * mostLateMs) / WINDOW_MS,
});
const total = (brokers, rateOf) => brokers.reduce((sum, broker) => sum + (rateOf(broker) ?? 0), 0);

let lab;
let prometheus;
let configPath;
let mostLateMs = 0;
let stopTraffic = async () => {};

const storedMetrics = () => ({ prometheus: { url: prometheus.url, selector: '{job="kafka"}' } });

async function startTraffic() {
  const kafka = createKafka({ bootstrap: lab.bootstrap });
  const [admin, producer] = [kafka.admin(), kafka.producer()];
  await admin.createTopics({
    waitForLeaders: false,
    topics: [{ topic: 'orders', numPartitions: 2, replicationFactor: 2 }],
  });
  await eventually(() => admin.fetchTopicOffsets('orders'));
  await admin.disconnect();
  await producer.connect();
  const messages = Array.from({ length: MESSAGES_PER_SECOND / 10 }, (_, index) => ({
    partition: index % 2,
    value: Buffer.alloc(1000),
  }));
  const send = () => producer.send({ topic: 'orders', messages });
  await send();
  let isOn = true;
  const sending = (async () => {
    for (let dueMs = nowMs(); isOn; dueMs += 100) {
      await sleep(Math.max(0, dueMs - nowMs()));
      await send();
      mostLateMs = Math.max(mostLateMs, nowMs() - dueMs);
    }
  })();
  stopTraffic = async () => {
    isOn = false;
    await sending.finally(() => producer.disconnect());
  };
}

beforeAll(async () => {
  lab = await startLab({ brokers: 2, controllerExporter: true });
  const exporters = [...lab.exporters, lab.controllerExporterUrl];
  prometheus = await startPrometheus({ scrape_configs: [scrapeJob('kafka', exporters)] });
  const limit = { file: join(tempFolder(), 'limit.json') };
  writeFileSync(limit.file, JSON.stringify(LIMIT));
  const shared = { limit, hardware: { sharedDisk: true }, watch: { interval: '1s', window: '10s' } };
  configPath = writeConfig({
    clusters: {
      direct: { ...shared, bootstrap: lab.bootstrap, metrics: { exporters } },
      stored: { ...shared, metrics: storedMetrics() },
    },
  });
  await startTraffic();
  await eventually(async () => expect(await prometheus.query('sum_over_time(up[1m]) > 2')).toHaveLength(3));
});

afterAll(async () => {
  await stopTraffic().catch(() => {});
  await Promise.all([prometheus?.stop(), lab?.stop()]);
});

it('records the traffic of an 8 s trial from exporters and from Prometheus, and checks it', async () => {
  const config = loadConfig(configPath);
  const recorders = await Promise.all(['direct', 'stored'].map((name) => startRecorder(clusterConfig(config, name))));
  const checking = runCli(['check', 'direct', '--json', '--config', configPath]);
  const fromMs = nowMs();
  const windows = await Promise.all(
    recorders.map((one) => one.window(fromMs, fromMs + WINDOW_MS).finally(() => one.stop())),
  );

  expect(recorders.map(({ kafkaVersion }) => kafkaVersion)).toEqual(Array(2).fill(expect.stringMatching(/^4\./)));
  for (const { brokers, ...window } of windows) {
    expect([brokers.length, window]).toEqual([2, { isrShrunkShare: 0, problems: [] }]);
    expect(total(brokers, ({ topics }) => topics.get('orders')?.messagesPerSecond)).toEqual(about(MESSAGES_PER_SECOND));
    expect(total(brokers, (broker) => broker.replicationBytesOutPerSecond)).toEqual(about(MESSAGES_PER_SECOND * 1010));
    expect(Math.min(...brokers.map(({ handlerIdleRatio }) => handlerIdleRatio))).toBeGreaterThan(0.3);
  }
  const { json } = await checking;
  // Brokers that have just started can be too busy to spare one of two.
  expect([json.state, json.brokers.length]).toEqual([expect.stringMatching(/^(ok|low-headroom)$/), 2]);
  expect(total(json.brokers, (broker) => broker.messagesPerSecond)).toEqual(about(MESSAGES_PER_SECOND));
});

it('judges a real trial by the metrics in Prometheus', async () => {
  await stopTraffic();
  const { json } = await repeatIfInconclusive(() =>
    stage(lab, { metrics: storedMetrics() }).run('load staging --size 1kB --rate 1MB/s --duration 8s --yes'),
  );
  expect(json).toMatchObject({ verdict: 'safe', causes: [] });
});

it("sees a broker's restart as degraded, never as congested, and then as over", async () => {
  await stopTraffic();
  const runner = await startServe(configPath);
  const both = (expected) =>
    eventually(async () =>
      expect([await runner.status('direct'), await runner.status('stored')]).toMatchObject([expected, expected]),
    );
  // Five looks for each judgment, so that none goes by unseen.
  const codesSeen = new Set();
  let isLooking = true;
  const looking = (async () => {
    for (; isLooking; await sleep(200)) {
      const statuses = [await runner.status('direct'), await runner.status('stored')];
      statuses.flatMap(({ problems }) => problems).forEach(({ code }) => codesSeen.add(code));
    }
  })();
  try {
    await both({ state: 'ok' });
    await lab.stopBroker(2);
    await both({
      state: 'degraded',
      problems: expect.arrayContaining([failure('broker-down', new URL(lab.exporters[1]).host)]),
    });
    // Longer than half the window, which is what makes a shrunk set congestion when it has no excuse.
    await sleep(6000);
    await lab.startBroker(2);
    await both({ state: 'ok', brokers: [{ presence: 'up' }, { presence: 'up' }] });
  } finally {
    isLooking = false;
    await looking.finally(runner.stop);
  }
  expect(codesSeen).toContain('broker-down');
  expect(codesSeen).not.toContain('replicas-behind');
});
