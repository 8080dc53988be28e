import type { Traffic } from '../capacity/limit';
import { RESOURCES } from '../capacity/resources';
import { formatPartRate } from '../capacity/words';
import type { Run, RunRequest, RunWithTrials } from './run';
import { rateSought } from './search/bracket-steps';
import type { Cause, Purpose, Target, TrialPlan } from './trial/trial';
import { formatUtcMinute } from '../base/times';
import { formatBytes, formatSeconds } from '../base/units';
import { orUnknown } from '../base/words';

export const KIND_NAMES: Record<RunRequest['kind'], string> = {
  search: 'Search',
  load: 'Fixed load',
  replay: 'Replay',
};

const CAUSE_WORDS: Record<Cause, string> = {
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

/** A limit's causes are any text, since it can come from a file. */
export function describeCauses(causes: readonly string[]): string {
  const wordsOf = (cause: string) =>
    Object.hasOwn(CAUSE_WORDS, cause) ? CAUSE_WORDS[cause as Cause] : cause.replaceAll('-', ' ');
  return causes.map(wordsOf).join(', ');
}

export const nameOfRun = ({ request, cluster }: Run) => `${KIND_NAMES[request.kind]} on ${cluster}`;

/** What a trial looks for: the point of a message size, or a ceiling. */
export function nameOfAim({ target, messageBytes }: Pick<TrialPlan, 'target' | 'messageBytes'>): string {
  return target === 'point' ? formatBytes(messageBytes) : RESOURCES[target].label;
}

/** A trial's traffic, as the rate that it looks for. */
export function formatRate(target: Target, traffic: Traffic | null): string {
  return orUnknown(traffic && rateSought(target, traffic), (rate) =>
    formatPartRate(target === 'point' ? 'boundary' : target, rate),
  );
}

/** Null while it runs. A resumed run's pauses are included. */
export function describeDuration({ startedAt, endedAt }: Run): string | null {
  return endedAt && formatSeconds((Date.parse(endedAt) - Date.parse(startedAt)) / 1000);
}

/** What a resumed run's record keeps of its earlier end, which the run itself no longer shows. */
export function describeEarlierEnd({ status, endedAt, reason }: Run): string {
  const when = endedAt ? ` on ${formatUtcMinute(endedAt)}` : '';
  return `after it ${status === 'failed' ? 'failed' : `was ${status}`}${when}${reason ? `: ${reason}` : ''}`;
}

/** The Kafka version that a run met, if the brokers exported it. A run that was resumed met only one. */
export function kafkaVersionOf({ trials }: RunWithTrials): string | undefined {
  return trials.findLast(({ evidence }) => evidence.kafkaVersion)?.evidence.kafkaVersion;
}
