import { locationService } from '@grafana/runtime';
import { useSyncExternalStore, type ReactNode } from 'react';
import { Router, type Navigator } from 'react-router';

const subscribe = (onChange: () => void) => locationService.getHistory().listen(onChange);
const read = () => locationService.getLocation();

/** A version 6 router on the history of `locationService`, which is what Grafana puts around an app. */
export function HostRouter({ children }: { children: ReactNode }) {
  const location = useSyncExternalStore(subscribe, read);
  return (
    <Router location={location} navigator={locationService.getHistory() as Navigator}>
      {children}
    </Router>
  );
}

/** Like Grafana, follows plain links within the site without loading the page again. */
export function followLink(event: MouseEvent): void {
  const anchor = event.target instanceof Element ? event.target.closest('a') : null;
  const href = anchor?.getAttribute('href');
  if (href?.startsWith('/') && !anchor?.target && !event.defaultPrevented && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    locationService.push(href);
  }
}
