/** What a broker's log directories and its own settings show of its resources. */
import { type BrokerFacts, capacityOf, type Volume } from '../../../core/capacity/hardware';
import type { Configs } from '../../../kafka/requests/configs';
import { heldBytesOf, type LogDirectory } from '../../../kafka/requests/log-dirs';

export const MAX_CONNECTIONS = 'max.connections';
/** Kafka's default, which stands for no limit. */
const UNLIMITED_CONNECTIONS = 2 ** 31 - 1;
/** Kafka gives the largest 64-bit number for an elastic file system, such as EFS. */
const UNLIMITED_BYTES = 2 ** 62;
/** Each directory's free space is read at its own moment, and writes go on between. */
const SAME_FREE_BYTES = 64e6;

/** Kafka gives each directory the figures of its volume, and does not say which share one. */
function volumesOf(directories: readonly LogDirectory[]): Volume[] {
  const volumes: Array<Volume & { paths: string[]; heldBytes: number }> = [];
  for (const directory of directories) {
    const { path, totalBytes, freeBytes: usableBytes } = directory;
    if (totalBytes && totalBytes < UNLIMITED_BYTES && usableBytes !== null) {
      const heldBytes = heldBytesOf([directory])!;
      const shared = volumes.find(
        (other) =>
          other.totalBytes === totalBytes &&
          Math.abs(other.usableBytes - usableBytes) <= SAME_FREE_BYTES &&
          // Two like disks that are filled alike hold more together than either has in use.
          other.heldBytes + heldBytes <= totalBytes - usableBytes + SAME_FREE_BYTES,
      );
      if (shared) {
        shared.paths.push(path);
        shared.heldBytes += heldBytes;
        shared.usableBytes = Math.min(shared.usableBytes, usableBytes);
      } else {
        volumes.push({ paths: [path], totalBytes, usableBytes, heldBytes });
      }
    }
  }
  return volumes.map(({ paths, totalBytes, usableBytes }) => ({ paths, totalBytes, usableBytes }));
}

export function factsOf(directories: readonly LogDirectory[], configs: Configs | undefined): BrokerFacts {
  const maxConnections = Number(configs?.values.get(MAX_CONNECTIONS));
  return {
    volumes: volumesOf(directories),
    logBytes: heldBytesOf(directories) ?? undefined,
    capacities: { connections: capacityOf(maxConnections < UNLIMITED_CONNECTIONS ? maxConnections : null, 'seen') },
  };
}
