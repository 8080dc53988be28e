import { DEFAULT_ADDRESS } from '../base/default-address';
import { CONDITIONS } from '../cluster/conditions/conditions';
import { NAMED } from '../cluster/selectors';
import { ALERTS } from './catalog';
import { type AlertDefinition, GROUP_NAME, NAME_PREFIX } from './definition';

const named = (alerts: readonly AlertDefinition[]) => `alertname=~"${alerts.map(({ name }) => name).join('|')}"`;

const inhibit = (sources: readonly AlertDefinition[], targets: readonly AlertDefinition[]) => ({
  // Alertmanager takes a label that two alerts both lack for equal.
  source_matchers: [named(sources), NAMED],
  target_matchers: [named(targets)],
  equal: ['kafka_cluster'],
});

function inhibitRules() {
  const pages = ALERTS.filter(({ severity }) => severity === 'critical');
  const warnings = ALERTS.filter(({ severity }) => severity === 'warning');
  // Failing writes, and a disk that is about to stop its broker, are news even to someone who is already awake.
  const isNews = ({ condition }: AlertDefinition) =>
    condition.kind === 'comparison' &&
    (CONDITIONS[condition.name].forbidsLoss === 'availability' || condition.name === 'diskFullSoon');
  const isBlind = ({ condition }: AlertDefinition) => condition.kind === 'blind';
  return [
    ...pages.flatMap((page, index) => (index === 0 || isNews(page) ? [] : inhibit(pages.slice(0, index), [page]))),
    inhibit(
      pages,
      warnings.filter((warning) => warning.isCapacity || isBlind(warning)),
    ),
  ];
}

/** An Alertmanager config in which a cluster's incident is one group, and its first page holds back the later ones. */
export function alertmanagerConfig() {
  const ours = `alertname=~"${NAME_PREFIX}.+"`;
  const ofRunner = named(ALERTS.filter(({ condition }) => condition.kind === 'blind' && condition.lacks === 'runner'));
  const route = (severity: string, receiver: string) => ({
    matchers: [ours, `severity="${severity}"`],
    receiver,
    group_by: ['kafka_cluster'],
    // One runner watches many clusters, and its loss is one incident.
    routes: [{ matchers: [ofRunner], group_by: ['alertname'] }],
  });
  return {
    route: { receiver: 'tickets', routes: [route('critical', 'pager'), route('warning', 'tickets')] },
    inhibit_rules: inhibitRules(),
    receivers: [{ name: 'pager' }, { name: 'tickets' }],
  };
}

/** Without `honor_labels`, a site's own `kafka_cluster` label would replace the runner's and make one cluster of all. */
export function scrapeConfig() {
  const static_configs = [{ targets: [DEFAULT_ADDRESS] }];
  return { scrape_configs: [{ job_name: GROUP_NAME, honor_labels: true, scrape_interval: '15s', static_configs }] };
}
