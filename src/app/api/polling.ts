import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Input, Replies, RouteName } from '../../core/api/routes';
import { asRequestFailure, type RequestFailure } from './failure';
import { callRunner } from './request';

export const POLL_SECONDS = 2;

export interface Answer<T> {
  value: T;
  /** By the browser's clock. The time of asking, so that a slow answer is never taken for newer than it is. */
  askedAtMs: number;
}

/** `answer` and `failure` are both null while the first answer is awaited. */
export interface Polled<T> {
  /** The last good answer, however old. */
  answer: Answer<T> | null;
  /** Why the latest poll failed. */
  failure: RequestFailure | null;
}

interface Options {
  /** False asks once. */
  pollSeconds?: number | false;
  enabled?: boolean;
  /** Shows the answer to the former input until the new one is in, as when paging. */
  keepsPrevious?: boolean;
}

/** Repeats `ask` for as long as a component shows its answer. `key` names the question. */
export function usePolled<T>(key: unknown[], ask: () => Promise<T>, options: Options = {}): Polled<T> {
  const { pollSeconds = POLL_SECONDS, enabled = true, keepsPrevious = false } = options;
  const { data } = useQuery({
    queryKey: key,
    // A failure is kept as data, because the library clears an error on each new attempt and the page would flicker.
    queryFn: async ({ client, queryKey }): Promise<Polled<T>> => {
      const askedAtMs = Date.now();
      try {
        return { answer: { value: await ask(), askedAtMs }, failure: null };
      } catch (error) {
        return { answer: client.getQueryData<Polled<T>>(queryKey)?.answer ?? null, failure: asRequestFailure(error) };
      }
    },
    enabled,
    refetchInterval: pollSeconds && pollSeconds * 1000,
    refetchOnWindowFocus: pollSeconds !== false,
    placeholderData: keepsPrevious ? keepPreviousData : undefined,
    // A browser that believes itself offline may still reach Grafana.
    networkMode: 'always',
    gcTime: 0,
  });
  return data ?? { answer: null, failure: null };
}

/** `useRunner('cluster', { cluster })` polls that route. */
export function useRunner<Name extends RouteName>(
  name: Name,
  input: Input<Name>,
  options?: Options,
): Polled<Replies[Name]> {
  return usePolled([name, input], () => callRunner(name, input), options);
}
