import { Option } from 'commander';
import { UsageError } from '../../../core/base/failure';
import { parseSeconds } from '../../../core/base/units';
import type { LookOptions } from '../../watching/watch-briefly';
import type { Context } from '../context';
import { withQuietProgress } from '../output/progress-line';

export const DEFAULT_LOOK = '10s';

export const windowOption = (usual = DEFAULT_LOOK) =>
  new Option('--window <duration>', 'how long to watch the metrics for the answer').default(usual);

export function windowSecondsOf(window: string): number {
  const seconds = parseSeconds(window);
  if (seconds < 2 || seconds > 3600) {
    throw new UsageError('bad-usage', '--window must be from 2s to 1h.');
  }
  return seconds;
}

/** Judgments of a cluster, one after another for as long as the caller takes them. It writes nothing. */
export async function keepLookingAt({ config, store }: Context, name: string, window: string, options?: LookOptions) {
  const windowSeconds = windowSecondsOf(window);
  const [{ clusterConfig }, { limitOwner }, { readLimitFile }, { watchBriefly }] = await Promise.all([
    import('../../config/load'),
    import('../../limits/resolve'),
    import('../../limits/limit-file'),
    import('../../watching/watch-briefly'),
  ]);
  const cluster = clusterConfig(config, name);
  // A bad limit file is bad configuration here. Only `serve` must carry on past one.
  const { limit } = limitOwner(config, name);
  if (limit && 'file' in limit) {
    readLimitFile(limit.file);
  }
  return watchBriefly(config, cluster, store, windowSeconds, options);
}

/** Judges a cluster once. */
export async function lookAt(...args: Parameters<typeof keepLookingAt>) {
  const [judgments, { firstOf }] = await Promise.all([keepLookingAt(...args), import('../../watching/watch-briefly')]);
  return withQuietProgress(`Reading ${args[1]}`, firstOf(judgments));
}
