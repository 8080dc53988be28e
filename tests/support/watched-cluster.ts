import { thresholdsSchema } from '../../src/core/capacity/congestion';
import type { BrokerFacts } from '../../src/core/capacity/hardware';
import type { Limit } from '../../src/core/capacity/limit';
import { ExpositionReader } from '../../src/core/metrics/exposition';
import { identifyNodes } from '../../src/core/metrics/nodes';
import type { PastBrokers } from '../../src/core/metrics/past-brokers';
import type { Labels } from '../../src/core/metrics/selector';
import { SampleBuffer } from '../../src/core/metrics/sample-buffer';
import { Vocabulary } from '../../src/core/metrics/vocabulary';
import type { Problem } from '../../src/core/base/failure';
import { finish } from '../../src/core/base/steps';
import { NO_BOOTSTRAP, type Evidence } from '../../src/core/cluster/evidence/evidence';
import type { ClusterMetadata } from '../../src/core/cluster/metadata';
import { judge, type Judgment } from '../../src/core/cluster/judge';
import { Observer } from '../../src/core/cluster/evidence/observer';
import type { WatchSettings } from '../../src/core/cluster/evidence/settings';
import { type Behavior, ScriptedBroker } from './scripted-broker';

/** 60 MB/s per broker at 1 kB. */
export const LIMIT: Limit = {
  formatVersion: 1,
  brokerCount: 3,
  points: [
    { messageBytes: 1000, messagesPerSecond: 60_000, bytesPerSecond: 60e6, bound: 'measured', produceP99Ms: 20 },
  ],
};

export function readPage(page: string, vocabulary = new Vocabulary()) {
  const reader = new ExpositionReader(vocabulary);
  reader.write(page);
  return vocabulary.interpret(reader.end());
}

/** Scripted brokers, watched with the default interval and window on a clock that the test moves. */
export class SimulatedWatch {
  nowMs = Date.parse('2026-06-01T00:00:00Z');
  limit: Limit | null = LIMIT;
  /** What Kafka says at each turn. */
  metadata: Omit<ClusterMetadata, 'atMs'> | Problem = NO_BOOTSTRAP;
  /** Whatever else the judgment is told. */
  evidence: Partial<Evidence> = {};
  readonly brokers: ScriptedBroker[];
  /** The indexes of the brokers whose exporters do not answer. */
  readonly silent = new Set<number>();
  /** The indexes of those that service discovery does not list. */
  readonly unlisted = new Set<number>();
  /** Each target's labels, by index. */
  labels: Labels[] = [];
  /** What their hosts' series show, by the brokers' names. */
  readonly facts = new Map<string, BrokerFacts[]>();
  /** What the source's history says. */
  past: PastBrokers | Problem | undefined;
  /** Gives the page that is served in place of a broker's own. Null is a scrape that fails. */
  rewrite = (page: string, _index: number): string | null => page;
  vocabulary = new Vocabulary();
  readonly settings: WatchSettings;
  private readonly histories: SampleBuffer[];
  private shortages: Judgment['shortages'];
  private readonly observer: Observer;

  constructor(count: number, behavior: Partial<Behavior> = {}, settings: Partial<WatchSettings> = {}) {
    this.brokers = Array.from({ length: count }, () => new ScriptedBroker(behavior, () => this.nowMs));
    const knownKinds = new Map();
    this.histories = this.brokers.map(() => new SampleBuffer({ fineMs: 330_000, coarseMs: 0 }, knownKinds));
    this.settings = {
      thresholds: thresholdsSchema.parse({}),
      brokerIds: {},
      topicsThatMayGoOffline: [],
      setup: {},
      hardware: {},
      watch: { intervalSeconds: 15, windowSeconds: 300, maxLimitAgeSeconds: 180 * 86_400 },
      metrics: { exporters: [] },
      ...settings,
    };
    this.observer = new Observer(this.settings);
  }

  setAll(changes: Partial<Behavior>): void {
    this.brokers.forEach((broker) => broker.set(changes));
  }

  /** Gives the judgment of every turn. */
  run(seconds: number, notBeforeMs?: number): Judgment[] {
    return Array.from({ length: seconds / 15 }, () => this.turn(notBeforeMs));
  }

  after(seconds: number): Judgment {
    return this.run(seconds).at(-1)!;
  }

  private turn(notBeforeMs?: number): Judgment {
    this.nowMs += 15_000;
    const { nowMs, limit } = this;
    const failures = this.histories.map((history, index) => {
      const name = `kafka-${index}`;
      const page = this.silent.has(index) ? null : this.rewrite(this.brokers[index]!.page(), index);
      const reading = page === null ? null : readPage(page, this.vocabulary);
      if (!this.unlisted.has(index) && reading) {
        history.add({ ...reading, atMs: nowMs, uncertaintyMs: 0 });
      }
      history.forgetOld(nowMs);
      return reading ? null : { code: 'exporter-unreachable', message: `${name} is silent.` };
    });
    const targets = this.histories.flatMap((history, index) => {
      const [name, failure, isListed] = [`kafka-${index}`, failures[index], !this.unlisted.has(index)];
      const target = { name, labels: this.labels[index] ?? {}, samples: history.reaching(nowMs) };
      return isListed || target.samples.length > 0 ? { ...target, failure: isListed ? failure : null } : [];
    });
    const metadata = 'code' in this.metadata ? this.metadata : { ...this.metadata, atMs: nowMs - 1000 };
    const input = {
      nowMs,
      nodes: identifyNodes(targets),
      sourceFailure: null,
      past: this.past,
      factsByBroker: this.facts,
      notBeforeMs,
    };
    const reading = finish(this.observer.observe({ ...input, metadata: 'code' in metadata ? null : metadata }));
    const rest = { limitSource: null, isLoaded: false, outlook: null, remarks: [], shortages: this.shortages };
    const judgment = finish(judge({ reading, metadata, limit, ...rest, ...this.evidence }, this.settings));
    this.shortages = judgment.shortages;
    return judgment;
  }
}

/** Brokers kafka-0, kafka-1… at these shares of the limit. Each takes 60% of its bytes in orders and 40% in clicks. */
export function watchingAt(shares: number[], settings: Partial<WatchSettings> = {}) {
  const watch = new SimulatedWatch(shares.length, {}, settings);
  shares.forEach((share, index) => watch.brokers[index]!.set({ bytesPerSecond: share * 60e6 }));
  return watch;
}

/** Each list is a partition's replicas, leader first. kafka-0 has the id 1, and three other nodes are the controllers. */
export function metadataOf(
  count: number,
  topics: Record<string, number[][]>,
  {
    minIsr = 2,
    racks = [] as string[],
    host = (id: number) => `kafka-${id - 1}.brokers.svc`,
    voters = [101, 102, 103],
  } = {},
) {
  const brokerAt = (at: number) => ({
    id: at + 1,
    host: host(at + 1),
    rack: racks[at] ?? null,
    answers: true,
    bytesBehind: null,
  });
  return {
    brokers: Array.from({ length: count }, (_, at) => brokerAt(at)),
    partitions: Object.entries(topics).flatMap(([topic, lists]) =>
      lists.map((replicas, partition) => ({
        ...{ topic, partition, leader: replicas[0]!, replicas, isr: replicas, minIsr },
        ...{ messagesPerSecond: null, sizeBytes: null },
      })),
    ),
    isSecondReading: true,
    observersByTopic: new Map(),
    fetchesFromFollowers: false,
    quorum: { leader: voters[0]!, voters: voters.map((id) => ({ id, lagMs: 0 })), fetchTimeoutMs: 2000 },
  };
}

/** Each broker leads one partition, which the next two follow. */
export const ring = (count: number) =>
  Array.from({ length: count }, (_, at) => [0, 1, 2].map((step) => ((at + step) % count) + 1));

export const inRing = (count: number, options?: Parameters<typeof metadataOf>[2]) =>
  metadataOf(count, { orders: ring(count), clicks: ring(count) }, options);

/** The same cluster once the controller has fenced this broker. */
export function withoutBroker(metadata: ReturnType<typeof metadataOf>, lost: number) {
  const partitions = metadata.partitions.map((partition) => {
    const isr = partition.isr.filter((id) => id !== lost);
    return { ...partition, isr, leader: partition.replicas.find((id) => isr.includes(id)) ?? -1 };
  });
  return { ...metadata, brokers: metadata.brokers.filter(({ id }) => id !== lost), partitions };
}
