import { Stack, Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { AlertRule } from '../../../core/api/alert-replies';
import { useRunner } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { Section } from '../../components/section';
import { InstallSection } from './install-section';
import { isMet } from './readings';
import { RuleRow } from './rule-row';

const GROUPS = [
  { severity: 'critical', title: 'Critical: these page someone' },
  { severity: 'warning', title: 'Warnings' },
];

function Rules({ rules, current }: { rules: AlertRule[]; current: boolean }) {
  const metFirst = rules.toSorted((a, b) => Number(b.readings.some(isMet)) - Number(a.readings.some(isMet)));
  return (
    <Stack direction="column" gap={1}>
      <InstallSection ruleCount={rules.length} />
      {GROUPS.map(({ severity, title }) => (
        <Section key={severity} title={title} badge={!current && <NotLiveBadge />}>
          <div>
            {metFirst
              .filter((rule) => rule.severity === severity)
              .map((rule) => (
                <RuleRow key={rule.name} rule={rule} current={current} />
              ))}
          </div>
        </Section>
      ))}
      <Text color="secondary" variant="bodySmall">
        Values are the runner&apos;s. An alert fires only where the rules are installed, and once its condition has been
        met for long enough. Thresholds are set for each cluster in the runner&apos;s config, and installed rules follow
        them.
      </Text>
    </Stack>
  );
}

export function AlertsPage() {
  return (
    <Page subTitle="What each rule watches for, and how close your clusters are to it now.">
      <Loaded
        polled={useRunner('alerts', {})}
        empty={({ rules }) => rules.length === 0 && <Empty title="The runner has no alert rules" />}
      >
        {({ rules }, { inTouch }) => <Rules rules={rules} current={inTouch} />}
      </Loaded>
    </Page>
  );
}
