import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { LOOPBACK, portPicker } from '../../../src/lab/ports';
import { makeCertificate } from '../certificate';
import { fromCondaForge } from '../conda';
import { eventually } from '../eventually';
import { Servers } from './servers';

const VERSION = '1.34.3';

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

/** etcd, the API server with RBAC, the controller manager and the scheduler, on loopback. There is no kubelet. */
export async function startControlPlane() {
  const bin = join(await fromCondaForge(`kubernetes-${VERSION}`, [`kubernetes-server=${VERSION}`, 'etcd']), 'bin');
  const folder = mkdtempSync(join(tmpdir(), 'kafka-headroom-kubernetes-'));
  const [servers, pickPort] = [new Servers(), portPicker()];
  const [etcd, peer] = [`http://${LOOPBACK}:${await pickPort()}`, `http://${LOOPBACK}:${await pickPort()}`];
  const port = await pickPort();
  const server = `https://${LOOPBACK}:${port}`;
  const { certFile, keyFile, cert } = makeCertificate(folder);
  const adminToken = randomUUID();
  const file = (name: string, text: string) => (
    writeFileSync(join(folder, name), text, { mode: 0o600 }),
    join(folder, name)
  );
  const start = (program: string, flags: Record<string, string | number | boolean>) =>
    servers.start(
      join(bin, program),
      Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    );

  const kubeconfig = (token: string, namespace = 'default') =>
    file(
      `kubeconfig-${randomUUID()}`,
      JSON.stringify({
        ...{ apiVersion: 'v1', kind: 'Config', 'current-context': 'lab' },
        clusters: [{ name: 'lab', cluster: { server, 'certificate-authority': certFile } }],
        users: [{ name: 'lab', user: { token } }],
        contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab', namespace } }],
      }),
    );
  /** As an administrator. By default, a PATCH is a merge patch. */
  const call = (method: string, path: string, body?: object, patchType = 'merge-patch+json') =>
    new Promise<ReturnType<typeof JSON.parse>>((resolve, reject) => {
      const type = method === 'PATCH' ? `application/${patchType}` : 'application/json';
      const headers = { authorization: `Bearer ${adminToken}`, 'content-type': type };
      request(server + path, { method, headers, ca: cert }, async (response) => {
        const reply = await json(response).catch(() => null);
        return response.statusCode! < 300 ? resolve(reply) : reject(new Error(`${path}: ${JSON.stringify(reply)}`));
      })
        .on('error', reject)
        .end(JSON.stringify(body));
    });

  start('etcd', {
    ...{ 'data-dir': join(folder, 'etcd'), 'listen-client-urls': etcd, 'advertise-client-urls': etcd },
    ...{ 'listen-peer-urls': peer, 'initial-advertise-peer-urls': peer, 'initial-cluster': `default=${peer}` },
  });
  start('kube-apiserver', {
    ...{ 'etcd-servers': etcd, 'bind-address': LOOPBACK, 'advertise-address': LOOPBACK, 'secure-port': port },
    ...{ 'tls-cert-file': certFile, 'tls-private-key-file': keyFile, 'endpoint-reconciler-type': 'none' },
    'token-auth-file': file('tokens.csv', `${adminToken},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': server,
    'service-account-key-file': keyFile,
    'service-account-signing-key-file': keyFile,
    'service-cluster-ip-range': '10.255.0.0/24',
    // Nothing here would lift the taint that this gives each new node.
    'disable-admission-plugins': 'TaintNodesByCondition',
    // The strictest reading of who may set an owner.
    'enable-admission-plugins': 'OwnerReferencesPermissionEnforcement',
  });
  await eventually(() => call('GET', '/readyz'));
  const client = { kubeconfig: kubeconfig(adminToken), 'leader-elect': false, 'secure-port': 0 };
  start('kube-controller-manager', {
    ...client,
    controllers: 'job,statefulset,garbagecollector,serviceaccount,root-ca-cert-publisher,ttl-after-finished',
    'root-ca-file': certFile,
  });
  start('kube-scheduler', client);

  return {
    server,
    call,
    kubeconfig,
    adminKubeconfig: client.kubeconfig,
    /** As "kubectl apply --server-side", which refuses an unknown field. */
    apply(object: { apiVersion: string; kind: string; metadata: { name: string; namespace: string } }) {
      const { apiVersion, kind, metadata } = object;
      const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
      const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${metadata.namespace}/${plural}`;
      const query = 'fieldManager=test&fieldValidation=Strict';
      return call('PATCH', `${path}/${metadata.name}?${query}`, object, 'apply-patch+yaml');
    },
    async stop() {
      await servers.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
