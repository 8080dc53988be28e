/** What each hour of the coming week will bring: the most that it had in the weeks before, grown as the cluster has since. */
import type { Problem } from '../../base/failure';
import { sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import { type ClusterHistory, startOfStep, stepAt } from '../../capacity/history/cluster-history';
import { totalsOf, wholeSumAt } from '../../capacity/history/totals';
import { type Load, type LoadMeasure, MEASURES, type Movement } from '../../capacity/load';
import { failureOf, lengthInWords } from '../../cluster/history/shortfall';
import type { Span } from '../../metrics/isr-share';
import { readingsOf } from '../peaks/past';
import { distancesBack, startOfHour, WEEK_MS } from './clock';
import { growthOf } from './growth';
import { addNewJobs, type RecentHour, recentSpans } from './new-jobs';
import { settledSteps, skewOf } from './skew';

const WEEKS = 4;
/** Older weeks alone do not show what an hour brings today. */
const RECENT_WEEKS = 2;
/** The last day is held against the same day of each of those weeks. */
export const CYCLE_HISTORY_MS = WEEKS * WEEK_MS + DAY_MS;

/** An expected week is good for this long. */
export const CYCLE_KEPT_MS = 5 * MINUTE_MS;
/** The present is held against this much time on each side of it, since jobs do not start on the minute. */
const AROUND_PRESENT_MS = 10 * MINUTE_MS;
/** An hour was seen if no more than ten minutes of it are missing. */
const SEEN_SHARE = 0.83;

/** Disk space and the count of replicas stay as they are now. */
export const CYCLING = MEASURES.filter(({ movement }) => movement !== 'size' && movement !== 'replicas');

/** What clients send and read is the same while a broker is away. Every other measure is not. */
const OF_CLIENTS: readonly LoadMeasure[] = ['messagesIn', 'bytesIn', 'bytesOut', 'batchesIn'];

/** The measure that another grows with. Null for one that does not follow the traffic. */
export function driverOf(measure: LoadMeasure, movement: Movement): LoadMeasure | null {
  if (movement === 'spreads' || movement === 'stays') {
    return null;
  }
  return measure === 'batchesIn' ? 'messagesIn' : measure === 'linkBytesToConsumers' ? 'bytesOut' : 'bytesIn';
}

export interface ExpectedHour extends Span {
  /** Whether it was seen in enough weeks. If not, its loads are only a lower bound. */
  isKnown: boolean;
  /** Of the whole cluster. */
  total: Load;
  /** Of each of the week's `names`. */
  loads: Load[];
}

export interface ExpectedWeek {
  timeZone: string;
  /** 168 of them. The first is what is left of the present one. */
  hours: ExpectedHour[];
  /** The minutes around the present. */
  present: ExpectedHour;
  /** The brokers' metrics. Empty where the history has only their mean. */
  names: string[];
  /** How far back the history reaches. */
  historyMs: number;
  stepMs: number;
  /** The factor by which last week's bytes in were raised at most. */
  growth: number;
  /** Why an hour that is not known is not. */
  lack: Problem;
}

interface Sighting {
  step: number;
  weeks: number;
}

function lackOf(history: ClusterHistory, historyMs: number): Problem {
  const failure = failureOf(history);
  if (failure !== null && history.unread.length > 0) {
    return { code: 'cycle-unknown', message: `The weeks before could not be read. ${failure}` };
  }
  const held = historyMs > 0 ? `only ${lengthInWords(historyMs)} of` : 'no';
  const message =
    historyMs < WEEK_MS
      ? `There is ${held} history, and it takes a week to know the cycle.`
      : 'The history has gaps at that time of the week, and a peak may lie in them.';
  return { code: 'cycle-unknown', message };
}

function stepsIn(history: ClusterHistory, { fromMs, toMs }: Span, backMs = 0): number[] {
  const [first, last] = [stepAt(history, fromMs - backMs), stepAt(history, toMs - backMs - 1)];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** The steps that show a span in the weeks before, and whether those are enough. */
function sightingsOf(span: Span, history: ClusterHistory, whole: ReadonlySet<number>, timeZone: string) {
  const firstMs = startOfStep(history, whole.values().next().value ?? Infinity);
  const sightings: Sighting[] = [];
  let [onRecord, seen, isSeenLately] = [0, 0, false];
  for (let weeks = 1; weeks <= WEEKS; weeks++) {
    const shares = distancesBack(span.fromMs, weeks, timeZone).map((backMs) => {
      const steps = stepsIn(history, span, backMs);
      const found = steps.filter((step) => whole.has(step));
      sightings.push(...found.map((step) => ({ step, weeks })));
      return found.length / steps.length;
    });
    const isSeen = Math.min(...shares) >= SEEN_SHARE;
    onRecord += Number(isSeen || span.fromMs - weeks * WEEK_MS >= firstMs);
    seen += Number(isSeen);
    isSeenLately ||= isSeen && weeks <= RECENT_WEEKS;
  }
  return { sightings, isKnown: isSeenLately && 2 * seen >= onRecord };
}

function spansAhead(nowMs: number, timeZone: string): Span[] {
  const firstMs = startOfHour(nowMs, timeZone);
  return Array.from({ length: WEEK_MS / HOUR_MS }, (_, index) => ({
    fromMs: Math.max(nowMs, firstMs + index * HOUR_MS),
    toMs: firstMs + (index + 1) * HOUR_MS,
  }));
}

export function* expectWeek(history: ClusterHistory, nowMs: number, timeZone: string): Steps<ExpectedWeek> {
  const { stepMs } = history;
  const steps = (yield* readingsOf(history)).map(({ step }) => step);
  const whole = new Set(steps);
  const isSettled = settledSteps(history);
  yield;
  const settled = steps.filter((step) => isSettled[step]);
  const skew = skewOf(history, settled);
  const historyMs = steps.length > 0 ? nowMs - startOfStep(history, steps[0]!) : 0;
  // A part that could not be read may have held the busiest week.
  const isEnough = historyMs >= WEEK_MS - HOUR_MS && history.unread.length === 0;

  const around = { fromMs: nowMs - AROUND_PRESENT_MS, toMs: nowMs + CYCLE_KEPT_MS + AROUND_PRESENT_MS };
  const expected: Array<{ hour: ExpectedHour; sightings: Sighting[] }> = [];
  const expect = (span: Span, { sightings, isKnown } = sightingsOf(span, history, whole, timeZone)): ExpectedHour => {
    const hour = { ...span, isKnown: isKnown && isEnough, total: {}, loads: skew.brokers.map(() => ({})) };
    expected.push({ hour, sightings });
    return hour;
  };
  const [present, hours, recent] = [expect(around), [] as ExpectedHour[], [] as RecentHour[]];
  for (const span of spansAhead(nowMs, timeZone)) {
    hours.push(expect(span));
    yield;
  }
  for (const span of recentSpans(startOfHour(nowMs, timeZone))) {
    const sightings = stepsIn(history, span).flatMap((step) => (whole.has(step) ? { step, weeks: 0 } : []));
    recent.push({ seen: expect(span, { sightings, isKnown: true }), usual: expect(span) });
    yield;
  }

  const daysAgoOf = (step: number) => Math.floor(((history.steps - 1 - step) * stepMs) / DAY_MS);
  const sums = new Map<LoadMeasure, Float64Array>();
  let growthOfBytes = 1;
  for (const { measure, movement } of CYCLING.filter((each) => history.brokers.some((b) => b.columns[each.measure]))) {
    const totals = totalsOf(history, measure);
    const isShown = (step: number) => isSettled[step] || OF_CLIENTS.includes(measure);
    const own = totals.sums.map((_, step) => (isShown(step) ? wholeSumAt(totals, step) : NaN));
    sums.set(measure, own);

    // Where a step does not show the measure, it stands to its driver as it did on the last day.
    const driver = driverOf(measure, movement);
    const drivers = driver && sums.get(driver);
    const paired = drivers ? skew.latest.filter((step) => own[step]! >= 0 && drivers[step]! >= 0) : [];
    const perDriver = sum(paired.map((step) => own[step]!)) / sum(paired.map((step) => drivers![step]!));
    const totalAt = (step: number) => (own[step]! >= 0 ? own[step]! : (drivers?.[step] ?? NaN) * perDriver);

    const dated = steps.map((step) => ({ daysAgo: daysAgoOf(step), value: totalAt(step) }));
    const known = dated.filter(({ value }) => Number.isFinite(value));
    const growth = driver ? growthOf(known, DAY_MS / stepMs) : () => 1;
    growthOfBytes = measure === 'bytesIn' ? growth(7, 1) : growthOfBytes;
    const parts = skew.partsOf(measure);
    yield;

    const raise = (load: Load, value: number) => {
      if (value > (load[measure] ?? -1) && value < Infinity) {
        load[measure] = value;
      }
    };
    for (const { hour, sightings } of expected) {
      for (const { step, weeks } of sightings) {
        const [total, factor] = [totalAt(step), growth(daysAgoOf(step), weeks)];
        const isOwn = skew.holds(step, weeks);
        raise(hour.total, total * factor);
        skew.brokers.forEach(({ columns }, index) => {
          const value = isOwn ? (columns[measure]?.[step] ?? NaN) : NaN;
          raise(hour.loads[index]!, (value >= 0 ? value : total * parts[index]!) * factor);
        });
      }
      yield;
    }
    addNewJobs(hours, recent, measure);
  }
  return {
    ...{ timeZone, hours, present, historyMs, stepMs },
    names: skew.brokers.map(({ name }) => name),
    growth: growthOfBytes,
    lack: lackOf(history, historyMs),
  };
}
