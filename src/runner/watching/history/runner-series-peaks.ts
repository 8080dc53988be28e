import { groupBy } from '../../../core/base/statistics';
import type { Steps } from '../../../core/base/steps';
import { DAY_MS, MINUTE_MS } from '../../../core/base/units';
import { lastingMsOf, LastingPeaks, minuteReadingsIn } from '../../../core/planning/peaks/lasting';
import { contendersOf, type DailyPeak, dayOf, hourBitOf } from '../../../core/planning/peaks/peak';
import { type PeakFigure, peakQueries } from '../../../core/planning/peaks/queries';
import { nowMs } from '../../../system/clock';
import { inSpareTime } from '../../../system/slices';
import type { ClusterConfig } from '../../config/schema';
import type { PrometheusApi } from '../../metrics/prometheus/api';

/** Prometheus refuses a range query of over 11,000 points, and a week has 10,080 minutes. */
const DAYS_AT_ONCE = 7;

type Minutes = Map<number, Partial<Record<PeakFigure, number>>>;

async function askMinutes(api: PrometheusApi, cluster: string, fromMs: number, toMs: number) {
  const minutes: Minutes = new Map();
  let isPartial = false;
  // One after another, to spare the server. Most weeks lie before its retention, and cost one query.
  for (const [figure, query] of Object.entries(peakQueries(cluster))) {
    const answer = await api.queryRange(query, { fromMs, toMs, stepMs: MINUTE_MS });
    isPartial ||= answer.isPartial;
    for (const [seconds, text] of answer.series[0]?.values ?? []) {
      const [atMs, value] = [Math.round(seconds * 1000), Number(text)];
      const figures = minutes.get(atMs) ?? {};
      figures[figure as PeakFigure] = value >= 0 && value < Infinity ? value : undefined;
      minutes.set(atMs, figures);
    }
    if (minutes.size === 0) {
      break;
    }
  }
  return { minutes, isPartial };
}

function* peaksIn(minutes: Minutes, held: number): Steps<DailyPeak[]> {
  const lasting = new LastingPeaks();
  const lasted: DailyPeak[] = [];
  for (const [atMs, figures] of minutes) {
    const { messagesPerSecond, bytesPerSecond, bytesOutPerSecond = null, batchesPerSecond = null } = figures;
    if (messagesPerSecond !== undefined && bytesPerSecond !== undefined && figures.brokerCount) {
      const traffic = { messagesPerSecond, bytesPerSecond, bytesOutPerSecond, batchesPerSecond };
      const reading = { day: dayOf(atMs), traffic, brokerCount: figures.brokerCount, hourBits: hourBitOf(atMs) };
      const peak = lasting.add(atMs, reading, held, MINUTE_MS);
      lasted.push(...(peak ? [peak] : []));
      yield;
    }
  }
  const peaks: DailyPeak[] = [];
  for (const ofDay of groupBy(lasted, ({ day }) => day).values()) {
    peaks.push(...contendersOf(ofDay));
    yield;
  }
  return peaks;
}

/** For each of these days, oldest first, the readings that lasted and that some limit would take for its peak. */
export async function peaksFromRunnerSeries(
  api: PrometheusApi,
  { name, watch }: ClusterConfig,
  days: readonly number[],
) {
  const held = minuteReadingsIn(lastingMsOf(watch));
  // A peak at midnight needs the minutes of both sides.
  const marginMs = held * MINUTE_MS;
  const peaks: DailyPeak[] = [];
  let isPartial = false;
  for (const week of groupBy(days, (day) => Math.floor(day / DAYS_AT_ONCE)).values()) {
    const toMs = Math.min((week.at(-1)! + 1) * DAY_MS + marginMs, Math.floor(nowMs() / MINUTE_MS) * MINUTE_MS);
    const answer = await askMinutes(api, name, week[0]! * DAY_MS - marginMs, toMs);
    isPartial ||= answer.isPartial;
    peaks.push(...(await inSpareTime(peaksIn(answer.minutes, held))).filter(({ day }) => week.includes(day)));
  }
  return { peaks, isPartial };
}
