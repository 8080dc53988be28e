/** Checks Signature Version 4 from AWS's description of it, with none of AWS's code. */
import { createHash, createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export interface Key {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  /** Whom AWS takes its holder for. */
  principal: string;
  expiresAtMs: number;
}

export interface Signed {
  key: Key;
  region: string;
  service: string;
  /** When the key or the signature ends. */
  expiresAtMs: number;
}

interface Parts {
  method: string;
  path: string;
  query: Array<[string, string]>;
  header(name: string): string;
  body: string;
  field(name: 'Credential' | 'SignedHeaders' | 'Signature' | 'Date' | 'Security-Token'): string | undefined;
  lifeSeconds: number;
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const hmac = (key: string | Buffer, text: string) => createHmac('sha256', key).update(text).digest();
const escape = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

function verify(keys: Key[], { method, path, query, header, body, field, lifeSeconds }: Parts): Signed | null {
  const [id, ...scope] = (field('Credential') ?? '').split('/');
  const [date = '', names] = [field('Date'), (field('SignedHeaders') ?? '').split(';')];
  const key = keys.find(({ accessKeyId }) => accessKeyId === id);
  if (!key || !names.includes('host') || key.sessionToken !== field('Security-Token')) {
    return null;
  }
  const pairs = query.map((pair) => pair.map(escape)).sort((a, b) => (a.join('\0') < b.join('\0') ? -1 : 1));
  const canonical = [
    method,
    path.split('/').map(escape).join('/'),
    pairs.map((pair) => pair.join('=')).join('&'),
    names.map((name) => `${name}:${header(name).trim().replace(/ +/g, ' ')}\n`).join(''),
    names.join(';'),
    sha256(body),
  ].join('\n');
  const signingKey = scope.reduce<string | Buffer>(hmac, `AWS4${key.secretAccessKey}`);
  const signature = hmac(signingKey, ['AWS4-HMAC-SHA256', date, scope.join('/'), sha256(canonical)].join('\n'));
  const signedAtMs = Date.parse(date.replace(/(....)(..)(..T..)(..)/, '$1-$2-$3:$4:'));
  const expiresAtMs = Math.min(key.expiresAtMs, signedAtMs + lifeSeconds * 1000);
  const fits = signature.toString('hex') === field('Signature') && date.startsWith(scope[0]!);
  return fits ? { key, region: scope[1]!, service: scope[2]!, expiresAtMs } : null;
}

export function verifyRequest(keys: Key[], request: Pick<IncomingMessage, 'method' | 'url' | 'headers'>, body: string) {
  const { pathname, searchParams } = new URL(request.url!, 'http://any');
  const header = (name: string) => request.headers[name] as string;
  return verify(keys, {
    ...{ method: request.method!, path: pathname, query: [...searchParams], header, body, lifeSeconds: 300 },
    field: (name) =>
      new RegExp(`${name}=([^, ]+)`).exec(header('authorization') ?? '')?.[1] ?? header(`x-amz-${name.toLowerCase()}`),
  });
}

/** A presigned address in Base64. Its User-Agent is added after signing. */
export function verifyMskToken(keys: Key[], token: string): Signed | null {
  const { host, pathname, searchParams } = new URL(Buffer.from(token, 'base64url').toString());
  const expires = searchParams.get('X-Amz-Expires') ?? '';
  const signed = verify(keys, {
    ...{ method: 'GET', path: pathname, header: () => host, body: '', lifeSeconds: Number(expires) },
    query: [...searchParams].filter(([name]) => !['X-Amz-Signature', 'User-Agent'].includes(name)),
    field: (name) => searchParams.get(`X-Amz-${name}`) ?? undefined,
  });
  const isToConnect = searchParams.get('Action') === 'kafka-cluster:Connect' && /^\d+$/.test(expires);
  const isForMsk = signed?.service === 'kafka-cluster' && host === `kafka.${signed.region}.amazonaws.com`;
  return isToConnect && isForMsk ? signed : null;
}
