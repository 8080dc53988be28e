/**
 * Tells growth from the swings of a disk, by its past alone. Whatever its cycle, a disk keeps to a band around a line.
 * The line starts level, and tilts only when the latest stretch leaves the band by more than the disk has swung before.
 */
import { median } from '../base/statistics';

/** Oldest first, at any spacing. */
export interface DiskReadings {
  seconds: number[];
  bytes: number[];
}

export interface Pace {
  bytesPerSecond: number;
  /** For how long it has grown at least this fast. */
  seconds: number;
  /** How far the top of the band lies over the latest reading. */
  toPeakBytes: number;
}

export interface DiskTrend {
  pastSeconds: number;
  /** The longest first. The last is the present one. */
  paces: Pace[];
  /** The fastest rise from one reading to the next. */
  steepestBytesPerSecond: number;
  /** How much more it held at its fullest of the last two days than it does now. */
  lostBytes: number;
  /** Its mean growth since it was at its emptiest of those days. */
  regainBytesPerSecond: number;
}

const LEAST_READINGS = 6;
/** Each stretch that is tried is this much of the one before. */
const SHORTER = 0.7;
/** A band may be this much wider than a swing, since readings miss the very top and bottom. */
const SLACK = 1.25;
/** Under two cycles, a part of one can pass for a slope. The line then has to explain most of the change. */
const SLACK_WITHOUT_CYCLES = 2;
/** A fall that is part of a cycle would have come again within this many times the rise that it undoes. */
const MOST_CYCLES_WITHOUT_FALL = 10;
/** Smaller changes are rounding. */
const RESOLUTION = 1e-5;
const LATELY_SECONDS = 2 * 86_400;

const [UP, DOWN] = [1, -1] as const;
type Way = typeof UP | typeof DOWN;

/** A broker that is starting, or a scrape that is half stored, shows only some of its logs for a moment. */
function withoutGlitches({ seconds, bytes }: DiskReadings): DiskReadings {
  const isSound = (_: number, at: number) => {
    const [value, usual] = [bytes[at]!, median(bytes.slice(Math.max(0, at - 2), at + 3))];
    return value >= usual / 1.5 && value <= usual * 1.5;
  };
  const kept = bytes.map(isSound);
  return { seconds: seconds.filter((_, at) => kept[at]), bytes: bytes.filter((_, at) => kept[at]) };
}

/** The readings from `from` up to `to`, less a line of some slope. */
class Stretch {
  constructor(
    private readonly readings: DiskReadings,
    private readonly from: number,
    private readonly to: number,
  ) {}

  private at(index: number, slope: number): number {
    const { seconds, bytes } = this.readings;
    return bytes[index]! - slope * (seconds[index]! - seconds[seconds.length - 1]!);
  }

  band(slope: number) {
    let [top, bottom, topAt, bottomAt] = [-Infinity, Infinity, 0, 0];
    for (let index = this.from; index < this.to; index++) {
      const value = this.at(index, slope);
      if (value > top) {
        top = value;
        topAt = index;
      }
      if (value < bottom) {
        bottom = value;
        bottomAt = index;
      }
    }
    return { top, width: top - bottom, isTooFlat: topAt > bottomAt };
  }

  /** The slope of the narrowest band. Its width is convex in the slope, so halving finds it. */
  bestSlope(seconds: number): number {
    const reach = (2 * this.band(0).width) / seconds;
    let [low, high] = [-reach, reach];
    for (let round = 0; round < 16; round++) {
      const middle = (low + high) / 2;
      [low, high] = this.band(middle).isTooFlat ? [middle, high] : [low, middle];
    }
    return (low + high) / 2;
  }

  /** The two largest swings one way that are apart. A swing is over once half of it has been undone. */
  largestSwings(slope: number, way: Way): [number, number] {
    let [first, second, start, end] = [0, 0, Infinity, Infinity];
    for (let index = this.from; index <= this.to; index++) {
      const value = index < this.to ? way * this.at(index, slope) : -Infinity;
      if (value <= (start + end) / 2) {
        const size = end - start || 0;
        second = Math.max(second, Math.min(first, size));
        first = Math.max(first, size);
        start = value;
        end = value;
      }
      end = Math.max(end, value);
    }
    return [first, second];
  }

  /** The most that it has moved one way within this time, or from one reading to the next. */
  largestMove(slope: number, way: Way, withinSeconds: number): number {
    const { seconds } = this.readings;
    const valueAt = (index: number) => way * this.at(index, slope);
    // From `head` on, it holds the readings that may yet be the lowest of the time that slides along.
    const queue: number[] = [];
    let largest = 0;
    for (let index = this.from, head = 0; index < this.to; index++) {
      while (head < queue.length && seconds[queue[head]! + 1]! < seconds[index]! - withinSeconds) {
        head++;
      }
      const value = valueAt(index);
      largest = head < queue.length ? Math.max(largest, value - valueAt(queue[head]!)) : largest;
      while (queue.length > head && valueAt(queue.at(-1)!) >= value) {
        queue.pop();
      }
      queue.push(index);
    }
    return largest;
  }
}

/** The slope that the readings from `from` on call for, if the present one does not fit them. The past lay along `usual`. */
function findNewSlope(readings: DiskReadings, from: number, slope: number, usual: number): number | null {
  const { seconds, bytes } = readings;
  const [latest, earlier] = [new Stretch(readings, from, bytes.length), new Stretch(readings, 0, from + 1)];
  const [latestSeconds, pastSeconds] = [seconds.at(-1)! - seconds[from]!, seconds.at(-1)! - seconds[0]!];
  const { width, isTooFlat } = latest.band(slope);
  if (width <= RESOLUTION * bytes.at(-1)!) {
    return null;
  }
  const [deepest, next] = earlier.largestSwings(usual, DOWN);
  // One fall in a long past was a clean-up, and is no reason to expect another.
  const isCleanUp = (width / latestSeconds) * pastSeconds > MOST_CYCLES_WITHOUT_FALL * deepest;
  const ways: Way[] = isCleanUp ? [isTooFlat ? UP : DOWN] : [UP, DOWN];
  const hasMovedSo = (way: Way) => width <= SLACK * earlier.largestMove(usual, way, latestSeconds);
  if (width <= SLACK * (isCleanUp ? next : deepest) && ways.some(hasMovedSo)) {
    return null;
  }
  const best = latest.bestSlope(latestSeconds);
  const narrowest = latest.band(best).width;
  const hasCycles = ([UP, DOWN] as const).every((way) => SLACK * latest.largestSwings(best, way)[1] > narrowest);
  return width > narrowest * (hasCycles ? SLACK : SLACK_WITHOUT_CYCLES) ? best : null;
}

/** Null with too few readings. */
export function trendOf(all: DiskReadings): DiskTrend | null {
  const readings = withoutGlitches(all);
  const { seconds, bytes } = readings;
  if (seconds.length < LEAST_READINGS) {
    return null;
  }
  const secondsFrom = (from: number) => seconds.at(-1)! - seconds[from]!;
  const paceFrom = (from: number, bytesPerSecond: number): Pace => ({
    bytesPerSecond,
    seconds: secondsFrom(from),
    toPeakBytes: new Stretch(readings, from, bytes.length).band(bytesPerSecond).top - bytes.at(-1)!,
  });
  let paces = [paceFrom(0, 0)];
  for (let from = 0, usual = 0; from <= seconds.length - LEAST_READINGS;) {
    const slope = findNewSlope(readings, from, paces.at(-1)!.bytesPerSecond, usual);
    if (slope !== null) {
      usual = secondsFrom(from) > secondsFrom(0) / 3 ? slope : usual;
      const slowed = paces.map((pace) => ({ ...pace, bytesPerSecond: Math.min(pace.bytesPerSecond, slope) }));
      paces = [...slowed, paceFrom(from, slope)];
    }
    const shorter = SHORTER * secondsFrom(from);
    while (secondsFrom(from) > shorter) {
      from++;
    }
  }
  const rises = bytes.map((value, at) => (value - bytes[at - 1]!) / (seconds[at]! - seconds[at - 1]!) || 0);
  const lately = bytes.filter((_, at) => secondsFrom(at) <= LATELY_SECONDS);
  const emptiest = bytes.lastIndexOf(Math.min(...lately));
  return {
    pastSeconds: secondsFrom(0),
    paces,
    steepestBytesPerSecond: Math.max(...rises),
    lostBytes: Math.max(...lately) - bytes.at(-1)!,
    regainBytesPerSecond: (bytes.at(-1)! - bytes[emptiest]!) / secondsFrom(emptiest) || 0,
  };
}
