/** Stores that the real keytool and openssl write, with the ciphers of today and of ten years ago. */
import { execFile } from 'node:child_process';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect as connectPlain } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { KafkaCluster } from '../../src/kafka/cluster';
import { makeCertificates } from '../../src/lab/certificates';
import { formatProperties } from '../../src/lab/properties';
import { readClientProperties } from '../../src/runner/config/kafka-connection';
import { tempFolder } from '../support/cli';
import { failure } from '../support/failure';
import { keytool, OLD_CIPHERS } from '../support/keytool';
import { startSink } from '../support/sink';

const folder = tempFolder();
const [SECRET, KEY_SECRET, WIDE_SECRET] = ['hunter22', 'another-secret', 'pässwörd-密码'];
const bytesOf = (name) => readFileSync(join(folder, name));
const openssl = (line) => promisify(execFile)('openssl', line.split(' '), { cwd: folder });
const subjects = (pem) => pem.match(/-----BEGIN[^]+?END.*\n/g).map((one) => new X509Certificate(one).subject);
const [CA, MIDDLE, CLIENT] = ['CN=Kafka Headroom lab CA', 'CN=middle', 'CN=deep'];

function read(properties) {
  const path = join(folder, 'client.properties');
  writeFileSync(path, formatProperties({ 'security.protocol': 'SSL', ...properties }));
  return readClientProperties(path).tls;
}
const store = (kind, location, password?) => ({
  [`ssl.${kind}.location`]: location,
  ...(password && { [`ssl.${kind}.password`]: password }),
});
const expectIdentity = ({ cert, key }) => {
  expect(subjects(cert)).toEqual([CLIENT, MIDDLE, CA]);
  expect(createPrivateKey(key).equals(createPrivateKey(bytesOf('deep.key')))).toBe(true);
};

beforeAll(async () => {
  await makeCertificates(folder, 'headroom');
  const issue = (name, issuer, key, more = '') =>
    openssl(
      `req -x509 -newkey ${key} -nodes -keyout ${name}.key -out ${name}.crt -subj /CN=${name} -CA ${issuer}.crt -CAkey ${issuer}.key${more}`,
    );
  await issue('middle', 'ca', 'ed25519');
  await issue('deep', 'middle', 'rsa:2048', ' -addext subjectAltName=IP:127.0.0.1');
  await issue('server', 'ca', 'ed25519', ' -addext extendedKeyUsage=serverAuth');
  writeFileSync(join(folder, 'issuers.pem'), Buffer.concat([bytesOf('ca.crt'), bytesOf('middle.crt')]));
  const deep = 'pkcs12 -export -in deep.crt -inkey deep.key -name deep';
  await Promise.all(
    [
      `${deep} -certfile issuers.pem -out openssl.p12 -passout pass:${SECRET}`,
      `${deep} -certfile issuers.pem -out wide.p12 -passout pass:${WIDE_SECRET}`,
      `${deep} -certfile issuers.pem -out wide-old.p12 -passout pass:${WIDE_SECRET} -keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha512`,
      `${deep} -certfile issuers.pem -out open.p12 -passout pass:`,
      `pkcs12 -export -in server.crt -inkey server.key -name a-server -out server.p12 -passout pass:${SECRET}`,
      `pkcs12 -export -nokeys -in issuers.pem -out unmarked.p12 -passout pass:${SECRET}`,
    ].map(openssl),
  );
  const copy = (from, to, type, more = '') =>
    `-importkeystore -srckeystore ${from} -srcstorepass ${SECRET} -destkeystore ${to} -deststoretype ${type} -deststorepass ${SECRET}${more}`;
  const trust = (to, type, name = 'ca') =>
    `-importcert -noprompt -alias ${name} -file ${name}.crt -keystore ${to} -storetype ${type} -storepass ${SECRET}`;
  const ownPassword = ` -srcalias deep -destkeypass ${KEY_SECRET}`;
  await Promise.all([
    keytool(folder, [
      ...[copy('openssl.p12', 'keys.p12', 'PKCS12'), trust('trust.p12', 'PKCS12')],
      ...[copy('openssl.p12', 'keys.jks', 'JKS', ownPassword), trust('trust.jks', 'JKS')],
      ...[copy('openssl.p12', 'keys.jceks', 'JCEKS', ownPassword), trust('middle.jks', 'JKS', 'middle')],
      ...[copy('server.p12', 'mixed.p12', 'PKCS12'), copy('openssl.p12', 'mixed.p12', 'PKCS12')],
      trust('mixed.p12', 'PKCS12', 'client'),
    ]),
    keytool(folder, [copy('openssl.p12', 'old-keys.p12', 'PKCS12'), trust('old-trust.p12', 'PKCS12')], OLD_CIPHERS),
  ]);
});

test('the old stores are under RC2 and triple DES, and the new ones under AES', () => {
  const has = (name, oid) => bytesOf(name).includes(Buffer.from(oid, 'hex'));
  const [rc2, tripleDes, aes] = ['2a864886f70d010c0106', '2a864886f70d010c0103', '60864801650304012a'];
  expect([has('old-trust.p12', rc2), has('old-keys.p12', tripleDes), has('keys.p12', aes)]).toEqual([true, true, true]);
});

test.each([
  ['trust.p12', SECRET, [CA]],
  ['old-trust.p12', SECRET, [CA]],
  ['trust.jks', SECRET, [CA]],
  ['trust.jks', undefined, [CA]],
  ['unmarked.p12', SECRET, [CA, MIDDLE]],
  ['mixed.p12', SECRET, ['CN=headroom', 'CN=server', CLIENT]],
])('the truststore %s with the password %s', (name, password, expected) => {
  expect(subjects(read(store('truststore', name, password)).ca)).toEqual(expected);
});

test.each(
  [
    ['keys.p12', SECRET],
    ['old-keys.p12', SECRET],
    ['keys.jks', SECRET, KEY_SECRET],
    ['keys.jceks', SECRET, KEY_SECRET],
    ['openssl.p12', SECRET, SECRET],
    ['wide.p12', WIDE_SECRET],
    ['wide-old.p12', WIDE_SECRET],
    ['open.p12', undefined],
    ['mixed.p12', SECRET],
  ].map(([name, password, keyPassword]) => ({ name, password, keyPassword })),
)('the keystore $name gives a client its key and whole chain', ({ name, password, keyPassword }) => {
  expectIdentity(
    read({ ...store('keystore', name, password), ...(keyPassword && { 'ssl.key.password': keyPassword }) }),
  );
});

test.each([
  [store('truststore', 'trust.jks', KEY_SECRET), 'ssl.truststore.password does not open'],
  [store('truststore', 'old-trust.p12', KEY_SECRET), 'ssl.truststore.password does not open'],
  [store('truststore', 'trust.p12'), 'needs ssl.truststore.password'],
  [store('truststore', 'old-trust.p12'), 'needs ssl.truststore.password'],
  [store('keystore', 'keys.p12', KEY_SECRET), 'ssl.keystore.password does not open'],
  [store('keystore', 'keys.jks'), 'needs ssl.keystore.password'],
  [store('keystore', 'keys.jks', SECRET), 'ssl.key.password'],
  [store('keystore', 'keys.jceks', SECRET), 'ssl.key.password'],
  [store('keystore', 'trust.jks', SECRET), 'no private key'],
])('%j is refused: %s', (properties, cause) => {
  expect(() => read(properties)).toThrow(failure('bad-client-properties', cause));
  expect(() => read(properties)).not.toThrow(new RegExp(`${SECRET}|${KEY_SECRET}`));
});

test('a store that is replaced is read anew', () => {
  const trusting = (name) => (
    writeFileSync(join(folder, 'rotated'), bytesOf(name)),
    read(store('truststore', 'rotated')).ca
  );
  expect([subjects(trusting('trust.jks')), subjects(trusting('middle.jks'))]).toEqual([[CA], [MIDDLE]]);
});

test.each(['keys.jks', 'openssl.p12'])(
  '%s, cut short or with a byte changed, is refused or gives the same key',
  (name) => {
    const whole = bytesOf(name);
    const property = fc.property(fc.nat(whole.length - 1), fc.nat(255), fc.boolean(), (at, byte, cuts) => {
      writeFileSync(join(folder, 'damaged'), cuts ? whole.subarray(0, at) : Buffer.from(whole).fill(byte, at, at + 1));
      let tls;
      try {
        tls = read({
          ...store('keystore', 'damaged', SECRET),
          'ssl.key.password': name.endsWith('jks') ? KEY_SECRET : SECRET,
        });
      } catch (error) {
        return void expect(error).toEqual(failure('bad-client-properties'));
      }
      expectIdentity(tls);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  },
);

test('as in Java, a truststore that holds only an intermediate CA is enough', async () => {
  const sink = await startSink();
  const server = createServer({ key: bytesOf('deep.key'), cert: bytesOf('deep.crt') }, (socket) => {
    const upstream = connectPlain(Number(sink.bootstrap[0].split(':')[1]), '127.0.0.1');
    socket.pipe(upstream).pipe(socket);
    [socket, upstream].forEach((one) => one.on('error', () => undefined));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const connect = (name) =>
    KafkaCluster.connect({ bootstrap: [`127.0.0.1:${server.address().port}`], tls: read(store('truststore', name)) });
  try {
    expect((await connect('middle.jks')).id).toBe('sink');
    await expect(connect('client.crt')).rejects.toThrow(failure('untrusted-certificate'));
  } finally {
    server.close();
    sink.stop();
  }
});
