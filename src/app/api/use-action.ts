import { useMutation, useQueryClient } from '@tanstack/react-query';
import { asRequestFailure, type RequestFailure } from './failure';

interface Action<Given, Result> {
  /** Resolves to null if it failed. */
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
  return {
    run: (given) => mutateAsync(given).catch(() => null),
    isPending,
    result: data ?? null,
    failure: error && asRequestFailure(error),
    reset,
  };
}
