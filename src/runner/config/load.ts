import { dirname, resolve } from 'node:path';
import { UsageError } from '../../core/base/failure';
import { Environment } from './environment';
import { type PrometheusServer } from './metrics-schema';
import { atLine, describeMistakes, type Path, validate } from './mistakes';
import { type ClusterConfig, type Config, configSchema, type FileConfig } from './schema';
import { isPipe } from '../../system/file-stamp';
import { readTextFile } from '../../system/text-file';
import { standInForUnset, type UnsetVariable } from './unset-variables';
import { parseYaml } from './yaml-file';

export const MAX_CONFIG_BYTES = 256_000;

/** The keys that only `serve` reads. */
const SERVE_KEYS: readonly unknown[] = ['api', 'replicas'];

interface ConfigFile {
  /** It holds stand-ins for the variables that are not set. */
  config: FileConfig;
  unset: Array<UnsetVariable & { message: string }>;
  lineOf(path: Path): number;
}

/** The file's values, with their variables put in. No schema has checked them. */
export function readConfigYaml(path: string, environment = new Environment(process.env)) {
  const refusal = (cause: string) =>
    new UsageError('bad-config', `Cannot read the config file ${path}: ${cause}. --config FILE names another.`);
  return parseYaml(path, readTextFile(path, MAX_CONFIG_BYTES, refusal), environment);
}

/** Checks the file, and needs none of its variables. Anything wrong is a UsageError that gives its line. */
export function readConfigFile(file: string, variables: NodeJS.ProcessEnv = process.env): ConfigFile {
  const path = resolve(file);
  const isPiped = isPipe(path);
  const environment = new Environment(variables);
  const { value, lineOf } = readConfigYaml(path, environment);
  const files = new Set<string>();
  const schema = configSchema(dirname(path), (named) => files.add(named));
  const unset = standInForUnset(schema, value).map((variable) => ({
    ...variable,
    message: atLine(path, lineOf(variable.path), `The environment variable ${variable.name} is not set.`),
  }));
  const result = validate(schema, value ?? {});
  if ('mistakes' in result) {
    const mistakes = result.mistakes.map((mistake) => ({
      ...mistake,
      message: environment.hideValues(mistake.message),
    }));
    throw new UsageError('bad-config', describeMistakes(path, mistakes, lineOf));
  }
  files.delete(result.data.dataDir);
  return { config: { path, isPiped, ...result.data, files: [...files] }, unset, lineOf };
}

/** It keeps its name, labels and limit, and nothing by which it could be reached. */
function withoutAddresses(cluster: ClusterConfig, unusable: string): ClusterConfig {
  const none = { bootstrap: undefined, clientProperties: undefined, allowLoadTests: undefined, retest: undefined };
  return { ...cluster, ...none, metrics: { exporters: [] }, unusable };
}

/** A variable that is not set stops only what needs it: one cluster, `serve`, or else everything. */
export function loadConfig(file: string, variables: NodeJS.ProcessEnv = process.env): FileConfig {
  const { config, unset } = readConfigFile(file, variables);
  for (const { path, message } of unset) {
    const cluster = path[0] === 'clusters' && config.clusters.get(String(path[1]));
    if (cluster) {
      config.clusters.set(cluster.name, withoutAddresses(cluster, cluster.unusable ?? message));
    } else if (SERVE_KEYS.includes(path[0])) {
      config.unservable ??= message;
    } else {
      throw new UsageError('bad-config', message);
    }
  }
  return config;
}

/** For its name, labels or limit. It may be unusable. */
export function listedCluster(config: Config, name: string): ClusterConfig {
  const cluster = config.clusters.get(name);
  if (cluster === undefined) {
    const names = [...config.clusters.keys()].join(', ');
    throw new UsageError('unknown-cluster', `There is no cluster "${name}" in ${config.path}. It has: ${names}.`);
  }
  return cluster;
}

/** For a command that is to reach it. */
export function clusterConfig(config: Config, name: string): ClusterConfig {
  const cluster = listedCluster(config, name);
  if (cluster.unusable !== undefined) {
    throw new UsageError('bad-config', cluster.unusable);
  }
  return cluster;
}

/** The Prometheus that is asked for the runner's own series about a cluster, if there is one. */
export function historyServerOf(config: Config, cluster: ClusterConfig): PrometheusServer | undefined {
  return config.history.prometheus ?? cluster.metrics.prometheus;
}
