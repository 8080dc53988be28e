import { checkServerIdentity } from 'node:tls';
import { Pool } from 'undici';
import { messageOf } from '../../core/base/failure';
import { CHECKS_CERTIFICATE, trusting, UNTRUSTED } from '../../system/tls-checks';
import { CALLER_HEADER } from './protocol';

/** A runner that takes longer to begin an answer about itself counts as gone. */
const SILENCE_MS = 5000;
const MOST_ANSWER_BYTES = 256e6;

export interface Credentials {
  token: string;
  ca?: string;
  serverName?: string;
}

export interface Order {
  method: 'GET' | 'POST';
  /** With its query. */
  path: string;
  body?: unknown;
  /** Who asked for it, where it is passed on. */
  caller?: object;
}

const NO_ANSWER = `it did not answer in ${SILENCE_MS / 1000} s`;
const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'there is no such host',
  UND_ERR_SOCKET: 'the connection broke off',
  ECONNRESET: 'the connection broke off',
  UND_ERR_CONNECT_TIMEOUT: NO_ANSWER,
  UND_ERR_HEADERS_TIMEOUT: NO_ANSWER,
  UND_ERR_BODY_TIMEOUT: NO_ANSWER,
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name. Give that name as replicas.serverName',
};

const codeOf = (error: unknown) => String((error as NodeJS.ErrnoException).code);

/** The end of a sentence. */
export function causeOf(error: unknown): string {
  return UNTRUSTED.test(codeOf(error))
    ? 'its certificate is not trusted. Give its authority as replicas.caFile'
    : (CAUSES[codeOf(error)] ?? messageOf(error).trim().replace(/\.$/, ''));
}

/** Whether it is certain that the request did not arrive. */
export const wasNeverSent = (error: unknown) =>
  ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'UND_ERR_CONNECT_TIMEOUT'].includes(codeOf(error));

/** The connections to another runner. No redirect or proxy is followed, so the token stays where it is meant to go. */
export class Link {
  private readonly pool: Pool;

  constructor(
    url: string,
    readonly credentials: Credentials,
  ) {
    const { ca, serverName } = credentials;
    this.pool = new Pool(url, {
      maxResponseSize: MOST_ANSWER_BYTES,
      connect: {
        ...CHECKS_CERTIFICATE,
        ...trusting(ca),
        timeout: SILENCE_MS,
        checkServerIdentity: (host, certificate) => checkServerIdentity(serverName ?? host, certificate),
      },
    });
  }

  /** With a signal, it waits for as long as the answer takes. */
  async send({ method, path, body, caller }: Order, signal?: AbortSignal): Promise<{ status: number; json: string }> {
    const response = await this.pool.request({
      method,
      path,
      headers: {
        authorization: `Bearer ${this.credentials.token}`,
        'content-type': body === undefined ? undefined : 'application/json',
        [CALLER_HEADER]: caller && encodeURIComponent(JSON.stringify(caller)),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      ...(signal ? { signal, headersTimeout: 0 } : { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS }),
    });
    return { status: response.statusCode, json: await response.body.text() };
  }

  async ask(path: string, body: object): Promise<unknown> {
    const { status, json } = await this.send({ method: 'POST', path, body });
    if (status !== 200) {
      throw new Error(
        status === 403
          ? 'it refused the call. Each runner needs replicas in its config, and the same api.token'
          : `it answered with status ${status}`,
      );
    }
    return JSON.parse(json);
  }

  /** Requests that are under way go on. */
  close(): void {
    this.pool.close().catch(() => undefined);
  }
}
