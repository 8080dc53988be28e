import { dateTimeFormat } from '@grafana/data';
import type { AuditEvent, RunRow } from '../../../core/api/run-replies';
import { formatBytes, formatBytesPerSecond, formatSeconds, formatSetSeconds } from '../../../core/base/units';
import { describeReplay } from '../../../core/testing/replay/outcome';
import { type RunRequest, sizesOf } from '../../../core/testing/run';
import { describeVariant } from '../../../core/testing/study';
import type { Cause, Purpose } from '../../../core/testing/trial/trial';

export const CAUSE_WORDS: Record<Cause, string> = {
  'handlers-busy': 'handlers busy',
  'replicas-behind': 'replicas behind',
  'falling-behind': 'falling behind',
  'too-slow': 'too slow',
  'generator-limited': 'generator at its limit',
  quota: 'throttled by a quota',
  'too-far': 'readers too far from the brokers',
  'worker-missing': 'a worker went missing',
  'foreign-traffic': 'other traffic arrived',
  'metrics-missing': 'metrics missing',
  'count-mismatch': 'counts disagree',
  'cluster-changed': 'the cluster changed',
  'too-few-batches': 'too few batches',
};

export const PURPOSE_WORDS: Record<Purpose, string> = {
  bracket: 'Narrow the bracket',
  'more-connections': 'Add connections',
  repeat: 'Repeat',
  confirm: 'Confirm',
  recheck: 'Try again later',
  soak: 'Soak',
  'fixed-load': 'Fixed load',
  replay: 'Replay',
};

/** In the user's time zone. */
export const formatTime = (iso: string) => dateTimeFormat(iso, { format: 'YYYY-MM-DD HH:mm' });

export function describeSizes(request: RunRequest): string {
  const ceilings = request.kind === 'search' && !request.skipCeilings ? ', then the ceilings' : '';
  return sizesOf(request).map(formatBytes).join(', ') + ceilings;
}

export function describeOrder(request: RunRequest): string {
  if (request.kind === 'search') {
    const { sizesBytes, profile, study } = request;
    return [sizesBytes.map(formatBytes).join(', '), profile, ...(study ? [describeVariant(study)] : [])].join('; ');
  }
  if (request.kind === 'replay') {
    return describeReplay(request);
  }
  const rate = request.bytesPerSecond === 'max' ? 'Full speed' : formatBytesPerSecond(request.bytesPerSecond);
  return `${rate} of ${formatBytes(request.messageBytes)} for ${formatSetSeconds(request.durationSeconds)}`;
}

export function describeTimeLeft({ secondsLeft, isStopping }: RunRow): string {
  if (isStopping || secondsLeft === null) {
    return isStopping ? 'Stopping' : 'Time left unknown';
  }
  return secondsLeft < 5 ? 'Almost done' : `About ${formatSeconds(secondsLeft)} left`;
}

export const DONE: Record<AuditEvent['action'], string> = {
  start: 'Started',
  stop: 'Stopped',
  resume: 'Resumed',
  activate: 'Activated',
  hold: 'Held back',
  dismiss: 'Dismissed',
  accept: 'Accepted',
  import: 'Imported',
  export: 'Exported',
  skip: 'Skipped a retest',
};

/** Where it is plain what it was done to. */
export function describeEvent({ action, by, detail }: AuditEvent): string {
  return `${DONE[action]} by ${by}${detail ? ` (${detail})` : ''}`;
}
