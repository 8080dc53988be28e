import { useState } from 'react';
import type { Limit } from '../../core/capacity/limit';
import type { Scale } from '../../core/capacity/scale';
import { joinAxes, roomFor, withBoundaryInView, type Axes, type Spot } from './axes';
import { linearTop } from './linear-top';
import type { Spacing } from './views';

const EMPTY: Axes = { bytesPerMessage: [50, 20_000], rate: [100, 1_000_000] };
const EMPTY_IN_BYTES: Axes = { ...EMPTY, rate: [1e5, 1e9] };
const HOLD_MS = 120_000;

interface Contents {
  /** The log axes that the limit and a search need. */
  base: Axes | null;
  /** The highest line that must be in view over the traffic. */
  limit: Limit | null;
  /** Those of the present, which were seen at `dotsAtMs`. */
  dots: Spot[];
  dotsAtMs: number;
  /** The trail and the trials. */
  others: Spot[];
}

function axesFor(spots: Spot[], { base, limit }: Contents, scale: Scale, spacing: Spacing): Axes | null {
  const axes = spots.reduce((wide, spot) => joinAxes(wide, roomFor(spot, wide, base !== null, scale)), base);
  if (axes && spacing === 'linear') {
    return { ...axes, rate: [0, linearTop(spots, limit, axes.bytesPerMessage, scale)] };
  }
  return axes && limit ? withBoundaryInView(axes, limit, scale) : axes;
}

/**
 * Axes that hold everything. For the dots they grow at once but shrink back only long after, so that a dot on an edge
 * cannot make them flap, and one odd sample does not squash a wall screen for good.
 */
export function useAxes(contents: Contents, scale: Scale, spacing: Spacing): Axes {
  const { base, dots, dotsAtMs, others } = contents;
  // Without a dot, as before the first answer, the axes are too wide to be worth holding.
  const key = JSON.stringify([base, scale, spacing, dots.length > 0]);
  const needed = axesFor(dots, contents, scale, spacing);
  const [held, setHeld] = useState({ key, axes: needed, neededAtMs: dotsAtMs });
  const holds = held.key === key && Math.abs(dotsAtMs - held.neededAtMs) < HOLD_MS;
  const ofDots = holds ? joinAxes(held.axes, needed) : needed;
  const isSame = (a: Axes | null, b: Axes | null) => JSON.stringify(a) === JSON.stringify(b);
  if (!holds || !isSame(ofDots, held.axes) || (isSame(ofDots, needed) && held.neededAtMs !== dotsAtMs)) {
    setHeld({ key, axes: ofDots, neededAtMs: dotsAtMs });
  }
  const axes = joinAxes(ofDots, others.length > 0 ? axesFor(others, contents, scale, spacing) : null);
  const empty = scale.unit === 'bytes' ? EMPTY_IN_BYTES : EMPTY;
  return axes ?? (spacing === 'linear' ? { ...empty, rate: [0, empty.rate[1] / 10] } : empty);
}
