/** How a span is cut into pieces, and those into queries, so that the work stays bounded however large the cluster is. */
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import type { Span } from '../../metrics/isr-share';
import { type Grid, startOfStep } from '../../metrics/past/step-readings';

/** Each divides an hour. */
export const USUAL_STEPS_MS = [5, 10, 15, 30, 60].map((minutes) => minutes * MINUTE_MS);
/** How long Prometheus takes a sample for the present one. */
export const LOOKBACK_MS = 5 * MINUTE_MS;
/** Brokers × steps. A day of history, and also one answer of Prometheus, has about this many at most. */
const MOST_SAMPLES = 10_000;
/** So that progress shows, and a failure loses little. */
const MOST_STEPS_AT_ONCE = 2400;

/** The checks need samples on both sides of a piece, and enough of them to tell a rate from a count. */
const [STEPS_BEFORE, STEPS_AFTER, LEAST_STEPS] = [4, 3, 24];
/** A day that is not over is kept in parts, so that little of it is read twice. */
const PART_MS = 3 * HOUR_MS;

export function usualStepMs(brokerCount: number): number {
  return USUAL_STEPS_MS.find((stepMs) => (brokerCount * DAY_MS) / stepMs <= MOST_SAMPLES) ?? HOUR_MS;
}

export const endOfGrid = (grid: Grid) => startOfStep(grid, grid.steps);

/** Whole steps that cover the span, as far as they have ended by `latestMs`. */
export function gridOver({ fromMs, toMs }: Span, stepMs: number, latestMs: number): Grid {
  const first = Math.floor(fromMs / stepMs);
  const end = Math.min(Math.ceil(toMs / stepMs), Math.floor(latestMs / stepMs));
  return { fromMs: first * stepMs, stepMs, steps: Math.max(0, end - first) };
}

/** Pieces that cover a grid of a usual step, and are the same for whoever asks. Only the newest grows. */
export function piecesOver(grid: Grid, latestMs: number): Grid[] {
  const { stepMs } = grid;
  const settledMs = latestMs - STEPS_AFTER * stepMs;
  const pieces: Grid[] = [];
  for (let fromMs = Math.floor(grid.fromMs / DAY_MS) * DAY_MS; fromMs < endOfGrid(grid);) {
    const lengths = fromMs % DAY_MS === 0 ? [DAY_MS, PART_MS] : [PART_MS];
    const lengthMs = lengths.find((ms) => fromMs + ms <= settledMs) ?? latestMs - fromMs;
    pieces.push(gridOver({ fromMs, toMs: fromMs + lengthMs }, stepMs, latestMs));
    fromMs += lengthMs;
  }
  return pieces.filter((piece) => endOfGrid(piece) > grid.fromMs);
}

/**
 * The moments at which samples are needed to check the steps from the first piece to the last. Samples that lie further
 * apart than a query looks back could all fall between two steps, so they are looked for more often.
 */
export function momentsFor(first: Grid, last: Grid, latestMs: number, intervalMs = 0): Grid {
  const stepMs = intervalMs > LOOKBACK_MS ? LOOKBACK_MS : first.stepMs;
  const spacingMs = Math.ceil(Math.max(first.stepMs, intervalMs) / stepMs) * stepMs;
  const toMs = Math.min(endOfGrid(last) + STEPS_AFTER * spacingMs, Math.floor(latestMs / stepMs) * stepMs);
  const fromMs = Math.min(first.fromMs - STEPS_BEFORE * spacingMs, endOfGrid(first) - LEAST_STEPS * spacingMs);
  return { fromMs, stepMs, steps: (toMs - fromMs) / stepMs + 1 };
}

/** Pieces in a row are fetched together while the answer stays small. */
export function batchesOf(pieces: readonly Grid[], brokersIn: (piece: Grid) => number): Grid[][] {
  const batches: Grid[][] = [];
  let [steps, samples] = [0, 0];
  for (const piece of pieces) {
    const last = batches.at(-1);
    [steps, samples] = [steps + piece.steps, samples + piece.steps * brokersIn(piece)];
    if (last && endOfGrid(last.at(-1)!) === piece.fromMs && samples <= MOST_SAMPLES && steps <= MOST_STEPS_AT_ONCE) {
      last.push(piece);
    } else {
      batches.push([piece]);
      [steps, samples] = [piece.steps, piece.steps * brokersIn(piece)];
    }
  }
  return batches;
}
