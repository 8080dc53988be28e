/** The real Helm and API server. There is no kubelet, network plugin or operator: a stand-in runs the pods' commands. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { version } from '../../package.json';
import { loadConfig } from '../../src/runner/config/load';
import { asGrafanaUser } from '../support/api';
import { CHART, helm, HELM_VERSIONS, render } from '../support/chart/helm';
import { startPod } from '../support/chart/runner-pod';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { startControlPlane } from '../support/launchers/control-plane';
import { startPrometheus } from '../support/prometheus';

jest.setTimeout(900_000);

const PROVISIONING = join(__dirname, '../../provisioning');
const RULES = parse(readFileSync(join(PROVISIONING, 'prometheus/rules.yaml'), 'utf8'));
const cluster = (more = {}) => ({ metrics: { exporters: ['http://127.0.0.1:9/metrics'] }, ...more });
const OFFERED = { bootstrap: ['127.0.0.1:9'], allowLoadTests: 'an-id' };
const EVERYTHING = {
  replicas: 2,
  image: { pullSecrets: [{ name: 'registry' }] },
  config: {
    api: { requestsPerSecond: 1_000_000 },
    clusters: { on: cluster({ labels: { paged: 'yes' } }), staging: cluster({ ...OFFERED, workers: { count: 3 } }) },
  },
  files: { 'notes.txt': '  {{ stays }}\n' },
  launcher: { enabled: true, namespace: 'default' },
  serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
  prometheusRule: { enabled: true },
  dashboards: { annotations: { grafana_folder: 'Kafka' } },
  networkPolicy: { egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] },
  serviceAccount: { annotations: { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::123456789012:role/headroom' } },
  ...{ nodeSelector: { pool: 'tools' }, tolerations: [{ operator: 'Exists' }], podLabels: { team: '7' } },
  ...{ env: [{ name: 'TEAM', value: 'a' }], podAnnotations: { note: 'true' } },
};

const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);
const configText = (objects) =>
  ofKind(objects, 'ConfigMap').flatMap(({ data }) => data['kafka-headroom.yaml'] ?? [])[0];
const configOf = (objects) => loadConfig(writeConfig(configText(objects)), { POD_NAME: 'kafka-headroom-0' });

describe('rendered without a cluster', () => {
  test.each(HELM_VERSIONS)('Helm %s finds no fault, by default or with everything on', async (helmVersion) => {
    for (const values of [{}, EVERYTHING]) {
      expect(await helm(['lint', '--strict', CHART], { values, version: helmVersion })).toContain('0 chart(s) failed');
    }
  });

  test('it is the same each time, and holds no secret', async () => {
    const [first, second] = [await render('kafka', EVERYTHING), await render('kafka', EVERYTHING)];
    expect(first).toEqual(second);
    expect(ofKind(first, 'Secret').map(({ data, stringData }) => data ?? stringData)).toEqual([undefined, undefined]);
  });

  test.each([
    ['the defaults', {}],
    ['everything', EVERYTHING],
    ['no TLS', { ...EVERYTHING, tls: { enabled: false } }],
    ['a public certificate', { ...EVERYTHING, tls: { existingSecret: 'own', caKey: '', serverName: 'a.example.com' } }],
  ])('the runner takes the config of %s', async (_, values) => {
    const file = writeConfig(configText(await render('kafka', values)));
    expect(await runCli(['validate', '--config', file])).toMatchObject({ exitCode: 0 });
  });

  test('by default it has TLS, offers no cluster, and gives the runner no right in Kubernetes', async () => {
    const objects = await render('kafka', {});
    const { api, clusters } = configOf(objects);
    expect(api.tls).toBeDefined();
    expect([...clusters.values()].map(({ allowLoadTests }) => allowLoadTests)).toEqual([undefined]);
    const { containers, automountServiceAccountToken } = ofKind(objects, 'StatefulSet')[0].spec.template.spec;
    expect(automountServiceAccountToken).toBe(false);
    expect(containers[0].volumeMounts.map(({ name }) => name)).not.toContain('account');
    expect(containers[0].image).toBe(`kafka-headroom:${version}`);
  });

  test("the user's values arrive as they were, and the launcher is added only where load is offered", async () => {
    const objects = await render('kafka', EVERYTHING);
    const { api, clusters } = configOf(objects);
    expect(api.requestsPerSecond).toBe(1_000_000);
    expect(clusters.get('on')).toMatchObject({ labels: { paged: 'yes' }, workers: { launcher: 'local' } });
    expect(clusters.get('staging').workers).toMatchObject({
      ...{ launcher: 'kubernetes', count: 3 },
      kubernetes: { namespace: 'default', pod: { imagePullSecrets: [{ name: 'registry' }] } },
    });
    expect(ofKind(objects, 'ConfigMap').flatMap(({ data }) => data['notes.txt'] ?? [])).toEqual(['  {{ stays }}\n']);
  });

  test('its rules and dashboards are those of provisioning/, and fit in the annotation of "kubectl apply"', async () => {
    const objects = await render('kafka', EVERYTHING);
    expect(ofKind(objects, 'PrometheusRule')[0].spec).toEqual(RULES);
    const { data } = objects.find(({ metadata }) => metadata.labels.grafana_dashboard === '1');
    const shipped = (name) => [`kafka-headroom-${name}`, readFileSync(join(PROVISIONING, 'dashboards', name), 'utf8')];
    expect(data).toEqual(Object.fromEntries(readdirSync(join(PROVISIONING, 'dashboards')).map(shipped)));
    expect(Math.max(...objects.map((object) => JSON.stringify(object).length))).toBeLessThan(250_000);
  });

  test("with a token and cert-manager's certificate, nothing is left to set up", async () => {
    const issuerRef = { kind: 'ClusterIssuer', name: 'internal' };
    const objects = await render('kafka', { api: { existingSecret: 'own' }, tls: { certManager: { issuerRef } } });
    const { initContainers, volumes } = ofKind(objects, 'StatefulSet')[0].spec.template.spec;
    const [{ spec }] = ofKind(objects, 'Certificate');
    expect([initContainers, ofKind(objects, 'Secret'), ofKind(objects, 'Role')]).toEqual([undefined, [], []]);
    expect(spec).toMatchObject({ issuerRef, dnsNames: expect.arrayContaining(['kafka-headroom.kafka.svc']) });
    expect(volumes.flatMap(({ secret }) => secret?.secretName ?? [])).toEqual(['own', spec.secretName]);
  });

  test.each([
    [{ replicas: 3 }, /replicas/],
    [{ replicaCount: 2 }, /replicaCount/],
    [{ tls: { enable: false } }, /enable/],
    [{ serviceMonitor: { interval: '5m' } }, /interval/],
    [{ files: { 'kafka-headroom.yaml': '' } }, /kafka-headroom.yaml/],
    [{ config: { clusters: { a: {} } } }, /metrics/],
    [{ config: { dataDir: '/tmp' } }, /config.dataDir/],
    [{ config: { api: { token: 'a' } } }, /api.existingSecret/],
    [{ launcher: { enabled: true } }, /launcher.namespace/],
    [{ replicas: 2, persistence: { existingClaim: 'a' } }, /one replica/],
    [{ tls: { existingSecret: 'a', certManager: { issuerRef: { name: 'b' } } } }, /not both/],
    [{ tls: { serverName: 'a.example.com' } }, /tls.serverName/],
    [{ prometheusRule: { enabled: true, rules: 'a: 1' } }, /no groups/],
  ])('%j is refused', (values, message) => expect(render('kafka', values)).rejects.toThrow(message));
});

describe('on an API server', () => {
  const cleanUps = [];
  let plane;

  /** A namespace that admits only restricted pods, and Helm for a release in it. */
  async function releaseIn(namespace, helmVersion?) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await plane.call('POST', '/api/v1/namespaces', { metadata: { name: namespace, labels } });
    const options = { version: helmVersion, kubeconfig: plane.adminKubeconfig };
    const read = (group, path) => plane.call('GET', `/${group}/namespaces/${namespace}/${path}`);
    return {
      read,
      apply: (values) =>
        helm(['upgrade', '--install', 'kafka-headroom', CHART, '--namespace', namespace], { ...options, values }),
      uninstall: () => helm(['uninstall', 'kafka-headroom', '--namespace', namespace], options),
      async secrets() {
        const [api, tls] = await Promise.all(
          ['api', 'tls'].map((one) => read('api/v1', `secrets/kafka-headroom-${one}`)),
        );
        return { token: atob(api.data.token), ca: atob(tls.data['ca.crt']), key: atob(tls.data['tls.key']) };
      },
      async startPod(ordinal) {
        const pod = await startPod(plane, namespace, `kafka-headroom-${ordinal}`);
        cleanUps.push(pod.stop);
        return pod;
      },
    };
  }

  const clustersOf = async (pod, namespace, { ca, token }) => {
    const headers = asGrafanaUser(token, 'Viewer');
    const { body } = await pod.get('/api/v1/clusters', { ca, servername: `kafka-headroom.${namespace}.svc`, headers });
    return JSON.parse(body)
      .clusters.map(({ name }) => name)
      .sort();
  };

  beforeAll(async () => {
    plane = await startControlPlane();
    // Only the kinds: the operator's own schemas are not at hand.
    for (const kind of ['ServiceMonitor', 'PrometheusRule']) {
      const [plural, group] = [`${kind.toLowerCase()}s`, 'monitoring.coreos.com'];
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      await plane.call('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
        metadata: { name: `${plural}.${group}` },
        spec: {
          group,
          scope: 'Namespaced',
          names: { kind, plural },
          versions: [{ name: 'v1', served: true, storage: true, schema }],
        },
      });
      await eventually(() => plane.call('GET', `/apis/${group}/v1/${plural}`));
    }
  });
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
  afterAll(() => plane?.stop());

  test.each(HELM_VERSIONS)(
    'an upgrade by Helm %s reaches the running pod, and keeps its token and certificate',
    async (helmVersion) => {
      const namespace = `helm-${helmVersion[0]}`;
      const release = await releaseIn(namespace, helmVersion);
      const template = async () => (await release.read('apis/apps/v1', 'statefulsets/kafka-headroom')).spec.template;
      expect(await release.apply({ config: { clusters: { a: cluster() } } })).not.toContain('nothing will alert');
      const pod = await release.startPod(0);
      const [secrets, before] = [await release.secrets(), await template()];
      expect(await clustersOf(pod, namespace, secrets)).toEqual(['a']);
      expect((await pod.get('/api/v1/clusters')).body).toContain('bad-token');
      expect((await pod.get(pod.spec.containers[0].livenessProbe.httpGet.path)).status).toBe(200);

      await release.apply({ config: { clusters: { a: cluster(), b: cluster() } } });
      await eventually(async () => expect(await clustersOf(pod, namespace, secrets)).toEqual(['a', 'b']));
      expect([await release.secrets(), await template()]).toEqual([secrets, before]);
      expect([secrets.token, secrets.key.split('\n')[1]].filter((one) => pod.output().includes(one))).toEqual([]);

      await pod.stop();
      expect(pod.serve.ending).toBe('exit code 0');
      await release.apply(EVERYTHING);
      expect(await release.secrets()).toEqual(secrets);
      await release.uninstall();
      expect((await release.read('api/v1', 'secrets')).items).toEqual([]);
    },
  );

  test("one cluster's Secret that is missing holds up no pod, and is taken up when it comes", async () => {
    const release = await releaseIn('waiting');
    const metrics = { ...cluster().metrics, exporterAccess: { bearerTokenFile: '/secrets/late/token' } };
    await release.apply({ secrets: ['late'], config: { clusters: { a: cluster(), b: { metrics } } } });
    const pod = await release.startPod(0);
    const headers = asGrafanaUser((await release.secrets()).token, 'Viewer');
    const findings = async () => (await pod.get('/api/v1/findings', { headers })).body;
    await eventually(async () => expect(await findings()).toContain('bearerTokenFile'));
    const secret = { metadata: { name: 'late' }, stringData: { token: 'a-token' } };
    await plane.call('POST', '/api/v1/namespaces/waiting/secrets', secret);
    await eventually(async () => expect(await findings()).not.toContain('bearerTokenFile'));
  });

  test('applied again and again without Helm, as by Argo CD, it keeps its secrets', async () => {
    const release = await releaseIn('gitops');
    const sync = async (values) => {
      for (const object of await render('gitops', values)) {
        await plane.apply(object);
      }
    };
    await sync(EVERYTHING);
    await (await release.startPod(0)).stop();
    const secrets = await release.secrets();
    await sync({ ...EVERYTHING, config: { clusters: { c: cluster() } } });
    expect(await clustersOf(await release.startPod(0), 'gitops', secrets)).toEqual(['c']);
    expect(await release.secrets()).toEqual(secrets);
  });

  test('two replicas that start together share their secrets and find each other, and Prometheus scrapes both', async () => {
    const release = await releaseIn('pair');
    await release.apply(EVERYTHING);
    const pods = await Promise.all([0, 1].map(release.startPod));
    const secrets = await release.secrets();
    for (const pod of pods) {
      expect(await clustersOf(pod, 'pair', secrets)).toEqual(['on', 'staging']);
    }

    const monitoring = (kind) => release.read('apis/monitoring.coreos.com/v1', `${kind}/kafka-headroom`);
    const { selector, endpoints } = (await monitoring('servicemonitors')).spec;
    const labels = Object.entries(selector.matchLabels).map((pair) => pair.join('='));
    const { items: services } = await release.read('api/v1', `services?labelSelector=${labels}`);
    const [{ scheme, path, port, honorLabels, tlsConfig }] = endpoints;
    expect(services.map(({ spec }) => spec.ports)).toMatchObject([[{ name: port }]]);
    const { name, key } = tlsConfig.ca.secret;
    const [caFile, rulesFile] = [join(tempFolder(), 'ca.crt'), join(tempFolder(), 'rules.yaml')];
    writeFileSync(caFile, atob((await release.read('api/v1', `secrets/${name}`)).data[key]));
    writeFileSync(rulesFile, stringify((await monitoring('prometheusrules')).spec));
    const job = {
      ...{ job_name: 'kafka-headroom', scheme, metrics_path: path, honor_labels: honorLabels },
      tls_config: { ca_file: caFile, server_name: tlsConfig.serverName },
      static_configs: [{ targets: pods.map((pod) => `${pod.address}:${pod.port}`) }],
    };
    const prometheus = await startPrometheus({ scrape_configs: [job], rule_files: [rulesFile] });
    cleanUps.push(prometheus.stop);
    await eventually(async () =>
      expect(await prometheus.query('kafka_headroom_cluster_info{kafka_cluster="on"}')).toHaveLength(2),
    );
    await eventually(async () => {
      expect(await prometheus.query('kafka_headroom_replicas_missing == 0')).toHaveLength(2);
      expect(await prometheus.query('kafka_headroom_conducting == 1')).toHaveLength(1);
    });
  });

  test("the runner's account may touch only the chart's two Secrets, and start Jobs only where the workers go", async () => {
    await (await releaseIn('rights')).apply(EVERYTHING);
    const may = async (line) => {
      const [verb, resource, namespace, name] = line.split(' ');
      const resourceAttributes = { verb, resource, namespace, name, group: resource === 'jobs' ? 'batch' : '' };
      const spec = { user: 'system:serviceaccount:rights:kafka-headroom', resourceAttributes };
      return (await plane.call('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status.allowed;
    };
    const allowed = ['patch secrets rights kafka-headroom-tls', 'create jobs default', 'create secrets default'];
    const denied = [
      'get secrets rights other',
      'list secrets rights',
      'create secrets rights',
      'create jobs rights',
      'get secrets default a',
    ];
    await eventually(async () => expect(await Promise.all(allowed.map(may))).not.toContain(false));
    expect(await Promise.all(denied.map(may))).not.toContain(true);
  });
});
