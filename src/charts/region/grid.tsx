import { useTheme2 } from '@grafana/ui';
import { formatBytes } from '../../core/base/units';
import { usePalette } from '../parts/palette';
import { isLinear, roundNumbers, type Range } from './axes';
import type { Plane } from './plane';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** 1, 2 and 5 of each decade if their labels fit, otherwise every decade, or every few. */
function ticksOf(range: Range, pixels: number, labelPixels: number): number[] {
  const pixelsPerDecade = pixels / Math.log10(range[1] / range[0]);
  const digits = pixelsPerDecade * Math.log10(2) >= labelPixels ? [1, 2, 5] : [1];
  const stride = digits.length > 1 ? 1 : Math.ceil(labelPixels / pixelsPerDecade);
  return roundNumbers(range, digits).filter((tick, at) => tick >= range[0] && tick <= range[1] && at % stride === 0);
}

export function Grid({ plane: { axes, scale, left, right, top, bottom, x, y } }: { plane: Plane }) {
  const palette = usePalette();
  const { typography } = useTheme2();
  const rates = isLinear(axes) ? y.ticks(Math.max(2, (bottom - top) / 45)) : ticksOf(axes.rate, bottom - top, 24);
  const line = { stroke: palette.grid, shapeRendering: 'crispEdges' };
  return (
    <g fill={palette.muted} fontSize={typography.bodySmall.fontSize} textAnchor="middle">
      <g data-testid="size-axis">
        {ticksOf(axes.bytesPerMessage, right - left, 48).map((size) => (
          <g key={size}>
            <line x1={x(size)} x2={x(size)} y1={top} y2={bottom} {...line} />
            <text x={x(size)} y={bottom + 18}>
              {formatBytes(size)}
            </text>
          </g>
        ))}
      </g>
      <g data-testid="rate-axis" textAnchor="end">
        {rates.map((rate) => (
          <g key={rate}>
            <line x1={left} x2={right} y1={y(rate)} y2={y(rate)} {...line} />
            <text x={left - 8} y={y(rate)} dy="0.35em">
              {compact.format(scale.unit === 'bytes' ? rate / 1e6 : rate).replace('K', 'k')}
            </text>
          </g>
        ))}
      </g>
      <text x={(left + right) / 2} y={bottom + 34}>
        Bytes per message
      </text>
      <text transform={`translate(11,${(top + bottom) / 2}) rotate(-90)`}>
        {scale.unit === 'bytes' ? 'MB/s' : 'Messages/s'}{' '}
        {scale.brokerCount === null ? 'per broker' : 'in the whole cluster'}
      </text>
    </g>
  );
}
