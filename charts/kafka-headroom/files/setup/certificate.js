// X.509 by RFC 5280. Node can sign, but has no call that makes a certificate, and the image has no openssl.
const { createHash, generateKeyPairSync, randomBytes, sign, X509Certificate } = require('node:crypto');

const DAY_MS = 86_400_000;
const LIFE_DAYS = 3650;

/** One value in DER. None here is longer than 65,535 bytes. */
function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const integer = (...bytes) => der(0x02, ...bytes);
const octets = (bytes) => der(0x04, bytes);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));
const TRUE = der(0x01, [0xff]);

const OIDS = {
  commonName: oid('550403'),
  subjectKeyId: oid('551d0e'),
  keyUsage: oid('551d0f'),
  subjectAltName: oid('551d11'),
  basicConstraints: oid('551d13'),
  authorityKeyId: oid('551d23'),
  extendedKeyUsage: oid('551d25'),
  serverAuth: oid('2b06010505070301'),
  ecdsaWithSha256: oid('2a8648ce3d040302'),
};
const [SIGNS_DATA, SIGNS_CERTIFICATES] = [der(0x03, [7, 0x80]), der(0x03, [2, 0x04])];

const extension = (id, value) => sequence(id, octets(value));
const critical = (id, value) => sequence(id, TRUE, octets(value));

/** Until 2049, a year has two digits. */
function time(ms) {
  const digits = new Date(ms).toISOString().replace(/[-:T]|\.\d+/g, '');
  return digits < '2050' ? der(0x17, digits.slice(2)) : der(0x18, digits);
}

function newParty(commonName) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyInfo = publicKey.export({ type: 'spki', format: 'der' });
  const name = sequence(der(0x31, sequence(OIDS.commonName, der(0x0c, commonName))));
  return { name, privateKey, keyInfo, keyId: createHash('sha256').update(keyInfo).digest().subarray(0, 20) };
}

function issue(subject, issuer, extensions) {
  const [algorithm, nowMs] = [sequence(OIDS.ecdsaWithSha256), Date.now()];
  const keyIds = [
    extension(OIDS.subjectKeyId, octets(subject.keyId)),
    extension(OIDS.authorityKeyId, sequence(der(0x80, issuer.keyId))),
  ];
  const content = sequence(
    der(0xa0, integer([2])),
    integer([1], randomBytes(15)),
    algorithm,
    issuer.name,
    // From yesterday, for clocks that are behind.
    sequence(time(nowMs - DAY_MS), time(nowMs + LIFE_DAYS * DAY_MS)),
    subject.name,
    subject.keyInfo,
    der(0xa3, sequence(...keyIds, ...extensions)),
  );
  const signature = der(0x03, [0], sign('sha256', content, issuer.privateKey));
  return new X509Certificate(sequence(content, algorithm, signature)).toString();
}

/** The CA's key is thrown away, so whoever trusts the CA trusts this one certificate and no other. */
function makeCertificate(hosts) {
  const [ca, server] = [newParty(`Kafka Headroom CA ${randomBytes(4).toString('hex')}`), newParty('kafka-headroom')];
  return {
    'ca.crt': issue(ca, ca, [
      critical(OIDS.basicConstraints, sequence(TRUE, integer([0]))),
      critical(OIDS.keyUsage, SIGNS_CERTIFICATES),
    ]),
    'tls.crt': issue(server, ca, [
      critical(OIDS.basicConstraints, sequence()),
      critical(OIDS.keyUsage, SIGNS_DATA),
      extension(OIDS.extendedKeyUsage, sequence(OIDS.serverAuth)),
      extension(OIDS.subjectAltName, sequence(...hosts.map((host) => der(0x82, host)))),
    ]),
    'tls.key': server.privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}

module.exports = { makeCertificate };
