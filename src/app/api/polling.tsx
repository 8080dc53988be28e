import { keepPreviousData, QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import type { Replies } from '../../core/api/route-replies';
import type { Input, RouteName } from '../../core/api/routes';
import { callRunner } from './call-runner';
import { asRequestFailure, type FailureKind, type RequestFailure } from './failure';

const POLL_SECONDS = 2;
const TYPING_PAUSE_MS = 600;

/**
 * Grafana hides a failed request's headers, and so its Retry-After. This is well over the runner's, which is a second.
 * It is random, or the same one of a page's questions could come last and be refused every time.
 */
const pauseAfterRateLimitMs = () => 4000 + Math.random() * 4000;

/**
 * How soon a question is asked again after each kind of failure, however seldom it is asked otherwise. The runner does
 * not see the first three kinds, so they cost it nothing. A refusal, or a thing that is not there, is an answer.
 */
const RETRY_SECONDS: Partial<Record<FailureKind, number>> = {
  offline: POLL_SECONDS,
  unreachable: POLL_SECONDS,
  'wrong-address': POLL_SECONDS,
  'bad-token': 10,
  forbidden: 10,
  failed: 10,
};

function pauseMsAfter({ kind }: RequestFailure, pollSeconds: number | false): number | undefined {
  const seconds = RETRY_SECONDS[kind];
  return kind === 'rate-limited'
    ? pauseAfterRateLimitMs()
    : seconds && Math.min(seconds, pollSeconds || seconds) * 1000;
}

/** Grafana mounts the app and its configuration page apart, and each needs one. */
export function QueriesProvider({ children }: { children: ReactNode }) {
  const [client] = useState(() => new QueryClient());
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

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
  /** How often it is asked for, which tells when an answer is overdue. */
  pollSeconds: number | false;
}

interface Attempt<T> extends Pick<Polled<T>, 'answer' | 'failure'> {
  /** Until the next one, in place of the usual interval. */
  pauseMs?: number;
}

interface Options {
  /** False asks until there is an answer, and then no more. */
  pollSeconds?: number | false;
  enabled?: boolean;
  /** Shows the answer to the former input until the new one is in, as when paging. */
  keepsPrevious?: boolean;
  /** The question comes from a form, so a changed one is asked only after a pause in the typing. */
  isTyped?: boolean;
}

/** Whether `text` is the first one, or has stayed the same for a moment. */
function useIsSettled(text: string): boolean {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled === text;
}

/** Repeats `ask` for as long as a component shows its answer. `key` names the question. */
export function usePolled<T>(key: unknown[], ask: () => Promise<T>, options: Options = {}): Polled<T> {
  const { pollSeconds = POLL_SECONDS, enabled = true, keepsPrevious = false, isTyped = false } = options;
  const isSettled = useIsSettled(isTyped ? JSON.stringify(key) : '');
  const { data } = useQuery({
    queryKey: key,
    // A failure is kept as data, because the library clears an error on each new attempt and the page would flicker.
    queryFn: async ({ client, queryKey }): Promise<Attempt<T>> => {
      const askedAtMs = Date.now();
      try {
        return { answer: { value: await ask(), askedAtMs }, failure: null };
      } catch (error) {
        const failure = asRequestFailure(error);
        return {
          answer: client.getQueryData<Attempt<T>>(queryKey)?.answer ?? null,
          failure,
          pauseMs: pauseMsAfter(failure, pollSeconds),
        };
      }
    },
    enabled: enabled && isSettled,
    refetchInterval: ({ state }) => state.data?.pauseMs ?? (pollSeconds && pollSeconds * 1000),
    refetchOnWindowFocus: pollSeconds !== false,
    placeholderData: keepsPrevious ? keepPreviousData : undefined,
    // A browser that believes itself offline may still reach Grafana.
    networkMode: 'always',
    gcTime: 0,
  });
  return { answer: data?.answer ?? null, failure: data?.failure ?? null, pollSeconds };
}

/** `useRunner('cluster', { cluster })` polls that route. */
export function useRunner<Name extends RouteName>(
  name: Name,
  input: Input<Name>,
  options?: Options,
): Polled<Replies[Name]> {
  return usePolled([name, input], () => callRunner(name, input), options);
}
