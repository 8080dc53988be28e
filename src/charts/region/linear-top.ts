/** Where a linear rate axis ends. */
import { countedBytesOf } from '../../core/capacity/boundary';
import type { Limit } from '../../core/capacity/limit';
import { scaledRate, type Scale } from '../../core/capacity/scale';
import { boundarySpots, type Range, roundNumbers, type Spot } from './axes';

/** Leaves room for a label over the highest thing. */
const MARGIN = 1.12;
/** The boundary over the traffic lies at least this high on the axis, or its far end is cut off. */
const LEAST_HEIGHT = 0.4;
const ROUND_DIGITS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];

const roundUp = (rate: number) => roundNumbers([rate, rate * 10], ROUND_DIGITS).find((round) => round >= rate)!;

/** The axis holds each spot, and the boundary over it. Without a spot, it holds the whole boundary. */
export function linearTop(spots: Spot[], limit: Limit | null, sizes: Range, scale: Scale): number {
  const boundaryRates = (at: number[]) =>
    limit ? boundarySpots(limit, at).map((spot) => scaledRate(spot, scale)) : [];
  const whole = MARGIN * Math.max(0, ...boundaryRates([...sizes, ...(limit?.points.map(countedBytesOf) ?? [])]));
  const tops = [
    ...spots.map((spot) => scaledRate(spot, scale) * (limit ? MARGIN : 1.5)),
    ...boundaryRates(spots.map((spot) => spot.bytesPerMessage)).map((rate) =>
      rate >= whole * LEAST_HEIGHT ? whole : 1.75 * rate,
    ),
  ];
  const top = spots.length > 0 ? tops.reduce((a, b) => Math.max(a, b)) : whole;
  return top > 0 ? roundUp(top) : 0;
}
