/** Where a step's mean may hide a broker's short peak, so that those minutes are worth reading one by one. */
import { maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { MINUTE_MS } from '../../base/units';
import { type ClusterHistory, loadAt, startOfStep } from '../../capacity/history/cluster-history';
import { TRAFFIC_MEASURES } from '../../capacity/history/totals';
import type { Limit } from '../../capacity/limit';
import { utilizationOfLoad } from '../../capacity/utilization';
import type { Span } from '../../metrics/isr-share';

/** The shortest peak that is looked for. */
const SPIKE_MS = 2 * MINUTE_MS;
/** One that could not be this much over the step that holds it is a slope, or noise. */
const LEAST_HIDDEN_RATIO = 1.2;
/** A lower one would change no answer. */
const LEAST_UTILIZATION = 0.5;

export interface Spike extends Span {
  /** The utilization that it had if it lasted two minutes. */
  mayReach: number;
}

export function* spikesIn(history: ClusterHistory, limit: Limit): Steps<Spike[]> {
  const { brokers, steps, stepMs } = history;
  const highest = new Map<number, number>();
  for (const broker of stepMs > MINUTE_MS ? brokers : []) {
    for (const measure of TRAFFIC_MEASURES) {
      const column = broker.columns[measure] ?? [];
      const at = (step: number) => column[step] || 0;
      for (let step = 0; step < steps; step++) {
        // It can lie across two steps, so the next but one on each side is the level around it.
        const [value, beside] = [at(step), Math.max(at(step - 1), at(step + 1))];
        const around = Math.max(at(step - 2), at(step + 2));
        const excess = value - around + Math.max(0, beside - around);
        const peak = around + excess * Math.max(1, stepMs / SPIKE_MS);
        if (value >= beside && value > around && peak > LEAST_HIDDEN_RATIO * value) {
          const load = loadAt(broker, step);
          // Bytes and messages rise together, or else the size would seem to change.
          const utilization = ((utilizationOfLoad(load, { limit }) ?? 0) * peak) / value;
          highest.set(step, Math.max(highest.get(step) ?? 0, utilization));
        }
      }
    }
    yield;
  }
  return [...highest]
    .filter(([, mayReach]) => mayReach >= LEAST_UTILIZATION)
    .map(([step, mayReach]) => ({
      fromMs: startOfStep(history, step - 1),
      toMs: startOfStep(history, step + 2),
      mayReach,
    }));
}

/** The highest that lie apart, since each costs some queries. */
export function highestSpikes(spikes: readonly Spike[], most: number): Spike[] {
  const chosen: Spike[] = [];
  const isApart = ({ fromMs, toMs }: Span) =>
    chosen.every((other) => Math.abs(other.fromMs - fromMs) > (toMs - fromMs) / 3);
  for (let next; chosen.length < most && (next = maxBy(spikes.filter(isApart), ({ mayReach }) => mayReach));) {
    chosen.push(next);
  }
  return chosen;
}
