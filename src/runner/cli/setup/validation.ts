import { existsSync } from 'node:fs';
import { readConfigFile } from '../../config/load';
import { keysNaming } from '../../config/named-files';
import { offersOf } from '../../config/offers';
import { readLimitFile } from '../../limits/limit-file';
import { distinctTokens } from '../../server/callers';
import type { Documents } from '../documents';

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
    offeredForLoadTests: offersOf(config).map(({ cluster }) => cluster),
    unsetVariables: [...new Set(unset.map(({ name }) => name))],
    keysWithoutFile: keysNaming((value) => missing.has(value as string), keys),
  };
}
