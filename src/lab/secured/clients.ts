import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { LOOPBACK } from '../ports';
import { formatProperties, type Properties } from '../properties';
import type { Credentials } from './credentials';
import { type Listener, MODULES, PROTOCOLS, type SecuredPorts } from './listeners';

export type Secured = ReturnType<typeof describeSecured>;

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
