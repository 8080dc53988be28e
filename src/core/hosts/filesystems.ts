/** Which of a machine's file systems hold a broker's logs, and which disks lie under them. */
import { groupBy, maxBy, minBy, sum } from '../base/statistics';
import { listNames } from '../base/words';
import type { MachinePart } from './queries';
import { having, least, type Parts, valuesOfLabel } from './rows';
import type { BrokerTarget } from './targets';

export interface Filesystem {
  mountpoint: string;
  device: string;
  totalBytes: number;
  /** Unknown where the free space is not exported. */
  usedBytes: number;
  compresses: boolean;
}

export interface FilesystemMatch {
  filesystems: Filesystem[];
  doubt?: string;
}

/** Where the system, containers, people and other programs keep their files. Kafka's own log is in `applogs` on MSK. */
const FOR_OTHERS =
  /^\/(boot|efi|run|snap|sys|proc|dev|etc|usr|tmp|home|var\/(log|tmp|cache|crash|snap|lib\/(docker|containerd|containers|kubelet|rancher)))(\/|$)|applog|backup|zookeeper|\/zk/i;
const FOR_KAFKA = /kafka|redpanda|confluent/i;
const FOR_DATA = /data|disk|storage|vol|ssd|nvme|raid|ebs/i;

/** One with Kafka's name that is smaller than this share of another is for the program, and not for its logs. */
const LEAST_SHARE_OF_LARGEST = 0.05;
/** Sizes are read at different moments, between which segments may have been deleted. */
const LEAST_USED_PER_LOG_BYTE = 0.5;

function filesystemsOf(parts: Parts<MachinePart>): Filesystem[] {
  const mounted = groupBy(
    parts('filesystem').filter(({ value }) => value > 0),
    ({ labels }) => labels.mountpoint ?? '',
  );
  return [...mounted].map(([mountpoint, [row]]) => ({
    mountpoint,
    device: row!.labels.device ?? mountpoint,
    totalBytes: row!.value,
    usedBytes: row!.value - (least(having(parts('filesystem-free'), 'mountpoint', mountpoint)) ?? NaN),
    compresses: ['zfs', 'btrfs'].includes(row!.labels.fstype ?? ''),
  }));
}

/** A bind mount shows a file system a second time. */
const distinct = (all: readonly Filesystem[]) =>
  [...groupBy(all, ({ device }) => device).values()].map((same) => minBy(same, (one) => one.mountpoint.length)!);

/** An exporter in a container may see the host's tree under one of these. */
const pathOnHost = ({ mountpoint }: Filesystem) => mountpoint.replace(/^\/(rootfs|host\/root|hostfs|host)(\/|$)/, '/');

/**
 * The deepest mount point above the directory. In a container a path means something else, so where Kafka gives the
 * size, it must agree, and else the one file system of that size is taken.
 */
function holding(all: readonly Filesystem[], { path, totalBytes }: NonNullable<BrokerTarget['logDirs']>[number]) {
  const sized = all.filter((one) => totalBytes === null || one.totalBytes === totalBytes);
  const above = sized.filter((one) => `${path}/`.startsWith(pathOnHost(one).replace(/\/?$/, '/')));
  const deepest = maxBy(above, (one) => pathOnHost(one).length);
  const [only, other] = totalBytes === null ? [] : distinct(sized);
  const isSure = deepest && (totalBytes !== null || pathOnHost(deepest) !== '/');
  return isSure ? deepest : other ? undefined : only;
}

function guess(all: readonly Filesystem[], logBytes: number, mustBeNamed: boolean): FilesystemMatch {
  const possible = distinct(all.filter((one) => !FOR_OTHERS.test(pathOnHost(one))));
  const largestBytes = Math.max(...possible.map((one) => (pathOnHost(one) === '/' ? 0 : one.totalBytes)));
  const canHold = (some: readonly Filesystem[]) =>
    some.length > 0 &&
    (some.some(({ compresses }) => compresses) ||
      !(sum(some.map(({ usedBytes }) => usedBytes)) < LEAST_USED_PER_LOG_BYTE * logBytes));
  const named = (name: RegExp) =>
    possible.filter((one) => name.test(one.mountpoint) && one.totalBytes >= LEAST_SHARE_OF_LARGEST * largestBytes);
  if (canHold(named(FOR_KAFKA)) || mustBeNamed) {
    return { filesystems: canHold(named(FOR_KAFKA)) ? named(FOR_KAFKA) : [] };
  }
  // `/data1` and `/data2` are two log directories. `/data` and `/var/lib/mysql-data` are not.
  const forData = named(FOR_DATA);
  if (canHold(forData) && new Set(forData.map(({ mountpoint }) => mountpoint.replace(/\d+/g, ''))).size === 1) {
    return { filesystems: forData };
  }
  const left = possible.filter((one) => canHold([one]));
  const towers = (one: Filesystem) =>
    left.every((other) => other === one || (one.totalBytes >= 2 * other.totalBytes && one.usedBytes > other.usedBytes));
  const filesystems = left.filter(towers);
  const places = listNames(left.map(({ mountpoint }) => mountpoint));
  return { filesystems, doubt: filesystems.length === 0 && left.length > 1 ? `they may be on ${places}` : undefined };
}

interface Situation {
  /** From the config. */
  mountpoints: readonly string[];
  /** A pod's volume is no part of its node's tree, so the node's own disk must not stand in for it. */
  isInPod: boolean;
  /** Other brokers run on the machine. */
  isShared: boolean;
}

export function findFilesystems(
  parts: Parts<MachinePart>,
  { logDirs = [], logBytes = 0 }: BrokerTarget,
  { mountpoints, isInPod, isShared }: Situation,
): FilesystemMatch {
  const all = filesystemsOf(parts);
  if (mountpoints.length > 0) {
    const filesystems = distinct(all.filter((one) => mountpoints.includes(one.mountpoint)));
    const isMissing = filesystems.length === 0 && all.length > 0;
    return { filesystems, doubt: isMissing ? `nothing is mounted at ${listNames([...mountpoints])}` : undefined };
  }
  const exact = logDirs.flatMap((dir) => (isInPod && dir.totalBytes === null ? [] : (holding(all, dir) ?? [])));
  if (exact.length > 0 && exact.length === logDirs.length) {
    return { filesystems: distinct(exact) };
  }
  const sizes = logDirs.flatMap(({ totalBytes }) => totalBytes ?? []);
  const match = guess(sizes.length > 0 ? all.filter((one) => sizes.includes(one.totalBytes)) : all, logBytes, isInPod);
  const places = listNames(match.filesystems.map(({ mountpoint }) => mountpoint));
  return isShared && match.filesystems.length > 1
    ? { filesystems: [], doubt: `it shares its machine, and they may be on any of ${places}` }
    : match;
}

/** The kernel's names of the disks under these file systems. Empty unless that of each is known. */
export function disksUnder(parts: Parts<MachinePart>, filesystems: readonly Filesystem[]): string[] {
  const disks = valuesOfLabel(parts('disk'), 'device');
  const sole = (some: readonly string[]) => (some.length === 1 ? some[0] : undefined);
  const diskOf = ({ device }: Filesystem) => {
    const name = device.replace(/^\/dev\//, '');
    if (name.startsWith('mapper/')) {
      const [mapped] = valuesOfLabel(having(parts('mapper'), 'name', name.slice('mapper/'.length)), 'device');
      return mapped ?? sole(disks.filter((disk) => disk.startsWith('dm-'))) ?? sole(disks);
    }
    // The exporter leaves partitions out. A file system from the network, or of ZFS, has no one disk.
    const whole = name.replace(/(?<=\d)p\d+$|(?<=^[a-z]+d[a-z]+)\d+$/, '');
    return (
      [whole, name].find((one) => disks.includes(one)) ??
      (/^\/dev\/(root|disk\/)/.test(device) ? sole(disks) : undefined)
    );
  };
  const found = parts('filesystem').length === 0 ? [sole(disks)] : filesystems.map(diskOf);
  return found.includes(undefined) ? [] : [...new Set(found as string[])];
}
