import { sum } from '../../../core/base/statistics';
import type { Steps } from '../../../core/base/steps';
import type { BrokerMetadata, PartitionMetadata } from '../../../core/cluster/metadata';
import type { LogDirectory } from '../../../kafka/requests/log-dirs';
import type { Partitions } from './partitions';

type Holdings = Pick<BrokerMetadata, 'bytesBehind' | 'bytesBehindLeaders' | 'replicasByPath'>;

/** Gathers the brokers' log directories one at a time, and keeps only what leaders and lagging replicas hold. */
export class ReplicaSizes {
  /** For each broker that has told its sizes, those of its out-of-sync replicas. */
  private readonly lagging = new Map<number, Map<PartitionMetadata, number>>();
  /** For each broker with several directories, the replicas in each. */
  private readonly placed = new Map<number, Map<string, PartitionMetadata[]>>();

  constructor(private readonly partitions: Partitions) {}

  /** Fills in the sizes of the partitions that this broker leads. */
  *add(brokerId: number, directories: readonly LogDirectory[]): Steps<void> {
    const lagging = new Map<PartitionMetadata, number>();
    const byPath = new Map(
      directories.length > 1 ? directories.map(({ path }) => [path, [] as PartitionMetadata[]]) : [],
    );
    for (const { path, topics } of directories) {
      for (const { topic, partitions } of topics) {
        for (const { partition, sizeBytes, isFuture } of partitions) {
          const known = isFuture ? undefined : this.partitions.get(topic)?.get(partition);
          if (known?.leader === brokerId) {
            known.sizeBytes = sizeBytes;
          } else if (known && !known.isr.includes(brokerId)) {
            lagging.set(known, sizeBytes);
          }
          if (known) {
            byPath.get(path)?.push(known);
          }
          yield;
        }
      }
      this.lagging.set(brokerId, lagging);
    }
    if (byPath.size > 0) {
      this.placed.set(brokerId, byPath);
    }
  }

  /**
   * A replica that a broker does not have yet is behind by the whole partition. A broker's backlog is unknown if its
   * own sizes are, or that of a leader which it trails.
   */
  *holdings(partitions: readonly PartitionMetadata[]): Steps<Map<number, Holdings>> {
    const behind = new Map([...this.lagging.keys()].map((id) => [id, new Map<number, number>()]));
    const places = new Map<PartitionMetadata, number>();
    for (const [place, partition] of partitions.entries()) {
      const { leader, replicas, isr, sizeBytes } = partition;
      for (const id of leader < 0 ? [] : replicas) {
        const byLeader = id === leader || isr.includes(id) ? undefined : behind.get(id);
        const bytes = byLeader && Math.max(0, (sizeBytes ?? NaN) - (this.lagging.get(id)!.get(partition) ?? 0));
        byLeader?.set(leader, (byLeader.get(leader) ?? 0) + bytes!);
      }
      if (this.placed.size > 0) {
        places.set(partition, place);
      }
      yield;
    }
    const holdings = new Map<number, Holdings>();
    for (const [id, byLeader] of behind) {
      const [bytes, byPath] = [sum([...byLeader.values()]), this.placed.get(id)];
      holdings.set(id, {
        bytesBehind: Number.isNaN(bytes) ? null : bytes,
        bytesBehindLeaders: bytes > 0 ? byLeader : undefined,
        replicasByPath:
          byPath && new Map([...byPath].map(([path, held]) => [path, held.map((each) => places.get(each)!)])),
      });
      yield;
    }
    return holdings;
  }
}
