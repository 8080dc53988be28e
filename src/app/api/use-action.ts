import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import { asRequestFailure, type RequestFailure } from './failure';

interface Action<Given, Result> {
  /** Resolves to null if it failed, or if the same is under way already, as after a double click. */
  run(given: Given): Promise<Result | null>;
  isPending: boolean;
  result: Result | null;
  failure: RequestFailure | null;
  reset(): void;
}

/**
 * Something that a user sets off: `useAction((id: string) => callRunner('stopRun', { id }))`. It is never repeated or
 * queued. Afterwards everything on the page is asked for again, since even a failed action may have changed it.
 */
export function useAction<Given = void, Result = unknown>(
  act: (given: Given) => Promise<Result>,
): Action<Given, Result> {
  const queries = useQueryClient();
  const { mutateAsync, isPending, data, error, reset } = useMutation({
    mutationFn: (given: Given) => act(given),
    retry: false,
    networkMode: 'always',
    onSettled: () => void queries.invalidateQueries(),
  });
  // `isPending` reaches a button only with the next render, which a second click can beat.
  const underWay = useRef(new Set<string | undefined>());
  return {
    async run(given) {
      const key = JSON.stringify(given);
      if (underWay.current.has(key)) {
        return null;
      }
      underWay.current.add(key);
      return mutateAsync(given)
        .catch(() => null)
        .finally(() => underWay.current.delete(key));
    },
    isPending,
    result: data ?? null,
    failure: error && asRequestFailure(error),
    reset,
  };
}
