import type { Finding } from '../../core/congestion';
import { leastWindowSeconds } from '../../core/search/profiles';
import { findForeignTraffic } from '../../core/trial/foreign-traffic';
import { assertNoSetUpError } from '../../core/trial/kafka-errors';
import { nowMs } from '../clock';
import type { Load } from '../load/contract';
import { pause } from './pause';
import type { Rig } from './rig';

const POLL_MS = 250;
const LEAST_FOREIGN_WINDOW_SECONDS = 5;

/**
 * Lets a load run for a time, or until `done`. It returns early when a worker is missing, and with a finding when
 * someone else starts to use the cluster: overloading it for the rest of a long trial would harm them.
 */
export async function hold(
  { recorder, topics, config, signal }: Rig,
  load: Load,
  seconds: number,
  done: () => boolean = () => false,
): Promise<Finding<'foreign-traffic'> | null> {
  const windowMs = 1000 * Math.max(LEAST_FOREIGN_WINDOW_SECONDS, leastWindowSeconds(recorder.sampleIntervalSeconds));
  const endMs = nowMs() + seconds * 1000;
  let foreign: Finding<'foreign-traffic'> | null = null;
  // Not awaited, because a slow source of metrics must not stretch the load.
  const timer = setInterval(() => {
    void recorder.window(nowMs() - windowMs, nowMs()).then((window) => {
      foreign ??= findForeignTraffic(window, topics.names, config.caps.foreignBytesPerSecond);
    });
  }, windowMs / 2);
  try {
    while (nowMs() < endMs && !foreign && !done() && load.progress().missingWorkers === 0) {
      await pause(Math.min(POLL_MS, endMs - nowMs()), signal);
      assertNoSetUpError(load.progress().errors);
    }
    return foreign;
  } finally {
    clearInterval(timer);
  }
}
