import { dateTimeFormat } from '@grafana/data';
import type { RunRow } from '../../../core/api/run-replies';
import { formatBytes, formatBytesPerSecond, formatSeconds, formatSetSeconds } from '../../../core/base/units';
import { describeReplay } from '../../../core/testing/replay/outcome';
import { type RunRequest, sizesOf } from '../../../core/testing/run';
import { describeVariant } from '../../../core/testing/study';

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
