/** What a broker has of each resource, and what sources other than its own metrics can say of it. */

/** Per broker, as typed in the config. Rates are sustained ones. */
export interface Hardware {
  /** In each direction. */
  networkBytesPerSecond?: number;
  diskBytes?: number;
  /** Its volumes are other programs' too, so how full they are is left out. */
  sharedDisk?: boolean;
  diskBytesPerSecond?: number;
  cores?: number;
  /** The guideline for replicas on one broker. */
  partitions?: number;
  /** Its `max.connections`, for where Kafka is not asked. */
  connections?: number;
  pricePerMonth?: number;
}

/** Amazon MSK's advice for its larger brokers. Kafka itself sets no limit. */
export const PARTITIONS_GUIDELINE = 4000;

export interface Capacity {
  /** Over 0. */
  value: number;
  /** `throttled` is what a link carries while a cloud holds its packets back. */
  origin: 'typed' | 'seen' | 'guideline' | 'throttled';
  /** So many brokers have this one link between them, and its use is theirs together. */
  sharedBy?: number;
  /** A card's stated speed. A cloud may sustain far less, so a low share of it proves nothing. */
  mayBeBurst?: true;
}

export type CapacityName = Exclude<keyof Hardware, 'pricePerMonth' | 'sharedDisk'> | 'openFiles';

/** One that is absent is unknown. */
export type Capacities = Partial<Record<CapacityName, Capacity>>;

/** Exporters and Kafka write 0 or a negative number for "unknown". */
export function capacityOf(value: number | null | undefined, origin: Capacity['origin']): Capacity | undefined {
  return typeof value === 'number' && value > 0 && value < Infinity ? { value, origin } : undefined;
}

/** Of each capacity that any of these has. */
export function smallestCapacities(all: readonly Capacities[]): Capacities {
  const smallest: Capacities = {};
  for (const capacities of all) {
    for (const [name, capacity] of Object.entries(capacities) as Array<[CapacityName, Capacity | undefined]>) {
      if (capacity && capacity.value < (smallest[name]?.value ?? Infinity)) {
        smallest[name] = capacity;
      }
    }
  }
  return smallest;
}

/** A file system that holds log directories. */
export interface Volume {
  /** Its log directories where Kafka names them, and otherwise its mount point or claim. */
  paths: readonly string[];
  totalBytes: number;
  /** What Kafka may still write. A file system keeps some of its free space back. */
  usableBytes: number;
}

export const fullnessOf = ({ totalBytes, usableBytes }: Volume) => 1 - usableBytes / totalBytes;

/** What one source, such as a host's series or Kafka's API, shows of one broker. Whatever is absent is unknown. */
export interface BrokerFacts {
  /** Processor seconds a second, of the same thing whose `cores` it gives: the host, or the container. */
  busyCores?: number;
  networkInBytesPerSecond?: number;
  networkOutBytesPerSecond?: number;
  /** Read and written. */
  diskBytesPerSecond?: number;
  /** The share of time with any request in flight. */
  diskBusyRatio?: number;
  /** The sum of its replicas' sizes. */
  logBytes?: number;
  replicaCount?: number;
  volumes?: readonly Volume[];
  /** That of the disk follows from `volumes`. */
  capacities?: Capacities;
}

/** What of them is about the broker's own hardware. */
export const ownFacts = (facts: BrokerFacts, { sharedDisk }: Hardware): BrokerFacts =>
  sharedDisk ? { ...facts, volumes: [] } : facts;
