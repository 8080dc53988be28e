import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { hasRole, type Role } from '../../core/api/roles';
import { Failure, UsageError } from '../../core/base/failure';
import type { Config } from '../config/schema';
import { readTokenFile } from '../config/secret';
import { CALLER_HEADER, replicaTokenOf } from '../replicas/protocol';

export interface Caller {
  /** As it goes into the record. */
  name: string;
  /** Any text: Grafana has roles that may do nothing here. */
  role: string;
}

interface Token {
  digest: Buffer;
  /** Absent for Grafana's token, whose caller is the user that Grafana names. */
  script?: { name: string; role: Role };
}

export interface Keys {
  tokens: Token[];
  /** What replicas call each other with. Null without any. */
  replicaToken: string | null;
}

const callerSchema = z.object({ name: z.string(), role: z.string() });
const MAX_NAME_LENGTH = 190;
const contextSchema = z.object({ Login: z.string().optional(), OrgRole: z.string() });

/** Digests are compared, so that the time taken tells nothing of a token, not even its length. */
const digestOf = (text: string) => createHash('sha256').update(text).digest();

type Holder = Pick<Config['api'], 'token' | 'tokenFile'> & Pick<Token, 'script'>;

/** Each holder's token, as `read` gives it. It throws if two have the same. */
export function distinctTokens({ api }: Pick<Config, 'api'>, read: (holder: Holder) => string | undefined) {
  const holders: Holder[] = [
    api,
    ...Object.entries(api.scripts).map(([name, { role, ...source }]) => ({ ...source, script: { name, role } })),
  ];
  const tokens = holders.flatMap((holder) => {
    const text = read(holder);
    return text === undefined ? [] : { text, script: holder.script };
  });
  const repeated = tokens.find(({ text }, at) => tokens.slice(0, at).some((other) => other.text === text));
  if (repeated) {
    throw new UsageError('bad-config', `api.scripts.${repeated.script?.name} needs a token that nothing else has.`);
  }
  return tokens;
}

function tokenOf({ token, tokenFile, script }: Holder): string | undefined {
  return tokenFile ? readTokenFile(tokenFile, `api${script ? `.scripts.${script.name}` : ''}.tokenFile`) : token;
}

export function readKeys(config: Pick<Config, 'api' | 'replicas'>): Keys {
  const texts = distinctTokens(config, tokenOf);
  const grafanas = texts.find(({ script }) => !script);
  return {
    tokens: texts.map(({ text, script }) => ({ digest: digestOf(text), script })),
    replicaToken: config.replicas && grafanas ? replicaTokenOf(grafanas.text) : null,
  };
}

const bearerDigestOf = ({ authorization = '' }: IncomingHttpHeaders) =>
  digestOf(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');

export function isFromReplica(headers: IncomingHttpHeaders, { replicaToken }: Keys): boolean {
  return replicaToken !== null && timingSafeEqual(digestOf(replicaToken), bearerDigestOf(headers));
}

/** Whoever the replica that passed the request on has found its caller to be. */
function callerBehindReplica(header: IncomingHttpHeaders[string]): Caller {
  try {
    return callerSchema.parse(JSON.parse(decodeURIComponent(String(header))));
  } catch {
    throw new Failure('no-user', 'A replica must name the caller of a request that it passes on.');
  }
}

function grafanaUser(header: IncomingHttpHeaders[string]): Caller {
  try {
    // Grafana sends UTF-8, and Node reads every header as Latin-1.
    const { Login, OrgRole } = contextSchema.parse(JSON.parse(Buffer.from(String(header), 'latin1').toString()));
    return { name: Login?.replace(/\p{C}/gu, '').slice(0, MAX_NAME_LENGTH) || 'anonymous', role: OrgRole };
  } catch {
    throw new Failure(
      'no-user',
      "X-Grafana-Context is missing or names no role. api.token is for Grafana's proxy alone: give a script a token of its own under api.scripts.",
    );
  }
}

/** A runner without tokens is on loopback, where anyone can claim any role. So a claim can only take rights away. */
export function identify(headers: IncomingHttpHeaders, keys: Keys): Caller {
  if (isFromReplica(headers, keys)) {
    return callerBehindReplica(headers[CALLER_HEADER]);
  }
  const { tokens } = keys;
  const context = headers['x-grafana-context'];
  if (tokens.length === 0) {
    const { name, role } = context === undefined ? { name: 'local', role: 'Viewer' } : grafanaUser(context);
    return { name, role: hasRole(role, 'Viewer') ? 'Viewer' : role };
  }
  const digest = bearerDigestOf(headers);
  const token = tokens.find((known) => timingSafeEqual(known.digest, digest));
  if (!token) {
    throw new Failure('bad-token', 'The token is missing or wrong.');
  }
  if (token.script && context !== undefined) {
    // Otherwise every Grafana user would act under the script's name and role.
    throw new Failure('bad-token', "This is a script's token. Grafana needs the one in api.token.");
  }
  return token.script ? { name: `${token.script.name} (token)`, role: token.script.role } : grafanaUser(context);
}
