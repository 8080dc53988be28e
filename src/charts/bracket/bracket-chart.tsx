import { useTheme2 } from '@grafana/ui';
import { formatRate } from '../../core/testing/run-words';
import type { BracketStep } from '../../core/testing/search/bracket-steps';
import { offeredMessagesPerSecond as rateOf, type TrialPlan } from '../../core/testing/trial/trial';
import { usePalette } from '../parts/palette';
import { Shape } from '../parts/shape';
import { useSize } from '../parts/canvas';
import { scaleLinear } from '../parts/scales';

const HEIGHT = 76;
const MARGIN = 4;
/** Room for a usual search, so that its marks stay where they are as trials arrive. */
const LEAST_SLOTS = 6;

interface Props {
  steps: BracketStep[];
  /** The trial under way. */
  next: TrialPlan | undefined;
  label: string;
}

/** Trials from left to right at the rate that each offered. The limit lies in the band between the two lines. */
export function BracketChart({ steps, next, label }: Props) {
  const palette = usePalette();
  const { colors } = useTheme2();
  const [ref, { width }] = useSize();
  const rates = [...steps.map(({ trial }) => trial), ...(next ? [next] : [])].map(rateOf);
  const slot = width / Math.max(LEAST_SLOTS, rates.length);
  const x = (index: number) => (index + 0.5) * slot;
  // Wide enough that a closed bracket looks narrow, even if no trial was far from it.
  const y = scaleLinear([Math.min(...rates) * 0.85, Math.max(...rates) * 1.12], [HEIGHT - MARGIN, MARGIN]);

  // A missing end leaves the band open to the edge. So does the generator's or a quota's, which the limit may be above.
  const spans = steps.map(({ low, high }, index) => ({
    left: x(index),
    right: index === steps.length - 1 ? width : x(index + 1),
    low: low && y(rateOf(low)),
    high: high?.verdict === 'congested' ? y(rateOf(high)) : null,
  }));
  const band = spans.map(({ left, right, low, high }) => `M${left},${high ?? 0}H${right}V${low ?? HEIGHT}H${left}Z`);
  const lineOf = (end: 'low' | 'high') =>
    spans
      .map((span, index) =>
        span[end] ? `${spans[index - 1]?.[end] ? 'L' : 'M'}${span.left},${span[end]}H${span.right}` : '',
      )
      .join('');

  return (
    <div ref={ref} style={{ height: HEIGHT, position: 'relative', background: colors.background.secondary }}>
      <svg width={width} height={HEIGHT} role="img" aria-label={label} style={{ position: 'absolute' }}>
        <path data-testid="band" d={band.join('')} fill={palette.search} opacity={0.22} />
        <path d={lineOf('high')} fill="none" stroke={palette.boundary} strokeWidth={1.25} />
        <path d={lineOf('low')} fill="none" stroke={palette.safe} strokeWidth={1.25} />
        {steps.map(({ trial }, index) => (
          <g key={index} data-testid={`step-${trial.verdict}`} transform={`translate(${x(index)},${y(rateOf(trial))})`}>
            <title>{`${formatRate(trial.target, trial.evidence.offered)}: ${trial.verdict}`}</title>
            <circle r={6.5} fill={colors.background.secondary} />
            <g transform="scale(1.15)">
              <Shape kind={trial.verdict} />
            </g>
          </g>
        ))}
        {next && (
          <g data-testid="step-next" transform={`translate(${x(steps.length)},${y(rateOf(next))})`}>
            <Shape kind="last-known" />
          </g>
        )}
      </svg>
    </div>
  );
}
