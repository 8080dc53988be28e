/** The config that `--prometheus` stands for: every cluster that is found there, as `init` would write it. */
import { UsageError } from '../../core/base/failure';
import { clustersAmong, type FoundCluster } from '../../core/metrics/discovery/clusters';
import { parseSelector } from '../../core/metrics/selector';
import { displayUrl } from '../../system/http-client';
import { validate } from '../config/mistakes';
import { type Config, configSchema } from '../config/schema';
import { findTargets } from '../metrics/prometheus/discover';
import { type Answers, answersFor, clusterKeys } from './init/answers';

/** These clusters as the commands would read them from a file in `folder`. */
export function configOf(clusters: ReadonlyArray<[name: string, Answers]>, folder: string) {
  const keys = Object.fromEntries(clusters.map(([name, answers]) => [name, clusterKeys(answers, folder)]));
  const result = validate(configSchema(folder), { clusters: keys });
  if ('mistakes' in result) {
    throw new UsageError('bad-usage', result.mistakes.map(({ message }) => message).join('\n'));
  }
  return result.data;
}

/** The server that these flags name. */
export function serverOf(flags: Answers) {
  const { clusters } = configOf([['kafka', { ...flags, bootstrap: undefined, clientProperties: undefined }]], '.');
  return clusters.get('kafka')!.metrics.prometheus!;
}

/** Never empty. A selector narrows the search. */
export async function findClusters(flags: Answers): Promise<FoundCluster[]> {
  const targets = await findTargets(serverOf(flags), flags.selector);
  return clustersAmong(targets, parseSelector(flags.selector ?? '{}').matchers);
}

export async function findConfig(flags: Answers): Promise<Config> {
  const found = await findClusters(flags);
  const config = configOf(
    found.map((cluster) => [cluster.name, answersFor(cluster, flags)]),
    '.',
  );
  return {
    ...config,
    path: `Prometheus at ${displayUrl(new URL(serverOf(flags).url)).replace(/\/$/, '')}`,
    dataDir: null,
  };
}
