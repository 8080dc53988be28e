/** Stands in for the kubelet of the chart's pods. Mounts are folders under a root, and the pod's paths are moved there. */
import { spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LaunchedProcess } from '../../../src/runner/testing/launchers/launched-process';
import { CLI, runCli, tempFolder } from '../cli';
import { eventually } from '../eventually';
import type { ControlPlane } from '../launchers/control-plane';

type Json = ReturnType<typeof JSON.parse>;
type Files = Record<string, string>;

/** An address on loopback for each pod, so that all can have the chart's port. */
const network = `127.${randomInt(1, 255)}.${randomInt(1, 255)}`;
const addressOf = (podName: string) => `${network}.${1 + Number(podName.split('-').at(-1))}`;

/** The variables with which a worker finds the release's pods by name. */
export function clusterDns(namespace: string) {
  const pods = ['kafka-headroom-0', 'kafka-headroom-1'];
  const entries = pods.map((pod) => [`${pod}.kafka-headroom-headless.${namespace}.svc`, addressOf(pod)]);
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'cluster-dns.js'))}`,
    POD_ADDRESSES: JSON.stringify(Object.fromEntries(entries)),
  };
}

/** As the kubelet does it: every name is a link into a folder that is swapped whole. */
function publish(folder: string, files: Files): void {
  const version = `..${randomUUID()}`;
  mkdirSync(join(folder, version), { recursive: true });
  Object.entries(files).forEach(([name, content]) => writeFileSync(join(folder, version, name), content));
  symlinkSync(version, join(folder, '..next'));
  renameSync(join(folder, '..next'), join(folder, '..data'));
  const unlinked = Object.keys(files).filter((name) => !existsSync(join(folder, name)));
  unlinked.forEach((name) => symlinkSync(join('..data', name), join(folder, name)));
}

export async function startPod({ call, server, kubeconfig }: ControlPlane, namespace: string, name: string) {
  const api = `/api/v1/namespaces/${namespace}`;
  const { spec } = await eventually(() => call('GET', `${api}/pods/${name}`));
  const { status } = await call('POST', `${api}/serviceaccounts/${spec.serviceAccountName}/token`, { spec: {} });
  const [root, address, [runner]] = [tempFolder(), addressOf(name), spec.containers];
  const mounts = [...(spec.initContainers ?? []), runner].flatMap((container) => container.volumeMounts);
  // On loopback, a runner answers only to a loopback address, so replicas call each other by that.
  const podName = new RegExp(
    String.raw`(?<=//)(${name.replace(/\d+$/, '')}\d)\.${spec.subdomain}\.${namespace}\.svc`,
    'g',
  );
  const moved = (content: string) =>
    content
      .replace(/(?<=^|[= ])\/(?=(run|etc|var|secrets|setup)\/)/gm, `${root}/`)
      .replace(podName, (_, pod) => addressOf(pod))
      .replace('0.0.0.0', address);

  const filesOf = async ({ configMap, secret, projected, serviceAccountToken, downwardAPI }: Json): Promise<Files> => {
    const read = async (path: string, change: (content: string) => string) => {
      const { data = {} } = await call('GET', path).catch((error) =>
        secret?.optional && error.message.includes('NotFound') ? {} : Promise.reject(error),
      );
      return Object.fromEntries(Object.entries<string>(data).map(([key, one]) => [key, change(one)]));
    };
    return {
      ...(configMap && (await read(`${api}/configmaps/${configMap.name}`, moved))),
      ...(secret && (await read(`${api}/secrets/${secret.secretName}`, atob))),
      ...(serviceAccountToken && { [serviceAccountToken.path]: status.token }),
      ...(downwardAPI && { [downwardAPI.items[0].path]: namespace }),
      ...Object.assign({}, ...(await Promise.all(projected?.sources.map(filesOf) ?? []))),
    };
  };
  const published = new Map<string, string>();
  const syncVolumes = async () => {
    for (const { name: volume, mountPath } of mounts) {
      const files = await filesOf(spec.volumes.find((one: Json) => one.name === volume));
      if (published.get(mountPath) !== JSON.stringify(files)) {
        publish(join(root, mountPath), files);
        published.set(mountPath, JSON.stringify(files));
      }
    }
  };
  await eventually(syncVolumes);
  let isStopped = false;
  const syncing = (async () => {
    for (; !isStopped; await sleep(500)) {
      await syncVolumes();
    }
  })();

  const hasAccount = runner.volumeMounts.some((mount: Json) => mount.name === 'account');
  const env = {
    ...{ KUBERNETES_SERVICE_HOST: new URL(server).hostname, KUBERNETES_SERVICE_PORT: new URL(server).port },
    // The client looks for the account at a fixed path, so here it gets the same token in a kubeconfig.
    KUBECONFIG: kubeconfig(hasAccount ? status.token : 'none', namespace),
    ...Object.fromEntries(runner.env.map((one: Json) => [one.name, one.value ?? name])),
  };
  const started: LaunchedProcess[] = [];
  const start = ({ command: [program, ...rest], args }: Json) => {
    const words = [...{ node: [], 'kafka-headroom': [CLI] }[program as string]!, ...rest, ...args].map(moved);
    started.push(new LaunchedProcess(spawn(process.execPath, words, { env })));
    return started.at(-1)!;
  };
  const stop = async () => {
    isStopped = true;
    started.forEach(({ child }) => child.kill());
    await Promise.all([syncing, ...started.map(({ ended }) => ended)]);
  };

  const { port: portName, path: readyPath } = runner.readinessProbe.httpGet;
  const port = runner.ports.find((one: Json) => one.name === portName).containerPort;
  /** Over TLS, which must fit `ca` and `servername` if those are given. A probe checks neither. */
  const get = (path: string, options: { ca?: string; servername?: string; headers?: Files } = {}) =>
    new Promise<{ status?: number; body: string }>((resolve, reject) => {
      request(
        { host: address, port, path, agent: false, rejectUnauthorized: 'ca' in options, ...options },
        async (response) => resolve({ status: response.statusCode, body: await text(response) }),
      )
        .on('error', reject)
        .end();
    });

  try {
    for (const container of spec.initContainers ?? []) {
      const step = start(container);
      await step.endsWithin(60_000);
      expect({ ...step }).toMatchObject({ ending: 'exit code 0' });
    }
    const serve = start(runner);
    await eventually(async () =>
      expect([serve.output, await get(readyPath).catch(String)]).toMatchObject([expect.anything(), { status: 200 }]),
    );
    /** As "kubectl exec" would. */
    const exec = (line: string) => runCli([...line.split(' '), '--json'], { cwd: join(root, runner.workingDir), env });
    return { spec, address, port, serve, get, exec, stop, output: () => started.map(({ output }) => output).join('') };
  } catch (error) {
    await stop();
    throw new Error(`${error}\n${started.map(({ output }) => output).join('')}`);
  }
}
