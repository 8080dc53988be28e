import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { Freshness } from '../../api/freshness';
import type { Polled } from '../../api/polling';
import { DriftSection } from './answers/drift-section';
import { EstimateSection } from './answers/estimate-section';
import { ForecastSection } from './answers/forecast-section';
import { LossSection } from './answers/loss-section';
import { BrokerTable } from './broker-table';
import { ChartSection } from './chart-section';
import { DisksSection } from './disks-section';
import { Headline } from './headline';
import { HistoryCharts } from './history/history-charts';
import type { TimeChoice } from './history/time-choice';
import type { RangedHistory } from './history/use-history';
import { LimitSection } from './limit-section';
import { PendingLimits } from './pending-limits';
import { RecoverySection } from './recovery-section';
import { RemarksSection } from './remarks-section';
import { ResourcesSection } from './resources-section';
import { RunSection } from './run-section';
import { TopicsSection } from './topics-section';

interface Props {
  cluster: ClusterDetail;
  freshness: Freshness;
  history: Polled<RangedHistory>;
  time: TimeChoice;
}

export function ClusterView({ cluster, freshness, history, time }: Props) {
  const styles = useStyles2(getStyles);
  const hasRecovery = cluster.recovery.catchingUp.length + cluster.recovery.replacements.length > 0;
  return (
    <div className={styles.view}>
      <Headline cluster={cluster} freshness={freshness} />
      <PendingLimits cluster={cluster} />
      {cluster.brokers.length > 0 && <ResourcesSection cluster={cluster} live={freshness.live} />}
      {/* The safe region has no boundary to draw then, so the estimate's plot comes first. */}
      {cluster.basis === 'estimated' && <EstimateSection cluster={cluster.name} />}
      <div className={styles.charts}>
        <ChartSection
          cluster={cluster}
          live={freshness.live}
          history={history.answer?.value}
          endsNow={time.to === 'now'}
        />
        <HistoryCharts cluster={cluster} history={history} current={freshness.current} timeZone={time.timeZone} />
      </div>
      {cluster.brokers.length > 0 && <BrokerTable cluster={cluster} freshness={freshness} />}
      {cluster.brokers.length > 0 && <LossSection cluster={cluster} live={freshness.live} />}
      {cluster.brokers.length > 0 && cluster.basis !== 'estimated' && <EstimateSection cluster={cluster.name} />}
      {(cluster.limit || cluster.brokers.length > 0) && (
        <div className={styles.outlook}>
          <ForecastSection cluster={cluster.name} />
          {cluster.limit && <DriftSection cluster={cluster.name} live={freshness.live} />}
        </div>
      )}
      <div className={styles.boxes}>
        {cluster.disks.length > 0 && <DisksSection cluster={cluster} live={freshness.live} />}
        {hasRecovery && <RecoverySection cluster={cluster} live={freshness.live} />}
        <TopicsSection cluster={cluster} live={freshness.live} />
        <LimitSection cluster={cluster} />
        {cluster.run && <RunSection run={cluster.run} current={freshness.current} />}
        <RemarksSection status={cluster} />
      </div>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => {
  const grid = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(1) };
  return {
    view: css(grid),
    // A wall screen cannot scroll, so there the graphs stand beside the chart.
    charts: css({
      ...grid,
      '@container (min-width: 1500px)': { gridTemplateColumns: 'minmax(0, 2fr) minmax(0, 1fr)' },
    }),
    outlook: css({
      ...grid,
      '@container (min-width: 900px)': { gridTemplateColumns: 'minmax(0, 3fr) minmax(0, 2fr)' },
    }),
    boxes: css({ ...grid, gridTemplateColumns: 'repeat(auto-fit, minmax(min(340px, 100%), 1fr))' }),
  };
};
