import { useTheme2 } from '@grafana/ui';
import { formatBytesPerSecond, formatPercent } from '../../core/base/units';
import type { Estimate, EstimateCost } from '../../core/capacity/estimate';
import { nameInEstimate } from '../../core/capacity/estimate-words';
import { Canvas } from '../parts/canvas';
import { areaSymbol, Legend, type LegendEntry, lineSymbol } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { Clipped, plotAreaOf } from '../parts/plot-area';
import { scaleLinear } from '../parts/scales';
import { TimeGrid } from '../time/time-grid';

const MARGIN = { left: 42, right: 12, top: 8, bottom: 22 };
const HIGHEST_RATIO = 1.25;
const PIXELS_A_TICK = 110;
const LABEL_LINE_PIXELS = 15;
/** A label nearer than this to the left edge stands to the right of its line. */
const LABEL_PIXELS = 60;
const BAND_OPACITY = 0.2;
const DASHES = '5 3';

interface Props {
  cost: EstimateCost;
  figures: Estimate['bytesPerSecond'];
  live: boolean;
}

/** One resource's ratio against a broker's traffic: what the past showed, and how it goes on. */
export function CostChart({ cost: { resource, points, curve }, figures: { proven, likely, atMost }, live }: Props) {
  const { fontSize } = useTheme2().typography.bodySmall;
  const palette = usePalette();
  const color = live ? palette.traffic : palette.muted;
  const widest = Math.max(1.15 * (points.at(-1)?.bytesPerSecond ?? 0), curve.at(-1)?.bytesPerSecond ?? 0);
  const marks = Object.entries({ Proven: proven, Likely: likely, 'At most': atMost });
  const dot = <circle r={2.25} fill={color} opacity={0.7} />;
  const extension: LegendEntry[] = [
    ['Extended at the present mix', lineSymbol(color, 1.75, DASHES)],
    ['Plausible', areaSymbol(color, BAND_OPACITY * 1.5)],
  ];
  return (
    <>
      <Canvas minHeight={220} label={`Use of ${nameInEstimate(resource)} against the bytes that a broker takes in`}>
        {(size) => {
          const area = plotAreaOf(size, MARGIN);
          const { left, right, top, bottom } = area;
          const [x, y] = [scaleLinear([0, widest], [left, right]), scaleLinear([0, HIGHEST_RATIO], [bottom, top])];
          const along = (key: 'low' | 'ratio' | 'high') => curve.map((at) => `${x(at.bytesPerSecond)},${y(at[key])}`);
          const ticks = x.ticks((right - left) / PIXELS_A_TICK);
          return (
            <g fontSize={fontSize}>
              <TimeGrid
                area={area}
                times={ticks.map((rate) => ({ x: x(rate), label: formatBytesPerSecond(rate) }))}
                y={y}
                valueCount={3}
                formatValue={formatPercent}
              />
              <Clipped area={area}>
                <polygon
                  points={[...along('high'), ...along('low').reverse()].join(' ')}
                  fill={color}
                  opacity={BAND_OPACITY}
                />
                <polyline
                  points={along('ratio').join(' ')}
                  fill="none"
                  stroke={color}
                  strokeWidth={1.75}
                  strokeDasharray={DASHES}
                />
                {points.map(({ bytesPerSecond, ratio }, index) => (
                  <g key={index} data-testid="past-step" transform={`translate(${x(bytesPerSecond)},${y(ratio)})`}>
                    {dot}
                  </g>
                ))}
              </Clipped>
              <path d={`M${left},${y(1)}H${right}`} stroke={palette.boundary} strokeWidth={1.5} />
              {marks.map(([name, rate], index) => {
                const side = x(rate ?? 0) < left + LABEL_PIXELS ? 1 : -1;
                return (
                  rate !== null &&
                  rate <= widest && (
                    <g key={name} transform={`translate(${x(rate)},0)`}>
                      <line y1={top} y2={bottom} stroke={palette.muted} />
                      <text
                        x={5 * side}
                        y={bottom - 6 - index * LABEL_LINE_PIXELS}
                        textAnchor={side > 0 ? 'start' : 'end'}
                        fill={palette.text}
                      >
                        {name}
                      </text>
                    </g>
                  )
                );
              })}
            </g>
          );
        }}
      </Canvas>
      <Legend
        entries={[
          ["A broker's past", dot],
          ...(curve.length > 0 ? extension : []),
          ['Full', lineSymbol(palette.boundary, 1.5)],
        ]}
      />
    </>
  );
}
