/** How the batches of Kafka's Java producer form at a given rate. See its RecordAccumulator and BuiltInPartitioner. */
import {
  BATCH_HEADER_BYTES,
  type BatchShape,
  clientsOf,
  DEFAULT_PRODUCERS_PER_BROKER,
  type Workload,
} from './workload';

/** The default of `linger.ms` since Kafka 4.0. */
export const LINGER_SECONDS = 0.005;

/** Small batches come in two sizes, mixed over this many requests. A prime, so that it does not beat against the partitions. */
export const MIXED_TURNS = 7;
/** From here on, a whole number of messages is within 3% of any mean. */
const MIXED_UNDER_MESSAGES = 16;

const PACKING_SECONDS = 0.002;
/** Requests come in two sizes too, mixed over this many at most. */
export const MIXED_REQUESTS = 8;

/** Of a whole cluster. */
export interface Flow {
  messagesPerSecond: number;
  brokerCount: number;
}

export interface Batching {
  /** The mean that gathers before a batch is sent. The batch size may allow fewer. */
  messagesPerBatch: number;
  batchesPerRequest: number;
}

/** Whole numbers alone would halve the requests where a batch goes from one message to two, and hide a limit there. */
function sendable(messages: number): number {
  return messages < MIXED_UNDER_MESSAGES ? Math.round(messages * MIXED_TURNS) / MIXED_TURNS : Math.round(messages);
}

/**
 * A batch leaves one linger after its first message, so it holds 1 + rate × linger. Null where batches are full at any
 * rate.
 *
 * Without keys, a producer sticks to one partition of each topic, and the whole of its rate goes into that batch. With
 * keys, its messages are spread, and the first batch that is due takes along all the others for the same broker:
 * m messages touch p × (1 − (1 − 1/p)^m) of p partitions.
 */
export function batchingAt(workload: Workload, { messagesPerSecond, brokerCount }: Flow): Batching | null {
  const { batchBytes, keys, topics, partitionsPerBroker, producersPerBroker = DEFAULT_PRODUCERS_PER_BROKER } = workload;
  if (clientsOf(workload) === 'bulk' || batchBytes === 0 || workload.batchesPerRequest !== undefined) {
    return null;
  }
  const gathered = (messagesPerSecond / Math.max(1, producersPerBroker * brokerCount)) * LINGER_SECONDS;
  if (keys === 0) {
    return { messagesPerBatch: sendable(1 + gathered / topics), batchesPerRequest: 1 };
  }
  const messages = 1 + gathered / brokerCount;
  const partitions = topics * Math.min(partitionsPerBroker, Math.ceil(keys / brokerCount));
  const batchesPerRequest = Math.max(1, Math.round(partitions * (1 - (1 - 1 / partitions) ** messages)));
  return { messagesPerBatch: sendable(Math.max(1, messages / batchesPerRequest)), batchesPerRequest };
}

/**
 * A producer sends all the full batches that it has for a broker in one request. From 1,900 to 18,000 batches a second
 * to one broker, `ProducerPerformance` packed √(rate × 2 ms) of them, give or take a fifth. The result has four binary
 * digits: whole numbers would halve the requests at one rate, and finer ones would make the mix repeat only slowly.
 */
export function packedBatches(workload: Workload, batchesPerSecond: number, brokerCount: number): number {
  const { producersPerBroker = DEFAULT_PRODUCERS_PER_BROKER } = workload;
  const toOneBroker = batchesPerSecond / Math.max(1, producersPerBroker * brokerCount) / brokerCount;
  const batches = clientsOf(workload) === 'bulk' ? 1 : Math.max(1, Math.sqrt(toOneBroker * PACKING_SECONDS));
  const step = Math.min(1, 2 ** Math.floor(Math.log2(batches)) / MIXED_REQUESTS);
  return Math.round(batches / step) * step;
}

/** What full batches become at a rate. A batch's bytes are taken to lie on the line from one message to all. */
export function shapeAt(workload: Workload, full: BatchShape, flow: Flow): BatchShape {
  const messagesPerBatch = batchingAt(workload, flow)?.messagesPerBatch ?? Infinity;
  if (messagesPerBatch >= full.messagesPerBatch) {
    return full;
  }
  const fullBytes = full.messagesPerBatch * full.wireBytesPerMessage;
  const { loneBatchBytes = BATCH_HEADER_BYTES + (fullBytes - BATCH_HEADER_BYTES) / full.messagesPerBatch } = full;
  const bytes = loneBatchBytes + ((messagesPerBatch - 1) * (fullBytes - loneBatchBytes)) / (full.messagesPerBatch - 1);
  return { ...full, messagesPerBatch, wireBytesPerMessage: bytes / messagesPerBatch };
}

/** The rate that stays within so many bytes. Fewer messages make smaller batches, whose headers weigh more. */
export function messagesPerSecondWithin(
  bytesPerSecond: number,
  workload: Workload,
  full: BatchShape,
  brokerCount: number,
): number {
  for (let messagesPerSecond = bytesPerSecond / full.wireBytesPerMessage; ;) {
    const fitting = bytesPerSecond / shapeAt(workload, full, { messagesPerSecond, brokerCount }).wireBytesPerMessage;
    if (!(fitting < messagesPerSecond)) {
      return messagesPerSecond;
    }
    messagesPerSecond = fitting;
  }
}
