// Java's stores as PEM, in memory. What is thrown is a WrongPassword, or completes "Cannot read FILE: …".
import { createHash } from 'node:crypto';
import { type KeyEntry, type StoreContents, UnreadableStore, WrongPassword } from './contents';
import { isJks, readJks } from './jks';
import { isPkcs12, readPkcs12 } from './pkcs12';

const CLIENT_AUTHENTICATION = '1.3.6.1.5.5.7.3.2';
const MOST_REMEMBERED = 500;

export const isKeyStore = (bytes: Buffer) => isJks(bytes) || isPkcs12(bytes);

/** By the digest of a file and its passwords. Each poll reads the file, and opening one is slow by design. */
const outcomes = new Map<string, string | Error>();

function remembered(bytes: Buffer, how: unknown[], convert: () => string): string {
  const key = createHash('sha256').update(JSON.stringify(how)).update(bytes).digest('hex');
  let outcome = outcomes.get(key);
  if (outcome === undefined) {
    try {
      outcome = convert();
    } catch (error) {
      const isExplained = error instanceof WrongPassword || error instanceof UnreadableStore;
      outcome = isExplained ? error : new UnreadableStore('it is damaged or cut short');
    }
    if (outcomes.size >= MOST_REMEMBERED) {
      outcomes.clear();
    }
    outcomes.set(key, outcome);
  }
  if (typeof outcome !== 'string') {
    throw outcome;
  }
  return outcome;
}

const open = (bytes: Buffer, password?: string): StoreContents =>
  (isJks(bytes) ? readJks : readPkcs12)(bytes, password);

/** As in Java, the certificate of a key counts too. */
export function trustedPem(bytes: Buffer, password?: string): string {
  return remembered(bytes, ['trusted', password], () => {
    const { trusted, keys } = open(bytes, password);
    const certificates = [...trusted, ...keys.flatMap(({ chain }) => chain.slice(0, 1))];
    if (certificates.length === 0) {
      throw new UnreadableStore('it holds no certificate');
    }
    return [...new Set(certificates.map(String))].join('');
  });
}

/** A store may keep a certificate that has expired beside its successor, or a server's beside a client's. */
function suitsClient({ chain: [own] }: KeyEntry): boolean {
  const isCurrent = own !== undefined && Date.parse(own.validTo) > Date.now();
  return isCurrent && (own.keyUsage?.includes(CLIENT_AUTHENTICATION) ?? true);
}

/** A private key and its chain of certificates. Without a password of its own, the key has the store's. */
export function identityPem(bytes: Buffer, password?: string, keyPassword?: string): string {
  return remembered(bytes, ['identity', password, keyPassword], () => {
    const { keys } = open(bytes, password);
    const entry = keys.find(suitsClient) ?? keys[0];
    if (!entry) {
      throw new UnreadableStore('it holds no private key. If it is a truststore, give it as ssl.truststore.location');
    }
    try {
      return (
        entry.unlock(keyPassword || password || '').export({ type: 'pkcs8', format: 'pem' }) + entry.chain.join('')
      );
    } catch (error) {
      throw error instanceof UnreadableStore ? error : new WrongPassword(password || keyPassword ? 'key' : 'store');
    }
  });
}
