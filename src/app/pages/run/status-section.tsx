import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, Stack, Text, useStyles2 } from '@grafana/ui';
import { colorOf, type Look } from '../../../charts/status/looks';
import type { RunDetail } from '../../../core/api/run-replies';
import { describeDuration } from '../../../core/testing/run-words';
import { describeDelivery } from '../../../core/testing/trial-words';
import { formatPercent } from '../../../core/base/units';
import { counted } from '../../../core/base/words';
import { Meter } from '../../components/meter';
import { inPageWords } from '../../shared/orders/labels';
import { lookOfRun, VERDICT_LOOKS } from '../../shared/runs/looks';
import { describeTimeLeft, formatTime } from '../../shared/runs/words';

function outcomeOf({ request, limit, trials, replay }: RunDetail): string {
  if (replay) {
    return replay.sentence;
  }
  const trial = trials.at(-1);
  if (request.kind === 'load' && trial) {
    return describeDelivery(trial);
  }
  if (!limit) {
    return 'It has ended without a result.';
  }
  const reached = limit.limit.points.every(({ bound }) => bound === 'measured');
  const found = reached
    ? 'It found the limit'
    : 'It did not reach the limit at every size, so part of its result is “at least”';
  return limit.active
    ? `${found}. That is now the active limit.`
    : `${found}. That limit is not active, so nothing is judged by it until an Admin activates it.`;
}

function sentenceOf(run: RunDetail, inTouch: boolean): string {
  if (run.status === 'completed') {
    return outcomeOf(run);
  }
  if (run.status === 'running') {
    const doing = `${run.activity?.text ?? 'Preparing'}.`;
    return inTouch ? doing : `It may still be loading the cluster. Last known: ${doing}`;
  }
  const reason = inPageWords(run.reason ?? 'The process that ran it has ended.');
  return run.canResume && run.trials.length > 0 ? `${reason} Its trials are kept, so it can be resumed.` : reason;
}

export function StatusSection({ run, inTouch }: { run: RunDetail; inTouch: boolean }) {
  const look = run.verdict ? VERDICT_LOOKS[run.verdict] : lookOfRun(run, inTouch);
  const styles = useStyles2(getStyles, look.tone);
  const duration = describeDuration(run);
  const isLive = run.status === 'running' && inTouch;
  const done = formatPercent(run.doneRatio);
  const facts = [
    `Started by ${run.startedBy}, ${formatTime(run.startedAt)}`,
    duration && `Ended after ${duration}`,
    counted(run.trialCount, 'trial'),
  ];
  return (
    <section aria-label="Status" className={styles.section}>
      <Stack justifyContent="space-between" alignItems="center" wrap="wrap" columnGap={2}>
        <h2 className={styles.word} aria-live="polite">
          <Icon name={look.icon} size="xl" />
          {look.word}
        </h2>
        {isLive && !run.isStopping && <Text variant="h5">{describeTimeLeft(run)}</Text>}
      </Stack>
      <Text element="p">{sentenceOf(run, inTouch)}</Text>
      {isLive && (
        <div role="progressbar" aria-label="Progress" aria-valuenow={parseInt(done, 10)}>
          <Meter ratio={run.doneRatio} tone="info" />
        </div>
      )}
      <Text color="secondary" variant="bodySmall">
        {facts.filter(Boolean).join(' · ')}
      </Text>
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) => ({
  section: css({
    display: 'grid',
    gap: theme.spacing(1),
    padding: theme.spacing(2),
    overflowWrap: 'anywhere',
    whiteSpace: 'pre-line',
    background: theme.colors.background.secondary,
    borderLeft: `4px solid ${colorOf(tone, theme)}`,
    borderRadius: theme.shape.radius.default,
  }),
  word: css({ margin: 0, color: colorOf(tone, theme), svg: { margin: theme.spacing(-0.5, 1, 0, 0) } }),
});
