import { Socket, type SocketConstructorOpts } from 'node:net';
import {
  API,
  array,
  countRecords,
  frameSplitter,
  int16,
  int32,
  int64,
  produceResponse,
  readProduce,
  readRequest,
  response,
  string,
} from '../../src/lab/scripted/kafka-frames';
import { listen } from '../../src/lab/scripted/loopback-server';
import { LOOPBACK } from '../../src/lab/ports';

/** Brokers that acknowledge everything and keep nothing. Every topic exists. There are no groups and no fetches. */
export interface Sink {
  bootstrap: string[];
  /** Records that arrived in whole requests. */
  receivedMessages: number;
  /** The same, in the order of `bootstrap`. */
  receivedByBroker: number[];
  stop(): void;
}

const VERSIONS = [
  [API.produce, 7],
  [API.listOffsets, 1],
  [API.metadata, 6],
  [API.apiVersions, 2],
  // For a gate in front, which answers these itself.
  [API.saslHandshake, 1],
  [API.saslAuthenticate, 1],
] as const;

const readBuffer = Buffer.alloc(256 * 1024);

/** Node offers reads into a reused buffer only to clients. Without them the sink would be slower than the generator. */
function withReusedBuffer(accepted: Socket, onChunk: (chunk: Buffer) => void): Socket {
  const callback = (length: number) => (onChunk(readBuffer.subarray(0, length)), true);
  const options = { handle: Reflect.get(accepted, '_handle'), onread: { buffer: readBuffer, callback } };
  return new Socket(options as SocketConstructorOpts).on('close', () => accepted.destroy());
}

export async function startSink({ brokers = 1, partitionsPerBroker = 10 } = {}): Promise<Sink> {
  const sockets = new Set<Socket>();
  const brokerIds = Array.from({ length: brokers }, (_, index) => index + 1);
  const partitions = Array.from({ length: brokers * partitionsPerBroker }, (_, partition) => partition);

  const answer = (frame: Buffer, brokerIndex: number): Buffer => {
    const { apiKey, correlationId, body } = readRequest(frame);
    if (apiKey === API.produce) {
      const topics = readProduce(body);
      const count = countRecords(topics);
      sink.receivedMessages += count;
      sink.receivedByBroker[brokerIndex]! += count;
      return produceResponse(correlationId, topics, 0);
    }
    if (apiKey === API.listOffsets) {
      const offset = () => [int32(body.bytes(12).readInt32BE()), int16(0), int64(-1), int64(0)];
      const topics = body.skip(4).array(() => [string(body.string()), array(body.array(offset), (one) => one)]);
      return response(correlationId, int32(topics.length), topics);
    }
    if (apiKey === API.metadata) {
      const nodes = array(brokerIds, (id) => [int32(id), string(LOOPBACK), int32(servers[id - 1]!.port), int16(-1)]);
      const leaders = array(partitions, (partition) => {
        const leader = 1 + (partition % brokers);
        return [int16(0), int32(partition), int32(leader), array([leader], int32), array([leader], int32), int32(0)];
      });
      const names = body.array(() => body.string());
      const topics = array(names, (name) => [int16(0), string(name), [0], leaders]);
      return response(correlationId, int32(0), nodes, string('sink'), int32(1), topics);
    }
    const versions = array([...VERSIONS], ([key, version]) => [int16(key), int16(version), int16(version)]);
    return response(correlationId, int16(0), versions, int32(0));
  };

  const serve = (accepted: Socket, brokerIndex: number) => {
    const socket: Socket = withReusedBuffer(
      accepted,
      frameSplitter((frame) => socket.write(answer(frame, brokerIndex))),
    );
    sockets.add(socket.on('error', () => undefined).on('close', () => sockets.delete(socket)));
  };
  const servers = await Promise.all(brokerIds.map((_, index) => listen((socket) => serve(socket, index))));
  const sink: Sink = {
    bootstrap: servers.map(({ port }) => `${LOOPBACK}:${port}`),
    receivedMessages: 0,
    receivedByBroker: brokerIds.map(() => 0),
    stop() {
      servers.forEach((server) => server.close());
      sockets.forEach((socket) => socket.destroy());
    },
  };
  return sink;
}
