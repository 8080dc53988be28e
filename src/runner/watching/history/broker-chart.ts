import { DAY_MS, MINUTE_MS } from '../../../core/base/units';
import type { ClusterHistory, History } from '../../../core/capacity/history/cluster-history';
import { USUAL_STEPS_MS } from '../../../core/cluster/history/reading-plan';
import { failureOf } from '../../../core/cluster/history/shortfall';
import { type ChartSetting, pointsOfBrokers } from '../../../core/planning/history/of-brokers';
import { type HistoryPoint, withoutHappenings } from '../../../core/planning/history/points';
import { highestSpikes, type Spike, spikesIn } from '../../../core/planning/history/spikes';
import { type Range, type Steps, stepsOf } from '../../../core/planning/history/steps';
import { inSpareTime } from '../../../system/slices';
import { inWindows } from './windows';

/** Brokers × steps. A chart that needs more at its own step is drawn from the steps that are kept on disk. */
const MOST_SAMPLES = 12_000;
/** As long as the runner keeps daily peaks. */
const LONGEST_MS = 400 * DAY_MS;

/** Each costs some queries, once. The runner's own records hold the rest. */
const MOST_SPIKES = 8;

/** Reads a few steps by the minute. */
export type MinuteReader = (span: Spike) => Promise<ClusterHistory>;

export interface BrokerChart {
  steps: Steps;
  points: HistoryPoint[];
  /** Why a part could not be read. */
  failure: string | null;
}

/** Longer steps than asked for where the brokers are many. One of over a minute is whole minutes, so that it divides. */
export function chartSteps(range: Range, intervalMs: number, brokerCount: number): Steps {
  const points = Math.max(2, Math.min(range.points, Math.floor(MOST_SAMPLES / brokerCount)));
  const fine = stepsOf({ ...range, points }, 1000, intervalMs);
  if (fine.stepMs <= MINUTE_MS) {
    return fine;
  }
  const minutes = stepsOf({ ...range, points }, MINUTE_MS, intervalMs);
  return minutes.stepMs < USUAL_STEPS_MS[0]! ? minutes : stepsOf(range, USUAL_STEPS_MS[0]!, intervalMs);
}

/**
 * A short range is read anew, by the minute or finer. A long one comes from the steps that are kept on disk, and from
 * the minutes of those that may hide a peak.
 */
export async function chartOfBrokers(
  history: History,
  asked: Steps,
  brokerCount: number,
  setting: ChartSetting,
  readMinutes: MinuteReader,
): Promise<BrokerChart> {
  const chart: BrokerChart = { steps: asked, points: [], failure: null };
  const span = { fromMs: Math.max(asked.fromMs, asked.toMs - LONGEST_MS), toMs: asked.toMs };
  const minutes = (span.toMs - span.fromMs) / MINUTE_MS;
  const isByMinute = asked.stepMs > MINUTE_MS && minutes * brokerCount <= MOST_SAMPLES;
  const stepMs = asked.stepMs >= USUAL_STEPS_MS[0]! ? undefined : isByMinute ? MINUTE_MS : asked.stepMs;
  const spikes: Spike[] = [];
  for await (const window of inWindows(history, span, stepMs ? { stepMs, isPassing: true } : {})) {
    // No point may be shorter than a step, or those between would read as gaps.
    const pointMs = Math.ceil(chart.steps.stepMs / window.stepMs) * window.stepMs;
    chart.steps = {
      fromMs: Math.floor(asked.fromMs / pointMs) * pointMs,
      toMs: Math.ceil(asked.toMs / pointMs) * pointMs,
      stepMs: pointMs,
    };
    chart.failure ??= failureOf(window);
    if (window.brokers.length > 0) {
      chart.points.push(...(await inSpareTime(pointsOfBrokers(window, pointMs, setting))));
      spikes.push(...(setting.limit ? await inSpareTime(spikesIn(window, setting.limit)) : []));
    }
  }
  for (const spike of highestSpikes(spikes, MOST_SPIKES)) {
    const minutes = await readMinutes(spike);
    if (minutes.unread.length > 0) {
      chart.failure ??= failureOf(minutes);
      break;
    }
    // A few minutes alone cannot tell an outage from an overload, so only what the brokers carried counts.
    const points = await inSpareTime(pointsOfBrokers(minutes, MINUTE_MS, setting));
    chart.points.push(...points.map((point) => ({ ...withoutHappenings(point), isrShrunkShare: null })));
  }
  return chart;
}
