/** A real VictoriaMetrics with its default settings, which scrapes the brokers itself. */
import { findMetricsGap } from '../../src/core/testing/trial/doubts';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { startRecorder } from '../../src/runner/testing/runs/recorder';
import { nowMs } from '../../src/system/clock';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { limitFile, watchProduction } from '../support/faults/watching';
import { scrapeJob, startVictoriaMetrics } from '../support/prometheus';
import { ScriptedBroker, servePage } from '../support/scripted-broker';

const about = (value) => ({ asymmetricMatch: (actual) => Math.abs(actual / value - 1) < 0.25 });
let exporters, server;

const configFor = (job) => {
  const metrics = { prometheus: { url: server.url, selector: `{job="${job}"}` } };
  const watch = { interval: '1s', window: '10s' };
  return writeConfig({ clusters: { production: { metrics, limit: limitFile(), watch } } });
};

beforeAll(async () => {
  exporters = await Promise.all([1, 2, 3, 4].map(() => servePage(new ScriptedBroker())));
  const urls = exporters.map(({ url }) => url);
  // The offset is 30 s by default. This one keeps every sample of the test behind it, however slow the machine.
  const flags = ['-search.latencyOffset=10m'];
  server = await startVictoriaMetrics([scrapeJob('kafka', urls.slice(0, 2)), scrapeJob('dying', urls.slice(2))], flags);
  await eventually(async () =>
    expect((await server.query('up[1m]')).filter(({ values }) => values.length > 6)).toHaveLength(4),
  );
});
afterAll(async () => {
  await server?.stop();
  exporters.forEach((exporter) => exporter.close());
});

const CALM = {
  state: 'ok',
  brokers: Array(2).fill({ bytesPerSecond: about(10e6), handlerIdleRatio: about(0.9) }),
  topTopics: [{ topic: 'orders', bytesPerSecond: about(12e6) }, { topic: 'clicks' }],
};

test('init and check see the present, and not what was before the latency offset', async () => {
  const init = await runCli(['init', '--json', '--prometheus', server.url], { cwd: tempFolder() });
  expect(init.json.clusters.map(({ cluster }) => cluster).sort()).toEqual(['dying', 'kafka']);
  expect((await runCli(['check', 'production', '--json', '--config', configFor('kafka')])).json).toMatchObject(CALM);
});

test('a time in whole seconds never moves or drops a sample of a trial', async () => {
  const recorder = await startRecorder(clusterConfig(loadConfig(configFor('kafka')), 'production'));
  const timesOf = () => recorder.source.nodes(nowMs())[0].samples.map(({ atMs }) => atMs);
  const [before, fromMs] = [timesOf(), nowMs()];
  const window = await recorder.window(fromMs - 4000, fromMs + 4000).finally(() => recorder.stop());
  expect(timesOf().slice(0, 3)).toEqual(before.slice(0, 3));
  expect(findMetricsGap(window, 2)).toBeNull();
  expect(window.brokers[0].topics.get('orders').bytesPerSecond).toEqual(about(6e6));
});

test('the stale markers of a broker that dies are no samples', async () => {
  const runner = await watchProduction(configFor('dying'));
  try {
    await runner.reaches(CALM);
    exporters[3].close();
    await runner.reaches({ state: 'unknown', problems: [{ code: 'target-down' }] });
  } finally {
    await runner.stop();
  }
});
