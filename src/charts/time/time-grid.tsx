import { useTheme2 } from '@grafana/ui';
import { usePalette } from '../parts/palette';
import type { PlotArea } from '../parts/plot-area';
import type { PixelScale } from '../parts/scales';

/** A label closer than this to the right edge would be cut off if it were centered. */
const EDGE_PIXELS = 16;

interface Props {
  area: PlotArea;
  times: Array<{ x: number; label: string }>;
  y: PixelScale;
  /** About how many values are labeled. */
  valueCount: number;
  formatValue(value: number): string;
}

/** The lines and labels behind a value over time. */
export function TimeGrid({ area: { left, right, top, bottom }, times, y, valueCount, formatValue }: Props) {
  const palette = usePalette();
  const { fontSize } = useTheme2().typography.bodySmall;
  const line = { stroke: palette.grid, shapeRendering: 'crispEdges' };
  const anchorAt = (x: number) => (x <= left ? 'start' : x > right - EDGE_PIXELS ? 'end' : 'middle');
  return (
    <g fontSize={fontSize} fill={palette.muted}>
      {y.ticks(valueCount).map((value) => (
        <g key={value} transform={`translate(0,${y(value)})`}>
          <line x1={left} x2={right} {...line} />
          <text x={left - 6} dy="0.35em" textAnchor="end">
            {formatValue(value)}
          </text>
        </g>
      ))}
      {times.map(({ x, label }, index) => (
        <g key={index} transform={`translate(${x},0)`}>
          <line y1={top} y2={bottom} {...line} />
          <text y={bottom + 16} textAnchor={anchorAt(x)}>
            {label}
          </text>
        </g>
      ))}
    </g>
  );
}
