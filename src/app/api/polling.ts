import { useQuery } from '@tanstack/react-query';
import { Failure, messageOf, type Problem } from '../../core/failure';
import type { ClusterStatus, ClusterSummary } from '../../core/watch/status';
import { getFromRunner } from './request';

export const POLL_SECONDS = 2;

export interface Answer<T> {
  value: T;
  /** By the browser's clock. The time of asking, so that a slow answer is never taken for newer than it is. */
  askedAtMs: number;
}

/** Both are null while the first answer is awaited. */
export interface Polled<T> {
  /** The last good answer, however old. */
  answer: Answer<T> | null;
  /** Why the latest poll failed. */
  failure: Problem | null;
}

// A failure is kept as data, because the library clears an error on each new attempt and the page would flicker.
function usePolled<T>(path: string, listField: keyof T & string): Polled<T> {
  const { data } = useQuery({
    queryKey: [path],
    queryFn: async ({ client, queryKey }): Promise<Polled<T>> => {
      const askedAtMs = Date.now();
      try {
        return { answer: { value: await getFromRunner<T>(path, listField), askedAtMs }, failure: null };
      } catch (error) {
        const failure = { code: error instanceof Failure ? error.code : 'failed', message: messageOf(error) };
        return { answer: client.getQueryData<Polled<T>>(queryKey)?.answer ?? null, failure };
      }
    },
    refetchInterval: POLL_SECONDS * 1000,
    // A browser that believes itself offline may still reach Grafana.
    networkMode: 'always',
    gcTime: 0,
  });
  return data ?? { answer: null, failure: null };
}

export function useClusters(): Polled<{ clusters: ClusterSummary[] }> {
  return usePolled('clusters', 'clusters');
}

export function useClusterStatus(name: string): Polled<ClusterStatus> {
  return usePolled(`clusters/${encodeURIComponent(name)}`, 'brokers');
}
