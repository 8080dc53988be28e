import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, useStyles2 } from '@grafana/ui';
import { describeEvent } from '../../../core/api/event-words';
import type { RunDetail } from '../../../core/api/run-replies';
import { sizesOf } from '../../../core/testing/run';
import { Facts } from '../../components/facts';
import { Section } from '../../components/section';
import { LimitCard } from '../../shared/limits/limit-card';
import { inPageWords } from '../../shared/orders/labels';
import { formatTime } from '../../shared/runs/words';
import { BoundarySection } from './boundary-section';
import { BracketsSection } from './brackets-section';
import { ReplaySection } from './replay-section';
import { SetupSection } from './setup-section';
import { StatusSection } from './status-section';
import { StudySection } from './study-section';
import { TrialsSection } from './trials-section';
import { WorkersSection } from './workers-section';

export function RunView({ run, inTouch }: { run: RunDetail; inTouch: boolean }) {
  const pair = useStyles2(getStyles);
  const isRunning = run.status === 'running';
  return (
    <Stack direction="column" gap={2}>
      <StatusSection run={run} inTouch={inTouch} />
      {run.study && <StudySection study={run.study} sizesBytes={sizesOf(run.request)} runId={run.id} />}
      {run.request.kind === 'replay' && run.replay && (
        <ReplaySection
          request={run.request}
          brokerCount={run.brokerCount}
          outcome={run.replay}
          isComplete={run.status === 'completed'}
        />
      )}
      {run.limit && <LimitCard row={run.limit} inTouch={inTouch} />}
      {run.request.kind === 'search' && (isRunning || run.trials.length > 0) && (
        <div className={pair}>
          <BracketsSection run={run} isLive={isRunning && inTouch} />
          <BoundarySection run={run} />
        </div>
      )}
      <TrialsSection run={run} />
      <WorkersSection workers={run.workers} isRunning={isRunning} inTouch={inTouch} />
      <div className={pair}>
        <SetupSection run={run} />
        <Section title="Record">
          <Facts facts={run.events.map((event) => [formatTime(event.at), inPageWords(describeEvent(event))])} />
        </Section>
      </div>
    </Stack>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: theme.spacing(2),
    '@container (min-width: 960px)': { gridTemplateColumns: 'repeat(2, minmax(0, 1fr))' },
  });
