import { findCongestion } from '../../core/congestion';
import { Failure, type Problem } from '../../core/failure';
import { leastWindowSeconds } from '../../core/search/profiles';
import { findMetricsGap } from '../../core/trial/doubts';
import { findForeignTraffic } from '../../core/trial/foreign-traffic';
import { nowMs } from '../clock';
import { pause } from './pause';
import type { Site } from './site';

/** A client that watches the lock, as the demo's traffic does, has this long to make way. */
const GRACE_MS = 15_000;

async function nameUnderReplicatedTopics({ cluster }: Site): Promise<string> {
  const { topicMetadata } = await cluster.metadata('all');
  const names = topicMetadata
    .filter(({ partitionMetadata }) => partitionMetadata.some(({ isr, replicas }) => isr.length < replicas.length))
    .map(({ topic }) => `"${topic}"`);
  return names.length > 0 ? ` Under-replicated topics: ${names.slice(0, 5).join(', ')}.` : '';
}

async function findObstacle(site: Site, windowMs: number, judgedMs: number): Promise<Problem | null> {
  const { config, cluster, recorder } = site;
  const window = await recorder.window(nowMs() - windowMs, nowMs(), judgedMs);
  const doubt =
    findMetricsGap(window, cluster.brokerIds.length) ??
    findForeignTraffic(window, [], config.caps.foreignBytesPerSecond);
  if (doubt) {
    return { code: doubt.cause, message: doubt.message };
  }
  const [congestion] = findCongestion(window, config.thresholds);
  return congestion
    ? {
        code: 'congested-at-rest',
        message: `The cluster is congested without any test. ${congestion.message}${await nameUnderReplicatedTopics(site)}`,
      }
    : null;
}

/** Refuses a cluster that is in use, is sick already, or could not be judged by its metrics. */
export async function awaitQuietCluster(site: Site, observationSeconds: number, signal: AbortSignal): Promise<void> {
  const windowMs = leastWindowSeconds(site.recorder.sampleIntervalSeconds) * 1000;
  const deadlineMs = nowMs() + GRACE_MS + windowMs;
  for (;;) {
    const obstacle = await findObstacle(site, windowMs, observationSeconds * 1000);
    if (!obstacle) {
      return;
    }
    if (nowMs() > deadlineMs) {
      throw new Failure(obstacle.code, `Nothing was loaded. ${obstacle.message}`);
    }
    await pause(500, signal);
  }
}
