import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { messageOf } from '../../core/base/failure';
import type { TlsSettings } from '../../kafka/security';
import type { PropertiesFile } from './properties-file';
import { readFileBytes, textOf } from '../../system/text-file';
import { WrongPassword } from './key-stores/contents';
import { identityPem, isKeyStore, trustedPem } from './key-stores/to-pem';

const MAX_STORE_BYTES = 2_000_000;
const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----([^-]*)-----END \1-----/g;

type Store = 'truststore' | 'keystore';

interface Pem {
  /** Where it came from, for messages. */
  source: string;
  text: string;
}

function pemOfJavaStore(file: PropertiesFile, store: Store, path: string, bytes: Buffer): string {
  const password = file.get(`ssl.${store}.password`);
  try {
    return store === 'truststore'
      ? trustedPem(bytes, password)
      : identityPem(bytes, password, file.get('ssl.key.password'));
  } catch (error) {
    const wrongPassword = password ? `ssl.${store}.password does not open it` : `it needs ssl.${store}.password`;
    const causes = { store: wrongPassword, key: 'ssl.key.password does not open its private key' };
    const cause = error instanceof WrongPassword ? causes[error.of] : messageOf(error);
    throw file.refusal(`Cannot read the ${store} ${path}: ${cause}.`);
  }
}

/** From the first key that is set: for text and then for a file, and of each Kafka's and then librdkafka's. */
function readPem(file: PropertiesFile, store: Store, textKey: string, librdkafkaPrefix: string): Pem | undefined {
  for (const source of [textKey, `${librdkafkaPrefix}.pem`]) {
    const text = file.get(source);
    if (text) {
      return { source, text };
    }
  }
  const path = file.pathAt(`ssl.${store}.location`) ?? file.pathAt(`${librdkafkaPrefix}.location`);
  if (path === undefined) {
    return undefined;
  }
  const unreadable = (cause: string) => file.refusal(`Cannot read ${path}: ${cause}.`);
  const bytes = readFileBytes(path, MAX_STORE_BYTES, unreadable);
  // By content, since the type that a file declares is often left at its default.
  return {
    source: path,
    text: isKeyStore(bytes)
      ? pemOfJavaStore(file, store, path, bytes)
      : textOf(bytes, unreadable, () => unreadable('it is not PEM, JKS or PKCS12')),
  };
}

/** Lines that a properties file has joined are split again, as OpenSSL wants them. */
function blocksOf({ text }: Pem, kind: string): string[] {
  return [...text.matchAll(PEM_BLOCK)]
    .filter(([, label]) => label?.endsWith(kind))
    .map(([, label, body = '']) => {
      const lines = body.replace(/\s/g, '').replace(/.{1,64}/g, '$&\n');
      return `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
    });
}

function certificatesOf(file: PropertiesFile, pem: Pem): string {
  const blocks = blocksOf(pem, 'CERTIFICATE');
  try {
    // TLS would skip a bad one in silence, and then blame the broker.
    (blocks.length > 0 ? blocks : ['']).forEach((block) => new X509Certificate(block));
  } catch {
    throw file.refusal(`${pem.source} holds no certificate in PEM format, or a damaged one.`);
  }
  return blocks.join('');
}

function privateKeyOf(file: PropertiesFile, pem: Pem): KeyObject {
  // A key that is encrypted in OpenSSL's older way has header lines, and is passed on as it is.
  const key = blocksOf(pem, 'PRIVATE KEY')[0] ?? pem.text;
  const passphrase = file.get('ssl.key.password') ?? '';
  try {
    return createPrivateKey({ key, passphrase });
  } catch {
    throw file.refusal(
      key.includes('ENCRYPTED')
        ? `The private key in ${pem.source} is encrypted, and ssl.key.password does not open it.`
        : `${pem.source} holds no private key in PEM format.`,
    );
  }
}

function readIdentity(file: PropertiesFile): Pick<TlsSettings, 'cert' | 'key'> {
  const chain = readPem(file, 'keystore', 'ssl.keystore.certificate.chain', 'ssl.certificate');
  const secret = readPem(file, 'keystore', 'ssl.keystore.key', 'ssl.key');
  if (!chain && !secret) {
    return {};
  }
  if (!chain || !secret) {
    throw file.refusal('A client certificate needs both ssl.keystore.certificate.chain and ssl.keystore.key.');
  }
  const [cert, key] = [certificatesOf(file, chain), privateKeyOf(file, secret)];
  if (!new X509Certificate(cert).checkPrivateKey(key)) {
    throw file.refusal(`The private key does not belong to the first certificate in ${chain.source}.`);
  }
  return { cert, key: key.export({ type: 'pkcs8', format: 'pem' }).toString() };
}

export function readTls(file: PropertiesFile): TlsSettings {
  const trusted = readPem(file, 'truststore', 'ssl.truststore.certificates', 'ssl.ca');
  const algorithm = file.get('ssl.endpoint.identification.algorithm')?.toLowerCase();
  return {
    ca: trusted && certificatesOf(file, trusted),
    ...readIdentity(file),
    // Java turns the check off with an empty value, and librdkafka with "none".
    checksHostName: algorithm !== '' && algorithm !== 'none',
  };
}
