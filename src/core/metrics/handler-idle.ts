import { clamp, median } from '../base/statistics';
import { samplesSince, withoutRepeats } from './checks/cached-pages';
import { namingOf } from './namings';
import { counterRate, type Lives } from './rates';
import { latestValue, type Sample, type Signal, splitLives } from './sample';
import { typicalIntervalMs } from './scrape-interval';

/** How a combined broker and controller merges its two pools in one meter: `sum` up to Kafka 4.1, then `mean`. */
export type CombinedMode = 'sum' | 'mean';

export interface IdleOptions {
  combined?: CombinedMode;
  /** Whether the one-minute average may stand in for the count. It trails an overload by two to four minutes. */
  allowSmoothed: boolean;
}

export type HandlerIdle =
  | {
      ratio: number;
      /** Over the same time as the traffic, if that is lower. It must follow a rise as quickly as the rates do. */
      latelyRatio: number;
      basis: 'count' | 'one-minute-average';
      correction: CombinedMode | null;
    }
  | IdleGap;

interface IdleGap {
  ratio: null;
  gap: 'not-exported' | 'lifetime-mean-only' | 'smoothed-only' | 'combined-unclear' | 'too-few';
}

/** One pool cannot read more than this, even with the error of booking idle time only when a wait ends. */
const ONE_POOL_AT_MOST = 1.1;
/** A controller's pool is nearly always idle, so a sum that includes it cannot read less than this. */
const SUM_AT_LEAST = 0.8;
const LONG_LIFE_SECONDS = 3600;

/**
 * Whether the count grew faster over these samples of one process than one pool's can, even if they were read at the
 * least favorable moments and `slackSeconds` of idle time were booked late. It takes three steps, so that a bad one is
 * outvoted.
 */
function outrunsOnePool(life: readonly Sample[], slackSeconds: number): boolean {
  const counted = life.filter(({ values }) => values.handlerIdleNanoseconds !== undefined);
  const changes = withoutRepeats(counted);
  if (changes.length < 4) {
    return false;
  }
  // A cached page's changes are seen up to a scrape late.
  const lateMs = counted.length - changes.length > 1 ? (typicalIntervalMs(counted) ?? 0) : 0;
  const errorMs = 1000 * slackSeconds + lateMs + 2 * Math.max(...changes.map(({ uncertaintyMs }) => uncertaintyMs));
  const most = Math.max(ONE_POOL_AT_MOST, 1 + (2 * errorMs) / (changes.at(-1)!.atMs - changes[0]!.atMs));
  return (counterRate([changes], 'handlerIdleNanoseconds') ?? 0) / 1e9 > most;
}

/** Whether a node's idle meter adds up two pools, by its newest process. Null if these samples do not tell. */
export function provesIdleSum(samples: readonly Sample[]): boolean | null {
  if (latestValue(samples, 'brokerPoolIdleNanoseconds') !== null) {
    return false;
  }
  const lives = splitLives(samples);
  const life = lives.at(-1) ?? [];
  // Where Prometheus did not keep a scrape's duration, the count may have been read seconds after the sample's time.
  if (outrunsOnePool(life, life.at(-1)?.uncertaintyMs ? 1 : 5)) {
    return true;
  }
  const isLongEnough = (life.at(-1)?.atMs ?? 0) - (life[0]?.atMs ?? 0) >= 30_000;
  const reading = (counterRate([withoutRepeats(life)], 'handlerIdleNanoseconds') ?? Infinity) / 1e9;
  return lives.length > 1 || (isLongEnough && reading < SUM_AT_LEAST) ? false : null;
}

/** What a combined node's version says, or else its meter's mean over a life that is too long to have been all overload. */
function modeByHistory({ kafkaVersion, values, atMs }: Sample): CombinedMode | null {
  const [major = NaN, minor = NaN] = kafkaVersion?.split('.').map(Number) ?? [];
  // Confluent numbers its own releases, from 5 to 8 and on.
  if (major <= 4) {
    return major === 4 && minor >= 2 ? 'mean' : 'sum';
  }
  const ageSeconds = atMs / 1000 - (values.processStartSeconds ?? NaN);
  const lifetime = ageSeconds > LONG_LIFE_SECONDS ? (values.handlerIdleNanoseconds ?? NaN) / 1e9 / ageSeconds : NaN;
  return lifetime >= 0.5 && lifetime <= 1.01 ? 'mean' : lifetime > ONE_POOL_AT_MOST && lifetime < 2.1 ? 'sum' : null;
}

function combinedMode(life: readonly Sample[], reading: number): CombinedMode | 'unclear' | null {
  const has = (signal: Signal) => latestValue(life, signal) !== null;
  const readsHigh = (signal: Signal) =>
    life.filter(({ values }) => (values[signal] ?? 0) > ONE_POOL_AT_MOST).length > 1;
  const { findings, naming: usualNaming } = life.at(-1) ?? {};
  if (
    findings?.idleIsSum ||
    outrunsOnePool(life, life.at(-1)?.uncertaintyMs ? 0.3 : 2) ||
    readsHigh('handlerIdleOneMinuteRatio') ||
    readsHigh('handlerIdleLifetimeRatio')
  ) {
    return 'sum';
  }
  if (has('controllerPoolIdle')) {
    return 'mean';
  }
  if (!has('kraftControllerOffset')) {
    return null;
  }
  if (reading < SUM_AT_LEAST) {
    return 'mean';
  }
  // About 1 is a saturated sum or an idle mean.
  const [before, latest] = life.slice(-2).map(modeByHistory);
  if (latest && latest === before) {
    return latest;
  }
  // Kafka 4.2 would have shown its broker pool, if these rules let it.
  const naming = namingOf(findings?.known.get('handlerIdleNanoseconds')?.naming ?? usualNaming);
  return reading > ONE_POOL_AT_MOST || (naming && !naming.hidesBrokerPool) ? 'sum' : 'unclear';
}

function medianOf(lives: Lives, signal: Signal, fromMs: number): number | null {
  // The average reads exactly 0 until its first tick, five seconds after the start.
  const samples = lives.flat().filter(({ values }) => values[signal]);
  const readings = samplesSince(samples, fromMs, 3).map(({ values }) => values[signal]!);
  return readings.length > 0 ? median(readings) : null;
}

const METERS = [
  { signal: 'brokerPoolIdleNanoseconds', basis: 'count', isBrokerPool: true },
  { signal: 'brokerPoolIdleOneMinuteRatio', basis: 'one-minute-average', isBrokerPool: true },
  { signal: 'handlerIdleNanoseconds', basis: 'count', isBrokerPool: false },
  { signal: 'handlerIdleOneMinuteRatio', basis: 'one-minute-average', isBrokerPool: false },
] as const;

export const IDLE_METERS = METERS.map(({ signal }) => signal);

function readingOf({ signal, basis }: (typeof METERS)[number], lives: Lives, fromMs: number): number | null {
  if (basis === 'one-minute-average') {
    return medianOf(lives, signal, fromMs);
  }
  const nanosecondsPerSecond = counterRate(lives, signal, fromMs);
  return nanosecondsPerSecond === null ? null : nanosecondsPerSecond / 1e9;
}

type IdleMeter = (typeof METERS)[number] & {
  /** Over all of the samples. */
  reading: number;
  correction: CombinedMode | null;
  /** What a reading of it says of the broker's own pool. NaN if no pool can read so. */
  idleRatioOf(reading: number): number;
};

/** Which meter to read, and how. The lifetime mean is never used: it hides overload. */
export function idleMeterOf(lives: Lives, { combined, allowSmoothed }: IdleOptions): IdleMeter | IdleGap {
  const life = lives.at(-1) ?? [];
  const has = (signal: Signal) => latestValue(life, signal) !== null;
  const exported = METERS.filter(({ signal }) => has(signal));
  const allowed = exported.filter(({ basis }) => allowSmoothed || basis === 'count');
  if (allowed.length === 0) {
    const lesser = has('handlerIdleLifetimeRatio') ? 'lifetime-mean-only' : 'not-exported';
    return { ratio: null, gap: exported.length > 0 ? 'smoothed-only' : lesser };
  }
  // A meter that one sample alone has is a bad value of another.
  const all = lives.flat();
  const meter = allowed.find(({ signal }) => all.filter(({ values }) => values[signal] !== undefined).length > 1);
  const reading = meter ? readingOf(meter, lives, -Infinity) : null;
  if (!meter || reading === null) {
    return { ratio: null, gap: 'too-few' };
  }
  const correction = meter.isBrokerPool ? null : (combined ?? combinedMode(life, reading));
  if (correction === 'unclear') {
    return { ratio: null, gap: 'combined-unclear' };
  }
  const spanMs = (life.at(-1)?.atMs ?? 0) - (life[0]?.atMs ?? 0);
  const timingError = (3 * Math.max(...life.map(({ uncertaintyMs }) => uncertaintyMs))) / spanMs;
  const idleRatioOf = (value: number) => {
    // More than one pool can be idle, but not yet proven to be a sum, in which it would mean busy.
    if (!meter.isBrokerPool && correction === null && value > ONE_POOL_AT_MOST + timingError) {
      return NaN;
    }
    // Both corrections take the controller's pool to be wholly idle, which errs toward "busy".
    return clamp(correction === null ? value : { sum: value - 1, mean: 2 * value - 1 }[correction], 0, 1);
  };
  return { ...meter, reading, correction, idleRatioOf };
}

/** The share of the time that a broker's request handlers were idle. */
export function handlerIdle(lives: Lives, latelyFromMs: number, options: IdleOptions): HandlerIdle {
  const meter = idleMeterOf(lives, options);
  if ('gap' in meter) {
    return meter;
  }
  const { reading, basis, correction, idleRatioOf } = meter;
  const ratio = idleRatioOf(reading);
  const latelyRatio = idleRatioOf(Math.min(reading, readingOf(meter, lives, latelyFromMs) ?? reading));
  return Number.isNaN(ratio) ? { ratio: null, gap: 'too-few' } : { ratio, latelyRatio, basis, correction };
}
