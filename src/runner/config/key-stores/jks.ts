// JKS, and JCEKS, which differs only in how it locks a key.
import { createDecipheriv, createHash, createPrivateKey, X509Certificate } from 'node:crypto';
import { checkedIterations, type StoreContents, UnreadableStore, utf16, WrongPassword } from './contents';
import { Der } from './der';

const MAGIC_NUMBERS = ['feedfeed', 'cececece'];
const [KEY_ENTRY, TRUSTED_ENTRY, SECRET_ENTRY] = [1, 2, 3];
const SHA1_BYTES = 20;
const DATE_BYTES = 8;
/** Java hashes these words between the password and the file. */
const CHECKSUM_WORDS = Buffer.from('Mighty Aphrodite');
const JKS_KEY_CIPHER = '1.3.6.1.4.1.42.2.17.1.1';

const digest = (algorithm: string, ...parts: Buffer[]) => createHash(algorithm).update(Buffer.concat(parts)).digest();

export const isJks = (bytes: Buffer) => MAGIC_NUMBERS.includes(bytes.toString('hex', 0, 4));

/** A salt, the key under a stream of chained SHA-1 digests, and a checksum. */
function decryptJksKey(locked: Buffer, password: string): Buffer {
  const key = Buffer.from(locked.subarray(SHA1_BYTES, -SHA1_BYTES));
  let stream = locked.subarray(0, SHA1_BYTES);
  key.forEach((byte, index) => {
    stream = index % SHA1_BYTES === 0 ? digest('sha1', utf16(password), stream) : stream;
    key[index] = byte ^ stream[index % SHA1_BYTES]!;
  });
  if (!digest('sha1', utf16(password), key).equals(locked.subarray(-SHA1_BYTES))) {
    throw new WrongPassword('key');
  }
  return key;
}

/** PBEWithMD5AndTripleDES: each half of the salt gives half of the cipher's key and IV. */
function decryptJceksKey(parameters: Der, locked: Buffer, password: string): Buffer {
  const [salt, iterations] = [parameters.at(0).bytes, checkedIterations(parameters.at(1).integer)];
  const halves = [salt.subarray(0, 4), salt.subarray(4)].map((half) => {
    for (let round = 0; round < iterations; round++) {
      half = digest('md5', half, Buffer.from(password, 'latin1'));
    }
    return half;
  });
  const derived = Buffer.concat(halves);
  const cipher = createDecipheriv('des-ede3-cbc', derived.subarray(0, 24), derived.subarray(24));
  return Buffer.concat([cipher.update(locked), cipher.final()]);
}

function unlockKey(entry: Der, password: string) {
  const locked = entry.at(1).bytes;
  const isJksKey = entry.at(0, 0).oid === JKS_KEY_CIPHER;
  const key = isJksKey ? decryptJksKey(locked, password) : decryptJceksKey(entry.at(0, 1), locked, password);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

/** The certificates are not encrypted. As in Java, the checksum is checked only if there is a password. */
export function readJks(bytes: Buffer, password: string | undefined): StoreContents {
  let offset = 4;
  const take = (length: number) => {
    if (offset + length > bytes.length) {
      throw new Error('The file ends early.');
    }
    return bytes.subarray(offset, (offset += length));
  };
  const int = () => take(4).readUInt32BE();
  const skipText = () => take(take(2).readUInt16BE());
  const namesCertificateTypes = int() === 2;
  const certificate = () => (namesCertificateTypes && skipText(), new X509Certificate(take(int())));

  const contents: StoreContents = { trusted: [], keys: [] };
  for (let left = int(); left > 0; left--) {
    const kind = int();
    skipText();
    take(DATE_BYTES);
    if (kind === TRUSTED_ENTRY) {
      contents.trusted.push(certificate());
    } else if (kind === KEY_ENTRY) {
      const [entry, chain] = [Der.parse(take(int())), [] as X509Certificate[]];
      for (let links = int(); links > 0; links--) {
        chain.push(certificate());
      }
      contents.keys.push({ chain, unlock: (keyPassword) => unlockKey(entry, keyPassword) });
    } else if (kind === SECRET_ENTRY) {
      throw new UnreadableStore(
        'it holds a secret key, which only Java can read past. Make it PKCS12 with keytool -importkeystore',
      );
    } else {
      throw new Error('An entry is of no known kind.');
    }
  }
  const [signed, checksum] = [bytes.subarray(0, offset), take(SHA1_BYTES)];
  if (password && !digest('sha1', utf16(password), CHECKSUM_WORDS, signed).equals(checksum)) {
    throw new WrongPassword('store');
  }
  return contents;
}
