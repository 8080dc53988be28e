import plugin from '../../plugin.json';
import { ADVICE } from '../capacity/advice';
import { RESOURCE_NAMES, RESOURCES, type ResourceName } from '../capacity/resources';
import { BARE_ID, fillUse } from '../capacity/use-words';
import type { Unit } from '../cluster/conditions/comparison';
import { type AlertDefinition, isPerCluster, runbookAnchor } from './definition';
import type { Details } from './expressions';
import { duration, type Timing } from './timing';

export interface RuleOptions {
  timing: Timing;
  /** For when Prometheus has no links from a runner. */
  grafanaUrl?: string;
  runbookUrl?: string;
}

export type Lookup = 'subject' | 'resource' | 'estimated' | 'cause' | 'figure' | 'threshold' | 'links';

/** Opens a Go template's `with` block, in which the dot is the looked-up sample, with `.Labels` and `.Value`. */
type WithSample = (lookup: Lookup) => { open: string; dot: string };

const PLUGIN_PAGE = `/a/${plugin.id}`;
const BUNDLED_RUNBOOK = 'docs/alerts.md';
const FORMATS: Record<Unit, (value: string) => string> = {
  ratio: (value) => `humanizePercentage ${value}`,
  // "30d 0h 0m 0s" becomes "30d".
  seconds: (value) => `humanizeDuration ${value} | reReplaceAll "( 0[hms])+$" ""`,
  count: (value) => `humanize ${value}`,
};
const UNNAMED = { broker: 'one or more brokers', reason: 'unknown' };

/** An address is percent-encoded ASCII, and for that Go reads a string as JSON writes it. */
const goString = (url: string | undefined, otherwise: string) => JSON.stringify(url ? new URL(url).href : otherwise);

/** The words for whichever resource the sample at `dot` names. `other` is for one that is newer than the rules. */
function byResource(dot: string, wordsOf: (resource: ResourceName) => string, other: string): string {
  const cases = RESOURCE_NAMES.map((name) => `if eq $kind "${name}" }}${wordsOf(name)}{{ else `);
  return `{{ $kind := index ${dot}.Labels "kind" }}{{ ${cases.join('')}}}${other}{{ end }}`;
}

/** "broker 2's disk is 97% full". */
function useAt(dot: string, would = false): string {
  const [broker, figure] = ['{{ $broker }}', '{{ $figure }}'];
  return [
    `{{ $broker := reReplaceAll "${BARE_ID}" "broker $0" (index ${dot}.Labels "broker") }}`,
    `{{ $figure := humanizePercentage ${dot}.Value }}`,
    byResource(dot, (name) => fillUse(name, broker, figure, would), `{{ $kind }} at ${figure} on ${broker}`),
  ].join('');
}

/** The words and links of an alert, as templates that Prometheus and Grafana both run. */
export function annotationsOf(
  alert: AlertDefinition,
  { subject, resource, cause, figure, threshold, unit = 'count' }: Details,
  options: RuleOptions,
  withSample: WithSample,
): Record<string, string> {
  const hasCluster = isPerCluster(alert);
  const within = (lookup: Lookup, text: (dot: string) => string, otherwise: string) => {
    const { open, dot } = withSample(lookup);
    return `${open}${text(dot)}{{ else }}${otherwise}{{ end }}`;
  };
  const look = (lookup: Lookup, action: (dot: string) => string, otherwise: string) =>
    within(lookup, (dot) => `{{ ${action(dot)} }}`, otherwise);
  const labelOfResource = (label: string, otherwise: string) =>
    look('resource', (dot) => `index ${dot}.Labels "${label}"`, otherwise);
  const number = (lookup: Lookup) => look(lookup, (dot) => FORMATS[unit](`${dot}.Value`), 'unknown');
  const link = (label: string, fallback: string, cut: string) => {
    const { open, dot } = withSample('links');
    const fromRunner = hasCluster ? `${open}{{ $url = or (index ${dot}.Labels "${label}") $url }}{{ end }}` : '';
    return `{{ $url := ${fallback} }}${fromRunner}{{ reReplaceAll "${cut}" "" $url }}`;
  };

  const named = subject && look('subject', (dot) => `index ${dot}.Labels "${subject.label}"`, UNNAMED[subject.label]);
  const words: Record<string, string | undefined> = {
    cluster: '{{ $labels.kafka_cluster }}',
    hold: duration(options.timing[alert.hold]),
    figure: figure && number('figure'),
    threshold: typeof threshold === 'number' ? `{{ ${FORMATS[unit](threshold.toFixed(1))} }}` : number('threshold'),
    resource: within('resource', (dot) => byResource(dot, (name) => RESOURCES[name].label, '{{ $kind }}'), 'unknown'),
    use: within('resource', useAt, 'a resource of a broker is short'),
    ...(subject
      ? { [subject.label]: named }
      : alert.summary.includes('{use}') && { broker: labelOfResource('broker', UNNAMED.broker) }),
  };
  words.estimated = within('estimated', () => ' Its limit is only an estimate from history.', '');
  words.overload = within('resource', (dot) => ` After the loss, ${useAt(dot, true)}.`, '');
  const sentence = (before: string, otherwise: string) =>
    within('cause', (dot) => `${before}{{ index ${dot}.Labels "reason" }}`, otherwise);
  const ownAdvice = resource && within('resource', (dot) => byResource(dot, (name) => `${ADVICE[name]} `, ''), '');
  const page = `${link('grafana_url', goString(options.grafanaUrl, ''), '/*([?#].*)?$')}${PLUGIN_PAGE}`;
  return {
    summary:
      alert.summary.replace(/\{(\w+)\}/g, (whole, word: string) => words[word] ?? whole) +
      (cause ? sentence(' ', '') : ''),
    description: `${alert.meaning} ${ownAdvice ?? ''}${alert.advice}`,
    ...(resource && { resource: labelOfResource('kind', 'none') }),
    ...(cause && { cause: sentence('', 'none') }),
    ...(words.broker && { broker: words.broker }),
    dashboard_url: hasCluster
      ? `${page}?cluster={{ urlquery $labels.kafka_cluster | reReplaceAll "[+]" "%20" }}`
      : page,
    runbook_url: `${link('runbook_url', goString(options.runbookUrl, BUNDLED_RUNBOOK), '#.*')}#${runbookAnchor(alert)}`,
  };
}
