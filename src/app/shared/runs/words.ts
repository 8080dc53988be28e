import { dateTimeFormat } from '@grafana/data';
import type { RunRow } from '../../../core/api/replies';
import type { Traffic } from '../../../core/limit/limit';
import { describeReplay } from '../../../core/replay/outcome';
import { type Run, type RunRequest, sizesOf } from '../../../core/run';
import { rateSought } from '../../../core/search/bracket-steps';
import { describeVariant } from '../../../core/study';
import type { Cause, Purpose, Target, TrialPlan } from '../../../core/trial/trial';
import { formatBytes, formatBytesPerSecond, formatCount, formatSeconds } from '../../../core/units';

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
  replay: 'Replay',
};

export { counted } from '../../../core/units';

/** In the user's time zone. */
export const formatTime = (iso: string) => dateTimeFormat(iso, { format: 'YYYY-MM-DD HH:mm' });

const nameOfKind = ({ kind }: RunRequest) => ({ search: 'Search', load: 'Fixed load', replay: 'Replay' })[kind];

export const nameOfRun = ({ request, cluster }: Run) => `${nameOfKind(request)} on ${cluster}`;

export function nameOfAim({ target, messageBytes }: Pick<TrialPlan, 'target' | 'messageBytes'>): string {
  return { point: formatBytes(messageBytes), 'bytes-out': 'Bytes out', batches: 'Batches' }[target];
}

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
