import { stringify } from 'yaml';
import { grafanaRules } from './grafana-rules';
import { prometheusRules } from './prometheus-rules';
import { alertmanagerConfig, scrapeConfig } from './routing';
import { DEFAULT_TIMING } from './timing';

/** In YAML 1.1, as Go's and Kubernetes' readers take it: there an unquoted "yes" or "on" is no text. */
export function toYaml(document: object): string {
  return stringify(document, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
}

/** The files that ship in `provisioning/`, by their path in it. */
export function provisioningFiles(): Record<string, string> {
  const options = { timing: DEFAULT_TIMING };
  const file = (advice: string, document: object) =>
    `# Written by "npm run provisioning". See docs/alerts.md.\n# ${advice}\n${toYaml(document)}`;
  return {
    'prometheus/rules.yaml': file('List this file under rule_files.', prometheusRules(options)),
    'prometheus/scrape-job.yaml': file(
      "Add this job with each runner's own address. With api.tls, add scheme: https, and tls_config with ca_file.",
      scrapeConfig(),
    ),
    'alerting/kafka-headroom.yaml': file("For Grafana's provisioning/alerting folder.", grafanaRules(options)),
    'alertmanager/alertmanager.yaml': file(
      'Merge the routes and inhibit rules into your own config. The receivers here send nothing.',
      alertmanagerConfig(),
    ),
  };
}
