import { thresholdsSchema } from '../../src/core/congestion';
import type { Bound, Limit, Point } from '../../src/core/limit/limit';
import { utilizationOf } from '../../src/core/limit/utilization';
import type { RunWithTrials } from '../../src/core/run';
import type { Target, Verdict } from '../../src/core/trial/trial';
import type { ClusterStatus, TrafficSample } from '../../src/core/watch/status';

export function point(messageBytes: number, messagesPerSecond: number, bound: Bound = 'measured'): Point {
  return { messageBytes, messagesPerSecond, bytesPerSecond: messageBytes * messagesPerSecond, bound };
}

export function sample(messageBytes: number, messagesPerSecond: number, atMs = 0): TrafficSample {
  return { atMs, messagesPerSecond, bytesPerSecond: messageBytes * messagesPerSecond };
}

export const LIMIT: Limit = {
  formatVersion: 1,
  brokerCount: 3,
  points: [point(100, 200_000), point(1000, 50_000), point(10_000, 6000, 'at-least')],
};

/** A search of three sizes, with only the fields that pages read. */
export function searchWith(points: Point[], trials: Array<[bytes: number, rate: number, Verdict, Target?]>) {
  return {
    cluster: 'staging',
    startedBy: 'ops@bastion',
    request: { kind: 'search', sizesBytes: [100, 1000, 10_000] },
    activity: { phase: 'observation', text: 'Observing 8 producers at 1 kB' },
    points,
    trials: trials.map(([bytes, rate, verdict, target = 'point']) => ({
      target,
      verdict,
      causes: [],
      evidence: { offered: sample(bytes, rate) },
    })),
  } as unknown as RunWithTrials;
}

/** By default a healthy cluster at half of `LIMIT`. Utilization follows from the limit and the traffic. */
export function clusterStatus(changes: Partial<ClusterStatus> = {}): ClusterStatus {
  const { limit = LIMIT, traffic = sample(1000, 25_000) } = changes;
  const utilization =
    limit && traffic && utilizationOf(limit, { ...traffic, bytesOutPerSecond: 90e6, batchesPerSecond: null });
  return {
    name: 'production',
    state: 'ok',
    summary: 'It can lose a broker.',
    utilization,
    dataAgeSeconds: 1,
    staleAfterSeconds: 60,
    problems: [],
    thresholds: thresholdsSchema.parse({}),
    brokers: [
      {
        name: 'kafka-1',
        presence: 'up',
        handlerIdleRatio: 0.7,
        messagesPerSecond: traffic?.messagesPerSecond ?? null,
        bytesPerSecond: traffic?.bytesPerSecond ?? null,
        underReplicatedPartitions: 0,
        utilization,
      },
    ],
    traffic,
    trail: [],
    limit,
    limitSource: limit && 'search 4f2a on staging',
    run: null,
    ...changes,
  };
}
