import { containerKeyLabels } from './containers';
import { containerUseQuery, machineUseQuery } from './queries';
import type { Layout } from './survey';
import type { HostSettings } from './targets';

/** For where no interval is known yet: the slowest common one. */
const ASSUMED_INTERVAL_SECONDS = 60;
/** Holds two samples at the longest interval that Prometheus advises. */
const LONGEST_WINDOW_SECONDS = 250;

/**
 * At most two queries, over the last `seconds` or three scrapes. Several layouts are those of a range of time.
 * A series without two samples in that time is stale, and gives nothing. With `only`, they hold just those parts.
 */
export function useQueries(
  layouts: readonly Layout[],
  settings: HostSettings,
  wantedSeconds: number,
  delaySeconds = 0,
  only?: readonly string[],
): string[] {
  const intervals = layouts.flatMap(({ intervalSeconds }) => intervalSeconds ?? []);
  const intervalSeconds = intervals.length > 0 ? Math.max(...intervals) : ASSUMED_INTERVAL_SECONDS;
  const seconds = Math.ceil(
    Math.max(wantedSeconds, Math.min(3 * intervalSeconds, LONGEST_WINDOW_SECONDS)) + delaySeconds,
  );
  const placements = layouts.flatMap((layout) => [...layout.placements.values()]);
  const machines = placements.flatMap(({ machine }) => machine ?? []);
  const contained = placements.filter(({ container }) => container);
  const claims = placements.flatMap((placement) => placement.claims.map(({ name }) => name));
  const [pods, names] = [layouts.flatMap(({ scope }) => scope.pods), layouts.flatMap(({ scope }) => scope.names)];
  const ofMachines = () =>
    machineUseQuery(
      settings,
      {
        instances: machines.flatMap(({ instances }) => instances),
        keyLabels: [...new Set(layouts.flatMap(({ keyLabels }) => keyLabels))],
        mountpoints: machines.flatMap(({ filesystems }) => filesystems.map(({ mountpoint }) => mountpoint)),
        disks: machines.flatMap(({ disks }) => disks),
        hasAllowances: machines.some(({ cards }) => cards.hasAllowances),
      },
      seconds,
      only,
    );
  const ofContainers = () =>
    containerUseQuery(
      settings,
      {
        ...{ pods, names, claims, keyLabels: containerKeyLabels(settings, pods.length > 0) },
        containers: contained.map(({ container }) => container!.labels.container ?? ''),
        needsLink: contained.some(({ machine, neighbors }) => !machine || neighbors.length > 1),
        needsDisk: contained.some(({ machine }) => !machine?.disks.length),
      },
      seconds,
      only,
    );
  return [
    ...(machines.length > 0 ? [ofMachines()] : []),
    ...(contained.length + claims.length > 0 ? [ofContainers()] : []),
  ].filter(Boolean);
}
