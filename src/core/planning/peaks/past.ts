/** Daily peaks from the brokers' history. A step's mean has lasted, since a step is five minutes at least. */
import { groupBy, maxBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { MINUTE_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import { type Capacities, smallestCapacities } from '../../capacity/hardware';
import { type BrokerHistory, type ClusterHistory, PRESENCE, startOfStep } from '../../capacity/history/cluster-history';
import { highestRatiosIn, totalsOf, TRAFFIC_MEASURES, wholeSumAt } from '../../capacity/history/totals';
import type { Traffic } from '../../capacity/limit';
import { type Load, type LoadMeasure, loadOf, MEASURES } from '../../capacity/load';
import { trafficOfLoad } from '../../capacity/utilization';
import type { Span } from '../../metrics/isr-share';
import { LastingPeaks } from './lasting';
import { contendersOf, type DailyPeak, dayOf, hourBitOf } from './peak';

/** A test's load stays in a moving average for two minutes. */
const AFTER_TEST_MS = 2 * MINUTE_MS;
/** A step this much over the steps beside it holds a burst, and not a slope or noise. */
const BURST_SHARE = 0.15;
/** Each costs some queries. */
const BURSTS_A_DAY = 2;

/** The whole cluster's traffic in one step. */
export interface Reading extends DailyPeak {
  atMs: number;
  step: number;
}

/** Of the steps in which all of the traffic is known, and no load test ran. */
export function* readingsOf(history: ClusterHistory): Steps<Reading[]> {
  const totals = new Map<LoadMeasure, ReturnType<typeof totalsOf>>();
  for (const measure of TRAFFIC_MEASURES) {
    totals.set(measure, totalsOf(history, measure));
    yield;
  }
  const loadTests = history.loadTests.filter(({ toMs }) => toMs + AFTER_TEST_MS > history.fromMs);
  const readings: Reading[] = [];
  for (let step = 0; step < history.steps; step++) {
    const atMs = startOfStep(history, step);
    const traffic = trafficOfLoad(
      loadOf((measure) => (totals.has(measure) ? wholeSumAt(totals.get(measure)!, step) : null)),
    );
    if (
      traffic &&
      !loadTests.some(({ fromMs, toMs }) => atMs + history.stepMs > fromMs && atMs < toMs + AFTER_TEST_MS)
    ) {
      const brokerCount = history.brokers.reduce(
        (count, { presence }) => count + Number(presence[step] !== PRESENCE.absent),
        0,
      );
      readings.push({ atMs, step, day: dayOf(atMs), hourBits: hourBitOf(atMs), traffic, brokerCount });
    }
    if (step % 100 === 0) {
      yield;
    }
  }
  return readings;
}

const RATES = [
  'bytesPerSecond',
  'messagesPerSecond',
  'bytesOutPerSecond',
  'batchesPerSecond',
] as const satisfies ReadonlyArray<keyof Traffic>;

/**
 * The times of one day that must be read by the minute. A mean hides how high a burst in it was, and also whether it
 * lasted. Only those count that could be the day's peak: what lies over the steps around, packed into `lastingMs`.
 */
export function burstsIn(readings: readonly Reading[], stepMs: number, lastingMs: number): Span[] {
  const bursts = RATES.flatMap((rate) => {
    const values = readings.map(({ traffic }) => traffic[rate] ?? NaN);
    const highest = Math.max(...values.filter((value) => value >= 0));
    return readings.flatMap(({ atMs }, at) => {
      // A burst can lie across two steps, so the next but one on each side is the level around it.
      const around = Math.max(values[at - 2] ?? 0, values[at + 2] ?? 0);
      const excess = values[at]! - around;
      const mayReach = (around + (2 * excess * stepMs) / lastingMs) / highest;
      const isBurst = around > 0 && excess > BURST_SHARE * around && mayReach > 1;
      return isBurst ? [{ fromMs: atMs - stepMs, toMs: atMs + 2 * stepMs, mayReach }] : [];
    });
  });
  const chosen: Span[] = [];
  const isApart = (burst: Span) =>
    chosen.every(({ fromMs, toMs }) => burst.toMs <= fromMs + stepMs || burst.fromMs >= toMs - stepMs);
  for (let next; chosen.length < BURSTS_A_DAY && (next = maxBy(bursts.filter(isApart), ({ mayReach }) => mayReach));) {
    chosen.push({ fromMs: next.fromMs, toMs: next.toMs });
  }
  return chosen;
}

/** Puts in place of a burst's means what lasted in it, by the rule of live readings. */
export function withBurst(
  readings: readonly Reading[],
  burst: Span,
  minutes: readonly Reading[],
  held: number,
): Reading[] {
  const lasting = new LastingPeaks();
  const lasted = minutes.flatMap(
    (minute) => (lasting.add(minute.atMs, minute, held, MINUTE_MS) as Reading | null) ?? [],
  );
  const isIn = ({ atMs }: Reading) => atMs >= burst.fromMs && atMs < burst.toMs;
  const within = lasted.filter((reading) => isIn(reading) && reading.day === readings[0]?.day);
  // Where the minutes are too few to tell, the means stay.
  return within.length < (burst.toMs - burst.fromMs) / MINUTE_MS / 2
    ? [...readings]
    : [...readings.filter((reading) => !isIn(reading)), ...within].sort((a, b) => a.atMs - b.atMs);
}

/** What each broker has today. One that has left is given the smallest of those. */
export function capacitiesToday({ brokers, steps }: ClusterHistory): (broker: BrokerHistory) => Capacities | undefined {
  const latest = brokers.filter(({ presence, capacities }) => presence[steps - 1] && capacities.length > 0);
  const byName = new Map(latest.map(({ name, capacities }) => [name, capacities.at(-1)!.capacities]));
  const smallest = byName.size > 0 ? smallestCapacities([...byName.values()]) : undefined;
  return (broker) => byName.get(broker.name) ?? smallest ?? broker.capacities.at(-1)?.capacities;
}

type Highs = Pick<DailyPeak, 'load' | 'ratios' | 'meanBytesPerSecond'>;

/** Each day's highest sum of every measure, and highest ratio of every resource. A limit's are worked out later. */
export function* highsByDay(
  history: ClusterHistory,
  readings: readonly Reading[],
  thresholds: Thresholds,
  capacitiesOf: ReturnType<typeof capacitiesToday>,
): Steps<Map<number, Highs>> {
  const days = [...groupBy(readings, ({ day }) => day)].map(([day, ofDay]) => ({
    day,
    steps: ofDay.map(({ step }) => step),
    load: {} as Load,
    meanBytesPerSecond: sum(ofDay.map(({ traffic }) => traffic.bytesPerSecond)) / ofDay.length,
  }));
  for (const { measure } of MEASURES.filter((each) => history.brokers.some(({ columns }) => columns[each.measure]))) {
    const totals = totalsOf(history, measure);
    for (const { steps, load } of days) {
      const highest = steps.reduce(
        (most, step) => (wholeSumAt(totals, step) > most ? wholeSumAt(totals, step) : most),
        -1,
      );
      load[measure] = highest < 0 ? undefined : highest;
    }
    yield;
  }
  const highs = new Map<number, Highs>();
  for (const { day, steps, load, meanBytesPerSecond } of days) {
    highs.set(day, {
      load,
      meanBytesPerSecond,
      ratios: highestRatiosIn(history.brokers, steps, { limit: null, thresholds }, capacitiesOf),
    });
    yield;
  }
  return highs;
}

/** The readings of one day that some limit would take for its peak. */
export function peaksOfDay(readings: readonly Reading[], highs: Highs | undefined): DailyPeak[] {
  // The busiest first, so that few others are held on the way.
  const [busiest, last] = [maxBy(readings, ({ traffic }) => traffic.bytesPerSecond), readings.at(-1)];
  return contendersOf(busiest ? [busiest, ...readings] : []).map(({ day, traffic, hourBits }) => {
    return { day, traffic, hourBits, brokerCount: last!.brokerCount, ...highs };
  });
}
