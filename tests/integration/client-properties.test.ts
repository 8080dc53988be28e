import { createPrivateKey } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { UsageError } from '../../src/core/base/failure';
import { makeCertificates } from '../../src/lab/certificates';
import { formatProperties } from '../../src/lab/properties';
import { readClientProperties } from '../../src/runner/config/kafka-connection';
import { loadConfig } from '../../src/runner/config/load';
import { launchersOf } from '../../src/runner/testing/launchers/choose';
import { tempFolder, writeConfig } from '../support/cli';

const folder = tempFolder();
const path = join(folder, 'client.properties');
const SECRET = 'hunter22';
const SCRAM = 'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=SCRAM-SHA-512\n';
const OAUTH = 'security.protocol=SASL_PLAINTEXT\nsasl.mechanism=OAUTHBEARER\n';
const ENDPOINT = 'sasl.oauthbearer.token.endpoint.url=https://idp.example/token\n';
const SSL = 'security.protocol=SSL\n';
const JAAS = `sasl.jaas.config=a.Module required username="u" password="${SECRET}";\n`;

const pem = (name) => readFileSync(join(folder, name), 'utf8');
const read = (text) => (writeFileSync(path, text), readClientProperties(path));

function refusal(text) {
  try {
    read(text);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    expect(error.code).toBe('bad-client-properties');
    return error.message;
  }
  throw new Error('It was accepted.');
}

beforeAll(() => makeCertificates(folder, 'headroom'));

test.each([
  ['plain', SCRAM + JAAS],
  ['with CRLF, a byte order mark and comments', `\uFEFF# a\n! b\n\n${SCRAM}${JAAS}acks=all`.replaceAll('\n', '\r\n')],
  ['in UTF-16', Buffer.from(`\uFEFF${SCRAM}${JAAS}`, 'utf16le')],
  ['with other separators and case', `security.protocol : sasl_plaintext \nsasl.mechanism scram-sha-512\n${JAAS}`],
  [
    'over several lines',
    `${SCRAM}sasl.jaas.config=a.Module required \\\r\n  username='u' \\\r\n  password = ${SECRET} ;`,
  ],
  ["in librdkafka's words", `${SCRAM.replace('mechanism', 'mechanisms')}sasl.username=u\nsasl.password=${SECRET}`],
])('a file %s', (_, text) => {
  expect(read(text)).toEqual({ sasl: { mechanism: 'SCRAM-SHA-512', username: 'u', password: SECRET } });
});

test.each([
  `${ENDPOINT}sasl.jaas.config=a.Module required clientId="c" clientSecret="s" scope="k";`,
  `${ENDPOINT}sasl.jaas.config=a.Module required ;\nsasl.oauthbearer.client.credentials.client.id=c\nsasl.oauthbearer.client.credentials.client.secret=s\nsasl.oauthbearer.scope=k`,
  'sasl.jaas.config=a.Module required oauth.client.id="c" oauth.client.secret="s" oauth.scope="k" oauth.token.endpoint.uri="https://idp.example/token";',
])('OAuth: %s', (text) => {
  const expected = { tokenUrl: 'https://idp.example/token', clientId: 'c', clientSecret: 's', scope: 'k' };
  expect(read(OAUTH + text).sasl).toMatchObject(expected);
});

test.each(['latin1', 'utf8'])('a password in %s keeps its accents', (encoding) => {
  expect(read(Buffer.from(SCRAM + JAAS.replace(SECRET, 'pä§word'), encoding)).sasl.password).toBe('pä§word');
});

test('any password survives both layers of quoting', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (password) => {
    const jaas = `a.Module required password="${password.replace(/["\\]/g, '\\$&')}" username="u";`;
    expect(read(SCRAM + formatProperties({ 'sasl.jaas.config': jaas })).sasl).toMatchObject({ password });
  });
  fc.assert(property, { seed: 1 });
});

test('a garbled login is read or refused, and never quoted', () => {
  const piece = fc.constantFrom('"', "'", '\\', '\\u', ';', '=', ' ', '\n', 'password', 'username="u"', SECRET);
  const property = fc.property(fc.array(piece), (pieces) => {
    try {
      expect(read(`${SCRAM}sasl.jaas.config=a.Module required ${pieces.join('')}`).sasl.username).toBeTruthy();
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).not.toContain(SECRET);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [JAAS, 'security.protocol'],
  [`security.protocol=SASL_SSL\n${JAAS}`, 'Kerberos'],
  [SCRAM, 'username'],
  [SCRAM + JAAS.replace('";', ';'), 'sasl.jaas.config'],
  [SCRAM + JAAS.replace(';', ' tokenauth=true;'), 'Delegation tokens'],
  [`${SCRAM}config.providers=env\n${JAAS.replace('"u"', '"${env:USER}"')}`, 'config provider'],
  [OAUTH + JAAS, 'token.endpoint.url'],
  [OAUTH + ENDPOINT + JAAS, 'clientId'],
  [`${SSL}ssl.truststore.location=gone.pem`, 'gone.pem'],
  [`${SSL}ssl.truststore.location=client.key`, 'no certificate'],
  [`${SSL}ssl.keystore.location=client.crt`, 'no private key'],
  [`${SSL}ssl.key.location=client.key`, 'needs both'],
  [`${SSL}ssl.certificate.location=client.crt\nssl.key.location=broker.key`, 'does not belong'],
  ['#'.repeat(1_000_001), '1 MB'],
])('refusal %#', (text, expected) => {
  expect(refusal(text)).toContain(expected);
  expect(refusal(text)).not.toContain(SECRET);
});

test.each([
  ['ssl.truststore.certificates', 'ssl.keystore.certificate.chain', 'ssl.keystore.key'],
  ['ssl.ca.pem', 'ssl.certificate.pem', 'ssl.key.pem'],
])('PEM may be written into the file as %s, with an encrypted key', (ca, cert, key) => {
  const encryption = { type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: SECRET };
  const inline = (key, text) => `${key}=${text.trim().replaceAll('\n', ' \\\n  ')}\n`;
  const text = [
    SSL,
    inline(ca, pem('ca.crt')),
    inline(cert, pem('client.crt')),
    inline(key, createPrivateKey(pem('client.key')).export(encryption)),
  ].join('');

  const tls = { ca: pem('ca.crt'), cert: pem('client.crt'), key: pem('client.key'), checksHostName: true };
  expect(read(`${text}ssl.key.password=${SECRET}`)).toEqual({ tls });
  expect(refusal(`${text}ssl.key.password=other`)).toContain('ssl.key.password');
});

test.each([
  [SCRAM + JAAS, {}, ['local']],
  [`${SSL}ssl.keystore.location=client.pem`, {}, ['local']],
  ['security.protocol=SASL_SSL\nsasl.mechanism=AWS_MSK_IAM', {}, ['local']],
  ['unreadable', {}, ['local']],
  [`${SSL}ssl.truststore.location=ca.crt`, {}, ['local', 'manual']],
  [SCRAM + JAAS, { tls: { certFile: 'a', keyFile: 'b' } }, ['local', 'manual']],
])('only workers.tls lets secrets go to other hosts (%#)', (text, workers, launchers) => {
  writeFileSync(path, text);
  const staging = {
    bootstrap: 'kafka:9093',
    clientProperties: path,
    metrics: { exporters: ['http://kafka'] },
    workers,
  };
  expect(launchersOf(loadConfig(writeConfig({ clusters: { staging } })).clusters.get('staging'))).toEqual(launchers);
});
