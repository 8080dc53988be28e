import { rootCertificates } from 'node:tls';
import { z } from 'zod';
import { Failure, messageOf } from '../../core/base/failure';
import { basicAuthorization, displayUrl, HttpClient } from '../../system/http-client';
import type { Expiring } from '../../system/renewed';
import type { OAuthSettings } from '../security';
import { AccessFailure } from './access-failure';

const MAX_ANSWER_BYTES = 1_000_000;
/** For a token that tells its life in neither way. */
const ASSUMED_LIFE_SECONDS = 60;
/** RFC 6749, 5.2. Nothing else of a refusal is shown, because a server may quote the request in it. */
const KNOWN_ERROR = /\b(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type)\b/;

const answerSchema = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});
const claimsSchema = z.object({ iat: z.number(), exp: z.number() });

function parseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function claimedLifeSeconds(token: string): number | undefined {
  const claims = parseJson(claimsSchema, Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  return claims && claims.exp - claims.iat;
}

async function post(url: URL, settings: OAuthSettings, ca?: string): Promise<{ status: number; text: string }> {
  const { clientId, clientSecret, scope, encodesHeader } = settings;
  const encode = encodesHeader ? encodeURIComponent : String;
  const client = new HttpClient({
    maxBytes: MAX_ANSWER_BYTES,
    tls: () => ({ ca: ca && [...rootCertificates, ca] }),
    credentials: () => ({ authorization: basicAuthorization(encode(clientId), encode(clientSecret)) }),
    untrustedAdvice: 'Add its CA to the trust store',
  });
  const form = new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) });
  let text = '';
  const { status } = await client
    .send(url, { form, headers: { accept: 'application/json' }, onText: (piece) => (text += piece) })
    .finally(() => client.close());
  return { status, text };
}

/**
 * OAuth's client credentials grant. `ca` is trusted beside Node's own authorities: the endpoint may be the company's or
 * a public one.
 */
export async function fetchOAuthToken(settings: OAuthSettings, ca?: string): Promise<Expiring<string>> {
  const url = new URL(settings.tokenUrl);
  const endpoint = `The token endpoint ${displayUrl(url)}`;
  const { status, text } = await post(url, settings, ca).catch((error: unknown) => {
    throw new Failure('token-unavailable', `${endpoint} cannot be reached (${messageOf(error)}).`);
  });
  if ([400, 401, 403].includes(status)) {
    const reason = KNOWN_ERROR.exec(text)?.[0] ?? `status ${status}`;
    throw new AccessFailure('wrong-credentials', `${endpoint} refused the client id, secret or scope (${reason}).`);
  }
  const answer = status === 200 ? parseJson(answerSchema, text) : undefined;
  if (!answer) {
    throw new Failure('token-unavailable', `${endpoint} answered with status ${status} and no access_token.`);
  }
  const lifeSeconds = claimedLifeSeconds(answer.access_token) ?? answer.expires_in ?? ASSUMED_LIFE_SECONDS;
  return { value: answer.access_token, lifeSeconds };
}
