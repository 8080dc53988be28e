import { LOOPBACK } from '../ports';
import type { Properties } from '../properties';
import { type Credentials, SCRAM } from './credentials';

export const MODULES = 'org.apache.kafka.common.security';

export const PROTOCOLS = { TLS: 'SSL', MTLS: 'SSL', SASL_SSL: 'SASL_SSL', SASL_PLAINTEXT: 'SASL_PLAINTEXT' };

export type Listener = keyof typeof PROTOCOLS;
export const SECURED_LISTENERS = Object.keys(PROTOCOLS) as Listener[];
export type SecuredPorts = Array<[Listener, number]>;

export const AUTHORIZER: Properties = {
  'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
  'super.users': 'User:ANONYMOUS',
};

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
