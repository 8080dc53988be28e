import { css } from '@emotion/css';
import type { AppPluginMeta, GrafanaTheme2, PluginConfigPageProps } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { QueriesProvider, useRunner } from '../../api/polling';
import { Notice } from '../../components/notice';
import { Section } from '../../components/section';
import type { AppSettings } from '../../grafana/settings';
import { userIs } from '../../grafana/user';
import { useInstalledRules } from '../../shared/alerts/use-installed-rules';
import { RunningBanner } from '../../shared/runs/running-banner';
import { ConnectionTest } from './connection-test';
import { FindingsSection } from './findings-section';
import { SettingsForm } from './settings-form';
import { SetupSteps } from './setup-steps';

function Configuration({ meta }: { meta: AppPluginMeta<AppSettings> }) {
  const styles = useStyles2(getStyles);
  const runnerUrl = meta.jsonData?.runnerUrl;
  const me = useRunner('me', {}, { enabled: Boolean(runnerUrl), pollSeconds: 5 });
  const isConnected = me.answer !== null && me.failure === null;
  const clusters = useRunner('clusters', {}, { enabled: isConnected, pollSeconds: 5 }).answer?.value.clusters;
  const hasAlertRules = Boolean(useInstalledRules({ enabled: isConnected }).answer?.value);
  return (
    <div className={styles.page}>
      {isConnected && <RunningBanner />}
      <div className={styles.columns}>
        <Section title="Runner">
          {userIs('Admin') ? (
            <SettingsForm meta={meta} />
          ) : (
            <Notice severity="info" title="Only a Grafana Admin can change these settings" />
          )}
          {runnerUrl && (
            <ConnectionTest me={me} runnerUrl={runnerUrl} hasToken={meta.secureJsonFields?.runnerToken === true} />
          )}
        </Section>
        <Section title="Set-up">
          <SetupSteps {...{ isConnected, hasAlertRules }} clusters={isConnected ? clusters : undefined} />
        </Section>
      </div>
      {isConnected && <FindingsSection />}
    </div>
  );
}

/** Grafana shows this as a tab of the plugin's own page. */
export function ConfigurationPage({ plugin: { meta } }: PluginConfigPageProps<AppPluginMeta<AppSettings>>) {
  return (
    <QueriesProvider>
      <Configuration meta={meta} />
    </QueriesProvider>
  );
}

const getStyles = (theme: GrafanaTheme2) => {
  const grid = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(1) };
  return {
    page: css({ ...grid, maxWidth: 1400, containerType: 'inline-size' }),
    columns: css({ ...grid, '@container (min-width: 860px)': { gridTemplateColumns: 'repeat(2, minmax(0, 1fr))' } }),
  };
};
