/**
 * From values to pixels. d3-scale would bring its colors and number formats into both of the plugin's bundles, which is
 * 16 kB that no chart uses.
 */
import { ticks } from 'd3-array';
import { clamp } from '../../core/base/statistics';

type Extent = readonly [from: number, to: number];

export interface PixelScale {
  (value: number): number;
  invert(pixel: number): number;
  /** About this many round values, evenly spaced. */
  ticks(count: number): number[];
}

/** An extent of no length has everything at its middle. */
const shareOf = (value: number, [from, to]: Extent) => (from === to ? 0.5 : (value - from) / (to - from));
const valueAt = (share: number, [from, to]: Extent) => from * (1 - share) + to * share;

export function scaleLinear(values: Extent, pixels: Extent, { isClamped = false } = {}): PixelScale {
  const within = (share: number) => (isClamped ? clamp(share, 0, 1) : share);
  return Object.assign((value: number) => valueAt(within(shareOf(value, values)), pixels), {
    invert: (pixel: number) => valueAt(within(shareOf(pixel, pixels)), values),
    ticks: (count: number) => ticks(...values, count),
  });
}

export function scaleLog([from, to]: Extent, pixels: Extent): PixelScale {
  const ofLogarithms = scaleLinear([Math.log(from), Math.log(to)], pixels);
  return Object.assign((value: number) => ofLogarithms(Math.log(value)), {
    invert: (pixel: number) => Math.exp(ofLogarithms.invert(pixel)),
    ticks: (count: number) => ticks(from, to, count),
  });
}
