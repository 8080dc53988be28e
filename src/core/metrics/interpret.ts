/** From the series of one scrape to signals. Each signal is recognized by itself, since sites mix rule files. */
import { gather, isGathered } from './gathering';
import { COMMON_NAMINGS, CUSTOM_NAMING_ID, type Naming, NAMINGS } from './namings';
import {
  type Ambiguity,
  SERIES_MARK,
  type RawSample,
  type SeriesOrigin,
  type Signal,
  TOPIC_SIGNALS,
  type TopicCounts,
  type TopicSignal,
  type Values,
} from './sample';
import type { Labels, Matcher } from './selector';

/** One way in which a series can stand for a signal. */
export interface Pattern {
  name: string;
  matchers: Matcher[];
  matches(labels: Labels): boolean;
  signal: Signal;
  naming: Naming;
}

/** A series that was recognized, with its value. */
export interface Reading {
  patterns: readonly Pattern[];
  /** With the metric's name as `__name__`. */
  labels: Labels;
  value: number;
}

/** By the signals that they have room for. A site's pages come in a few kinds, so there are few. */
const NO_VALUES = new Map<string, Values>();
const MOST_SHAPES = 1000;

/** A copy, so that like samples have one shape. Objects that grow key by key are slower and thrice the size. */
function emptyValues(signals: readonly Signal[]): Values {
  const key = signals.join();
  if (!NO_VALUES.has(key)) {
    if (NO_VALUES.size >= MOST_SHAPES) {
      NO_VALUES.clear();
    }
    NO_VALUES.set(key, Object.fromEntries(signals.map((signal) => [signal, undefined])));
  }
  return { ...NO_VALUES.get(key) };
}

/** An ambiguous one of these may mean several brokers on one page, of which the first must not speak for all. */
const ESSENTIAL: readonly Signal[] = ['bytesIn', 'messagesIn', 'handlerIdleNanoseconds', 'underReplicatedPartitions'];

/** Where these come as a series for each partition, the partitions whose series is over 0 are counted. */
const PARTITION_GAUGES: readonly Signal[] = ['underReplicatedPartitions', 'underMinIsrPartitions', 'offlinePartitions'];

/** Rules give one name to an idle meter's count and to its ratio, so the size of the value says which it is. */
const IDLE_TWINS = new Map<Signal, { count: Signal; ratio: Signal }>(
  (
    [
      { count: 'handlerIdleNanoseconds', ratio: 'handlerIdleOneMinuteRatio' },
      { count: 'brokerPoolIdleNanoseconds', ratio: 'brokerPoolIdleOneMinuteRatio' },
    ] as const
  ).flatMap((twins) => [twins.count, twins.ratio].map((signal) => [signal, twins] as const)),
);
/** Two pools added up, and a little more. */
export const MOST_IDLE_RATIO = 2.5;
/** A millisecond in the life of a process. */
export const LEAST_IDLE_NANOSECONDS = 1e6;

function signalOf({ signal }: Pattern, value: number): Signal {
  const twins = IDLE_TWINS.get(signal);
  if (twins && value >= LEAST_IDLE_NANOSECONDS) {
    return twins.count;
  }
  return twins && value > 0 && value <= MOST_IDLE_RATIO ? twins.ratio : signal;
}

/** No signal can be negative, and exporters write -1 or NaN for "no value". */
const isValue = (value: number) => value >= 0 && value < Infinity;

export const isIdleMeter = ({ signal }: Pattern) => IDLE_TWINS.has(signal);

/** Scrapes of the same series are interpreted alike if each value has the same role in both. */
export function roleOfValue(canBeIdle: boolean, value: number): number {
  if (!isValue(value) || !canBeIdle) {
    return Number(isValue(value));
  }
  return value >= LEAST_IDLE_NANOSECONDS ? 2 : value > 0 && value <= MOST_IDLE_RATIO ? 3 : 1;
}

/** The series of one scrape that match one pattern, and stand for one signal. */
interface Match {
  pattern: Pattern;
  signal: Signal;
  isByTopic: boolean;
  readings: Reading[];
}

function findMatches(readings: Iterable<Reading>): Match[] {
  const byPattern = new Map<Pattern, Match[]>();
  for (const reading of readings) {
    for (const pattern of reading.patterns) {
      if (pattern.matches(reading.labels)) {
        const signal = signalOf(pattern, reading.value);
        const isByTopic = !isGathered(signal) && Boolean(reading.labels[pattern.naming.topicLabel]);
        const matches = byPattern.get(pattern) ?? byPattern.set(pattern, []).get(pattern)!;
        const match = matches.find((other) => other.signal === signal && other.isByTopic === isByTopic);
        if (match) {
          match.readings.push(reading);
        } else {
          matches.push({ pattern, signal, isByTopic, readings: [reading] });
        }
      }
    }
  }
  return [...byPattern.values()].flat();
}

const hasValue = ({ readings }: Match) => readings.some(({ value }) => isValue(value));
const isCustom = ({ pattern }: Match) => pattern.naming.id === CUSTOM_NAMING_ID;

/** A site's own names come first, and then the namings by how many signals each explains. */
function rankMatches(matches: readonly Match[]): Match[] {
  const scores = new Map<Naming, number>();
  for (const match of matches) {
    const { naming } = match.pattern;
    const first = isCustom(match) ? Infinity : -NAMINGS.indexOf(naming) / NAMINGS.length;
    scores.set(naming, (scores.get(naming) ?? first) + (match.signal === match.pattern.signal ? 1 : 0));
  }
  COMMON_NAMINGS.forEach((naming, rank) => scores.set(naming, rank - 2 * COMMON_NAMINGS.length));
  const scoreOf = ({ pattern }: Match) => scores.get(pattern.naming)!;
  return matches.toSorted((a, b) => scoreOf(b) - scoreOf(a) || 0);
}

/** The label in which two series of one signal differ, if their values do too. */
function tellingLabel([first, ...others]: readonly Reading[]): string | undefined {
  const other = others.find(({ value }) => value !== first!.value);
  const names = other ? Object.keys({ ...first!.labels, ...other.labels }) : [];
  return names.find((name) => name !== '__name__' && first!.labels[name] !== other!.labels[name]);
}

function addTopics(topics: Map<string, TopicCounts>, { pattern, readings }: Match, signal: TopicSignal): number {
  const { topicLabel } = pattern.naming;
  const shared = [
    '__name__',
    topicLabel,
    ...pattern.matchers.flatMap(({ label, operator }) => (operator === '=' ? label : [])),
  ];
  let total = 0;
  for (const { labels, value } of readings) {
    if (isValue(value)) {
      let key = labels[topicLabel]!;
      for (const name in labels) {
        key += shared.includes(name) ? '' : SERIES_MARK + labels[name];
      }
      const counts = topics.get(key) ?? topics.set(key, {}).get(key)!;
      counts[signal] = (counts[signal] ?? 0) + value;
      total += value;
    }
  }
  return total;
}

/** By the name as it is spelled. Thousands of brokers then share a few. */
const ORIGINS = new WeakMap<Pattern, Map<string, SeriesOrigin>>();

function originOf({ pattern, readings }: Match): SeriesOrigin {
  const spelled = readings[0]!.labels.__name__ ?? '';
  const known = ORIGINS.get(pattern) ?? ORIGINS.set(pattern, new Map()).get(pattern)!;
  if (!known.has(spelled)) {
    // Joining makes a copy. A mere slice would keep the whole page in memory.
    const name = [...spelled].join('');
    known.set(name, { name, naming: pattern.naming.id });
  }
  return known.get(spelled)!;
}

/** Null if nothing in the scrape is Kafka's. `onPlain` is told of each signal that is one series' value. */
export function interpret(
  readings: Iterable<Reading>,
  onPlain?: (signal: Signal, reading: Reading) => void,
): Omit<RawSample, 'atMs' | 'uncertaintyMs'> | null {
  const all = rankMatches(findMatches(readings));
  const usable = all.filter(hasValue);
  const kafka = usable.filter(({ pattern }) => !COMMON_NAMINGS.includes(pattern.naming));
  const named = kafka.find((match) => !isCustom(match) || match.signal === 'bytesIn') ?? kafka[0];
  if (!named) {
    return null;
  }
  const signals = [...new Set(all.map((match) => match.signal))];
  const [values, origins] = [emptyValues(signals), new Map<Signal, SeriesOrigin>()];
  const [topics, summed] = [new Map<string, TopicCounts>(), [] as TopicSignal[]];
  let [kafkaVersion, ambiguity]: [string?, Ambiguity?] = [];
  for (const signal of signals) {
    const candidates = usable.filter((match) => match.signal === signal);
    const byTopic = candidates.find(({ isByTopic }) => isByTopic);
    // Traffic is exported twice, per topic and for all topics. The topics stand in only where the total is missing.
    const total = candidates.find((match) => !match.isByTopic && (isCustom(match) || !byTopic || !isCustom(byTopic)));
    const topicSignal = byTopic && TOPIC_SIGNALS.find((candidate) => candidate === signal);
    const ofTopics = topicSignal && addTopics(topics, byTopic, topicSignal);
    const unreadable = all.find((match) => match.signal === signal && !match.isByTopic);
    const used = total ?? (topicSignal || PARTITION_GAUGES.includes(signal) ? byTopic : undefined) ?? unreadable;
    if (!used) {
      continue;
    }
    origins.set(signal, originOf(used));
    const valued = used.readings.filter(({ value }) => isValue(value));
    const label = used.isByTopic || isGathered(signal) ? undefined : tellingLabel(valued);
    if (signal === 'kafkaVersionInfo') {
      kafkaVersion = valued[0]?.labels.version;
    } else if (isGathered(signal)) {
      values[signal] = gather(signal, valued);
    } else if (label !== undefined) {
      ambiguity ??= ESSENTIAL.includes(signal) ? { signal, label } : undefined;
    } else if (!used.isByTopic) {
      values[signal] = valued[0]?.value;
      if (onPlain && valued.length === 1) {
        onPlain(signal, valued[0]!);
      }
    } else if (topicSignal) {
      values[signal] = ofTopics;
      summed.push(topicSignal);
    } else {
      values[signal] = valued.filter(({ value }) => value > 0).length;
    }
  }
  const naming = named.pattern.naming.id;
  return { naming, values, topics: topics.size > 0 ? topics : null, kafkaVersion, ambiguity, origins, summed };
}
