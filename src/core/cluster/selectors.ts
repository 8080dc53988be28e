import { SERIES, type SeriesKey } from './series';

/** Picks the brokers whose metrics arrive. */
export const REPORTING = 'presence=~"up|catching-up"';

/** Leaves out the series that do not say which Kafka cluster they are of, such as those stored from release 0.1.0. */
export const NAMED = 'kafka_cluster!=""';

/** Parts of one series that rules read as figures of their own. */
const VIEWS = {
  brokerPagingRatio: ['brokerResource', 'alerts="page"'],
  brokerWarningRatio: ['brokerResource', 'alerts="warn"'],
  brokerSharedRatio: ['brokerResource', 'alerts!="own"'],
  brokerOwnRatio: ['brokerResource', 'alerts="own"'],
  firmDiskFull: ['diskFull', 'alerts="page"'],
  anyDiskFull: ['diskFull', 'alerts=~"page|warn"'],
} as const satisfies Record<string, [SeriesKey, matcher: string]>;

export type FigureKey = SeriesKey | keyof typeof VIEWS;

function viewOf(key: FigureKey): readonly [SeriesKey, matcher?: string] {
  return key in VIEWS ? VIEWS[key as keyof typeof VIEWS] : [key as SeriesKey];
}

export function isPerBroker(key: FigureKey): boolean {
  // A cluster's series may name a broker too, further down its labels.
  return SERIES[viewOf(key)[0]].labels[1] === 'broker';
}

export function identityOf(key: FigureKey): string {
  return isPerBroker(key) ? 'kafka_cluster, broker' : 'kafka_cluster';
}

/** Reads the runner's series, of every cluster or of those that one matcher picks. */
export class Selectors {
  constructor(private readonly clusterMatcher?: string) {}

  raw(key: FigureKey, matcher?: string): string {
    const [series, view] = viewOf(key);
    const matchers = [this.clusterMatcher, view, matcher].filter(Boolean).join(', ');
    return SERIES[series].name + (matchers && `{${matchers}}`);
  }
}

/**
 * Reads one cluster's past, by a query that `read` makes of a series. Prometheus holds what release 0.1.0 exported
 * under the label `cluster`. Beside a `kafka_cluster`, that label is the site's and names no Kafka cluster.
 */
export function pastOf(cluster: string) {
  const labelings = [new Selectors(`kafka_cluster=${JSON.stringify(cluster)}`), ofFirstRelease(cluster)];
  return (key: FigureKey, matcher?: string, read = (series: string) => series): string =>
    `(${labelings.map((selectors) => read(selectors.raw(key, matcher))).join(' or ')})`;
}

/** Only what release 0.1.0 exported. */
export function ofFirstRelease(cluster: string): Selectors {
  return new Selectors(`kafka_cluster="", cluster=${JSON.stringify(cluster)}`);
}
