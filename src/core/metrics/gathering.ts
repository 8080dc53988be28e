/**
 * Signals that a broker exports as many series: one for each network thread, or for each replica. A page's are put
 * together as it is read. Prometheus is asked to do that itself, so that its answer has one series for each broker.
 */
import { groupBy, sum } from '../base/statistics';
import type { Signal } from './sample';
import { formatMatchers, type Labels, type Matcher } from './selector';

interface Reading {
  labels: Labels;
  value: number;
}

interface Pattern {
  name: string;
  matchers: readonly Matcher[];
  signal: Signal;
}

export const GATHERED = ['listenerIdleRatio', 'connections', 'logBytes'] as const satisfies readonly Signal[];
export type GatheredSignal = (typeof GATHERED)[number];

export const isGathered = (signal: Signal): signal is GatheredSignal =>
  (GATHERED as readonly Signal[]).includes(signal);

/** A wait is booked when it ends, so a thread's idle share can pass 1 a little. Much more is no share at all. */
export const MOST_THREAD_IDLE = 2;

/** Each listener has threads of its own, so quiet ones would hide one that is full. */
function leastIdleListener(readings: readonly Reading[]): number | undefined {
  const shares = readings.filter(({ value }) => value <= MOST_THREAD_IDLE);
  const means = [...groupBy(shares, ({ labels }) => labels.listener).values()].map(
    (threads) => sum(threads.map(({ value }) => Math.min(1, value))) / threads.length,
  );
  return means.length > 0 ? Math.min(...means) : undefined;
}

/** From the series of one page that have a value. */
export function gather(signal: GatheredSignal, readings: readonly Reading[]): number | undefined {
  if (signal === 'listenerIdleRatio') {
    return leastIdleListener(readings);
  }
  return readings.length > 0 ? sum(readings.map(({ value }) => value)) : undefined;
}

/** The labels in which the series of one broker differ. Any other tells apart two scrapes of the same broker. */
const THREAD_LABELS = 'networkProcessor, networkprocessor, network_processor';
const PART_LABELS = `${THREAD_LABELS}, listener, topic, partition, is_future, shard`;

export interface GatherQuery {
  cluster: readonly Matcher[];
  /** What the answer is by. The first is the broker label. */
  labels: readonly string[];
  /** A thread's idle share is its median over this long, so that no one sample decides. */
  seconds: number;
  delaySeconds?: number;
}

/** PromQL for the same figure as `gather`, with one series for each broker. It names each metric exactly. */
export function gatherQuery(patterns: readonly Pattern[], signal: GatheredSignal, query: GatherQuery): string {
  const { cluster, labels, seconds, delaySeconds = 0 } = query;
  const by = `by (${labels.join(', ')})`;
  const offset = delaySeconds > 0 ? ` offset ${Math.ceil(delaySeconds)}s` : '';
  const ofSeries = (series: string) => {
    if (signal !== 'listenerIdleRatio') {
      return `max ${by} (sum without (${PART_LABELS}) (${series} >= 0))`;
    }
    const idle = `quantile_over_time(0.5, ${series}[${Math.ceil(seconds)}s]${offset}) >= 0 <= ${MOST_THREAD_IDLE}`;
    return `min ${by} (avg without (${THREAD_LABELS}) (clamp_max(${idle}, 1)))`;
  };
  const selectors = patterns
    .filter((pattern) => pattern.signal === signal)
    .flatMap(({ name, matchers }) =>
      [name, name.toLowerCase()].map((spelling) => spelling + formatMatchers([...matchers, ...cluster])),
    );
  return [...new Set(selectors)].map(ofSeries).join(' or ');
}
