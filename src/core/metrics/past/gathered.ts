/** The past of the signals that a server puts together from many series a broker. */
import { DAY_MS, MINUTE_MS } from '../../base/units';
import { GATHERED, type GatheredSignal } from '../gathering';
import type { Pattern } from '../interpret';
import { spellingsOf } from '../queries';
import type { RawSample } from '../sample';
import { formatMatchers, type Matcher } from '../selector';

/** By the broker label's value, oldest first. */
export type GatheredPoints = Map<string, Partial<Record<GatheredSignal, Array<{ atMs: number; value: number }>>>>;

/** How far from its moment a value still speaks. Threads change with the traffic, and the others slowly. */
const REACH_MS: Record<GatheredSignal, number> = {
  listenerIdleRatio: 5 * MINUTE_MS,
  connections: DAY_MS,
  logBytes: DAY_MS,
};

export function seriesCountQuery(
  patterns: readonly Pattern[],
  signal: GatheredSignal,
  cluster: readonly Matcher[],
): string {
  const selectors = patterns
    .filter((pattern) => pattern.signal === signal)
    .flatMap((pattern) => spellingsOf(pattern).map((name) => name + formatMatchers([...pattern.matchers, ...cluster])));
  return [...new Set(selectors)].map((selector) => `count(${selector})`).join(' or ');
}

/** Gives each of one broker's samples the value that is nearest to it in time. */
export function addGathered(samples: readonly RawSample[], own: ReturnType<GatheredPoints['get']>): void {
  for (const signal of GATHERED) {
    const points = own?.[signal] ?? [];
    let nearest = 0;
    for (const { atMs, values } of points.length > 0 ? samples : []) {
      const distanceOf = (index: number) => Math.abs((points[index]?.atMs ?? Infinity) - atMs);
      while (distanceOf(nearest + 1) <= distanceOf(nearest)) {
        nearest++;
      }
      const { value } = points[nearest]!;
      values[signal] = distanceOf(nearest) <= REACH_MS[signal] && value >= 0 && value < Infinity ? value : undefined;
    }
  }
}
