import type { Mechanism, SASLOptions } from 'kafkajs';
import { signMskToken } from '../../system/aws/signing';
import { type Expiring, Renewed } from '../../system/renewed';
import type { IamSettings, OAuthSettings, SaslSettings } from '../security';
import { refusedLogin } from './access-failure';
import { fetchOAuthToken } from './oauth-token';

export type FetchToken = () => Promise<Expiring<string>>;

/** SASL as kafkajs takes it. */
export interface Login {
  options: SASLOptions | Mechanism;
  /** Does the slow part of a login ahead, so that no connection stands still for it. */
  prepare(): Promise<unknown>;
}

const SIZE_BYTES = 4;

/** RFC 7628, 3.1. */
function encodeGreeting(token: string, extensions: Record<string, string>): Buffer {
  const pairs = Object.entries({ auth: `Bearer ${token}`, ...extensions }).map(([key, value]) => `${key}=${value}\x01`);
  const bytes = Buffer.from(`\0\0\0\0n,,\x01${pairs.join('')}\x01`);
  bytes.writeInt32BE(bytes.length - SIZE_BYTES);
  return bytes;
}

/** A broker refuses a token by answering with a challenge, which kafkajs's own OAUTHBEARER takes for success. */
function tokenLogin(sasl: OAuthSettings | IamSettings, fetchToken: FetchToken): Login {
  const tokens = new Renewed(fetchToken);
  const authenticationProvider: Mechanism['authenticationProvider'] = ({ host, port, saslAuthenticate }) => ({
    async authenticate() {
      const greeting = encodeGreeting(await tokens.get(), 'extensions' in sasl ? sasl.extensions : {});
      const challenged = await saslAuthenticate({
        request: { encode: () => greeting },
        response: { decode: (bytes) => bytes, parse: (bytes) => bytes.length > SIZE_BYTES },
      });
      if (challenged) {
        throw refusedLogin(sasl, `${host}:${port}`);
      }
    },
  });
  return { options: { mechanism: 'OAUTHBEARER', authenticationProvider }, prepare: () => tokens.get() };
}

/** IAM tokens are signed in this process, unless `fetchIamToken` gets them from another. */
export function createLogin(sasl: SaslSettings, ca?: string, fetchIamToken?: FetchToken): Login {
  if (sasl.mechanism === 'OAUTHBEARER') {
    return tokenLogin(sasl, () => fetchOAuthToken(sasl, ca));
  }
  if (sasl.mechanism === 'AWS_MSK_IAM') {
    return tokenLogin(sasl, fetchIamToken ?? (() => signMskToken(sasl.identity ?? {})));
  }
  return { options: { ...sasl, mechanism: sasl.mechanism.toLowerCase() } as SASLOptions, prepare: async () => null };
}
