import type { Labels } from '../../../core/metrics/selector';

/** Seconds since 1970 on the server's clock, and a number as text. */
type Point = [number, string];

export interface Series {
  metric: Labels;
  value?: Point;
  values?: Point[];
}

/** Number() would make a zero of null or of empty text, and so calm of nothing. */
const isPoint = (point: unknown) =>
  Array.isArray(point) && Number.isFinite(point[0]) && typeof point[1] === 'string' && point[1].trim() !== '';

/** Checked in place: a schema would copy an answer of up to 64 MB. */
export function isSeries(series: unknown): series is Series {
  const { metric, value, values = [] } = (series ?? {}) as Record<string, unknown>;
  return (
    typeof metric === 'object' &&
    metric !== null &&
    Object.values(metric).every((label) => typeof label === 'string') &&
    (value === undefined || isPoint(value)) &&
    Array.isArray(values) &&
    values.every(isPoint)
  );
}
