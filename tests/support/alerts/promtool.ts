import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { toYaml } from '../../../src/core/alerts/files';
import { tempFolder } from '../cli';

export const PROVISIONING = resolve(__dirname, '../../../provisioning');

export function writeYaml(document: object): string {
  const path = join(tempFolder(), 'document.yaml');
  writeFileSync(path, toYaml(document));
  return path;
}

/** Gives what it printed, or throws that. */
export function promtool(...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { encoding: 'utf8', maxBuffer: 1e8 });
  if (status !== 0) {
    throw error ?? new Error(stdout + stderr);
  }
  return stdout;
}
