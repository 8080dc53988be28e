import { locationService } from '@grafana/runtime';
import { useEffect, useSyncExternalStore } from 'react';

const subscribe = (onChange: () => void) => locationService.getHistory().listen(onChange);
const read = () => locationService.getSearch().get('cluster') || undefined;

export function chooseCluster(name: string): void {
  // The picker can report the same choice again, and each would be one more step for the Back button.
  if (name !== read()) {
    locationService.partial({ cluster: name });
  }
}

/** The cluster in the address. Without one, `fallback` is written there, so that the page stays on it. */
export function useClusterParam(fallback: string | undefined): string | undefined {
  const named = useSyncExternalStore(subscribe, read);
  useEffect(() => {
    if (named === undefined && fallback !== undefined) {
      locationService.partial({ cluster: fallback }, true);
    }
  }, [named, fallback]);
  return named ?? fallback;
}
