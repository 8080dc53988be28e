import { noteOffChart } from '../charts/region/off-chart';
import { SERIES } from '../core/cluster/series';
import type { Reading } from './reading';

export interface Moment {
  isLive: boolean;
  /** These two are the panel's options. */
  isWholeCluster: boolean;
  showsBrokers: boolean;
  /** The range ends well after now. */
  endsInFuture: boolean;
  formatTime(atMs: number): string;
}

function aboutAge(
  { judgedAtMs, traffic, trail }: Reading,
  { isLive, endsInFuture, formatTime }: Moment,
): string | false {
  const last = trail.at(-1);
  const lastKnown = last ? ` Traffic was last known at ${formatTime(last.atMs)}.` : '';
  if (judgedAtMs === null) {
    return endsInFuture
      ? 'The time range ends in the future, where an instant query finds nothing. End it at now.'
      : `No runner was reporting at the end of this time range.${lastKnown}`;
  }
  if (!traffic) {
    return `The runner does not know the traffic.${lastKnown}`;
  }
  return !isLive && `As of ${formatTime(judgedAtMs)}.`;
}

/** What the picture alone would hide. */
export function notesOn(reading: Reading, moment: Moment): string[] {
  const { utilization, binding, headroomRatio, limit, isEstimated, isLoadTested, hasPendingLimit } = reading;
  const { state, estimate, brokers, runningBrokers, isBindingKnown } = reading;
  const fullest = binding ?? utilization;
  const drawsBrokers = moment.showsBrokers && brokers.length > 0 && !(moment.isWholeCluster && runningBrokers);
  const hidesBrokers = !drawsBrokers && binding !== null && runningBrokers !== 1;
  return [
    aboutAge(reading, moment),
    moment.isWholeCluster && !runningBrokers && 'The number of brokers is not known, so these figures are per broker.',
    fullest && (limit || estimate) && noteOffChart(fullest, headroomRatio ?? 1, hidesBrokers),
    !isBindingKnown &&
      state === 'near-limit' &&
      (fullest?.value ?? 0) <= (headroomRatio ?? 1) &&
      `Something else is nearly full. A query for ${SERIES.bindingResource.name} would name it.`,
    isEstimated
      ? 'The limit is only an estimate from history.'
      : utilization?.isSoft && 'The limit is not known firmly here, so the utilization may be off.',
    isLoadTested && 'A load test is running.',
    hasPendingLimit && 'A new limit is pending. The state allows for it, and the active one is drawn.',
    limit?.isDisputed && 'The runners hold different limits. The lower is drawn.',
    limit?.changedAtMs && `The limit changed at ${moment.formatTime(limit.changedAtMs)}. Earlier traffic had another.`,
  ].filter((note) => typeof note === 'string');
}
