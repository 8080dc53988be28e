import { locationService } from '@grafana/runtime';
import { useEffect, useMemo } from 'react';
import { useLocation } from 'react-router';

type Changes = Record<string, string | undefined>;

/** `replace` is for changes that should not be a step for the Back button. */
type How = 'push' | 'replace';

/** The query of the address, which holds whatever a shared link must keep. */
export function useQueryParams(): URLSearchParams {
  const { search } = useLocation();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** The query as it is this moment. `useQueryParams` follows a keystroke too late to hold the cursor's place. */
export const presentQuery = () => locationService.getSearch();

/** Undefined removes a key. */
export function changeQuery(changes: Changes, how: How): void {
  const query = presentQuery();
  const before = query.toString();
  Object.entries(changes).forEach(([key, value]) => (value === undefined ? query.delete(key) : query.set(key, value)));
  // A picker can report the same choice again, and each would be one more step.
  if (query.toString() !== before) {
    locationService[how]({ pathname: locationService.getLocation().pathname, search: query.toString() });
  }
}

/** Undefined or empty removes a key. */
export function setQueryParams(changes: Changes, how: How = 'push'): void {
  changeQuery(Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, value || undefined])), how);
}

/** Writes a choice that the page made for the user into the address. Another day it would make another one. */
export function usePinnedParam(key: string, value: string | undefined): void {
  const isPinned = useQueryParams().get(key) === value;
  useEffect(() => {
    if (value && !isPinned) {
      setQueryParams({ [key]: value }, 'replace');
    }
  }, [key, value, isPinned]);
}
