import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { ALERTS } from '../../src/core/alerts/catalog';
import { runbookAnchor } from '../../src/core/alerts/definition';
import { provisioningFiles } from '../../src/core/alerts/files';
import { startAlertmanager } from '../support/alerts/alertmanager';
import { at, begin, beginIncident, HOT, HOT_ONCE } from '../support/alerts/beginnings';
import { promtool, PROVISIONING, writeYaml } from '../support/alerts/promtool';
import { RULE_FILES } from '../support/alerts/story';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';

const shipped = (name) => readFileSync(join(PROVISIONING, name), 'utf8').replaceAll('\r\n', '\n');
const rules = (line = '', cwd = tempFolder()) => runCli(['rules', ...line.split(' ').filter(Boolean)], { cwd });

describe('the shipped files', () => {
  test.each(Object.entries(provisioningFiles()))('%s is what "npm run provisioning" writes', (name, text) => {
    expect(shipped(name)).toBe(text);
  });

  test('Prometheus and Alertmanager accept theirs', () => {
    const file = (name) => join(PROVISIONING, name);
    const checked = promtool('check', 'rules', '--lint-fatal', file('prometheus/rules.yaml'));
    expect(checked).toContain(`${ALERTS.length} rules found`);
    expect(promtool('check', 'config', file('prometheus/scrape-job.yaml'))).toContain('SUCCESS');
    expect(String(execFileSync('amtool', ['check-config', file('alertmanager/alertmanager.yaml')]))).toContain(
      'SUCCESS',
    );
  });

  test("Grafana's rules keep the constraints that would stop it from starting", () => {
    const [group] = parse(shipped('alerting/kafka-headroom.yaml')).groups;
    expect(group.interval).toMatch(/^\d+0s$/);
    expect(new Set(group.rules.map(({ uid }) => uid)).size).toBe(ALERTS.length);
    for (const { uid, title, labels, condition, data, annotations, ...rule } of group.rules) {
      expect(uid).toMatch(/^[\w-]{1,40}$/);
      expect(rule.for).toMatch(/^\d+[smh]$/);
      // Grafana would read these as environment variables.
      expect(JSON.stringify([title, labels])).not.toContain('$');
      const text = JSON.stringify(annotations);
      const used = [...text.matchAll(/\$values\.(\w+)/g)].map(([, id]) => id);
      expect(data.map(({ refId }) => refId)).toEqual(expect.arrayContaining([condition, ...used]));
      // Its templates cannot query, and no word may be left unfilled.
      expect(text).not.toMatch(/\bquery |\{\w+\}|undefined/);
    }
  });

  test("Grafana's rules page on a hot broker, and go on paging when its metrics vanish", () => {
    const { cluster, story } = beginIncident(RULE_FILES.Grafana());
    story.says(
      'NearLimit',
      'production: kafka-2 is using 110% of its limit on incoming traffic (threshold: 95%).',
      'kafka-2',
      'boundary',
    );
    cluster.silent.add(2);
    story.pass(2).firing(...HOT, 'NearLimit', 'MetricsLost');
    expect(story.pass(8).end({ ...HOT_ONCE, NearLimit: 1, MetricsLost: 1, MetricsMissing: 1 })).toContain('SUCCESS');
  });

  test('the runbook has a section for each alert, and for no other', () => {
    const runbook = readFileSync(join(PROVISIONING, '../docs/alerts.md'), 'utf8');
    const anchors = [...runbook.matchAll(/^### (KafkaHeadroom\w+)\r?$/gm)].map(([, name]) => name.toLowerCase());
    expect(anchors).toEqual(ALERTS.map(runbookAnchor));
  });
});

describe('kafka-headroom rules', () => {
  test.each([
    ['', 'prometheus/rules.yaml'],
    ['--format grafana', 'alerting/kafka-headroom.yaml'],
  ])('"%s" needs no config, and prints %s', async (line, name) => {
    const { stdout, exitCode } = await rules(line);
    expect(parse(stdout)).toEqual(parse(shipped(name)));
    expect(exitCode).toBe(0);
  });

  test('other hold times move the alerts', async () => {
    const { json } = await rules('--json --critical-for 10m --warning-for 1m --missing-for 4m --keep-firing-for 0s');
    expect(JSON.stringify(json)).not.toContain('keep_firing_for');
    const { cluster, story } = begin(writeYaml(json));
    cluster.brokers[0].set(at(1.1));
    story.pass(10).firing(...HOT);
    story.pass(2).firing(...HOT, 'NearLimit');
    cluster.setAll(at(0.5));
    story.pass(17).firing();
    cluster.silent.add(0);
    story
      .pass(3)
      .firing('MetricsMissing')
      .pass(2)
      .end({ ...HOT_ONCE, NearLimit: 1, MetricsMissing: 1, MetricsLost: 1 });
  });

  test.each(['0s', '12h'])('hold times of %s give rules that load', async (time) => {
    const flags = ['critical', 'warning', 'degraded', 'missing'].map((hold) => `--${hold}-for ${time}`);
    const { json } = await rules(`--json ${flags.join(' ')}`);
    expect(promtool('check', 'rules', writeYaml(json))).toContain('SUCCESS');
  });

  test('a PrometheusRule takes a namespace and labels, and Grafana a data source', async () => {
    const resource = await rules('--format prometheus-rule --namespace on --label release=1 --label a.io/role=yes');
    expect(parse(resource.stdout, { version: '1.1' })).toMatchObject({
      kind: 'PrometheusRule',
      metadata: { namespace: 'on', labels: { release: '1', 'a.io/role': 'yes' } },
      spec: parse(shipped('prometheus/rules.yaml')),
    });
    const { json } = await rules('--format grafana --datasource-uid mimir --json');
    const uids = json.groups[0].rules.flatMap(({ data }) => data.map(({ datasourceUid }) => datasourceUid));
    expect(new Set(uids)).toEqual(new Set(['mimir', '__expr__']));
  });

  test("the config's links stand in until a runner is scraped, and stay text", async () => {
    const config = writeConfig({
      grafanaUrl: 'https://grafana.example/?orgId=1',
      runbookUrl: 'https://wiki.example/page?title={{.}}`\\',
      clusters: { production: { metrics: { exporters: ['http://127.0.0.1:9404/metrics'] } } },
    });
    const { summary, meaning, advice, name } = ALERTS.find(({ condition }) => condition.kind === 'no-runner');
    const exp_annotations = {
      summary,
      description: `${meaning} ${advice}`,
      dashboard_url: 'https://grafana.example/a/headroom-kafka-app',
      runbook_url: 'https://wiki.example/page?title={{.}}`\\#kafkaheadroomnorunner',
    };
    const exp_alerts = [{ exp_labels: { severity: 'warning' }, exp_annotations }];
    const rule_files = [writeYaml((await rules('--json', dirname(config))).json)];
    const tests = [{ interval: '1m', alert_rule_test: [{ eval_time: '6m', alertname: name, exp_alerts }] }];
    expect(promtool('test', 'rules', writeYaml({ rule_files, tests }))).toContain('SUCCESS');
  });

  test.each([
    ['--critical-for 5', /not a duration/],
    ['--warning-for 500ms', /whole seconds/],
    ['--missing-for 2d', /0s to 12h/],
    ['--interval 0s', /1s to 12h/],
    ['--format helm', /prometheus, grafana, prometheus-rule/],
    ['--format grafana --interval 15s', /multiple of 10s/],
    ['--format grafana --datasource-uid $UID', /A uid is/],
    ['--namespace monitoring', /need --format prometheus-rule/],
    ['--format prometheus-rule --label release', /name=value/],
    ['--config absent.yaml', /Cannot read the config file/],
  ])('%s is refused', async (line, message) => {
    expect(await rules(line)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('the Alertmanager example', () => {
  let alertmanager;
  beforeEach(async () => (alertmanager = await startAlertmanager()));
  afterEach(() => alertmanager.stop());

  const alert = (name, cluster = 'production') => {
    const { severity, name: alertname } = ALERTS.find((definition) => definition.name === `KafkaHeadroom${name}`);
    return { labels: { alertname, severity, kafka_cluster: cluster } };
  };
  const pages = () =>
    alertmanager
      .received('pager')
      .map(
        ({ status, alerts }) =>
          `${status} ${alerts.map(({ labels }) => `${labels.kafka_cluster}/${labels.alertname}`)}`,
      )
      .map((line) => line.replaceAll('KafkaHeadroom', ''));

  test('an overload pages once as it grows, and does not resolve while its metrics are lost', async () => {
    await alertmanager.post([alert('NearLimit')]);
    await eventually(() => expect(pages()).toEqual(['firing production/NearLimit']));
    const later = ['SlowProduce', 'HandlersBusy', 'ReplicasBehind', 'OverLine', 'HandlersStrained'];
    await alertmanager.post([...later, 'MetricsLost'].map((name) => alert(name)));
    // Two pages of other clusters, one after the other, show that the first group has had its turn.
    for (const cluster of ['second', 'third']) {
      await alertmanager.post([alert('HandlersBusy', cluster)]);
      await eventually(() => expect(pages()).toContain(`firing ${cluster}/HandlersBusy`));
    }
    expect(pages()).toHaveLength(3);
    expect(alertmanager.received('tickets')).toEqual([]);

    await alertmanager.post([...later, 'NearLimit'].map((name) => ({ ...alert(name), endsAt: new Date() })));
    await eventually(() => expect(pages().at(-1)).toContain('production/MetricsLost'));
    expect(pages().filter((page) => page.startsWith('resolved'))).toEqual([]);
  });

  test('failing writes are told even during another page, in the same group', async () => {
    await alertmanager.post([alert('NearLimit')]);
    await eventually(() => expect(pages()).toHaveLength(1));
    await alertmanager.post([alert('UnderMinIsr')]);
    await eventually(() => expect(pages().at(-1)).toContain('UnderMinIsr'));
    expect(new Set(alertmanager.received('pager').map(({ groupKey }) => groupKey)).size).toBe(1);
  });

  test('a lost runner pages once for all its clusters', async () => {
    await alertmanager.post(['a', 'b', 'c'].map((cluster) => alert('RunnerLost', cluster)));
    await eventually(() => expect(pages()).toEqual(['firing a/RunnerLost,b/RunnerLost,c/RunnerLost']));
  });
});
