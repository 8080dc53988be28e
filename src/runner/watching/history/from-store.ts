import type { Steps } from '../../../core/base/steps';
import type { HistoryChart, HistoryPoint } from '../../../core/planning/history/points';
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

/** One point for each step. The store is asked for anew at each pause, since it may be replaced in between. */
export function recordsIn(store: () => Store, name: string, steps: Grid, dueSinceMs = Infinity): Steps<HistoryPoint[]> {
  const { slotMs } = steps.stepMs % COARSE.slotMs === 0 ? COARSE : FINE;
  function* rows() {
    for (let fromMs: number | undefined = steps.fromMs; fromMs !== undefined;) {
      const some: HistoryPoint[] = store().history.read(name, slotMs, { ...steps, fromMs }, ROWS_A_STEP);
      yield* some;
      fromMs = some.length === ROWS_A_STEP ? some.at(-1)!.atMs + 1 : undefined;
    }
  }
  return downsample(rows(), steps, dueSinceMs);
}

export function* historyFromStore(
  store: () => Store,
  { name, watch }: ClusterConfig,
  range: Range,
): Steps<HistoryChart> {
  const intervalMs = watch.intervalSeconds * 1000;
  const fine = stepsOf(range, FINE.slotMs, intervalMs);
  const { slotMs } = fine.stepMs < COARSE.slotMs && fine.fromMs >= nowMs() - FINE.keptMs ? FINE : COARSE;
  const steps = stepsOf(range, slotMs, intervalMs);
  const points = yield* recordsIn(store, name, steps, nowMs() - longestGapMs(intervalMs));
  return { source: 'runner', note: null, stepMs: steps.stepMs, points };
}
