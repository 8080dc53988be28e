import { gapAt, type HistoryChart, type HistoryPoint } from '../../../core/planning/history/points';
import {
  type Figure,
  historyQueries,
  resourceHistoryQuery,
  uncheckedStepsQuery,
} from '../../../core/planning/history/queries';
import { downsample, longestGapMs, type Range, stepsOf } from '../../../core/planning/history/steps';
import { falseRowsOf, isOverAnyBroker, withoutTraffic } from '../../../core/planning/peaks/momentary';
import { clamp } from '../../../core/base/statistics';
import type { Labels } from '../../../core/metrics/selector';
import { nowMs } from '../../../system/clock';
import { inSpareTime } from '../../../system/slices';
import type { ClusterConfig } from '../../config/schema';
import type { PrometheusApi, Series } from '../../metrics/prometheus/api';

/** Prometheus refuses a range query of over 11,000 points. */
const MOST_SAMPLES = 10_000;
const LEAST_SAMPLE_MS = 15_000;

type Keep = (sample: HistoryPoint, value: number, labels: Labels) => void;

/**
 * PromQL can take a step's highest utilization, but cannot tell the traffic of that moment. So each step is asked for
 * in several parts, and the busiest part gives the traffic.
 */
export async function chartOfRunnerSeries(
  api: PrometheusApi,
  cluster: ClusterConfig,
  range: Range,
): Promise<HistoryChart> {
  const intervalMs = cluster.watch.intervalSeconds * 1000;
  const steps = stepsOf(range, 1000, intervalMs);
  const { fromMs, toMs, stepMs } = steps;
  const parts = clamp(Math.floor(stepMs / LEAST_SAMPLE_MS), 1, Math.floor(MOST_SAMPLES / range.points));
  const partMs = Math.ceil(stepMs / parts);
  const samples = new Map<number, HistoryPoint>();
  let isPartial = false;

  function* gather(series: readonly Series[], keep: Keep) {
    for (const { metric, values = [] } of series) {
      for (const [seconds, text] of values) {
        if (Number.isFinite(Number(text))) {
          // A value covers the part before its time.
          const atMs = Math.round(seconds * 1000) - partMs / 2;
          const sample = samples.get(atMs) ?? gapAt(atMs);
          keep(sample, Number(text), metric);
          samples.set(atMs, sample);
          yield;
        }
      }
    }
  }
  const ask = async (query: string, keep: Keep) => {
    const answer = await api.queryRange(query, {
      fromMs: fromMs + partMs,
      toMs: toMs + partMs - 1,
      stepMs: partMs,
    });
    isPartial ||= answer.isPartial;
    await inSpareTime(gather(answer.series, keep));
  };
  await Promise.all([
    ...Object.entries(historyQueries(cluster.name, partMs)).map(([figure, query]) =>
      ask(query, (sample, value) => (sample[figure as Figure] = value)),
    ),
    ask(resourceHistoryQuery(cluster.name, partMs), ({ resources }, ratio, { resource }) => {
      if (resource) {
        resources[resource] = ratio;
      }
    }),
  ]);
  if ([...samples.values()].some(isOverAnyBroker)) {
    const unchecked: HistoryPoint[] = [];
    await ask(uncheckedStepsQuery(cluster.name, partMs), (sample) => unchecked.push(sample));
    const falseRows = falseRowsOf({ minutes: [], turns: unchecked, loadTests: [] });
    falseRows.forEach((row) => samples.set(row.atMs, withoutTraffic(row)));
  }
  const points = await inSpareTime(downsample(samples.values(), steps, nowMs() - longestGapMs(intervalMs)));
  return { source: 'prometheus', note: null, stepMs, points, isPartial };
}
