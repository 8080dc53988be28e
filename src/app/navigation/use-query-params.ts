import { locationService } from '@grafana/runtime';
import { useMemo } from 'react';
import { useLocation } from 'react-router';

/** The query of the address, which holds whatever a shared link must keep. */
export function useQueryParams(): URLSearchParams {
  const { search } = useLocation();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** Undefined or empty removes a key. `replace` is for changes that should not be a step for the Back button. */
export function setQueryParams(changes: Record<string, string | undefined>, how: 'push' | 'replace' = 'push'): void {
  const query = locationService.getSearch();
  const before = query.toString();
  Object.entries(changes).forEach(([key, value]) => (value ? query.set(key, value) : query.delete(key)));
  // A picker can report the same choice again, and each would be one more step.
  if (query.toString() !== before) {
    locationService[how]({ pathname: locationService.getLocation().pathname, search: query.toString() });
  }
}
