/**
 * Brokers on loopback that answer what `MetadataReader` asks, for what real ones cannot be made to show.
 *
 *     const kafka = await startFakeKafka({
 *       brokers: 3, // Or [{ rack: 'a' }, { rack: 'b' }]. Ids run from 1.
 *       topics: {
 *         // Spread evenly, on 3 replicas or as many as there are brokers, with a minimum ISR of 1.
 *         clicks: { partitions: 6, messagesPerSecond: 100 },
 *         // A partition's first replica leads, and all are in sync, unless it says otherwise.
 *         orders: { minIsr: 2, partitions: [{ replicas: [1, 2, 3], isr: [1, 2], messagesPerSecond: 900 }] },
 *       },
 *     });
 *     config.bootstrap = kafka.bootstrap;
 *
 * Every field of `kafka.broker(id)`, `kafka.topics[name]`, its `partitions` and `kafka.cluster` may be changed at any
 * time. Nothing follows from a change: a broker that is down stays listed, and leads, until the test says otherwise.
 * End with `kafka.stop()`. It serves 100 brokers and 100,000 partitions, but on one thread: keep to some 5,000 topics.
 */
import type { Socket } from 'node:net';
import { FieldReader, FieldWriter } from '../../kafka/wire/fields';
import { LOOPBACK } from '../ports';
import { frameSplitter, readRequest } from './kafka-frames';
import { listen } from './loopback-server';

export interface FakePartition {
  replicas: number[];
  /** −1 for none. */
  leader: number;
  isr: number[];
  /** The end offset grows by this from one request for it to the next. */
  messagesPerSecond: number;
  endOffset: number;
  sizeBytes: number;
  /** By broker, for the replicas that hold less than `sizeBytes`. */
  replicaBytes?: Record<number, number>;
}

export interface FakeTopic {
  partitions: FakePartition[];
  minIsr: number;
  /** Sets `confluent.placement.constraints`. Keep the observers out of each partition's `isr`. */
  observers?: number;
  deniesConfigs?: boolean;
  /** Further settings, such as `retention.ms`. */
  configs?: Record<string, string>;
  /** How many messages each partition took in the last so many seconds, and how old its oldest is. */
  past?: { seconds: number; messagesWithin(seconds: number): number };
  /** Metadata gives this and no partitions. */
  errorCode?: number;
}

export interface FakeBroker {
  id: number;
  rack: string | null;
  /** One that is `down` hangs up, and one that is `hung` says nothing. */
  state: 'up' | 'down' | 'hung';
  /** False once it is fenced. */
  isListed: boolean;
  /** The sizes of the volume under each log directory. The first holds the logs. By default half of 2 TB is free. */
  disks?: Array<{ totalBytes: number; usableBytes: number }>;
  /** Requests that it never answers. */
  ignores?: ApiName[];
  /** Where its metadata differs from the truth. Partitions are named `topic/number`. */
  believes?: {
    clusterId?: string;
    unlisted?: number[];
    unknownTopics?: string[];
    partitions?: Record<string, Partial<FakePartition>>;
  };
}

export interface FakeCluster {
  clusterId: string;
  /** By default three voters, 1001 to 1003, that are caught up. `not-leader` is the error of a deposed controller. */
  quorum:
    | { leader: number; voters: Array<{ id: number; lagMs: number | null }> }
    | 'denied'
    | 'not-offered'
    | 'not-leader'
    | 'hung';
  /** `old` is the version of Kafka 2. */
  logDirs: 'offered' | 'old' | 'denied' | 'not-offered';
  /** Such as `replica.selector.class`. */
  brokerConfigs: Record<string, string> | 'denied';
}

interface TopicOptions extends Partial<Omit<FakeTopic, 'partitions'>> {
  partitions: number | Array<Partial<FakePartition>>;
  replicationFactor?: number;
  /** Of each partition, as is `sizeBytes`. */
  messagesPerSecond?: number;
  sizeBytes?: number;
}

interface Options extends Partial<FakeCluster> {
  brokers?: number | Array<Partial<FakeBroker>>;
  topics?: Record<string, TopicOptions>;
}

const APIS = {
  2: 'ListOffsets',
  3: 'Metadata',
  18: 'ApiVersions',
  32: 'DescribeConfigs',
  35: 'DescribeLogDirs',
  55: 'DescribeQuorum',
} as const;
type ApiName = (typeof APIS)[keyof typeof APIS];

const [LEADER_NOT_AVAILABLE, NOT_LEADER, TOPIC_DENIED, CLUSTER_DENIED] = [5, 6, 29, 31];
const TOPIC_RESOURCE = 2;

const listOf = <T>(given: number | T[]) => (typeof given === 'number' ? new Array<T>(given).fill({} as T) : given);
const readList = <T>(fields: FieldReader, read: () => T) => Array.from({ length: fields.count() }, read);

/** A plain loop, since a hundred brokers each go through all partitions, and share one thread. */
function indexesOn(brokerId: number, partitions: FakePartition[]): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < partitions.length; index++) {
    if (partitions[index]!.replicas.includes(brokerId)) {
      indexes.push(index);
    }
  }
  return indexes;
}

function makeTopics(topics: Record<string, TopicOptions>, ids: number[]): Record<string, FakeTopic> {
  let placed = 0;
  const makeTopic = (options: TopicOptions): FakeTopic => {
    const { partitions, replicationFactor = 3, messagesPerSecond = 0, sizeBytes = 1e6, ...rest } = options;
    const makePartition = (given: Partial<FakePartition>) => {
      const [first, length] = [placed++, Math.min(replicationFactor, ids.length)];
      const replicas = given.replicas ?? Array.from({ length }, (_, index) => ids[(first + index) % ids.length]!);
      const isr = given.isr ?? [...replicas];
      return { replicas, leader: replicas[0]!, isr, messagesPerSecond, endOffset: 5e9, sizeBytes, ...given };
    };
    return { minIsr: 1, ...rest, partitions: listOf(partitions).map(makePartition) };
  };
  return Object.fromEntries(Object.entries(topics).map(([name, options]) => [name, makeTopic(options)]));
}

export async function startFakeKafka({ brokers: given = 3, topics: topicOptions = {}, ...rest }: Options = {}) {
  const brokers = listOf(given).map((broker, index): FakeBroker => {
    return { id: index + 1, rack: null, state: 'up', isListed: true, ...broker };
  });
  const topics = makeTopics(
    topicOptions,
    brokers.map(({ id }) => id),
  );
  const cluster: FakeCluster = {
    clusterId: 'fake-cluster',
    quorum: { leader: 1001, voters: [1001, 1002, 1003].map((id) => ({ id, lagMs: 0 })) },
    logDirs: 'offered',
    brokerConfigs: {},
    ...rest,
  };
  const startedAtMs = performance.now();
  const grownAtMs = new WeakMap<FakePartition, number>();

  function endOffsetOf(partition: FakePartition): number {
    const nowMs = performance.now();
    partition.endOffset += (partition.messagesPerSecond * (nowMs - (grownAtMs.get(partition) ?? startedAtMs))) / 1000;
    grownAtMs.set(partition, nowMs);
    return Math.floor(partition.endOffset);
  }

  const answers: Record<ApiName, (out: FieldWriter, body: FieldReader, self: FakeBroker, version: number) => void> = {
    ApiVersions(out) {
      const offered = Object.entries({
        ...{ 2: 1, 3: 6, 18: 2, 32: 2 },
        ...(cluster.logDirs !== 'not-offered' && { 35: cluster.logDirs === 'old' ? 1 : 4 }),
        ...(cluster.quorum !== 'not-offered' && { 55: 1 }),
      });
      out.int16(0).list(offered, ([key, newest]) => out.int16(Number(key)).int16(0).int16(newest));
      out.int32(0);
    },
    Metadata(out, body, { believes = {} }) {
      const wantsAll = body.int32() < 0;
      const listed = brokers.filter(({ id, isListed }) => isListed && !believes.unlisted?.includes(id));
      out.int32(0).list(listed, (broker) => {
        out.int32(broker.id).string(LOOPBACK).int32(servers[brokers.indexOf(broker)]!.port);
        return broker.rack === null ? out.int16(-1) : out.string(broker.rack);
      });
      out.string(believes.clusterId ?? cluster.clusterId).int32(listed[0]?.id ?? -1);
      const names = wantsAll ? Object.keys(topics).filter((name) => !believes.unknownTopics?.includes(name)) : [];
      out.list(names, (name) => {
        const { errorCode = 0, partitions } = topics[name]!;
        out.int16(errorCode).string(name).boolean(false);
        // Kafka lists them in no particular order.
        out.list(errorCode ? [] : [...partitions.keys()].reverse(), (index) => {
          const { leader, replicas, isr } = { ...partitions[index]!, ...believes.partitions?.[`${name}/${index}`] };
          out.int16(leader < 0 ? LEADER_NOT_AVAILABLE : 0);
          out.int32(index).int32(leader);
          [replicas, isr, []].forEach((ids) => out.list(ids, (id) => out.int32(id)));
        });
      });
    },
    ListOffsets(out, body, self) {
      body.int32();
      const asked = readList(body, () => ({
        name: body.string(),
        indexes: readList(body, () => [body.int32(), body.int64()] as const),
      }));
      out.list(asked, ({ name, indexes }) =>
        out.string(name).list(indexes, ([index, askedMs]) => {
          const partition = topics[name]?.partitions[index];
          const [errorCode, offset] = partition?.leader === self.id ? [0, endOffsetOf(partition)] : [NOT_LEADER, -1];
          const past = askedMs >= 0 && !errorCode ? topics[name]!.past : undefined;
          const age = Math.min((Date.now() - askedMs) / 1000, past?.seconds ?? 0);
          out
            .int32(index)
            .int16(errorCode)
            .int64(past ? Math.round(Date.now() - age * 1000) : -1);
          out.int64(past ? Math.max(0, Math.round(offset - past.messagesWithin(age))) : offset);
        }),
      );
    },
    DescribeConfigs(out, body) {
      const asked = readList(body, () => ({
        type: body.int8(),
        name: body.string(),
        keys: readList(body, () => body.string()),
      }));
      out.int32(0).list(asked, ({ type, name, keys }) => {
        const configs = type === TOPIC_RESOURCE ? topicConfigs(topics[name]) : brokerConfigs(cluster);
        const denial = type === TOPIC_RESOURCE ? TOPIC_DENIED : CLUSTER_DENIED;
        out.int16(configs ? 0 : denial);
        out.int16(-1).int8(type).string(name);
        out.list(configs ? keys.filter((key) => key in configs) : [], (key) => {
          const value = configs![key] ?? null;
          out.string(key);
          (value === null ? out.int16(-1) : out.string(value)).boolean(false).int8(1).boolean(false).int32(0);
        });
      });
    },
    DescribeLogDirs(out, _body, { id, disks = [{ totalBytes: 2e12, usableBytes: 1e12 }] }, version) {
      const isDenied = cluster.logDirs === 'denied';
      out.int32(0);
      if (version >= 3) {
        out.int16(isDenied ? CLUSTER_DENIED : 0);
      }
      const hosted = Object.entries(topics)
        .map(([name, { partitions }]) => ({ name, partitions, indexes: indexesOn(id, partitions) }))
        .filter(({ indexes }) => indexes.length > 0);
      out.list(isDenied ? [] : [...disks.entries()], ([at, { totalBytes, usableBytes }]) => {
        out.int16(0).string(at === 0 ? '/data' : `/data${at + 1}`);
        out.list(at === 0 ? hosted : [], ({ name, partitions, indexes }) => {
          out.string(name).list(indexes, (index) => {
            const { sizeBytes, replicaBytes } = partitions[index]!;
            const heldBytes = replicaBytes?.[id] ?? sizeBytes;
            out.int32(index).int64(heldBytes).int64(0).boolean(false).noTags();
          });
          out.noTags();
        });
        (version >= 4 ? out.int64(totalBytes).int64(usableBytes) : out).noTags();
      });
    },
    DescribeQuorum(out) {
      const { quorum } = cluster;
      const { leader, voters } = typeof quorum === 'object' ? quorum : { leader: 0, voters: [] };
      const nowMs = Date.now();
      out.int16(quorum === 'denied' ? CLUSTER_DENIED : 0);
      out.list(quorum === 'denied' ? [] : ['__cluster_metadata'], (name) => {
        out.string(name).list([0], (index) => {
          out.int32(index).int16(quorum === 'not-leader' ? NOT_LEADER : 0);
          out.int32(leader).int32(1).int64(100);
          out.list(voters, ({ id, lagMs }) => {
            const caughtUpAtMs = lagMs === null ? -1 : nowMs - lagMs;
            out.int32(id).int64(100).int64(nowMs).int64(caughtUpAtMs).noTags();
          });
          out.list([], () => undefined).noTags();
        });
        out.noTags();
      });
    },
  };

  const sockets = new Set<Socket>();
  const requests: Array<{ brokerId: number; api: string }> = [];

  function serve(self: FakeBroker, socket: Socket): void {
    // A broker answers a connection's requests in order, so one that hangs holds up all that follow.
    let isStuck = false;
    const onFrame = (frame: Buffer) => {
      const { apiKey, version, correlationId, body } = readRequest(frame);
      const api = APIS[apiKey as keyof typeof APIS] as ApiName | undefined;
      requests.push({ brokerId: self.id, api: api ?? String(apiKey) });
      if (!api || self.state === 'down') {
        return void socket.destroy();
      }
      const awaitsController = api === 'DescribeQuorum' && cluster.quorum === 'hung';
      isStuck ||= self.state === 'hung' || awaitsController || Boolean(self.ignores?.includes(api));
      if (!isStuck) {
        const isFlexible = api === 'DescribeQuorum' || (api === 'DescribeLogDirs' && version >= 2);
        const out = new FieldWriter(isFlexible).int32(0).int32(correlationId).noTags();
        answers[api](out, new FieldReader(frame.subarray(body.at), isFlexible), self, version);
        const { bytes } = out.noTags();
        bytes.writeInt32BE(bytes.length - 4);
        socket.write(bytes);
      }
    };
    sockets.add(socket.on('error', () => undefined).on('close', () => sockets.delete(socket)));
    socket.on('data', frameSplitter(onFrame)).resume();
  }

  const servers = await Promise.all(brokers.map((broker) => listen((socket) => serve(broker, socket))));
  return {
    bootstrap: servers.map(({ port }) => `${LOOPBACK}:${port}`),
    broker: (id: number) => brokers.find((broker) => broker.id === id)!,
    topics,
    cluster,
    /** All that the brokers have been sent. */
    requests,
    openConnections: () => sockets.size,
    stop() {
      servers.forEach((server) => server.close());
      sockets.forEach((socket) => socket.destroy());
    },
  };
}

type Configs = Record<string, string | null> | null;

function topicConfigs(topic: FakeTopic | undefined): Configs {
  if (!topic || topic.deniesConfigs) {
    return null;
  }
  const { minIsr, observers, partitions } = topic;
  const placed = (count: number, rack: string) => [{ count, constraints: { rack } }];
  const placement = observers && {
    version: 1,
    replicas: placed(partitions[0]!.replicas.length - observers, 'east'),
    observers: placed(observers, 'west'),
  };
  return {
    'min.insync.replicas': String(minIsr),
    ...topic.configs,
    ...(placement && { 'confluent.placement.constraints': JSON.stringify(placement) }),
  };
}

function brokerConfigs({ brokerConfigs: configs }: FakeCluster): Configs {
  const defaults = { 'replica.selector.class': null, 'controller.quorum.fetch.timeout.ms': '2000' };
  return configs === 'denied' ? null : { ...defaults, ...configs };
}
