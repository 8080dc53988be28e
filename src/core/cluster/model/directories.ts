/** Which of a broker's disks holds a replica, and how full the disks are once replicas have moved. */
import { maxBy, sum } from '../../base/statistics';
import { type Capacities, capacityOf, fullnessOf, type Volume } from '../../capacity/hardware';
import { type Broker, mapRange, type Partitions, type Placement } from './model';

const isUnder = (path: string, mount: string) => `${path}/`.startsWith(mount.endsWith('/') ? mount : `${mount}/`);

/** Kafka names a volume by its log directories, and a host by the mount point above them. */
export function volumeOf(path: string, volumes: readonly Volume[]): Volume | undefined {
  const fitOf = ({ paths }: Volume) =>
    Math.max(-1, ...paths.map((mount) => (isUnder(path, mount) ? mount.length : -1)));
  const best = maxBy(volumes, fitOf);
  return best && (volumes.length === 1 || fitOf(best) >= 0) ? best : undefined;
}

/** Only moves of replicas need these, so they are worked out on first use. */
const pathsByIndex = new WeakMap<ReadonlyMap<string, readonly number[]>, Map<number, string>>();

/** Undefined where the broker has only one log directory, or Kafka is left to choose. */
export function directoryOf({ byDirectory }: Partitions, index: number, placement: Placement, id: number) {
  const measured = byDirectory.get(id);
  if (measured && !pathsByIndex.has(measured)) {
    const pairs = [...measured].flatMap(([path, held]) => held.map((each) => [each, path] as const));
    pathsByIndex.set(measured, new Map(pairs));
  }
  return placement.directories?.get(id) ?? (measured && pathsByIndex.get(measured)!.get(index));
}

/** Whether this broker holds the partition in both placements, and in the same directory. */
export function liesAlike(partitions: Partitions, index: number, one: Placement, other: Placement, id: number) {
  return (
    one.replicas.includes(id) &&
    other.replicas.includes(id) &&
    directoryOf(partitions, index, one, id) === directoryOf(partitions, index, other, id)
  );
}

/** Bytes that come to a log directory, or with a minus leave it. */
export interface Deposit {
  path: string | undefined;
  bytes: number;
}

/** Where the disk is not known, the worst is assumed: bytes come to the fullest, and leave another. */
export function withDeposits(broker: Broker, deposits: readonly Deposit[]): Broker {
  const volumes = broker.volumes.map((volume) => ({ ...volume }));
  for (const { path, bytes } of deposits) {
    const named = path === undefined ? undefined : volumeOf(path, volumes);
    const volume = named ?? (bytes > 0 || volumes.length === 1 ? maxBy(volumes, fullnessOf) : undefined);
    if (volume) {
      volume.usableBytes -= bytes;
    }
  }
  const fullest = maxBy(volumes, fullnessOf);
  const total = sum(deposits.map(({ bytes }) => bytes));
  const plus = (bytes: number | undefined) => (bytes === undefined ? bytes : Math.max(0, bytes + total));
  const load = mapRange(broker.load, (each) => ({
    ...each,
    logBytes: plus(each.logBytes),
    diskUsedBytes: fullest ? Math.max(0, fullest.totalBytes - fullest.usableBytes) : plus(each.diskUsedBytes),
  }));
  const diskBytes = capacityOf(fullest?.totalBytes, 'seen') ?? broker.capacities.diskBytes;
  return { ...broker, load, volumes, capacities: { ...broker.capacities, diskBytes } };
}

/** With all of its disks as one, as an empty broker like it would fill them. */
export function wholeCapacitiesOf({ capacities, volumes }: Broker): Capacities {
  const diskBytes = capacityOf(sum(volumes.map(({ totalBytes }) => totalBytes)), 'seen');
  return diskBytes ? { ...capacities, diskBytes } : capacities;
}
