import { dateTimeFormat } from '@grafana/data';
import type { RunRow } from '../../core/api/replies';
import type { Traffic } from '../../core/limit/limit';
import type { Run, RunRequest } from '../../core/run';
import { rateSought } from '../../core/search/bracket-steps';
import type { Cause, Purpose, Target, TrialPlan } from '../../core/trial/trial';
import { formatBytes, formatBytesPerSecond, formatCount, formatSeconds } from '../../core/units';

export const UNKNOWN = 'unknown';

export const CAUSE_WORDS: Record<Cause, string> = {
  'handlers-busy': 'handlers busy',
  'replicas-behind': 'replicas behind',
  'falling-behind': 'falling behind',
  'too-slow': 'too slow',
  'generator-limited': 'generator at its limit',
  quota: 'throttled by a quota',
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
  'fixed-load': 'Fixed load',
};

export { counted } from '../../core/units';

/** In the user's time zone. */
export const formatTime = (iso: string) => dateTimeFormat(iso, { format: 'YYYY-MM-DD HH:mm' });

export const nameOfKind = ({ kind }: RunRequest) => (kind === 'search' ? 'Search' : 'Fixed load');

export const nameOfRun = ({ request, cluster }: Run) => `${nameOfKind(request)} on ${cluster}`;

export function nameOfAim({ target, messageBytes }: Pick<TrialPlan, 'target' | 'messageBytes'>): string {
  return { point: formatBytes(messageBytes), 'bytes-out': 'Bytes out', batches: 'Batches' }[target];
}

export function describeSizes(request: RunRequest): string {
  return request.kind === 'search'
    ? request.sizesBytes.map(formatBytes).join(', ') + (request.skipCeilings ? '' : ', then the ceilings')
    : formatBytes(request.messageBytes);
}

export function describeOrder(request: RunRequest): string {
  if (request.kind === 'search') {
    return `${request.sizesBytes.map(formatBytes).join(', ')}; ${request.profile}`;
  }
  const rate = request.bytesPerSecond === 'max' ? 'Full speed' : formatBytesPerSecond(request.bytesPerSecond);
  return `${rate} of ${formatBytes(request.messageBytes)} for ${formatSeconds(request.durationSeconds)}`;
}

export function formatRate(target: Target, traffic: Traffic | null): string {
  const rate = traffic && rateSought(target, traffic);
  return rate === null ? UNKNOWN : target === 'batches' ? `${formatCount(rate)}/s` : formatBytesPerSecond(rate);
}

export function describeTimeLeft({ secondsLeft, isStopping }: RunRow): string {
  if (isStopping || secondsLeft === null) {
    return isStopping ? 'Stopping' : 'Time left unknown';
  }
  return secondsLeft < 5 ? 'Almost done' : `About ${formatSeconds(secondsLeft)} left`;
}

/** Null while it runs. A resumed run's pauses are included. */
export function describeDuration({ startedAt, endedAt }: Run): string | null {
  return endedAt && formatSeconds((Date.parse(endedAt) - Date.parse(startedAt)) / 1000);
}
