export interface Pixel {
  x: number;
  y: number;
}

const rounded = (pixels: number) => Math.round(pixels * 10) / 10;

/** An SVG path of straight lines. A lone point is closed, so that a round line cap draws it as a dot. */
export function pathThrough(points: readonly Pixel[], isClosed = points.length === 1): string {
  const steps = points.map(({ x, y }, index) => `${index === 0 ? 'M' : 'L'}${rounded(x)},${rounded(y)}`);
  return steps.join('') + (isClosed ? 'Z' : '');
}
