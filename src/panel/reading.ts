import type { DrawnEstimate } from '../charts/region/estimate-band';
import type { Limit } from '../core/capacity/limit';
import { utilizationOf } from '../core/capacity/utilization';
import type { Ratio } from '../core/capacity/ratio';
import { RESOURCES, type ResourceName } from '../core/capacity/resources';
import type { Labels } from '../core/metrics/selector';
import { maxBy, minBy, sum } from '../core/base/statistics';
import type { SeriesKey } from '../core/cluster/series';
import { type State, STATES } from '../core/cluster/conditions/states';
import { type TrafficSample } from '../core/cluster/status';
import { type Answers, highestByTime, type Line, newestMs } from './frames';
import { type DrawnLimit, newestLimit } from './limits';

/** Decides between two runners' limits while there is no traffic to give a size. */
const USUAL_MESSAGE_BYTES = 1000;

/** The series tell that a figure may be off, and not why. */
export const SOME_DOUBT: Ratio['soft'] = ['provisional'];

/** What the queries say of one cluster. All but the trail, the limit and the line holds for the end of the range. */
export interface Reading {
  /** When a runner last judged the cluster. Null if none was at work at the end of the range. */
  judgedAtMs: number | null;
  state: State | null;
  utilization: (Pick<Ratio, 'kind' | 'value'> & { isSoft: boolean }) | null;
  /** Where no query asks for it, the busiest broker's traffic stands in. Null without that too. */
  binding: (Pick<Ratio, 'kind' | 'value' | 'fullWithin' | 'soft'> & { broker: string }) | null;
  /** False if `binding` only stands in, so that another resource may be fuller. */
  isBindingKnown: boolean;
  traffic: TrafficSample | null;
  brokers: Array<{ name: string; messagesPerSecond: number; bytesPerSecond: number }>;
  /** Brokers that are not down, as last counted. */
  runningBrokers: number | null;
  oneBrokerRatio: number | null;
  isEstimated: boolean;
  /** Null unless it stands in for a limit. */
  estimate: DrawnEstimate | null;
  isLoadTested: boolean;
  hasPendingLimit: boolean;
  trail: Array<TrafficSample & { brokerCount?: number }>;
  limit: DrawnLimit | null;
  headroomRatio: number | null;
}

interface Sample {
  labels: Labels;
  value: number;
}

const newestSamples = (lines: Line[]): Sample[] => {
  const atMs = newestMs(lines);
  return lines
    .filter(({ lastMs }) => lastMs === atMs)
    .map(({ labels, samples }) => ({ labels, value: samples.get(atMs)! }));
};
const highest = (samples: Sample[]) => maxBy(samples, ({ value }) => value);

function highestBy(label: string, samples: Sample[]): Map<string, number> {
  return new Map(
    samples.toSorted((a, b) => a.value - b.value).map(({ labels, value }) => [labels[label] ?? '', value]),
  );
}

/**
 * The runners at work at the end of the range. Prometheus can repeat a vanished series for five minutes, so this goes
 * by the time that each runner gives itself, and not by the time of the sample.
 */
function findRunners(answers: Answers, endMs: number, staleAfterMs: number) {
  const judgedAt = ({ samples, lastMs }: Line) => samples.get(lastMs)! * 1000;
  const all = answers.linesOf('evaluatedAt');
  const working = all.filter(
    (line) =>
      line.lastMs === newestMs(all) &&
      // A second for a data source that rounds the time of an instant query.
      endMs - line.lastMs <= line.stepMs + 1000 &&
      line.lastMs - judgedAt(line) <= staleAfterMs,
  );
  const isIdle = (runner: string) =>
    [all, working].filter((lines) => lines.some((line) => line.runner === runner)).length === 1;
  return {
    judgedAtMs: working.length > 0 ? Math.max(...working.map(judgedAt)) : null,
    /** A series that ended before the runner's last sample has become unknown. */
    isCurrent: (line: Line) => working.length > 0 && line.lastMs >= newestMs(working) && !isIdle(line.runner),
    isIdle,
  };
}

/** The brokers that are not down, by time. Of two runners' counts the lower, which gives the smaller whole-cluster limit. */
function countRunning(lines: Line[]): Map<number, number> {
  const fewest = new Map<number, number>();
  for (const runner of new Set(lines.map((line) => line.runner))) {
    const own = lines.filter((line) => line.runner === runner && line.labels.presence !== 'down');
    const byPresence = [...new Set(own.map(({ labels }) => labels.presence))].map((presence) =>
      highestByTime(own.filter(({ labels }) => labels.presence === presence)),
    );
    for (const atMs of byPresence[0]?.keys() ?? []) {
      const count = sum(byPresence.map((counts) => counts.get(atMs) ?? 0));
      fewest.set(atMs, Math.min(count, fewest.get(atMs) ?? count));
    }
  }
  return fewest;
}

function trailOf(answers: Answers, running: Map<number, number>): Reading['trail'] {
  const bytes = highestByTime(answers.linesOf('bytes'));
  return [...highestByTime(answers.linesOf('messages'))]
    .flatMap(([atMs, messagesPerSecond]) =>
      bytes.has(atMs)
        ? { atMs, messagesPerSecond, bytesPerSecond: bytes.get(atMs)!, brokerCount: running.get(atMs) }
        : [],
    )
    .sort((a, b) => a.atMs - b.atMs);
}

/** Null if the mean is fuller still, as it is where a ceiling runs out first. */
function busiestOf(brokers: Reading['brokers'], limit: Limit, meanRatio: number): Reading['binding'] {
  const uses = brokers.map((broker) => ({
    ...utilizationOf(limit, { ...broker, bytesOutPerSecond: null, batchesPerSecond: null }).binding,
    broker: broker.name,
  }));
  const busiest = maxBy(uses, ({ value }) => value);
  return busiest && busiest.value >= meanRatio ? busiest : null;
}

export function readCluster(answers: Answers, endMs: number, staleAfterMs: number): Reading {
  const { judgedAtMs, isCurrent, isIdle } = findRunners(answers, endMs, staleAfterMs);
  const current = (key: SeriesKey) => newestSamples(answers.linesOf(key).filter(isCurrent));

  const [messages, bytes] = [highest(current('messages')), highest(current('bytes'))];
  const running = countRunning(answers.linesOf('brokers'));
  const trail = trailOf(answers, running);
  const atMs = trail.at(-1)?.atMs ?? endMs;
  const traffic = messages && bytes ? { atMs, messagesPerSecond: messages.value, bytesPerSecond: bytes.value } : null;

  // While a runner is at work, a limit that it no longer reports is gone. Without one, the last is the best there is.
  const points = answers.linesOf('limitPoint').filter((line) => judgedAtMs === null || !isIdle(line.runner));
  const moving = [...trail, traffic].findLast(
    (sample) => sample && sample.messagesPerSecond * sample.bytesPerSecond > 0,
  );
  const messageBytes = moving ? moving.bytesPerSecond / moving.messagesPerSecond : USUAL_MESSAGE_BYTES;

  const part = highest(current('partUtilization'));
  // A runner may be newer than the panel, and name a resource that the panel has no words for.
  const binding = highest(
    current('bindingResource').filter(({ labels }) => Object.hasOwn(RESOURCES, labels.resource ?? '')),
  );
  const brokerBytes = highestBy('broker', current('brokerBytes'));
  const brokers = [...highestBy('broker', current('brokerMessages'))].flatMap(([name, messagesPerSecond]) =>
    brokerBytes.has(name) ? { name, messagesPerSecond, bytesPerSecond: brokerBytes.get(name)! } : [],
  );
  const limit = judgedAtMs === null || points.some(isCurrent) ? newestLimit(points, messageBytes) : null;
  const isEstimated = current('basis').some(({ labels }) => labels.basis === 'estimated');
  // Of two runners' figures, the lower.
  const estimated = (figure: string) =>
    minBy(
      current('estimate').filter(({ labels }) => labels.figure === figure),
      ({ value }) => value,
    )?.value ?? null;
  const figures = { proven: estimated('proven'), likely: estimated('likely'), atMost: estimated('at-most') };
  return {
    judgedAtMs,
    state:
      STATES.find((state) => current('state').some(({ labels, value }) => labels.state === state && value > 0)) ?? null,
    utilization: part
      ? {
          kind: part.labels.kind as ResourceName,
          value: part.value,
          isSoft: current('softUtilization').some(({ value }) => value >= part.value),
        }
      : null,
    binding: binding
      ? {
          kind: binding.labels.resource as ResourceName,
          value: binding.value,
          soft: ['warn', 'hint'].includes(binding.labels.alerts ?? '') ? SOME_DOUBT : [],
          broker: binding.labels.broker ?? '',
          fullWithin: (['hours', 'days'] as const).find((time) => time === binding.labels.full_within),
        }
      : limit && busiestOf(brokers, limit.limit, part?.value ?? 0),
    isBindingKnown: binding !== undefined,
    traffic,
    brokers,
    // The last traffic and the last limit are drawn without a runner, so the last count must go with them.
    runningBrokers: running.get(newestMs(answers.linesOf('brokers'))) ?? null,
    oneBrokerRatio: minBy(current('oneBrokerLine'), ({ value }) => value)?.value ?? null,
    hasPendingLimit: current('pendingLimits').some(({ value }) => value > 0),
    isEstimated,
    estimate: isEstimated && Object.values(figures).some(Boolean) ? { messageBytes, bytesPerSecond: figures } : null,
    isLoadTested: current('loadTestRunning').some(({ value }) => value > 0),
    trail,
    limit,
    headroomRatio: minBy(newestSamples(answers.linesOf('headroomLineThreshold')), ({ value }) => value)?.value ?? null,
  };
}
