/** Finds a broker's container and volume claims among a survey's rows. */
import { groupBy } from '../base/statistics';
import { listNames } from '../base/words';
import type { Labels } from '../metrics/selector';
import type { ContainerPart } from './queries';
import { byPart, having, keyOf, least, most, type Parts, type Row, valuesOfLabel } from './rows';
import {
  type BrokerTarget,
  conflictFinder,
  hostOf,
  type HostSettings,
  labeledHosts,
  mayBeSameHost,
  type Pod,
  podOfBroker,
  siteLabels,
} from './targets';

export interface Container {
  /** Those of one of its rows. */
  labels: Labels;
  /** Its own limit. */
  quotaCores: number | undefined;
  /** Undefined too where it has a quota whose size is not exported. */
  machineCores: number | undefined;
}

export interface Claim {
  labels: Labels;
  name: string;
  totalBytes: number;
  /** It is a folder on a disk of the node, whose figures the kubelet gives in place of its own. */
  isNodesDisk: boolean;
}

export interface ContainerMatch {
  container?: Container;
  claims: Claim[];
  /** What its machine is called. */
  nodes: string[];
  doubt?: string;
}

const KAFKA = /kafka|broker|redpanda/i;
const OTHER_PROGRAMS =
  /exporter|metrics|jmx|proxy|envoy|istio|linkerd|sidecar|init|fluent|beat|agent|connect|zookeeper|registry|controller|mirror|cruise|console|[-_/]ui\b|rest/i;

/** cAdvisor dates its samples itself, so those of a container that is gone linger for five minutes. */
const LINGERING_SECONDS = 90;

/** A file system is a little smaller than the volume that was asked for, and a cloud rounds sizes up. */
const MOST_ROUNDING_FACTOR = 1.5;

/** The labels by which the use of one pod, or of one container of Docker, is told from another's. */
export const containerKeyLabels = (settings: HostSettings, isInPods: boolean) => [
  ...(isInPods ? ['namespace', 'pod', 'node'] : ['instance', 'name']),
  ...siteLabels(settings),
];

/** cAdvisor has series for each container, for the pause container `POD`, and without a name for the pod as a whole. */
function kafkaContainerOf(parts: Parts<ContainerPart>): string | undefined {
  const all = valuesOfLabel(parts('container-age'), 'container').filter((name) => name !== 'POD');
  const likely = all.filter((name) => !OTHER_PROGRAMS.test(name));
  const named = likely.filter((name) => KAFKA.test(name));
  const [only, other] = named.length > 0 ? named : likely;
  const whole = having(parts('container-age'), 'container', '').length > 0 ? '' : undefined;
  return only !== undefined && other === undefined ? only : whole;
}

function containerOf(parts: Parts<ContainerPart>, machines: readonly Row[]): Container | undefined {
  const name = kafkaContainerOf(parts);
  const own = (part: ContainerPart) => having(parts(part), 'container', name ?? '');
  const [row] = name === undefined ? [] : own('container-age');
  if (!row) {
    return undefined;
  }
  const quotaCores = least(own('quota').filter(({ value }) => value > 0));
  const onMachine = having(machines, 'instance', row.labels.instance ?? '');
  const isLimited = own('has-quota').length > 0 && own('quota').length === 0;
  return { labels: row.labels, quotaCores, machineCores: isLimited ? undefined : least(onMachine) };
}

/**
 * A StatefulSet calls a claim TEMPLATE-POD, and Strimzi `data-N-POD`. `data-main-kafka-0` ends in `-kafka-0` too, so the
 * template must look like one.
 */
function isNamedAfter(claim: string, pod: string): boolean {
  const template = claim.endsWith(`-${pod}`) ? claim.slice(0, -pod.length - 1) : '';
  return /^([a-z]+|.*(data|dir|storage|vol|volume|disk|logs?|pvc|claim))(-?\d+)?$/.test(template);
}

function claimsOf(pod: Pod, parts: Parts<ContainerPart>, all: Parts<ContainerPart>): readonly Row[] {
  const mounted = valuesOfLabel(parts('pod-claim'), 'persistentvolumeclaim');
  const own = all('claim').filter(({ labels: { namespace, persistentvolumeclaim: name = '' } }) => {
    const isNamed = mounted.length > 0 ? mounted.includes(name) : isNamedAfter(name, pod.name);
    return isNamed && (pod.namespace === undefined || namespace === pod.namespace);
  });
  // Beside a claim for data, Bitnami's `logs` is for the program's own log.
  const forData = own.filter(({ labels }) => /data/.test(labels.persistentvolumeclaim!.replace(pod.name, '')));
  return forData.length > 0 ? forData : own;
}

export function containerFinder(rows: readonly Row[], settings: HostSettings) {
  const findConflict = conflictFinder(settings);
  const all = byPart<ContainerPart>(rows);
  const byPod = groupBy(rows, ({ labels }) => labels.pod ?? '');
  const requests = groupBy(all('claim-request'), ({ labels }) => keyOf(labels, ['namespace', 'persistentvolumeclaim']));
  const sites = ['namespace', ...siteLabels(settings)];

  function claimOf(same: readonly Row[]): Claim {
    const [{ labels }, totalBytes] = [same[0]!, least(same)!];
    const requested = most(requests.get(keyOf(labels, ['namespace', 'persistentvolumeclaim'])) ?? []) ?? Infinity;
    const isNodesDisk = totalBytes > MOST_ROUNDING_FACTOR * requested;
    return { labels, name: labels.persistentvolumeclaim!, totalBytes, isNodesDisk };
  }

  function inPod(broker: BrokerTarget, pod: Pod): ContainerMatch {
    const fits = ({ labels }: Row) => !findConflict(broker.labels, labels);
    const named = (byPod.get(pod.name) ?? []).filter(
      ({ labels }) => pod.namespace === undefined || (labels.namespace ?? pod.namespace) === pod.namespace,
    );
    const listed = byPart<ContainerPart>(named.filter(fits));
    const youngest = least(listed('container-age')) ?? 0;
    const running = listed('container-age').filter(({ value }) => value < youngest + LINGERING_SECONDS);
    const parts: Parts<ContainerPart> = (part) => (part === 'container-age' ? running : listed(part));
    const namedClaims = claimsOf(pod, parts, all);
    const claims = namedClaims.filter(fits);

    const evidence = [...running, ...parts('pod'), ...claims];
    const split = [...sites, 'node'].find((label) => valuesOfLabel(evidence, label).length > 1);
    if (split) {
      const places = listNames(valuesOfLabel(evidence, split));
      return { claims: [], nodes: [], doubt: `pods called ${pod.name} differ in their "${split}" label (${places})` };
    }
    const [refused] = evidence.length === 0 ? [...named, ...namedClaims] : [];
    const nodes = [
      ...[...running, ...claims].flatMap(({ labels }) => labeledHosts(labels)),
      // Its other labels tell where kube-state-metrics itself runs.
      ...['node', 'host_ip'].flatMap((label) => valuesOfLabel(parts('pod'), label)),
      // The kubelet runs on the node, unless the API server relays its series.
      ...valuesOfLabel([...running, ...claims], 'instance').map(hostOf),
    ];
    const conflict = refused && findConflict(broker.labels, refused.labels);
    return {
      container: containerOf(parts, all('machine-cores')),
      claims: [...groupBy(claims, ({ labels }) => labels.persistentvolumeclaim).values()].map(claimOf),
      nodes: [...new Set(nodes)],
      doubt: conflict && `the pod ${pod.name} has another "${conflict}" label`,
    };
  }

  /** Compose makes a container's name its host name. With the host's network, it is the one Kafka on that host. */
  function inDocker(broker: BrokerTarget, hosts: readonly string[], isAlone: boolean): ContainerMatch {
    const fitting = all('container-age').filter(({ labels }) => !labels.pod && !findConflict(broker.labels, labels));
    const named = fitting.filter(({ labels }) => hosts.includes(hostOf(labels.name ?? '')));
    const onHost = fitting.filter(({ labels: { instance = '', name = '', image = '' } }) => {
      const isKafka = KAFKA.test(name) && !OTHER_PROGRAMS.test(`${name} ${image}`);
      return isAlone && isKafka && hosts.some((host) => mayBeSameHost(host, hostOf(instance)));
    });
    const keys = [...groupBy(named.length > 0 ? named : onHost, ({ labels }) => keyOf(labels, dockerKey)).keys()];
    const own = keys.length === 1 ? rows.filter(({ labels }) => keyOf(labels, dockerKey) === keys[0]) : [];
    const container = containerOf(byPart(own), all('machine-cores'));
    return { container, claims: [], nodes: container ? [hostOf(container.labels.instance ?? '')] : [] };
  }
  const dockerKey = containerKeyLabels(settings, false);

  return (broker: BrokerTarget, hosts: readonly string[], isAlone: boolean): ContainerMatch => {
    const pod = podOfBroker(broker);
    return pod ? inPod(broker, pod) : inDocker(broker, hosts, isAlone);
  };
}
