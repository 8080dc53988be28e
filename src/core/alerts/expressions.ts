import { lostLimitsQuery } from '../cluster/lost-limit';
import { SERIES } from '../cluster/series';
import { blindness, remembered } from './blindness';
import { ALERTS } from './catalog';
import { causeQuery } from './cause-query';
import type { Comparison, Unit } from '../cluster/conditions/comparison';
import { RATIO_VIEWS } from '../cluster/conditions/figure-values';
import { type AlertDefinition, isPerCluster } from './definition';
import { identityOf, isPerBroker } from '../cluster/selectors';
import { range, REPLICA_LABELS, RuleSelectors } from './promql';
import { forecastResourceQuery, limitUseQuery, overloadQuery, worstUseQuery } from './resource-queries';
import { BRIDGE_SECONDS, MEMORY_SECONDS, stepSeconds, type Timing } from './timing';

/** What an alert's words need. Each query gives at most one series for a cluster. */
export interface Details {
  /** The series carries this label, which names what is at fault. */
  subject?: { label: 'broker' | 'reason'; query: string };
  /** The resource at fault: see `resource-queries.ts`. */
  resource?: string;
  /** Finds a series only if an estimate stands in for the limit. */
  estimated?: string;
  /** The sentence of the cause: see `cause-query.ts`. */
  cause?: string;
  figure?: string;
  threshold?: string | number;
  unit?: Unit;
}

/** Prometheus records which alerts fired, as a series. Grafana does not, so there the pages are worked out again. */
type Engine = 'prometheus' | 'grafana';

const AWAY = 'presence=~"down|catching-up"';
const NOT_OLD = 'reason!="old"';

const all = new RuleSelectors();
const worst = (query: string) => `topk by (kafka_cluster) (1, ${query})`;
const blaming = (query: string) => ({ label: 'broker', query: worst(query) }) as const;

function sides(select: RuleSelectors, { figure, is, threshold, whileOverLine }: Comparison) {
  const pick: 'max' | 'min' = is === 'over' ? 'max' : 'min';
  let values = select.merged(figure, pick);
  if (whileOverLine) {
    const isOver = `${select.merged(whileOverLine)} > on (kafka_cluster) group_left () ${select.merged('headroomLineThreshold', 'min')}`;
    values = `(${values} and on (kafka_cluster, broker) (${isOver}))`;
  }
  const bound = typeof threshold === 'number' ? threshold : select.merged(threshold, is === 'over' ? 'min' : 'max');
  const join = typeof threshold === 'number' ? '' : `on (${identityOf(threshold)}) group_left () `;
  const difference = `${values} - ${join}${bound}`;
  return { pick, values, bound, gap: is === 'over' ? difference : `-(${difference})` };
}

function comparisonDetails(select: RuleSelectors, comparison: Comparison): Details {
  const { figure, threshold, unit, blame, whileOverLine } = comparison;
  const { pick, values, bound, gap } = sides(select, comparison);
  if (!isPerBroker(figure)) {
    const resource = figure === 'forecastCrossing' ? forecastResourceQuery(select) : undefined;
    return { subject: blame && blaming(select.merged(blame)), resource, figure: values, threshold: bound, unit };
  }
  if (figure in RATIO_VIEWS) {
    return { resource: worstUseQuery(select, figure, bound), threshold: bound, unit };
  }
  const subject = blaming(gap);
  if (typeof threshold === 'number' || !isPerBroker(threshold)) {
    return { subject, figure: `${pick} by (kafka_cluster) (${values})`, threshold: bound, unit };
  }
  const ofSubject = (query: string | number) =>
    `max by (kafka_cluster) (${query} and on (kafka_cluster, broker) ${subject.query})`;
  const view = whileOverLine === 'brokerSoftUtilization' ? 'brokerWarningRatio' : 'brokerPagingRatio';
  const resource = whileOverLine && limitUseQuery(select, view, subject.query);
  return { subject, resource, figure: ofSubject(select.merged(figure, pick)), threshold: ofSubject(bound), unit };
}

/** Timed for each broker, because in a rolling restart some broker is away for hours on end. */
function awayBrokers(select: RuleSelectors, holdSeconds: number): string {
  const hold = range(holdSeconds);
  return [
    select.merged('brokerPresence', 'max', AWAY),
    `and on (kafka_cluster, broker) last_over_time(${select.raw('brokerPresence', AWAY)}[${range(BRIDGE_SECONDS)}] offset ${hold})`,
    `unless on (kafka_cluster, broker) last_over_time(${select.raw('brokerPresence', 'presence="up"')}[${range(Math.max(holdSeconds, BRIDGE_SECONDS))}])`,
  ].join('\n');
}

export function detailsOf(alert: AlertDefinition, timing: Timing, select: RuleSelectors): Details {
  const estimated = alert.summary.includes('{estimated}') && select.merged('basis', 'max', 'basis="estimated"');
  return {
    ...detailsOfCondition(alert, timing, select),
    ...(estimated && { estimated }),
    cause: causeQuery(alert, select),
  };
}

function detailsOfCondition({ condition, hold }: AlertDefinition, timing: Timing, select: RuleSelectors): Details {
  switch (condition.kind) {
    case 'comparison': {
      const objection = select.raw('loss', `scenario="${condition.reason}", code!=""`);
      const query = worst(`label_replace(${objection}, "reason", "$1", "code", "(.*)")`);
      return condition.reason
        ? { subject: { label: 'reason', query }, resource: overloadQuery(select, condition.reason) }
        : comparisonDetails(select, condition);
    }
    case 'broker-away': {
      const away = awayBrokers(select, timing[hold]);
      return { subject: blaming(away), figure: `count by (kafka_cluster) (${away})`, unit: 'count' };
    }
    case 'limit-misfit':
      return { subject: { label: 'reason', query: worst(select.recent('limitMisfit', NOT_OLD)) } };
    case 'blind': {
      const silent = (presence: string) => select.raw('brokerPresence', `presence="${presence}"`);
      const missing = silent('metrics-missing') + (condition.pages ? ` or on (kafka_cluster) ${silent('down')}` : '');
      return condition.lacks === 'metrics' ? { subject: blaming(missing) } : {};
    }
    case 'limit-lost':
    case 'runner-problem':
    case 'no-runner':
    case 'label-lost':
      return {};
  }
}

function pagedWithin(seconds: number, timing: Timing, engine: Engine): string {
  const pages = ALERTS.filter(({ severity, condition }) => severity === 'critical' && condition.kind !== 'blind');
  if (engine === 'prometheus') {
    const names = pages.map(({ name }) => name).join('|');
    return `max_over_time(ALERTS{alertname=~"${names}", alertstate="firing"}[${range(seconds)}])`;
  }
  const step = stepSeconds(timing);
  const anyHolds = pages.map((page) => `(${excessOf(page, timing, engine)}) > 0`).join('\nor ');
  // One step is forgiven, because these steps do not fall on the rules' own evaluations.
  const steps = Math.floor(timing.critical / step) - 1;
  const held = `count_over_time((${anyHolds})[${range(timing.critical)}:${range(step)}]) >= ${steps}`;
  return `max_over_time((${held})[${range(seconds + timing.keepFiring)}:${range(step)}])`;
}

function plainExcess({ condition, hold }: AlertDefinition, timing: Timing, engine: Engine): string {
  switch (condition.kind) {
    case 'comparison': {
      const { gap } = sides(all, condition);
      const excess = isPerBroker(condition.figure) ? `max by (kafka_cluster) (${gap})` : gap;
      return condition.orWhile ? `(${all.merged(condition.orWhile)} > 0 or ${excess})` : excess;
    }
    case 'broker-away':
      return `count by (kafka_cluster) (${awayBrokers(all, timing[hold])})`;
    case 'limit-misfit':
      return all.merged('limitMisfit', 'max', NOT_OLD);
    case 'limit-lost':
      return lostLimitsQuery((key) => all.recent(key));
    case 'runner-problem':
      return `count(${all.recent('problem', `code=~"${condition.codes.join('|')}"`)})`;
    case 'blind':
      return blindness(condition, timing, (seconds) => pagedWithin(seconds, timing, engine));
    case 'no-runner':
      return `absent_over_time(${SERIES.buildInfo.name}[${range(MEMORY_SECONDS)}])`;
    case 'label-lost':
      return `count(${all.raw('clusterInfo', 'kafka_cluster=""')} or ${all.raw('clusterInfo', 'exported_kafka_cluster!=""')})`;
  }
}

/** For each cluster, how far its condition is met. Over 0 it holds; otherwise, or with no series, it does not. */
export function excessOf(alert: AlertDefinition, timing: Timing, engine: Engine): string {
  const excess = plainExcess(alert, timing, engine);
  // As long as the bridge, so that no figure from the test outlasts the silence.
  const loaded = `max_over_time(${all.raw('loadTestRunning')}[${range(BRIDGE_SECONDS)}]) == 1`;
  return alert.isCapacity ? `${excess}\nunless on (kafka_cluster) ${loaded}` : excess;
}

/** The part of the hold time that is left to the engine. Some conditions measure theirs themselves. */
export function pendingSeconds({ condition, hold }: AlertDefinition, timing: Timing): number {
  return condition.kind === 'broker-away' || (condition.kind === 'blind' && condition.pages) ? 0 : timing[hold];
}

/**
 * One series for each cluster, with the labels that its alerts get: those of the config, and none that tells two
 * runners or replicas apart. A missed scrape must not change them, as that would start the hold time again. Recent
 * labels win over remembered ones. Null for an alert that has no cluster.
 */
export function labelsOf(alert: AlertDefinition): string | null {
  if (!isPerCluster(alert)) {
    return null;
  }
  const { condition } = alert;
  const earlier = condition.kind === 'blind' && condition.lacks === 'runner' ? ` or 0 * ${remembered()}` : '';
  return worst(`max without (job, instance, pod, ${REPLICA_LABELS}) (${all.recent('clusterInfo')}${earlier})`);
}

/** The links from the config of a runner that is there, or else of one that is gone. */
export const LINKS_QUERY = `topk(1, ${SERIES.linksInfo.name} or 0 * last_over_time(${SERIES.linksInfo.name}[${range(MEMORY_SECONDS)}]))`;
