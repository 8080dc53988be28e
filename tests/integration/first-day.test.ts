/** A runner that has never run, beside a Prometheus that holds weeks of the brokers' own series. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { isGap } from '../../src/core/planning/history/points';
import { dateOf, dayOf } from '../../src/core/planning/peaks/peak';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { openStore } from '../../src/runner/store/store';
import { PeakReader } from '../../src/runner/watching/peak-reader';
import { backfilledPrometheus, daily, type Moment } from '../support/backfill';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startGateway } from '../support/faults/gateway';
import { startServe } from '../support/serve';
import { point } from '../support/stored-samples';

jest.setTimeout(300_000);

const DAYS = 23;
const today = dayOf(Date.now());
const LIMIT_BYTES = 100e6;
const peakOn = (day: number) => 0.6 + day / 200;
const timeOf = (day: number, hours: number) => (today + day) * DAY_MS + hours * HOUR_MS;
const isIn = (atMs: number, day: number, hours: number, minutes: number) =>
  atMs >= timeOf(day, hours) && atMs < timeOf(day, hours) + minutes * MINUTE_MS;

/** Days on which the peak is not the usual one. */
const BURST = { day: -3, share: 0.9 };
const UNSCRAPED_DAY = -9;

function momentOf(broker: number, atMs: number): Moment | null {
  const peak = peakOn(dayOf(atMs) - today);
  const isOutage = isIn(atMs, -6, 13, 120);
  const tested = Math.min(Math.max(0, atMs - timeOf(-4, 3)), HOUR_MS) / 1000;
  const share =
    (isIn(atMs, BURST.day, 5.05, 6) && BURST.share) ||
    (isIn(atMs, -2, 5.02, 2) && 3) ||
    (isIn(atMs, -4, 3, 60) && 1.5) ||
    daily(atMs, peak / 2, peak);
  const own = `job="kafka",instance="kafka-${broker}:9404"`;
  const bytesIn = share * LIMIT_BYTES * (isOutage ? 2 : 1);
  const threads = [
    ['clients', 1 - share / 2],
    ['replication', 0.95],
  ].map(
    ([listener, idle]) =>
      `kafka_server_socket_server_metrics_io_wait_ratio{${own},listener="${listener}",networkProcessor="0"} ${idle}`,
  );
  const logs = [0, 1].map((partition) => `kafka_log_log_size{${own},topic="orders",partition="${partition}"} 1e11`);
  const test = `kafka_server_brokertopicmetrics_bytesin_total{${own},topic="kafka-headroom-1a2b-3c4d5e-topic1"} ${tested * 1e8}`;
  return isOutage && broker === 1
    ? null
    : {
        bytesIn,
        busy: Math.min(0.9, share / 2),
        underReplicatedPartitions: isOutage ? 50 : 0,
        isUnscraped: broker === 0 && dayOf(atMs) - today === UNSCRAPED_DAY,
        extra: [...(atMs > timeOf(-3, 0) ? [...threads, ...logs] : []), ...(isIn(atMs, -4, 2.9, 600) ? [test] : [])],
      };
}

let prometheus, gateway;
const dataDir = tempFolder();
beforeAll(async () => {
  const days = (Date.now() - timeOf(-DAYS, 0)) / DAY_MS;
  prometheus = await backfilledPrometheus([{ brokers: 2, at: momentOf }], { days, toMs: Date.now() + HOUR_MS });
});
afterAll(() => Promise.all([prometheus?.stop(), gateway?.close()]));

function configOf(url = prometheus.url, folder = dataDir) {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify({ formatVersion: 1, brokerCount: 2, points: [point(1000, LIMIT_BYTES / 1000)] }));
  const metrics = { prometheus: { url, selector: '{job="kafka"}' } };
  return writeConfig({ dataDir: folder, clusters: { main: { metrics, limit: { file }, hardware: { disk: '1TB' } } } });
}
const ask = (config: string, ...args: string[]) => runCli([...args, 'main', '--config', config, '--json']);

it('forecasts from peaks that lasted, without the load test and the day that lacks a broker', async () => {
  const { json } = await ask(configOf(), 'forecast');
  const days = Array.from({ length: DAYS }, (_, index) => index - DAYS).filter((day) => day !== UNSCRAPED_DAY);
  expect(json.peaks).toMatchObject(
    days.map((day) => ({
      date: dateOf(today + day),
      utilization: expect.closeTo(day === BURST.day ? BURST.share : peakOn(day), 2),
    })),
  );
  expect(json.outcome).toBe('crossing');
  expect(json.assumptions.join()).toContain(`${DAYS} days`);
});

it('keeps the peak of every resource', async () => {
  const config = loadConfig(configOf());
  const store = openStore(config.dataDir);
  const { days } = await new PeakReader(config, clusterConfig(config, 'main'), () => store).read(null);
  store.close();
  const share = peakOn(-1);
  expect(days.find(({ day }) => day === today - 1)).toMatchObject({
    brokerCount: 2,
    load: { bytesIn: expect.closeTo(2 * share * LIMIT_BYTES, -6), logBytes: expect.closeTo(4e11, -6) },
    ratios: {
      handlers: expect.closeTo(share / 2 / 0.8, 2),
      'network-threads': expect.closeTo(share / 2 / 0.8, 2),
      'disk-space': expect.closeTo(0.2, 3),
    },
  });
});

it('plans for the highest of them', async () => {
  const { json } = await ask(configOf(), 'plan');
  expect(json.traffic.bytesPerSecond / (2 * LIMIT_BYTES)).toBeCloseTo(BURST.share, 2);
});

it('draws the chart, long and short', async () => {
  const runner = await startServe(configOf());
  try {
    const chart = (fromMs: number, toMs: number) =>
      runner.api.call('history', { cluster: 'main', fromMs, toMs, points: 200 });
    const at = ({ points, stepMs }, atMs: number) => points.find((each) => atMs < each.atMs + stepMs);
    await eventually(async () => {
      const month = await chart(timeOf(-30, 0), timeOf(0, 0));
      expect(month).toMatchObject({
        source: 'prometheus',
        isPartial: false,
        note: expect.stringContaining(`${DAYS} days`),
      });
      expect(isGap(at(month, timeOf(-26, 0)))).toBe(true);
      expect(at(month, timeOf(-12, 14))).toMatchObject({
        utilization: expect.closeTo(peakOn(-12), 2),
        handlerIdleRatio: expect.closeTo(1 - peakOn(-12) / 2, 2),
        brokerCount: 2,
      });
      // An outage's own under-replication is no congestion.
      expect(at(month, timeOf(-6, 14))).toMatchObject({ brokerCount: 1, isrShrunkShare: 0 });
    });
    await eventually(async () => {
      const hour = await chart(timeOf(BURST.day, 4.5), timeOf(BURST.day, 5.5));
      expect(hour.points.filter(isGap)).toEqual([]);
      expect(at(hour, timeOf(BURST.day, 5.1)).utilization).toBeCloseTo(BURST.share, 2);
    });
  } finally {
    await runner.stop();
  }
});

it('takes no part of the history for the whole', async () => {
  gateway = await startGateway(() => prometheus.url);
  const isOld = (body: string) =>
    JSON.parse(body).data.result.some(
      ({ metric, values }) => metric.__name__ && values?.[0][0] * 1000 < timeOf(-12, 0),
    );
  gateway.setFaults({
    rewrite: (body) => (isOld(body) ? JSON.stringify({ ...JSON.parse(body), isPartial: true }) : body),
  });
  const config = configOf(gateway.url, tempFolder());
  const [forecast, plan] = [await ask(config, 'forecast'), await ask(config, 'plan')];
  expect([forecast.exitCode, forecast.json.outcome]).toEqual([1, 'unknown']);
  expect([plan.exitCode, plan.json.problem?.code]).toEqual([1, 'short-history']);
});
