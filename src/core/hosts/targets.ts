/** What a broker's labels and a host's labels say about where each of them is. */
import { podOf } from '../metrics/past-brokers';
import type { Labels, Matcher } from '../metrics/selector';

/** A broker, as far as finding its machine, pod and volumes needs it. */
export interface BrokerTarget {
  name: string;
  /** Those of its scrape target. */
  labels: Labels;
  /** The host that it advertises, where Kafka's metadata is read. */
  advertisedHost?: string;
  /** Where DescribeLogDirs is read. */
  logDirs?: ReadonlyArray<{ path: string; totalBytes: number | null }>;
  /** The size of all its replicas. A filesystem that holds less cannot be theirs. */
  logBytes?: number;
}

/** `metrics.prometheus.hosts`, and what the rest of that config says about labels. */
export interface HostSettings {
  /** Every host series must match these. */
  selector: readonly Matcher[];
  /** A label that has the same value on a broker and on its machine. */
  label?: string;
  /** Machines by the names of their brokers. */
  names: Readonly<Record<string, string>>;
  mountpoints: readonly string[];
  device?: string;
  brokerLabel: string;
  clusterLabels: readonly string[];
}

/** The labels in which scrape configurations put a machine's name. */
export const HOST_LABELS = ['node', 'nodename', 'node_name', 'kubernetes_node', 'k8s_node_name', 'host', 'hostname'];

const NAMESPACE_LABELS = ['namespace', 'kubernetes_namespace', 'k8s_namespace_name'];

/** Names and private addresses repeat from one site to the next, and a store for several sites adds one of these. */
const SITE_LABELS = [
  ...['cluster', 'cluster_name', 'cluster_id', 'k8s_cluster', 'k8s_cluster_name', 'kubernetes_cluster'],
  ...['env', 'environment', 'region', 'datacenter', 'dc', 'site', 'project_id'],
];

const BROKER_ID_LABELS = ['broker', 'broker_id', 'node_id'];

/** An exporter has these of its own, wherever it runs. */
const EXPORTER_LABELS = ['instance', 'job', 'namespace', 'pod', 'container', 'service'];

/** A label that the hosts' selector names is settled by that, whatever the broker's says. */
export function siteLabels({ clusterLabels, selector }: HostSettings): string[] {
  return [...new Set([...SITE_LABELS, ...clusterLabels])].filter(
    (label) => !EXPORTER_LABELS.includes(label) && !selector.some((matcher) => matcher.label === label),
  );
}

export const LOOPBACK_HOST = 'localhost';

/** Without scheme, port and path, in lower case. */
export function hostOf(address: string): string {
  const authority = address.replace(/^\w+:\/\//, '').replace(/[/#].*$/, '');
  const host = /^\[(.*)\]/.exec(authority)?.[1] ?? authority.replace(/^([^:]*):\d+$/, '$1');
  const name = host.toLowerCase().replace(/\.$/, '');
  return ['127.0.0.1', '::1', 'localhost.localdomain'].includes(name) ? LOOPBACK_HOST : name;
}

const isAddress = (host: string) => /^[\d.]+$/.test(host) || host.includes(':');

/** An IP address has no short form. */
export const shortHostOf = (host: string) => (isAddress(host) ? host : host.replace(/\..*/, ''));

/** EC2 names a machine after its address, so `ip-10-0-0-1.ec2.internal` is also `10.0.0.1`. */
export function spellingsOfHost(host: string): string[] {
  const address = /^ip-(\d+-\d+-\d+-\d+)(\.|$)/.exec(host)?.[1]?.replaceAll('-', '.');
  return address ? [host, address] : [host];
}

/** `kafka-1` may be `kafka-1.prod.example.com`, and `kafka-1.staging.example.com` is not. */
export const mayBeSameHost = (a: string, b: string) =>
  a === b || (!isAddress(a) && !isAddress(b) && (a.startsWith(`${b}.`) || b.startsWith(`${a}.`)));

/** A name in the public DNS means one machine at every site. */
export const isGlobalName = (host: string) =>
  !isAddress(host) && host.split('.').length > 2 && !/\.(local|internal|svc|lan)(\.|$)/.test(host);

/** A number in such a label is a node's id, which many machines have. */
export const labeledHosts = (labels: Labels) =>
  HOST_LABELS.flatMap((label) => (labels[label] && !/^\d+$/.test(labels[label]) ? hostOf(labels[label]) : []));

export interface Pod {
  name: string;
  namespace: string | undefined;
}

/** By its labels, or by an address such as `kafka-0.brokers.production.svc`. */
export function podOfBroker({ name, labels }: BrokerTarget): Pod | undefined {
  const inDns = /^([^.]+)\.[^.]+\.([^.]+)\.svc(\.|$)/.exec(hostOf(labels.instance ?? name));
  const namespace = NAMESPACE_LABELS.map((label) => labels[label]).find(Boolean) ?? inDns?.[2];
  const pod = podOf(labels) ?? labels.k8s_pod_name ?? inDns?.[1];
  return pod ? { name: pod, namespace } : undefined;
}

/** Gives a function that names the label by which a host series is of another site, machine or broker, if one does. */
export function conflictFinder(settings: HostSettings) {
  const { brokerLabel, selector } = settings;
  const isOwn = (label: string) => EXPORTER_LABELS.includes(label) || HOST_LABELS.includes(label);
  const equal = [...siteLabels(settings), ...[...BROKER_ID_LABELS, brokerLabel].filter((label) => !isOwn(label))];
  const alike = HOST_LABELS.filter((label) => !selector.some((matcher) => matcher.label === label));
  const areApart = (a: string, b: string) =>
    /^\d+$/.test(a) === /^\d+$/.test(b) &&
    !spellingsOfHost(hostOf(a)).some((one) => spellingsOfHost(hostOf(b)).some((other) => mayBeSameHost(one, other)));
  return (broker: Labels, host: Labels): string | undefined =>
    equal.find((label) => broker[label] && host[label] && broker[label] !== host[label]) ??
    alike.find((label) => broker[label] && host[label] && areApart(broker[label], host[label]));
}
