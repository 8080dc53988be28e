/**
 * What the runner notes of a cluster at each turn, so that it can later say what changed. Of a cluster that is read
 * straight from exporters it is the only past there is. Of any other it holds what only Kafka itself can tell.
 */
import type { Steps } from '../../base/steps';
import { DAY_MS, MINUTE_MS } from '../../base/units';
import type { GroupCause } from '../../capacity/explanation';
import type { ClientRates } from '../../metrics/clients';
import type { Span } from '../../metrics/isr-share';
import { TOPIC_SIGNALS } from '../../metrics/sample';
import type { Measure } from '../../metrics/summarize';
import { TOPIC_FIELDS, type TopicRates } from '../../metrics/window';
import { type BrokerFigures, type ClusterFigures, metadataOf } from '../conditions/figures';
import { type Layout, layoutOf } from './layout';
import { mapRates, type Rates } from './prices';
import { CYCLE_DAYS } from './rise';
import { addRates, type TopicsByBroker } from './scene';
import { type BrokerAt, type Measures, measuresOf, type Timeline } from './timeline';
import { ratesOfTopic } from './top-topics';

/** The part of a frame that is always at hand. */
export interface FrameHead {
  atMs: number;
  brokers: Map<string, BrokerAt>;
}

export interface FrameDetails {
  topics: TopicsByBroker;
  clients: readonly ClientRates[];
  layout: Layout | null;
  /** The names of the consumer groups. Null if they are not known. */
  groups: readonly string[] | null;
  /** Those that were found behind a rise at that time. */
  readers: readonly GroupCause[];
}

export type Frame = FrameHead & FrameDetails;

/** A topic with less than this of each of its broker's rates is left out. So there are at most 400 a rate. */
const LEAST_TOPIC_SHARE = 1 / 400;
/** On a large cluster that share is raised, so that a frame holds about this many rows for each rate at most. */
const MOST_ROWS = 5000;
const MOST_GROUPS = 5000;

function brokerAt({ presence, summary, load }: BrokerFigures): BrokerAt {
  if (!summary || load.bytesIn === undefined) {
    return presence === 'down' ? presence : 'unseen';
  }
  return measuresOf((measure) => (load as Measures)[measure] ?? summary.read(measure as Measure));
}

function largestOf(topics: ReadonlyMap<string, TopicRates>, total: TopicRates, leastShare: number): Map<string, Rates> {
  const fields = TOPIC_SIGNALS.map((signal) => TOPIC_FIELDS[signal]);
  const largest = new Map<string, Rates>();
  const moving = new Set<keyof TopicRates>();
  topics.forEach((rates, topic) => {
    fields.forEach((field) => rates[field] && moving.add(field));
    if (fields.some((field) => (rates[field] ?? 0) > leastShare * (total[field] ?? Infinity))) {
      largest.set(topic, ratesOfTopic(rates));
    }
  });
  // A total that moves while no topic does is not exported by topic.
  const unseen = TOPIC_SIGNALS.filter((signal) => total[TOPIC_FIELDS[signal]] && !moving.has(TOPIC_FIELDS[signal]));
  largest.forEach((rates) => unseen.forEach((signal) => delete rates[signal]));
  return largest;
}

/** Without `withTraffic`, it holds only what Prometheus does not. */
export function* frameOf(figures: ClusterFigures, withTraffic: boolean): Steps<Frame> {
  const topics: TopicsByBroker = new Map();
  const leastShare = Math.max(LEAST_TOPIC_SHARE, figures.brokers.length / MOST_ROWS);
  for (const { name, summary } of figures.brokers) {
    if (summary?.topics) {
      topics.set(name, largestOf(summary.topics, summary, leastShare));
      yield;
    }
  }
  const wanted = new Set([...topics.values()].flatMap((own) => [...own.keys()]));
  const groups = metadataOf(figures)?.groups;
  return {
    atMs: figures.atMs,
    brokers: new Map(withTraffic ? figures.brokers.map((broker) => [broker.name, brokerAt(broker)]) : []),
    topics: withTraffic ? topics : new Map(),
    clients: (withTraffic && figures.clients) || [],
    layout: yield* layoutOf(figures.evaluation.model, wanted),
    groups: groups && groups.length <= MOST_GROUPS ? groups : null,
    readers: figures.explained?.explanation.groups ?? [],
  };
}

export const KEPT_MS = (CYCLE_DAYS + 1) * DAY_MS;
const LONGEST_SPACING_MS = 15 * MINUTE_MS;

/** Those that can go: frames are kept a thirtieth of their age apart, and at most a quarter of an hour. */
export function spareFrames(timesMs: readonly number[], nowMs: number): number[] {
  let keptMs = -Infinity;
  return timesMs.filter((atMs, index) => {
    const spacingMs = Math.min(LONGEST_SPACING_MS, (nowMs - atMs) / 30);
    const isSpare = atMs < nowMs - KEPT_MS || (timesMs[index + 1] ?? Infinity) - keptMs <= spacingMs;
    keptMs = isSpare ? keptMs : atMs;
    return isSpare;
  });
}

/** A frame stands for the time since the one before it, unless the runner was away in that. */
export function spansOf(timesMs: readonly number[]): Span[] {
  return timesMs.map((toMs, index) => {
    const gapMs = toMs - (timesMs[index - 1] ?? -Infinity);
    return { fromMs: toMs - (gapMs <= 2 * LONGEST_SPACING_MS ? gapMs : 1000), toMs };
  });
}

export function timelineOfFrames(heads: readonly FrameHead[]): Timeline {
  return {
    spans: spansOf(heads.map(({ atMs }) => atMs)),
    brokers: [...new Set(heads.flatMap(({ brokers }) => [...brokers.keys()]))],
    read: (broker, index) => heads[index]!.brokers.get(broker) ?? null,
  };
}

/** Each topic's mean on each broker, over the frames in which that broker shows topics. */
export function meanTopics(frames: readonly FrameDetails[], names?: readonly string[]): TopicsByBroker {
  const brokers = new Set(frames.flatMap(({ topics }) => [...topics.keys()]));
  const meansOn = (broker: string) => {
    const all = frames.flatMap(({ topics }) => topics.get(broker) ?? []);
    const means = new Map<string, Rates>();
    for (const topic of names ?? new Set(all.flatMap((own) => [...own.keys()]))) {
      const known = all.flatMap((own) => own.get(topic) ?? []);
      if (known.length > 0) {
        const total = addRates(known);
        means.set(
          topic,
          mapRates((measure) => (total[measure] ?? NaN) / all.length),
        );
      }
    }
    return means;
  };
  return new Map([...brokers].map((broker) => [broker, meansOn(broker)]));
}

/** Each topic's gain on one broker, or with null on all. */
export function gainsBetween(before: TopicsByBroker, now: TopicsByBroker, broker: string | null): Map<string, Rates> {
  const gains = new Map<string, Rates>();
  for (const [name, own] of [...now].filter(([each]) => broker === null || each === broker)) {
    own.forEach((rates, topic) => {
      const gain = mapRates((measure) => (rates[measure] ?? NaN) - (before.get(name)?.get(topic)?.[measure] ?? 0));
      gains.set(topic, addRates([gains.get(topic) ?? {}, gain]));
    });
  }
  return gains;
}
