import { config, locationService } from '@grafana/runtime';
import { PLUGIN_ID } from '../grafana/settings';

export type Query = Record<string, string | number | undefined>;

function link(path: string, query: Query = {}): string {
  const search = Object.entries(query)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${encodeURIComponent(value)}`))
    .join('&');
  return `${config.appSubUrl}${path}${search && `?${search}`}`;
}

const APP = `/a/${PLUGIN_ID}`;

/** Addresses for an anchor's `href`. Grafana follows such links without loading the page again. */
export const links = {
  clusters: (query?: Query) => link(`${APP}/clusters`, query),
  /** Grafana's history decodes paths, which mangles a `%`, so a name that needs escaping goes in the query. */
  cluster: (name: string, query?: Query) =>
    /^\w[\w.-]*$/.test(name) ? link(`${APP}/clusters/${name}`, query) : link(APP, { cluster: name, ...query }),
  newTest: (query?: Query) => link(`${APP}/new-test`, query),
  runs: (query?: Query) => link(`${APP}/runs`, query),
  run: (id: string) => link(`${APP}/runs/${encodeURIComponent(id)}`),
  /** Under the runs, so that Grafana's menu and breadcrumbs place it there. */
  compare: (query?: Query) => link(`${APP}/runs/compare`, query),
  plan: (query?: Query) => link(`${APP}/plan`, query),
  alerts: () => link(`${APP}/alerts`),
  configuration: () => link(`/plugins/${PLUGIN_ID}`, { page: 'configuration' }),
  /** One of Grafana's own pages. */
  grafana: link,
};

/** Goes to one of `links`. The history adds Grafana's sub-path itself. */
export function goTo(href: string): void {
  locationService.push(href.slice(config.appSubUrl.length));
}
