import { scaleLinear } from 'd3-scale';
import { usePalette } from '../charts/palette';
import { Shape } from '../charts/parts/shape';
import { type KeyEntry, lineSymbol } from '../charts/region/region-legend';
import type { ReplayOutcome } from '../core/replay/outcome';
import { formatBytesPerSecond } from '../core/units';
import { Key } from './parts';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 280, 80, 736, 12, 236];
const DASHES = '5 3';

/** What each step offered a broker, and what that delivered. There must be a step. */
export function ReplayChart({ replay: { steps, stepSeconds } }: { replay: ReplayOutcome }) {
  const palette = usePalette();
  const x = scaleLinear([0, steps.at(-1)!.atSeconds + stepSeconds], [LEFT, RIGHT]);
  const highest = Math.max(
    1,
    ...steps.map((step) => Math.max(step.offeredBytesPerSecond, step.deliveredBytesPerSecond ?? 0)),
  );
  const y = scaleLinear([0, highest], [BOTTOM, TOP]).nice(4);
  const offered = steps.map(
    (step, index) =>
      `${index === 0 ? `M${x(step.atSeconds)},` : 'V'}${y(step.offeredBytesPerSecond)}H${x(step.atSeconds + stepSeconds)}`,
  );
  const verdicts = [...new Set(steps.map(({ verdict }) => verdict))];
  return (
    <figure>
      <figcaption>Bytes per broker</figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label="Offered and delivered bytes over time"
        fontSize={12}
        fill={palette.muted}
      >
        {y.ticks(4).map((rate) => (
          <g key={rate} transform={`translate(0,${y(rate)})`}>
            <line x1={LEFT} x2={RIGHT} stroke="var(--rule)" />
            <text x={LEFT - 8} dy="0.35em" textAnchor="end">
              {formatBytesPerSecond(rate)}
            </text>
          </g>
        ))}
        {steps
          .filter((_, index) => index % Math.ceil(steps.length / 7) === 0)
          .map(({ atSeconds, time }) => (
            <text key={atSeconds} x={x(atSeconds)} y={BOTTOM + 18} textAnchor="middle">
              {/\d\d:\d\d:\d\d/.exec(time)?.[0]}
            </text>
          ))}
        <text x={(LEFT + RIGHT) / 2} y={BOTTOM + 38} textAnchor="middle">
          From {steps[0]!.time}
        </text>
        <path d={offered.join('')} fill="none" stroke={palette.traffic} strokeWidth={1.5} strokeDasharray={DASHES} />
        {steps.map(({ atSeconds, deliveredBytesPerSecond: delivered, verdict, time }) =>
          delivered === null ? null : (
            <g key={atSeconds} transform={`translate(${x(atSeconds + stepSeconds / 2)},${y(delivered)})`}>
              <title>{`${time}: ${formatBytesPerSecond(delivered)}, ${verdict}`}</title>
              <Shape kind={verdict} />
            </g>
          ),
        )}
      </svg>
      <Key
        entries={[
          ['Offered', lineSymbol(palette.traffic, 1.5, DASHES)],
          ...verdicts.map((verdict): KeyEntry => [`Delivered, ${verdict}`, <Shape key={verdict} kind={verdict} />]),
        ]}
      />
    </figure>
  );
}
