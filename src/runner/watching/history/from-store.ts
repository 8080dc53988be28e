import type { Steps } from '../../../core/base/steps';
import type { HistoryPoint } from '../../../core/planning/history/points';
import {
  downsample,
  longestGapMs,
  type Range,
  type Steps as Grid,
  stepsOf,
} from '../../../core/planning/history/steps';
import { nowMs } from '../../../system/clock';
import type { ClusterConfig } from '../../config/schema';
import { COARSE, FINE } from '../../store/history';
import type { Store } from '../../store/store';

/** A week has ten thousand rows, and this many take about a millisecond. */
const ROWS_A_STEP = 250;

/**
 * One point for each step. The store is asked for anew at each pause, since it may be replaced in between. Of all but
 * the last hours it has only each minute's peaks, which count in every shorter step that the minute overlaps.
 */
export function recordsIn(store: () => Store, name: string, steps: Grid, dueSinceMs = Infinity): Steps<HistoryPoint[]> {
  const { stepMs } = steps;
  const minuteOf = (atMs: number) => Math.floor(atMs / COARSE.slotMs) * COARSE.slotMs;
  const fineSinceMs = stepMs % COARSE.slotMs === 0 ? Infinity : minuteOf(nowMs() - FINE.keptMs) + COARSE.slotMs;
  function* rows(slotMs: number, firstMs: number, toMs: number) {
    for (let fromMs: number | undefined = firstMs; fromMs !== undefined && fromMs < toMs;) {
      const some: HistoryPoint[] = store().history.read(name, slotMs, { stepMs, fromMs, toMs }, ROWS_A_STEP);
      yield* some;
      fromMs = some.length === ROWS_A_STEP ? some.at(-1)!.atMs + 1 : undefined;
    }
  }
  function* all() {
    for (const row of rows(COARSE.slotMs, minuteOf(steps.fromMs), Math.min(steps.toMs, fineSinceMs))) {
      const endMs = row.atMs + (stepMs < COARSE.slotMs ? COARSE.slotMs : 1);
      for (let atMs = row.atMs; atMs < endMs; atMs = (Math.floor(atMs / stepMs) + 1) * stepMs) {
        yield { ...row, atMs };
      }
    }
    yield* rows(FINE.slotMs, Math.max(steps.fromMs, fineSinceMs), steps.toMs);
  }
  return downsample(all(), steps, dueSinceMs);
}

export function* historyFromStore(
  store: () => Store,
  { name, watch }: ClusterConfig,
  range: Range,
): Steps<{ steps: Grid; points: HistoryPoint[] }> {
  const intervalMs = watch.intervalSeconds * 1000;
  const fine = stepsOf(range, FINE.slotMs, intervalMs);
  const { slotMs } = fine.stepMs < COARSE.slotMs && fine.fromMs >= nowMs() - FINE.keptMs ? FINE : COARSE;
  const steps = stepsOf(range, slotMs, intervalMs);
  const points = yield* recordsIn(store, name, steps, nowMs() - longestGapMs(intervalMs));
  return { steps, points };
}
