/** The shipped rules in a real Prometheus, which scrapes two real runners over TLS. The brokers are scripted. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { limitFile, QUICK_WATCH } from '../support/faults/watching';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { replicaPair } from '../support/replica-pair';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { newRun } from '../support/stored-samples';

const SHORT_TIMES = '--critical-for 4s --warning-for 4s --keep-firing-for 0s --interval 1s';
const BUSY = 'alertname="KafkaHeadroomHandlersBusy"';

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) {
    await cleanUp();
  }
});

test('an incident is one unbroken page through a reload and the death of each runner, and a test is none', async () => {
  const broker = new ScriptedBroker();
  const page = await servePage(broker);
  const cluster = { metrics: { exporters: [page.url] }, limit: limitFile(), watch: QUICK_WATCH };
  const pair = await replicaPair({ staging: cluster, production: cluster });
  cleanUps.push(page.close, pair.close);
  const runners = [await pair.start(0), await pair.start(1)];
  const rulesFile = join(tempFolder(), 'rules.yaml');
  writeFileSync(rulesFile, (await runCli(['rules', ...SHORT_TIMES.split(' ')], { cwd: tempFolder() })).stdout);
  const job = scrapeJob(
    'kafka-headroom',
    runners.map(({ url }) => `${url}/metrics`),
  );
  const prometheus = await startPrometheus({
    scrape_configs: [{ ...job, honor_labels: true, scheme: 'https', tls_config: { ca_file: pair.caFile } }],
    rule_files: [rulesFile],
  });
  cleanUps.push(prometheus.stop);
  const count = async (query) => (await prometheus.query(query)).length;
  const finds = (query, expected) => eventually(async () => expect(await count(query)).toBe(expected));

  const { runs, close } = openStore(pair.dataDirs[0]);
  runs.create(newRun('4f2a', 'staging'));
  const heartbeat = setInterval(() => runs.heartbeat('4f2a'), 200);
  cleanUps.push(close, () => clearInterval(heartbeat));
  await finds('kafka_headroom_load_test_running == 1', 2);
  broker.set({ idle: 0.02 });
  await finds(`ALERTS{${BUSY}, alertstate="firing"}`, 1);

  const production = { ...cluster, thresholds: { handlerIdleRatio: 0.15 } };
  pair.paths.forEach((path) =>
    writeFileSync(path, stringify({ ...pair.config, clusters: { staging: cluster, production } })),
  );
  await finds('kafka_headroom_handler_idle_threshold_ratio == 0.15', 2);
  for (const victim of [0, 1]) {
    await runners[victim].stop('SIGKILL');
    await finds('up == 1', 1);
    await finds('ALERTS{alertname="KafkaHeadroomReplicasApart", alertstate="firing"}', 1);
    await sleep(6000);
    runners[victim] = await pair.start(victim);
    await finds('kafka_headroom_state{state="congested"} == 1', 4);
    await finds('kafka_headroom_conducting == 1', 1);
  }

  // Its value is the time at which the alert began, so a break would change it.
  expect(await prometheus.query(`changes(ALERTS_FOR_STATE{${BUSY}}[1h])`)).toMatchObject([
    { metric: { kafka_cluster: 'production' }, value: [expect.anything(), '0'] },
  ]);
  const fired = async (matcher) =>
    (await prometheus.query(`max_over_time(ALERTS{${matcher}, alertstate="firing"}[1h])`)).map(({ metric }) => metric);
  expect(await fired('severity="critical"')).toMatchObject([{ alertname: 'KafkaHeadroomHandlersBusy' }]);
  expect(await fired('kafka_cluster="staging"')).toEqual([]);
});
