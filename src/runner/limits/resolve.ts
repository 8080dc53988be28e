import { basename } from 'node:path';
import type { Limit } from '../../core/capacity/limit';
import { withPending } from '../../core/capacity/limit-change';
import { stampOf } from '../../system/file-stamp';
import { listedCluster } from '../config/load';
import type { ClusterConfig, Config } from '../config/schema';
import { believed, type StoredLimit } from '../store/limits';
import type { Store } from '../store/store';
import { readLimitFile } from './limit-file';

export interface ResolvedLimit {
  limit: Limit;
  /** For people: "search 4f2a on staging", or a file's name. */
  source: string;
}

const files = new Map<string, { stamp: string; limit: Limit }>();

/** A file that has gone bad throws every time: its earlier limit is not kept in its place. */
function currentLimitIn(path: string): Limit {
  const stamp = stampOf(path);
  const known = files.get(path);
  if (known !== undefined && known.stamp === stamp) {
    return known.limit;
  }
  const limit = readLimitFile(path);
  if (stamp !== undefined) {
    files.set(path, { stamp, limit });
  }
  return limit;
}

/** The cluster at the end of a chain of `limit.from`, which is the cluster itself if it has none. */
export function limitOwner(config: Config, name: string): ClusterConfig {
  const cluster = listedCluster(config, name);
  return cluster.limit !== undefined && 'from' in cluster.limit ? limitOwner(config, cluster.limit.from) : cluster;
}

/** The clusters that are judged by a stored limit now. */
export function usersOf(config: Config, stored: StoredLimit): string[] {
  return [...config.clusters.keys()].filter((name) => {
    const owner = limitOwner(config, name);
    return stored.active && owner.name === stored.cluster && owner.limit === undefined;
  });
}

/** The limit that a cluster is judged by now, or null if there is none yet. Its `limit` key overrides its own searches. */
export function resolveLimit(config: Config, name: string, store: Pick<Store, 'limits'>): ResolvedLimit | null {
  const owner = limitOwner(config, name);
  if (owner.limit !== undefined && 'file' in owner.limit) {
    return { limit: currentLimitIn(owner.limit.file), source: basename(owner.limit.file) };
  }
  const stored = store.limits.active(owner.name);
  if (stored === undefined) {
    return null;
  }
  const { id } = stored;
  const limit = withPending(believed(stored), store.limits.pending(owner.name));
  return { limit, source: `${limit.runId ? `search ${limit.runId}` : `limit ${id}`} on ${owner.name}` };
}
