/**
 * What each client and user asks of a broker, from Kafka's quota metrics. Kafka records them only once a quota of that
 * type exists, and they carry no topic. They are gauges over the last eleven seconds or so.
 */
import { groupBy } from '../base/statistics';
import { formatMatchers, type Labels, type Matcher } from './selector';

export const CLIENT_MEASURES = ['produceBytesPerSecond', 'fetchBytesPerSecond', 'requestPercent'] as const;
export type ClientMeasure = (typeof CLIENT_MEASURES)[number];

/** The tags follow the level at which the quota is set, so either name may be empty. */
export interface ClientName {
  clientId: string;
  user: string;
}

/**
 * One client on one broker, in the units of `producer_byte_rate`, `consumer_byte_rate` and `request_percentage`. A
 * measure that is absent is not exported, or too small to be listed.
 */
export type ClientRates = ClientName & { broker: string } & Partial<Record<ClientMeasure, number>>;

/** One series: a client's value of one measure on one broker. */
export interface ClientReading extends ClientName {
  broker: string;
  measure: ClientMeasure;
  value: number;
}

/** For each broker and measure. One that is left out has at most 2% of that broker's total. */
const MOST_CLIENTS = 50;

const MBEANS: Record<ClientMeasure, { type: string; attribute: string }> = {
  produceBytesPerSecond: { type: 'Produce', attribute: 'byte_rate' },
  fetchBytesPerSecond: { type: 'Fetch', attribute: 'byte_rate' },
  requestPercent: { type: 'Request', attribute: 'request_time' },
};
const ID_LABELS = ['client_id', 'clientId', 'clientid'];

/** Confluent's rules and the exporter without rules have the type in the name. The Grafana mixin's have it in a label. */
const SPELLINGS = CLIENT_MEASURES.flatMap((measure) => {
  const { type, attribute } = MBEANS[measure];
  return [
    { measure, name: `kafka_server_${type}_${attribute}`, resource: '' },
    { measure, name: `kafka_server_quota_${attribute}`, resource: type },
  ];
});
const BY_NAME = groupBy(SPELLINGS, ({ name }) => name.toLowerCase());

export const isClientSeries = (metricName: string) => BY_NAME.has(metricName.toLowerCase());

export function clientMeasureOf({ __name__: name = '', resource }: Labels): ClientMeasure | undefined {
  return BY_NAME.get(name.toLowerCase())?.find((each) => !each.resource || each.resource === resource)?.measure;
}

/** JMX puts a name with unusual characters in quotes, and escapes some of them. */
const unquoted = (tag: string) =>
  /^".*"$/s.test(tag) ? tag.slice(1, -1).replace(/\\(.)/g, (_, letter) => (letter === 'n' ? '\n' : letter)) : tag;

/** Kafka URL-encodes a user's name for the tag. */
function decoded(tag: string): string {
  try {
    return decodeURIComponent(tag);
  } catch {
    return tag;
  }
}

/** The names as `kafka-configs` takes them. */
export function clientNameOf(labels: Labels): ClientName {
  const clientId = ID_LABELS.map((label) => labels[label]).find(Boolean) ?? '';
  return { clientId: unquoted(clientId), user: decoded(unquoted(labels.user ?? '')) };
}

export const clientKeyOf = ({ clientId, user }: ClientName) => JSON.stringify([user, clientId]);

/** One row for each client and broker, of the largest only. Series that name nobody are the broker's own. */
export function clientRatesOf(readings: readonly ClientReading[]): ClientRates[] {
  const named = readings.filter(({ clientId, user, value }) => (clientId || user) && value >= 0 && value < Infinity);
  const rows = new Map<string, ClientRates>();
  for (const alike of groupBy(named, ({ broker, measure }) => measure + broker).values()) {
    for (const { measure, value, ...who } of alike.sort((a, b) => b.value - a.value).slice(0, MOST_CLIENTS)) {
      const key = clientKeyOf(who) + who.broker;
      const row = rows.get(key) ?? rows.set(key, who).get(key)!;
      row[measure] ??= value;
    }
  }
  return [...rows.values()];
}

/** In the answer to `clientRatesQuery`, it holds the measure. */
export const MEASURE_LABEL = 'headroom_measure';

export interface ClientQuery {
  cluster: readonly Matcher[];
  brokerLabel: string;
  /** Each value is the mean over this long. */
  seconds: number;
  delaySeconds: number;
}

/** PromQL for the largest clients of each broker. It names each metric exactly. */
export function clientRatesQuery({ cluster, brokerLabel, seconds, delaySeconds }: ClientQuery): string {
  const range = `[${Math.ceil(seconds)}s]${delaySeconds > 0 ? ` offset ${Math.ceil(delaySeconds)}s` : ''}`;
  const ofMeasure = (measure: ClientMeasure) => {
    const means = SPELLINGS.filter((each) => each.measure === measure).flatMap(({ name, resource }) => {
      const matchers = formatMatchers(
        resource ? [{ label: 'resource', operator: '=', value: resource }, ...cluster] : cluster,
      );
      return [...new Set([name, name.toLowerCase()])].map(
        (spelling) => `avg_over_time(${spelling}${matchers}${range})`,
      );
    });
    const byClient = `max by (${brokerLabel}, user, ${ID_LABELS.join(', ')}) ((${means.join(' or ')}) >= 0)`;
    return `label_replace(topk by (${brokerLabel}) (${MOST_CLIENTS}, ${byClient}), "${MEASURE_LABEL}", "${measure}", "", "")`;
  };
  return CLIENT_MEASURES.map(ofMeasure).join(' or ');
}
