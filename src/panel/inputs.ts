import type { SeriesKey } from '../core/cluster/series';

interface Input {
  /** Also the name that a query can be given, if its results do not show what they are. */
  key: SeriesKey;
  /** What the panel lacks without it. */
  gives: string;
  /** Needed over the whole range, and not only at its end. */
  overTime?: true;
  optional?: true;
}

/** The series that the panel reads. Without the state and the parts, a dot in the safe region could hide an overload. */
export const INPUTS = [
  { key: 'messages', gives: 'the dot and its trail', overTime: true },
  { key: 'bytes', gives: 'the dot and its trail', overTime: true },
  { key: 'limitPoint', gives: 'the boundary', overTime: true },
  { key: 'headroomLineThreshold', gives: 'the headroom line', overTime: true },
  { key: 'evaluatedAt', gives: 'whether the data is live' },
  { key: 'state', gives: 'the state, congestion included' },
  { key: 'partUtilization', gives: 'the utilization' },
  { key: 'bindingResource', gives: 'the resource that binds, and its broker', optional: true },
  { key: 'softUtilization', gives: 'whether the utilization may be off', optional: true },
  { key: 'brokerMessages', gives: 'a dot per broker', optional: true },
  { key: 'brokerBytes', gives: 'a dot per broker', optional: true },
  { key: 'brokers', gives: 'whole-cluster figures', overTime: true, optional: true },
  { key: 'oneBrokerLine', gives: 'the one-broker line', optional: true },
  { key: 'pendingLimits', gives: 'a note while a limit is pending', optional: true },
  { key: 'loadTestRunning', gives: 'a note during a load test', optional: true },
  { key: 'basis', gives: 'a note while the limit is an estimate', optional: true },
  { key: 'estimate', gives: 'the band of an estimate', optional: true },
] satisfies Input[] as readonly Input[];

/** Keeps the parts apart in the one query that asks for all of them. */
export const QUERY_LABEL = 'input';
