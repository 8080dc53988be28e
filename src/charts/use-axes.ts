import { useState } from 'react';
import type { Limit } from '../core/limit/limit';
import { joinAxes, roomFor, withBoundaryInView, type Axes, type Spot } from './axes';

const EMPTY: Axes = { bytesPerMessage: [50, 20_000], messagesPerSecond: [100, 1_000_000] };

/** `base` widened to hold the dot. Axes grow for it but never shrink back, so a dot on an edge cannot make them flap. */
export function useAxes(base: Axes | null, limit: Limit | null, dot: Spot | null): Axes {
  const baseKey = JSON.stringify(base);
  const [held, setHeld] = useState<{ baseKey: string; axes: Axes | null }>({ baseKey, axes: base });
  const before = held.baseKey === baseKey ? held.axes : base;
  const room = dot && roomFor(dot, before, base !== null);
  const axes = joinAxes(before, room);
  if (room || held.baseKey !== baseKey) {
    setHeld({ baseKey, axes });
  }
  return axes && limit ? withBoundaryInView(axes, limit) : (axes ?? EMPTY);
}
