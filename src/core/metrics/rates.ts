import { median, Slope } from '../base/statistics';
import { countOf, type Sample, type Signal, TOPIC_SIGNALS, type TopicSignal, TRAFFIC } from './sample';
import { type TopicRates, topicRatesOf } from './window';

/** A node's samples, split at its restarts. */
export type Lives = ReadonlyArray<readonly Sample[]>;

/** No link carries more bytes than this, and no meter counts more of anything. */
const MOST_PER_SECOND = 50e9;
/** Counts that catch up after standing still are spread over that time, if that comes to no more than this × the rest. */
const CATCH_UP = 1.25;

/** The growth of a count from one sample to the next. A rate of NaN stands for a fall, a restart or an impossible leap. */
interface Step {
  fromMs: number;
  seconds: number;
  rate: number;
}

function stepsOf(lives: Lives, countIn: (sample: Sample) => number | undefined, mostPerSecond: number): Step[] {
  const steps: Step[] = [];
  for (const life of lives) {
    let [lastMs, lastCount] = [NaN, NaN];
    for (const sample of life) {
      const count = countIn(sample);
      if (count !== undefined) {
        const seconds = (sample.atMs - lastMs) / 1000;
        const rate = (count - lastCount) / seconds;
        steps.push({ fromMs: lastMs, seconds, rate: rate >= 0 && rate <= mostPerSecond ? rate : NaN });
        [lastMs, lastCount] = [sample.atMs, count];
      }
    }
  }
  return steps;
}

/**
 * One bad count makes one step too fast, one too slow, or both. So the fastest and the slowest step count only as far
 * as another step bears them out. A true change shows one sample later for it, and a true burst from its second step.
 */
function bearOut(steps: readonly Step[]): void {
  const sorted = steps.filter(({ rate }) => rate >= 0).sort((a, b) => a.rate - b.rate);
  if (sorted.length < 3) {
    return;
  }
  const [slowest, fastest] = [sorted[0]!, sorted.at(-1)!];
  const [least, most] = [sorted[1]!.rate, sorted.at(-2)!.rate];
  const end = steps.indexOf(fastest);
  const late = steps.slice(steps.findLastIndex(({ rate }, at) => at < end && rate !== 0) + 1, end + 1);
  const spread = (fastest.rate * fastest.seconds) / late.reduce((seconds, step) => seconds + step.seconds, 0);
  if (late.length > 1 && fastest.rate > CATCH_UP * most && spread <= CATCH_UP * most) {
    late.forEach((step) => (step.rate = spread));
  } else {
    [slowest.rate, fastest.rate] = [least, most];
  }
}

/**
 * The least-squares rate. Each unbroken stretch gets its own slope, weighted by its length, so nothing is assumed about
 * the time in which a process was away: counting that as "not idle" would look like overload.
 */
function fitRate(steps: readonly Step[]): number | null {
  let [weighted, totalSeconds] = [0, 0];
  let [slope, seconds, count] = [new Slope(), 0, 0];
  for (let at = 0; at <= steps.length; at++) {
    const step = steps[at];
    if (step && step.rate >= 0) {
      if (seconds === 0) {
        slope.add(0, 0);
      }
      slope.add((seconds += step.seconds), (count += step.rate * step.seconds));
    } else if (seconds > 0) {
      weighted += slope.perSecond()! * seconds;
      totalSeconds += seconds;
      [slope, seconds, count] = [new Slope(), 0, 0];
    }
  }
  return totalSeconds > 0 ? Math.max(0, weighted / totalSeconds) : null;
}

const holdsRate = (lives: Lives, signal: Signal) => lives.at(-1)?.at(-1)?.findings?.rates.includes(signal) ?? false;

/** Samples before `fromMs` only help to tell a bad one. */
export function counterRate(lives: Lives, signal: Signal, fromMs = -Infinity): number | null {
  if (holdsRate(lives, signal)) {
    // It is an average over a minute already.
    const values = lives.flat().flatMap((sample) => sample.values[signal] ?? []);
    return values.length > 0 ? median(values.slice(-3)) : null;
  }
  const steps = stepsOf(lives, (sample) => countOf(sample, signal), MOST_PER_SECOND);
  const counted = steps.slice(steps.findLastIndex((step) => step.fromMs < fromMs) + 1);
  // As many steps before them are witnesses, so that a burst that comes once in every such span counts.
  bearOut(steps.slice(-Math.max(2 * counted.length, counted.length + 4)));
  return fitRate(counted);
}

/** A burst that fills a longer step may be true, though no other step bears it out. */
const LONE_STEP_SECONDS = 150;
/** Real traffic moves more than one of these. */
const WITNESS_COUNTS: readonly Signal[] = [...TRAFFIC, 'processCpuSeconds'];
/** How many steps on each side bear one out. */
const WITNESSES = 2;

/** The factor by which a step lies over all those around it, or under them. It is 1 where it lies among them. */
function standingOut(steps: readonly Step[], at: number, besides = at): number {
  let [least, most, count] = [Infinity, 0, 0];
  for (let other = at - WITNESSES; other <= at + WITNESSES; other++) {
    const rate = other === at || other === besides ? NaN : (steps[other]?.rate ?? NaN);
    if (rate >= 0) {
      [least, most, count] = [Math.min(least, rate), Math.max(most, rate), count + 1];
    }
  }
  const { rate } = steps[at]!;
  return count < 2 ? 1 : rate > most ? rate / most : rate < least ? rate / least : 1;
}

const isFarOut = (factor: number) => factor > CATCH_UP || factor < 1 / CATCH_UP;

/**
 * Whether a step that stands alone is true. A bad count takes from one step what it gives to the next, and it leaves
 * the other counts of that sample alone. No link lets a broker carry a hundred times its traffic for one step only.
 */
function isTrueBurst(steps: readonly Step[], at: number, others: () => Step[][]): boolean {
  const { fromMs, seconds } = steps[at]!;
  const factor = standingOut(steps, at);
  const isOpposite = (other: number) => other !== 1 && isFarOut(other) && other > 1 !== factor > 1;
  const isPaidBack = [at - 1, at + 1].some((next) => steps[next] && isOpposite(standingOut(steps, next, at)));
  const isShared = (ofOther: Step[]) => {
    const same = ofOther.findIndex((step) => step.fromMs === fromMs);
    return (
      same >= 0 &&
      Math.sign(standingOut(ofOther, same) - 1) === Math.sign(factor - 1) &&
      standingOut(ofOther, same) !== 1
    );
  };
  return seconds > LONE_STEP_SECONDS && !isPaidBack && factor < 100 && others().some(isShared);
}

/** The rate between each two samples of one process. NaN is unknown. */
export function ratesBetween(life: readonly Sample[], signal: Signal): number[] {
  const stepsOfSignal = (counted: Signal) => stepsOf([life], (sample) => countOf(sample, counted), MOST_PER_SECOND);
  const steps = stepsOfSignal(signal);
  let ofOthers: Step[][] | undefined;
  const others = () => (ofOthers ??= WITNESS_COUNTS.filter((other) => other !== signal).map(stepsOfSignal));
  const rates = steps.map(({ rate }, at) => {
    if (!isFarOut(standingOut(steps, at)) || isTrueBurst(steps, at, others)) {
      return rate;
    }
    const first = Math.max(0, at - WITNESSES);
    const around = steps.slice(first, at + WITNESSES + 1).map((step) => ({ ...step }));
    bearOut(around);
    return around[at - first]!.rate;
  });
  // The first step only opens the count. One sample may lack it, and then one step spans two.
  let at = 0;
  return life.slice(1).map(({ atMs }, between) => {
    while (at + 1 < steps.length && !(steps[at]!.fromMs + steps[at]!.seconds * 1000 > atMs - 1)) {
      at++;
    }
    const { fromMs = NaN, seconds = NaN } = steps[at] ?? {};
    const covers = fromMs <= life[between]!.atMs && fromMs + seconds * 1000 > atMs - 1;
    return covers && seconds * 1000 <= 2.5 * (atMs - life[between]!.atMs) ? rates[at]! : NaN;
  });
}

/** Gives each topic's rate of a signal, or null if the broker's total is unknown. */
function topicRateOf(lives: Lives, signal: TopicSignal, fromMs: number): (topic: string) => number | null {
  const totalRate = counterRate(lives, signal, fromMs);
  if (totalRate === null) {
    return () => null;
  }
  if (holdsRate(lives, signal)) {
    const newest = lives.at(-1)?.at(-1)?.topics;
    return (topic) => Math.min(totalRate, newest?.get(topic)?.[signal] ?? 0);
  }
  const recent = lives.map((life) => life.filter(({ atMs, topics }) => atMs >= fromMs && topics));
  // No topic outruns its broker, but it is read at another moment, so one step of it can be somewhat the faster. A lone
  // burst that both show counts here, since it may be the only sign of another client on a test cluster.
  const totalSteps = stepsOf(recent, (sample) => countOf(sample, signal), MOST_PER_SECOND);
  const most = 2 * totalSteps.reduce((fastest, { rate }) => Math.max(fastest, rate || 0), 0);
  // A topic that has not moved is not listed.
  return (topic) => fitRate(stepsOf(recent, ({ topics }) => topics!.get(topic)?.[signal] ?? 0, most)) ?? 0;
}

export function topicRates(lives: Lives, fromMs: number): Map<string, TopicRates> | null {
  const samples = lives.flat().filter(({ atMs }) => atMs >= fromMs);
  if (samples.every(({ topics }) => topics === null)) {
    // A broker that nobody has written to has no per-topic series yet, and that is no gap.
    return counterRate(lives, 'bytesIn', fromMs) === 0 ? new Map() : null;
  }
  const readers = new Map(TOPIC_SIGNALS.map((signal) => [signal, topicRateOf(lives, signal, fromMs)]));
  const rates = new Map<string, TopicRates>();
  for (const { topics } of samples) {
    for (const topic of topics?.keys() ?? []) {
      if (!rates.has(topic)) {
        rates.set(
          topic,
          topicRatesOf((signal) => readers.get(signal)!(topic)),
        );
      }
    }
  }
  return rates;
}
