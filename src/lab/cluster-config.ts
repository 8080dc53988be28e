import type { Lab } from './lab';

/** The lab as a cluster of the runner's config file, offered for load tests. */
export function loadableCluster({ bootstrap, exporters, clusterId }: Lab) {
  return { bootstrap, metrics: { exporters }, allowLoadTests: clusterId };
}
