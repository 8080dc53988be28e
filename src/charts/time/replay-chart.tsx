import { useTheme2 } from '@grafana/ui';
import { scaleLinear } from 'd3-scale';
import { type Curve, secondsOf, timeOf } from '../../core/replay/curve';
import type { ReplayedStep } from '../../core/replay/outcome';
import { formatBytesPerSecond } from '../../core/units';
import { usePalette } from '../palette';
import { useSize } from '../parts/sized';

const HEIGHT = 260;
const MARGIN = { left: 70, right: 8, top: 18, bottom: 22 };
const TIME_LABEL_PIXELS = 130;

interface Props {
  curve: Curve;
  /** Turns the curve's rates into those of one test broker. */
  perBroker: number;
  steps: ReplayedStep[];
  stepSeconds: number;
}

/** The whole input, and over it what has been delivered so far. Steps that were not safe are shaded and marked. */
export function ReplayChart({ curve, perBroker, steps, stepSeconds }: Props) {
  const palette = usePalette();
  const { colors, typography } = useTheme2();
  const [ref, { width }] = useSize();
  const input = curve.rates.map(([, bytesPerSecond]) => bytesPerSecond * perBroker);
  const [top, bottom] = [MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = scaleLinear([0, secondsOf(curve)], [MARGIN.left, width - MARGIN.right]).clamp(true);
  const highest = Math.max(1, ...input, ...steps.map((step) => step.offeredBytesPerSecond));
  const y = scaleLinear([0, highest], [bottom, top]).nice(4);

  const stairs = (rates: Array<number | null>, seconds: number) =>
    rates
      .map((rate, index) =>
        rate === null
          ? ''
          : `${(rates[index - 1] ?? null) === null ? 'M' : 'L'}${x(index * seconds)},${y(rate)}H${x((index + 1) * seconds)}`,
      )
      .join('');
  const stride = Math.ceil(input.length / Math.max(1, Math.floor((width - MARGIN.left) / TIME_LABEL_PIXELS)));
  const labelled = Array.from({ length: Math.floor(input.length / stride) }, (_, index) => index * stride);
  const delivered = steps.map((step) => step.deliveredBytesPerSecond);

  return (
    <div ref={ref} style={{ height: HEIGHT, position: 'relative' }}>
      <svg
        {...{ width, height: HEIGHT, role: 'img', fontSize: typography.bodySmall.fontSize, fill: palette.muted }}
        aria-label="Input and delivered bytes per broker over the period. The table of steps has the figures."
        style={{ position: 'absolute' }}
      >
        {y.ticks(4).map((tick) => (
          <g key={tick} transform={`translate(0,${y(tick)})`}>
            <line x1={MARGIN.left} x2={width - MARGIN.right} stroke={colors.border.weak} />
            <text x={MARGIN.left - 6} dy="0.32em" textAnchor="end">
              {formatBytesPerSecond(tick)}
            </text>
          </g>
        ))}
        {labelled.map((index) => (
          <text key={index} x={x(index * curve.stepSeconds)} y={HEIGHT - 5}>
            {timeOf({ ...curve, isUtc: false }, index * curve.stepSeconds)}
            {curve.isUtc && index === 0 ? ' UTC' : ''}
          </text>
        ))}
        {steps.map(({ atSeconds, verdict }, index) => {
          const fill = verdict === 'congested' ? palette.boundary : palette.muted;
          const [left, right] = [x(atSeconds), x(atSeconds + stepSeconds)];
          return (
            verdict !== 'safe' && (
              <g key={index} data-testid={`replay-${verdict}`} fill={fill}>
                <rect
                  x={left}
                  y={top}
                  width={right - left}
                  height={bottom - top}
                  opacity={0.16}
                  shapeRendering="crispEdges"
                />
                {steps[index - 1]?.verdict !== verdict && (
                  <text x={left} y={top - 5}>
                    {verdict === 'congested' ? '✕' : '?'}
                  </text>
                )}
              </g>
            )
          );
        })}
        <path d={stairs(input, curve.stepSeconds)} fill="none" stroke={palette.muted} strokeDasharray="4 3" />
        <path
          data-testid="delivered"
          d={stairs(delivered, stepSeconds)}
          fill="none"
          stroke={palette.traffic}
          strokeWidth={2}
        />
      </svg>
    </div>
  );
}
