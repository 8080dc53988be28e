import type { ClusterDetail, ClusterRow } from '../../src/core/api/cluster-replies';
import { thresholdsSchema } from '../../src/core/capacity/congestion';
import { gapAt, type HistoryChart } from '../../src/core/planning/history/points';
import type { Bound, Limit, Point } from '../../src/core/capacity/limit';
import { utilizationOf } from '../../src/core/capacity/utilization';
import type { RunWithTrials } from '../../src/core/testing/run';
import type { Target, Verdict } from '../../src/core/testing/trial/trial';
import type { BrokerStatus, TrafficSample } from '../../src/core/cluster/status';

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
    id: '4f2a',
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
export function clusterStatus(changes: Partial<ClusterDetail> = {}): ClusterDetail {
  const { limit = LIMIT, traffic = sample(1000, 25_000) } = changes;
  const utilization =
    limit && traffic && utilizationOf(limit, { ...traffic, bytesOutPerSecond: 90e6, batchesPerSecond: null });
  const bindingResource = utilization?.binding ?? null;
  return {
    bindingResource: bindingResource && { ...bindingResource, broker: 'kafka-1' },
    basis: limit && 'typed',
    name: 'production',
    state: 'ok',
    summary: 'It can lose a broker.',
    hasFault: (changes.state ?? 'ok') !== 'ok',
    runsOut: null,
    reportingBrokerCount: traffic ? 3 : 0,
    estimate: null,
    utilization,
    dataAgeSeconds: 1,
    staleAfterSeconds: 60,
    problems: [],
    thresholds: thresholdsSchema.parse({}),
    brokers: [
      {
        name: 'kafka-1',
        presence: 'up',
        state: 'up',
        ratios: utilization?.ratios ?? [],
        bindingResource,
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
    pendingLimits: [],
    topTopicsBy: 'boundary',
    explanation: null,
    limitSource: limit && 'search 4f2a on staging',
    run: null,
    headroomRatio: 0.8,
    brokerCount: 3,
    brokersItCanLose: utilization && 1,
    canLoseBroker: {
      verdict:
        changes.brokersItCanLose === 0 ? 'no' : utilization && changes.brokersItCanLose !== null ? 'yes' : 'unknown',
      capacity: 'yes',
      summary: '',
    },
    loss: { threshold: 0.95, brokers: [], outcomes: [], replacements: [], assumptions: [] },
    oneBrokerRatio: null,
    resources: bindingResource ? [{ name: bindingResource.kind, broker: 'kafka-1', ratio: bindingResource.value }] : [],
    disks: [],
    recovery: { catchingUp: [], replacements: [] },
    hasLimit: limit !== null,
    limitAgeSeconds: null,
    limitId: null,
    nextRetestAt: null,
    loadRefusal: 'It is only watched.',
    ...changes,
  };
}

/** A broker at this share of `LIMIT`, with messages of 1 kB. */
export function brokerAt(name: string, share: number, changes: Partial<BrokerStatus> = {}): BrokerStatus {
  const [broker] = clusterStatus({ traffic: sample(1000, 50_000 * share) }).brokers;
  return { ...broker!, name, state: share > 0.95 ? 'near-limit' : (changes.presence ?? 'up'), ...changes };
}

export function clusterRow(changes: Partial<ClusterDetail & ClusterRow> = {}): ClusterRow {
  return { sparkline: [0.4, null, 0.5], labels: {}, ...clusterStatus(changes) };
}

/** One step of a minute for each utilization of `LIMIT`, up to `toMs`. Null is a gap. */
export function historyOf(utilizations: Array<number | null>, toMs: number): HistoryChart {
  const points = utilizations.map((utilization, index) => {
    const scaled = (full: number) => (utilization === null ? null : full * utilization);
    const traffic = { messagesPerSecond: scaled(50_000), bytesPerSecond: scaled(50e6), brokerCount: utilization && 3 };
    const atMs = toMs - (utilizations.length - index) * 60_000;
    return { ...gapAt(atMs), ...traffic, utilization, handlerIdleRatio: scaled(0.5), isrShrunkShare: scaled(0) };
  });
  return { source: 'runner', note: null, stepMs: 60_000, points, marks: [] };
}
