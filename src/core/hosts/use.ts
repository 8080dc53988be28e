/** Says for each broker what the use of its machine, container and claims means. */
import { clamp, groupBy, sum } from '../base/statistics';
import { containerKeyLabels } from './containers';
import { type BrokerFacts, type Hardware, ownFacts, type Volume } from '../capacity/hardware';
import { allowanceOf, linkOf } from './links';
import type { ContainerUsePart, MachineUsePart } from './queries';
import { having, keyOf, least, most, partOf, type Parts, type Row, valuedParts } from './rows';
import type { Layout, PlacedMachine, Placement } from './survey';
import type { HostSettings } from './targets';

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

/** A share of idle time that is further than this outside 0 to 1 spans a reset, or a sample that is wrong. */
const IDLE_TOLERANCE = 0.1;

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
  const idle = (idleIn('idle') ?? NaN) + (idleIn('iowait') ?? 0);
  const busyCores =
    cores && Math.abs(idle - 0.5) <= 0.5 + IDLE_TOLERANCE ? (clamp(1 - idle, 0, 1) * cores) / brokerCount : undefined;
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

/**
 * `rows` answer `useQueries`. They are sorted out once, and their values are read at each call, so that the rows of a
 * range can move from step to step. NaN is no value.
 */
export function useReader(
  { placements, keyLabels, scope }: Layout,
  settings: HostSettings,
  hardware: Hardware,
  rows: readonly Row[],
): (broker: string) => HostUse | undefined {
  const containerKey = containerKeyLabels(settings, scope.pods.length > 0);
  const claimKey = [...containerKey, 'persistentvolumeclaim'];
  const index = (names: readonly string[], kind: RegExp) =>
    groupBy(
      rows.filter((row) => kind.test(partOf(row))),
      ({ labels }) => keyOf(labels, names),
    );
  const [byContainer, byClaim] = [index(containerKey, /^container-/), index(claimKey, /^claim-/)];
  const byMachine = index(keyLabels, /^(?!container-|claim-)/);

  const sortOut = ({ machine, container, claims }: Placement) => {
    const ofPod = (container && byContainer.get(keyOf(container.labels, containerKey))) ?? [];
    // The link is the pod's as a whole.
    const isOwn = (row: Row) =>
      /-(received|sent)$/.test(partOf(row)) || row.labels.container === container?.labels.container;
    return {
      machine: valuedParts<MachineUsePart>(machine?.keys.flatMap((key) => byMachine.get(key) ?? []) ?? []),
      container: valuedParts<ContainerUsePart>(ofPod.filter(isOwn)),
      claims: claims.map(({ labels }) => valuedParts<ContainerUsePart>(byClaim.get(keyOf(labels, claimKey)) ?? [])),
    };
  };
  const uses = new Map([...placements].map(([name, placement]) => [name, sortOut(placement)]));
  const busyCoresOf = (name: string) => most(uses.get(name)!.container('container-cpu'));

  function claimedVolumes(name: string): Volume[] {
    const { claims, neighbors } = placements.get(name)!;
    const sharersOf = (totalBytes: number) =>
      neighbors.flatMap((other) => placements.get(other)!.claims).filter((claim) => claim.totalBytes === totalBytes);
    return volumesOf(
      claims.map(({ name: path, totalBytes, isNodesDisk }, place) => {
        const use = uses.get(name)!.claims[place]!;
        const brokerCount = isNodesDisk ? sharersOf(totalBytes).length : 1;
        return { path, total: use('claim-total'), usable: use('claim-usable'), brokerCount };
      }),
    );
  }

  function containerFacts(name: string, volumes: Volume[], hasMachine: boolean): BrokerFacts[] {
    const { container, claims, neighbors } = placements.get(name)!;
    const [use, busyCores] = [uses.get(name)!.container, busyCoresOf(name)];
    // The node's disk is what fills. But a size in the config says that the broker is meant to have less of it.
    const isTyped = hardware.diskBytes !== undefined && claims.some(({ isNodesDisk }) => isNodesDisk);
    const own: BrokerFacts = {
      busyCores,
      networkInBytesPerSecond: most(use('container-received')),
      networkOutBytesPerSecond: most(use('container-sent')),
      diskBytesPerSecond: sumOfKnown([most(use('container-read')), most(use('container-written'))]),
      volumes: isTyped ? [] : volumes,
      capacities: { cores: busyCores === undefined ? undefined : seen(container?.quotaCores) },
    };
    if (hasMachine || container?.quotaCores || !container?.machineCores) {
      return [own];
    }
    // Without node_exporter, the brokers' containers are all that is known to run on the node.
    const meanBusyCores = sum(neighbors.map((other) => busyCoresOf(other) ?? NaN)) / neighbors.length;
    const cores = seen(container.machineCores / neighbors.length);
    return meanBusyCores >= 0 ? [own, { busyCores: meanBusyCores, capacities: { cores } }] : [own];
  }

  return (name) => {
    const [placement, use] = [placements.get(name), uses.get(name)];
    if (!placement || !use) {
      return undefined;
    }
    const { machine, container, claims, neighbors } = placement;
    const onMachine = machine && machineFacts(machine, use.machine, neighbors.length, hardware);
    const hasCpu = onMachine?.facts.busyCores !== undefined;
    const volumes = claimedVolumes(name);
    const facts = container || claims.length > 0 ? containerFacts(name, volumes, hasCpu) : [];
    return {
      facts: [...facts, ...(onMachine ? [onMachine.facts] : [])].map((each) => ownFacts(each, hardware)),
      isStale:
        (machine?.cores !== undefined && !hasCpu) ||
        (machine?.filesystems.length ?? 0) > (onMachine?.facts.volumes?.length ?? 0) ||
        (container !== undefined && busyCoresOf(name) === undefined) ||
        claims.length > volumes.length,
      throttledRatio: most(use.container('container-throttled')) ?? 0,
      heldPerSecond: onMachine?.heldPerSecond ?? 0,
    };
  };
}
