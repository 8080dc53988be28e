/** The figures of a broker's own resources that take more than one signal, or that some pages give wrongly. */
import { MOST_THREAD_IDLE } from './gathering';
import { namingOf, PROCESS_NAMING } from './namings';
import type { Findings, Sample, Signal } from './sample';

/** Gauges that change slowly, so that a value which no other sample bears out is a fault. */
export const STEADY: readonly Signal[] = [
  'networkIdleRatio',
  'listenerIdleRatio',
  'replicaCount',
  'connections',
  'openFiles',
  'maxOpenFiles',
  'availableProcessors',
  'logBytes',
];

/** Kafka divides a thread's waits by 30 s at least, however short its life, and a scrape or two may follow. */
const WARM_UP_SECONDS = 60;
/** From the start of a process to that of its network threads, where it has no logs to recover. */
const STARTUP_SECONDS = 60;

/** Whether its network threads may be so new that they read as busy. Handlers start with them, and count their time. */
export function areThreadsNew({ atMs, values }: Sample): boolean {
  const ageSeconds = atMs / 1000 - (values.processStartSeconds ?? NaN);
  const idleSeconds = (values.brokerPoolIdleNanoseconds ?? values.handlerIdleNanoseconds ?? 0) / 1e9;
  return ageSeconds < STARTUP_SECONDS + WARM_UP_SECONDS && idleSeconds < WARM_UP_SECONDS;
}

/** Of the busiest listener. The mean over all threads is never higher, so it only stands in. */
export function networkBusyRatio(read: (signal: Signal) => number | null): number | null {
  const idle = [read('listenerIdleRatio'), read('networkIdleRatio')].filter(
    (ratio): ratio is number => ratio !== null && ratio <= MOST_THREAD_IDLE,
  );
  return idle.length > 0 ? 1 - Math.min(1, ...idle) : null;
}

/** Whether a signal tells of the whole of the broker's process. A relay's `process_*` series are the relay's own. */
export function isOfBroker(signal: Signal, naming: string, known: Findings['known'] | undefined): boolean {
  const { isRelayed, partial } = namingOf(naming) ?? {};
  const origin = known?.get(signal)?.naming;
  return !(isRelayed && origin === PROCESS_NAMING.id) && !(origin === naming && partial?.includes(signal));
}
