import { statSync } from 'node:fs';
import type { NamedLimit } from '../../core/planning/compare/compare';
import { Failure, messageOf, UsageError } from '../../core/base/failure';
import type { Config } from '../config/schema';
import { readLimitFile } from './limit-file';
import { resolveLimit } from './resolve';
import { believed, type StoredLimit } from '../store/limits';
import type { Store } from '../store/store';

/** By the id of the run that found it, here or where it was exported, or by its own. */
export function findStoredLimit({ limits }: Store, reference: string): StoredLimit | undefined {
  const id = limits.foundBy(reference) ?? (/^\d{1,15}$/.test(reference) ? Number(reference) : null);
  const stored = id === null ? undefined : limits.get(id);
  return stored ?? limits.list().find(({ limit }) => limit.runId === reference);
}

export function named(stored: StoredLimit): NamedLimit {
  return { name: `limit ${stored.id} of ${stored.cluster}`, limit: believed(stored) };
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** What a person at the command line names: a file, a cluster for the limit that it uses, a limit's id or a run's. */
export async function findLimit(
  reference: string,
  open: () => Promise<{ config: Config; store(): Store }>,
): Promise<NamedLimit> {
  if (isFile(reference) || /\.json$/i.test(reference)) {
    return { name: reference, limit: readLimitFile(reference) };
  }
  const { config, store } = await open().catch((error: unknown) => {
    throw new UsageError('unknown-limit', `"${reference}" is no file, and the config cannot tell. ${messageOf(error)}`);
  });
  if (config.clusters.has(reference)) {
    const resolved = resolveLimit(config, reference, store());
    if (!resolved) {
      throw new Failure('no-limit', `${reference} has no limit. "kafka-headroom check ${reference}" says why.`);
    }
    return { name: `the limit of ${reference}`, limit: resolved.limit };
  }
  const stored = findStoredLimit(store(), reference);
  if (!stored) {
    const message = `"${reference}" is no file, cluster, limit or run with a limit. "kafka-headroom limits list" shows the ids.`;
    throw new UsageError('unknown-limit', message);
  }
  return named(stored);
}
