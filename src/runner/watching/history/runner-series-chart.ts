import type { Limit } from '../../../core/capacity/limit';
import { underLimit } from '../../../core/planning/history/of-brokers';
import { gapAt, type HistoryPoint } from '../../../core/planning/history/points';
import {
  type Figure,
  happeningQueries,
  historyQueries,
  resourceHistoryQuery,
  uncheckedStepsQuery,
  utilizationOfTrafficQuery,
} from '../../../core/planning/history/queries';
import type { Steps } from '../../../core/planning/history/steps';
import { falseRowsOf, isOverAnyBroker, withoutTraffic } from '../../../core/planning/peaks/momentary';
import { clamp } from '../../../core/base/statistics';
import type { Labels } from '../../../core/metrics/selector';
import { inSpareTime } from '../../../system/slices';
import type { ClusterConfig } from '../../config/schema';
import type { PrometheusApi, Series } from '../../metrics/prometheus/api';

/** Prometheus refuses a range query of over 11,000 points. */
const MOST_SAMPLES = 10_000;
const LEAST_SAMPLE_MS = 15_000;

type Keep = (sample: HistoryPoint, value: number, labels: Labels) => void;

/**
 * PromQL can take a step's highest utilization, but cannot tell the traffic of that moment. So each step is asked for
 * in several parts, and the busiest part gives the traffic. With a `limit`, the ratios are of that one.
 */
export async function samplesOfRunnerSeries(
  api: PrometheusApi,
  cluster: ClusterConfig,
  { fromMs, toMs, stepMs }: Steps,
  limit: Limit | null,
): Promise<{ samples: HistoryPoint[]; isPartial: boolean }> {
  const mostParts = Math.max(1, Math.floor((MOST_SAMPLES * stepMs) / (toMs - fromMs)));
  const parts = clamp(Math.floor(stepMs / LEAST_SAMPLE_MS), 1, mostParts);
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
  const ofTraffic = new Map<number, number>();
  const happenings = happeningQueries(cluster.name, partMs);
  await Promise.all([
    ask(happenings.down, (sample, _, { broker }) => broker && (sample.down = [...(sample.down ?? []), broker])),
    ask(happenings.isLoaded, (sample) => (sample.isLoaded = true)),
    limit && ask(utilizationOfTrafficQuery(cluster.name, partMs), ({ atMs }, value) => ofTraffic.set(atMs, value)),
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
  const all = [...samples.values()];
  return {
    samples: limit ? all.map((sample) => underLimit(sample, limit, ofTraffic.get(sample.atMs))) : all,
    isPartial,
  };
}
