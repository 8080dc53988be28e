import { useTheme2 } from '@grafana/ui';
import { clamp } from '../core/statistics';
import type { Spot } from './axes';
import { Shape } from './marks';
import { describeSpot } from './marks-of';
import { usePalette } from './palette';
import type { Plane } from './plane';

const CHARACTER_PIXELS = 6.6;

/** The traffic, with its figures. Under the lowest rate of the axes, it rests on the floor and says so. */
export function Dot({ spot, live, plane }: { spot: Spot; live: boolean; plane: Plane }) {
  const palette = usePalette();
  const { typography } = useTheme2();
  const { x, y: trueY } = plane.place(spot);
  const below = trueY > plane.bottom;
  const y = Math.min(trueY, plane.bottom);
  const label = `${live ? '' : 'Last known: '}${describeSpot(spot)}${below ? ', below the axis' : ''}`;
  const halfLabel = (label.length * CHARACTER_PIXELS) / 2;
  const kind = live ? 'live' : 'last-known';
  return (
    <>
      <g data-testid={`dot-${kind}`} transform={`translate(${x},${y})`}>
        <Shape kind={kind} />
        {below && <path d="M-5,-20L0,-15L5,-20" fill="none" stroke={palette.text} strokeWidth={1.5} />}
      </g>
      {/* Under the dot where there is room, so that it does not hide the boundary. */}
      <text
        x={clamp(x - halfLabel / 2, plane.left + halfLabel, plane.right - halfLabel)}
        y={y + (plane.bottom - y > 36 ? 28 : -26)}
        textAnchor="middle"
        fontSize={typography.bodySmall.fontSize}
        fontWeight={typography.fontWeightMedium}
        fill={live ? palette.text : palette.muted}
        stroke={palette.background}
        strokeOpacity={0.7}
        strokeWidth={3}
        strokeLinejoin="round"
        paintOrder="stroke"
      >
        {label}
      </text>
    </>
  );
}
