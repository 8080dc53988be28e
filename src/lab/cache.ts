import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

const DRAFT_PREFIX = '.draft-';
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export function cachePath(name: string): string {
  return path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'kafka-headroom', name);
}

/**
 * The cache folder of this name, made by `fill` if it is missing. The folder is filled under another name and then
 * renamed, so one that exists is complete, whoever else was filling it and however they ended.
 */
export async function cachedFolder(name: string, fill: (draft: string) => Promise<void>): Promise<string> {
  const folder = cachePath(name);
  const root = path.dirname(folder);
  if (existsSync(folder)) {
    return folder;
  }
  await mkdir(root, { recursive: true });
  await removeAbandonedDrafts(root);
  const draft = await mkdtemp(path.join(root, DRAFT_PREFIX));
  try {
    await fill(draft);
    await rename(draft, folder).catch((error: unknown) => {
      const anotherProcessWon = existsSync(folder);
      if (!anotherProcessWon) {
        throw error;
      }
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

async function removeAbandonedDrafts(root: string): Promise<void> {
  for (const name of (await readdir(root)).filter((entry) => entry.startsWith(DRAFT_PREFIX))) {
    const draft = path.join(root, name);
    const status = await stat(draft).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(draft, { recursive: true, force: true });
    }
  }
}
