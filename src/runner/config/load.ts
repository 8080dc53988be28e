import { dirname, resolve } from 'node:path';
import { UsageError } from '../../core/base/failure';
import { Environment } from './environment';
import { type PrometheusServer } from './metrics-schema';
import { describeMistakes, validate } from './mistakes';
import { type ClusterConfig, type Config, configSchema, type FileConfig } from './schema';
import { readTextFile } from '../../system/text-file';
import { parseYaml } from './yaml-file';

export const MAX_CONFIG_BYTES = 256_000;

/** Anything wrong with the file is a UsageError that gives its line. */
export function loadConfig(file: string, variables: NodeJS.ProcessEnv = process.env): FileConfig {
  const path = resolve(file);
  const refusal = (cause: string) =>
    new UsageError('bad-config', `Cannot read the config file ${path}: ${cause}. --config FILE names another.`);
  const text = readTextFile(path, MAX_CONFIG_BYTES, refusal);
  const environment = new Environment(variables);
  const { value, lineOf } = parseYaml(path, text, environment);
  const result = validate(configSchema(dirname(path)), value ?? {});
  if ('mistakes' in result) {
    const mistakes = result.mistakes.map((mistake) => ({
      ...mistake,
      message: environment.hideValues(mistake.message),
    }));
    throw new UsageError('bad-config', describeMistakes(path, mistakes, lineOf));
  }
  return { path, ...result.data };
}

export function clusterConfig(config: Config, name: string): ClusterConfig {
  const cluster = config.clusters.get(name);
  if (cluster === undefined) {
    const names = [...config.clusters.keys()].join(', ');
    throw new UsageError('unknown-cluster', `There is no cluster "${name}" in ${config.path}. It has: ${names}.`);
  }
  return cluster;
}

/** The Prometheus that is asked for the runner's own series about a cluster, if there is one. */
export function historyServerOf(config: Config, cluster: ClusterConfig): PrometheusServer | undefined {
  return config.history.prometheus ?? cluster.metrics.prometheus;
}
