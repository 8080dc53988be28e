/** What a change of the config means for a cluster that is being watched. */
import { isDeepStrictEqual } from 'node:util';
import type { ClusterConfig, Config } from '../config/schema';
import { limitOwner } from '../limits/resolve';

type Key = keyof ClusterConfig;

/** No judgment depends on these. */
const NOT_JUDGED: Key[] = ['allowLoadTests', 'caps', 'workers', 'retest', 'labels'];
/** These are applied to the evidence, and play no part in gathering it. */
const NOT_OBSERVED: Key[] = [...NOT_JUDGED, 'limit', 'thresholds', 'setup'];

function differsOnlyIn(keys: readonly Key[], before: ClusterConfig, after: ClusterConfig): boolean {
  const all = Object.keys({ ...before, ...after }) as Key[];
  return all.every((key) => keys.includes(key) || isDeepStrictEqual(before[key], after[key]));
}

export function isWatchedAlike(before: Config, after: Config, name: string): boolean {
  const outside = (config: Config) => {
    const owner = limitOwner(config, name);
    return [owner.name, owner.limit, config.history];
  };
  return (
    differsOnlyIn(NOT_JUDGED, before.clusters.get(name)!, after.clusters.get(name)!) &&
    isDeepStrictEqual(outside(before), outside(after))
  );
}

export const isObservedAlike = (before: ClusterConfig, after: ClusterConfig) =>
  differsOnlyIn(NOT_OBSERVED, before, after);

/** Whether the samples so far are those that the new config would have fetched. */
export function isSampledAlike(before: ClusterConfig, after: ClusterConfig): boolean {
  const sampling = ({ metrics, watch }: ClusterConfig) => [metrics, watch.intervalSeconds, watch.windowSeconds];
  return isDeepStrictEqual(sampling(before), sampling(after));
}
