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
const BISECTIONS = 8;

const MEASURE_OF: Record<ClientCause['quota'], ClientMeasure> = {
  producer_byte_rate: 'produceBytesPerSecond',
  consumer_byte_rate: 'fetchBytesPerSecond',
  request_percentage: 'requestPercent',
};

export interface Suspect extends ClientName {
  name: ClientCause['quota'];
  /** Its rate before the rise, which it is not held under. Null if no rise names it. */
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

/** The client that `explain` names. */
export function namedClient({ explanation, clients = [] }: Judgment, { model }: Evaluation): Suspect | null {
  const named = explanation?.outcome === 'explained' ? explanation.clients[0] : undefined;
  const listed = (named?.brokers ?? []).map(({ broker, ...rates }) => ({
    ...{ broker, clientId: named!.clientId, user: named!.user },
    produceBytesPerSecond: rates.produceBytesPerSecond ?? undefined,
    fetchBytesPerSecond: rates.fetchBytesPerSecond ?? undefined,
  }));
  // The present rates come first. A share of the request time needs them, since it is one of all clients'.
  return named ? suspectOf([...clients, ...listed], model.brokers, { ...named, before: named.before ?? 0 }) : null;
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
export function dominantClient({ explanation, clients = [] }: Judgment, evaluation: Evaluation): Suspect | null {
  const [fullest] = overLine(evaluation);
  if (!fullest || (explanation && explanation.outcome !== 'unknown')) {
    return null;
  }
  const own = clients.filter(({ broker }) => fullest.of.metrics.includes(broker));
  for (const quota of quotasFor(fullest.kind)) {
    const largest = maxBy(own, (row) => row[MEASURE_OF[quota]] ?? 0);
    const suspect =
      largest && suspectOf(clients, evaluation.model.brokers, { ...largest, quota, before: null, likelyTopic: null });
    if ((suspect?.quota.uses.get(fullest.of.key)?.share ?? 0) >= DOMINANT_SHARE) {
      return suspect!;
    }
  }
  return null;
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
