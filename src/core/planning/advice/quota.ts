/** The client to hold back, and the mildest quota that does it. */
import { maxBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import type { ClientCause } from '../../capacity/explanation';
import type { ResourceName } from '../../capacity/resources';
import type { Judgment } from '../../cluster/judge';
import { apply } from '../../cluster/model/apply';
import { evaluate, type Evaluation } from '../../cluster/model/evaluate';
import type { Broker } from '../../cluster/model/model';
import type { Quota } from '../../cluster/model/quota';
import { roundedDown } from '../../cluster/recovery/replacement';
import { clientKeyOf, type ClientMeasure, type ClientName, type ClientRates } from '../../metrics/clients';
import { lineOf, overLine, usesOf } from './outlook';

/** A quota aims this far under the line, since Kafka keeps to it only on average. */
const MARGIN = 0.05;
/** Under this share of a client's rate, a quota is an outage. */
const LEAST_SHARE = 0.05;
/** Where no rise names a client, one must make this much of the fullest broker's load. */
const DOMINANT_SHARE = 0.5;
/** A client's rate and a topic's cover different seconds, and count different headers. */
const TOPIC_WITHIN = 0.15;
/** A client that matches no topic must have grown this many times over. Any has its good and bad days. */
const LEAST_UNMATCHED_GROWTH = 2;
const BISECTIONS = 8;

const MEASURE_OF: Record<ClientCause['quota'], ClientMeasure> = {
  producer_byte_rate: 'produceBytesPerSecond',
  consumer_byte_rate: 'fetchBytesPerSecond',
  request_percentage: 'requestPercent',
};

export interface Suspect extends ClientName {
  name: ClientCause['quota'];
  /** Its rate without the rise, which it is not held under. Null if no rise names it. */
  usual: number | null;
  /** On the broker where it is highest. */
  now: number;
  quota: Omit<Quota, 'value'>;
}

function suspectOf(
  rows: readonly ClientRates[],
  brokers: readonly Broker[],
  {
    clientId,
    user,
    quota: name,
    before,
    likelyTopic,
  }: Pick<ClientCause, 'clientId' | 'user' | 'quota' | 'before' | 'likelyTopic'>,
): Suspect | null {
  const measure = MEASURE_OF[name];
  const uses = new Map<string, { rate: number; share: number }>();
  for (const { key, metrics, measured } of brokers.filter((broker) => broker.metrics.length === 1)) {
    const own = rows.filter(({ broker }) => broker === metrics[0]);
    const rate = own.find((row) => clientKeyOf(row) === clientKeyOf({ clientId, user }))?.[measure];
    const whole = {
      produceBytesPerSecond: measured.most.bytesIn,
      fetchBytesPerSecond: measured.most.bytesOut,
      requestPercent: sum(own.map(({ requestPercent }) => requestPercent ?? 0)),
    }[measure];
    if (rate && whole) {
      uses.set(key, { rate, share: rate / whole });
    }
  }
  const now = Math.max(0, ...[...uses.values()].map(({ rate }) => rate));
  return now > 0 ? { clientId, user, name, usual: before, now, quota: { measure, uses, topic: likelyTopic } } : null;
}

/** The client that `explain` names. Request time does not hold back messages, so a quota on its bytes is the second choice. */
export function namedClient({ explanation, clients = [] }: Judgment, { model }: Evaluation): Suspect[] {
  const named = explanation?.outcome === 'explained' ? explanation.clients[0] : undefined;
  if (!named || !(named.likelyTopic || named.now >= LEAST_UNMATCHED_GROWTH * (named.before ?? Infinity))) {
    return [];
  }
  const listed = named.brokers.map(({ broker, produceBytesPerSecond, fetchBytesPerSecond }) => ({
    ...{ broker, clientId: named.clientId, user: named.user },
    produceBytesPerSecond: produceBytesPerSecond ?? undefined,
    fetchBytesPerSecond: fetchBytesPerSecond ?? undefined,
  }));
  const choices = [
    { ...named, before: named.before ?? 0 },
    ...(named.quota === 'request_percentage' ? [{ ...named, quota: 'producer_byte_rate' as const, before: 0 }] : []),
  ];
  // The present rates come first. A share of the request time needs them, since it is one of all clients'.
  return choices.flatMap((choice) => suspectOf([...clients, ...listed], model.brokers, choice) ?? []);
}

/** The topic whose bytes are about the client's own, if there is only one such. */
function topicLike({ topics, clients = [] }: Judgment, client: ClientName, quota: ClientCause['quota']): string | null {
  const [measure, field] =
    quota === 'consumer_byte_rate'
      ? (['fetchBytesPerSecond', 'consumerBytesOutPerSecond'] as const)
      : (['produceBytesPerSecond', 'bytesPerSecond'] as const);
  const own = sum(clients.map((row) => (clientKeyOf(row) === clientKeyOf(client) && row[measure]) || 0));
  const alike = [...topics].filter(([, rates]) => Math.abs((rates[field] ?? NaN) / own - 1) < TOPIC_WITHIN);
  return alike.length === 1 ? alike[0]![0] : null;
}

function quotasFor(kind: ResourceName): Array<ClientCause['quota']> {
  if (kind === 'bytes-out' || kind === 'network-out') {
    return ['consumer_byte_rate', 'producer_byte_rate'];
  }
  return ['batches', 'handlers', 'network-threads', 'cpu'].includes(kind)
    ? ['request_percentage', 'producer_byte_rate']
    : ['producer_byte_rate'];
}

/** Where the past is not known: a client that makes most of what the fullest broker is short of. */
export function dominantClient(judgment: Judgment, evaluation: Evaluation): Suspect[] {
  const { explanation, clients = [] } = judgment;
  const [fullest] = overLine(evaluation);
  if (!fullest || explanation?.since || explanation?.outcome === 'no-rise') {
    return [];
  }
  const own = clients.filter(({ broker }) => fullest.of.metrics.includes(broker));
  return quotasFor(fullest.kind).flatMap((quota) => {
    const largest = maxBy(own, (row) => row[MEASURE_OF[quota]] ?? 0);
    const client = largest && { ...largest, quota, before: null, likelyTopic: topicLike(judgment, largest, quota) };
    const suspect = client && suspectOf(clients, evaluation.model.brokers, client);
    return (suspect?.quota.uses.get(fullest.of.key)?.share ?? 0) >= DOMINANT_SHARE ? suspect! : [];
  });
}

/** The highest value that does as much for the brokers over the line as is needed, or as any value can. */
export function* findQuota(now: Evaluation, suspect: Suspect): Steps<Quota> {
  function* usesAt(value: number) {
    return usesOf(evaluate(yield* apply(now.model, { kind: 'quota', ...suspect.quota, value })));
  }
  let [low, high] = [Math.max(suspect.usual ?? 0, LEAST_SHARE * suspect.now), suspect.now];
  const [present, lowest] = [usesOf(now), yield* usesAt(low)];
  const line = lineOf(now);
  const bounds = present.map(({ value }, at) => (value > line ? Math.max(line - MARGIN, lowest[at]!.value) : Infinity));
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = Math.sqrt(low * high);
    const isEnough = (yield* usesAt(middle)).every(({ value }, at) => value <= bounds[at]! + 1e-9);
    [low, high] = isEnough ? [middle, high] : [low, middle];
  }
  // Request time comes in small figures, so it keeps two decimals.
  const value =
    suspect.name === 'request_percentage' ? Math.max(1, roundedDown(100 * low)) / 100 : Math.max(1, roundedDown(low));
  return { ...suspect.quota, value };
}
