/** Just enough of Kafka's protocol, at the versions that kafkajs and the generator use, to stand in for a broker. */
export const API = {
  produce: 0,
  listOffsets: 2,
  metadata: 3,
  findCoordinator: 10,
  saslHandshake: 17,
  apiVersions: 18,
  saslAuthenticate: 36,
};

export class FrameReader {
  constructor(
    readonly frame: Buffer,
    public at = 0,
  ) {}

  skip(bytes: number): this {
    this.at += bytes;
    return this;
  }

  int16(): number {
    return this.frame.readInt16BE(this.skip(2).at - 2);
  }

  int32(): number {
    return this.frame.readInt32BE(this.skip(4).at - 4);
  }

  bytes(length = this.int32()): Buffer {
    return this.frame.subarray(this.at, this.skip(length).at);
  }

  string(): string {
    return this.bytes(Math.max(0, this.int16())).toString();
  }

  array<T>(item: () => T): T[] {
    return Array.from({ length: Math.max(0, this.int32()) }, item);
  }
}

export type Field = number[] | Field[];

export const int16 = (value: number) => [(value >> 8) & 255, value & 255];
export const int32 = (value: number) => [...int16(value >> 16), ...int16(value)];
export const int64 = (value: number) => [...int32(value >> 31), ...int32(value)];
export const string = (text: string) => [...int16(Buffer.byteLength(text)), ...Buffer.from(text)];
export const array = <T>(items: T[], item: (value: T) => Field): Field => [int32(items.length), items.map(item)];

export function response(correlationId: number, ...fields: Field[]): Buffer {
  const body = (fields as unknown[]).flat(Infinity) as number[];
  return Buffer.from([...int32(body.length + 4), ...int32(correlationId)].concat(body));
}

export function readRequest(frame: Buffer) {
  const body = new FrameReader(frame, 4);
  const header = { apiKey: body.int16(), version: body.int16(), correlationId: body.int32(), clientId: body.string() };
  return { ...header, body };
}

export type ProducedTopics = Array<{ topic: string; partitions: Array<{ partition: number; batch: Buffer }> }>;

/** Produce, version 7. */
export function readProduce(body: FrameReader): ProducedTopics {
  body.string();
  return body.skip(6).array(() => ({
    topic: body.string(),
    partitions: body.array(() => ({ partition: body.int32(), batch: body.bytes() })),
  }));
}

export function countRecords(topics: ProducedTopics): number {
  return topics.flatMap(({ partitions }) => partitions).reduce((count, { batch }) => count + batch.readInt32BE(57), 0);
}

const OFFSETS_AND_TIME = [...int64(-1), ...int64(-1), ...int64(-1)];

export function produceResponse(correlationId: number, topics: ProducedTopics, errorCode: number): Buffer {
  const results = array(topics, ({ topic, partitions }) => [
    string(topic),
    array(partitions, ({ partition }) => [int32(partition), int16(errorCode), OFFSETS_AND_TIME]),
  ]);
  return response(correlationId, results, int32(0));
}

/** Cuts a stream into frames, each with its leading size. A frame is valid only until `onFrame` returns. */
export function frameSplitter(onFrame: (frame: Buffer) => void): (chunk: Buffer) => void {
  let held = Buffer.alloc(4);
  let heldBytes = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      const wantedBytes = heldBytes < 4 ? 4 : 4 + held.readInt32BE();
      held = held.length < wantedBytes ? Buffer.concat([held], wantedBytes) : held;
      const copied = chunk.copy(held, heldBytes, at, Math.min(chunk.length, at + wantedBytes - heldBytes));
      at += copied;
      heldBytes += copied;
      if (heldBytes > 4 && heldBytes === wantedBytes) {
        heldBytes = 0;
        onFrame(held.subarray(0, wantedBytes));
      }
    }
  };
}
