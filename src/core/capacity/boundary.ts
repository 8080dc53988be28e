import { maxBy, minBy } from '../base/statistics';
import type { Point } from './limit';

/**
 * Sizes this close are the same size. A size is the quotient of two noisy rates, and a typed-in point leaves out the
 * record framing that brokers count.
 */
const SIZE_TOLERANCE = 0.05;

/** Why a ratio may warn but never page. */
export type SoftReason =
  | 'at-least'
  | 'untested-size'
  | 'provisional'
  | 'estimated'
  | 'pending'
  | 'guideline'
  | 'busy-share'
  | 'blocked'
  | 'throttled';

export interface BoundaryValue {
  messagesPerSecond: number;
  bytesPerSecond: number;
  soft: SoftReason[];
}

/** The message size as brokers count it, which places a point in the plane. */
export function countedBytesOf(rates: Pick<Point, 'messagesPerSecond' | 'bytesPerSecond'>): number {
  return rates.bytesPerSecond / rates.messagesPerSecond;
}

export function isSameSize(bytes: number, testedBytes: number): boolean {
  return Math.abs(bytes - testedBytes) <= SIZE_TOLERANCE * testedBytes;
}

/** Of points at one size, the lowest measured one counts. Without one, all are lower bounds and the highest does. */
function bestEvidence(rivals: Point[]): Point | undefined {
  const measured = rivals.filter((point) => point.bound === 'measured');
  const rate = (point: Point) => point.messagesPerSecond;
  return minBy(measured, rate) ?? maxBy(rivals, rate);
}

type Corners = readonly [Point, ...Point[]];

/** Trying every loss of a large cluster asks for the same corners ten thousand times. */
const knownCorners = new WeakMap<readonly Point[], Corners>();

/** The corners of the boundary: one point for each counted size, ascending. */
export function cornersOf(points: readonly Point[]): Corners {
  return knownCorners.get(points) ?? knownCorners.set(points, findCorners(points)).get(points)!;
}

function findCorners(points: readonly Point[]): Corners {
  // Rounded, because equal quotients of different rates can differ in their last bit.
  const sizeOf = (point: Point) => Number(countedBytesOf(point).toPrecision(12));
  const sizes = [...new Set(points.map(sizeOf))].sort((a, b) => a - b);
  const [first, ...others] = sizes.flatMap((size) => bestEvidence(points.filter((p) => sizeOf(p) === size)) ?? []);
  if (first === undefined) {
    throw new RangeError('A boundary needs at least one point.');
  }
  return [first, ...others];
}

function softnessOutside(end: Point, countedMessageBytes: number): SoftReason[] {
  const soft: SoftReason[] = end.bound === 'at-least' ? ['at-least'] : [];
  return isSameSize(countedMessageBytes, countedBytesOf(end)) ? soft : [...soft, 'untested-size'];
}

/**
 * On a straight line in the (messages/s, bytes/s) plane, the time that a message costs is linear in its size:
 * 1 ÷ rate = (1 − w) ÷ lower rate + w ÷ upper rate, where w is how far the size lies from the lower to the upper.
 */
function between(lower: Point, upper: Point, countedMessageBytes: number): BoundaryValue {
  const w = (countedMessageBytes - countedBytesOf(lower)) / (countedBytesOf(upper) - countedBytesOf(lower));
  const lowerSeconds = (1 - w) / lower.messagesPerSecond;
  const upperSeconds = w / upper.messagesPerSecond;
  const messagesPerSecond = 1 / (lowerSeconds + upperSeconds);

  // Traffic that sits on a measured point stays firm, as long as an at-least neighbor hardly enters the result.
  const restsOn = (point: Point, seconds: number, other: Point) =>
    point.bound === 'at-least' &&
    !(isSameSize(countedMessageBytes, countedBytesOf(other)) && seconds * messagesPerSecond <= SIZE_TOLERANCE);
  const atLeast = restsOn(lower, lowerSeconds, upper) || restsOn(upper, upperSeconds, lower);
  return {
    messagesPerSecond,
    bytesPerSecond: messagesPerSecond * countedMessageBytes,
    soft: atLeast ? ['at-least'] : [],
  };
}

/**
 * The highest safe per-broker rate at one message size. Below the smallest tested size, that point's messages/s is the
 * cap; above the largest, its bytes/s is. There must be a point, and their order does not matter.
 */
export function boundaryAt(points: readonly Point[], countedMessageBytes: number): BoundaryValue {
  const [smallest, ...larger] = cornersOf(points);
  if (countedMessageBytes <= countedBytesOf(smallest)) {
    return {
      messagesPerSecond: smallest.messagesPerSecond,
      bytesPerSecond: smallest.messagesPerSecond * countedMessageBytes,
      soft: softnessOutside(smallest, countedMessageBytes),
    };
  }
  let lower = smallest;
  for (const upper of larger) {
    if (countedMessageBytes <= countedBytesOf(upper)) {
      return between(lower, upper, countedMessageBytes);
    }
    lower = upper;
  }
  return {
    messagesPerSecond: lower.bytesPerSecond / countedMessageBytes,
    bytesPerSecond: lower.bytesPerSecond,
    soft: softnessOutside(lower, countedMessageBytes),
  };
}

/** Nearest on a log scale, as sizes are tested and drawn: 400 B is nearer to 1 kB than to 100 B. */
export function nearestPoint(points: readonly Point[], countedMessageBytes: number): Point {
  return cornersOf(points).reduce((nearest, next) =>
    countedMessageBytes > Math.sqrt(countedBytesOf(nearest) * countedBytesOf(next)) ? next : nearest,
  );
}
