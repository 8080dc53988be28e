/** A chart's points from the brokers' history, by today's limit. */
import type { Steps } from '../../base/steps';
import { MINUTE_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import { type ClusterHistory, PRESENCE, startOfStep } from '../../capacity/history/cluster-history';
import { highestRatiosIn, totalsOf, TRAFFIC_MEASURES } from '../../capacity/history/totals';
import type { Limit } from '../../capacity/limit';
import { type LoadMeasure, loadOf } from '../../capacity/load';
import type { CapacitySources } from '../../capacity/resources';
import { ratiosOf, utilizationIn, utilizationOfLoad } from '../../capacity/utilization';
import { CATCH_UP_MS } from '../../cluster/evidence/outages';
import { groupBy } from '../../base/statistics';
import { busiestIn, gapAt, type HistoryPoint, keepPeaks, LIMIT_PARTS, namesOrNone } from './points';

export interface ChartSetting {
  limit: Limit | null;
  /** Only one that stands in for a missing limit. */
  estimate?: CapacitySources['estimate'];
  thresholds: Thresholds;
  /** The time over which the share of shrunk sets is taken. */
  windowMs: number;
  /** From then on, some brokers may not have been scraped yet. */
  unsettledSinceMs: number;
}

/** A controlled shutdown leaves the in-sync sets while its exporter still answers. */
const BEFORE_OUTAGE_MS = MINUTE_MS;

/** By step: 1 where replicas were behind and no outage explains it, 0 where not, and NaN where that is unknown. */
function unexcusedShrinks(history: ClusterHistory): Float64Array {
  const { brokers, stepMs } = history;
  const { sums, known } = totalsOf(history, 'underReplicatedPartitions');
  const isOut = (step: number) =>
    brokers.some(({ presence }) => presence[step] === PRESENCE.down || presence[step] === PRESENCE.started);
  const ahead = Array.from({ length: Math.ceil(BEFORE_OUTAGE_MS / stepMs) + 1 }, (_, index) => index);
  let [gainedAt, lowest] = [-Infinity, Infinity];
  return sums.map((behind, step) => {
    if (ahead.some((steps) => isOut(step + steps))) {
      [gainedAt, lowest] = [step, Infinity];
    } else if (behind === 0 && known[step]) {
      gainedAt = -Infinity;
    } else if (behind < lowest && (step - gainedAt - 1) * stepMs <= CATCH_UP_MS) {
      [gainedAt, lowest] = [step, behind];
    }
    return known[step] ? Number(behind > 0 && (step - gainedAt) * stepMs > CATCH_UP_MS) : NaN;
  });
}

/** One point for each `pointMs` that has any step, with the worst of them. */
export function* pointsOfBrokers(
  history: ClusterHistory,
  pointMs: number,
  setting: ChartSetting,
): Steps<HistoryPoint[]> {
  const { brokers, stepMs } = history;
  const totals = new Map<LoadMeasure, ReturnType<typeof totalsOf>>();
  for (const measure of TRAFFIC_MEASURES) {
    totals.set(measure, totalsOf(history, measure));
    yield;
  }
  const shrinks = unexcusedShrinks(history);
  const loadTests = history.loadTests.filter(({ toMs }) => toMs > history.fromMs);
  const windowSteps = Math.max(1, Math.round(setting.windowMs / stepMs));

  const reporting = totals.get('bytesIn')!.known;
  const lastSettled = Math.floor((setting.unsettledSinceMs - history.fromMs) / stepMs) - 1;

  function pointAt(step: number): HistoryPoint {
    const brokerCount = reporting[step]!;
    // The mean of those that happened to be scraped first would make a peak of one busy broker.
    const isWhole = step <= lastSettled || brokerCount >= (reporting[Math.max(0, lastSettled)] ?? 0);
    // As in the present, it is the mean of the brokers that report, and unknown if one of those lacks the measure.
    const mean = loadOf((measure) => {
      const total = totals.get(measure);
      return isWhole && total?.known[step] === brokerCount ? total.sums[step]! / brokerCount : null;
    });
    const { messagesIn, bytesIn } = mean;
    const busiest = brokers.reduce(
      (most, { columns }) =>
        (columns.handlerBusyRatio?.[step] ?? NaN) > most ? columns.handlerBusyRatio![step]! : most,
      -1,
    );
    const atMs = startOfStep(history, step);
    const namesOf = (presence: number) =>
      namesOrNone(brokers.flatMap((each) => (each.presence[step] === presence ? each.name : [])));
    const window = shrinks.subarray(Math.max(0, step + 1 - windowSteps), step + 1).filter((shrunk) => shrunk >= 0);
    return {
      ...gapAt(atMs),
      down: namesOf(PRESENCE.down),
      started: namesOf(PRESENCE.started),
      isLoaded: loadTests.some(({ fromMs, toMs }) => fromMs < atMs + stepMs && toMs > atMs) || undefined,
      ...(messagesIn !== undefined &&
        bytesIn !== undefined && { messagesPerSecond: messagesIn, bytesPerSecond: bytesIn, brokerCount }),
      utilization: utilizationIn(ratiosOf(mean, { limit: setting.limit }))?.binding.value ?? null,
      handlerIdleRatio: busiest < 0 ? null : 1 - busiest,
      isrShrunkShare: shrinks[step]! >= 0 ? window.reduce((total, shrunk) => total + shrunk, 0) / window.length : null,
    };
  }

  const points: HistoryPoint[] = [];
  const all = Array.from({ length: history.steps }, (_, step) => step);
  for (const [index, steps] of groupBy(all, (step) => Math.floor(startOfStep(history, step) / pointMs))) {
    const capacitiesThen = ({ capacities }: (typeof brokers)[number]) =>
      capacities.findLast(({ step }) => step <= steps.at(-1)!)?.capacities;
    const start = gapAt(index * pointMs);
    const ofEach = brokers.map((broker): HistoryPoint => {
      const own = { ...start, resources: highestRatiosIn([broker], steps, setting, capacitiesThen) };
      return { ...own, busiestBroker: busiestIn(own) === null ? null : broker.name };
    });
    points.push([...ofEach, ...steps.map(pointAt)].reduce(keepPeaks, start));
    yield;
  }
  return points;
}

/**
 * A recorded point was judged by the limit of its time. Its traffic tells how today's boundary differs from that one,
 * and `ofTraffic` is the utilization that this traffic had then. What it used of a ceiling cannot be worked out again,
 * so that stays as it was while today's limit has that ceiling.
 */
export function underLimit(point: HistoryPoint, limit: Limit, ofTraffic = point.utilization): HistoryPoint {
  const { messagesPerSecond, bytesPerSecond, utilization } = point;
  const load = { messagesIn: messagesPerSecond ?? undefined, bytesIn: bytesPerSecond ?? undefined };
  const today = utilizationOfLoad(load, { limit });
  if (today === undefined) {
    return point;
  }
  const { boundary, 'pending-limit': pending, ...others } = point.resources;
  const parts: string[] = ratiosOf(
    loadOf(() => 1),
    { limit },
  ).map(({ kind }) => kind);
  const resources = Object.fromEntries(
    Object.entries(others).filter(([name]) => parts.includes(name) || !LIMIT_PARTS.some((part) => part === name)),
  );
  const hasBindingCeiling = (ratios: typeof others) =>
    LIMIT_PARTS.some((name) => (ratios[name] ?? 0) > (boundary ?? Infinity));
  const [bound, binds] = [hasBindingCeiling(others), hasBindingCeiling(resources)];
  const factor = ofTraffic && !bound ? today / ofTraffic : 1;
  const scale = (ratio: number | null) => (ratio === null || bound !== binds ? null : ratio * factor);
  return {
    ...point,
    utilization: Math.max(today, scale(utilization) ?? 0),
    busiestUtilization: scale(point.busiestUtilization),
    resources: boundary === undefined ? resources : { ...resources, boundary: boundary * factor },
  };
}

/**
 * No record holds a utilization from before the cluster's first limit, or one that rests on an estimate. So it is worked
 * out from the traffic, as the safe region's trail is.
 */
export function withUtilization(point: HistoryPoint, sources: Pick<ChartSetting, 'limit' | 'estimate'>): HistoryPoint {
  const load = { messagesIn: point.messagesPerSecond ?? undefined, bytesIn: point.bytesPerSecond ?? undefined };
  return { ...point, utilization: point.utilization ?? utilizationOfLoad(load, sources) ?? null };
}
