import { existsSync } from 'node:fs';
import { readConfigFile } from '../../config/load';
import { readLimitFile } from '../../limits/limit-file';
import { distinctTokens } from '../../server/callers';
import type { Documents } from '../documents';

/** Keys and not paths: by a slip such as `tokenFile: ${TOKEN}`, a path is the secret itself. */
function keysNaming(paths: ReadonlySet<unknown>, value: unknown, key: string[] = []): string[] {
  const entries = value instanceof Map ? [...value] : value instanceof Object ? Object.entries(value) : [];
  return paths.has(value)
    ? [key.join('.')]
    : entries.flatMap(([name, child]) => keysNaming(paths, child, [...key, name]));
}

/** It throws a UsageError for a bad config. */
export function validateConfig(file: string): Documents['validate'] {
  const { config, unset } = readConfigFile(file);
  const { files = [], ...keys } = config;
  const clusters = [...config.clusters.values()];
  const missing = new Set(files.filter((path) => !existsSync(path)));
  const limitFiles = clusters.flatMap(({ limit }) => (limit && 'file' in limit ? limit.file : []));
  new Set(limitFiles.filter((path) => !missing.has(path))).forEach((path) => readLimitFile(path));
  distinctTokens(config, ({ token, tokenFile }) => token ?? tokenFile);
  return {
    file: config.path,
    clusters: clusters.map(({ name }) => name),
    offeredForLoadTests: clusters.filter((one) => one.bootstrap && one.allowLoadTests).map(({ name }) => name),
    unsetVariables: [...new Set(unset.map(({ name }) => name))],
    keysWithoutFile: keysNaming(missing, keys),
  };
}
