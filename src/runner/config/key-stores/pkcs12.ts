// RFC 7292.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { type KeyEntry, type StoreContents, UnreadableStore, WrongPassword } from './contents';
import { Der } from './der';
import { decrypt, macFits } from './pkcs12-ciphers';

const ENCRYPTED_DATA = '1.2.840.113549.1.7.6';
const BAG = '1.2.840.113549.1.12.10.1.';
const [PLAIN_KEY, LOCKED_KEY, CERTIFICATE] = [1, 2, 3].map((kind) => BAG + kind);
/** Ties a key to its certificate. */
const KEY_ID = '1.2.840.113549.1.9.21';
/** What keytool puts on a certificate that was imported to be trusted. */
const JAVA_TRUSTS = '2.16.840.1.113894.746875.1.1';

/** A sequence that begins with the version, 3. */
export function isPkcs12(bytes: Buffer): boolean {
  const [tag, length = 0] = bytes;
  const start = 2 + (length > 0x80 ? length - 0x80 : 0);
  return tag === 0x30 && bytes.toString('hex', start, start + 3) === '020103';
}

function bagsOf(part: Der, password: string): Der[] {
  if (part.at(0).oid !== ENCRYPTED_DATA) {
    return Der.parse(part.at(1, 0).bytes).items;
  }
  const [algorithm, data] = [part.at(1, 0, 1, 1), part.at(1, 0, 1, 2).bytes];
  try {
    // Bytes that a wrong password gave may parse by chance, but not as bags.
    const bags = Der.parse(decrypt(algorithm, data, password)).items;
    if (bags.length > 0 && bags.every((bag) => bag.at(0).oid.startsWith(BAG))) {
      return bags;
    }
  } catch (error) {
    if (error instanceof UnreadableStore) {
      throw error;
    }
  }
  throw new WrongPassword('store');
}

const attributeOf = (bag: Der, oid: string) =>
  bag.items[2]?.items
    .find((attribute) => attribute.at(0).oid === oid)
    ?.at(1, 0)
    .bytes.toString('hex');

/** A store keeps no chains, only certificates. */
function chainOf(own: X509Certificate, all: X509Certificate[]): X509Certificate[] {
  const chain = [own];
  for (const link of chain) {
    const issuer = !link.checkIssued(link) && all.find((other) => !chain.includes(other) && link.checkIssued(other));
    chain.push(...(issuer ? [issuer] : []));
  }
  return chain;
}

function unlockKey(bag: Der, password: string) {
  const content = bag.at(1, 0);
  const key = bag.at(0).oid === LOCKED_KEY ? decrypt(content.at(0), content.at(1).bytes, password) : content.encoded;
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

export function readPkcs12(bytes: Buffer, password: string | undefined): StoreContents {
  const file = Der.parse(bytes);
  const [content, macData] = [file.at(1, 1, 0).bytes, file.items[2]];
  if (password && macData && !macFits(macData, content, password)) {
    throw new WrongPassword('store');
  }
  const bags = Der.parse(content).items.flatMap((part) => bagsOf(part, password ?? ''));
  const ofKind = (...kinds: unknown[]) => bags.filter((bag) => kinds.includes(bag.at(0).oid));
  const certificates = ofKind(CERTIFICATE).map((bag) => ({
    certificate: new X509Certificate(bag.at(1, 0, 1, 0).bytes),
    keyId: attributeOf(bag, KEY_ID),
    isMarked: attributeOf(bag, JAVA_TRUSTS) !== undefined,
  }));
  const all = certificates.map(({ certificate }) => certificate);
  const keys = ofKind(PLAIN_KEY, LOCKED_KEY).map((bag): KeyEntry => {
    const own = (certificates.find(({ keyId }) => keyId === attributeOf(bag, KEY_ID)) ?? certificates[0])?.certificate;
    return { chain: own ? chainOf(own, all) : [], unlock: (keyPassword) => unlockKey(bag, keyPassword) };
  });
  const marked = certificates.filter(({ isMarked }) => isMarked).map(({ certificate }) => certificate);
  // OpenSSL marks none, and whoever names such a store as a truststore means all.
  return { trusted: marked.length > 0 ? marked : all, keys };
}
