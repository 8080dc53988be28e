import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import { useState } from 'react';
import { NotLiveBadge } from '../../../../charts/status/look-label';
import { TimeChart } from '../../../../charts/time/time-chart';
import type { ClusterDetail } from '../../../../core/api/cluster-replies';
import { formatPercent, formatSeconds } from '../../../../core/base/units';
import { spokenName } from '../../../../core/capacity/use-words';
import type { Polled } from '../../../api/polling';
import { Section } from '../../../components/section';
import { HistoryEvents } from './history-events';
import { chooseTime } from './time-choice';
import type { RangedHistory } from './use-history';

function graphsOf({ thresholds, headroomRatio, basis }: ClusterDetail) {
  const line = (severity: 'critical' | 'warning', words: string, value: number) => ({
    severity,
    value,
    label: `${words} ${formatPercent(value)}`,
  });
  return [
    {
      name: basis === 'estimated' ? 'Cluster utilization, by the estimated limit' : 'Cluster utilization',
      figure: 'utilization',
      thresholds: [
        line('critical', 'Near limit over', thresholds.nearLimitRatio),
        line('warning', 'Headroom line', headroomRatio),
      ],
    },
    {
      name: 'Handlers idle, lowest broker',
      figure: 'handlerIdleRatio',
      thresholds: [
        line('critical', 'Congested under', thresholds.handlerIdleRatio),
        ...(thresholds.handlerIdleWarningRatio > thresholds.handlerIdleRatio
          ? [line('warning', 'Warning under', thresholds.handlerIdleWarningRatio)]
          : []),
      ],
    },
    {
      name: 'Time with a shrunk replica set',
      figure: 'isrShrunkShare',
      thresholds: [line('critical', 'Congested over', thresholds.isrShrunkShare)],
    },
  ] as const;
}

function describeSource({ source, stepMs, note }: RangedHistory): string {
  const origin = source === 'prometheus' ? "Prometheus, joined with the runner's own" : "the runner's own store";
  return `History from ${origin}. Each step shows the worst of ${formatSeconds(stepMs / 1000)}. ${note ?? ''}`;
}

interface Props {
  cluster: ClusterDetail;
  history: Polled<RangedHistory>;
  /** False when the page has lost touch with the runner. */
  current: boolean;
  timeZone: string;
}

/** Utilization and both congestion indicators, with one cursor for all three. */
export function HistoryCharts({ cluster, history: { answer, failure }, current, timeZone }: Props) {
  const styles = useStyles2(getStyles);
  const [cursor, onCursor] = useState<number | null>(null);
  const history = answer?.value;
  const live = current && !failure;
  const axis = history && {
    ...history,
    firstMs: history.points[0]?.atMs ?? history.fromMs,
    ...{ timeZone, cursor, onCursor, onZoom: chooseTime },
  };
  const busiest = history?.points.map(({ busiestUtilization, busiestBroker }) => ({
    value: busiestUtilization,
    name: busiestBroker && spokenName(busiestBroker),
  }));
  const lacksLimit = !cluster.limit && history?.points.every(({ utilization }) => utilization === null);
  return (
    <div className={styles.history}>
      <div className={styles.graphs}>
        {graphsOf(cluster).map(({ name, figure, thresholds }) =>
          figure === 'utilization' && lacksLimit ? (
            <Section key={name} title={name} line>
              <Text color="secondary">There is no limit to hold the traffic against.</Text>
            </Section>
          ) : (
            <Section key={name} title={name} badge={history && !live && <NotLiveBadge />} dense>
              {axis ? (
                <TimeChart
                  {...{ name, axis, live }}
                  values={axis.points.map((point) => point[figure])}
                  busiest={figure === 'utilization' ? busiest : undefined}
                  thresholds={[...thresholds]}
                />
              ) : (
                <div className={styles.placeholder}>{failure ? 'No history' : 'Loading…'}</div>
              )}
            </Section>
          ),
        )}
      </div>
      {history && <HistoryEvents history={history} timeZone={timeZone} />}
      <Text variant="bodySmall" color={failure || history?.isPartial ? 'warning' : 'secondary'}>
        {failure ? `The history cannot be read. ${failure.message}` : history ? describeSource(history) : ''}
      </Text>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  history: css({ display: 'grid', gridTemplateRows: '1fr auto', gap: theme.spacing(0.5), overflowWrap: 'anywhere' }),
  graphs: css({
    display: 'grid',
    gap: theme.spacing(1),
    '@container (min-width: 900px)': {
      gridTemplateColumns: 'repeat(2, minmax(0, 1fr))',
      '> :first-child': { gridColumn: '1 / -1', '&:has([role=slider])': { minHeight: 290 } },
    },
  }),
  placeholder: css({ display: 'grid', placeItems: 'center', minHeight: 190, color: theme.colors.text.secondary }),
});
