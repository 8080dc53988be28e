/** Asks what the machines, containers and claims of a layout are doing, and says what that means for each broker. */
import { clamp, groupBy, sum } from '../base/statistics';
import { containerKeyLabels } from './containers';
import type { BrokerFacts, Hardware, Volume } from '../capacity/hardware';
import { allowanceOf, linkOf } from './links';
import { containerUseQuery, type ContainerUsePart, machineUseQuery, type MachineUsePart } from './queries';
import { byPart, having, keyOf, least, most, type Parts, type Row } from './rows';
import type { Layout, PlacedMachine, Placement } from './survey';
import type { HostSettings } from './targets';

/** For where no interval is known yet: the slowest common one. */
const ASSUMED_INTERVAL_SECONDS = 60;

/**
 * At most two queries, over the last `seconds` or three scrapes. Several layouts are those of a range of time.
 * A series without two samples in that time is stale, and gives nothing.
 */
export function useQueries(
  layouts: readonly Layout[],
  settings: HostSettings,
  wantedSeconds: number,
  delaySeconds = 0,
): string[] {
  const intervals = layouts.flatMap(({ intervalSeconds }) => intervalSeconds ?? []);
  const intervalSeconds = intervals.length > 0 ? Math.max(...intervals) : ASSUMED_INTERVAL_SECONDS;
  const seconds = Math.ceil(Math.max(wantedSeconds, 3 * intervalSeconds) + delaySeconds);
  const placements = [...new Set(layouts)].flatMap((layout) => [...layout.placements.values()]);
  const machines = placements.flatMap(({ machine }) => machine ?? []);
  const contained = placements.filter(({ container }) => container);
  const claims = placements.flatMap((placement) => placement.claims.map(({ name }) => name));
  const [pods, names] = [layouts.flatMap(({ scope }) => scope.pods), layouts.flatMap(({ scope }) => scope.names)];
  const ofMachines = () =>
    machineUseQuery(
      settings,
      {
        instances: machines.flatMap(({ instances }) => instances),
        keyLabels: [...new Set(layouts.flatMap(({ keyLabels }) => keyLabels))],
        mountpoints: machines.flatMap(({ filesystems }) => filesystems.map(({ mountpoint }) => mountpoint)),
        disks: machines.flatMap(({ disks }) => disks),
        hasAllowances: machines.some(({ cards }) => cards.hasAllowances),
      },
      seconds,
    );
  const ofContainers = () =>
    containerUseQuery(
      settings,
      {
        ...{ pods, names, claims, keyLabels: containerKeyLabels(settings, pods.length > 0) },
        containers: contained.map(({ container }) => container!.labels.container ?? ''),
        needsLink: contained.some(({ machine, neighbors }) => !machine || neighbors.length > 1),
        needsDisk: contained.some(({ machine }) => !machine?.disks.length),
      },
      seconds,
    );
  return [
    ...(machines.length > 0 ? [ofMachines()] : []),
    ...(contained.length + claims.length > 0 ? [ofContainers()] : []),
  ];
}

export interface HostUse {
  /** Its container's, and its machine's. */
  facts: BrokerFacts[];
  /** It has a machine, container or claim, and their series have stopped. */
  isStale: boolean;
  /** The share of its container's scheduling periods in which it used up its quota. */
  throttledRatio: number;
  /** Packets that EC2 has queued or dropped. */
  heldPerSecond: number;
}

/**
 * A small share of a cloud's stated speed may be all that the link sustains, so it is no sign of calm. From this share
 * on, the loss of a broker can fill even the burst.
 */
const TELLING_SHARE_OF_BURST = 0.45;

const seen = (value: number | undefined) => (value ? ({ value, origin: 'seen' } as const) : undefined);

const sumOfKnown = (values: ReadonlyArray<number | undefined>) =>
  values.some((value) => value !== undefined) ? sum(values.map((value) => value ?? 0)) : undefined;

/** If one volume is unknown, the fullest is. Brokers that share one each get an equal part, which is as full as the whole. */
function volumesOf(all: Array<{ path: string; total: readonly Row[]; usable: readonly Row[]; brokerCount: number }>) {
  const volumes = all.map(({ path, total, usable, brokerCount }): Volume => {
    const [totalBytes, usableBytes] = [least(total) ?? NaN, least(usable) ?? NaN];
    return { paths: [path], totalBytes: totalBytes / brokerCount, usableBytes: usableBytes / brokerCount };
  });
  return volumes.every(({ totalBytes, usableBytes }) => usableBytes <= totalBytes) ? volumes : [];
}

function machineFacts(machine: PlacedMachine, use: Parts<MachineUsePart>, brokerCount: number, hardware: Hardware) {
  const { cores, cards, filesystems, disks } = machine;
  const idleIn = (mode: string) => least(having(use('cpu-idle'), 'mode', mode));
  // A count of idle time that stands still or outruns the clock is no such count.
  const idle = (idleIn('idle') ?? NaN) + (idleIn('iowait') ?? 0);
  const busyCores = cores && idle <= 1.1 ? (clamp(1 - idle, 0, 1) * cores) / brokerCount : undefined;
  const link = linkOf(use, cards, hardware.networkBytesPerSecond !== undefined);
  const allowance = allowanceOf(use, link);
  const ofDisk = (part: MachineUsePart) => disks.map((disk) => most(having(use(part), 'device', disk)));
  const busy = ofDisk('disk-busy').flatMap((share) => share ?? []);
  const isShared = brokerCount > 1;
  const busierBytes = Math.max(link.received ?? 0, link.sent ?? 0);
  const speed = cards.areVirtual && busierBytes < TELLING_SHARE_OF_BURST * link.speed! ? undefined : seen(link.speed);
  const facts: BrokerFacts = {
    busyCores,
    // What the config gives is one broker's, and must not be held against the traffic of several.
    ...(!(isShared && hardware.networkBytesPerSecond) && {
      networkInBytesPerSecond: link.received,
      networkOutBytesPerSecond: link.sent,
    }),
    diskBytesPerSecond:
      filesystems.some((one) => one.brokerCount > 1) || (isShared && filesystems.length === 0)
        ? undefined
        : sumOfKnown([...ofDisk('disk-read'), ...ofDisk('disk-written')]),
    diskBusyRatio: busy.length > 0 ? Math.min(1, Math.max(...busy)) : undefined,
    volumes: volumesOf(
      filesystems.map(({ mountpoint: path, ...rest }) => {
        const [total, usable] = [having(use('total'), 'mountpoint', path), having(use('usable'), 'mountpoint', path)];
        return { ...rest, path, total, usable };
      }),
    ),
    capacities: {
      cores: busyCores === undefined ? undefined : seen(cores! / brokerCount),
      networkBytesPerSecond: allowance.bytesPerSecond
        ? { value: allowance.bytesPerSecond, origin: 'throttled', sharedBy: brokerCount }
        : speed && { ...speed, sharedBy: brokerCount, ...(cards.areVirtual && { mayBeBurst: true }) },
    },
  };
  return { facts, heldPerSecond: allowance.heldPerSecond };
}

/** `rows` answer `useQueries`, at one time. */
export function readUse(
  { placements, keyLabels, scope }: Layout,
  settings: HostSettings,
  hardware: Hardware,
  rows: readonly Row[],
): Map<string, HostUse> {
  const containerKey = containerKeyLabels(settings, scope.pods.length > 0);
  const claimKey = [...containerKey, 'persistentvolumeclaim'];
  const index = (names: readonly string[], some: readonly Row[]) => groupBy(some, ({ labels }) => keyOf(labels, names));
  const isOfContainer = ({ labels }: Row) => labels.pod !== undefined || labels.name !== undefined;
  const [byMachine, byContainer] = [index(keyLabels, rows), index(containerKey, rows.filter(isOfContainer))];
  const byClaim = index(
    claimKey,
    rows.filter(({ labels }) => labels.persistentvolumeclaim),
  );

  const rowsOf = ({ container }: Placement) =>
    (container && byContainer.get(keyOf(container.labels, containerKey))) ?? [];
  const ofContainer = (placement: Placement, part: ContainerUsePart) =>
    most(having(byPart(rowsOf(placement))(part), 'container', placement.container?.labels.container ?? ''));

  function containerFacts(placement: Placement, hasMachine: boolean): BrokerFacts[] {
    const { container, claims, neighbors } = placement;
    const use = byPart<ContainerUsePart>(rowsOf(placement));
    const busyCores = ofContainer(placement, 'container-cpu');
    // The node's disk is what fills. But a size in the config says that the broker is meant to have less of it.
    const isTyped = hardware.diskBytes !== undefined && claims.some(({ isNodesDisk }) => isNodesDisk);
    const volumes = volumesOf(
      claims.map(({ name, labels, totalBytes, isNodesDisk }) => {
        const own = byPart<ContainerUsePart>(byClaim.get(keyOf(labels, claimKey)) ?? []);
        const sharers = neighbors
          .flatMap((neighbor) => placements.get(neighbor)!.claims)
          .filter((other) => isNodesDisk && other.totalBytes === totalBytes);
        return { path: name, total: own('claim-total'), usable: own('claim-usable'), brokerCount: sharers.length || 1 };
      }),
    );
    const own: BrokerFacts = {
      busyCores,
      networkInBytesPerSecond: most(use('container-received')),
      networkOutBytesPerSecond: most(use('container-sent')),
      diskBytesPerSecond: sumOfKnown([
        ofContainer(placement, 'container-read'),
        ofContainer(placement, 'container-written'),
      ]),
      volumes: isTyped ? [] : volumes,
      capacities: { cores: seen(container?.quotaCores) },
    };
    // Without node_exporter, the brokers' containers are all that is known to run on the node.
    const all = sum(neighbors.map((name) => ofContainer(placements.get(name)!, 'container-cpu') ?? NaN));
    const cores = seen((container?.machineCores ?? 0) / neighbors.length);
    return !hasMachine && cores && all >= 0 && !container?.quotaCores
      ? [own, { busyCores: all / neighbors.length, capacities: { cores } }]
      : [own];
  }

  const useOf = (placement: Placement): HostUse => {
    const { machine, container, claims, neighbors } = placement;
    const machineRows = machine?.keys.flatMap((key) => byMachine.get(key) ?? []) ?? [];
    const onMachine =
      machine && machineRows.length > 0 ? machineFacts(machine, byPart(machineRows), neighbors.length, hardware) : null;
    const isContained = container !== undefined || claims.length > 0;
    return {
      facts: [
        ...(isContained ? containerFacts(placement, onMachine?.facts.busyCores !== undefined) : []),
        ...(onMachine ? [onMachine.facts] : []),
      ],
      isStale:
        (machine?.cores !== undefined && !onMachine) ||
        (!!machine?.filesystems.length && !onMachine?.facts.volumes?.length) ||
        (container !== undefined && rowsOf(placement).length === 0) ||
        claims.some(({ labels }) => !byClaim.has(keyOf(labels, claimKey))),
      throttledRatio: ofContainer(placement, 'throttled') ?? 0,
      heldPerSecond: onMachine?.heldPerSecond ?? 0,
    };
  };
  return new Map([...placements].map(([name, placement]) => [name, useOf(placement)]));
}
