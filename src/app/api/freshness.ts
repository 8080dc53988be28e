import { useNowMs } from '../../charts/status/use-now';
import type { ClusterSummary } from '../../core/cluster/status';
import { READ_TIMEOUT_SECONDS } from '../grafana/request';
import type { Polled } from './polling';

export interface Contact {
  /** Whether the last answer is what the runner would say now. */
  inTouch: boolean;
  /** Since that answer was asked for. */
  silenceSeconds: number;
}

export function useContact({ answer, failure, pollSeconds }: Polled<unknown>): Contact {
  const nowMs = useNowMs(1000);
  const silenceSeconds = Math.max(0, nowMs - (answer?.askedAtMs ?? nowMs)) / 1000;
  // Without a failure to show for it, an answer gets this old only in a hidden tab or on a computer that slept.
  const overdue = pollSeconds !== false && silenceSeconds > pollSeconds + 2 * READ_TIMEOUT_SECONDS;
  return { inTouch: failure === null && !overdue, silenceSeconds };
}

export interface Freshness {
  /** Whether the metrics show the cluster as it is now. */
  live: boolean;
  /** Whether the runner's judgment is current. It can be without live metrics: it then says that they are missing. */
  current: boolean;
  /** Of the metrics. Null if there are none. */
  ageSeconds: number | null;
}

export function freshnessOf(cluster: ClusterSummary, { inTouch, silenceSeconds }: Contact): Freshness {
  const ageSeconds = cluster.dataAgeSeconds === null ? null : cluster.dataAgeSeconds + silenceSeconds;
  const isNew = ageSeconds !== null && ageSeconds <= cluster.staleAfterSeconds;
  const isBlind = cluster.reportingBrokerCount === 0;
  const live = inTouch && isNew && !isBlind;
  return { live, current: live || (inTouch && (isBlind || cluster.state === 'unknown')), ageSeconds };
}
