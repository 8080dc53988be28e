import { formatBytes, formatBytesPerSecond, formatCount, formatPercent, formatSeconds } from '../base/units';
import { counted, orUnknown } from '../base/words';
import type { Traffic } from '../capacity/limit';
import { formatRate, PURPOSE_WORDS } from './run-words';
import type { Trial } from './trial/trial';

type Facts = Array<[label: string, value: string | null]>;

const inMs = (ms: number) => `${formatCount(ms)} ms`;
const perBroker = ({ messagesPerSecond, bytesPerSecond }: Traffic) =>
  `${formatCount(messagesPerSecond)} msg/s, ${formatBytesPerSecond(bytesPerSecond)} in, per broker`;

export function describeDelivery({ evidence, delivered }: Trial): string {
  return `Each broker was offered ${formatRate('point', evidence.offered)}, and delivery was ${formatRate('point', delivered)}.`;
}

/** What a trial sent, and how the cluster took it. */
export function factsOfTrial({ evidence, ...trial }: Trial, formatTime: (iso: string) => string): [Facts, Facts] {
  const errors = evidence.errors.map(({ name, count }) => `${name} × ${formatCount(count)}`);
  return [
    [
      ['Purpose', PURPOSE_WORDS[trial.purpose]],
      ['Observed', `${formatSeconds(evidence.observedSeconds)}, ${formatTime(trial.startedAt)}`],
      ['Load', `${counted(trial.producers, 'producer')} of ${formatBytes(trial.messageBytes)} messages`],
      ['Connections', `${trial.connectionsPerProducer} from each producer to each broker`],
      ['Workers', `${evidence.workerCount}${trial.addedWorkers ? '; more were added to repeat it' : ''}`],
      ['Offered', perBroker(evidence.offered)],
      ['Delivered', orUnknown(trial.delivered, perBroker)],
    ],
    [
      ['Lowest handler idle', orUnknown(evidence.lowestHandlerIdleRatio, formatPercent)],
      ['In-sync set shrunk', orUnknown(evidence.isrShrunkShare, (share) => `${formatPercent(share)} of the time`)],
      ["Producers' p99", orUnknown(evidence.latencyP99Ms, inMs)],
      ["Brokers' Produce p99", orUnknown(evidence.produceP99Ms, inMs)],
      ['Compression ratio', evidence.compressionRatio === 1 ? null : formatCount(evidence.compressionRatio)],
      ['Errors', errors.join(', ') || 'none'],
    ],
  ];
}
