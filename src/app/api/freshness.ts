import { useEffect, useState } from 'react';
import type { Problem } from '../../core/failure';
import type { ClusterSummary } from '../../core/watch/status';
import { POLL_SECONDS, type Answer } from './polling';
import { REQUEST_TIMEOUT_SECONDS } from './request';

/** Without a failure to show for it, an answer gets this old only in a hidden tab or on a computer that slept. */
const LONGEST_SILENCE_SECONDS = POLL_SECONDS + 2 * REQUEST_TIMEOUT_SECONDS;

export interface Freshness {
  /** Whether the metrics show the cluster as it is now. */
  live: boolean;
  /** Whether the runner's judgment is current. It can be without live metrics: it then says that they are missing. */
  current: boolean;
  /** Of the metrics. Null if there are none. */
  ageSeconds: number | null;
}

/** Judged every second by the browser's own clock, so that data ages even when nothing arrives. */
export function useFreshness({ value, askedAtMs }: Answer<ClusterSummary>, failure: Problem | null): Freshness {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);

  const silenceSeconds = Math.max(0, nowMs - askedAtMs) / 1000;
  const inTouch = failure === null && silenceSeconds <= LONGEST_SILENCE_SECONDS;
  const ageSeconds = value.dataAgeSeconds === null ? null : value.dataAgeSeconds + silenceSeconds;
  const live = inTouch && ageSeconds !== null && ageSeconds <= value.staleAfterSeconds;
  return { live, current: live || (inTouch && value.state === 'unknown'), ageSeconds };
}
