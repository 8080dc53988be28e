import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Certificates, makeCertificates } from './certificates';
import { LOOPBACK } from './ports';
import { formatProperties, type Properties } from './properties';
import { runOrThrow } from './run-program';

const USER = 'headroom';
const MODULES = 'org.apache.kafka.common.security';
const SCRAM = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

const PROTOCOLS = { TLS: 'SSL', MTLS: 'SSL', SASL_SSL: 'SASL_SSL', SASL_PLAINTEXT: 'SASL_PLAINTEXT' };

type Listener = keyof typeof PROTOCOLS;
export const SECURED_LISTENERS = Object.keys(PROTOCOLS) as Listener[];
export type SecuredPorts = Array<[Listener, number]>;

export const AUTHORIZER: Properties = {
  'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
  'super.users': 'User:ANONYMOUS',
};

export interface Credentials extends Certificates {
  user: string;
  password: string;
}

export type Secured = ReturnType<typeof describeSecured>;

export async function makeCredentials(folder: string): Promise<Credentials> {
  const certificates = await makeCertificates(path.join(folder, 'credentials'), USER);
  return { ...certificates, user: USER, password: randomBytes(16).toString('hex') };
}

function saslProperties(listener: string, { user, password }: Credentials): Properties {
  const modules = {
    plain: `plain.PlainLoginModule required user_${user}="${password}"`,
    'scram-sha-256': 'scram.ScramLoginModule required',
    'scram-sha-512': 'scram.ScramLoginModule required',
    // Kafka's validator for development: it takes an unsigned JWT, and checks its times and its subject.
    oauthbearer: 'oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker"',
  };
  return Object.fromEntries(
    Object.entries(modules).map(([mechanism, module]) => [
      `listener.name.${listener}.${mechanism}.sasl.jaas.config`,
      `${MODULES}.${module};`,
    ]),
  );
}

export function withSecuredListeners(plain: Properties, ports: SecuredPorts, credentials: Credentials): Properties {
  const addresses = ports.map(([listener, port]) => `${listener}://${LOOPBACK}:${port}`);
  const protocols = ports.map(([listener]) => `${listener}:${PROTOCOLS[listener]}`);
  const extended = (key: string, more: string[]) => ({ [key]: [plain[key], ...more].join(',') });
  return {
    ...plain,
    ...extended('listeners', addresses),
    ...extended('advertised.listeners', addresses),
    ...extended('listener.security.protocol.map', protocols),
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': credentials.brokerKeystore,
    'ssl.truststore.type': 'PEM',
    'ssl.truststore.location': credentials.caFile,
    'listener.name.mtls.ssl.client.auth': 'required',
    // So that the user is one principal, however it logs in.
    'ssl.principal.mapping.rules': 'RULE:^CN=(.*)$/$1/,DEFAULT',
    'sasl.enabled.mechanisms': ['PLAIN', ...SCRAM, 'OAUTHBEARER'].join(','),
    'listener.name.sasl_plaintext.sasl.enabled.mechanisms': ['PLAIN', ...SCRAM].join(','),
    ...saslProperties('sasl_ssl', credentials),
    ...saslProperties('sasl_plaintext', credentials),
  };
}

export async function addScramUser(javaArgs: string[], broker: string, { user, password }: Credentials): Promise<void> {
  const alter = ['--bootstrap-server', broker, '--alter', '--entity-type', 'users', '--entity-name', user];
  const add = (tool: string, mechanism: string) => {
    const args = [...javaArgs, tool, ...alter, '--add-config', `${mechanism}=[password=${password}]`];
    return runOrThrow(`Kafka could not add a ${mechanism} user.`, 'java', args, { timeoutMs: 120_000 });
  };
  // One request for each mechanism, because Kafka refuses to alter a user twice in one.
  const additions = SCRAM.map((mechanism) =>
    add('org.apache.kafka.tools.ConfigCommand', mechanism).catch((error: Error) =>
      // Older versions have the tool in another package.
      error.message.includes('ClassNotFound') ? add('kafka.admin.ConfigCommand', mechanism) : Promise.reject(error),
    ),
  );
  await Promise.all(additions);
}

/** Writes a client.properties for each way to log in. Each of `clients` has the keys that a cluster's config takes. */
export function describeSecured(credentials: Credentials, ports: SecuredPorts) {
  const { user, password, caFile, clientKeystore } = credentials;
  const client = (name: string, listener: Listener, properties: Properties = {}) => {
    const clientProperties = path.join(path.dirname(caFile), `${name}.properties`);
    const trust = { 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': caFile };
    writeFileSync(
      clientProperties,
      formatProperties({ 'security.protocol': PROTOCOLS[listener], ...trust, ...properties }),
    );
    const bootstrap = ports.flatMap(([one, port]) => (one === listener ? `${LOOPBACK}:${port}` : []));
    return { bootstrap, clientProperties };
  };
  const login = (mechanism: string, module: string) => ({
    'sasl.mechanism': mechanism,
    'sasl.jaas.config': `${MODULES}.${module} required username="${user}" password="${password}";`,
  });
  const scram = (mechanism: string) => login(mechanism, 'scram.ScramLoginModule');
  const clients = {
    TLS: client('tls', 'TLS'),
    mTLS: client('mtls', 'MTLS', { 'ssl.keystore.type': 'PEM', 'ssl.keystore.location': clientKeystore }),
    PLAIN: client('plain', 'SASL_SSL', login('PLAIN', 'plain.PlainLoginModule')),
    'SCRAM-SHA-256': client('scram-256', 'SASL_PLAINTEXT', scram('SCRAM-SHA-256')),
    'SCRAM-SHA-512': client('scram-512', 'SASL_SSL', scram('SCRAM-SHA-512')),
  };
  return { ...credentials, clients };
}
