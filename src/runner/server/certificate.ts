import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { messageOf, type Problem, UsageError } from '../../core/base/failure';
import { DAY_MS } from '../../core/base/units';
import { readCertificates, readSecretFile } from '../config/secret';

/** Tools renew a certificate with about a third of its life left, so with a tenth left its renewal has failed. */
const WARNING = { shareOfLife: 0.1, mostMs: 14 * DAY_MS };

export interface Certificate {
  cert: string;
  key: string;
  validFromMs: number;
  validToMs: number;
}

const refusal = (message: string) => new UsageError('bad-secret-file', message);

function privateKeyIn(path: string, text: string): KeyObject {
  try {
    return createPrivateKey({ key: text, passphrase: '' });
  } catch {
    throw refusal(
      text.includes('ENCRYPTED')
        ? `The private key in ${path} is encrypted. Save it without a password: openssl pkey -in OLD -out NEW`
        : `${path} holds no private key in PEM format.`,
    );
  }
}

/** The API's certificate and key, once it is certain that a listener will take them. */
export function readCertificate({ certFile, keyFile }: { certFile: string; keyFile: string }): Certificate {
  const [cert, key] = [readCertificates(certFile), readSecretFile(keyFile)];
  const first = new X509Certificate(cert);
  if (!first.checkPrivateKey(privateKeyIn(keyFile, key))) {
    throw refusal(`The private key in ${keyFile} does not belong to the first certificate in ${certFile}.`);
  }
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw refusal(`The certificate in ${certFile} cannot be used: ${messageOf(error)}.`);
  }
  return { cert, key, validFromMs: Date.parse(first.validFrom), validToMs: Date.parse(first.validTo) };
}

/** An old Secret that comes back must not shut out Prometheus, which carries the alert that would say so. */
export function assertNoneExpired(inUse: Certificate | null, wanted: Certificate | null, wallClockMs: number): void {
  if (inUse && wanted && wanted.validToMs <= wallClockMs && wallClockMs < inUse.validToMs) {
    throw refusal('The certificate that api.tls.certFile names has expired, and the one in use has not.');
  }
}

export function findExpiry({ validFromMs, validToMs }: Certificate, wallClockMs: number): Problem[] {
  const leftMs = validToMs - wallClockMs;
  const when = `${leftMs > 0 ? 'expires' : 'expired'} at ${new Date(validToMs).toISOString().replace('.000', '')}`;
  const message = `The runner's certificate ${when}. After that, Grafana and Prometheus refuse it. Renew the files under api.tls.`;
  return leftMs < Math.min(WARNING.mostMs, WARNING.shareOfLife * (validToMs - validFromMs))
    ? [{ code: 'certificate-expiring', message }]
    : [];
}
