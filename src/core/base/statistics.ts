export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The sum, or null if any part is unknown: a missing part is not a zero. */
export function sumIfKnown(values: ReadonlyArray<number | null>): number | null {
  return values.every((value) => value !== null) ? sum(values) : null;
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}

/** Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return groups;
}

export function minBy<T>(items: readonly T[], key: (item: T) => number): T | undefined {
  let best: T | undefined;
  let least = NaN;
  for (const item of items) {
    const value = key(item);
    if (best === undefined || value < least) {
      best = item;
      least = value;
    }
  }
  return best;
}

export function maxBy<T>(items: readonly T[], key: (item: T) => number): T | undefined {
  return minBy(items, (item) => -key(item));
}

/**
 * The least-squares slope of a growing count, in constant memory. Unlike (last − first) ÷ time, it hardly depends on
 * what happened to be in flight at either end.
 */
export class Slope {
  private count = 0;
  private meanSeconds = 0;
  private meanValue = 0;
  private covariance = 0;
  private variance = 0;

  add(seconds: number, value: number): void {
    // Welford's update, which keeps its precision when the values are large and their changes small.
    const offsetSeconds = seconds - this.meanSeconds;
    this.count++;
    this.meanSeconds += offsetSeconds / this.count;
    this.meanValue += (value - this.meanValue) / this.count;
    this.covariance += offsetSeconds * (value - this.meanValue);
    this.variance += offsetSeconds * (seconds - this.meanSeconds);
  }

  /** Null until there are samples at two different times. */
  perSecond(): number | null {
    return this.variance > 0 ? this.covariance / this.variance : null;
  }
}

/** NaN of no values. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[Math.floor((sorted.length - 1) / 2)] ?? NaN) + (sorted[Math.floor(sorted.length / 2)] ?? NaN)) / 2;
}

/** The value under which this share of the values lies, by a straight line between its neighbors. NaN of no values. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = NaN, above = NaN] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below === above ? below : below + (above - below) * (place % 1);
}
