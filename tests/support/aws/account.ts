import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { tempFolder } from '../cli';
import { serveHttp } from '../scripted-broker';
import { type Key, verifyRequest } from './signature';

export const ROLE = 'arn:aws:iam::123456789012:role/headroom';
const WEB_TOKEN = 'token-of-the-service-account';

export type Account = Awaited<ReturnType<typeof startAccount>>;

/** Stands in for STS and for a container's credentials endpoint, on loopback. */
export async function startAccount() {
  const folder = tempFolder();
  const file = (name: string, content: string) => (writeFileSync(join(folder, name), content), join(folder, name));
  const keys: Key[] = [];
  const state = { lifeSeconds: 3600, isDown: false, externalId: null as string | null };

  const issue = (principal: string, lifeSeconds = Infinity): Key => {
    const secret = () => randomBytes(30).toString('base64');
    const sessionToken = lifeSeconds === Infinity ? undefined : `${secret()}+/=`;
    const accessKeyId = `TESTKEY${randomBytes(6).toString('hex').toUpperCase()}`;
    const expiresAtMs = Date.now() + lifeSeconds * 1000;
    keys.push({ accessKeyId, secretAccessKey: secret(), sessionToken, principal, expiresAtMs });
    return keys.at(-1)!;
  };
  const temporary = (principal: string) => {
    const key = issue(principal, state.lifeSeconds);
    const Expiration = new Date(key.expiresAtMs).toISOString();
    return {
      AccessKeyId: key.accessKeyId,
      SecretAccessKey: key.secretAccessKey,
      SessionToken: key.sessionToken,
      Expiration,
    };
  };
  const xml = (fields: object): string =>
    Object.entries(fields)
      .map(([name, value]) => `<${name}>${typeof value === 'object' ? xml(value) : value}</${name}>`)
      .join('');

  const server = await serveHttp(async (request, response) => {
    const body = await text(request);
    const {
      Action,
      RoleArn,
      RoleSessionName,
      WebIdentityToken,
      ExternalId = null,
    } = Object.fromEntries(new URLSearchParams(body));
    const isAllowed = WebIdentityToken === WEB_TOKEN || verifyRequest(keys, request, body)?.service === 'sts';
    if (state.isDown) {
      response.writeHead(503).end();
    } else if (request.url === '/container') {
      // As under EKS Pod Identity, each key has a session name of its own.
      const { SessionToken: Token, ...rest } = temporary(`container/${keys.length}`);
      response.end(JSON.stringify({ ...rest, Token }));
    } else if (isAllowed && RoleArn === ROLE && ExternalId === state.externalId) {
      const Credentials = temporary(`headroom/${RoleSessionName}`);
      response.end(xml({ [`${Action}Response`]: { [`${Action}Result`]: { Credentials } } }));
    } else {
      const Message = `Not authorized to perform sts:${Action} on ${RoleArn}`;
      response.writeHead(403).end(xml({ ErrorResponse: { Error: { Code: 'AccessDenied', Message } } }));
    }
  });

  const inherited = Object.keys(process.env).filter((name) => name.startsWith('AWS_'));
  /** No credentials of this machine's user, no instance metadata, and no address but loopback. */
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL: `http://${server.host}`,
    AWS_CONFIG_FILE: file('config', ''),
    AWS_SHARED_CREDENTIALS_FILE: file('credentials', ''),
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'loopback-only.js'))}`,
  };
  return Object.assign(state, {
    ...{ keys, issue, file, env, close: server.close },
    /** Variables as EKS sets them for a service account with a role. */
    asPod: { AWS_ROLE_ARN: ROLE, AWS_WEB_IDENTITY_TOKEN_FILE: file('web-token', WEB_TOKEN) },
    asContainer: { AWS_CONTAINER_CREDENTIALS_FULL_URI: `http://${server.host}/container` },
    asUser(name: string) {
      const { accessKeyId, secretAccessKey } = issue(name);
      return { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey };
    },
  });
}
