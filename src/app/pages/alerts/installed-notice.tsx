import type { DataSourceInstanceSettings } from '@grafana/data';
import type { RuleGroup } from '../../../core/api/alert-replies';
import { counted } from '../../../core/base/words';
import { useRunner } from '../../api/polling';
import { Notice } from '../../components/notice';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import type { InstalledRule, InstalledRules } from '../../shared/alerts/use-installed-rules';

type OwnRule = RuleGroup['body']['rules'][number] & {
  annotations: Record<string, string>;
  data: Array<{ model: { expr?: string } }>;
};

const isSame = (own: OwnRule, { name, query, annotations }: InstalledRule) =>
  name === own.title &&
  query === own.data.flatMap(({ model }) => model.expr ?? []).join(' | ') &&
  Object.entries(own.annotations).every(([key, text]) => annotations?.[key] === text);

function faultsOf(rules: InstalledRule[], own: OwnRule[] = []): string[] {
  const differing = own.filter((rule) => !rules.some((installed) => isSame(rule, installed)));
  const [failing, paused] = [rules.filter(({ health }) => health === 'error'), rules.filter((rule) => rule.isPaused)];
  return [
    differing.length > 0 &&
      `Missing, edited or from another release: ${differing.length} of the runner's ${counted(own.length, 'rule')}.`,
    failing.length > 0 && `Grafana cannot evaluate ${failing.length}: ${failing[0]!.lastError?.slice(0, 300)}.`,
    paused.length > 0 && `Paused: ${paused.length}.`,
  ].flatMap((fault) => fault || []);
}

interface Props {
  installed: InstalledRules;
  /** The one that they query, unless it is gone. */
  source: DataSourceInstanceSettings | undefined;
}

/** What Grafana has now, whoever installed it and when. */
export function InstalledNotice({ installed: { folder, rules }, source }: Props) {
  const own = useRunner('ruleGroup', { datasourceUid: 'any' }, { pollSeconds: false }).answer?.value.body.rules;
  const faults = faultsOf(rules, own as OwnRule[] | undefined);
  return (
    <Notice
      severity={faults.length > 0 ? 'warning' : 'success'}
      title={`${counted(rules.length, 'rule')} ${rules.length === 1 ? 'is' : 'are'} installed in Grafana`}
    >
      {faults.map((fault) => `${fault} `)}
      They are in the folder &quot;{folder}&quot;{source && `, and query ${source.name}`}. Your notification policies
      decide who is told, by the label <code>severity</code>.{' '}
      <AppLink href={links.grafana('/alerting/list')} color="primary">
        See them in Grafana
      </AppLink>
    </Notice>
  );
}
