import { boundaryAt, countedBytesOf } from '../core/limit/boundary';
import type { Limit } from '../core/limit/limit';

/** A place on the chart. */
export interface Spot {
  bytesPerMessage: number;
  messagesPerSecond: number;
}

export type Range = [lowest: number, highest: number];

export interface Axes {
  bytesPerMessage: Range;
  messagesPerSecond: Range;
}

/** Null without traffic: zero has no place on a log axis, and gives no message size. */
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
function rangeAround(values: number[], below: number, above: number): Range {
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
        messagesPerSecond: join(a.messagesPerSecond, b.messagesPerSecond),
      }
    : (a ?? b);
}

/**
 * The axes that the limit and a search need. Live traffic has no say in them, so they keep still as it moves. They are
 * tight, because the headroom line lies only a tenth of a decade under the boundary.
 */
export function axesOf(limit: Limit | null, searched: Spot[], plannedSizesBytes: number[]): Axes | null {
  const spots = [...(limit?.points.flatMap((point) => spotOf(point) ?? []) ?? []), ...searched];
  if (spots.length === 0) {
    return null;
  }
  const sizes = [...spots.map((spot) => spot.bytesPerMessage), ...plannedSizesBytes.filter((size) => size > 0)];
  const margin = Math.max(...sizes) / Math.min(...sizes) < 5 ? 4 : 1.8;
  const bytesPerMessage = rangeAround(sizes, margin, margin);
  const rates = spots.map((spot) => spot.messagesPerSecond);
  const boundaryEnds = limit ? bytesPerMessage.map((size) => boundaryAt(limit.points, size).messagesPerSecond) : [];
  return { bytesPerMessage, messagesPerSecond: rangeAround([...rates, ...boundaryEnds], 4, 1.5) };
}

/**
 * What the axes must gain to hold the dot, or null if nothing. Drawn at the top or a side instead, a dot that is over
 * the limit could seem to be under it. At the bottom it cannot, so with `keepFloor` a trickle does not squash the chart.
 */
export function roomFor(dot: Spot, axes: Axes | null, keepFloor: boolean): Axes | null {
  const wide = {
    bytesPerMessage: rangeAround([dot.bytesPerMessage], 5, 5),
    messagesPerSecond: rangeAround([dot.messagesPerSecond], 5, 5),
  };
  if (!axes) {
    return wide;
  }
  const [left, right] = axes.bytesPerMessage;
  const [floor, top] = axes.messagesPerSecond;
  const sizeFits = dot.bytesPerMessage >= left && dot.bytesPerMessage <= right;
  const rateFits = dot.messagesPerSecond <= top && (keepFloor || dot.messagesPerSecond >= floor);
  if (sizeFits && rateFits) {
    return null;
  }
  return {
    bytesPerMessage: sizeFits ? axes.bytesPerMessage : rangeAround([dot.bytesPerMessage], 2, 2),
    messagesPerSecond: rateFits ? axes.messagesPerSecond : rangeAround([dot.messagesPerSecond], 2, 2),
  };
}

/** Lowers the floor to under the boundary's right end, so that "below the axis" always means "below the limit". */
export function withBoundaryInView(axes: Axes, limit: Limit): Axes {
  const end = boundaryAt(limit.points, axes.bytesPerMessage[1]).messagesPerSecond;
  return { ...axes, messagesPerSecond: join(axes.messagesPerSecond, rangeAround([end], 4, 1)) };
}
