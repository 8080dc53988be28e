import { usePalette } from '../parts/palette';
import { Shape } from '../parts/shape';
import type { Spot } from './axes';
import type { Plane } from './plane';

interface Props {
  spot: Spot;
  kind: 'live' | 'last-known';
  isBelowAxis: boolean;
  plane: Plane;
}

/** Under the lowest rate of a log axis, the dot rests on the floor, beneath an arrow that points further down. */
export function TrafficDot({ spot, kind, isBelowAxis, plane }: Props) {
  const palette = usePalette();
  const at = plane.place(spot);
  const y = Math.min(at.y, plane.bottom);
  return (
    <g data-testid={`dot-${kind}`} transform={`translate(${at.x},${y})`}>
      <Shape kind={kind} />
      {isBelowAxis && <path d="M0,-30V-15M-5,-20L0,-15L5,-20" fill="none" stroke={palette.text} strokeWidth={1.5} />}
    </g>
  );
}
