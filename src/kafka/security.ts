// How a client proves who it is, and whom it trusts. It holds contents and never paths, because it travels to workers
// on other hosts. It is never stored, logged or put in a message.
import type { AwsIdentity } from '../system/aws/identity';

export interface TlsSettings {
  /** PEM, as are `cert` and `key`. Without it, Node's own authorities are trusted. */
  ca?: string;
  cert?: string;
  /** Not encrypted. */
  key?: string;
  checksHostName: boolean;
}

export const PASSWORD_MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;

interface PasswordSettings {
  mechanism: (typeof PASSWORD_MECHANISMS)[number];
  username: string;
  password: string;
}

export interface OAuthSettings {
  mechanism: 'OAUTHBEARER';
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  /** Whether the id and the secret are URL-encoded in the Authorization header. */
  encodesHeader: boolean;
  extensions: Record<string, string>;
}

/** It is spoken as OAUTHBEARER, which MSK offers on the same port. */
export interface IamSettings {
  mechanism: 'AWS_MSK_IAM';
  /** It stays with the runner, which signs its workers' tokens too. */
  identity?: AwsIdentity;
}

export type SaslSettings = PasswordSettings | OAuthSettings | IamSettings;

export interface Security {
  tls?: TlsSettings;
  sasl?: SaslSettings;
}
