/** The part of a history that counts, and what its traffic was like. */
import type { Problem } from '../../base/failure';
import { groupBy, median, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatBytesPerSecond, formatPercent, HOUR_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import {
  type BrokerHistory,
  type ClusterHistory,
  PRESENCE,
  startOfStep,
  wasRunning,
} from '../../capacity/history/cluster-history';
import { calmHours, type Change, type Hour, lastChange } from './changes';
import { FlowReader, presentMix } from './flows';
import { markSteps } from './marks';
import { FLAT_RATIO, type Past, stepsBetween } from './past';
import { RatioReader } from './ratios';

export interface Period extends Past {
  change: Change | undefined;
  /** Those that have data, in order. */
  steps: number[];
  /** The brokers' mean rate in each of those. */
  meanBytes: number[];
  hours: Hour[];
  /** Those that are there at the end. */
  brokers: BrokerHistory[];
}

/** Those that ran in the last hour that has data. One that is down is expected back. */
function presentBrokers({ brokers, stepMs }: ClusterHistory, lastStep: number): BrokerHistory[] {
  const from = Math.max(0, lastStep - Math.ceil(HOUR_MS / stepMs));
  return brokers.filter(
    (broker) =>
      broker.presence[lastStep] !== PRESENCE.absent &&
      (broker.presence[lastStep] === PRESENCE.down ||
        stepsBetween(from, lastStep + 1).some((step) => wasRunning(broker, step))),
  );
}

function meanBytesAt({ brokers }: ClusterHistory, step: number): number {
  const known = brokers.map(({ columns }) => columns.bytesIn?.[step] ?? NaN).filter((bytes) => bytes >= 0);
  return sum(known) / known.length;
}

/** Null without traffic. */
export function* findPeriod(history: ClusterHistory, thresholds: Thresholds): Steps<Period | null> {
  const [ratios, reader] = [new RatioReader(history.brokers, thresholds), new FlowReader(history)];
  const marks = yield* markSteps(history, ratios);
  const allHours = yield* calmHours({ history, reader, marks });
  const change = yield* lastChange(history, allHours);
  const [steps, meanBytes]: [number[], number[]] = [[], []];
  for (const step of stepsBetween(change?.step ?? 0, history.steps)) {
    const bytes = meanBytesAt(history, step);
    if (bytes >= 0) {
      steps.push(step);
      meanBytes.push(bytes);
    }
    if (step % 128 === 0) {
      yield;
    }
  }
  const isLoadTest = (step: number) =>
    history.loadTests.some(
      ({ fromMs, toMs }) => fromMs < startOfStep(history, step + 1) && toMs > startOfStep(history, step),
    );
  const usual = steps.filter((step) => !marks.isDisturbed[step] && !isLoadTest(step));
  const mix = presentMix(reader, usual.length > 0 ? usual : steps);
  if (!mix) {
    return null;
  }
  const since = steps[0]!;
  const [hours, brokers] = [allHours.filter(({ step }) => step >= since), presentBrokers(history, steps.at(-1)!)];
  return { history, reader, ratios, marks, mix, since, change, steps, meanBytes, hours, brokers };
}

/** Over the last `spanMs`, by hourly medians, so that neither noise nor a short burst passes for variation. */
export function flatness({ history: { stepMs }, steps, meanBytes }: Period, spanMs = Infinity): Problem | undefined {
  const indexes = [...steps.keys()].filter((index) => (steps.at(-1)! - steps[index]!) * stepMs < spanMs);
  const byHour = groupBy(indexes, (index) => Math.floor((steps[index]! * stepMs) / HOUR_MS));
  const hours = [...byHour.values()].map((own) => median(own.map((index) => meanBytes[index]!)));
  const [lowest, highest] = [Math.min(...hours), Math.max(...hours)];
  const message = `Traffic was flat, from ${formatBytesPerSecond(lowest)} to ${formatBytesPerSecond(highest)} per broker, so its cost cannot be told from a fixed one. A likely limit needs quiet hours under ${formatPercent(FLAT_RATIO)} of the busy ones.`;
  return lowest < FLAT_RATIO * highest ? undefined : { code: 'traffic-flat', message };
}
