import { X509Certificate } from 'node:crypto';
import { UsageError } from '../../core/base/failure';
import { readTextFile } from '../../system/text-file';
import { tokenSchema } from './values';

const MAX_SECRET_FILE_BYTES = 2_000_000;

/**
 * A token, password or certificate from its file, without the line end that editors add. Give the `key` of a token's or
 * password's file: messages then leave out the path, which by a slip such as `tokenFile: ${TOKEN}` is the secret itself.
 */
export function readSecretFile(path: string, key?: string): string {
  const name = key ? `the file that ${key} names` : path;
  const refusal = (cause: string) => new UsageError('bad-secret-file', `Cannot read ${name}: ${cause}.`);
  return readTextFile(path, MAX_SECRET_FILE_BYTES, refusal).replace(/^\n+|\n+$/g, '');
}

export function readCertificates(path: string): string {
  const text = readSecretFile(path);
  try {
    // TLS would skip a bad file in silence, and then blame the other side.
    new X509Certificate(text);
  } catch {
    throw new UsageError('bad-secret-file', `${path} holds no certificate in PEM format.`);
  }
  return text;
}

export function readTokenFile(path: string, key: string): string {
  const token = tokenSchema.safeParse(readSecretFile(path, key)).data;
  if (token === undefined) {
    throw new UsageError('bad-secret-file', `${path} must hold one token: plain ASCII text without spaces.`);
  }
  return token;
}
