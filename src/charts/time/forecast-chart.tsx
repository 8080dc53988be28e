import { useTheme2 } from '@grafana/ui';
import type { Forecast } from '../../core/planning/forecast/forecast';
import { DAY_MS, formatPercent } from '../../core/base/units';
import { lineSymbol, type LegendEntry, areaSymbol, Legend } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { plotAreaOf, Clipped } from '../parts/plot-area';
import { useSize } from '../parts/canvas';
import { scaleLinear } from '../parts/scales';
import { TimeGrid } from './time-grid';
import { timeTicks } from './time-ticks';

const MARGIN = { left: 42, right: 12, top: 8, bottom: 22 };
/** Given more, a short forecast's axis would show times of day. */
const MOST_PIXELS_A_DAY = 58;
const BAND_OPACITY = 0.2;
const TREND_DASHES = '5 3';

/** The daily peaks, and the range in which the week's busiest day goes on. */
export function ForecastChart({ forecast, live }: { forecast: Forecast; live: boolean }) {
  const { peaks, projection, headroomRatio, outcome, likely } = forecast;
  const { typography } = useTheme2();
  const palette = usePalette();
  const [ref, size] = useSize();

  const area = plotAreaOf(size, MARGIN);
  const { left, right, top, bottom } = area;
  const times = [...peaks, ...projection].map(({ date }) => Date.parse(date));
  const [fromMs, toMs] = [Math.min(...times) - DAY_MS, Math.max(...times) + DAY_MS];
  const x = scaleLinear([fromMs, toMs], [left, right]);
  const highest = Math.max(1, ...peaks.map(({ utilization, isStray }) => (isStray ? 0 : utilization * 1.05)));
  const y = scaleLinear([0, highest], [bottom, top]);
  const xOf = (date: string) => x(Date.parse(date));
  const ticks = timeTicks(fromMs, toMs, Math.min(right - left, ((toMs - fromMs) / DAY_MS) * MOST_PIXELS_A_DAY), 'utc');
  const along = (curve: 'low' | 'likely' | 'high') => projection.map((at) => `${xOf(at.date)},${y(at[curve])}`);
  const color = live ? palette.traffic : palette.muted;
  const dot = <circle r={2.75} fill={color} />;
  const stray = <circle r={3} fill={palette.background} stroke={palette.muted} strokeWidth={1.25} />;

  const entries: LegendEntry[] = [['Daily peak', dot]];
  if (peaks.some(({ isStray }) => isStray)) {
    entries.push(['Left out', stray]);
  }
  if (projection.length > 0) {
    const band = areaSymbol(color, BAND_OPACITY * 1.5);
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
          fill={palette.muted}
        >
          <TimeGrid
            area={area}
            times={ticks.map(({ atMs, label }) => ({ x: x(atMs), label }))}
            y={y}
            valueCount={4}
            formatValue={formatPercent}
          />
          <Clipped area={area}>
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
          </Clipped>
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
      <Legend entries={entries} />
    </>
  );
}
