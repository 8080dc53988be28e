import { boundaryAt, countedBytesOf } from '../../core/capacity/boundary';
import type { Limit } from '../../core/capacity/limit';
import { awaitsAcceptance } from '../../core/capacity/utilization';
import type { Range, Spot } from './axes';

const SAMPLES_PER_DECADE = 24;

/** The boundary between two neighboring points, or from the outermost point to the edge of the chart. */
export interface Stretch {
  spots: Spot[];
  soft: boolean;
  untested: boolean;
}

export const scaledBy = (spots: Spot[], ratio: number) =>
  spots.map((spot) => ({ ...spot, messagesPerSecond: spot.messagesPerSecond * ratio }));

/** A stretch is straight in the (messages/s, bytes/s) plane, so over a log axis of sizes it is a curve and has to be sampled. */
export function stretchesOf(limit: Limit, [smallest, largest]: Range): Stretch[] {
  const corners = limit.points.map(countedBytesOf);
  const ends = [...new Set([smallest, ...corners, largest])].sort((a, b) => a - b);
  return ends.slice(1).map((to, index) => {
    const from = ends[index]!;
    const steps = Math.ceil(Math.log10(to / from) * SAMPLES_PER_DECADE) || 1;
    const spots = Array.from({ length: steps + 1 }, (_, step) => {
      const bytesPerMessage = from * (to / from) ** (step / steps);
      return { bytesPerMessage, messagesPerSecond: boundaryAt(limit.points, bytesPerMessage).messagesPerSecond };
    });
    const { soft } = boundaryAt(limit.points, Math.sqrt(from * to));
    return { spots, soft: soft.length > 0 || awaitsAcceptance(limit), untested: soft.includes('untested-size') };
  });
}
