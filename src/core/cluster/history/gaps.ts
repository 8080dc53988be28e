/** Why a broker has no samples: it was down, it had left, or it went on working unseen. The other brokers tell. */
import type { Steps } from '../../base/steps';
import { HOUR_MS } from '../../base/units';
import { type BrokerHistory, type KeptMeasure, PRESENCE } from '../../capacity/history/cluster-history';
import { type Grid, stepAt } from '../../metrics/past/step-readings';
import { REMEMBER_MS } from '../evidence/roster';

/** What it takes to tell. */
export const GAP_WITNESSES: readonly KeptMeasure[] = ['bytesIn', 'underReplicatedPartitions', 'replicaCount'];

/** A broker that is away for longer, with all replicas in sync, has been taken out. */
const LONGEST_RESTART_MS = HOUR_MS;
/** The step beside a gap may be partly in it. */
const CLEAR_STEPS = 2;

interface Totals {
  bytesIn: Float64Array;
  underReplicated: Float64Array;
}

/** Steps from `from` up to `to`, which is left out. */
function gapsIn(presence: Uint8Array): Array<{ from: number; to: number }> {
  const gaps = [];
  for (let from = presence.indexOf(PRESENCE.absent), to = 0; from >= 0; from = presence.indexOf(PRESENCE.absent, to)) {
    for (to = from; presence[to] === PRESENCE.absent;) {
      to++;
    }
    gaps.push({ from, to });
  }
  return gaps;
}

/** Whether the cluster's total is whole without this broker: it carried nothing, or the others have its traffic. */
function isMadeUpFor({ columns }: BrokerHistory, totals: Totals, withIt: number, without: number): boolean {
  const own = columns.bytesIn?.[withIt] ?? NaN;
  const rest = totals.bytesIn[without] ?? NaN;
  return rest > 0 && (own === 0 || rest > totals.bytesIn[withIt]! - own / 2);
}

function explainAbsence(broker: BrokerHistory, from: number, to: number, totals: Totals, grid: Grid): void {
  const { presence, columns } = broker;
  const isShrunk = (step: number) => totals.underReplicated[step]! > 0;
  const before = Math.max(0, from - CLEAR_STEPS);
  const hasReturned = to < grid.steps;
  const isMadeUp = columns.replicaCount?.[from - 1] === 0 || isMadeUpFor(broker, totals, before, from + 1);
  // Scrapes fail in an overload too, and replicas were then behind already.
  const isSymptom = isShrunk(before - 1) && hasReturned && presence[to] !== PRESENCE.started && !isMadeUp;
  const isRestart = hasReturned && (to - from) * grid.stepMs <= LONGEST_RESTART_MS;
  let wasDown = false;
  for (let step = from; step < to; step++) {
    const isRemembered = hasReturned || (step - from) * grid.stepMs < REMEMBER_MS;
    const hasWitness = totals.bytesIn[step]! > 0;
    if (isShrunk(step) && !isSymptom && (presence[step - 1] === PRESENCE.down || step < from + CLEAR_STEPS)) {
      [presence[step], wasDown] = [PRESENCE.down, true];
    } else if (hasWitness && (isMadeUp || wasDown)) {
      // Replicas that are in sync again without it have been moved.
      presence[step] = isRestart ? PRESENCE.down : PRESENCE.absent;
    } else if (isRemembered && !(isMadeUp && !isRestart)) {
      presence[step] = PRESENCE.unseen;
    }
  }
  if (presence[to - 1] === PRESENCE.down && presence[to] === PRESENCE.up) {
    presence[to] = PRESENCE.started;
  }
}

/** A process that is older than its first sample, and took its traffic from no other, was working before it was scraped. */
function explainArrival(broker: BrokerHistory, to: number, bornMs: number, totals: Totals, grid: Grid): void {
  const born = Math.max(0, stepAt(grid, bornMs));
  if ((to - born) * grid.stepMs > LONGEST_RESTART_MS && !isMadeUpFor(broker, totals, to + 1, to - CLEAR_STEPS)) {
    for (let step = born; step < to; step++) {
      broker.presence[step] = totals.bytesIn[step]! > 0 ? PRESENCE.unseen : PRESENCE.absent;
    }
  }
}

/** Fills in the `presence` of each. */
export function* explainGaps(
  brokers: ReadonlyArray<{ history: BrokerHistory; bornMs: number | undefined }>,
  grid: Grid,
): Steps<void> {
  const totals = { bytesIn: new Float64Array(grid.steps), underReplicated: new Float64Array(grid.steps) };
  for (const { history } of brokers) {
    const { bytesIn, underReplicatedPartitions } = history.columns;
    for (let step = 0; step < grid.steps; step++) {
      totals.bytesIn[step]! += bytesIn?.[step] || 0;
      totals.underReplicated[step]! += underReplicatedPartitions?.[step] || 0;
    }
    yield;
  }
  for (const { history, bornMs } of brokers) {
    for (const { from, to } of gapsIn(history.presence)) {
      if (from > 0) {
        explainAbsence(history, from, to, totals, grid);
      } else if (bornMs !== undefined) {
        explainArrival(history, to, bornMs, totals, grid);
      }
    }
    yield;
  }
}
