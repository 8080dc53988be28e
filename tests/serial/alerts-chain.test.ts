import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startLab } from '../../src/lab/lab';
import { createGenerator } from '../../src/runner/testing/fleet/generator';
import { startAlertmanager } from '../support/alerts/alertmanager';
import { PROVISIONING } from '../support/alerts/promtool';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { loadSpec } from '../support/load';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { startServe } from '../support/serve';
import { withAdmin } from '../support/staging';
import { point } from '../support/stored-samples';

const CLUSTER = 'orders & "billing"';
const LIMIT_BYTES_PER_SECOND = 1e6;
const SHORT_TIMES = '--critical-for 4s --warning-for 2s --keep-firing-for 2s --interval 1s';

const stops: Array<() => Promise<unknown>> = [];

function running<T extends { stop(): Promise<unknown> }>(part: T): T {
  stops.unshift(() => part.stop());
  return part;
}

afterAll(async () => {
  for (const stop of stops) {
    await stop();
  }
});

test('traffic on a real broker passes the line and the limit, reaches a webhook, and resolves', async () => {
  const folder = tempFolder();
  const [rulesFile, targetsFile, limitFile] = ['rules.yaml', 'runner.json', 'limit.json'].map((name) =>
    join(folder, name),
  );
  writeFileSync(rulesFile, (await runCli(['rules', ...SHORT_TIMES.split(' ')], { cwd: folder })).stdout);
  const points = [100, 10_000].map((bytes) => point(bytes, LIMIT_BYTES_PER_SECOND / bytes));
  writeFileSync(limitFile, JSON.stringify({ formatVersion: 1, brokerCount: 1, points }));
  const alertmanager = running(await startAlertmanager());
  const lab = running(await startLab({ brokers: 1 }));
  await withAdmin(lab, (admin) => admin.createTopics({ topics: [{ topic: 'load', numPartitions: 2 }] }));

  // The shipped job, at a site that puts a cluster label of its own on every target.
  const [shippedJob] = parse(readFileSync(join(PROVISIONING, 'prometheus/scrape-job.yaml'), 'utf8')).scrape_configs;
  const discovery = { static_configs: [], file_sd_configs: [{ files: [targetsFile], refresh_interval: '1s' }] };
  const prometheus = running(
    await startPrometheus({
      scrape_configs: [
        { ...scrapeJob('kafka', lab.exporters), scrape_interval: '2s' },
        { ...shippedJob, ...discovery, scrape_interval: '1s' },
      ],
      rule_files: [rulesFile],
      alerting: { alertmanagers: [{ static_configs: [{ targets: [alertmanager.address] }] }] },
    }),
  );
  const cluster = {
    metrics: { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } },
    limit: { file: limitFile },
    labels: { team: 'payments' },
    watch: { interval: '2s', window: '10s' },
    // On a busy machine the one handler thread waits for a core, which is not this test's subject.
    thresholds: { handlerIdleRatio: 0.01, handlerIdleWarningRatio: 0.01 },
  };
  const links = { grafanaUrl: 'https://grafana.example/', runbookUrl: 'https://wiki.example/kafka' };
  const runner = running(await startServe(writeConfig({ ...links, clusters: { [CLUSTER]: cluster } })));
  writeFileSync(targetsFile, JSON.stringify([{ targets: [new URL(runner.url).host], labels: { cluster: 'site' } }]));
  await eventually(async () => expect(await prometheus.query('kafka_headroom_state{state="ok"} == 1')).toHaveLength(1));

  const generator = createGenerator({ workers: 1, workerEntry: join(__dirname, '../../dist/runner/worker.js') });
  stops.unshift(() => generator.close());
  const twiceTheLimit = { producers: 4, producerMessagesPerSecond: (2 * LIMIT_BYTES_PER_SECOND) / 1000 / 4 };
  const load = await generator.start(loadSpec(lab.bootstrap, { ...twiceTheLimit, maxSeconds: 90 }));
  await eventually(() => expect(alertmanager.received('pager')).not.toEqual([]));
  await load.stop();

  const [page] = alertmanager.received('pager');
  const broker = new URL(lab.exporters[0]).host;
  expect(page.alerts).toHaveLength(1);
  expect(page.alerts[0].labels).toEqual({
    alertname: 'KafkaHeadroomNearLimit',
    severity: 'critical',
    kafka_cluster: CLUSTER,
    cluster: 'site',
    team: 'payments',
  });
  expect(page.alerts[0].annotations).toMatchObject({
    summary: expect.stringMatching(
      `^${CLUSTER}: ${broker} is using [\\d.]+% of its limit on incoming traffic \\(threshold: 95%\\)`,
    ),
    broker,
    dashboard_url: 'https://grafana.example/a/headroom-kafka-app?cluster=orders%20%26%20%22billing%22',
    runbook_url: 'https://wiki.example/kafka#kafkaheadroomnearlimit',
  });
  expect(
    await prometheus.query('last_over_time(ALERTS{alertname="KafkaHeadroomOverLine", alertstate="firing"}[2m])'),
  ).toHaveLength(1);

  await eventually(() => {
    const notices = alertmanager.received('pager').flatMap(({ alerts }) => alerts);
    const statuses = notices.filter(({ labels }) => labels.alertname === 'KafkaHeadroomNearLimit');
    expect(statuses.at(-1).status).toBe('resolved');
  });
  expect(new Set(alertmanager.received('pager').map(({ groupKey }) => groupKey)).size).toBe(1);
  const rules = await (await fetch(`${prometheus.url}/api/v1/rules`)).json();
  expect(rules.data.groups[0].rules.filter(({ health }) => health !== 'ok')).toEqual([]);
});
