import type { Point } from '../../core/capacity/limit';
import { PER_BROKER, scaledRate } from '../../core/capacity/scale';
import type { RunWithTrials } from '../../core/testing/run';
import { formatBytes, formatBytesPerSecond, formatCount } from '../../core/base/units';
import { type MarkKind, Shape } from '../parts/shape';
import { spotOf, type Spot } from './axes';
import type { Plane } from './plane';

export interface Mark {
  kind: MarkKind;
  spot: Spot;
  /** Shown on hover. */
  title: string;
}

export function describeSpot(spot: Spot, scale = PER_BROKER): string {
  const [rate, size] = [scaledRate(spot, scale), formatBytes(spot.bytesPerMessage)];
  return scale.unit === 'bytes'
    ? `${formatBytesPerSecond(rate)} in messages of ${size}`
    : `${formatCount(rate)} msg/s of ${size}`;
}

function markAt(spot: Spot | null, kind: MarkKind, what: string, causes: string[] = []): Mark[] {
  const why = causes.length > 0 ? ` (${causes.join(', ')})` : '';
  return spot ? [{ kind, spot, title: `${what} ${describeSpot(spot)} per broker${why}` }] : [];
}

export function marksOfLimit(points: Point[]): Mark[] {
  return points.flatMap((point) =>
    markAt(spotOf(point), point.bound, point.bound === 'measured' ? 'Measured:' : 'At least', point.causes),
  );
}

/** A trial lies at the rate that it offered. Those that look for a ceiling have another workload, and are left out. */
export function marksOfSearch({ trials, points }: RunWithTrials): Mark[] {
  return [
    ...trials
      .filter(({ target }) => target === 'point')
      .flatMap(({ evidence, verdict, causes }) =>
        markAt(spotOf(evidence.offered), verdict, `Trial, ${verdict}:`, causes),
      ),
    ...points.flatMap((point) =>
      markAt(spotOf(point), `settled-${point.bound}`, point.bound === 'measured' ? 'Settled:' : 'Settled: at least'),
    ),
  ];
}

export function Marks({ marks, plane }: { marks: Mark[]; plane: Plane }) {
  return marks.map(({ kind, spot, title }, index) => {
    const { x, y } = plane.place(spot);
    // A linear axis may end under the far end of the boundary.
    return (
      y >= plane.top && (
        <g key={index} data-testid={`mark-${kind}`} transform={`translate(${x},${y})`}>
          <title>{title}</title>
          <circle r={8} fill="transparent" />
          <Shape kind={kind} />
        </g>
      )
    );
  });
}
