/** What a topic will be written, from what it was written. A daily or weekly cycle repeats, and so is no growth. */
import type { LogPast } from '../metadata';

const [QUARTER_HOUR, HOUR, DAY, WEEK] = [900, 3600, 86_400, 7 * 86_400];

/**
 * How far ahead a change in traffic is believed, by how long it has lasted. The next hour goes by the present rate,
 * and so a burst does not fill next week's disks.
 */
const BANDS = [
  { untilSeconds: HOUR, seenSeconds: 0 },
  { untilSeconds: 6 * HOUR, seenSeconds: QUARTER_HOUR },
  { untilSeconds: DAY, seenSeconds: HOUR },
  { untilSeconds: Infinity, seenSeconds: 7 * HOUR },
];

/** The ages at which a log's offsets are worth asking for. Marks in between are interpolated. */
export function agesToMark(logSeconds: number, retentionSeconds: number): number[] {
  const seen = BANDS.slice(1).map(({ seenSeconds }) => seenSeconds);
  const cycle = cycleOf(logSeconds);
  const intoCycle = [
    0,
    QUARTER_HOUR,
    ...[1, 3, 6, 9, 12, 15, 18, 24, 48, 72, 96, 120, 144].map((hours) => hours * HOUR),
  ];
  const ofCycle = cycle ? [...seen.map((age) => cycle + age), ...intoCycle.map((age) => cycle - age)] : [];
  const ofDayAfter = cycle === WEEK ? [HOUR, 7 * HOUR].map((age) => WEEK - DAY + age) : [];
  const ofExpiry = [retentionSeconds, retentionSeconds - 6 * HOUR, retentionSeconds - DAY, retentionSeconds / 2];
  const ages = new Set([latelyOf(logSeconds), ...seen, ...ofCycle, ...ofDayAfter, ...ofExpiry]);
  return [...ages].filter((age) => age > 0 && age < logSeconds).sort((a, b) => b - a);
}

/** Producers pause. A rise counts as over once it has been absent for this long. */
const latelyOf = (logSeconds: number) => Math.min(300, logSeconds / 10);

/** The longest cycle of which the log holds a whole turn. */
const cycleOf = (logSeconds: number) => [WEEK, DAY].find((cycle) => logSeconds >= cycle);

/** Bytes of any one of a topic's partitions, as `ofSize` × its size + `ofRate` × its present rate. */
export interface Weights {
  ofSize: number;
  ofRate: number;
}

export interface Inflow {
  /** How long ago its oldest message was written. Null is unknown. */
  logSeconds: number | null;
  /** Nothing has been deleted from it yet. */
  isYoung: boolean;
  /** The share of what it holds that is newer than this. Undefined where that is unknown. */
  shareWithin?(ageSeconds: number): number;
  /** What it takes between two times from now. */
  between(fromSeconds: number, toSeconds: number): Weights;
}

const overlap = (from: number, to: number, low: number, high: number) =>
  Math.max(0, Math.min(to, high) - Math.max(from, low));

/** For a topic whose past is unknown: the present rate, and after the first hour this multiple of it. */
export function steadyInflow(laterFactor: number): Inflow {
  const between = (from: number, to: number) => ({
    ofSize: 0,
    ofRate: overlap(from, to, 0, HOUR) + laterFactor * overlap(from, to, HOUR, Infinity),
  });
  return { logSeconds: null, isYoung: false, between };
}

/** The last cycle over again, and on top of it whatever the traffic has changed by since. Null for an empty log. */
export function inflowOf({ marks }: LogPast, messagesPerSecond: number): Inflow | null {
  const [first, last] = [marks[0], marks.at(-1)];
  const [held, logSeconds] = [(last?.offset ?? 0) - (first?.offset ?? 0), first?.ageSeconds ?? 0];
  if (!first || !last || held <= 0 || logSeconds <= 0) {
    return null;
  }
  const newerThan = (age: number) => {
    const at = marks.findIndex(({ ageSeconds }) => ageSeconds <= age);
    const [older, newer] = [marks[at - 1], marks[at]];
    if (!older || !newer) {
      return newer ? held : 0;
    }
    const share = (age - newer.ageSeconds) / (older.ageSeconds - newer.ageSeconds);
    return last.offset - newer.offset + share * (newer.offset - older.offset);
  };
  const meanRate = (age: number, seconds: number) => (newerThan(age + seconds) - newerThan(age)) / seconds;
  const cycle = cycleOf(logSeconds);

  /** The rate of the last `seconds`, and that of the same time of an earlier day. */
  const compare = (seconds: number): { now: number; then: number } => {
    if (!cycle) {
      return { now: meanRate(0, Math.min(seconds, logSeconds)), then: 0 };
    }
    const ago = [cycle, cycle - DAY].find((age) => age > 0 && age + seconds <= logSeconds);
    if (seconds > QUARTER_HOUR && !ago) {
      return compare(QUARTER_HOUR);
    }
    const isHeld = cycle + seconds <= logSeconds;
    const age = seconds > QUARTER_HOUR ? ago! : isHeld ? cycle : cycle - seconds;
    return { now: meanRate(0, seconds), then: meanRate(age, seconds) };
  };
  const changeOf = ({ now, then }: ReturnType<typeof compare>) => now - then;
  const lately = { ...compare(QUARTER_HOUR), now: meanRate(0, latelyOf(logSeconds)) };
  const present = { now: messagesPerSecond, then: lately.then };
  const going = changeOf(present) > changeOf(lately) ? present : lately;
  const bands = BANDS.map(({ untilSeconds, seenSeconds }, at) => {
    const seen = seenSeconds > 0 ? compare(seenSeconds) : present;
    // A rise that has ended is over, however much of the last hours it took.
    const { now, then } = changeOf(seen) > Math.max(0, changeOf(going)) ? going : seen;
    // What the present rate does not account for is shared among the partitions by their sizes.
    const ofRate = messagesPerSecond > 0 ? Math.min(1, now / messagesPerSecond) : 0;
    const ofSize = (now - ofRate * messagesPerSecond - then) / held;
    return { from: BANDS[at - 1]?.untilSeconds ?? 0, to: untilSeconds, ofRate, ofSize };
  });
  const repeated = (seconds: number) =>
    cycle ? (Math.floor(seconds / cycle) + 1) * newerThan(cycle) - newerThan(cycle - (seconds % cycle)) : 0;

  return {
    logSeconds,
    isYoung: first.offset === 0,
    shareWithin: (age) => newerThan(age) / held,
    between(from, to) {
      const weights = { ofSize: (repeated(to) - repeated(from)) / held, ofRate: 0 };
      for (const band of bands) {
        const seconds = overlap(from, to, band.from, band.to);
        weights.ofSize += seconds * band.ofSize;
        weights.ofRate += seconds * band.ofRate;
      }
      return weights;
    },
  };
}
