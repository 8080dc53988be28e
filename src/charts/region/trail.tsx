import type { TrafficSample } from '../../core/cluster/status';
import { spotOf, type Spot } from './axes';
import type { Plane } from './plane';

/** Null is a gap. `brokerCount` is how many brokers the sample is the mean of, where that is known. */
export type TrailSample = (TrafficSample & { brokerCount?: number }) | null;

/** The trail fades with age in this many steps, each one path, so that a long trail costs no more elements. */
const SHADES = 8;
/** A pause of this many usual intervals between samples is a gap in the data. */
const GAP_INTERVALS = 5;

export function placeOf(sample: TrailSample | undefined): Spot | null {
  const spot = sample ? spotOf(sample) : null;
  return spot && { ...spot, brokerCount: sample?.brokerCount };
}

/** Joins the samples, except across a gap or a spell without traffic, where the way that it took is not known. */
export function Trail({ samples, plane, color }: { samples: TrailSample[]; plane: Plane; color: string }) {
  const steps = samples.slice(1).flatMap((to, index) => {
    const from = samples[index];
    return from && to ? { from: placeOf(from), to: placeOf(to), intervalMs: to.atMs - from.atMs } : [];
  });
  const usualMs = steps.map((step) => step.intervalMs).sort((a, b) => a - b)[Math.floor((steps.length - 1) / 2)] ?? 0;
  const shades = Array.from({ length: SHADES }, () => '');
  steps.toReversed().forEach(({ from, to, intervalMs }, age) => {
    if (from && to && intervalMs <= usualMs * GAP_INTERVALS) {
      shades[Math.floor((age / steps.length) * SHADES)] += plane.path([from, to]);
    }
  });
  return (
    <g data-testid="trail" fill="none" stroke={color} strokeWidth={1.75} strokeLinecap="round">
      {shades.map((d, shade) => d && <path key={shade} d={d} opacity={0.85 * 0.82 ** shade} />)}
    </g>
  );
}
