import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { UsageError } from '../../base/failure';
import type { RunRequest } from '../run';
import { MOST_CONNECTIONS_PER_PRODUCER } from '../search/next-move';
import { clamp } from '../../base/statistics';
import { formatBytesPerSecond, formatSeconds, formatSetSeconds } from '../../base/units';
import { LINGER_SECONDS, packedBatches } from '../../capacity/batching';
import type { TrialPlan } from '../trial/trial';
import type { BatchShape, Workload } from '../../capacity/workload';
import { describeBudget, describeTrimming, type DiskSituation, highestBytesPerSecond } from './disk';

/** What a run is planned against. */
export interface RunConstraints {
  disk: DiskSituation;
  replicaLagSeconds: number;
  sampleIntervalSeconds: number;
  /** Bytes as brokers count them, for the whole cluster. */
  capBytesPerSecond: number;
  capSeconds: number;
}

export const expectationSchema = outputObject(
  { id: 'Expectation', description: 'What the user is shown before any load.' },
  () => ({
    seconds: z.number(),
    diskBytesPerBroker: z.number(),
    highestBytesPerSecond: z.number().describe('For the whole cluster.'),
  }),
);
export type Expectation = z.infer<typeof expectationSchema>;

/** How long a run's steps usually take, to tell the time that is left. A trial's time includes its warm-up. */
export interface Pace {
  openingSeconds: number;
  warmUpSeconds: number;
  trialSeconds: number;
  confirmationSeconds: number;
  trialsPerAim: number;
  /** Of a search. A trial that congests ends early, so the usual one is shorter than `trialSeconds`. */
  usualTrialSeconds?: number;
  ceilingConfirmationSeconds?: number;
  longWarmUpSeconds?: number;
  probeSeconds?: number;
  /** The rechecks and the soak that end a search. */
  closingSeconds?: number;
}

export const FIXED_RATE_PRODUCERS = 32;
/** A broker serves a connection's requests one at a time, so this many keep up while each takes under 50 ms. */
const REQUESTS_PER_SECOND_PER_CONNECTION = 20;

/** A search repeats a shortfall with more connections. A run at a given rate cannot, so it opens enough at once. */
export function connectionsFor(producerRequestsPerSecond: number, brokerCount: number): number {
  const needed = Math.ceil(producerRequestsPerSecond / brokerCount / REQUESTS_PER_SECOND_PER_CONNECTION);
  return clamp(needed, 1, MOST_CONNECTIONS_PER_PRODUCER);
}

/**
 * A request carries the full batches that Java's producers would pack, and at least those that one of ours gathers in a
 * linger. The rate is not divided among a producer's connections: doubling those must double what can be in flight.
 */
export function batchesPerRequestOf(
  workload: Workload,
  full: BatchShape,
  { producers, producerMessagesPerSecond }: Pick<TrialPlan, 'producers' | 'producerMessagesPerSecond'>,
  brokerCount: number,
): number {
  const most = workload.batchBytes === 0 ? 1 : workload.partitionsPerBroker * workload.topics;
  const producerBatchesPerSecond = producerMessagesPerSecond / full.messagesPerBatch;
  const gathered = Math.floor((producerBatchesPerSecond / brokerCount) * LINGER_SECONDS);
  const packed = packedBatches(workload, producers * producerBatchesPerSecond, brokerCount);
  return clamp(workload.batchesPerRequest ?? Math.max(gathered, packed), 1, most);
}

export function assertWithinTime(seconds: number, { capSeconds }: RunConstraints): void {
  if (seconds > capSeconds) {
    throw new UsageError(
      'over-cap',
      `This run would take about ${formatSeconds(seconds)}, and caps.duration allows ${formatSetSeconds(capSeconds)}.`,
    );
  }
}

export function assertWithinRate(bytesPerSecond: number, { capBytesPerSecond }: RunConstraints): void {
  if (bytesPerSecond > capBytesPerSecond) {
    throw new UsageError(
      'over-cap',
      `With record framing this load is ${formatBytesPerSecond(bytesPerSecond)}, and caps.rate allows ${formatBytesPerSecond(capBytesPerSecond)}.`,
    );
  }
}

export function rateCap({ disk, capBytesPerSecond }: RunConstraints, seconds: number) {
  const byDisk = highestBytesPerSecond(disk, seconds);
  const reason =
    byDisk < capBytesPerSecond ? `${describeBudget(disk)} allows, with ${describeTrimming(disk)}` : 'caps.rate allows';
  return { bytesPerSecond: Math.min(byDisk, capBytesPerSecond), reason };
}

export function describeRate(request: RunRequest, { highestBytesPerSecond }: Expectation): string {
  const rate = `${formatBytesPerSecond(highestBytesPerSecond)} for the cluster`;
  if (request.kind === 'replay') {
    return `up to ${rate}`;
  }
  const isFixed = request.kind === 'load' && request.bytesPerSecond !== 'max';
  return isFixed ? `${rate}, with record framing` : `what the cluster takes, up to ${rate}`;
}
