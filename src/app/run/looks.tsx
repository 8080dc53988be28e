import { Icon, useTheme2 } from '@grafana/ui';
import type { RunRow } from '../../core/api/replies';
import type { RunStatus } from '../../core/run';
import type { Verdict } from '../../core/trial/trial';
import { colorOf, type Look } from '../components/states';

const STATUS_LOOKS: Record<RunStatus, Look> = {
  running: { word: 'Running', icon: 'play', tone: 'info' },
  // Not green: a fixed load that congested the cluster completes too.
  completed: { word: 'Completed', icon: 'check', tone: 'neutral' },
  stopped: { word: 'Stopped', icon: 'square-shape', tone: 'neutral' },
  failed: { word: 'Failed', icon: 'times-circle', tone: 'error' },
  interrupted: { word: 'Interrupted', icon: 'exclamation-triangle', tone: 'warning' },
};

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  safe: { word: 'Safe', icon: 'check-circle', tone: 'success' },
  congested: { word: 'Congested', icon: 'fire', tone: 'error' },
  inconclusive: { word: 'Inconclusive', icon: 'question-circle', tone: 'neutral' },
};

/** A run that was running when the runner last answered may have ended since. */
export function lookOfRun({ status, isStopping }: RunRow, inTouch: boolean): Look {
  if (status === 'running' && !inTouch) {
    return { word: 'Not live', icon: 'history', tone: 'neutral' };
  }
  return isStopping ? { word: 'Stopping', icon: 'hourglass', tone: 'info' } : STATUS_LOOKS[status];
}

export function LookLabel({ look: { word, icon, tone }, large }: { look: Look; large?: boolean }) {
  const color = colorOf(tone, useTheme2());
  return (
    <span style={{ color, display: 'inline-flex', alignItems: 'center', gap: '0.4em', whiteSpace: 'nowrap' }}>
      <Icon name={icon} size={large ? 'xl' : 'md'} />
      {word}
    </span>
  );
}
