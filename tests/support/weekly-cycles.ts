/** Weeks of history for the brokers of a `SimulatedWatch`. */
import { finish } from '../../src/core/base/steps';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { type ClusterHistory, PRESENCE } from '../../src/core/capacity/history/cluster-history';
import type { Judgment } from '../../src/core/cluster/judge';
import { expectWeek } from '../../src/core/planning/cycle/expected-week';

const STEP_MS = 5 * MINUTE_MS;

export interface Weeks {
  days?: number;
  timeZone?: string;
  /** A broker's share of the limit. Null is unseen. */
  share(atMs: number, broker: number): number | null | 'down';
  change?(history: ClusterHistory): void;
}

export const hourOf = (atMs: number) => (atMs % DAY_MS) / HOUR_MS;

/** `high` from 09:00 to 17:00 UTC. */
export const officeHours = (low: number, high: number) => (atMs: number) =>
  hourOf(atMs) >= 9 && hourOf(atMs) < 17 ? high : low;

/** Messages are of 1 kB, and the limit is 60 MB/s. */
export function historyBefore({ atMs, brokers: readings }: Judgment, { days = 29, share, change }: Weeks) {
  const steps = Math.round((days * DAY_MS) / STEP_MS);
  const fromMs = Math.floor(atMs / STEP_MS) * STEP_MS - steps * STEP_MS;
  const brokers = readings.map(({ name, load }, broker) => {
    const shares = Array.from({ length: steps }, (_, step) => share(fromMs + step * STEP_MS, broker));
    const column = (value: (share: number) => number) =>
      Float32Array.from(shares, (each) => (typeof each === 'number' ? value(each) : NaN));
    const presenceOf = (each) => (each === 'down' ? PRESENCE.down : each === null ? PRESENCE.unseen : PRESENCE.up);
    return {
      ...{ name, versions: [], capacities: [], presence: Uint8Array.from(shares, presenceOf) },
      columns: {
        bytesIn: column((each) => each * 60e6),
        messagesIn: column((each) => each * 60e3),
        handlerBusyRatio: column(() => load.handlerBusyRatio ?? 0.1),
        networkBusyRatio: column(() => load.networkBusyRatio ?? 0.1),
      },
    };
  });
  const history: ClusterHistory = {
    ...{ source: 'brokers', fromMs, stepMs: STEP_MS, steps, brokers },
    ...{ loadTests: [], unread: [], problems: [] },
  };
  change?.(history);
  return history;
}

export const weekAfter = (judgment: Judgment, weeks: Weeks) =>
  finish(expectWeek(historyBefore(judgment, weeks), judgment.atMs, weeks.timeZone ?? 'UTC'));
