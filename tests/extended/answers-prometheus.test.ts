/** Daily peaks from a real Prometheus and a real VictoriaMetrics, which are given weeks of the runner's series. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dateOf, dayOf } from '../../src/core/planning/peaks/peak';
import { DAY_MS, HOUR_MS } from '../../src/core/base/units';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { openStore } from '../../src/runner/store/store';
import { Forecaster } from '../../src/runner/watching/forecaster';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { refuseAsGoogle, startGateway } from '../support/faults/gateway';
import { PEAK_LIMIT, peaksOf } from '../support/peak-histories';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { prometheusWith, victoriaMetricsWith } from '../support/written-scrapes';

const CLUSTER = 'eu/"prod"} é';
const DAYS = 12;
const STEP_MS = 60_000;
const today = dayOf(Date.now());
const peakOn = (day) => 0.6 + day / 200;

/**
 * Three brokers, with a peak at noon. One is down at one noon, one night has a load test, and one day is missing.
 * Bad samples make spikes: of one minute, of three, and one with which the series end. One noon lasts only five minutes.
 */
function stateAt(atMs) {
  const [day, hour] = [dayOf(atMs) - today, (atMs % DAY_MS) / HOUR_MS];
  const isLoaded = day === -4 && hour >= 2 && hour < 3;
  const down = day === -6 && hour > 11 && hour < 12.2 ? 1 : 0;
  const minute = Math.round(hour * 60);
  const spike = { '-2 300': 15.11, '-3 300': 3.74, '-3 301': 3.74, '-3 302': 3.74, '-9 1439': 72 }[`${day} ${minute}`];
  const isNoon = minute >= 720 && minute < (day === -5 ? 725 : 744);
  const share = spike ?? (isLoaded ? 1.5 : peakOn(day) * (isNoon ? 1 : 0.5));
  return day === -8 ? null : { isLoaded, down, bytes: (share * 180e6) / (3 - down) };
}

function samples() {
  const times = Array.from(
    { length: (DAYS * DAY_MS) / STEP_MS },
    (_, step) => (today - DAYS) * DAY_MS + step * STEP_MS,
  );
  const series = [
    ['bytes_per_second', '', ({ bytes }) => bytes],
    ['messages_per_second', '', ({ bytes }) => bytes / 1000],
    ['load_test_running', '', ({ isLoaded }) => Number(isLoaded)],
    ['brokers', ',presence="up"', ({ down }) => 3 - down],
    ['brokers', ',presence="down"', ({ down }) => down],
  ];
  // The runner was upgraded halfway. Since then the site has a `cluster` label, which happens to be this name.
  const name = JSON.stringify(CLUSTER);
  const isUpgraded = (atMs) => atMs > times[times.length >> 1];
  const sources = [
    [`cluster=${name}`, (atMs) => !isUpgraded(atMs), 1],
    [`kafka_cluster=${name},cluster=${name}`, isUpgraded, 1],
    [`kafka_cluster="busier",cluster=${name}`, isUpgraded, 5],
  ];
  return series.flatMap(([name, labels, valueOf]) =>
    ['one', 'two'].flatMap((pod) =>
      sources.flatMap(([identity, isThere, factor]) =>
        times
          .filter((atMs) => stateAt(atMs) && isThere(atMs))
          .map((atMs) => [
            `kafka_headroom_${name}{${identity},pod="${pod}"${labels}}`,
            factor * valueOf(stateAt(atMs)),
            atMs,
          ]),
      ),
    ),
  );
}

const servers = {};
const closing = [];
beforeAll(async () => {
  const all = samples();
  servers.Prometheus = await prometheusWith(all);
  servers.VictoriaMetrics = await victoriaMetricsWith(all);
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));
afterEach(() => closing.splice(0).forEach((close) => close()));

/** The store has the days before those of the server. */
async function stage(server) {
  const [gateway, exporter] = [await startGateway(() => servers[server].url), await servePage(new ScriptedBroker())];
  closing.push(gateway.close, exporter.close);
  const [dataDir, file] = [tempFolder(), join(tempFolder(), 'limit.json')];
  writeFileSync(file, JSON.stringify(PEAK_LIMIT));
  const store = openStore(dataDir);
  const older = peaksOf(30, peakOn, today).slice(0, 30 - DAYS);
  older.forEach((peak) => store.peaks.record(CLUSTER, peak, PEAK_LIMIT));
  // The release stored this day's spike as its peak.
  store.peaks.record(CLUSTER, { ...peaksOf(2, () => 1.2, today)[0], isMomentary: true }, PEAK_LIMIT);
  store.close();
  const cluster = { metrics: { exporters: [exporter.url] }, limit: { file } };
  const config = writeConfig({
    dataDir,
    history: { prometheus: { url: gateway.url } },
    clusters: { [CLUSTER]: cluster },
  });
  return { gateway, config, ask: (...args) => runCli([...args, CLUSTER, '--config', config, '--json']) };
}

it.each(['Prometheus', 'VictoriaMetrics'])(
  "joins the days that %s has to the store's, and says so when it fails",
  async (server) => {
    const { gateway, ask } = await stage(server);
    gateway.setFaults({ intercept: refuseAsGoogle });
    const { json } = await ask('forecast');
    gateway.close();
    const days = Array.from({ length: 30 }, (_, index) => index - 30).filter((day) => day !== -8);
    expect(json.peaks).toMatchObject(
      days.map((day) => ({ date: dateOf(today + day), utilization: expect.closeTo(peakOn(day), 6) })),
    );
    expect(json.outcome).toBe('crossing');
    expect((await ask('forecast')).json).toMatchObject({
      outcome: 'unknown',
      summary: expect.stringMatching(/the history has 19\. Days may be missing\. Cannot query Prometheus/),
    });
  },
);

describe('a partial answer that lacks the afternoons', () => {
  const PARTIAL = {
    rewrite(body) {
      const answer = JSON.parse(body);
      const isKept = ([seconds]) => Math.abs(((seconds * 1000) % DAY_MS) / HOUR_MS - 12.5) > 1;
      answer.data.result.forEach((series) => (series.values = series.values.filter(isKept)));
      return JSON.stringify({ ...answer, isPartial: true });
    },
  };

  it('calms no forecast, and no plan', async () => {
    const { gateway, ask } = await stage('VictoriaMetrics');
    gateway.setFaults(PARTIAL);
    expect((await ask('forecast')).json).toMatchObject({
      outcome: 'unknown',
      summary: expect.stringContaining('in whole'),
    });
    const { json, exitCode } = await ask('plan', '--days', '10');
    expect([exitCode, json.problem]).toEqual([
      1,
      { code: 'short-history', message: expect.stringContaining('incomplete') },
    ]);
  });

  it('is soon asked for again, and does not replace a whole one', async () => {
    const { gateway, config: file } = await stage('VictoriaMetrics');
    const config = loadConfig(file);
    const store = openStore(config.dataDir);
    const [forecaster, realNow] = [
      new Forecaster(config, clusterConfig(config, CLUSTER), () => store),
      performance.now.bind(performance),
    ];
    closing.push(store.close, () => delete performance.now);
    const forecastIn = (aheadMs, faults) => {
      performance.now = () => realNow() + aheadMs;
      gateway.setFaults(faults);
      return forecaster.renew({ limit: PEAK_LIMIT });
    };
    expect((await forecastIn(0, PARTIAL)).outcome).toBe('unknown');
    const whole = await forecastIn(60_000, {});
    expect(whole.outcome).toBe('crossing');
    expect((await forecastIn(DAY_MS + 60_000, PARTIAL)).peaks).toEqual(expect.arrayContaining(whole.peaks));
  });
});
