/** When an explanation still speaks for the present, and when a new one is due. */
import { HOUR_MS, MINUTE_MS } from '../../base/units';
import type { Explained, Explanation, Occasion } from '../../capacity/explanation';
import type { ResourceName } from '../../capacity/resources';
import type { ClusterFigures } from '../conditions/figures';
import { isShort, subjectsOf } from './subject';

/** A change in a resource's use by this share of its capacity calls for a new look. */
const LEAST_MOVE = 0.08;
/** A change takes a few samples to show in the past, so each is looked at again after this many turns. */
const SETTLING_TURNS = 2;
const TROUBLE_TURNS = 4;
/** For a cause on a cluster that has room. */
const CALM_CAUSE_TURNS = 20;
const CALM_MS = HOUR_MS;
/** For when no new one can be made. */
const GRACE_MS = 10 * MINUTE_MS;

export function occasionOf({ atMs, uses, brokers, settings }: ClusterFigures): Occasion {
  const subjects = subjectsOf(uses, settings);
  const short = subjects.filter((use) => isShort(use, settings)).map(({ kind }) => kind);
  const away = brokers.filter(({ presence }) => presence !== 'up').map(({ name, presence }) => name + presence);
  return {
    atMs,
    ratios: Object.fromEntries(subjects.map(({ kind, value }) => [kind, value])),
    trouble: [...short.sort(), ...away].join(),
  };
}

export function hasMoved(then: Occasion, now: Occasion, least = LEAST_MOVE): boolean {
  const moves = Object.entries(now.ratios).map(
    ([kind, ratio]) => ratio - (then.ratios[kind as ResourceName] ?? Infinity),
  );
  return then.trouble !== now.trouble || moves.some((move) => Math.abs(move) >= least);
}

/** `wasMoving`: it was made right after a change, which the past may not have shown yet. */
export function isDue({ explanation, occasion }: Explained, figures: ClusterFigures, wasMoving: boolean): boolean {
  const now = occasionOf(figures);
  const turns = (now.atMs - occasion.atMs) / (figures.settings.watch.intervalSeconds * 1000);
  if (wasMoving || hasMoved(occasion, now)) {
    return turns >= (wasMoving ? SETTLING_TURNS : 1);
  }
  if (now.trouble && (explanation.outcome !== 'no-rise' || turns >= CALM_CAUSE_TURNS)) {
    return turns >= TROUBLE_TURNS;
  }
  return explanation.outcome === 'no-rise' ? now.atMs - occasion.atMs >= CALM_MS : turns >= CALM_CAUSE_TURNS;
}

/** Null once the rise is over, or something else is short. A cause that is out of date must not reach an alert. */
export function currentExplanation(
  explained: Explained | null | undefined,
  figures: ClusterFigures,
): Explanation | null {
  if (!explained || !figures.traffic) {
    return null;
  }
  const { explanation, occasion } = explained;
  const { resource, ratio, expectedRatio, outcome } = explanation;
  const now = occasionOf(figures);
  if (now.atMs - occasion.atMs > CALM_MS + GRACE_MS) {
    return null;
  }
  if (outcome === 'no-rise' || !resource) {
    // "Nothing has risen" must not stand beside a cluster that has just turned short.
    return now.trouble && hasMoved(occasion, now) ? null : explanation;
  }
  const present = now.ratios[resource];
  const isOver =
    expectedRatio !== null && present! < Math.min(occasion.ratios[resource]!, (expectedRatio + ratio!) / 2) - 0.01;
  return present === undefined || isOver ? null : explanation;
}
