/** A retest on staging found half the limit. Production takes its limit from there. The brokers are scripted. */
import { dirname, join } from 'node:path';
import { storeSearchResult } from '../../src/runner/limits/search-result';
import { openStore } from '../../src/runner/store/store';
import { runCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN, startServe, valueOn } from '../support/serve';
import { scaledLimit, searchedLimit } from '../support/stored-samples';

const stops = [];
afterAll(async () => {
  for (const stop of stops.reverse()) {
    await stop();
  }
});

test('every interface holds production to the lower limit, until a person dismisses it', async () => {
  const topics = {
    orders: { partitions: 3, messagesPerSecond: 10_800 },
    clicks: { partitions: 3, messagesPerSecond: 7200 },
  };
  const kafka = await startFakeKafka({ topics });
  const pages = await Promise.all([1, 2, 3].map(() => servePage(new ScriptedBroker({ bytesPerSecond: 18e6 }))));
  stops.push(kafka.stop, ...pages.map(({ close }) => close));
  const staging = { metrics: { exporters: pages.map(({ url }) => url) }, watch: { interval: '500ms', window: '2s' } };
  const brokerIds = Object.fromEntries(pages.map(({ host }, index) => [host, index + 1]));
  const production = { ...staging, bootstrap: kafka.bootstrap, brokerIds, limit: { from: 'staging' } };
  const config = writeConfig({ api: API_WITH_TOKEN, clusters: { staging, production } });
  const store = openStore(join(dirname(config), 'data'));
  [1, 0.5].forEach((factor, at) =>
    storeSearchResult(store, 'staging', scaledLimit(searchedLimit({ runId: `r${at}` }), factor)),
  );
  store.close();
  const runner = await startServe(config, API_WITH_TOKEN);
  stops.push(() => runner.stop());
  const cli = (line) => runCli([...line.split(' '), '--config', config, '--json']);
  const shown = async (name) =>
    valueOn(await runner.metrics(), `kafka_headroom_${name}`, { kafka_cluster: 'production' });

  const pending = {
    state: 'low-headroom',
    pendingLimits: [{ id: 2, cluster: 'staging' }],
    limitSource: 'search r0 on staging',
  };
  await eventually(async () => expect(await runner.status('production')).toMatchObject(pending));
  expect(await shown('pending_limits')).toBe(1);
  expect(await cli('can-lose production --window 2s')).toMatchObject({
    exitCode: 1,
    json: { verdict: 'unknown', objections: [{ code: 'survivor-near-limit' }] },
  });
  expect((await cli('limits list production')).json.limits).toMatchObject([
    { id: 2, active: false, pendingReason: expect.stringContaining('50%') },
    { id: 1, active: true, pendingReason: null },
  ]);

  expect((await cli('limits dismiss r1')).json).toMatchObject({ id: 2, active: false, pendingReason: null });
  const settled = { state: 'ok', pendingLimits: [], canLoseBroker: { verdict: 'yes' } };
  await eventually(async () => expect(await runner.status('production')).toMatchObject(settled));
  expect(await shown('pending_limits')).toBe(0);
});
