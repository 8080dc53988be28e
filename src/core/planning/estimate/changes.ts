/** When the brokers last changed. What they carried before that says nothing of them now. */
import { groupBy, maxBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { DAY_MS, HOUR_MS } from '../../base/units';
import { type Estimate, HARDWARE } from '../../capacity/estimate';
import { type BrokerHistory, type ClusterHistory, wasRunning } from '../../capacity/history/cluster-history';
import type { LoadMeasure } from '../../capacity/load';
import { type Flows, meanFlows } from './flows';
import { MARK } from './marks';
import { FLAT_RATIO, type Past, stepsBetween } from './past';
import { measuresOf, TIME_RESOURCES } from './ratios';
import { lastShift } from './shifts';

const TIMES = TIME_RESOURCES.flatMap(measuresOf);

/** Within fewer days, a job that runs every night could pass for a change. */
const LEAST_SEARCHED_MS = 6 * DAY_MS;
/** Of one thread or core. An idle broker's time varies by this much for no reason. */
const LEAST_TIME_CHANGE = 0.01;

/** A whole day, so that a daily wave evens out. */
const HOURS_A_SIDE = 24;

/** The mean of the brokers, over the calm and undisturbed steps of one hour. */
export interface Hour {
  step: number;
  flows: Flows;
  times: Partial<Record<LoadMeasure, number>>;
}

export interface Change {
  step: number;
  what: NonNullable<Estimate['evidence']['changed']>;
}

export function* calmHours({ history, reader, marks }: Pick<Past, 'history' | 'reader' | 'marks'>): Steps<Hour[]> {
  const calm = stepsBetween(0, history.steps).filter(
    (step) => marks.ofCluster[step] === MARK.calm && !marks.isDisturbed[step],
  );
  const hours = [];
  for (const steps of groupBy(calm, (step) => Math.floor((step * history.stepMs) / HOUR_MS)).values()) {
    const places = steps.flatMap((step) =>
      history.brokers.filter((broker) => wasRunning(broker, step)).map((broker) => ({ broker, step })),
    );
    const meanOf = (measure: LoadMeasure) =>
      sum(places.map(({ broker, step }) => broker.columns[measure]?.[step] ?? NaN)) / places.length;
    hours.push({
      step: steps[0]!,
      flows: meanFlows(places.map(({ broker, step }) => reader.at(broker, step))),
      times: Object.fromEntries(TIMES.map((measure) => [measure, meanOf(measure)])),
    });
    yield;
  }
  return hours;
}

/** The step since which a value has followed these terms in the same way. */
export function steadySince(
  { stepMs }: ClusterHistory,
  hours: readonly Hour[],
  valueOf: (hour: Hour) => number | undefined,
  termsOf: (flows: Flows) => number[],
  leastChange = 0,
): number {
  const rows = hours
    .map((hour) => ({
      step: hour.step,
      value: valueOf(hour) ?? NaN,
      terms: [1, hour.flows.bytes, Math.sqrt(hour.flows.bytes), ...termsOf(hour.flows)],
    }))
    .filter(({ value, terms }) => value + sum(terms) >= 0);
  return lastShift(rows, LEAST_SEARCHED_MS / stepMs, leastChange);
}

/** The versions that run at the end, and the step since which no broker has changed to another or left with one. */
export function versionsOf({ brokers }: ClusterHistory): { versions: string[]; since: number } {
  const ends = brokers.map((broker) => broker.presence.findLastIndex((_, step) => wasRunning(broker, step)) + 1);
  const isThere = (index: number) => ends[index] === Math.max(...ends);
  const versions = [
    ...new Set(brokers.flatMap((broker, index) => (isThere(index) && broker.versions.at(-1)?.version) || [])),
  ];
  const changes = brokers.map(({ versions: own }, index) => {
    const last = own.at(-1)?.version;
    const hasLeft = last !== undefined && versions.length > 0 && !versions.includes(last);
    const before = own.findLastIndex(({ version }) => version !== last);
    return hasLeft ? ends[index]! : before < 0 ? 0 : own[before + 1]!.step;
  });
  return { versions: versions.sort(), since: Math.max(0, ...changes) };
}

/**
 * The step since which a broker has had what it has now. Its cores are those of the host or the container, whichever is
 * fuller, so a value that comes back within a day is no change.
 */
function sameHardwareSince({ capacities }: BrokerHistory, { stepMs }: ClusterHistory): number {
  const sinceOf = (name: (typeof HARDWARE)[number]) => {
    const values = capacities
      .flatMap(({ step, capacities: { [name]: capacity } }) => (capacity ? { step, value: capacity.value } : []))
      .filter(({ value }, index, all) => value !== all[index - 1]?.value);
    const isPresent = ({ value }: { value: number }) => value === values.at(-1)!.value;
    const isReturn = (index: number) =>
      values.slice(0, index).some(isPresent) && (values[index]!.step - values[index - 1]!.step) * stepMs < DAY_MS;
    return values.findLast((each, index) => index > 0 && isPresent(each) && !isReturn(index))?.step ?? 0;
  };
  return Math.max(...HARDWARE.map(sinceOf));
}

/**
 * Where flat traffic steps just as the cost does, a fit takes the one for the cause of the other. But no cost rises as
 * every flow falls, or falls as every flow rises.
 */
function contrarySince({ stepMs }: ClusterHistory, hours: readonly Hour[], measure: LoadMeasure): number {
  const known = hours.filter(({ times }) => times[measure]! >= 0);
  const rows = known.map(({ step, times }) => ({ step, value: times[measure]!, terms: [1] }));
  const since = lastShift(rows, LEAST_SEARCHED_MS / stepMs, LEAST_TIME_CHANGE);
  const sides = [
    // The last hour before `since` may be a blend of both.
    known.filter(({ step }) => step < since).slice(-HOURS_A_SIDE - 1, -1),
    known.filter(({ step }) => step >= since).slice(0, HOURS_A_SIDE),
  ];
  const riseOf = (valueOf: (hour: Hour) => number) => {
    const [before, after] = sides.map((side) => sum(side.map(valueOf)) / side.length);
    return Math.sign(after! - before!);
  };
  const ofCost = riseOf(({ times }) => times[measure]!);
  const flowNames = ['bytes', 'messages', 'batches', 'reads'] as const;
  const isFlat = (side: readonly Hour[]) => {
    const rates = side.map(({ flows }) => flows.bytes);
    return Math.min(...rates) >= FLAT_RATIO * Math.max(...rates);
  };
  return since > 0 && sides.every(isFlat) && flowNames.every((name) => riseOf(({ flows }) => flows[name]) !== ofCost)
    ? since
    : 0;
}

export function* lastChange(history: ClusterHistory, hours: readonly Hour[]): Steps<Change | undefined> {
  const ofVersion = versionsOf(history).since;
  const ofHardware = Math.max(0, ...history.brokers.map((broker) => sameHardwareSince(broker, history)));
  const later = hours.filter(({ step }) => step >= Math.max(ofVersion, ofHardware));
  const ofMix = ({ messages, batches, reads, toFollowers }: Flows) => [messages, batches, reads, toFollowers];
  const changes: Change[] = [
    { step: ofVersion, what: 'version' },
    { step: ofHardware, what: 'hardware' },
  ];
  for (const measure of TIMES) {
    yield;
    const ofFit = steadySince(history, later, ({ times }) => times[measure], ofMix, LEAST_TIME_CHANGE);
    changes.push({ step: Math.max(ofFit, contrarySince(history, later, measure)), what: 'cost' });
  }
  return maxBy(
    changes.filter(({ step }) => step > 0),
    ({ step }) => step,
  );
}
