import type { V1Job, V1Pod, V1Secret } from '@kubernetes/client-node';
import { peerDependencies } from '../../../../package.json';
import { Failure, messageOf, UsageError } from '../../../core/base/failure';
import { ignoreTlsOverride } from '../../../system/tls-checks';
import type { KubernetesConfig } from '../../config/workers-schema';

const REQUEST_MS = 10_000;
/** What the client takes when it finds no configuration at all. */
const NO_CONFIGURATION = 'http://localhost:8080';
const RIGHTS =
  " In the workers' namespace, the runner must be allowed to create, get and delete Jobs, list Pods and create Secrets. The Helm chart's launcher.enabled grants that.";

/** All that the launcher asks of Kubernetes. The chart's launcher-role.yaml allows exactly this. */
export interface KubernetesApi {
  createJob(job: V1Job): Promise<V1Job>;
  createSecret(secret: V1Secret): Promise<unknown>;
  /** Null if there is none. */
  readJob(name: string): Promise<V1Job | null>;
  listPods(labelSelector: string): Promise<V1Pod[]>;
  /** The Job stays until its Pods are gone. */
  deleteJob(name: string): Promise<unknown>;
}

/** The client's own message holds the whole reply with its headers. */
function failureOf(what: string, error: unknown): Failure {
  const { code, body } = error as { code?: unknown; body?: unknown };
  if (typeof code !== 'number') {
    return new Failure('kubernetes-unreachable', `Could not ${what}: ${messageOf(error)}`);
  }
  const quoted = /"message":("(?:[^"\\]|\\.)*")/.exec(typeof body === 'string' ? body : JSON.stringify(body))?.[1];
  const advice = code === 403 ? RIGHTS : '';
  const reason = quoted ? JSON.parse(quoted) : `HTTP ${code}`;
  return new Failure('kubernetes-refused', `Kubernetes refused to ${what}: ${reason}.${advice}`);
}

/** The client is an optional peer dependency, because it doubles an installation and most runs do not need it. */
export function assertClientInstalled(): void {
  try {
    require.resolve('@kubernetes/client-node');
  } catch {
    const command = `npm install --global "@kubernetes/client-node@${peerDependencies['@kubernetes/client-node']}"`;
    throw new UsageError(
      'bad-launcher',
      `The kubernetes launcher needs the Kubernetes client. Install it, without --global if Kafka Headroom is in a project: ${command}`,
    );
  }
}

export async function connectToKubernetes(config: KubernetesConfig): Promise<KubernetesApi> {
  assertClientInstalled();
  ignoreTlsOverride();
  const { BatchV1Api, CoreV1Api, KubeConfig, Observable } = await import('@kubernetes/client-node');
  const kube = new KubeConfig();
  try {
    if (config.kubeconfig === undefined) {
      kube.loadFromDefault();
    } else {
      kube.loadFromFile(config.kubeconfig);
    }
  } catch (error) {
    // Only its first line: a YAML error goes on to quote the file, which holds credentials.
    throw new Failure('bad-kubeconfig', `Cannot read the kubeconfig: ${messageOf(error).split('\n')[0]}`);
  }
  kube.setCurrentContext(config.context ?? kube.getCurrentContext());
  const server = kube.getCurrentCluster()?.server ?? NO_CONFIGURATION;
  if (server === NO_CONFIGURATION) {
    const advice = 'Run in a Pod, or set workers.kubernetes.kubeconfig and context.';
    throw new Failure('bad-kubeconfig', `No Kubernetes cluster is configured. ${advice}`);
  }
  const namespace = config.namespace ?? kube.getContextObject(kube.getCurrentContext())?.namespace ?? 'default';
  const [batch, core] = [kube.makeApiClient(BatchV1Api), kube.makeApiClient(CoreV1Api)];

  /** With a `body`, that is sent as it is: the client drops fields that it does not know, misspelled ones too. */
  const options = (body?: object): Parameters<typeof batch.readNamespacedJob>[1] => ({
    middlewareMergeStrategy: 'append',
    middleware: [
      {
        pre(request) {
          request.setSignal(AbortSignal.timeout(REQUEST_MS));
          if (body) {
            request.setBody(JSON.stringify(body));
          }
          return new Observable(Promise.resolve(request));
        },
        post: (response) => new Observable(Promise.resolve(response)),
      },
    ],
  });
  const fail = (what: string) => (error: unknown) =>
    Promise.reject(failureOf(`${what} in namespace ${namespace}`, error));
  const unlessGone = (what: string) => (error: { code?: unknown }) => (error.code === 404 ? null : fail(what)(error));
  return {
    createJob: (body) =>
      batch
        .createNamespacedJob({ namespace, body: {}, fieldValidation: 'Strict' }, options(body))
        .catch(fail('create a Job')),
    createSecret: (body) => core.createNamespacedSecret({ namespace, body }, options()).catch(fail('create a Secret')),
    readJob: (name) => batch.readNamespacedJob({ namespace, name }, options()).catch(unlessGone(`read Job ${name}`)),
    listPods: (labelSelector) =>
      core.listNamespacedPod({ namespace, labelSelector }, options()).then(({ items }) => items, fail('list Pods')),
    deleteJob: (name) =>
      batch
        .deleteNamespacedJob({ namespace, name, propagationPolicy: 'Foreground' }, options())
        .catch(unlessGone(`delete Job ${name}`)),
  };
}
