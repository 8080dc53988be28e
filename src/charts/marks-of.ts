import type { Point } from '../core/limit/limit';
import type { RunWithTrials } from '../core/run';
import { formatBytes, formatCount } from '../core/units';
import { spotOf, type Spot } from './axes';
import type { Mark, MarkKind } from './marks';

export function describeSpot({ messagesPerSecond, bytesPerMessage }: Spot): string {
  return `${formatCount(messagesPerSecond)} msg/s of ${formatBytes(bytesPerMessage)}`;
}

function markAt(spot: Spot | null, kind: MarkKind, what: string, causes: string[] = []): Mark[] {
  const why = causes.length > 0 ? ` (${causes.join(', ')})` : '';
  return spot ? [{ kind, spot, title: `${what} ${describeSpot(spot)}${why}` }] : [];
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
