/** Which steps of a history show how the load lies on the brokers today. */
import { sum } from '../../base/statistics';
import { DAY_MS, MINUTE_MS } from '../../base/units';
import {
  type BrokerHistory,
  type ClusterHistory,
  type KeptMeasure,
  PRESENCE,
} from '../../capacity/history/cluster-history';
import { totalsOf } from '../../capacity/history/totals';
import { WEEK_MS } from './clock';

/** Kafka gives a restarted broker its leaders back within five minutes of its being in sync. */
const SETTLING_MS = 10 * MINUTE_MS;
/** A broker's part of the traffic may differ by this much of an even part, and still be the same. */
const SAME_SKEW_RATIO = 0.15;

/** By step: whether no broker was down, catching up or waiting for its leaders. */
export function settledSteps(history: ClusterHistory): boolean[] {
  const { sums: behind } = totalsOf(history, 'underReplicatedPartitions');
  let [isCatchingUp, disturbedAt] = [false, -Infinity];
  return Array.from({ length: history.steps }, (_, step) => {
    const isOut = history.brokers.some(
      ({ presence }) => presence[step] === PRESENCE.down || presence[step] === PRESENCE.started,
    );
    isCatchingUp = isOut || (isCatchingUp && behind[step]! > 0 && (step - disturbedAt) * history.stepMs < DAY_MS);
    disturbedAt = isCatchingUp ? step : disturbedAt;
    return (step - disturbedAt - 1) * history.stepMs >= SETTLING_MS;
  });
}

export interface Skew {
  /** Those of the latest step. */
  brokers: BrokerHistory[];
  /** The last day's steps with just those brokers. */
  latest: number[];
  /** Each broker's part of a measure in those steps. */
  partsOf(measure: KeptMeasure): number[];
  /** Whether each broker's own load in a step, which lies so many weeks before the hour in question, still holds. */
  holds(step: number, weeks: number): boolean;
}

/** `steps` are those that are settled and whole, oldest first. */
export function skewOf(history: ClusterHistory, steps: readonly number[]): Skew {
  const last = steps.at(-1) ?? -1;
  const isIn = ({ presence }: BrokerHistory, step: number) => (presence[step] ?? PRESENCE.absent) !== PRESENCE.absent;
  // The runner's own records hold only the mean.
  const brokers = history.source === 'brokers' ? history.brokers.filter((broker) => isIn(broker, last)) : [];
  const alike = new Set(steps.filter((step) => history.brokers.every((each) => isIn(each, step) === isIn(each, last))));
  const latest = [...alike].filter((step) => (last - step) * history.stepMs < DAY_MS);
  const partsIn = (measure: KeptMeasure, some: readonly number[]) => {
    const amounts = brokers.map(({ columns }) => sum(some.map((step) => columns[measure]?.[step] || 0)));
    const total = sum(amounts);
    return amounts.map((amount) => (total > 0 ? amount / total : 1 / brokers.length));
  };

  // Weekdays may differ in their skew, so the last day is held against the same weekday.
  const hasMovedSince = (weeks: number) => {
    const back = Math.round((weeks * WEEK_MS) / history.stepMs);
    const paired = latest.filter((step) => alike.has(step - back));
    const earlier = paired.map((step) => step - back);
    const [now, then] = [partsIn('bytesIn', paired), partsIn('bytesIn', earlier)];
    return now.some((part, index) => Math.abs(part - then[index]!) * brokers.length > SAME_SKEW_RATIO);
  };
  const moved = new Map<number, boolean>();
  const hasMoved = (weeks: number) => moved.get(weeks) ?? moved.set(weeks, hasMovedSince(weeks)).get(weeks)!;
  return {
    brokers,
    latest,
    partsOf: (measure) => partsIn(measure, latest),
    holds: (step, weeks) => alike.has(step) && (step >= latest[0]! || !hasMoved(weeks)),
  };
}
