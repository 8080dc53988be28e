import { css } from '@emotion/css';
import { dateTimeFormat, type GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2, useTheme2 } from '@grafana/ui';
import { useMemo } from 'react';
import type { HistoryMark } from '../../core/planning/history/points';
import { formatPercent } from '../../core/base/units';
import { Legend, type LegendEntry, lineSymbol } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { plotAreaOf, Clipped } from '../parts/plot-area';
import { useSize } from '../parts/canvas';
import { scaleLinear } from '../parts/scales';
import { pathsOf, runsOf } from './gaps';
import { TimeGrid } from './time-grid';
import { TimeMarks } from './time-marks';
import { timeTicks } from './time-ticks';
import { useTimeCursor } from './use-time-cursor';

const MARGIN = { left: 42, right: 8, top: 16, bottom: 22 };
const MEAN_DASHES = '5 3';
const GAP_LABEL_PIXELS = 64;

/** What the charts of one page share. */
export interface TimeAxis {
  fromMs: number;
  toMs: number;
  /** The start of the first value's step. */
  firstMs: number;
  stepMs: number;
  /** The source gave only a part, so a gap may hide figures that exist. */
  isPartial?: boolean;
  marks: readonly HistoryMark[];
  timeZone: string;
  /** The step that is read out. Null is the latest. */
  cursor: number | null;
  onCursor(index: number | null): void;
  onZoom(fromMs: number, toMs: number): void;
}

interface Props {
  name: string;
  /** Ratios, one for each step. Null is a gap. */
  values: Array<number | null>;
  /** Where `values` are the brokers' mean: the busiest one in each step. */
  busiest?: Array<{ value: number | null; name: string | null }>;
  thresholds: Array<{ value: number; label: string; severity: 'critical' | 'warning' }>;
  axis: TimeAxis;
  live: boolean;
}

/** A ratio over time. To a screen reader it is a slider, whose value is the readout. */
export function TimeChart({ name, values, busiest = [], thresholds, axis, live }: Props) {
  const { fromMs, toMs, firstMs, stepMs, timeZone, onCursor, onZoom } = axis;
  const styles = useStyles2(getStyles);
  const { typography } = useTheme2();
  const palette = usePalette();
  const [ref, size] = useSize();

  const plot = plotAreaOf(size, MARGIN);
  const { left, right, top, bottom } = plot;
  const x = scaleLinear([fromMs, toMs], [left, right], { isClamped: true });
  const highs = busiest.map(({ value }) => value);
  const hasHighs = highs.some((value) => value !== null);
  const y = scaleLinear([0, Math.max(1, ...[...values, ...highs].map((value) => (value ?? 0) * 1.02))], [bottom, top]);
  const xOfStep = (index: number) => x(firstMs + index * stepMs);
  const xOfValue = (index: number) => xOfStep(index + 0.5);
  const ticks = useMemo(() => timeTicks(fromMs, toMs, right - left, timeZone), [fromMs, toMs, left, right, timeZone]);
  const { line, area } = pathsOf(values, xOfValue, y);
  const color = live ? palette.traffic : palette.muted;
  const strokeOf = (severity: string) =>
    severity === 'critical' ? { stroke: palette.boundary } : { stroke: palette.headroom, strokeDasharray: '3 3' };

  const cursor = axis.cursor !== null && axis.cursor < values.length ? axis.cursor : null;
  const { drag, handlers } = useTimeCursor({
    count: values.length,
    cursor,
    onCursor,
    indexAt: (pixel) => Math.floor((x.invert(pixel) - firstMs) / stepMs),
    onDrag: (from, to) => onZoom(Math.floor(x.invert(from)), Math.ceil(x.invert(to))),
  });
  const index = cursor ?? Math.max(0, values.length - 1);
  const value = values[index] ?? null;
  const gapLabel = axis.isPartial ? 'Not read' : 'No data';
  const [high, ofMean] = [highs[index] ?? null, value === null ? gapLabel : formatPercent(value)];
  const figure = high === null ? ofMean : formatPercent(high);
  const whose =
    high === null
      ? hasHighs && value !== null
        ? ' on average'
        : ''
      : ` on ${busiest[index]!.name ?? 'the busiest broker'}, average ${ofMean}`;
  const stepFromMs = firstMs + index * stepMs;
  const happened = axis.marks
    .flatMap((mark) =>
      mark.fromMs < stepFromMs + stepMs && Math.max(mark.toMs - 1, mark.fromMs) >= stepFromMs ? `. ${mark.text}` : [],
    )
    .join('');
  const legend: LegendEntry[] = hasHighs
    ? [
        ['Busiest broker', lineSymbol(color, 1.75)],
        ['Average', lineSymbol(palette.muted, 1.25, MEAN_DASHES)],
      ]
    : [];
  const time = dateTimeFormat(firstMs + index * stepMs, { timeZone, format: 'MMM D, HH:mm:ss' });

  return (
    <>
      <div className={styles.readout}>
        <Text variant="h4" color={live && (high ?? value) !== null ? 'primary' : 'secondary'} tabular>
          {figure}
        </Text>
        <Text variant="bodySmall" color="secondary" tabular truncate>
          {hasHighs ? whose : time + happened}
        </Text>
        {hasHighs && (
          <Text variant="bodySmall" color="secondary" tabular truncate>
            {time + happened}
          </Text>
        )}
      </div>
      <div
        ref={ref}
        className={styles.frame}
        tabIndex={0}
        role="slider"
        aria-label={`${name} over time`}
        aria-valuemin={0}
        aria-valuemax={Math.max(0, values.length - 1)}
        aria-valuenow={index}
        aria-valuetext={`${figure}${whose} at ${time}${happened}`}
        {...handlers}
      >
        <svg {...size} aria-hidden fontSize={typography.bodySmall.fontSize} fill={palette.muted}>
          <TimeGrid
            area={plot}
            times={ticks.map(({ atMs, label }) => ({ x: x(atMs), label }))}
            y={y}
            valueCount={bottom - top > 160 ? 5 : 3}
            formatValue={formatPercent}
          />
          {runsOf(
            values.map((each, step) => each ?? highs[step] ?? null),
            (each) => each === null,
          ).map(([first, last]) => {
            const [from, to] = [xOfStep(first), xOfStep(last + 1)];
            return (
              <g key={first} data-testid="gap">
                <rect x={from} y={top} width={to - from} height={bottom - top} opacity={0.12} />
                {to - from > GAP_LABEL_PIXELS && (
                  <text x={(from + to) / 2} y={bottom - (bottom - top) * 0.62} textAnchor="middle">
                    {gapLabel}
                  </text>
                )}
              </g>
            );
          })}
          <TimeMarks marks={axis.marks} area={plot} x={x} />
          {thresholds.map(({ value: level, label, severity }) => (
            <line key={label} x1={left} x2={right} y1={y(level)} y2={y(level)} {...strokeOf(severity)} />
          ))}
          {/* With room for the stroke of a line that runs along an edge. */}
          <Clipped area={{ left, right: right + 2, top: 0, bottom: bottom + 2 }}>
            <path d={area} fill={color} opacity={0.1} />
            <path
              data-testid="series"
              d={line}
              className={styles.line}
              {...(hasHighs
                ? { stroke: palette.muted, strokeDasharray: MEAN_DASHES, style: { strokeWidth: 1.25 } }
                : { stroke: color })}
            />
            {hasHighs && (
              <path data-testid="busiest" d={pathsOf(highs, xOfValue, y).line} stroke={color} className={styles.line} />
            )}
          </Clipped>
          {drag && (
            <rect
              x={Math.min(...drag)}
              y={top}
              width={Math.abs(drag[1] - drag[0])}
              height={bottom - top}
              opacity={0.2}
            />
          )}
          {cursor !== null && (
            <g transform={`translate(${xOfValue(cursor)},0)`}>
              <line y1={top} y2={bottom} stroke={palette.muted} />
              {(high ?? value) !== null && (
                <circle cy={y((high ?? value)!)} r={4} fill={color} stroke={palette.background} />
              )}
            </g>
          )}
        </svg>
      </div>
      <Legend
        entries={[
          ...legend,
          ...thresholds.map(({ label, severity }): LegendEntry => [
            label,
            <path key={label} d="M-8,0H8" strokeWidth={1.5} {...strokeOf(severity)} />,
          ]),
        ]}
      />
    </>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  // As many lines whatever it says, or the graph would jump under the pointer.
  readout: css({
    display: 'grid',
    gridTemplateColumns: 'auto minmax(0, 1fr)',
    alignItems: 'baseline',
    columnGap: theme.spacing(1),
    whiteSpace: 'nowrap',
    '> :nth-child(3)': { gridColumn: '1 / -1' },
  }),
  frame: css({
    position: 'relative',
    flexGrow: 1,
    minHeight: 140,
    cursor: 'crosshair',
    userSelect: 'none',
    touchAction: 'pan-y',
    svg: { position: 'absolute' },
    '&:focus-visible': { outline: `2px solid ${theme.colors.primary.border}`, outlineOffset: 2 },
  }),
  line: css({ fill: 'none', strokeWidth: 1.75, strokeLinecap: 'round', strokeLinejoin: 'round' }),
});
