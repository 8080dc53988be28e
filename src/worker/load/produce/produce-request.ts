import { nowMs } from '../../../system/clock';
import { MIXED_REQUESTS } from '../../../core/capacity/batching';
import type { Workload } from '../../../core/capacity/workload';
import type { BatchPool } from '../batches/pool';
import { BATCH } from '../batches/record-batch';
import { byTopic, type TopicPartition } from '../../contract/layout';
import { encodeString, requestHeader } from '../../../kafka/wire/fields';
import type { Sequences } from './sequences';

const PRODUCE = 0;
/** The first that allows zstd. Kafka has taken it since 2.1. */
const VERSION = 7;
const TIMEOUT_MS = 30_000;

/** The bytes that come before one batch, with room at their end for its size and its header. */
interface Lead {
  template: Buffer;
  partition: number;
  slot: number;
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Encodes Produce requests for one broker as small fresh pieces between the pool's own, uncopied batch bodies. */
export class ProduceRequests {
  private readonly leadsByTurn = new Map<number, Lead[]>();
  private readonly start: Buffer;
  /** After this many turns, requests go to the same partitions again. */
  readonly turnsPerRound: number;

  constructor(
    private readonly partitions: TopicPartition[],
    /** A mean, if it is not whole. */
    private readonly batchesPerRequest: number,
    acks: Workload['acks'],
    private readonly pool: BatchPool,
  ) {
    const fields = Buffer.alloc(8);
    // No transactional id.
    fields.writeInt16BE(-1, 0);
    fields.writeInt16BE(acks === 'all' ? -1 : 1, 2);
    fields.writeInt32BE(TIMEOUT_MS, 4);
    this.start = Buffer.concat([requestHeader(PRODUCE, VERSION), fields]);
    const parts = MIXED_REQUESTS * partitions.length;
    this.turnsPerRound = parts / greatestCommonDivisor(parts, MIXED_REQUESTS * batchesPerRequest);
  }

  get approximateBytes(): number {
    return this.batchesPerRequest * this.pool.largestBatchBytes;
  }

  /** The pieces of one request. Successive turns go round the partitions. */
  encode(turn: number, sequences: Sequences | null): Buffer[] {
    // Not the wall clock: brokers reject records from the future, and delete those from long ago.
    const timestampMs = Math.floor(nowMs());
    const pieces: Buffer[] = [];
    let bytes = 0;
    for (const { template, partition, slot } of this.leads(turn % this.turnsPerRound)) {
      const batch = this.pool.next(partition, turn);
      const lead = Buffer.allocUnsafe(template.length);
      const headerAt = lead.length - BATCH.headerBytes;
      lead.set(template);
      lead.writeInt32BE(batch.bytes, headerAt - 4);
      batch.writeHeader(lead, headerAt, timestampMs);
      if (sequences) {
        sequences.number(lead, headerAt, slot, this.pool.messagesAt(turn));
        batch.seal(lead, headerAt);
      }
      pieces.push(lead, batch.body);
      bytes += lead.length + batch.body.length;
    }
    pieces[0]!.writeInt32BE(bytes - 4);
    return pieces;
  }

  private leads(turn: number): Lead[] {
    const known = this.leadsByTurn.get(turn);
    if (known) {
      return known;
    }
    const firstSlot = Math.floor(turn * this.batchesPerRequest);
    const topics = byTopic(
      Array.from({ length: Math.floor((turn + 1) * this.batchesPerRequest) - firstSlot }, (_, index) => {
        const slot = (firstSlot + index) % this.partitions.length;
        return { ...this.partitions[slot]!, slot };
      }),
    );
    const leads = topics.flatMap(({ topic, partitions }, topicIndex) =>
      partitions.map(({ partition, slot }, index) => {
        const template = Buffer.concat([
          ...(topicIndex === 0 && index === 0 ? [this.start, int32(topics.length)] : []),
          ...(index === 0 ? [encodeString(topic), int32(partitions.length)] : []),
          int32(partition),
          Buffer.alloc(4 + BATCH.headerBytes),
        ]);
        return { template, partition, slot };
      }),
    );
    this.leadsByTurn.set(turn, leads);
    return leads;
  }
}
