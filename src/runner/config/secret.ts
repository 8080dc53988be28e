import { UsageError } from '../../core/failure';
import { readTextFile } from './text-file';
import { tokenSchema } from './values';

const MAX_SECRET_FILE_BYTES = 2_000_000;

/** A token, password or certificate from its file, without the line end that editors add. */
export function readSecretFile(path: string): string {
  const content = readTextFile(path, MAX_SECRET_FILE_BYTES);
  if ('cause' in content) {
    throw new UsageError('bad-secret-file', `Cannot read ${path}: ${content.cause}.`);
  }
  return content.text.replace(/^\n+|\n+$/g, '');
}

export function readTokenFile(path: string): string {
  const token = tokenSchema.safeParse(readSecretFile(path)).data;
  if (token === undefined) {
    throw new UsageError('bad-secret-file', `${path} must hold one token: plain ASCII text without spaces.`);
  }
  return token;
}
