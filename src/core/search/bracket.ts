import { maxBy, minBy } from '../statistics';
import { type Cause, offeredMessagesPerSecond as rateOf, type Trial } from '../trial/trial';

/** A bracket is closed when its upper end is at most this multiple of its lower. */
export const CLOSED_RATIO = 1.05;
/** More connections count as help while they raise delivery by more than this factor. */
const HELPED_RATIO = 1.03;
/** After this many failed confirmations, short trials have shown that they flatter this cluster. */
const FAILED_CONFIRMATIONS_TO_DISTRUST = 2;
/** Rates are products of floating-point numbers. */
export const ROUNDING_RATIO = 1 + 1e-9;

/** What the trials of one goal add up to. */
export interface Bracket {
  /** The highest safe trial under `high`; the long one, if there are several at that rate. */
  low: Trial | undefined;
  /** The lowest trial that was congested or hit a wall. */
  high: Trial | undefined;
  /** Whether `high` has been run a second time, with the same or with twice the connections. */
  highRepeated: boolean;
  /** Whether a safe trial lies at or above `high`, and `high` is yet to be repeated. */
  contradicted: boolean;
  inconsistent: boolean;
  connectionsPerProducer: number;
  /** The same, without doublings that passed on a margin too small to be more than noise. */
  usefulConnectionsPerProducer: number;
  failedConfirmations: number;
  onlyLongCounts: boolean;
}

const WALLS: readonly Cause[] = ['generator-limited', 'quota'];

/** An inconclusive trial that would be so again at the same rate. It bounds the search, but not the cluster. */
export function isWall(trial: Trial): boolean {
  return trial.verdict === 'inconclusive' && trial.causes.every((cause) => WALLS.includes(cause));
}

/** Congested in the clients' eyes only, which too few connections can also cause. */
export function isQuietShortfall({ verdict, causes }: Trial): boolean {
  return verdict === 'congested' && !causes.includes('handlers-busy') && !causes.includes('replicas-behind');
}

const atMost = (a: Trial, b: Trial) => rateOf(a) <= rateOf(b) * ROUNDING_RATIO;
const sameRate = (a: Trial, b: Trial) => atMost(a, b) && atMost(b, a);
const isRepeat = ({ purpose }: Trial) => purpose === 'repeat' || purpose === 'more-connections';
const deliveredRate = (trial: Trial) => trial.delivered?.messagesPerSecond ?? 0;

/** Replays the trials in order, keeping the failures that still stand. */
export function readBracket(allTrials: readonly Trial[], firstConnectionsPerProducer: number): Bracket {
  const trials = allTrials.filter((trial) => trial.verdict !== 'inconclusive' || isWall(trial));
  let connections = firstConnectionsPerProducer;
  let usefulConnections = connections;
  let failures: Trial[] = [];
  const repeated = new Set<Trial>();
  /** Congested once and safe when repeated: no longer an upper end, and never a point. */
  const overruled: Trial[] = [];

  for (const trial of trials) {
    const original = isRepeat(trial) ? failures.findLast((failure) => sameRate(failure, trial)) : undefined;
    if (original) {
      failures = failures.filter((failure) => !sameRate(failure, trial));
      const rose = deliveredRate(trial) > deliveredRate(original) * HELPED_RATIO;
      if (trial.purpose === 'more-connections' && (rose || trial.verdict === 'safe')) {
        connections = trial.connectionsPerProducer;
        usefulConnections = rose ? connections : usefulConnections;
        failures = failures.filter((failure) => !isQuietShortfall(failure));
      } else if (trial.verdict === 'safe') {
        overruled.push(...(isWall(original) ? [] : [original]));
      } else if (trial.purpose === 'more-connections' || !isWall(original) || isWall(trial)) {
        repeated.add(trial);
      }
    }
    if (trial.verdict !== 'safe') {
      failures.push(trial);
    }
  }

  const failedConfirmations = trials.filter((trial) => trial.purpose === 'confirm' && trial.verdict !== 'safe').length;
  const onlyLongCounts = failedConfirmations >= FAILED_CONFIRMATIONS_TO_DISTRUST;
  const safes = trials.filter((trial) => trial.verdict === 'safe' && (trial.long || !onlyLongCounts));
  // A long trial that fails where a short one passed is no contradiction: finding that is its job.
  const isContradicted = (failure: Trial) =>
    safes.some((safe) => atMost(failure, safe) && (safe.long || !failure.long));
  const standing = failures.filter((failure) => !(isWall(failure) && isContradicted(failure)));
  const high = minBy(standing.toReversed(), rateOf);
  const candidates = safes.filter(
    (safe) => !(high && atMost(high, safe)) && !overruled.some((failure) => sameRate(failure, safe)),
  );
  const highest = maxBy(candidates, rateOf);

  return {
    low: highest && (candidates.findLast((safe) => safe.long && sameRate(safe, highest)) ?? highest),
    high,
    highRepeated: high !== undefined && repeated.has(high),
    contradicted: high !== undefined && isContradicted(high) && !repeated.has(high),
    inconsistent: overruled.length > 0 || standing.some(isContradicted),
    connectionsPerProducer: connections,
    usefulConnectionsPerProducer: usefulConnections,
    failedConfirmations,
    onlyLongCounts,
  };
}
