import { useTheme2 } from '@grafana/ui';
import { scaleLinear } from 'd3-scale';
import { useId } from 'react';
import type { Forecast } from '../../core/forecast/forecast';
import { formatPercent } from '../../core/units';
import { usePalette } from '../palette';
import { Key } from '../parts/key';
import { useSize } from '../parts/sized';
import { type KeyEntry, lineSymbol } from '../region/region-legend';
import { timeTicks } from './time-ticks';

const MARGIN = { left: 42, right: 12, top: 8, bottom: 22 };
const BAND_OPACITY = 0.2;
const TREND_DASHES = '5 3';

/** The daily peaks, and the range in which the week's busiest day goes on. */
export function ForecastChart({ forecast, live }: { forecast: Forecast; live: boolean }) {
  const { peaks, projection, headroomRatio, outcome, likely } = forecast;
  const { colors, typography } = useTheme2();
  const palette = usePalette();
  const clipId = useId();
  const [ref, size] = useSize();

  const [left, right, top, bottom] = [MARGIN.left, size.width - MARGIN.right, MARGIN.top, size.height - MARGIN.bottom];
  const times = [...peaks, ...projection].map(({ date }) => Date.parse(date));
  const [fromMs, toMs] = [Math.min(...times) - 86_400_000, Math.max(...times) + 86_400_000];
  const x = scaleLinear([fromMs, toMs], [left, right]);
  const highest = Math.max(1, ...peaks.map(({ utilization, isStray }) => (isStray ? 0 : utilization * 1.05)));
  const y = scaleLinear([0, highest], [bottom, top]);
  const xOf = (date: string) => x(Date.parse(date));
  const along = (curve: 'low' | 'likely' | 'high') => projection.map((at) => `${xOf(at.date)},${y(at[curve])}`);
  const color = live ? palette.traffic : palette.muted;
  const dot = <circle r={2.75} fill={color} />;
  const stray = <circle r={3} fill={palette.background} stroke={palette.muted} strokeWidth={1.25} />;

  const entries: KeyEntry[] = [['Daily peak', dot]];
  if (peaks.some(({ isStray }) => isStray)) {
    entries.push(['Left out', stray]);
  }
  if (projection.length > 0) {
    const band = <rect x={-8} y={-6} width={16} height={12} fill={color} opacity={BAND_OPACITY * 1.5} />;
    entries.push(["The week's highest peak", lineSymbol(color, 1.75, TREND_DASHES)], ['Its range', band]);
  }
  entries.push(['Headroom line', lineSymbol(palette.headroom, 1.5)]);
  return (
    <>
      <div ref={ref} style={{ position: 'relative', minHeight: 200, flexGrow: 1 }}>
        <svg
          {...size}
          style={{ position: 'absolute' }}
          role="img"
          aria-label={`Daily peaks of utilization from ${peaks[0]?.date} to ${peaks.at(-1)?.date}`}
          fontSize={typography.bodySmall.fontSize}
          fill={colors.text.secondary}
        >
          <clipPath id={clipId}>
            <rect x={left} y={top} width={Math.max(0, right - left)} height={Math.max(0, bottom - top)} />
          </clipPath>
          {y.ticks(4).map((tick) => (
            <g key={tick} transform={`translate(0,${y(tick)})`}>
              <line x1={left} x2={right} stroke={colors.border.weak} shapeRendering="crispEdges" />
              <text x={left - 6} dy="0.35em" textAnchor="end">
                {formatPercent(tick)}
              </text>
            </g>
          ))}
          {timeTicks(fromMs, toMs, Math.min(right - left, (toMs - fromMs) / 1.5e6), 'utc').map(({ atMs, label }) => (
            <g key={atMs} transform={`translate(${x(atMs)},0)`}>
              <line y1={top} y2={bottom} stroke={colors.border.weak} shapeRendering="crispEdges" />
              <text y={bottom + 16} textAnchor={x(atMs) > right - 16 ? 'end' : 'middle'}>
                {label}
              </text>
            </g>
          ))}
          <g clipPath={`url(#${clipId})`}>
            <polygon
              points={[...along('high'), ...along('low').reverse()].join(' ')}
              fill={color}
              opacity={BAND_OPACITY}
            />
            <polyline
              points={along('likely').join(' ')}
              fill="none"
              stroke={color}
              strokeWidth={1.75}
              strokeDasharray={TREND_DASHES}
            />
          </g>
          <path d={`M${left},${y(headroomRatio)}H${right}`} stroke={palette.headroom} strokeWidth={1.5} />
          {outcome === 'crossing' && likely && (
            <g transform={`translate(${xOf(likely)},${y(headroomRatio)})`}>
              <line y2={bottom - y(headroomRatio)} stroke={palette.muted} />
              <text x={-6} y={bottom - y(headroomRatio) - 6} textAnchor="end" fill={palette.text}>
                {likely}
              </text>
            </g>
          )}
          {peaks.map(({ date, utilization, isStray }) => (
            <g key={date} data-testid="peak" transform={`translate(${xOf(date)},${Math.max(top, y(utilization))})`}>
              <title>{`${date}: ${formatPercent(utilization)}`}</title>
              {isStray ? stray : dot}
            </g>
          ))}
        </svg>
      </div>
      <Key entries={entries} />
    </>
  );
}
