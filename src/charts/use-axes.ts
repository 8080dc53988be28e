import { useState } from 'react';
import type { Limit } from '../core/limit/limit';
import { joinAxes, roomFor, withBoundaryInView, type Axes, type Spot } from './axes';

const EMPTY: Axes = { bytesPerMessage: [50, 20_000], messagesPerSecond: [100, 1_000_000] };
const HOLD_MS = 120_000;

/**
 * `base` widened to hold the dot, which was seen at `dotAtMs`. Axes grow at once but shrink back only long after the
 * dot has, so that a dot on an edge cannot make them flap, and one odd sample does not squash a wall screen for good.
 */
export function useAxes(base: Axes | null, limit: Limit | null, dot: Spot | null, dotAtMs: number): Axes {
  const baseKey = JSON.stringify(base);
  const [held, setHeld] = useState({ baseKey, axes: base, neededAtMs: 0 });
  const needed = dot !== null && roomFor(dot, base, true) !== null;
  const holds = held.baseKey === baseKey && (needed || dotAtMs - held.neededAtMs < HOLD_MS);
  const before = holds ? held.axes : base;
  const room = dot && roomFor(dot, before, base !== null);
  const axes = joinAxes(before, room);
  if (room || (needed && held.neededAtMs !== dotAtMs)) {
    setHeld({ baseKey, axes, neededAtMs: dotAtMs });
  }
  return axes && limit ? withBoundaryInView(axes, limit) : (axes ?? EMPTY);
}
