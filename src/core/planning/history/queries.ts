import { ofFirstRelease, pastOf, REPORTING } from '../../cluster/selectors';
import type { SeriesKey } from '../../cluster/series';
import type { HistoryPoint } from './points';

export type Figure = keyof Pick<
  HistoryPoint,
  | 'messagesPerSecond'
  | 'bytesPerSecond'
  | 'brokerCount'
  | 'utilization'
  | 'busiestUtilization'
  | 'handlerIdleRatio'
  | 'isrShrunkShare'
>;

/** A sample stands in for this long, as where scrapes are further apart than the steps. Prometheus would allow 5 min. */
const STANDS_IN_SECONDS = 120;

type Take = 'min' | 'max' | 'last';

function overStep(take: Take, series: string, stepMs: number): string {
  const recent = `${series} and time() - timestamp(${series}) <= ${STANDS_IN_SECONDS}`;
  return `${take}_over_time(${series}[${stepMs}ms]) or (${recent})`;
}

/** PromQL for each figure over the `stepMs` before each moment, from the runner's own series. Two runners count once. */
export function historyQueries(cluster: string, stepMs: number): Record<Figure, string> {
  const over = (take: Take, key: SeriesKey, matcher?: string) =>
    pastOf(cluster)(key, matcher, (series) => overStep(take, series, stepMs));
  return {
    messagesPerSecond: `max(${over('last', 'messages')})`,
    bytesPerSecond: `max(${over('last', 'bytes')})`,
    brokerCount: `sum(max by (presence) (${over('last', 'brokers', REPORTING)}))`,
    utilization: `max(${over('max', 'utilization')})`,
    busiestUtilization: `max(${over('max', 'brokerUtilization')})`,
    handlerIdleRatio: `min(${over('min', 'brokerHandlerIdle')})`,
    isrShrunkShare: `max(${over('max', 'isrShrunk')})`,
  };
}

/** Like `historyQueries`, with one series for each resource, named in the label `resource`. */
export function resourceHistoryQuery(cluster: string, stepMs: number): string {
  const ratios = pastOf(cluster)('resourceRatio', undefined, (series) => overStep('max', series, stepMs));
  return `max by (resource) (${ratios})`;
}

/** These have a value only where a broker was down, named in the label `broker`, or a load test ran. */
export function happeningQueries(cluster: string, stepMs: number) {
  const over = (key: SeriesKey, matcher?: string) =>
    pastOf(cluster)(key, matcher, (series) => overStep('max', series, stepMs));
  return {
    down: `max by (broker) (${over('brokerPresence', 'presence="down"')}) == 1`,
    isLoaded: `max(${over('loadTestRunning')}) == 1`,
  };
}

/** The utilization at the moment that `historyQueries` gives the traffic of. */
export function utilizationOfTrafficQuery(cluster: string, stepMs: number): string {
  return `max(${pastOf(cluster)('utilization', undefined, (series) => overStep('last', series, stepMs))})`;
}

/** Has a value for each step that release 0.1.0 exported, which believed every sample. */
export function uncheckedStepsQuery(cluster: string, stepMs: number): string {
  return `max(${overStep('max', ofFirstRelease(cluster).raw('utilization'), stepMs)})`;
}
