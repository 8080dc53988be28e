import { messageOf } from '../../../core/base/failure';
import { DEFAULT_RETENTION } from '../../../core/capacity/retention';
import {
  DEFAULT_CONSUMER_GROUPS,
  DEFAULT_PEAK_DAYS,
  type SizingField,
  type SizingOrder,
} from '../../../core/planning/sizing/order';
import { parseSizingField } from '../../../core/planning/sizing/typed';

export interface PlanField {
  /** Its key in the address. */
  key: string;
  field: SizingField;
  label: string;
  description: string;
  placeholder: string;
  /** The only kinds of traffic that it applies to. */
  only: readonly Basis[];
  isNeeded?: true;
  /** It lies folded away until it has a value. */
  isRare?: true;
}

/** A `rate` comes on top of the peak, and a `total` takes its place. A `topic` is tried on every cluster. */
const BASES = ['peak', 'rate', 'total', 'topic'] as const;
export type Basis = (typeof BASES)[number];

const OF_ONE: readonly Basis[] = ['peak', 'rate', 'total'];
const TYPED: readonly Basis[] = ['rate', 'total', 'topic'];
const OF_PEAK: readonly Basis[] = ['peak', 'rate', 'topic'];

// prettier-ignore
const FIELDS: PlanField[] = [
  { key: 'rate', field: 'bytesPerSecond', label: 'Rate', description: 'On all brokers together', placeholder: 'Such as 500 MB/s', only: TYPED, isNeeded: true },
  { key: 'size', field: 'messageBytes', label: 'Message size', description: 'As brokers count it', placeholder: 'Such as 1 kB', only: TYPED, isNeeded: true },
  { key: 'retention', field: 'retentionSeconds', label: 'Retention', description: 'Of all of the traffic', placeholder: 'As it is', only: ['peak'] },
  { key: 'retention', field: 'retentionSeconds', label: 'Retention', description: 'Of the rate, such as 7d', placeholder: "The cluster's", only: ['rate', 'total'] },
  { key: 'retention', field: 'retentionSeconds', label: 'Retention', description: "On the brokers' disks", placeholder: '7d', only: ['topic'] },
  { key: 'readers', field: 'consumerGroups', label: 'Consumer groups', description: 'Each reads the rate', placeholder: 'As in the test', only: ['rate', 'total'] },
  { key: 'readers', field: 'consumerGroups', label: 'Consumer groups', description: 'Each reads all of it', placeholder: '1', only: ['topic'] },
  { key: 'growth', field: 'growthRatio', label: 'Growth', description: 'How much more traffic', placeholder: '0%', only: OF_ONE },
  { key: 'groups', field: 'addedConsumerGroups', label: 'Added consumer groups', description: 'Each reads all of it', placeholder: '0', only: OF_ONE },
  { key: 'racks', field: 'racks', label: 'Racks', description: 'One of them may go', placeholder: 'None', only: OF_ONE },
  { key: 'price', field: 'pricePerMonth', label: 'Price', description: 'Of one broker a month', placeholder: "The config's", only: OF_ONE },
  { key: 'percentile', field: 'percentile', label: 'Percentile', description: 'Of the daily peaks', placeholder: '100', only: OF_PEAK },
  { key: 'exclude', field: 'excludedDays', label: 'Days to leave out', description: 'Such as 2026-11-27, in UTC', placeholder: 'None', only: OF_PEAK },
  { key: 'days', field: 'days', label: 'Days', description: 'How far back the peak lies', placeholder: String(DEFAULT_PEAK_DAYS), only: OF_PEAK, isRare: true },
  { key: 'partitions', field: 'partitions', label: 'Partitions', description: 'Of the rate', placeholder: 'One a broker or more', only: TYPED, isRare: true },
  { key: 'loss', field: 'brokerLossRatio', label: 'Broker loss', description: 'The share that may go', placeholder: "The cluster's threshold", only: OF_ONE, isRare: true },
  { key: 'replicas', field: 'replicationFactor', label: 'Replication factor', description: 'Of every topic', placeholder: 'As it is', only: OF_ONE, isRare: true },
  { key: 'copies', field: 'replicationFactor', label: 'Replication factor', description: 'Of the topic', placeholder: "Each cluster's", only: ['topic'], isRare: true },
  { key: 'isr', field: 'minInSyncReplicas', label: 'Minimum ISR', description: 'Of every topic', placeholder: 'As it is', only: OF_ONE, isRare: true },
  { key: 'disk', field: 'diskBytes', label: 'Disk', description: 'Of one broker', placeholder: 'As it is', only: OF_ONE, isRare: true },
  { key: 'throughput', field: 'diskBytesPerSecond', label: 'Disk throughput', description: 'Of one broker', placeholder: 'As it is', only: OF_ONE, isRare: true },
  { key: 'network', field: 'networkBytesPerSecond', label: 'Network', description: "A link's sustained rate", placeholder: 'As it is', only: OF_ONE, isRare: true },
];

export const fieldsFor = (basis: Basis) => FIELDS.filter(({ only }) => only.includes(basis));

export const basisIn = (query: URLSearchParams): Basis =>
  BASES.find((basis) => basis === query.get('traffic')) ?? (query.has('rate') ? 'rate' : 'peak');

/** The order in an address. It is null while a field has a mistake, or a rate lacks a part. */
export function readPlan(query: URLSearchParams) {
  const order: Partial<SizingOrder> = basisIn(query) === 'total' ? { isTotal: true } : {};
  const mistakes: Record<string, string> = {};
  let isComplete = true;
  for (const { key, field, isNeeded } of fieldsFor(basisIn(query))) {
    const text = query.get(key)?.trim();
    try {
      Object.assign(order, text && { [field]: parseSizingField(field, text) });
      isComplete &&= Boolean(text) || !isNeeded;
    } catch (error) {
      mistakes[key] = messageOf(error);
    }
  }
  return { order: isComplete && Object.keys(mistakes).length === 0 ? order : null, mistakes };
}

/** The address of one cluster's plan for the same topic. Null if it has replicas of its own, which a plan cannot say. */
export function planOfTopic(query: URLSearchParams): Record<string, string> | null {
  const given = fieldsFor('topic').flatMap(({ key }) => (query.get(key)?.trim() ? [[key, query.get(key)!]] : []));
  const defaults = { retention: `${DEFAULT_RETENTION.seconds / 86_400}d`, readers: String(DEFAULT_CONSUMER_GROUPS) };
  return query.get('copies')?.trim() ? null : { ...defaults, ...Object.fromEntries(given) };
}
