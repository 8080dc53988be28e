import { boundaryAt, countedBytesOf } from '../../core/capacity/boundary';
import type { Limit } from '../../core/capacity/limit';
import { scaledRate, type Scale, type SizedRate } from '../../core/capacity/scale';

/** A place on the chart. */
export type Spot = SizedRate;

export type Range = [lowest: number, highest: number];

export interface Axes {
  bytesPerMessage: Range;
  /** In the chart's scale. It is linear if it starts at zero, and otherwise logarithmic. */
  rate: Range;
}

export const isLinear = ({ rate }: Axes) => rate[0] === 0;

/** Null without traffic, which has no message size. */
export function spotOf(traffic: { messagesPerSecond: number; bytesPerSecond: number }): Spot | null {
  const { messagesPerSecond, bytesPerSecond } = traffic;
  return messagesPerSecond > 0 && bytesPerSecond > 0
    ? { bytesPerMessage: countedBytesOf(traffic), messagesPerSecond }
    : null;
}

/** The numbers of the series 1, 2, 5, 10, 20… in the decades that a range touches. */
export function roundNumbers([lowest, highest]: Range, digits = [1, 2, 5]): number[] {
  const first = Math.floor(Math.log10(lowest));
  const decades = Array.from({ length: Math.ceil(Math.log10(highest)) - first + 1 }, (_, index) => first + index);
  return decades.flatMap((decade) => digits.map((digit) => Number(`${digit}e${decade}`)));
}

/** From `below` times under the lowest value to `above` times over the highest, widened to round numbers. */
export function rangeAround(values: number[], below: number, above: number): Range {
  const [lowest, highest] = [Math.min(...values) / below, Math.max(...values) * above];
  const ends = roundNumbers([lowest, highest]);
  return [ends.findLast((end) => end <= lowest) ?? lowest, ends.find((end) => end >= highest) ?? highest];
}

function join(a: Range, b: Range): Range {
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

export function joinAxes(a: Axes | null, b: Axes | null): Axes | null {
  return a && b
    ? {
        bytesPerMessage: join(a.bytesPerMessage, b.bytesPerMessage),
        rate: join(a.rate, b.rate),
      }
    : (a ?? b);
}

/**
 * The axes that the limit and a search need. Live traffic has no say in them, so they keep still as it moves. They are
 * tight, because the headroom line lies only a tenth of a decade under the boundary.
 */
export function axesOf(limit: Limit | null, searched: Spot[], plannedSizesBytes: number[], scale: Scale): Axes | null {
  const spots = [...(limit?.points.flatMap((point) => spotOf(point) ?? []) ?? []), ...searched];
  if (spots.length === 0) {
    return null;
  }
  const sizes = [...spots.map((spot) => spot.bytesPerMessage), ...plannedSizesBytes.filter((size) => size > 0)];
  const margin = Math.max(...sizes) / Math.min(...sizes) < 5 ? 4 : 1.8;
  const bytesPerMessage = rangeAround(sizes, margin, margin);
  const rates = [...spots, ...(limit ? boundarySpots(limit, bytesPerMessage) : [])].map((spot) =>
    scaledRate(spot, scale),
  );
  return { bytesPerMessage, rate: rangeAround(rates, 4, 1.5) };
}

export function boundarySpots({ points }: Limit, sizes: number[]): Spot[] {
  return sizes.map((size) => ({
    bytesPerMessage: size,
    messagesPerSecond: boundaryAt(points, size).messagesPerSecond,
  }));
}

/**
 * What the axes must gain to hold the dot, or null if nothing. Drawn at the top or a side instead, a dot that is over
 * the limit could seem to be under it. At the bottom it cannot, so with `keepFloor` a trickle does not squash the chart.
 */
export function roomFor(dot: Spot, axes: Axes | null, keepFloor: boolean, scale: Scale): Axes | null {
  const rate = scaledRate(dot, scale);
  if (!axes) {
    return { bytesPerMessage: rangeAround([dot.bytesPerMessage], 5, 5), rate: rangeAround([rate], 5, 5) };
  }
  const [left, right] = axes.bytesPerMessage;
  const [floor, top] = axes.rate;
  const sizeFits = dot.bytesPerMessage >= left && dot.bytesPerMessage <= right;
  const rateFits = rate <= top && (keepFloor || rate >= floor);
  if (sizeFits && rateFits) {
    return null;
  }
  return {
    bytesPerMessage: sizeFits ? axes.bytesPerMessage : rangeAround([dot.bytesPerMessage], 2, 2),
    rate: rateFits ? axes.rate : rangeAround([rate], 2, 2),
  };
}

/** Lowers the floor to under both ends of the boundary, so that "below the axis" always means "below the limit". */
export function withBoundaryInView(axes: Axes, limit: Limit, scale: Scale): Axes {
  const ends = boundarySpots(limit, axes.bytesPerMessage).map((end) => scaledRate(end, scale));
  return { ...axes, rate: join(axes.rate, rangeAround(ends, 4, 1)) };
}
