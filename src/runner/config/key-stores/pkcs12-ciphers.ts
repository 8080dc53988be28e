// How PKCS12 turns a password into keys. Node's own reader wants a private key in every store, and lacks RC2.
import { createDecipheriv, createHash, createHmac, getCipherInfo, pbkdf2Sync } from 'node:crypto';
import type * as forge from 'node-forge';
// @ts-expect-error node-forge has no types for its parts.
import forgeRc2 from 'node-forge/lib/rc2';
// @ts-expect-error node-forge has no types for its parts.
import forgeUtil from 'node-forge/lib/util';
import { checkedIterations, UnreadableStore, utf16 } from './contents';
import type { Der } from './der';

const PBES2 = '1.2.840.113549.1.5.13';

const DIGESTS: Record<string, string> = {
  '1.3.14.3.2.26': 'sha1',
  '2.16.840.1.101.3.4.2.1': 'sha256',
  '2.16.840.1.101.3.4.2.2': 'sha384',
  '2.16.840.1.101.3.4.2.3': 'sha512',
  '2.16.840.1.101.3.4.2.4': 'sha224',
};
const HMACS: Record<string, string> = {
  '1.2.840.113549.2.7': 'sha1',
  '1.2.840.113549.2.8': 'sha224',
  '1.2.840.113549.2.9': 'sha256',
  '1.2.840.113549.2.10': 'sha384',
  '1.2.840.113549.2.11': 'sha512',
};
const PBES2_CIPHERS: Record<string, string> = {
  '1.2.840.113549.3.7': 'des-ede3-cbc',
  '2.16.840.1.101.3.4.1.2': 'aes-128-cbc',
  '2.16.840.1.101.3.4.1.22': 'aes-192-cbc',
  '2.16.840.1.101.3.4.1.42': 'aes-256-cbc',
};
/** Before Java 8u301 and OpenSSL 3, keys were under triple DES and certificates under 40-bit RC2. */
const OLD_CIPHERS: Record<string, { name: string; keyBytes: number }> = {
  '1.2.840.113549.1.12.1.3': { name: 'des-ede3-cbc', keyBytes: 24 },
  '1.2.840.113549.1.12.1.4': { name: 'des-ede-cbc', keyBytes: 16 },
  '1.2.840.113549.1.12.1.5': { name: 'rc2', keyBytes: 16 },
  '1.2.840.113549.1.12.1.6': { name: 'rc2', keyBytes: 5 },
};
const OLD_BLOCK_BYTES = 8;
const PURPOSES = { key: 1, iv: 2, mac: 3 };

function known<T>(table: Record<string, T>, { oid }: Der): T {
  if (!table[oid]) {
    throw new UnreadableStore(`its cipher (${oid}) is not supported. Write it anew with keytool -importkeystore`);
  }
  return table[oid];
}

interface Derivation {
  digest: string;
  password: Buffer;
  salt: Buffer;
  iterations: number;
}

/** RFC 7292, B.2. Without a `length`, that of the digest. */
function deriveKey(
  { digest, password, salt, iterations }: Derivation,
  purpose: keyof typeof PURPOSES,
  length?: number,
) {
  const blockBytes = ['sha384', 'sha512'].includes(digest) ? 128 : 64;
  const toWholeBlocks = (bytes: Buffer) =>
    Buffer.alloc(Math.ceil(bytes.length / blockBytes) * blockBytes, bytes.length > 0 ? bytes : 0);
  const input = Buffer.concat([toWholeBlocks(salt), toWholeBlocks(password)]);
  let key = Buffer.alloc(0);
  do {
    let hash = Buffer.concat([Buffer.alloc(blockBytes, PURPOSES[purpose]), input]);
    for (let round = 0; round < Math.max(1, checkedIterations(iterations)); round++) {
      hash = createHash(digest).update(hash).digest();
    }
    key = Buffer.concat([key, hash]);
    // Each block of the input grows by the repeated hash plus one.
    for (let index = input.length - 1, carry = 0; index >= 0; index--) {
      const place = index % blockBytes;
      carry = input[index]! + hash[place % hash.length]! + (place === blockBytes - 1 ? 1 : carry >> 8);
      input[index] = carry & 0xff;
    }
  } while (key.length < (length ?? 0));
  return key.subarray(0, length);
}

function decryptWith(name: string, key: Buffer, iv: Buffer, data: Buffer): Buffer {
  if (name !== 'rc2') {
    const cipher = createDecipheriv(name, key, iv);
    return Buffer.concat([cipher.update(data), cipher.final()]);
  }
  const cipher = (forgeRc2 as typeof forge.rc2).createDecryptionCipher(key.toString('latin1'), key.length * 8);
  cipher.start(iv.toString('latin1'));
  cipher.update(forgeUtil.createBuffer(data.toString('latin1')));
  cipher.finish();
  return Buffer.from(cipher.output.getBytes(), 'latin1');
}

/** RFC 8018, 6.2. */
function decryptPbes2(parameters: Der, data: Buffer, password: string): Buffer {
  const [derivation, name] = [parameters.at(0, 1), known(PBES2_CIPHERS, parameters.at(1, 0))];
  // A key length may come before it.
  const hmac = derivation.items.find(({ items }) => items.length > 0);
  const [salt, iterations] = [derivation.at(0).bytes, checkedIterations(derivation.at(1).integer)];
  const digest = hmac ? known(HMACS, hmac.at(0)) : 'sha1';
  const key = pbkdf2Sync(password, salt, iterations, getCipherInfo(name)!.keyLength, digest);
  return decryptWith(name, key, parameters.at(1, 1).bytes, data);
}

const terminated = (password: string) => utf16(`${password}\0`);

/** A wrong password throws, or gives bytes that make no sense. */
export function decrypt(algorithm: Der, data: Buffer, password: string): Buffer {
  const parameters = algorithm.at(1);
  if (algorithm.at(0).oid === PBES2) {
    return decryptPbes2(parameters, data, password);
  }
  const { name, keyBytes } = known(OLD_CIPHERS, algorithm.at(0));
  const [salt, iterations] = [parameters.at(0).bytes, parameters.at(1).integer];
  const derivation = { digest: 'sha1', password: terminated(password), salt, iterations };
  return decryptWith(name, deriveKey(derivation, 'key', keyBytes), deriveKey(derivation, 'iv', OLD_BLOCK_BYTES), data);
}

/** A checksum of an unknown kind passes. A wrong password then shows when something is decrypted. */
export function macFits(macData: Der, content: Buffer, password: string): boolean {
  const digest = DIGESTS[macData.at(0, 0, 0).oid];
  if (!digest) {
    return true;
  }
  const [salt, iterations] = [macData.at(1).bytes, macData.items[2]?.integer ?? 1];
  const key = deriveKey({ digest, password: terminated(password), salt, iterations }, 'mac');
  return createHmac(digest, key).update(content).digest().equals(macData.at(0, 1).bytes);
}
