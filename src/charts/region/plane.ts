import { scaleLog } from 'd3-scale';
import { PER_BROKER, scaledRate } from '../../core/limit/scale';
import type { Axes, Spot } from './axes';

const MARGIN = { left: 62, right: 20, top: 10, bottom: 44 };

/** The plot area in pixels, with the scales that map onto it. */
export function planeOf(axes: Axes, { width, height }: { width: number; height: number }, scale = PER_BROKER) {
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const x = scaleLog(axes.bytesPerMessage, [left, right]);
  const y = scaleLog(axes.rate, [bottom, top]);
  const place = (spot: Spot) => ({ x: x(spot.bytesPerMessage), y: y(scaledRate(spot, scale)) });
  const path = (spots: Spot[]) =>
    spots
      .map(place)
      .map((at, index) => `${index === 0 ? 'M' : 'L'}${at.x.toFixed(1)},${at.y.toFixed(1)}`)
      .join('');
  return { axes, scale, left, right, top, bottom, x, y, place, path };
}

export type Plane = ReturnType<typeof planeOf>;
