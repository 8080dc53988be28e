import { createPrivateKey } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { makeCertificate } from '../../../tests/support/certificate';
import { tempFolder } from '../../../tests/support/cli';
import { failure } from '../../../tests/support/failure';
import { DAY_MS } from '../../core/base/units';
import { assertNoneExpired, findExpiry, readCertificate } from './certificate';

test.each([
  [1, 0.3, false],
  [1, 0.05, true],
  [90, 30, false],
  [90, 8, true],
  [3650, 15, false],
  [3650, 13, true],
  [90, -1, true],
])('a certificate for %d days with %d left warns: %s', (days, left, warns) => {
  const problems = findExpiry({ validFromMs: 0, validToMs: days * DAY_MS }, (days - left) * DAY_MS);
  expect(problems).toEqual(warns ? [failure('certificate-expiring')] : []);
});

test('a certificate that has expired replaces only one that has too', () => {
  const replace = (inUse, wanted) => () => assertNoneExpired({ validToMs: inUse }, { validToMs: wanted }, 10);
  expect(replace(20, 5)).toThrow(failure('bad-secret-file', 'api.tls.certFile'));
  expect(replace(5, 5)).not.toThrow();
  expect(replace(20, 15)).not.toThrow();
});

test('it takes one file with both and CRLF, and names a file that is swapped or encrypted', () => {
  const { cert, key, certFile, keyFile } = makeCertificate(tempFolder());
  const swapped = { certFile: keyFile, keyFile: certFile };
  expect(() => readCertificate(swapped)).toThrow(failure('bad-secret-file', keyFile, 'no certificate'));
  writeFileSync(
    keyFile,
    createPrivateKey(key).export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'x' }),
  );
  expect(() => readCertificate({ certFile, keyFile })).toThrow(failure('bad-secret-file', keyFile, 'encrypted'));
  writeFileSync(certFile, `\ufeff${key}${cert}`.replaceAll('\n', '\r\n'));
  expect(readCertificate({ certFile, keyFile: certFile }).validToMs).toBeGreaterThan(Date.now());
});
