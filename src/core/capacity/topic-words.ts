/** How the parts of an explanation are said, in the terminal and on the Cluster page alike. */
import { formatBytesPerSecond, formatCount } from '../base/units';
import type { ClientName } from '../metrics/clients';
import type { TopicRates } from '../metrics/window';
import type { ClientCause, GroupCause } from './explanation';

const RATES: Array<[keyof TopicRates, (rate: number) => string, string]> = [
  ['bytesPerSecond', formatBytesPerSecond, 'in'],
  ['messagesPerSecond', formatCount, 'messages/s'],
  ['batchesPerSecond', formatCount, 'batches/s'],
  ['consumerBytesOutPerSecond', formatBytesPerSecond, 'read'],
];

/** "2 MB/s in, 900 batches/s (expected 100)". What is expected is given only where it differs by a fifth. */
export function describeTopicRates(now: TopicRates, expected?: TopicRates | null): string {
  return RATES.flatMap(([field, format, unit]) => {
    const [rate, usual] = [now[field] ?? 0, expected?.[field] ?? NaN];
    const differs = Math.abs(rate - usual) > 0.2 * usual;
    return rate > 0 || differs ? `${format(rate)} ${unit}${differs ? ` (expected ${format(usual)})` : ''}` : [];
  }).join(', ');
}

/** "client debug-logger of user app". */
export const nameClient = ({ clientId, user }: ClientName) =>
  [clientId && `client ${clientId}`, user && `user ${user}`].filter(Boolean).join(' of ');

export function describeClient(client: ClientCause): string {
  const { quota, before, now, likelyTopic } = client;
  const isTime = quota === 'request_percentage';
  const format = (rate: number) => (isTime ? `${formatCount(rate)}%` : formatBytesPerSecond(rate));
  const does = isTime
    ? `takes ${format(now)} of a thread`
    : `${quota === 'producer_byte_rate' ? 'writes' : 'reads'} ${format(now)}`;
  const match = likelyTopic ? ` It is a likely match for ${likelyTopic}.` : '';
  return `The ${nameClient(client)} ${does}${before === null ? '' : `, where ${format(before)} was to be expected`}.${match}`;
}

const READING = { replaying: 'is replaying', new: 'is a new reader of', 'keeping-up': 'reads' };

export function describeGroup({ name, topic, reading, messagesPerSecond, lagMessages }: GroupCause): string {
  const lag = reading === 'replaying' && lagMessages ? `, with ${formatCount(lagMessages)} to go` : '';
  return `The group ${name} ${READING[reading]} ${topic} at ${formatCount(messagesPerSecond)} messages/s${lag}.`;
}
