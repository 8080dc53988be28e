/** Scripted topics with daily cycles, for explaining weeks that real brokers cannot be made to live through. */
import { finish } from '../../src/core/base/steps';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { thresholdsSchema } from '../../src/core/capacity/congestion';
import type { Cause } from '../../src/core/capacity/explanation';
import type { Limit } from '../../src/core/capacity/limit';
import { explain, type Question, type TrafficPast } from '../../src/core/cluster/causes/explain';
import { gainsBetween } from '../../src/core/cluster/causes/frames';
import type { Measures } from '../../src/core/cluster/causes/timeline';
import type { Span } from '../../src/core/metrics/isr-share';
import type { TopicSignal } from '../../src/core/metrics/sample';
import { point } from './stored-samples';

export type TopicLoad = Record<TopicSignal, number>;

export interface ScriptedTopic {
  name: string;
  on(broker: number, atMs: number): TopicLoad;
}

export interface World {
  brokers: number;
  topics: ScriptedTopic[];
  /** Laid over a broker's totals. */
  change?(broker: number, atMs: number, totals: Measures): Measures | 'down' | 'unseen';
}

/** 60 MB/s per broker at 1 kB, 10,000 batches a second, and 250 MB/s out. */
export const PRICED_LIMIT: Limit = {
  formatVersion: 1,
  brokerCount: 3,
  points: [point(100, 200_000), point(1000, 60_000), point(10_000, 8000)],
  ceilings: { batches: { perSecond: 10_000, bound: 'measured' }, bytesOut: { perSecond: 250e6, bound: 'measured' } },
};

export function traffic(bytesIn: number, { messageBytes = 1000, perBatch = 16, readers = 1 } = {}): TopicLoad {
  const messagesIn = bytesIn / messageBytes;
  return { bytesIn, messagesIn, batchesIn: messagesIn / perBatch, bytesOut: readers * bytesIn };
}

export const brokerName = (broker: number) => `kafka-${broker}:9404`;

export function totalsOf({ topics }: World, broker: number, atMs: number) {
  const total = { bytesIn: 0, messagesIn: 0, batchesIn: 0, bytesOut: 0 };
  for (const topic of topics) {
    const load = topic.on(broker, atMs);
    total.bytesIn += load.bytesIn;
    total.messagesIn += load.messagesIn;
    total.batchesIn += load.batchesIn;
    total.bytesOut += load.bytesOut;
  }
  return { ...total, replicationBytesOut: 2 * total.bytesIn, leaderCount: 100, replicaCount: 300 };
}

/** As Prometheus gives it: in steps of five minutes, and of 30 s for the last hour. */
export function pastOf(world: World, toMs: number, days = 8): TrafficPast {
  const spans: Span[] = [];
  for (let endMs = toMs; endMs > toMs - days * DAY_MS; endMs = spans.at(-1)!.fromMs) {
    spans.push({ fromMs: endMs - (endMs > toMs - HOUR_MS ? 30_000 : 5 * MINUTE_MS), toMs: endMs });
  }
  spans.reverse();
  const brokers = Array.from({ length: world.brokers }, (_, broker) => brokerName(broker));
  const middleOf = ({ fromMs, toMs }: Span) => (fromMs + toMs) / 2;
  const topicsIn = (window: Span, names?: readonly string[]) => {
    const topics = world.topics.filter(({ name }) => !names || names.includes(name));
    const atsMs = spans.filter((span) => span.toMs > window.fromMs && span.fromMs < window.toMs).map(middleOf);
    const meanOf = (topic: ScriptedTopic, broker: number) => {
      const loads = atsMs.map((atMs) => topic.on(broker, atMs));
      const mean = (signal: string) => loads.reduce((all, load) => all + load[signal as TopicSignal], 0) / loads.length;
      return Object.fromEntries(Object.keys(loads[0]!).map((signal) => [signal, mean(signal)]));
    };
    return new Map(
      brokers.map((name, broker) => [name, new Map(topics.map((each) => [each.name, meanOf(each, broker)]))]),
    );
  };
  return {
    timeline: {
      ...{ spans, brokers },
      read(name, index) {
        const [broker, atMs] = [brokers.indexOf(name), middleOf(spans[index]!)];
        const totals = totalsOf(world, broker, atMs);
        return world.change?.(broker, atMs, totals) ?? totals;
      },
    },
    problems: [],
    gains: async (broker, before, now) => gainsBetween(before ? topicsIn(before) : new Map(), topicsIn(now), broker),
    topics: async (names, window) => topicsIn(window, names),
    clients: async () => [],
    layout: async () => null,
    groups: async () => [],
  };
}

export function explainPast(past: TrafficPast, changes: Partial<Question> = {}) {
  return explain(past, {
    atMs: past.timeline.spans.at(-1)!.toMs,
    limit: PRICED_LIMIT,
    thresholds: thresholdsSchema.parse({}),
    capacitiesOf: () => undefined,
    pace: async (steps) => finish(steps),
    ...changes,
  });
}

/** From 0 to 1, and the same for the same numbers. */
function hash(a: number, b: number, c = 0): number {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

const TOPIC_CAUSES = ['more-traffic', 'smaller-messages', 'lost-batching', 'reader', 'hot-partition'] as const;

/** What a cause adds to a topic on one broker, to take this share of the part of the limit that it fills. */
function harm(cause: Cause, load: TopicLoad, share: number): TopicLoad {
  const { bytesIn, messagesIn, batchesIn, bytesOut } = load;
  switch (cause) {
    case 'smaller-messages':
      return { ...load, messagesIn: messagesIn + share * 250_000 };
    case 'lost-batching':
      // A topic that has too few messages for that many batches is flooded.
      return {
        ...load,
        batchesIn: batchesIn + share * 10_000,
        messagesIn: Math.max(messagesIn, batchesIn + share * 10_000),
      };
    case 'reader':
      return { ...load, bytesOut: bytesOut + share * 250e6 };
    default: {
      const times = 1 + share / (messagesIn / 270_000 + bytesIn / 77e6);
      return {
        bytesIn: bytesIn * times,
        messagesIn: messagesIn * times,
        batchesIn: batchesIn * times,
        bytesOut: bytesOut * times,
      };
    }
  }
}

/**
 * 3 to 8 brokers and 30 topics of very unequal size. Each has its own daily peak, weekend, good and bad days and noise,
 * and the second largest runs a job every night. An incident begins 3 minutes to 8 hours ago, at once or over up to
 * 40 minutes, in any topic but the three largest, and adds 15% to 60% of a part of the limit.
 */
function drawWorld(seed: number, hasIncident: boolean) {
  let draws = 0;
  const between = (low: number, high: number) => low + (high - low) * hash(seed, ++draws, 7);
  const atMs = Date.UTC(2027, 0, 10) + Math.floor(between(0, 7 * 288)) * 5 * MINUTE_MS;
  const [brokers, meanBytes, peakHour] = [Math.floor(between(3, 9)), between(10e6, 22e6), between(0, 24)];
  const ageMs = 3 * MINUTE_MS * 160 ** between(0, 1);
  const incident = {
    ...{ cause: TOPIC_CAUSES[Math.floor(between(0, 5))]!, topic: Math.floor(between(3, 30)), sinceMs: atMs - ageMs },
    ...{ share: between(0.15, 0.6), rampMs: Math.max(1, between(-1, 1) * Math.min(ageMs / 2, 40 * MINUTE_MS)) },
  };
  const topics = Array.from({ length: 30 }, (_, rank): ScriptedTopic => {
    const shape = {
      messageBytes: 400 * 10 ** between(0, 1),
      perBatch: between(8, 40),
      readers: Math.floor(between(1, 3)),
    };
    const [swing, ownPeak, weekend] = [between(0.2, 0.7), peakHour + between(-3, 3), between(0.6, 1)];
    const [bytes, jobHour] = [meanBytes / 2.6 / (rank + 1) ** 1.3, between(0, 24)];
    const skews = Array.from({ length: brokers }, () => between(0.85, 1.15));
    const ofDay = (day: number) => (day % 7 === 2 || day % 7 === 3 ? weekend : 1) * (0.9 + 0.2 * hash(seed, rank, day));
    return {
      name: `topic-${rank}`,
      on(broker, nowMs) {
        const [hour, days] = [(nowMs % DAY_MS) / HOUR_MS, (nowMs - ownPeak * HOUR_MS) / DAY_MS];
        const level = ofDay(Math.floor(days)) * (1 - (days % 1)) + ofDay(Math.floor(days) + 1) * (days % 1);
        const job = rank === 1 && (hour - jobHour + 24) % 24 < 1 ? 3 : 1;
        const noise = 0.9 + 0.2 * hash(seed + rank, broker, nowMs / 30_000);
        const load = traffic(
          bytes * skews[broker]! * level * job * noise * (1 + swing * Math.cos(2 * Math.PI * days)),
          shape,
        );
        const isHit = hasIncident && rank === incident.topic && (incident.cause !== 'hot-partition' || broker === 0);
        const share = incident.share * noise * Math.min(1, (nowMs - incident.sinceMs) / incident.rampMs);
        return isHit && share > 0 ? harm(incident.cause, load, share) : load;
      },
    };
  });
  return { world: { brokers, topics }, atMs, incident: { ...incident, topic: `topic-${incident.topic}` } };
}

/** The shares of so many worlds in which each part of the answer is right, and the seeds of those with a wrong topic. */
export async function scoreWorlds(firstSeed: number, count: number, days = 8) {
  const score = { topic: 0, cause: 0, since: 0, wrongTopic: 0, falseCauses: 0, missed: [] as number[] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const { world, atMs, incident } = drawWorld(seed, true);
    const { topics, cause, since } = await explainPast(pastOf(world, atMs, days));
    const isRight = cause !== null && topics[0]?.name === incident.topic;
    score.topic += Number(isRight) / count;
    score.wrongTopic += Number(cause !== null && !isRight) / count;
    score.cause += Number(isRight && cause === incident.cause) / count;
    score.since +=
      Number(Math.abs(Date.parse(since ?? '') - incident.sinceMs) <= 5 * MINUTE_MS + incident.rampMs / 2) / count;
    score.missed.push(...(isRight ? [] : [seed]));
    score.falseCauses +=
      Number((await explainPast(pastOf(drawWorld(seed, false).world, atMs, days))).cause !== null) / count;
  }
  return score;
}
