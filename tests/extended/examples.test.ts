/** No systemd, kubelet or Strimzi operator runs here. Their neighbors do: systemd's checker, an API server and a broker. */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } from 'kafkajs';
import { parse } from 'yaml';
import { startLab } from '../../src/lab/lab';
import { CHART, helm } from '../support/chart/helm';
import { clusterDns, startPod } from '../support/chart/runner-pod';
import { CLI, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { IMAGE } from '../support/launchers/kubelet';
import { startKubernetes } from '../support/launchers/kubernetes';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { listOurs, withAdmin } from '../support/staging';

const EXAMPLES = join(__dirname, '../../examples');

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) {
    await cleanUp();
  }
});

test('systemd has no complaint about the unit, and rates its exposure under 2 of 10', () => {
  const unit = join(tempFolder(), 'kafka-headroom.service');
  const text = readFileSync(join(EXAMPLES, 'systemd/kafka-headroom.service'), 'utf8');
  writeFileSync(unit, text.replace('ExecStart=kafka-headroom', `ExecStart=${CLI}`));
  const analyze = (...args: string[]) => spawnSync('systemd-analyze', [...args, unit], { encoding: 'utf8' });

  expect(analyze('verify')).toMatchObject({ status: 0, stderr: '' });
  expect(analyze('security', '--offline=true', '--threshold=20').status).toBe(0);
});

test("the Strimzi values and the KafkaUser's ACLs carry a load from the chart's workers over mutual TLS", async () => {
  const platform = await startKubernetes();
  cleanUps.push(platform.stop);
  const lab = await startLab({ brokers: 1, combined: true, secured: true, authorizer: true });
  cleanUps.push(() => lab.stop());
  const labels = { namespace: 'kafka-staging', strimzi_io_cluster: 'staging', kubernetes_pod_name: 'staging-pool-0' };
  const prometheus = await startPrometheus({ scrape_configs: [scrapeJob('strimzi', lab.exporters, labels)] });
  cleanUps.push(prometheus.stop);

  const user = parse(readFileSync(join(EXAMPLES, 'strimzi/kafka-user.yaml'), 'utf8'));
  const acl = user.spec.authorization.acls.flatMap(({ resource, operations }) =>
    operations.map((operation) => ({
      ...{ principal: `User:${lab.secured.user}`, host: '*', permissionType: AclPermissionTypes.ALLOW },
      resourceType: AclResourceTypes[resource.type.toUpperCase()],
      resourceName: resource.name ?? 'kafka-cluster',
      resourcePatternType: ResourcePatternTypes[resource.patternType === 'prefix' ? 'PREFIXED' : 'LITERAL'],
      operation: AclOperationTypes[operation.replace(/\B[A-Z]/, '_$&').toUpperCase()],
    })),
  );
  await withAdmin(lab, (admin) => admin.createAcls({ acl }));
  const credential = (name: string) => readFileSync(join(dirname(lab.secured.caFile), name), 'utf8');
  const { plane } = platform;
  const namespace = 'kafka-staging';
  await plane.call('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  const secrets = {
    'staging-cluster-ca-cert': { 'ca.crt': credential('ca.crt') },
    [user.metadata.name]: { 'user.crt': credential('client.crt'), 'user.key': credential('client.key') },
  };
  for (const [name, stringData] of Object.entries(secrets)) {
    await plane.call('POST', `/api/v1/namespaces/${namespace}/secrets`, { metadata: { name }, stringData });
  }
  const metrics = { prometheus: { url: prometheus.url } };
  const env = Object.entries(clusterDns(namespace)).map(([name, value]) => ({ name, value }));
  const staging = {
    ...{ bootstrap: lab.secured.clients.mTLS.bootstrap, expectedBrokers: 1, allowLoadTests: lab.clusterId, metrics },
    workers: { listen: '0.0.0.0:0', kubernetes: { container: { env } } },
  };
  const [repository, tag] = IMAGE.split(':');
  await helm(
    ['install', 'kafka-headroom', CHART, '--namespace', namespace, '--values', join(EXAMPLES, 'strimzi/values.yaml')],
    {
      kubeconfig: plane.adminKubeconfig,
      values: {
        image: { repository, tag },
        launcher: { enabled: true, namespace: 'load' },
        config: { clusters: { staging, production: { metrics } } },
      },
    },
  );
  const pod = await startPod(plane, namespace, 'kafka-headroom-0');
  cleanUps.push(pod.stop);
  await eventually(async () => expect(await prometheus.query('sum_over_time(up[1m]) > 5')).toHaveLength(1));

  const { exitCode, stderr, json } = await pod.exec('load staging --rate 1MB/s --duration 15s');
  expect([exitCode, json.verdict, stderr]).toEqual([0, 'safe', expect.any(String)]);
  expect((await pod.exec('runs show staging')).json.request).toMatchObject({ launcher: 'kubernetes', workers: 2 });
  await eventually(async () => expect([await listOurs(lab), await platform.leftovers()]).toEqual([[], []]));
}, 1_200_000);
