/** What the list knows in a runner's first minutes, beside a real Prometheus that is older than the runner. */
import { MINUTE_MS } from '../../src/core/base/units';
import { backfilledPrometheus } from '../support/backfill';
import { writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { PEAK_LIMIT } from '../support/peak-histories';
import { API_WITH_TOKEN, startServe } from '../support/serve';

const cluster = 'production';
let prometheus, runner;

const row = async () => (await runner.api.call('clusters')).clusters[0];

beforeAll(async () => {
  const toMs = Date.now();
  const isBusy = (atMs) => atMs > toMs - 30 * MINUTE_MS && atMs < toMs - 20 * MINUTE_MS;
  const brokers = {
    brokers: 3,
    labels: { job: 'kafka' },
    at: (_, atMs) => ({ bytesIn: isBusy(atMs) ? 54e6 : 12e6, busy: 0.2 }),
  };
  prometheus = await backfilledPrometheus([brokers], { days: 0.1 });
  const watched = {
    metrics: { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } },
    watch: { interval: '1s' },
  };
  runner = await startServe(writeConfig({ api: API_WITH_TOKEN, clusters: { [cluster]: watched } }));
  await runner.api.call('importLimit', { cluster, text: JSON.stringify(PEAK_LIMIT), activate: true });
});

afterAll(async () => {
  await runner?.stop();
  await prometheus?.stop();
});

test('the last hour has the peak from before the runner started', () =>
  eventually(async () => {
    const { sparkline } = await row();
    expect([sparkline[5], Math.max(...sparkline)]).toEqual([expect.closeTo(0.2, 1), expect.closeTo(0.9, 1)]);
  }));
