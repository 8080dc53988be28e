import { annotationsOf, type Lookup, type RuleOptions } from './annotations';
import { ALERTS } from './catalog';
import { type AlertDefinition, GROUP_NAME, recoveryMargin } from './definition';
import { type Details, detailsOf, excessOf, labelsOf, LINKS_QUERY, pendingSeconds } from './expressions';
import { RuleSelectors } from './promql';
import { duration, type Timing } from './timing';

export const DATASOURCE_UID = /^[\w-]{1,40}$/;
export const DEFAULT_DATASOURCE_UID = 'prometheus';
/** Grafana evaluates rules at multiples of this, and does not start on a file with another interval. */
export const GRAFANA_TICK_SECONDS = 10;

/** One query without data makes the whole rule "no data". This series prevents that, and matches no alert. */
const PLACEHOLDER = 'label_replace(vector(0), "placeholder", "true", "", "")';

/** Grafana gives a template the series whose labels contain the alert's, or are contained in them. */
function lookupsOf(
  labels: string,
  { subject, resource, estimated, cause, figure, threshold }: Details,
): Partial<Record<Lookup, string>> {
  return {
    ...(subject && { subject: `${labels} * on (kafka_cluster) group_left (${subject.label}) ${subject.query}` }),
    ...(resource && { resource: `${labels} * on (kafka_cluster) group_left (broker, kind) ${resource}` }),
    ...(cause && { cause: `${labels} * on (kafka_cluster) group_left (reason) ${cause}` }),
    ...(estimated && { estimated }),
    ...(figure && { figure }),
    ...(typeof threshold === 'string' && { threshold }),
    links: `${labels} * on () group_left (grafana_url, runbook_url) ${LINKS_QUERY}`,
  };
}

/** A subquery over the evaluations that span this time, both ends included, and how many they are. */
function lookBack(seconds: number, { interval }: Timing) {
  const count = Math.ceil(seconds / interval) + 1;
  // A millisecond short, because Prometheus 2 includes a range's first moment and Prometheus 3 does not.
  return { count, subquery: `[${count * interval * 1000 - 1}ms:${duration(interval)}]` };
}

/**
 * When a rule fires and ends. Grafana applies a recovery threshold while an alert is Pending, and not while it is
 * Recovering, and Prometheus's rules need the opposite. So a rule with a margin has neither state, and its query keeps
 * both times: it is over 0 once the condition has lasted, and 0 until the figure has been clear of the margin for long
 * enough. The recovery threshold then only remembers whether the alert has fired.
 */
function firingOf(alert: AlertDefinition, timing: Timing) {
  const excess = `(${excessOf(alert, timing, 'grafana')})`;
  const [margin, holdSeconds] = [recoveryMargin(alert), pendingSeconds(alert, timing)];
  const evaluator = { type: 'gt', params: [0] };
  if (margin === 0) {
    return { excess, holdSeconds, keepSeconds: timing.keepFiring, thresholds: { evaluator } };
  }
  const [hold, keep] = [lookBack(holdSeconds, timing), lookBack(timing.keepFiring, timing)];
  const hasLasted = `count_over_time((${excess} > 0)${hold.subquery}) >= ${hold.count}`;
  const lingers = `0 * count_over_time((${excess} > -${margin})${keep.subquery})`;
  const thresholds = { evaluator, unloadEvaluator: { type: 'lt', params: [-0.5] } };
  return { excess: `(${hasLasted}\nor ${lingers})`, holdSeconds: 0, keepSeconds: 0, thresholds };
}

function conditionOf(thresholds: object) {
  const model = { refId: 'holds', type: 'threshold', expression: 'excess', conditions: [thresholds] };
  return { refId: 'holds', datasourceUid: '__expr__', model };
}

function ruleOf(alert: AlertDefinition, options: RuleOptions, datasourceUid: string) {
  const { timing } = options;
  const labels = labelsOf(alert);
  const details = detailsOf(alert, timing, new RuleSelectors());
  const { excess, holdSeconds, keepSeconds, thresholds } = firingOf(alert, timing);
  const query = (refId: string, expr: string) => ({
    refId,
    datasourceUid,
    relativeTimeRange: { from: 600, to: 0 },
    model: { refId, expr, instant: true, range: false },
  });
  // A calm cluster reads -1 and is not left out: Grafana ends the alert of a missing series without keeping it firing.
  const everyCluster = labels
    ? `0 * ${labels} + on (kafka_cluster) group_left () ${excess}\nor on (kafka_cluster) 0 * ${labels} - 1`
    : `${excess} or vector(-1)`;
  const lookups = Object.entries(labels ? lookupsOf(labels, details) : {});
  return {
    uid: alert.name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase(),
    title: alert.name,
    condition: 'holds',
    for: duration(holdSeconds),
    keepFiringFor: duration(keepSeconds),
    // The alerts for a runner that is gone speak for all the others.
    noDataState: 'OK',
    // So does one of them for a Prometheus that does not answer, while the rest stay as they were.
    execErrState: labels ? 'KeepLast' : 'Error',
    labels: { severity: alert.severity },
    annotations: annotationsOf(alert, details, options, (lookup) => ({
      open: `{{ with $values.${lookup} }}`,
      dot: '',
    })),
    data: [
      query('excess', everyCluster),
      ...lookups.map(([refId, expr]) => query(refId, `(${expr})\nor on () ${PLACEHOLDER}`)),
      conditionOf(thresholds),
    ],
  };
}

/** A file for Grafana's `provisioning/alerting` folder. */
export function grafanaRules(options: RuleOptions, datasourceUid = DEFAULT_DATASOURCE_UID) {
  const rules = ALERTS.map((alert) => ruleOf(alert, options, datasourceUid));
  const group = { name: GROUP_NAME, folder: 'Kafka Headroom', interval: duration(options.timing.interval), rules };
  return { apiVersion: 1, groups: [group] };
}
