import { css } from '@emotion/css';
import { dateTimeFormat, LoadingState, type PanelProps } from '@grafana/data';
import { useMemo, useState } from 'react';
import { SafeRegionChart } from '../charts/region/safe-region-chart';
import type { Spacing } from '../charts/region/views';
import { useNowMs } from '../charts/status/use-now';
import type { Scale } from '../core/capacity/scale';
import { sortAnswers } from './frames';
import { Headline } from './headline';
import { notesOn } from './notes';
import { clustersIn, findObstacle } from './obstacle';
import { readCluster } from './reading';

export interface Options {
  unit: Scale['unit'];
  scope: 'broker' | 'cluster';
  axis: Spacing;
  showBrokers: boolean;
  staleAfterSeconds: number;
}

export const DEFAULT_STALE_AFTER_SECONDS = 120;
const TICK_MS = 5000;
const LOWEST_CHART_PX = 150;
/** In a smaller panel the legend would take half of the room. */
const LEAST_WITH_LEGEND = { width: 300, height: 260 };

const frame = css({ display: 'flex', flexDirection: 'column', gap: 4, overflow: 'hidden auto' });

export function SafeRegionPanel({ data, options, width, height, timeZone }: PanelProps<Options>) {
  // A dashboard that does not refresh draws nothing again, so the panel has to notice by itself that its data has aged.
  const nowMs = useNowMs(TICK_MS);
  const staleAfterMs = (options.staleAfterSeconds > 0 ? options.staleAfterSeconds : DEFAULT_STALE_AFTER_SECONDS) * 1000;
  // While new queries run, the panel still holds the answers for the range before.
  const isWaiting = data.state === LoadingState.Loading || data.state === LoadingState.NotStarted;
  const endMs = data.timeRange.to.valueOf();
  const [answered, setAnswered] = useState({ series: data.series, endMs });
  if (answered.series !== data.series && !isWaiting) {
    setAnswered({ series: data.series, endMs });
  }
  const answers = useMemo(
    () => sortAnswers({ series: answered.series, request: data.request }),
    [answered, data.request],
  );
  const reading = useMemo(() => readCluster(answers, answered.endMs, staleAfterMs), [answers, answered, staleAfterMs]);

  const obstacle = findObstacle(data, answers);
  if (obstacle) {
    return (
      <div className={frame} style={{ width, height }} tabIndex={0}>
        {!isWaiting && obstacle}
      </div>
    );
  }
  const { judgedAtMs, limit, headroomRatio, traffic, trail } = reading;
  const isLive = judgedAtMs !== null && nowMs - judgedAtMs <= staleAfterMs;
  const notes = notesOn(reading, {
    isLive,
    isWholeCluster: options.scope === 'cluster',
    showsBrokers: options.showBrokers !== false,
    endsInFuture: answered.endMs > nowMs + staleAfterMs,
    formatTime: (atMs) => dateTimeFormat(atMs, { timeZone }),
  });
  const isSmall = width < LEAST_WITH_LEGEND.width || height < LEAST_WITH_LEGEND.height;
  return (
    <div className={frame} style={{ width, height }} tabIndex={0}>
      <Headline cluster={clustersIn(answers)[0]} reading={reading} isLive={isLive} notes={notes} />
      <SafeRegionChart
        limit={headroomRatio === null ? null : (limit?.limit ?? null)}
        headroomRatio={headroomRatio ?? 1}
        search={null}
        traffic={traffic}
        trail={trail}
        live={isLive}
        brokers={options.showBrokers !== false ? reading.brokers : []}
        runningBrokers={reading.runningBrokers}
        oneBrokerRatio={reading.oneBrokerRatio}
        scope={options.scope}
        unit={options.unit}
        spacing={options.axis}
        estimate={reading.estimate}
        showsLegend={!isSmall}
        minHeight={LOWEST_CHART_PX}
      />
    </div>
  );
}
