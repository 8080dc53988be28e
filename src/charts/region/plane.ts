import { scaledRate, type Scale } from '../../core/capacity/scale';
import { pathThrough } from '../parts/path';
import { plotAreaOf } from '../parts/plot-area';
import type { Size } from '../parts/canvas';
import { scaleLinear, scaleLog } from '../parts/scales';
import { type Axes, isLinear, type Spot } from './axes';

const MARGIN = { left: 56, right: 18, top: 10, bottom: 38 };

/** The plot area in pixels, with the scales that map onto it. */
export function planeOf(axes: Axes, size: Size, scale: Scale) {
  const { left, right, top, bottom } = plotAreaOf(size, MARGIN);
  const x = scaleLog(axes.bytesPerMessage, [left, right]);
  const y = isLinear(axes) ? scaleLinear(axes.rate, [bottom, top]) : scaleLog(axes.rate, [bottom, top]);
  const place = (spot: Spot) => ({ x: x(spot.bytesPerMessage), y: y(scaledRate(spot, scale)) });
  const path = (spots: Spot[]) => pathThrough(spots.map(place));
  return { axes, scale, left, right, top, bottom, x, y, place, path };
}

export type Plane = ReturnType<typeof planeOf>;
