import { isDeepStrictEqual } from 'node:util';
import { messageOf, type Problem } from '../../../core/base/failure';
import { NO_BOOTSTRAP } from '../../../core/cluster/evidence/evidence';
import type { ClusterMetadata } from '../../../core/cluster/metadata';
import type { KafkaConnection } from '../../../kafka/client';
import type { Metadata } from '../../../kafka/requests/metadata';
import { nowMs } from '../../../system/clock';
import { waitAtMost } from '../../../system/waiting';
import { connectionOf } from '../../config/kafka-connection';
import type { ClusterConfig } from '../../config/schema';
import { BrokerConnections } from './broker-connections';
import { LogPasts } from './log-pasts';
import { OffsetRates } from './offset-rates';
import { findBrokers, Poll } from './poll';

const DEADLINE_SECONDS = 25;
/** Load balancers drop an idle connection without a word, and its broker would then seem not to answer. */
const MAX_IDLE_MS = 150_000;

/** Polls what Kafka itself says of a cluster. Its connections keep the process alive until `close`. */
export class MetadataReader {
  private connections: BrokerConnections | null = null;
  private reading: Promise<ClusterMetadata | Problem> | null = null;
  private lastReadAtMs = -Infinity;
  private known: Metadata | null = null;
  private rates: OffsetRates;
  private pasts = new LogPasts();
  private isClosed = false;

  constructor(
    private readonly cluster: ClusterConfig,
    private readonly rateWindowMs = 0,
  ) {
    this.rates = new OffsetRates(rateWindowMs);
  }

  /** Never rejects. A call during a poll shares that poll. */
  read(): Promise<ClusterMetadata | Problem> {
    return (this.reading ??= this.readInTime().finally(() => (this.reading = null)));
  }

  close(): void {
    this.isClosed = true;
    this.disconnect();
  }

  private async readInTime(): Promise<ClusterMetadata | Problem> {
    const tooSlow = () => Promise.reject(new Error(`Kafka did not answer in ${DEADLINE_SECONDS} s.`));
    try {
      const kafka = connectionOf(this.cluster);
      return kafka ? await waitAtMost(DEADLINE_SECONDS * 1000, this.poll(kafka), tooSlow) : NO_BOOTSTRAP;
    } catch (error) {
      this.disconnect();
      return { code: 'assignment-unreadable', message: `The replica assignment cannot be read. ${messageOf(error)}` };
    }
  }

  private async poll(kafka: KafkaConnection): Promise<ClusterMetadata> {
    if (this.isClosed) {
      throw new Error('The connections were closed.');
    }
    const atMs = nowMs();
    if (atMs - this.lastReadAtMs > MAX_IDLE_MS || !isDeepStrictEqual(kafka, this.connections?.kafka)) {
      this.disconnect();
    }
    this.lastReadAtMs = atMs;
    const connections = (this.connections ??= new BrokerConnections(kafka));
    await connections.prepareLogin();
    const found = await findBrokers(connections, this.known);
    if (found.clusterId !== this.known?.clusterId) {
      this.rates = new OffsetRates(this.rateWindowMs);
      this.pasts = new LogPasts();
    }
    this.known = found;
    const metadata = await new Poll(connections, found).read(atMs, this.rates, this.pasts);
    if (connections !== this.connections) {
      // Closing them makes every broker look silent.
      throw new Error('The connections were closed.');
    }
    connections.closeUnused();
    return metadata;
  }

  private disconnect(): void {
    this.connections?.close();
    this.connections = null;
  }
}
