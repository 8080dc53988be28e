/**
 * Which resource an alert speaks of. It is looked up for the words and is no label, so one rule serves every resource,
 * and a change of resource neither restarts the hold time nor pages again. Each query gives one series for a cluster,
 * with the ratio as its value and the labels `broker` and `kind`.
 */
import { RESOURCE_NAMES, RESOURCES } from '../capacity/resources';
import type { FigureKey } from '../cluster/selectors';
import type { RuleSelectors } from './promql';

const USE = 'kafka_cluster, broker, resource';
const OF_LIMIT = `resource=~"${RESOURCE_NAMES.filter((name) => RESOURCES[name].source === 'limit').join('|')}"`;

const copied = (query: string, from: string, to: string) => `label_replace(${query}, "${to}", "$1", "${from}", "(.*)")`;

/** A cluster's own labels may include `resource`, but never `kind`. */
const highest = (query: string) => copied(`topk by (kafka_cluster) (1, ${query})`, 'resource', 'kind');

/**
 * The first in the runner's own order that is over `bound`, so that the alert names what the pages name, also among equal
 * brokers. A higher ratio that has just vanished goes before it: an overloaded broker misses scrapes, and is still the cause.
 */
export function worstUseQuery(select: RuleSelectors, view: FigureKey, bound: string | number): string {
  const ratios = `max by (${USE}) (${select.recent(view)})`;
  const over = `${select.raw(view)} > on (kafka_cluster) group_left () ${bound}`;
  const first = `bottomk by (kafka_cluster) (1, ${select.raw('resourceRank')} and on (${USE}) (${over}))`;
  const vanished = `${ratios} unless on (${USE}) ${select.raw('brokerResource')}`;
  return highest(`((${ratios} and on (${USE}) ${first}) or on (kafka_cluster) ${ratios}) or (${vanished})`);
}

/** The fullest part of the limit, on the broker that `subject` picks. */
export function limitUseQuery(select: RuleSelectors, view: FigureKey, subject: string): string {
  return highest(`max by (${USE}) (${select.recent(view, OF_LIMIT)}) and on (kafka_cluster, broker) ${subject}`);
}

/** Finds nothing where the loss is refused for another reason than load. */
export function overloadQuery(select: RuleSelectors, scenario: string): string {
  return copied(highest(select.raw('lossOverload', `scenario="${scenario}"`)), 'survivor', 'broker');
}

/** A forecast is of a whole cluster, so this has neither a ratio nor a broker. */
export function forecastResourceQuery(select: RuleSelectors): string {
  return highest(`${select.raw('forecastResource')} or on (kafka_cluster) ${select.recent('forecastResource')}`);
}
