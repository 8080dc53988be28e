import type { Steps } from '../../../base/steps';

interface Covering {
  /** How much weight must still go. */
  excess(): number;
  weightOf(index: number): number;
  costOf(index: number): number;
  /** Moves it, if it can. */
  take(index: number): boolean;
}

/**
 * Takes partitions until the excess is gone, at little cost. Those that give the most for their bytes go first. But the
 * last one is paid for whole, so of the sets "the first few, and the cheapest one that covers the rest" the best is taken.
 */
export function* cover(indexes: readonly number[], { excess, weightOf, costOf, take }: Covering): Steps<void> {
  let left = indexes.toSorted((a, b) => costOf(a) / weightOf(a) - costOf(b) / weightOf(b));
  while (excess() > 0 && left.length > 0) {
    const chosen = new Set(cheapestCover(left, excess(), weightOf, costOf));
    for (const index of chosen) {
      if (excess() > 0) {
        take(index);
        yield;
      }
    }
    left = left.filter((index) => !chosen.has(index));
  }
}

type Of = (index: number) => number;

/** All of them, where even that is too little. `sorted` has the best buy first. */
function cheapestCover(sorted: readonly number[], excess: number, weightOf: Of, costOf: Of): number[] {
  const small: number[] = [];
  let [rest, spent] = [excess, 0];
  let best: { count: number; last: number; cost: number } | undefined;
  for (const index of sorted) {
    if (weightOf(index) < rest) {
      small.push(index);
      [rest, spent] = [rest - weightOf(index), spent + costOf(index)];
    } else if (spent + costOf(index) < (best?.cost ?? Infinity)) {
      best = { count: small.length, last: index, cost: spent + costOf(index) };
    }
  }
  if (!best) {
    return small;
  }
  // The last one may make some of the others needless.
  const needed = small.slice(0, best.count).sort((a, b) => costOf(b) - costOf(a));
  let spare = needed.reduce((total, index) => total + weightOf(index), weightOf(best.last) - excess);
  const kept = needed.filter((index) => weightOf(index) > spare || ((spare -= weightOf(index)), false));
  return [best.last, ...kept];
}
