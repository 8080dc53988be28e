import type { LoadRequest } from '../run';
import { assertObservable, splitLoadDuration } from '../search/profiles';
import type { TrialPlan } from '../trial/trial';
import { messagesPerSecondWithin, shapeAt } from '../../capacity/batching';
import type { BatchShape } from '../../capacity/workload';
import { assertFitsDisk, peakBytesPerBroker } from './disk';
import {
  assertWithinRate,
  assertWithinTime,
  batchesPerRequestOf,
  type RunConstraints,
  connectionsFor,
  type Expectation,
  FIXED_RATE_PRODUCERS,
  rateCap,
  type Pace,
} from './plan';

export interface LoadPlan extends Expectation {
  pace: Pace;
  trial: TrialPlan;
  warmUpSeconds: number;
  observationSeconds: number;
}

/** At full speed, few producers with full requests cost both sides least. */
const FULL_SPEED_PRODUCERS = 8;

export function planLoad(request: LoadRequest, full: BatchShape, constraints: RunConstraints): LoadPlan {
  const { disk } = constraints;
  const { messageBytes, durationSeconds, workload } = request;
  const times = splitLoadDuration(durationSeconds);
  assertObservable(times.observationSeconds, constraints.sampleIntervalSeconds, 'Give a longer --duration.');

  // Filling a backlog comes on top of the duration, and at full speed nobody knows how long it takes.
  const backlogBytes = workload.consumerBacklogBytes * disk.brokerCount;
  const cap = () => rateCap(constraints, backlogBytes > 0 ? constraints.capSeconds : durationSeconds).bytesPerSecond;
  const messagesPerSecond =
    request.bytesPerSecond === 'max'
      ? messagesPerSecondWithin(cap(), workload, full, disk.brokerCount)
      : request.bytesPerSecond / messageBytes;
  const shape = shapeAt(workload, full, { messagesPerSecond, brokerCount: disk.brokerCount });
  const bytesPerSecond = request.bytesPerSecond === 'max' ? cap() : messagesPerSecond * shape.wireBytesPerMessage;
  const seconds = durationSeconds + backlogBytes / bytesPerSecond;
  assertWithinRate(bytesPerSecond, constraints);
  assertWithinTime(seconds, constraints);
  assertFitsDisk(disk, bytesPerSecond, seconds);

  const producers = request.bytesPerSecond === 'max' ? FULL_SPEED_PRODUCERS : FIXED_RATE_PRODUCERS;
  const producerMessagesPerSecond = messagesPerSecond / producers;
  const batches = batchesPerRequestOf(workload, full, { producers, producerMessagesPerSecond }, disk.brokerCount);
  const connections = connectionsFor(producerMessagesPerSecond / shape.messagesPerBatch / batches, disk.brokerCount);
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
