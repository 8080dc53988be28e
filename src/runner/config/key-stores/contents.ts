import type { KeyObject, X509Certificate } from 'node:crypto';

export interface KeyEntry {
  /** The key's own certificate first. */
  chain: X509Certificate[];
  /** Throws unless the password is right. */
  unlock(password: string): KeyObject;
}

/** What a store holds, whatever its format. */
export interface StoreContents {
  trusted: X509Certificate[];
  keys: KeyEntry[];
}

export class WrongPassword extends Error {
  constructor(readonly of: 'store' | 'key') {
    super(`The password of the ${of} is wrong.`);
  }
}

/** Its message completes "Cannot read FILE: …". Any other error means that the file is damaged. */
export class UnreadableStore extends Error {}

/** Java's own limit is 5,000,000, and keytool has never used more than 200,000. Nothing else runs meanwhile. */
const MAX_ITERATIONS = 1_000_000;

export function checkedIterations(count: number): number {
  if (count > MAX_ITERATIONS) {
    throw new UnreadableStore('its password is hashed more than 1,000,000 times, which would hold the runner up');
  }
  return count;
}

/** Java's stores hash a password as UTF-16, high byte first. */
export const utf16 = (password: string) => Buffer.from(password, 'utf16le').swap16();
