import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ClusterStatus } from '../../core/watch/status';
import type { Freshness } from '../api/freshness';
import { BrokerTable } from './broker-table';
import { ChartSection } from './chart-section';
import { Headline } from './headline';
import { LimitSection } from './limit-section';
import { RemarksSection } from './remarks-section';
import { RunSection } from './run-section';

export function ClusterView({ status, freshness }: { status: ClusterStatus; freshness: Freshness }) {
  const styles = useStyles2(getStyles);
  return (
    <div className={styles.view}>
      <Headline status={status} freshness={freshness} />
      <div className={styles.columns}>
        <ChartSection status={status} freshness={freshness} />
        <div className={styles.side}>
          {status.run && <RunSection run={status.run} current={freshness.current} />}
          <LimitSection status={status} />
          <RemarksSection status={status} />
        </div>
      </div>
      {status.brokers.length > 0 && <BrokerTable status={status} freshness={freshness} />}
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => {
  const grid = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(1) };
  return {
    // Grafana's menu takes a varying share of the window, so the layout follows the page's own width.
    view: css({ ...grid, containerType: 'inline-size' }),
    columns: css({
      ...grid,
      '@container (min-width: 900px)': { gridTemplateColumns: 'minmax(0, 1fr) clamp(340px, 28%, 560px)' },
    }),
    side: css(grid),
  };
};
