/** What scrape configurations say in their labels. */
import { DEFAULT_CLUSTER_LABELS } from '../mixed-clusters';
import type { Labels } from '../selector';

/** Stands for a label that Amazon MSK's targets lack: their cluster is in their host's name. */
export const MSK_LABEL = 'msk';

/** b-1.orders.a1b2c3.c4.kafka.eu-west-1.amazonaws.com, or c-10001.… for a controller. */
const MSK_HOST = /^[bc]-\d+(?:-\w+)?\.(([^.]+)\.[^.]+\.[^.]+\.kafka\.[^.]+\.amazonaws\.com)/;

export function mskOf({ instance = '' }: Labels): { name: string; domain: string } | undefined {
  const [, domain, name] = MSK_HOST.exec(instance) ?? [];
  return domain && name ? { name, domain } : undefined;
}

const NAMES_A_CLUSTER = /(^|_)cluster(_?(name|id|arn))?$/i;
const NAMES_KUBERNETES = /k8s|kube|eks|gke|aks/i;
const FURTHER_SCOPES = ['kubernetes_namespace', 'environment', 'project', 'app_kubernetes_io_instance', 'release'];

const isOnKubernetes = (labels: Labels) =>
  ['namespace', 'kubernetes_namespace', 'pod', 'kubernetes_pod_name'].some((label) => labels[label]);

/** Aiven calls a cluster a service, in a project. On Kubernetes each broker may have a service of its own. */
const isAivenService = (label: string, labels: Labels) =>
  label === 'service' && 'project' in labels && !isOnKubernetes(labels);

/** The labels in which two brokers of one cluster do not differ, but for `job`. The usual ones stand first. */
export function identityLabelsOf(all: readonly Labels[]): string[] {
  const isIdentity = (label: string, labels: Labels) =>
    NAMES_A_CLUSTER.test(label) || FURTHER_SCOPES.includes(label) || isAivenService(label, labels);
  const further = all.flatMap((labels) => Object.keys(labels).filter((label) => isIdentity(label, labels)));
  const usual = DEFAULT_CLUSTER_LABELS.filter((label) => all.some((labels) => labels[label]));
  const msk = all.some(mskOf) ? [MSK_LABEL] : [];
  return [...new Set([...usual, ...further.sort(), ...msk])].filter((label) => label !== 'job');
}

export const valueOf = (labels: Labels, label: string) =>
  (label === MSK_LABEL ? mskOf(labels)?.domain : labels[label]) ?? '';

/** What the labels call the Kafka cluster itself. On Kubernetes, `cluster` is as a rule the Kubernetes cluster. */
export function givenNameOf(labels: Labels): string | undefined {
  const isOwn = (label: string) =>
    isAivenService(label, labels) ||
    (NAMES_A_CLUSTER.test(label) &&
      !NAMES_KUBERNETES.test(label) &&
      (/kafka|strimzi|redpanda/.test(label) || !isOnKubernetes(labels)));
  const own = [...DEFAULT_CLUSTER_LABELS, ...Object.keys(labels)].filter((label) => labels[label] && isOwn(label));
  const readable = own.find((label) => !/(id|arn)$/i.test(label));
  return labels[readable ?? ''] ?? mskOf(labels)?.name ?? labels[own[0] ?? ''];
}

/** In order of preference: a pod keeps its name through a restart, and not its address. */
export const BROKER_LABELS = ['kubernetes_pod_name', 'pod', 'pod_name', 'instance', 'host', 'hostname', 'broker_id'];

/** They say what a target is, where one job scrapes brokers, Connect, MirrorMaker and exporters alike. */
export const ROLE_LABELS = [
  'strimzi_io_name',
  'strimzi_io_kind',
  'strimzi_io_component_type',
  'app_kubernetes_io_component',
  'app_kubernetes_io_name',
  'component',
  'container',
  'role',
  'app',
];
