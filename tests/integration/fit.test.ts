/** `fit` through the built command and the API, on a fleet of which some clusters cannot be seen. */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dayOf } from '../../src/core/planning/peaks/peak';
import { openStore } from '../../src/runner/store/store';
import { runCli, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { PEAK_LIMIT, peaksOf } from '../support/peak-histories';
import { logOf } from '../support/planned-cluster';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN, startServe } from '../support/serve';

const TOPIC = '--rate 20MB/s --size 1kB --retention 1d --consumer-groups 4';
/** For a machine that stands still. */
const PATIENT = '--timeout 1m';

let servers, config;
const run = (line) => runCli([...line.split(' '), '--config', config]);

beforeAll(async () => {
  const broker = () => servePage(new ScriptedBroker({ bytesPerSecond: 6e6, idle: 0.98, extra: logOf(1e12) }));
  servers = await Promise.all([broker(), broker(), broker(), serveHttp(() => {})]);
  const urls = servers.map(({ url }) => url);
  const watched = (more, exporters = urls.slice(0, 3)) => ({
    ...{ metrics: { exporters }, watch: { interval: '1s', window: '20s' }, limit: { file: 'limit.json' } },
    ...more,
  });
  const clusters = {
    silent: watched({}, urls.slice(3)),
    cramped: watched({ hardware: { disk: '2TB', pricePerMonth: 400 } }),
    busy: watched({ hardware: { disk: '20TB' } }),
    roomy: watched({ hardware: { disk: '20TB' } }),
  };
  config = writeConfig({ clusters, api: API_WITH_TOKEN });
  writeFileSync(join(dirname(config), 'limit.json'), JSON.stringify(PEAK_LIMIT));
  const store = openStore(join(dirname(config), 'data'));
  for (const [name, share] of Object.entries({ silent: 0.1, cramped: 0.1, busy: 0.4, roomy: 0.1 })) {
    peaksOf(8, () => share, dayOf(Date.now())).forEach((peak) => store.peaks.record(name, peak, PEAK_LIMIT));
  }
  store.close();
});
afterAll(() => Promise.all(servers.map(({ close }) => close())));

const RANKED = [
  { name: 'roomy', verdict: 'yes', brokersToAdd: 0 },
  { name: 'busy', verdict: 'yes', brokersToAdd: 0 },
  // 3 TB and 5.2 TB more, at 1.6 TB a broker.
  { name: 'cramped', verdict: 'no', binding: 'disk-space', brokersToAdd: 3, addedCostPerMonth: 1200 },
  { name: 'silent', verdict: 'unknown', binding: null, brokersToAdd: null },
];

test('the command and the route rank alike, past a cluster that never answers', async () => {
  expect(await run(`fit ${TOPIC} ${PATIENT} --json`)).toMatchObject({ exitCode: 0, json: { clusters: RANKED } });
  const runner = await startServe(config, API_WITH_TOKEN);
  const order = { bytesPerSecond: 20e6, messageBytes: 1000, retentionSeconds: 86_400, consumerGroups: 4 };
  await eventually(async () => expect((await runner.api.call('fit', order)).clusters).toMatchObject(RANKED)).finally(
    () => runner.stop(),
  );
});

test("it exits with 1 where none fits, and the brokers to add are the plan's", async () => {
  const [fit, plan] = await Promise.all([run(`fit cramped ${TOPIC} ${PATIENT}`), run(`plan cramped ${TOPIC} --json`)]);
  expect(fit).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/cramped +no .* disk space +3 /) });
  expect(plan.json).toMatchObject({ brokers: 6, currentBrokers: 3, costPerMonth: 2400 });
});

test('a cluster is given up once its time is over', async () => {
  const { json } = await run(`fit silent ${TOPIC} --timeout 4s --json`);
  expect(json.clusters).toMatchObject([{ verdict: 'unknown', problem: failure('unreachable', '--timeout') }]);
});

test("a broken limit file is its own cluster's answer", async () => {
  const broken = writeConfig({
    clusters: { a: { metrics: { exporters: [servers[0].url] }, limit: { file: 'a.json' } } },
  });
  writeFileSync(join(dirname(broken), 'a.json'), '{');
  expect(await runCli(['fit', ...`${TOPIC} ${PATIENT}`.split(' '), '--json', '--config', broken])).toMatchObject({
    exitCode: 1,
    json: { clusters: [{ verdict: 'unknown', problem: failure('limit-unreadable', 'a.json') }] },
  });
});

test.each(['--rate 1MB/s', `${TOPIC} --retention 7`, `${TOPIC} --timeout 1s`, `nowhere ${TOPIC}`])(
  'it refuses %s',
  async (flags) => expect((await run(`fit ${flags}`)).exitCode).toBe(2),
);
