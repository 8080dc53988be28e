import { type IamSettings, type OAuthSettings, PASSWORD_MECHANISMS, type SaslSettings } from '../../kafka/security';
import { regionOfHost, ROLE_ARN } from '../../system/aws/identity';
import type { PropertiesFile } from './properties-file';

const JAAS = 'sasl.jaas.config';
const TOKEN_URL = 'sasl.oauthbearer.token.endpoint.url';
const MAX_JAAS_CHARACTERS = 20_000;
const JAAS_HEAD = /^[\w.$]+\s+(?:required|requisite|sufficient|optional)\b/i;
const JAAS_OPTION = /\s*([\w.$-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s"';]+))/gy;
const JAAS_ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

type Options = Map<string, string>;

/** The options of `LoginModule required name="value" …;`. */
function readJaasOptions(file: PropertiesFile): Options {
  const text = file.get(JAAS);
  if (!text) {
    return new Map();
  }
  const rest = text.length <= MAX_JAAS_CHARACTERS && JAAS_HEAD.test(text) ? text.replace(JAAS_HEAD, '') : null;
  if (rest === null || !/^\s*;?$/.test(rest.replace(JAAS_OPTION, ''))) {
    throw file.refusal(`${JAAS} must have the form: LoginModule required name="value" name="value";`);
  }
  const unescape = (value: string) => value.replace(/\\(.)/g, (_, next: string) => JAAS_ESCAPES[next] ?? next);
  return new Map(
    [...rest.matchAll(JAAS_OPTION)].map(([, name = '', double, single, bare = '']) => [
      name,
      unescape(double ?? single ?? bare),
    ]),
  );
}

function readOAuth(file: PropertiesFile, options: Options): OAuthSettings {
  // Kafka 4.1's keys, then the JAAS options that they succeed, then Strimzi's, then librdkafka's.
  const credential = (key: string, option: string) =>
    file.get(`sasl.oauthbearer.client.credentials.${key}`) ||
    options.get(option) ||
    options.get(`oauth.${key}`) ||
    file.get(`sasl.oauthbearer.${key}`);
  const [clientId, clientSecret] = [credential('client.id', 'clientId'), credential('client.secret', 'clientSecret')];
  const tokenUrl = file.get(TOKEN_URL) || options.get('oauth.token.endpoint.uri') || '';
  if (!URL.canParse(tokenUrl) || !/^https?:/i.test(tokenUrl)) {
    throw file.refusal(`OAUTHBEARER needs ${TOKEN_URL}, as an https:// or http:// address.`);
  }
  if (!clientId || !clientSecret) {
    throw file.refusal(`OAUTHBEARER needs clientId="…" and clientSecret="…" in ${JAAS}. No other grant is supported.`);
  }
  const extensions = [...options].filter(([name]) => name.startsWith('extension_'));
  return {
    mechanism: 'OAUTHBEARER',
    tokenUrl,
    clientId,
    clientSecret,
    scope: file.get('sasl.oauthbearer.scope') || options.get('scope') || options.get('oauth.scope'),
    encodesHeader: file.get('sasl.oauthbearer.header.urlencode')?.toLowerCase() === 'true',
    extensions: Object.fromEntries(extensions.map(([name, value]) => [name.replace('extension_', ''), value])),
  };
}

/** The options are those of AWS's Java library, aws-msk-iam-auth. */
function readIam(file: PropertiesFile, options: Options, bootstrap: string[]): IamSettings {
  const option = (name: string) => options.get(name) || undefined;
  const [roleArn, accessKeyId, secretAccessKey] = ['Arn', 'AccessKeyId', 'SecretAccessKey'].map((name) =>
    option(`awsRole${name}`),
  );
  if (roleArn && !ROLE_ARN.test(roleArn)) {
    throw file.refusal('awsRoleArn must be the ARN of a role, such as arn:aws:iam::123456789012:role/kafka-headroom.');
  }
  if ((accessKeyId ?? secretAccessKey) && !(accessKeyId && secretAccessKey && roleArn)) {
    throw file.refusal('awsRoleAccessKeyId and awsRoleSecretAccessKey go together, and with awsRoleArn.');
  }
  const sessionToken = option('awsRoleSessionToken');
  const identity = {
    region: bootstrap.map((address) => regionOfHost(address.replace(/:\d+$/, ''))).find(Boolean),
    profile: option('awsProfileName'),
    roleArn,
    roleSessionName: option('awsRoleSessionName'),
    externalId: option('awsRoleExternalId'),
    stsRegion: option('awsStsRegion'),
    keys: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
  };
  return { mechanism: 'AWS_MSK_IAM', identity };
}

/** Over OAUTHBEARER, only the name of a handler shows that AWS is meant. */
const namesIamHandler = (file: PropertiesFile) =>
  ['login', 'client'].some((kind) => file.get(`sasl.${kind}.callback.handler.class`)?.includes('.msk.auth.iam.'));

export function readSasl(file: PropertiesFile, bootstrap: string[]): SaslSettings {
  const named = (file.get('sasl.mechanism') ?? file.get('sasl.mechanisms'))?.toUpperCase();
  if (named === 'AWS_MSK_IAM' || (named === 'OAUTHBEARER' && namesIamHandler(file))) {
    return readIam(file, readJaasOptions(file), bootstrap);
  }
  if (named === 'OAUTHBEARER') {
    return readOAuth(file, readJaasOptions(file));
  }
  const mechanism = PASSWORD_MECHANISMS.find((known) => known === named);
  if (!mechanism) {
    throw file.refusal(
      `sasl.mechanism must be set to ${PASSWORD_MECHANISMS.join(', ')}, OAUTHBEARER or AWS_MSK_IAM. Kerberos (GSSAPI, which is Kafka's default) is not supported.`,
    );
  }
  const options = readJaasOptions(file);
  if (options.get('tokenauth')?.toLowerCase() === 'true') {
    throw file.refusal('Delegation tokens (tokenauth) are not supported.');
  }
  const [username, password] = ['username', 'password'].map((name) => options.get(name) ?? file.get(`sasl.${name}`));
  if (!username || !password) {
    throw file.refusal(`${mechanism} needs username="…" and password="…" in ${JAAS}.`);
  }
  return { mechanism, username, password };
}
