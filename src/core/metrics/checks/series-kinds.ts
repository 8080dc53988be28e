/** Whether a series behaves like what its name says. Rules can export a meter's rate under the name of its count. */
import { median } from '../../base/statistics';
import { LEAST_IDLE_NANOSECONDS, MOST_IDLE_RATIO } from '../interpret';
import {
  type Findings,
  IDLE_COUNTS,
  type Sample,
  type Signal,
  startMovedSeconds,
  TRAFFIC,
  type TrafficSignal,
} from '../sample';

type Kind = 'count' | 'rate';

/** What each series' name has turned out to hold in one cluster. It settles a series that stands still. */
export type KnownKinds = Map<string, Kind>;

/** No broker carries more in a second, so a series that is higher is a count. */
const MOST_PER_SECOND: Record<TrafficSignal, number> = {
  bytesIn: 4e9,
  bytesOut: 12e9,
  replicationBytesIn: 12e9,
  replicationBytesOut: 12e9,
  messagesIn: 5e7,
  batchesIn: 5e6,
};
/** Kafka's OneMinuteRate decays with this time constant, at ticks five seconds apart. */
const DECAY_SECONDS = 60;
const TICK_SECONDS = 5;
/** The most that a minute's average of up to 60 MB/s can rise in a second. */
const MOST_RATE_RISE = 1e6;
/** The handlers of a broker without any traffic are idle for longer than this. */
const AT_REST_IDLE = 0.95;
const SAMPLES_READ = 24;

/** Names that end so claim to be counts, and a series under one must prove that it is not. */
const COUNT_NAME = /_(total|count)$/i;

/** Steps are even if the largest is at most this × the smallest. A moving average's shrink by a fifth in 15 s. */
const EVEN_STEPS = 1.15;

/** The rounding error of a sum is no fraction. */
const hasFraction = (value: number) => Math.abs(value - Math.round(value)) > 1e-12 * value;

/** The slope of the last steps, if all rose as no moving average does: more often than it ticks, or evenly. Else 0. */
function climbOf(valued: readonly Sample[], slopes: readonly number[]): number {
  const last = slopes.slice(-3);
  if (last.length < 2 || last.some((slope) => slope <= 0)) {
    return 0;
  }
  const seconds = (valued.at(-1)!.atMs - valued.at(-1 - last.length)!.atMs) / 1000;
  const outrunsTicks = seconds < (last.length - 1) * TICK_SECONDS;
  return outrunsTicks || Math.max(...last) <= EVEN_STEPS * Math.min(...last) ? median(last) : 0;
}

/** How a series moved. Each figure bears one bad sample. */
function behaviorOf(samples: readonly Sample[], signal: Signal) {
  const valued = samples.filter(({ values }) => values[signal] !== undefined);
  const values = valued.map((sample) => sample.values[signal]!);
  const slopes: number[] = [];
  let [rises, gentleFalls, steepFalls] = [0, 0, 0];
  for (let at = 1; at < values.length; at++) {
    const [before, after, seconds] = [values[at - 1]!, values[at]!, (valued[at]!.atMs - valued[at - 1]!.atMs) / 1000];
    const isGentle = after >= before * Math.exp(-(seconds + TICK_SECONDS) / DECAY_SECONDS);
    rises += after > before ? 1 : 0;
    gentleFalls += after < before && isGentle ? 1 : 0;
    steepFalls += after < before && !isGentle ? 1 : 0;
    slopes.push((after - before) / seconds);
  }
  const spanSeconds = ((valued.at(-1)?.atMs ?? 0) - (valued[0]?.atMs ?? 0)) / 1000;
  return {
    size: median(values),
    slope: median(slopes),
    steps: slopes.length,
    rises,
    gentleFalls,
    steepFalls,
    missesTicks: rises + gentleFalls === 0 && spanSeconds > TICK_SECONDS,
    climb: climbOf(valued, slopes),
    isFractional: values.filter(hasFraction).length > 1,
  };
}

type Behavior = ReturnType<typeof behaviorOf>;

const standsStill = ({ size, rises, gentleFalls, steepFalls }: Behavior) =>
  size > 0 && rises <= Math.min(1, gentleFalls + steepFalls);
const keepsRising = ({ rises, steps }: Behavior) => rises >= 2 && 2 * rises > steps;

/** What a series shows by itself. A count is whole and never falls. A moving average falls too, but only so fast. */
function ownKind(signal: TrafficSignal, behavior: Behavior): Kind | null {
  const { size, gentleFalls, steepFalls, steps, rises, isFractional } = behavior;
  if (size > MOST_PER_SECOND[signal]) {
    return 'count';
  }
  // A count that is a sum of partitions falls too, whenever one moves away, but it rises far more often.
  if (gentleFalls >= Math.max(2, steps / 8, isFractional ? 0 : rises / 2) && steepFalls <= 1) {
    return 'rate';
  }
  return rises >= 2 && gentleFalls === 0 && !isFractional ? 'count' : null;
}

/** A traffic meter's series, with what it has shown itself to be, here or on another broker. */
interface Meter extends Behavior {
  key: string;
  namesCount: boolean;
  kind: Kind | undefined;
}

type Meters = Partial<Record<TrafficSignal, Meter>>;

/** Bytes, messages and batches come in together, so none stands still while the count of another rises. */
const isLeftBehind = (meter: Meter, other: Meter | undefined) =>
  standsStill(meter) && other?.kind === 'count' && keepsRising(other);

/** Where bytes in have not shown what they are. */
function guessBytesIn(bytes: Meter, { messagesIn, bytesOut }: Meters, idleRatio: () => number): Kind {
  if (isLeftBehind(bytes, messagesIn)) {
    return 'rate';
  }
  if (bytes.isFractional) {
    return bytes.climb > (bytes.namesCount ? 0 : MOST_RATE_RISE) ? 'count' : 'rate';
  }
  // Consumers keep the handlers of a broker busy that nobody writes to. One rule exports both meters.
  if (bytesOut?.kind === 'count' && bytesOut.rises >= 2 && bytesOut.namesCount === bytes.namesCount) {
    return 'count';
  }
  // Busy handlers do not go with counts that stand still, unless these are too large to be rates.
  const couldBeRate = !bytes.namesCount && standsStill(bytes) && bytes.size < MOST_PER_SECOND.bytesIn / 4;
  return couldBeRate && idleRatio() < AT_REST_IDLE ? 'rate' : 'count';
}

/** One rule usually exports all the meters, so another is what bytes in are, unless it differs from them. */
function guessByBytesIn(signal: TrafficSignal, meter: Meter, bytes: Meter | undefined): Kind {
  const comesIn = signal === 'messagesIn' || signal === 'batchesIn';
  if (
    (comesIn && isLeftBehind(meter, bytes)) ||
    (meter.isFractional && meter.climb === 0 && !keepsRising(meter) && !bytes?.isFractional)
  ) {
    return 'rate';
  }
  return bytes?.kind === 'rate' && (bytes.namesCount || !meter.namesCount) ? 'rate' : 'count';
}

/** A message takes some bytes, and not more than a broker accepts. */
function mismatched({ bytesIn: bytes, messagesIn: messages }: Meters): Signal | undefined {
  if (!bytes || !messages || bytes.steps < 2 || messages.steps < 2) {
    return undefined;
  }
  const rateOf = ({ kind, size, slope }: Meter) => (kind === 'rate' ? size : slope);
  // Sparse writes can fall between the readings of the two, so a median of 0 is not enough.
  const isSilentBeside = (meter: Meter, other: Meter) =>
    rateOf(meter) === 0 &&
    meter.rises <= 1 &&
    (other.kind === 'rate' ? other.size > 1 : keepsRising(other) && other.rises > meter.rises + 1);
  if (isSilentBeside(bytes, messages)) {
    return 'bytesIn';
  }
  const messageBytes = rateOf(bytes) > 0 && rateOf(messages) > 0 ? rateOf(bytes) / rateOf(messages) : NaN;
  return isSilentBeside(messages, bytes) || messageBytes < 0.1 || messageBytes > 1e8 ? 'messagesIn' : undefined;
}

/** Between a ratio and a count of nanoseconds lie percentages and counts of seconds, which are not guessed at. */
function unclearIdle(samples: readonly Sample[]): Signal | undefined {
  return [...IDLE_COUNTS, 'handlerIdleOneMinuteRatio' as const].find((signal) => {
    const value = samples.at(-1)?.values[signal];
    if (value === undefined || value <= MOST_IDLE_RATIO || value > 1e4 * LEAST_IDLE_NANOSECONDS) {
      return false;
    }
    const { size, slope, steps } = behaviorOf(samples, signal);
    // Each request that finds a handler waiting books microseconds, so even a full pool's count grows faster.
    return steps >= 2 && size > MOST_IDLE_RATIO && (size < LEAST_IDLE_NANOSECONDS || (slope > 0 && slope < 5000));
  });
}

/**
 * An exporter takes new rules without a restart, and a name can then change from a rate to a count or back. Bytes in
 * leap, and gain or lose their fractions. What came before says nothing about what they hold now.
 */
export function sinceNewRules(samples: readonly Sample[]): readonly Sample[] {
  const valued = samples.filter(({ values }) => values.bytesIn);
  const values = valued.map((sample) => sample.values.bytesIn!);
  const isOld = (value: number) => hasFraction(value) !== hasFraction(values.at(-1)!);
  const last = values.findLastIndex(isOld);
  if (last < 0 || last > values.length - 3 || !isOld(values[Math.max(0, last - 1)]!)) {
    return samples;
  }
  const leap = values[last + 1]! / values[last]!;
  return leap > 2 || leap < 0.5 ? samples.slice(samples.indexOf(valued[last + 1]!)) : samples;
}

export const knowsBytesIn = (knownKinds: KnownKinds) =>
  [...knownKinds.keys()].some((key) => key.startsWith('bytesIn '));

export function checkKinds(
  all: readonly Sample[],
  origins: Findings['known'],
  knownKinds: KnownKinds,
): Pick<Findings, 'rates' | 'unclear'> {
  // The rules may have changed with a restart.
  const recent = all.slice(-SAMPLES_READ);
  const ofOneProcess = recent.filter((sample) => startMovedSeconds(sample, recent.at(-1)!) === 0);
  return kindsOf(ofOneProcess.length > 1 ? ofOneProcess : recent, origins, knownKinds);
}

/** Of samples that were exported under one set of rules. */
export function kindsOf(
  samples: readonly Sample[],
  origins: Findings['known'],
  knownKinds: KnownKinds,
): Pick<Findings, 'rates' | 'unclear'> {
  const idleRatio = () =>
    behaviorOf(samples, 'handlerIdleNanoseconds').slope / 1e9 || behaviorOf(samples, 'handlerIdleOneMinuteRatio').size;

  const meters: Meters = {};
  for (const signal of TRAFFIC) {
    const name = origins.get(signal)?.name;
    if (name !== undefined) {
      const behavior = behaviorOf(samples, signal);
      // While new rules are rolled out, one name holds a whole count on one broker and a rate on another.
      const wholeKey = `${signal} ${name}`;
      const key = behavior.isFractional ? `${wholeKey} fractional` : wholeKey;
      const own = ownKind(signal, behavior);
      const kind = own ?? knownKinds.get(key) ?? (behavior.missesTicks ? knownKinds.get(wholeKey) : undefined);
      meters[signal] = Object.assign(behavior, { key, namesCount: COUNT_NAME.test(name), kind });
      if (own) {
        knownKinds.set(key, own);
      }
    }
  }
  const { bytesIn } = meters;
  if (bytesIn) {
    bytesIn.kind ??= guessBytesIn(bytesIn, meters, idleRatio);
  }
  for (const [signal, meter] of Object.entries(meters) as Array<[TrafficSignal, Meter]>) {
    meter.kind ??= guessByBytesIn(signal, meter, bytesIn);
    if (meter.kind === 'count' && (keepsRising(meter) || meter.climb > 0)) {
      knownKinds.set(meter.key, 'count');
    }
  }
  const rates = TRAFFIC.filter((signal) => meters[signal]?.kind === 'rate');
  return { rates, unclear: unclearIdle(samples) ?? mismatched(meters) ?? null };
}
