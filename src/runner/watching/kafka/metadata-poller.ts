import type { Problem } from '../../../core/base/failure';
import { ownFacts } from '../../../core/capacity/hardware';
import { NO_BOOTSTRAP } from '../../../core/cluster/evidence/evidence';
import { Gains } from '../../../core/cluster/evidence/gains';
import { MetadataMemory } from '../../../core/cluster/evidence/metadata-memory';
import { metadataPeriodMs } from '../../../core/cluster/evidence/settings';
import type { ClusterMetadata } from '../../../core/cluster/metadata';
import { nowMs } from '../../../system/clock';
import { inSlices } from '../../../system/slices';
import type { ClusterConfig } from '../../config/schema';
import { MetadataReader } from './metadata-reader';

const NOT_READ: Problem = { code: 'metrics-pending', message: "Kafka's metadata has not been read yet." };

/** The latest that Kafka has said of a cluster, for as long as that counts. */
export class MetadataPoller {
  private readonly reader: MetadataReader;
  private readonly memory: MetadataMemory;
  private readonly gains = new Gains();
  private latest: ClusterMetadata | Problem;
  private askedAtMs = -Infinity;
  private reading: Promise<void> | null = null;

  constructor(private readonly cluster: ClusterConfig) {
    // A little under the time between two polls, so that each regular one begins a new window.
    this.reader = new MetadataReader(cluster, 0.8 * metadataPeriodMs(cluster, 0));
    this.latest = cluster.bootstrap ? NOT_READ : NO_BOOTSTRAP;
    this.memory = new MetadataMemory(cluster, this.latest);
  }

  /** How old the last poll may be before the next is due. Rates need a second reading, so that comes at once. */
  get periodMs(): number {
    const { latest } = this;
    if ('code' in latest) {
      return metadataPeriodMs(this.cluster, 0);
    }
    return latest.isSecondReading ? metadataPeriodMs(this.cluster, latest.partitions.length) : 0;
  }

  /** Polls unless that was done within `maxAgeMs`. True if there is a new answer. */
  async refresh(maxAgeMs: number): Promise<boolean> {
    if (!this.cluster.bootstrap || (!this.reading && nowMs() - this.askedAtMs < maxAgeMs)) {
      return false;
    }
    await (this.reading ??= this.read().finally(() => (this.reading = null)));
    return true;
  }

  current(): ClusterMetadata | Problem {
    return this.memory.recall(nowMs());
  }

  close(): void {
    this.reader.close();
  }

  private async read(): Promise<void> {
    this.askedAtMs = nowMs();
    const poll = await this.reader.read();
    this.latest = 'code' in poll ? poll : this.gains.note(this.withOwnFacts(poll));
    await inSlices(this.memory.note(this.latest));
  }

  private withOwnFacts(poll: ClusterMetadata): ClusterMetadata {
    const { hardware } = this.cluster;
    const brokers = poll.brokers.map((broker) => ({
      ...broker,
      facts: broker.facts && ownFacts(broker.facts, hardware),
    }));
    return { ...poll, brokers };
  }
}
