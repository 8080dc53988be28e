import type { Limit } from '../core/capacity/limit';
import { withBound } from '../core/capacity/words';
import type { ReplayOutcome } from '../core/testing/replay/outcome';
import type { Report } from '../core/testing/report/report';
import type { RunRequest } from '../core/testing/run';
import { describeVariant } from '../core/testing/study';
import { describeDelivery } from '../core/testing/trial-words';
import { formatBytes, formatBytesPerSecond } from '../core/base/units';

function describeLimit({ points }: Limit, request: RunRequest): string {
  const rates = points.map((point) =>
    withBound(point, `${formatBytesPerSecond(point.bytesPerSecond)} at ${formatBytes(point.messageBytes)}`),
  );
  const who = request.kind === 'search' && request.study ? `With ${describeVariant(request.study)}, each` : 'Each';
  return `${who} broker safely took ${new Intl.ListFormat('en-US').format(rates)}.`;
}

/** What came of the run, in a sentence or two. */
export function leadOf(
  { run: { request, status, reason, trials }, limit }: Report,
  replay: ReplayOutcome | null,
): string {
  if (replay) {
    return `${replay.sentence} ${reason ?? ''}`;
  }
  if (limit) {
    return describeLimit(limit, request);
  }
  if (status === 'completed') {
    const last = trials.at(-1);
    const findings = last?.findings.map(({ message }) => message).join(' ');
    return last ? `The verdict is ${last.verdict}. ${describeDelivery(last)} ${findings}` : 'It has no trial.';
  }
  const ending = {
    running: 'is still going on',
    failed: 'failed',
    stopped: 'was stopped',
    interrupted: 'was interrupted',
  };
  return `The run ${ending[status]}, so this is no result. ${reason ?? ''}`;
}
