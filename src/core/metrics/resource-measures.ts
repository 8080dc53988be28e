/** The figures of a broker's own resources that take more than one signal, or that some pages give wrongly. */
import { MOST_THREAD_IDLE } from './gathering';
import { namingOf, PROCESS_NAMING } from './namings';
import { type Findings, type Sample, type Signal, splitLives } from './sample';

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

/**
 * For a thread's first 30 s, Kafka divides its waits by its age + 30 s. An idle one so reads as busy, and at most as
 * half idle, until it leaps to the truth.
 */
const WARM_UP = { seconds: 30, mostIdle: 0.5 };
/** From the start of a process to that of its network threads, where it has no logs to recover. */
const STARTUP_SECONDS = 90;
/** The value of BrokerState once it serves clients. */
const RUNNING = 3;

/** Whether its network threads may be warming up. Handlers start with them, and two pools may count into one meter. */
export function areThreadsNew({ atMs, values }: Sample): boolean {
  const ageSeconds = atMs / 1000 - (values.processStartSeconds ?? NaN);
  const idleSeconds = (values.brokerPoolIdleNanoseconds ?? values.handlerIdleNanoseconds ?? 0) / 1e9;
  const isYoung = ageSeconds < STARTUP_SECONDS + WARM_UP.seconds && idleSeconds < 2 * WARM_UP.seconds;
  return isYoung || (values.brokerState ?? RUNNING) < RUNNING;
}

/** The busy share, unless warming up can explain it. A gauge is read from the last three samples. */
export function unlessWarmingUp(busy: number | null, samples: readonly Sample[]): number | null {
  if (busy === null || 1 - busy > WARM_UP.mostIdle) {
    return busy;
  }
  const sinceMs = (samples.at(-3) ?? samples[0]!).atMs - WARM_UP.seconds * 1000;
  const recent = samples.slice(Math.max(0, samples.findIndex(({ atMs }) => atMs >= sinceMs) - 1));
  return recent.some(areThreadsNew) || splitLives(recent).length > 1 ? null : busy;
}

/** Of the busiest listener. The mean over all threads is never higher, so it only stands in. */
export function networkBusyRatio(read: (signal: Signal) => number | null): number | null {
  const idle = [read('listenerIdleRatio'), read('networkIdleRatio')].filter(
    (ratio): ratio is number => ratio !== null && ratio <= MOST_THREAD_IDLE,
  );
  return idle.length > 0 ? 1 - Math.min(1, ...idle) : null;
}

const OF_PROCESS: readonly Signal[] = ['processCpuSeconds', 'openFiles', 'maxOpenFiles'];

/** Whether a signal tells of the whole of the broker's process. A relay's `process_*` series are the relay's own. */
export function isOfBroker(measure: string, naming: string, known: Findings['known'] | undefined): boolean {
  const signal = OF_PROCESS.find((each) => each === measure);
  if (!signal) {
    return true;
  }
  const { isRelayed, partial } = namingOf(naming) ?? {};
  return !partial?.includes(signal) && !(isRelayed && known?.get(signal)?.naming === PROCESS_NAMING.id);
}
