import { assertFitsDisk, type DiskSituation, highestBytesPerSecond, peakBytesPerBroker } from './disk';
import { UsageError } from './failure';
import type { LoadRequest, RunRequest, SearchRequest } from './run';
import type { Aim, Goal } from './search/goal';
import { assertObservable, type Durations, durationsOf, splitLoadDuration } from './search/profiles';
import { MOST_CONNECTIONS_PER_PRODUCER } from './search/pursue';
import { clamp } from './statistics';
import { LEAST_BATCHES } from './trial/doubts';
import type { TrialPlan } from './trial/trial';
import { formatBytes, formatBytesPerSecond, formatSeconds } from './units';
import type { BatchShape } from './workload';

/** What a run is planned against. */
export interface Circumstances {
  disk: DiskSituation;
  replicaLagSeconds: number;
  sampleIntervalSeconds: number;
  /** Bytes as brokers count them, for the whole cluster. */
  capBytesPerSecond: number;
  capSeconds: number;
}

/** What the user is shown before any load. */
export interface Expectation {
  seconds: number;
  diskBytesPerBroker: number;
  /** For the whole cluster. */
  highestBytesPerSecond: number;
}

/** How long a run's steps usually take, to tell the time that is left. A trial's time includes its warm-up. */
export interface Pace {
  openingSeconds: number;
  warmUpSeconds: number;
  trialSeconds: number;
  confirmationSeconds: number;
  trialsPerAim: number;
}

export interface SearchPlan extends Expectation {
  pace: Pace;
  goals: Goal[];
  durations: Durations;
}

export interface LoadPlan extends Expectation {
  pace: Pace;
  trial: TrialPlan;
  warmUpSeconds: number;
  observationSeconds: number;
}

/** Before the confirmation, the repeat with more connections included. From the simulator. */
const TYPICAL_TRIALS = { guided: 4, bisect: 8 };
const TYPICAL_RECOVERY_SECONDS = 2;
export const FIXED_RATE_PRODUCERS = 32;
/** A broker serves a connection's requests one at a time, so this many keep up while each takes under 50 ms. */
const REQUESTS_PER_SECOND_PER_CONNECTION = 20;
/** At full speed, few producers with full requests cost both sides least. */
const FULL_SPEED_PRODUCERS = 8;

/** A search repeats a shortfall with more connections. A run at a given rate cannot, so it opens enough at once. */
export function connectionsFor(producerBatchesPerSecond: number, brokerCount: number): number {
  const needed = Math.ceil(producerBatchesPerSecond / brokerCount / REQUESTS_PER_SECOND_PER_CONNECTION);
  return clamp(needed, 1, MOST_CONNECTIONS_PER_PRODUCER);
}

export function assertWithinTime(seconds: number, { capSeconds }: Circumstances): void {
  if (seconds > capSeconds) {
    throw new UsageError(
      'over-cap',
      `This run would take about ${formatSeconds(seconds)}, and caps.duration allows ${formatSeconds(capSeconds)}.`,
    );
  }
}

export function assertWithinRate(bytesPerSecond: number, { capBytesPerSecond }: Circumstances): void {
  if (bytesPerSecond > capBytesPerSecond) {
    throw new UsageError(
      'over-cap',
      `With record framing this load is ${formatBytesPerSecond(bytesPerSecond)}, and caps.rate allows ${formatBytesPerSecond(capBytesPerSecond)}.`,
    );
  }
}

function highestRate({ disk, capBytesPerSecond }: Circumstances, seconds: number) {
  const byDisk = highestBytesPerSecond(disk, seconds);
  const reason =
    byDisk < capBytesPerSecond
      ? `the disk budget of ${formatBytes(disk.budgetBytesPerBroker)} a broker (caps.diskPerBroker) allows, with topics trimmed every ${formatSeconds(disk.retentionCheckSeconds)}`
      : 'caps.rate allows';
  return { bytesPerSecond: Math.min(byDisk, capBytesPerSecond), reason };
}

export function planSearch(
  request: SearchRequest,
  aims: ReadonlyArray<Aim & { shape: BatchShape }>,
  circumstances: Circumstances,
): SearchPlan {
  const { disk, capSeconds } = circumstances;
  const durations = durationsOf(request.profile, circumstances.replicaLagSeconds);
  const { warmUpSeconds, observationSeconds, confirmationSeconds } = durations;
  assertObservable(
    observationSeconds,
    circumstances.sampleIntervalSeconds,
    'Use a longer --profile, or scrape more often.',
  );

  const overheadSeconds = warmUpSeconds + TYPICAL_RECOVERY_SECONDS;
  const pace: Pace = {
    openingSeconds: durations.leastClusterWarmUpSeconds,
    warmUpSeconds,
    trialSeconds: overheadSeconds + observationSeconds,
    confirmationSeconds: overheadSeconds + confirmationSeconds,
    trialsPerAim: TYPICAL_TRIALS[request.strategy],
  };
  const seconds =
    pace.openingSeconds + aims.length * (pace.trialsPerAim * pace.trialSeconds + pace.confirmationSeconds);
  assertWithinTime(seconds, circumstances);

  const highest = highestRate(circumstances, capSeconds);
  const goals = aims.map(({ shape, ...aim }): Goal => {
    const lowestRate = (LEAST_BATCHES * shape.messagesPerBatch * disk.brokerCount) / observationSeconds;
    const lowestBytesPerSecond = lowestRate * shape.wireBytesPerMessage;
    assertFitsDisk(disk, lowestBytesPerSecond, capSeconds);
    if (lowestBytesPerSecond > highest.bytesPerSecond) {
      throw new UsageError(
        'over-cap',
        `The smallest step at ${formatBytes(aim.messageBytes)} is ${formatBytesPerSecond(lowestBytesPerSecond)}, which is more than ${highest.reason}.`,
      );
    }
    return {
      ...aim,
      shape,
      lowestRate,
      highestRate: highest.bytesPerSecond / shape.wireBytesPerMessage,
      highestRateReason: highest.reason,
    };
  });
  return {
    goals,
    durations,
    pace,
    seconds,
    highestBytesPerSecond: highest.bytesPerSecond,
    diskBytesPerBroker: peakBytesPerBroker(disk, highest.bytesPerSecond, capSeconds),
  };
}

export function planLoad(request: LoadRequest, shape: BatchShape, circumstances: Circumstances): LoadPlan {
  const { disk } = circumstances;
  const { messageBytes, durationSeconds, workload } = request;
  const times = splitLoadDuration(durationSeconds);
  assertObservable(times.observationSeconds, circumstances.sampleIntervalSeconds, 'Give a longer --duration.');

  // Filling a backlog comes on top of the duration, and at full speed nobody knows how long it takes.
  const backlogBytes = workload.consumerBacklogBytes * disk.brokerCount;
  const bytesPerSecond =
    request.bytesPerSecond === 'max'
      ? highestRate(circumstances, backlogBytes > 0 ? circumstances.capSeconds : durationSeconds).bytesPerSecond
      : (request.bytesPerSecond / messageBytes) * shape.wireBytesPerMessage;
  const seconds = durationSeconds + backlogBytes / bytesPerSecond;
  assertWithinRate(bytesPerSecond, circumstances);
  assertWithinTime(seconds, circumstances);
  assertFitsDisk(disk, bytesPerSecond, seconds);

  const producers = request.bytesPerSecond === 'max' ? FULL_SPEED_PRODUCERS : FIXED_RATE_PRODUCERS;
  const producerMessagesPerSecond = bytesPerSecond / shape.wireBytesPerMessage / producers;
  const connections = connectionsFor(producerMessagesPerSecond / shape.messagesPerBatch, disk.brokerCount);
  return {
    ...times,
    pace: {
      openingSeconds: 0,
      warmUpSeconds: seconds - times.observationSeconds,
      trialSeconds: seconds,
      confirmationSeconds: 0,
      trialsPerAim: 1,
    },
    seconds,
    highestBytesPerSecond: bytesPerSecond,
    diskBytesPerBroker: peakBytesPerBroker(disk, bytesPerSecond, seconds),
    trial: {
      target: 'point',
      purpose: 'fixed-load',
      messageBytes,
      producers,
      producerMessagesPerSecond,
      connectionsPerProducer: request.bytesPerSecond === 'max' ? 1 : connections,
      long: false,
    },
  };
}

export function describeRate(request: RunRequest, { highestBytesPerSecond }: Expectation): string {
  const rate = `${formatBytesPerSecond(highestBytesPerSecond)} for the cluster`;
  if (request.kind === 'replay') {
    return `up to ${rate}`;
  }
  const isFixed = request.kind === 'load' && request.bytesPerSecond !== 'max';
  return isFixed ? `${rate}, with record framing` : `what the cluster takes, up to ${rate}`;
}
