import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { FirstStep } from './advice-section';
import { CauseSection } from './cause-section';
import { ChartSection } from './chart-section';
import { ClusterTabs, type ViewProps } from './cluster-tabs';
import { Headline } from './headline';
import { PendingLimits } from './pending-limits';
import { ResourcesSection } from './resources-section';
import { RunSection } from './run-section';
import { useCurrentAnswers } from './use-current-answers';

/** In the order of the questions on call: is it in trouble, what runs out, who did it, and what do I do? */
export function ClusterView(props: ViewProps) {
  const { cluster, freshness, history, time } = props;
  const { live, current } = freshness;
  const styles = useStyles2(getStyles);
  useCurrentAnswers(cluster);
  return (
    <div className={styles.view}>
      <Headline cluster={cluster} freshness={freshness} />
      <div className={styles.present}>
        <ChartSection {...{ cluster, live }} history={history.answer?.value} endsNow={time.to === 'now'} />
        <ResourcesSection {...{ cluster, live }} />
      </div>
      <CauseSection {...{ cluster, live }} />
      <FirstStep {...{ cluster, live }} />
      <PendingLimits cluster={cluster} />
      {cluster.run && <RunSection run={cluster.run} current={current} />}
      <ClusterTabs {...props} />
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => {
  const grid = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(1) };
  return {
    view: css(grid),
    present: css({
      ...grid,
      '@container (min-width: 860px)': { gridTemplateColumns: 'minmax(0, 5fr) minmax(0, 3fr)' },
    }),
  };
};
