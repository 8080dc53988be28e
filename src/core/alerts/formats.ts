import type { RuleOptions } from './annotations';
import { grafanaRules } from './grafana-rules';
import { prometheusRuleResource, prometheusRules } from './prometheus-rules';

export const RULE_FORMATS = ['prometheus', 'grafana', 'prometheus-rule'] as const;
export type RuleFormat = (typeof RULE_FORMATS)[number];

/** Each of these is for one format. */
export interface Placement {
  datasourceUid?: string;
  namespace?: string;
  labels?: Record<string, string>;
}

export function ruleDocument(format: RuleFormat, options: RuleOptions, placement: Placement): object {
  const { datasourceUid, ...metadata } = placement;
  switch (format) {
    case 'prometheus':
      return prometheusRules(options);
    case 'grafana':
      return grafanaRules(options, datasourceUid);
    case 'prometheus-rule':
      return prometheusRuleResource(options, metadata);
  }
}
