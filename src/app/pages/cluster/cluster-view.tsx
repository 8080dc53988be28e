import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { CauseSection } from './cause-section';
import { ChartSection } from './chart-section';
import { ClusterTabs, type ViewProps } from './cluster-tabs';
import { FirstStep } from './first-step';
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
        <CauseSection {...{ cluster, live }} />
        <FirstStep {...{ cluster, live }} />
      </div>
      <PendingLimits cluster={cluster} />
      {cluster.run && <RunSection run={cluster.run} current={current} />}
      <ClusterTabs {...props} />
    </div>
  );
}

const AREAS = ['chart', 'resources', 'cause', 'step'];

const getStyles = (theme: GrafanaTheme2) => {
  const grid = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: theme.spacing(1) };
  return {
    view: css(grid),
    present: css({
      ...grid,
      // On a phone the headline has said what runs out, and the rest of the screen goes to the cause and the first step.
      '@container (max-width: 859px)': { '> :first-child': { order: 2 }, '> :nth-child(2)': { order: 1 } },
      '@container (min-width: 860px)': {
        gridTemplate:
          '"chart chart resources" auto "cause step step" auto / minmax(0, 4fr) minmax(0, 1fr) minmax(0, 3fr)',
        ...Object.fromEntries(AREAS.map((gridArea, at) => [`> :nth-child(${at + 1})`, { gridArea }])),
      },
      // A wall screen cannot scroll, and has room for a third column.
      '@container (min-width: 1500px)': {
        gridTemplate:
          '"chart resources cause" auto "chart resources step" 1fr / minmax(0, 5fr) minmax(0, 3fr) minmax(0, 3fr)',
      },
    }),
  };
};
