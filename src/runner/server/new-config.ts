/** What a reload asks of a config beyond what a start does: that it takes nothing away which works. */
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, UsageError } from '../../core/base/failure';
import { connectionOf } from '../config/kafka-connection';
import { keysNaming } from '../config/named-files';
import type { ClusterConfig, Config } from '../config/schema';
import { readLimitFile } from '../limits/limit-file';

/** Why a cluster cannot be watched as its keys say, as far as the files tell. */
function flawOf(cluster: ClusterConfig, { files = [] }: Config): string | null {
  if (cluster.unusable) {
    return `${cluster.unusable} A process keeps the variables that it started with.`;
  }
  try {
    connectionOf(cluster);
    if (cluster.limit && 'file' in cluster.limit) {
      readLimitFile(cluster.limit.file);
    }
  } catch (error) {
    return messageOf(error);
  }
  const isMissing = (value: unknown) => files.includes(value as string) && !existsSync(value as string);
  const [key] = keysNaming(isMissing, cluster.metrics, ['clusters', cluster.name, 'metrics']);
  return key ? `The file that ${key} names is not there.` : null;
}

/** A new cluster may wait for its secret, and shows as unknown. One that is being watched must not go blind for an edit. */
export function assertNoneLost(running: Config, wanted: Config): void {
  for (const [name, after] of wanted.clusters) {
    const before = running.clusters.get(name);
    const flaw = before && !isDeepStrictEqual(before, after) && !flawOf(before, running) && flawOf(after, wanted);
    if (flaw) {
      throw new UsageError('bad-config', flaw);
    }
  }
}
