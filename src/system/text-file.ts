import { closeSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../core/base/failure';
import { assertSize, type Refusal } from '../core/base/size-limit';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export const NOT_TEXT = 'it is not UTF-8 text';

/** Reads instead of asking for the size, which a pipe does not have. */
export function readFileBytes(path: string, maxBytes: number, refusal: Refusal): Buffer {
  const buffer = Buffer.allocUnsafe(maxBytes + 1);
  let length = 0;
  try {
    const file = openSync(path, 'r');
    try {
      let count;
      do {
        count = readSync(file, buffer, length, buffer.length - length, null);
        length += count;
      } while (count > 0 && length < buffer.length);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw refusal(CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
  assertSize('it', length, maxBytes, refusal);
  return buffer.subarray(0, length);
}

/** The Encoding Standard's "decode", as in a browser: UTF-8, or the UTF-16 with a byte order mark that Windows saves. */
export const decode = (bytes: Buffer): string => legacyHookDecode(bytes);

/** With \n line ends, and neither empty nor binary. A binary file may get a refusal of its own. */
export function textOf(bytes: Buffer, refusal: Refusal, ifBinary = refusal): string {
  const text = decode(bytes);
  if (text.includes('\0') || text.trim() === '') {
    throw text.includes('\0') ? ifBinary(NOT_TEXT) : refusal('it is empty');
  }
  return text.replace(/\r\n?/g, '\n');
}

export function readTextFile(path: string, maxBytes: number, refusal: Refusal): string {
  return textOf(readFileBytes(path, maxBytes, refusal), refusal);
}
