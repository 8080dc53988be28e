/** The real watcher, store and sources on a clock that the test moves. Brokers and topics keep changing their names. */
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '../../src/core/cluster/status';
import { renderMetrics } from '../../src/runner/server/metrics-page';
import { nowMs } from '../../src/system/clock';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { COARSE, FINE } from '../../src/runner/store/history';
import { openStore } from '../../src/runner/store/store';
import { ClusterWatcher } from '../../src/runner/watching/cluster-watcher';
import { promtool } from '../support/alerts/promtool';
import { tempFolder, writeConfig } from '../support/cli';
import { startGateway } from '../support/faults/gateway';
import { limitFile } from '../support/faults/watching';
import { startPrometheus } from '../support/prometheus';
import { ScriptedBroker, servePage } from '../support/scripted-broker';

jest.setTimeout(900_000);

const HOUR_MS = 3_600_000;
const TURN_MS = 15_000;
/** A name is remembered for a day, so only after that must nothing grow. */
const [SETTLED_HOURS, HOURS] = [25, 30];
const report = (text) => process.stderr.write(`${text}\n`);

let elapsedMs;
const cleanUps = [];
beforeEach(() => {
  elapsedMs = 0;
  // Not jest.spyOn, which would keep every call.
  performance.now = () => elapsedMs;
});
afterEach(async () => {
  delete performance.now;
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
});

/** The objects that can be reached from one, with their entries. What only a closure holds is not seen. */
function countRetained(root) {
  const seen = new Set([root]);
  let entries = 0;
  for (const object of seen) {
    const values =
      typeof object.values === 'function' && !ArrayBuffer.isView(object) ? [...object.values()] : Object.values(object);
    entries += values.length;
    // Sockets lead to all of Node.
    values.filter((value) => value && typeof value === 'object' && !value._events).forEach((value) => seen.add(value));
  }
  return entries;
}

const topicOfTheHour = (hour, seconds) =>
  ['bytesin', 'messagesin']
    .map((name) => `kafka_server_brokertopicmetrics_${name}_total{topic="job-${hour}"} ${seconds}`)
    .join('\n');

async function scriptedExporters() {
  const brokers = [1, 2, 3].map(() => new ScriptedBroker());
  const page = (broker) => broker.page() + topicOfTheHour(Math.floor(elapsedMs / HOUR_MS), elapsedMs / 1000);
  const servers = await Promise.all(brokers.map((broker) => servePage({ page: () => `${page(broker)}\n` })));
  cleanUps.push(...servers.map(({ close }) => close));
  return { exporters: servers.map(({ url }) => url) };
}

/** It is given the whole time beforehand, as blocks. One broker comes back under a new name every hour. */
async function backfilledPrometheus() {
  const startMs = Date.now() - (HOURS + 4) * HOUR_MS;
  let atMs = 0;
  const brokers = [1, 2, 3].map(() => new ScriptedBroker({}, () => atMs));
  const lines = [];
  for (; atMs <= HOURS * HOUR_MS; atMs += TURN_MS) {
    brokers.forEach((broker, index) => {
      const target = `job="kafka",instance="kafka-${index}-${index === 0 ? Math.floor(atMs / HOUR_MS) : 0}"`;
      for (const [, name, labels, value] of broker.page().matchAll(/^(\w+)(?:\{(.*)\})? (.+)$/gm)) {
        lines.push(`${name}{${target}${labels ? `,${labels}` : ''}} ${value} ${(startMs + atMs) / 1000}`);
      }
    });
  }
  const [file, folder] = [join(tempFolder(), 'series.txt'), tempFolder()];
  writeFileSync(file, `${lines.join('\n')}\n# EOF\n`);
  promtool('tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=200h', file, folder);
  const prometheus = await startPrometheus({}, folder);
  const gateway = await startGateway(() => prometheus.url);
  gateway.setFaults({ clockMs: () => startMs + elapsedMs + 1 });
  cleanUps.push(prometheus.stop, gateway.close);
  return { prometheus: { url: gateway.url, selector: '{job="kafka"}' } };
}

function watch(metrics) {
  const config = loadConfig(
    writeConfig({ clusters: { production: { metrics, expectedBrokers: 3, limit: limitFile() } } }),
  );
  const store = openStore(config.dataDir);
  const watcher = new ClusterWatcher(config, clusterConfig(config, 'production'), () => store);
  cleanUps.push(store.close, () => watcher.close());
  const count = (rows) => store.db.prepare(`SELECT count(*) FROM ${rows}`).pluck().get();
  return {
    async until(hours, turnMs = TURN_MS) {
      while (elapsedMs < hours * HOUR_MS) {
        elapsedMs += turnMs;
        await watcher.collector.pollMetrics();
        await watcher.judge();
        watcher.record();
        await Promise.all([watcher.collector.queryTopics(), watcher.collector.queryHosts()]);
      }
      expect(statusOf('production', watcher.latest.judgment, nowMs())).toMatchObject({
        state: 'ok',
        traffic: { atMs: expect.closeTo(nowMs(), -5) },
      });
      return {
        retained: countRetained(watcher),
        series: renderMetrics(config, [watcher.latest]).body.toString().split('\n').length,
        sightings: count('sightings'),
        fineRows: count(`history WHERE slot_ms = ${FINE.slotMs}`),
        coarseRows: count(`history WHERE slot_ms = ${COARSE.slotMs}`),
        pages: store.db.pragma('page_count', { simple: true }),
        logBytes: statSync(`${store.db.name}-wal`).size,
      };
    },
  };
}

function expectNoGrowth(earlier, later, figures) {
  report(`${JSON.stringify(earlier)}\n${JSON.stringify(later)}`);
  expect(figures.filter((figure) => !(earlier[figure] > 0 && later[figure] <= 1.02 * earlier[figure]))).toEqual([]);
}

test.each([
  ['exporters', scriptedExporters],
  ['Prometheus', backfilledPrometheus],
])('after a day of watching %s, nothing grows but the history by the minute', async (_, start) => {
  const watching = watch(await start());
  const earlier = await watching.until(SETTLED_HOURS - 0.5);
  const later = await watching.until(HOURS - 0.5);
  expectNoGrowth(earlier, later, ['retained', 'series', 'sightings', 'fineRows', 'logBytes']);
  expect(later.coarseRows).toBeLessThanOrEqual(HOURS * 60);
});

test('after eight days, the history and its file stop growing too', async () => {
  const watching = watch(await scriptedExporters());
  const earlier = await watching.until(8.5 * 24, 60_000);
  const later = await watching.until(10 * 24, 60_000);
  expectNoGrowth(earlier, later, ['retained', 'fineRows', 'coarseRows', 'pages', 'logBytes']);
});
