/** What would have made an explanation fuller, and how to switch it on. */
import type { Problem } from '../../base/failure';
import type { Cause } from '../../capacity/explanation';
import type { ClientMeasure } from '../../metrics/clients';
import type { TopicSignal } from '../../metrics/sample';
import type { Rise } from './rise';
import type { Shares } from './shares';
import type { Change } from './split';
import { SHOWN_BY } from './suspects';
import { measuresIn } from './timeline';

const METERS: Partial<Record<Cause, [TopicSignal, string]>> = {
  'more-traffic': ['bytesIn', 'BytesInPerSec'],
  'smaller-messages': ['messagesIn', 'MessagesInPerSec'],
  'lost-batching': ['batchesIn', 'TotalProduceRequestsPerSec'],
  reader: ['bytesOut', 'BytesOutPerSec'],
};

/** Each quota is far over what any client can use, so it throttles nobody. */
const SWITCHES: Record<ClientMeasure, { quota: string; mbean: string }> = {
  produceBytesPerSecond: { quota: 'producer_byte_rate=100000000000', mbean: 'byte-rate of kafka.server:type=Produce' },
  fetchBytesPerSecond: { quota: 'consumer_byte_rate=100000000000', mbean: 'byte-rate of kafka.server:type=Fetch' },
  requestPercent: { quota: 'request_percentage=100000', mbean: 'request-time of kafka.server:type=Request' },
};

export function notesOf({ cause }: Shares, { broker, now }: Change): Problem[] {
  const notes: Problem[] = [];
  const [signal, meter] = (cause && METERS[cause]) ?? [];
  if (signal && ![...now.topics.values()].some((own) => [...own.values()].some((rates) => signal in rates))) {
    const message = `No topic can be named. Export BrokerTopicMetrics' ${meter} with its topic label, from before the rise on.`;
    notes.push({ code: 'topic-rates-missing', message });
  }
  const [measure] = (cause && SHOWN_BY[cause]) ?? [];
  if (measure && !now.clients.some((client) => client[measure] !== undefined)) {
    const { quota, mbean } = SWITCHES[measure];
    const command = `kafka-configs --bootstrap-server BROKER --alter --entity-type clients --entity-default --add-config ${quota}`;
    const message = `To name clients, export ${mbean}. Kafka records it only once such a quota exists. If there is none, this one holds nobody back: ${command}`;
    notes.push({ code: 'client-rates-missing', message });
  }
  const isByGuess = !now.layout && measuresIn(now.brokers.get(broker)).leaderCount === undefined;
  if (isByGuess && (cause === 'hot-partition' || cause === 'moved-leaders')) {
    const message = `A hot partition and moved leaders can look alike here. To tell them apart, export ReplicaManager's LeaderCount or set "bootstrap".`;
    notes.push({ code: 'leaders-unseen', message });
  } else if (cause === 'hot-partition' && !now.layout) {
    const message = `To name the partition, the runner must have watched with "bootstrap" set in the cluster's config.`;
    notes.push({ code: 'leaders-unseen', message });
  }
  return notes;
}

export function gapNote({ unseenFromMs }: Rise): Problem[] {
  const message = 'The broker was not seen just before the rise, so it is not known exactly when that began.';
  return unseenFromMs === undefined ? [] : [{ code: 'history-gaps', message }];
}
