import { annotationsOf, type Lookup, type RuleOptions } from './annotations';
import { ALERTS } from './catalog';
import { type AlertDefinition, GROUP_NAME, recoveryMargin } from './definition';
import { detailsOf, excessOf, labelsOf, LINKS_QUERY, pendingSeconds } from './expressions';
import { RuleSelectors } from './promql';
import { duration, type Timing } from './timing';

/** `printf` quotes the cluster's name when the alert fires, so that any name stays text. */
const thisCluster = new RuleSelectors('kafka_cluster=%[1]q');

function expressionOf(alert: AlertDefinition, timing: Timing): string {
  const excess = `(\n${excessOf(alert, timing, 'prometheus')}\n)`;
  const labels = labelsOf(alert);
  const margin = recoveryMargin(alert);
  const firing = `ALERTS{alertname="${alert.name}", alertstate="firing"}`;
  const lingers = margin > 0 ? `\nor ${excess} > -${margin} and on (kafka_cluster) ${firing}` : '';
  return labels ? `${labels}\nand on (kafka_cluster) (\n${excess} > 0${lingers}\n)` : `${excess} > 0`;
}

/** Indents the lines between parentheses that stand at a line's end and start. */
function indented(expression: string): string {
  let depth = 0;
  const lines = expression.split('\n').map((line) => {
    depth -= Number(line.startsWith(')'));
    const indentedLine = '  '.repeat(depth) + line;
    depth += Number(line.endsWith('('));
    return indentedLine;
  });
  return lines.join('\n');
}

function ruleOf(alert: AlertDefinition, options: RuleOptions) {
  const { timing } = options;
  const details = detailsOf(alert, timing, thisCluster);
  // The broker is looked up for the words and is no label: a new worst broker would be a new alert, and a second page.
  const withSample = (lookup: Lookup) => {
    const queries = { ...details, subject: details.subject?.query };
    const text = lookup === 'links' ? `\`${LINKS_QUERY}\`` : `(printf \`${queries[lookup]}\` $labels.kafka_cluster)`;
    return { open: `{{ with query ${text.replaceAll('\n', ' ')} }}`, dot: '(first .)' };
  };
  return {
    alert: alert.name,
    expr: indented(expressionOf(alert, timing)),
    for: duration(pendingSeconds(alert, timing)),
    // Left out at 0, for rulers older than Prometheus 2.42, which refuse the key.
    ...(timing.keepFiring > 0 && { keep_firing_for: duration(timing.keepFiring) }),
    labels: { severity: alert.severity },
    annotations: annotationsOf(alert, details, options, withSample),
  };
}

/** A Prometheus rule file. */
export function prometheusRules(options: RuleOptions) {
  const rules = ALERTS.map((alert) => ruleOf(alert, options));
  return { groups: [{ name: GROUP_NAME, interval: duration(options.timing.interval), rules }] };
}

interface ResourceMetadata {
  namespace?: string;
  /** What the operator's `ruleSelector` looks for. */
  labels?: Record<string, string>;
}

/** The same rules for the Prometheus Operator. */
export function prometheusRuleResource(options: RuleOptions, metadata: ResourceMetadata = {}) {
  return {
    apiVersion: 'monitoring.coreos.com/v1',
    kind: 'PrometheusRule',
    metadata: { name: GROUP_NAME, ...metadata },
    spec: prometheusRules(options),
  };
}
