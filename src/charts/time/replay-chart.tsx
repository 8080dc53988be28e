import { useTheme2 } from '@grafana/ui';
import { nice } from 'd3-array';
import { secondsOf, timeOf } from '../../core/testing/replay/curve';
import type { ReplayOutcome } from '../../core/testing/replay/outcome';
import type { ReplayRequest } from '../../core/testing/run';
import { scaleOf } from '../../core/testing/run-plan/replay';
import { formatBytesPerSecond } from '../../core/base/units';
import { Canvas, FixedCanvas, type Size } from '../parts/canvas';
import { type LegendEntry, lineSymbol, Legend } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { plotAreaOf } from '../parts/plot-area';
import { scaleLinear } from '../parts/scales';
import { TimeGrid } from './time-grid';

const MARGIN = { left: 70, right: 8, top: 18, bottom: 22 };
const TIME_LABEL_PIXELS = 130;
const INPUT_DASHES = '4 3';
const SHADE_OPACITY = 0.16;
const LABEL = 'Input and delivered bytes per broker over the period. The table of trials has the figures.';

/** Steps that were not safe are shaded, and each run of them has a sign. */
const SHADES = {
  congested: { name: 'Congested', sign: '✕', color: 'boundary' },
  inconclusive: { name: 'Could not be judged', sign: '?', color: 'muted' },
} as const;

interface Props {
  request: ReplayRequest;
  /** Of the test cluster. */
  brokerCount: number;
  outcome: ReplayOutcome;
}

function ReplayPlot({ request, brokerCount, outcome: { steps, stepSeconds }, size }: Props & { size: Size }) {
  const palette = usePalette();
  const { fontSize } = useTheme2().typography.bodySmall;
  const { curve } = request;
  const input = curve.rates.map(([, bytesPerSecond]) => (bytesPerSecond * scaleOf(request, brokerCount)) / brokerCount);
  const delivered = steps.map((step) => step.deliveredBytesPerSecond);
  const area = plotAreaOf(size, MARGIN);
  const { left, right, top, bottom } = area;
  const x = scaleLinear([0, secondsOf(curve)], [left, right], { isClamped: true });
  const highest = Math.max(1, ...input, ...delivered.map((rate) => rate ?? 0));
  const y = scaleLinear(nice(0, highest, 4), [bottom, top]);
  const stairs = (rates: Array<number | null>, seconds: number) =>
    rates
      .map((rate, index) =>
        rate === null
          ? ''
          : `${(rates[index - 1] ?? null) === null ? 'M' : 'L'}${x(index * seconds)},${y(rate)}H${x((index + 1) * seconds)}`,
      )
      .join('');
  const stride = Math.ceil(input.length / Math.max(1, Math.floor((right - left) / TIME_LABEL_PIXELS)));
  const times = Array.from({ length: Math.floor(input.length / stride) }, (_, index) => {
    const atSeconds = index * stride * curve.stepSeconds;
    const zone = curve.isUtc && index === 0 ? ' UTC' : '';
    return { x: x(atSeconds), label: timeOf({ ...curve, isUtc: false }, atSeconds) + zone };
  });
  return (
    <>
      <TimeGrid {...{ area, times, y }} valueCount={4} formatValue={formatBytesPerSecond} />
      {steps.map(({ atSeconds, verdict }, index) => {
        const [from, to] = [x(atSeconds), x(atSeconds + stepSeconds)];
        return (
          verdict !== 'safe' && (
            <g key={index} data-testid={`replay-${verdict}`} fill={palette[SHADES[verdict].color]}>
              <path
                d={`M${from},${top}H${to}V${bottom}H${from}Z`}
                opacity={SHADE_OPACITY}
                shapeRendering="crispEdges"
              />
              {steps[index - 1]?.verdict !== verdict && (
                <text x={from} y={top - 5} fontSize={fontSize}>
                  {SHADES[verdict].sign}
                </text>
              )}
            </g>
          )
        );
      })}
      <g fill="none">
        <path d={stairs(input, curve.stepSeconds)} stroke={palette.muted} strokeDasharray={INPUT_DASHES} />
        <path data-testid="delivered" d={stairs(delivered, stepSeconds)} stroke={palette.traffic} strokeWidth={2} />
      </g>
    </>
  );
}

/** One broker's share of the whole input, and over it what has been delivered so far. The report gives `fixedSize`. */
export function ReplayChart({ fixedSize, ...replay }: Props & { fixedSize?: Size }) {
  const palette = usePalette();
  const entries: LegendEntry[] = [
    ['Input', lineSymbol(palette.muted, 1, INPUT_DASHES)],
    ['Delivered', lineSymbol(palette.traffic, 2)],
  ];
  for (const [verdict, { name, sign, color }] of Object.entries(SHADES)) {
    if (replay.outcome.steps.some((step) => step.verdict === verdict)) {
      entries.push([
        name,
        <text key={name} dy="0.35em" textAnchor="middle" fill={palette[color]}>
          {sign}
        </text>,
      ]);
    }
  }
  const draw = (size: Size) => <ReplayPlot {...replay} size={size} />;
  return (
    <>
      {fixedSize ? (
        <FixedCanvas label={LABEL} size={fixedSize}>
          {draw}
        </FixedCanvas>
      ) : (
        <Canvas label={LABEL} minHeight={260}>
          {draw}
        </Canvas>
      )}
      <Legend entries={entries} />
    </>
  );
}
