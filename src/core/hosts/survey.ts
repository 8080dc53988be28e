/** Finds out where each broker runs. The layout that results changes seldom, and says what to ask for at each turn. */
import { groupBy } from '../base/statistics';
import { type Claim, type Container, containerFinder } from './containers';
import { disksUnder, findFilesystems } from './filesystems';
import { type Cards, cardsOf } from './links';
import { exportersOf, hostsOfBroker, machineFinder } from './machines';
import { containersQuery, type ContainerScope, type MachinePart, machineSearchQuery, machinesQuery } from './queries';
import { byPart, least, most, type Parts, type Row } from './rows';
import {
  type BrokerTarget,
  hostOf,
  type HostSettings,
  labeledHosts,
  LOOPBACK_HOST,
  podOfBroker,
  shortHostOf,
  spellingsOfHost,
} from './targets';

export interface PlacedMachine {
  instances: string[];
  /** Those of its exporters. */
  keys: string[];
  cores: number | undefined;
  cards: Cards;
  filesystems: Array<{ mountpoint: string; brokerCount: number }>;
  disks: string[];
}

export interface Placement {
  machine?: PlacedMachine;
  container?: Container;
  claims: Claim[];
  /** The brokers on its machine, with itself. */
  neighbors: string[];
  /** Why series that looked like its own are not taken. */
  doubt?: string;
  /** Why none of its machine's file systems is taken. */
  logsDoubt?: string;
}

export interface Layout {
  /** For every broker, by its name. */
  placements: ReadonlyMap<string, Placement>;
  /** The labels that tell machines apart. */
  keyLabels: string[];
  scope: ContainerScope;
  /** Of the slowest series. Undefined until they have two samples. */
  intervalSeconds: number | undefined;
}

/** What `survey` has read. Over a range of time, each moment has its own. */
export interface Survey<Series> {
  containers: readonly Series[];
  machines: readonly Series[];
}

function scopeOf(brokers: readonly BrokerTarget[]): ContainerScope {
  const pods = brokers.flatMap((broker) => podOfBroker(broker) ?? []);
  return { pods, names: pods.length > 0 ? [] : brokers.flatMap((broker) => hostsOfBroker(broker, [], [])) };
}

/**
 * Asks three queries at most, each of which narrows the next: for the brokers' containers, for the exporters on their
 * machines, and for what those are made of. `ask` may ask for a moment or for a range, since only labels are read.
 */
export async function survey<Series extends Pick<Row, 'labels'>>(
  brokers: readonly BrokerTarget[],
  settings: HostSettings,
  ask: (query: string) => Promise<Series[]>,
): Promise<Survey<Series>> {
  const containers = await ask(containersQuery(settings, scopeOf(brokers)));
  // Any node that one of the pods has been on. Which is whose, and when, is for `layoutOf` to say.
  const nodes = containers
    .flatMap(({ labels }) => [...labeledHosts(labels), hostOf(labels.instance ?? ''), labels.host_ip ?? ''])
    .filter(Boolean);
  const hosts = [
    ...brokers.flatMap((broker) => [...hostsOfBroker(broker, [], []), podOfBroker(broker)?.name ?? []].flat()),
    ...Object.values(settings.names).map(hostOf),
    ...[...new Set(nodes)].flatMap(spellingsOfHost),
  ].flatMap(searchedAs);
  const values = brokers.flatMap(({ labels }) => labels[settings.label ?? ''] ?? []);
  const found = await ask(machineSearchQuery(settings, hosts, values));
  const instances = found.map(({ labels }) => labels.instance ?? '');
  return {
    containers,
    machines: instances.length > 0 ? await ask(machinesQuery(settings, instances)) : [],
  };
}

function searchedAs(host: string): string[] {
  if (host === LOOPBACK_HOST) {
    return [host, '127.0.0.1', '::1'];
  }
  return /^[\d.]+$/.test(host) ? [host, `ip-${host.replaceAll('.', '-')}`] : [shortHostOf(host)];
}

export function layoutOf(brokers: readonly BrokerTarget[], settings: HostSettings, rows: Survey<Row>): Layout {
  const { exporters, keyLabels } = exportersOf(rows.machines);
  const [findContainer, findMachine] = [containerFinder(rows.containers, settings), machineFinder(exporters, settings)];
  const byHost = groupBy(brokers, ({ labels, name }) => hostOf(labels.instance ?? name));
  const byInstance = groupBy(brokers, ({ labels }) => labels.instance);

  const matches = brokers.map((broker) => {
    const twins = byInstance.get(broker.labels.instance)!;
    const isAlone = byHost.get(hostOf(broker.labels.instance ?? broker.name))!.length === 1;
    const { nodes, doubt, ...inContainer } = findContainer(broker, hostsOfBroker(broker, [], twins), isAlone);
    const { machine, doubt: machineDoubt } = findMachine(broker, hostsOfBroker(broker, nodes, twins));
    const place = machine?.[0]?.key ?? inContainer.container?.labels.instance ?? nodes[0] ?? `\0${broker.name}`;
    return { broker, machine, place, doubt: doubt ?? machineDoubt, ...inContainer };
  });
  const byPlace = groupBy(matches, ({ place }) => place);
  const withLogs = matches.map((match) => {
    const { broker, machine, place } = match;
    const parts: Parts<MachinePart> = (part) => machine?.flatMap((exporter) => exporter.parts(part)) ?? [];
    const pod = podOfBroker(broker);
    // An exporter in the pod itself sees the pod's own tree.
    const isInPod = pod !== undefined && machine?.[0]?.labels.pod !== pod.name;
    const situation = { ...settings, isInPod, isShared: byPlace.get(place)!.length > 1 };
    return { ...match, parts, logs: findFilesystems(parts, broker, situation) };
  });
  const users = groupBy(
    withLogs.flatMap(({ place, logs }) => logs.filesystems.map(({ device }) => `${place} ${device}`)),
    (key) => key,
  );

  const placements = withLogs.map(({ broker, machine, place, parts, logs, container, claims, doubt }) => {
    const nodeSizes = parts('filesystem').flatMap(({ labels, value }) => (labels.mountpoint === '/' ? value : []));
    const placement: Placement = {
      machine: machine && {
        instances: machine.map(({ labels }) => labels.instance ?? ''),
        keys: machine.map(({ key }) => key),
        cores: least(parts('cores')),
        cards: cardsOf(machine),
        filesystems: logs.filesystems.map(({ mountpoint, device }) => {
          return { mountpoint, brokerCount: users.get(`${place} ${device}`)!.length };
        }),
        // A pod's volume is not its node's only disk.
        disks: logs.filesystems.length > 0 || claims.length === 0 ? disksUnder(parts, logs.filesystems) : [],
      },
      container,
      claims: claims.map((claim) => ({
        ...claim,
        isNodesDisk: claim.isNodesDisk || nodeSizes.includes(claim.totalBytes),
      })),
      neighbors: byPlace.get(place)!.map((other) => other.broker.name),
      doubt,
      logsDoubt: claims.length > 0 ? undefined : logs.doubt,
    };
    return [broker.name, placement] as const;
  });
  const parts = byPart([...rows.containers, ...rows.machines]);
  const intervalSeconds = most(['machine', 'container', 'claim'].flatMap((kind) => parts(`${kind}-interval`)));
  return { placements: new Map(placements), keyLabels, scope: scopeOf(brokers), intervalSeconds };
}
