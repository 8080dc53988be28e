import { connect, type Socket } from 'node:net';
import {
  API,
  FrameReader,
  frameSplitter,
  int32,
  produceResponse,
  readProduce,
  readRequest,
} from '../../src/lab/scripted/kafka-frames';
import { listen } from '../../src/lab/scripted/loopback-server';
import { LOOPBACK } from '../../src/lab/ports';

interface Faults {
  /** Answers every `every`th Produce request with this error code, and does not pass it on. */
  produceError?: { code: number; every: number };
  /** Puts this error code on topics in Metadata responses: on the one named, or on all. */
  metadataError?: { code: number; topic?: string };
  /** Leaves what clients send in their sockets, as a hung broker does. */
  stopReading?: boolean;
  /** Holds each request this long, and serves a connection's requests one at a time, as a distant broker seems to. */
  roundTripMs?: number;
}

/** Stands in front of real brokers or a sink, and makes them show faults that they cannot be made to show. */
export interface FaultProxy {
  /** Clients that start here stay behind the proxy: it advertises itself in place of the brokers. */
  bootstrap: string[];
  /** Replaces the faults of one broker, by its place in `bootstrap`, or of all. `{}` heals. */
  setFaults(faults: Faults, brokerIndex?: number): void;
  dropConnections(): void;
  connectionCount(): number;
  /** How many topics in Metadata responses have been given `metadataError`. */
  failedTopicCount(): number;
  stop(): void;
}

interface Front {
  brokerPort: number;
  port: number;
  faults: Faults;
  produceRequests: number;
  failedTopics: number;
  clients: Set<Socket>;
}

function advertise(frame: Buffer, fronts: Front[]): void {
  for (const { brokerPort, port } of fronts) {
    const address = Buffer.from([...Buffer.from(LOOPBACK), ...int32(brokerPort)]);
    for (let at = frame.indexOf(address); at >= 0; at = frame.indexOf(address, at + 1)) {
      frame.writeInt32BE(port, at + LOOPBACK.length);
    }
  }
}

/** Metadata, version 6. Returns how many topics it changed. */
function failTopics(frame: Buffer, { code, topic }: NonNullable<Faults['metadataError']>): number {
  let count = 0;
  const body = new FrameReader(frame, 12);
  const ids = () => body.array(() => body.int32());
  body.array(() => [body.int32(), body.string(), body.int32(), body.string()]);
  body.string();
  body.skip(4).array(() => {
    const codeAt = body.at;
    const name = body.skip(2).string();
    if (name === (topic ?? name)) {
      frame.writeInt16BE(code, codeAt);
      count++;
    }
    body.skip(1).array(() => [body.skip(10), ids(), ids(), ids()]);
  });
  return count;
}

/** Like a broker, it takes one request of a connection at a time, which keeps its own answers in order. */
function serve(client: Socket, front: Front, fronts: Front[]): void {
  const broker = connect({ host: LOOPBACK, port: front.brokerPort, noDelay: true });
  const waiting: Buffer[] = [];

  const reply = (frame: Buffer) => {
    client.write(frame);
    waiting.shift();
    startNext();
  };
  const handle = (frame: Buffer) => {
    const { apiKey, correlationId, body } = readRequest(frame);
    const { produceError } = front.faults;
    if (apiKey === API.produce && produceError && ++front.produceRequests % produceError.every === 0) {
      reply(produceResponse(correlationId, readProduce(body), produceError.code));
    } else {
      broker.write(frame);
    }
  };
  const startNext = () => {
    const { roundTripMs } = front.faults;
    if (waiting[0]) {
      void (roundTripMs ? setTimeout(handle, roundTripMs, waiting[0]) : handle(waiting[0]));
    }
  };
  const onRequest = (frame: Buffer) => waiting.push(Buffer.from(frame)) === 1 && startNext();
  const onResponse = (lent: Buffer) => {
    const frame = Buffer.from(lent);
    const { apiKey } = readRequest(waiting[0]!);
    if (apiKey === API.metadata || apiKey === API.findCoordinator) {
      advertise(frame, fronts);
    }
    if (apiKey === API.metadata && front.faults.metadataError) {
      front.failedTopics += failTopics(frame, front.faults.metadataError);
    }
    reply(frame);
  };

  front.clients.add(client);
  client.on('data', frameSplitter(onRequest));
  broker.on('data', frameSplitter(onResponse));
  for (const socket of [client, broker]) {
    socket.on('error', () => undefined);
    socket.on('close', () => [client.destroy(), broker.destroy(), front.clients.delete(client)]);
  }
  void (front.faults.stopReading || client.resume());
}

/** `brokers` are the advertised `127.0.0.1:port` of all the cluster's brokers. */
export async function startFaultProxy(brokers: string[]): Promise<FaultProxy> {
  const fronts = brokers.map((address): Front => {
    const brokerPort = Number(address.split(':')[1]);
    return { brokerPort, port: 0, faults: {}, produceRequests: 0, failedTopics: 0, clients: new Set() };
  });
  const servers = await Promise.all(fronts.map((front) => listen((client) => serve(client, front, fronts))));
  fronts.forEach((front, index) => (front.port = servers[index]!.port));
  const clients = () => fronts.flatMap((front) => [...front.clients]);
  const dropConnections = () => {
    clients().forEach((client) => client.destroy());
    fronts.forEach((front) => front.clients.clear());
  };
  return {
    bootstrap: fronts.map(({ port }) => `${LOOPBACK}:${port}`),
    setFaults(faults, brokerIndex) {
      for (const front of fronts.filter((_, index) => index === (brokerIndex ?? index))) {
        front.faults = faults;
        front.clients.forEach((client) => (faults.stopReading ? client.pause() : client.resume()));
      }
    },
    dropConnections,
    connectionCount: () => clients().length,
    failedTopicCount: () => fronts.reduce((sum, front) => sum + front.failedTopics, 0),
    stop() {
      servers.forEach((server) => server.close());
      dropConnections();
    },
  };
}
