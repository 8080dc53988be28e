/** A cluster that is given partition by partition, with brokers whose metrics are the sums of what they lead. */
import type { Volume } from '../../src/core/capacity/hardware';
import type { WatchSettings } from '../../src/core/cluster/evidence/settings';
import type { ClusterMetadata, PartitionMetadata } from '../../src/core/cluster/metadata';
import { metadataOf, SimulatedWatch } from './watched-cluster';

/** The limit of `LIMIT`, in messages of 1 kB. */
export const LIMIT_MESSAGES = 60_000;

export interface Placed extends Partial<PartitionMetadata> {
  replicas: number[];
  /** Of one broker's limit. */
  share?: number;
  /** By broker id: which of its disks holds the replica. The first, unless this says otherwise. */
  disks?: Record<number, number>;
}

export interface Layout {
  brokers: number;
  partitions: Placed[];
  racks?: string[];
  /** Ids. Their leaders have passed to the next replica. */
  down?: number[];
  /** The sizes of each broker's disks. They hold the logs and `otherBytes`. */
  diskBytes?: number[];
  otherBytes?: number;
  settings?: Partial<WatchSettings>;
  /** Of the broker with this id, as Kafka advertises it. */
  host?: (id: number) => string;
}

export const pathOf = (disk: number) => `/data/${disk}/logs`;

function metadataFor({
  brokers: count,
  partitions: placed,
  racks,
  down = [],
  diskBytes,
  otherBytes = 0,
  host,
}: Layout) {
  const counts = new Map<string, number>();
  const partitions = placed.map(({ share = 0, disks, topic = 'orders', ...own }): PartitionMetadata => {
    const isr = own.isr ?? own.replicas.filter((id) => !down.includes(id));
    const partition = counts.get(topic) ?? 0;
    counts.set(topic, partition + 1);
    const usual = {
      minIsr: Math.min(2, own.replicas.length),
      sizeBytes: 1e9,
      messagesPerSecond: share * LIMIT_MESSAGES,
    };
    return { topic, partition, leader: isr[0] ?? -1, isr, ...usual, ...own };
  });
  const bare = metadataOf(count, {}, { racks, host });
  const brokers = bare.brokers.map((broker) => {
    const heldOn = (disk: number) =>
      placed.flatMap(({ replicas, disks }, at) =>
        replicas.includes(broker.id) && (disks?.[broker.id] ?? 0) === disk ? at : [],
      );
    const held = diskBytes?.map((_, disk) => heldOn(disk)) ?? [];
    const volumes = held.map((indexes, disk): Volume => {
      const usedBytes = indexes.reduce((total, at) => total + partitions[at].sizeBytes, otherBytes);
      return { paths: [pathOf(disk)], totalBytes: diskBytes[disk], usableBytes: diskBytes[disk] - usedBytes };
    });
    const replicasByPath = held.length > 1 ? new Map(held.map((indexes, disk) => [pathOf(disk), indexes])) : undefined;
    return { ...broker, facts: { volumes }, replicasByPath };
  });
  return { ...bare, partitions, brokers: brokers.filter(({ id }) => !down.includes(id)) };
}

/** The broker with the id 1 is kafka-0. */
export function watchPlaced(layout: Layout): SimulatedWatch & { metadata: Omit<ClusterMetadata, 'atMs'> } {
  const metadata = metadataFor(layout);
  const watch = new SimulatedWatch(layout.brokers, { idle: 0.99, bytesPerSecond: 0 }, layout.settings);
  const led = watch.brokers.map(() => ({ bytes: 0, copies: 0 }));
  for (const { leader, isr, messagesPerSecond } of metadata.partitions.filter(({ leader }) => leader > 0)) {
    led[leader - 1].bytes += 1000 * messagesPerSecond;
    led[leader - 1].copies += 1000 * messagesPerSecond * (isr.length - 1);
  }
  led.forEach(({ bytes, copies }, at) => watch.brokers[at].set({ bytesPerSecond: bytes, copies: copies / bytes || 0 }));
  layout.down?.forEach((id) => watch.silent.add(id - 1));
  // The scripted brokers' two topics say nothing of these partitions, so the offsets alone place the traffic.
  watch.rewrite = (page) => page.replace(/^.*\{topic=.*\n/gm, '');
  return Object.assign(watch, { metadata });
}

export const judgePlaced = (layout: Layout) => watchPlaced(layout).after(45);
