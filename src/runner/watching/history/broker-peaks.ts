import { groupBy } from '../../../core/base/statistics';
import { DAY_MS, MINUTE_MS } from '../../../core/base/units';
import type { History, HistoryOptions } from '../../../core/capacity/history/cluster-history';
import { TRAFFIC_MEASURES } from '../../../core/capacity/history/totals';
import { failureOf } from '../../../core/cluster/history/shortfall';
import { lastingMsOf, minuteReadingsIn } from '../../../core/planning/peaks/lasting';
import {
  burstsIn,
  capacitiesToday,
  highsByDay,
  peaksOfDay,
  type Reading,
  readingsOf,
  withBurst,
} from '../../../core/planning/peaks/past';
import { type DailyPeak, dayOf, PEAK_DAYS } from '../../../core/planning/peaks/peak';
import type { ClusterConfig } from '../../config/schema';
import type { Pace } from './broker-series-read';
import { inWindows } from './windows';

export interface BrokerPeaks {
  /** Several for each day, because which was its busiest depends on the limit. */
  peaks: DailyPeak[];
  /** This day and those before it could not be read. -Infinity if all could. */
  unreadUpTo: number;
  /** Why, or else why there are no peaks at all. */
  why: string | null;
}

/** The daily peaks of the last months, from the brokers' own series. */
export async function peaksFromBrokers(
  history: History,
  { watch, thresholds }: ClusterConfig,
  pace: Pace,
  onProgress: HistoryOptions['onProgress'],
): Promise<BrokerPeaks> {
  const held = minuteReadingsIn(lastingMsOf(watch));
  const marginMs = held * MINUTE_MS;
  let readsMinutes = true;
  async function withBursts(ofDay: Reading[], stepMs: number): Promise<Reading[]> {
    let readings = ofDay;
    for (const burst of burstsIn(ofDay, stepMs, (held - 1) * MINUTE_MS)) {
      if (readsMinutes) {
        const span = { fromMs: burst.fromMs - marginMs, toMs: burst.toMs + marginMs };
        const minutes = await history.read(span, { stepMs: MINUTE_MS, measures: TRAFFIC_MEASURES });
        readsMinutes = minutes.unread.length === 0;
        readings = withBurst(readings, burst, await pace(readingsOf(minutes)), held);
      }
    }
    return readings;
  }

  const found: BrokerPeaks = { peaks: [], unreadUpTo: -Infinity, why: null };
  const span = { fromMs: (dayOf(Date.now()) - PEAK_DAYS) * DAY_MS, toMs: Date.now() };
  let capacitiesOf: ReturnType<typeof capacitiesToday> | undefined;
  let whyNone: string | undefined;
  for await (const window of inWindows(history, span, { onProgress })) {
    whyNone ??= window.problems[0]?.message;
    found.why ??= failureOf(window);
    found.unreadUpTo = Math.max(found.unreadUpTo, ...window.unread.map(({ toMs }) => dayOf(toMs - 1)));
    if (window.brokers.length > 0) {
      const readings = await pace(readingsOf(window));
      const highs = await pace(highsByDay(window, readings, thresholds, (capacitiesOf ??= capacitiesToday(window))));
      for (const [day, ofDay] of groupBy(readings, (reading) => reading.day)) {
        found.peaks.push(...peaksOfDay(await withBursts(ofDay, window.stepMs), highs.get(day)));
      }
    }
  }
  return { ...found, why: found.why ?? (found.peaks.length === 0 ? (whyNone ?? null) : null) };
}
