import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Button, Tab, TabsBar, useStyles2 } from '@grafana/ui';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { Freshness } from '../../api/freshness';
import type { Polled } from '../../api/polling';
import { goTo, links } from '../../navigation/links';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { AdviceSection } from './advice-section';
import { DriftSection } from './answers/drift-section';
import { EstimateSection } from './answers/estimate-section';
import { ForecastSection } from './answers/forecast-section';
import { LossSection } from './answers/loss-section';
import { RollingSection } from './answers/rolling-section';
import { SafeHoursSection } from './answers/safe-hours-section';
import { BrokerTable } from './broker-table';
import { DisksSection } from './disks-section';
import { HistoryCharts } from './history/history-charts';
import { resolveTime, type TimeChoice } from './history/time-choice';
import type { RangedHistory } from './history/use-history';
import { LimitSection } from './limit-section';
import { RecoverySection } from './recovery-section';
import { RemarksSection } from './remarks-section';
import { TopicsSection } from './topics-section';

export interface ViewProps {
  cluster: ClusterDetail;
  freshness: Freshness;
  history: Polled<RangedHistory>;
  time: TimeChoice;
}

function History({ cluster, freshness: { live, current }, history, time }: ViewProps) {
  const replay = () => {
    const { from, to } = resolveTime(time);
    goTo(links.newTest({ replay: cluster.name, start: from.toISOString(), end: to.toISOString() }));
  };
  return (
    <>
      <HistoryCharts {...{ cluster, history, current }} timeZone={time.timeZone} />
      <div>
        <Button size="sm" variant="secondary" icon="history" onClick={replay}>
          Replay this period on a test cluster
        </Button>
      </div>
      <TopicsSection cluster={cluster} live={live} />
    </>
  );
}

function Advice({ cluster, freshness: { live } }: ViewProps) {
  return <AdviceSection {...{ cluster, live }} />;
}

function Brokers({ cluster, freshness }: ViewProps) {
  const { catchingUp, replacements } = cluster.recovery;
  const props = { cluster, live: freshness.live };
  return (
    <>
      {cluster.brokers.length > 0 && <LossSection {...props} />}
      <BrokerTable cluster={cluster} freshness={freshness} />
      {catchingUp.length + replacements.length > 0 && <RecoverySection {...props} />}
      {cluster.brokers.length > 1 && <RollingSection {...props} />}
    </>
  );
}

function Outlook({ cluster, freshness: { live } }: ViewProps) {
  return (
    <>
      <ForecastSection cluster={cluster.name} />
      {cluster.brokers.length > 1 && <SafeHoursSection {...{ cluster, live }} />}
      <DisksSection {...{ cluster, live }} />
    </>
  );
}

function Limit({ cluster, freshness: { live } }: ViewProps) {
  return (
    <>
      <LimitSection cluster={cluster} />
      {cluster.limit && <DriftSection cluster={cluster.name} live={live} />}
      {cluster.brokers.length > 0 && <EstimateSection cluster={cluster.name} />}
      <RemarksSection status={cluster} />
    </>
  );
}

const TABS = [
  { key: 'history', label: 'History', Content: History },
  { key: 'advice', label: 'What to do', Content: Advice },
  { key: 'brokers', label: 'Brokers and loss', Content: Brokers },
  { key: 'outlook', label: 'Outlook', Content: Outlook },
  { key: 'limit', label: 'Limit', Content: Limit },
] as const;

export const idOfTab = (key: (typeof TABS)[number]['key']) => `cluster-tab-${key}`;

/** Only the tab that is open asks the runner. It is `?tab=` in the address. */
export function ClusterTabs(props: ViewProps) {
  const styles = useStyles2(getStyles);
  const query = useQueryParams();
  // A link that chooses brokers to lose or to empty opens on its answer.
  const asked = query.get('tab') ?? (query.has('lose') ? 'brokers' : query.has('drain') && 'advice');
  const shown = TABS.find(({ key }) => key === asked) ?? TABS[0];
  return (
    <div>
      <TabsBar className={styles.bar}>
        {TABS.map(({ key, label }) => (
          <Tab
            key={key}
            id={idOfTab(key)}
            label={label}
            active={key === shown.key}
            onChangeTab={() => setQueryParams({ tab: key })}
          />
        ))}
      </TabsBar>
      <div role="tabpanel" aria-label={`${shown.label} tab`} className={styles.panel}>
        <shown.Content {...props} />
      </div>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  // On a phone, no tab is out of sight. One that is scrolled to stops under Grafana's top bar.
  bar: css({ '[role=tablist]': { flexWrap: 'wrap', height: 'auto' }, '[role=tab]': { scrollMarginTop: 96 } }),
  panel: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    alignContent: 'start',
    gap: theme.spacing(1),
    paddingTop: theme.spacing(1.5),
    // A short tab would pull the page up from under the pointer.
    minHeight: '50vh',
  }),
});
