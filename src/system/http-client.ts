import { setMaxListeners } from 'node:events';
import { pipeline, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { SecureContextOptions } from 'node:tls';
import { createGunzip } from 'node:zlib';
import { buildConnector, type Dispatcher, Pool } from 'undici';
import { Failure, messageOf } from '../core/base/failure';
import { assertSize } from '../core/base/size-limit';
import { nowMs } from './clock';
import { heedRetryAfter, waitLeftMs } from './retry-after';
import { CHECKS_CERTIFICATE, trusting, UNTRUSTED } from './tls-checks';
import { pause } from './waiting';

export const REQUEST_TIMEOUT_MS = 10_000;
/** Longer than the time between scrapes, so that each does not pay for a handshake. */
const KEEP_ALIVE_MS = 600_000;

/** A request sits out a wait of up to this, and fails during a longer one. */
const PATIENCE_MS = 3000;

const BROKEN_CONNECTION_CODES = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'];
export const NO_ANSWER = `it did not answer in ${REQUEST_TIMEOUT_MS / 1000} s`;
const NO_TLS = 'it does not speak TLS. Try http://';
const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ...Object.fromEntries(BROKEN_CONNECTION_CODES.map((code) => [code, 'the connection broke off'])),
  HTTPParserError: 'the connection broke off, or the answer is not HTTP',
  UND_ERR_CONNECT_TIMEOUT: NO_ANSWER,
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'the host name could not be looked up',
  ERR_SSL_WRONG_VERSION_NUMBER: NO_TLS,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: NO_TLS,
};

export interface OutgoingRequest {
  url: URL;
  method: 'GET' | 'POST';
  body?: string;
}

type Headers = Record<string, string | undefined>;

interface Options {
  /** The most that is read of an answer, after unpacking. */
  maxBytes: number;
  /** Is asked only for an https address. */
  tls(): SecureContextOptions;
  /** The headers that say who asks. Is asked for each request, because tokens are rotated and a signature fits only one. */
  credentials(request: OutgoingRequest): Headers | Promise<Headers>;
  /** What to do about a certificate whose authority is not trusted. */
  untrustedAdvice: string;
}

interface Request {
  headers?: Record<string, string>;
  /** Makes it a POST. */
  form?: URLSearchParams;
  /** The requests of this process that have the same scope share a wait that the server asks for. By default, the URL. */
  scope?: string;
  /** Gets the body piece by piece. */
  onText(text: string): void;
}

interface Outcome {
  status: number;
  peer: string;
}

/** An address for messages: without the credentials and the query, either of which can hold a secret. */
export const displayUrl = (url: URL) => url.origin + url.pathname;

export const basicAuthorization = (user: string, password = '') =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

let generation = 0;

/** Each client connects anew for its next request, and so reads its certificates again. */
export function retireConnections(): void {
  generation++;
}

/** Requests with a deadline and a size limit. No redirect or proxy is followed, so credentials stay where meant. */
export class HttpClient {
  /** By URL. `peer` is the socket address of its latest connection. */
  private readonly servers = new Map<string, { pool: Pool; peer: string; generation: number }>();
  private readonly closing = new AbortController();

  constructor(private readonly options: Options) {
    // Every socket listens to it.
    setMaxListeners(0, this.closing.signal);
  }

  /** Fails with a Failure whose message is the end of a sentence, such as "the connection was refused". */
  async send(url: URL, request: Request): Promise<Outcome> {
    const { scope = url.href } = request;
    const patientUntilMs = nowMs() + PATIENCE_MS;
    for (let tries = 0; ;) {
      const leftMs = waitLeftMs(scope);
      if (tries === 2 || (leftMs > 0 && nowMs() + leftMs > patientUntilMs)) {
        const seconds = Math.ceil(leftMs / 1000);
        throw new Failure(
          'unreachable',
          `it is busy, and has asked not to be called for another ${seconds} s (Retry-After)`,
        );
      }
      if (leftMs > 0) {
        await pause(leftMs, this.closing.signal).catch((error) => {
          throw new Failure('unreachable', this.causeOf(error));
        });
      } else {
        tries++;
        const outcome = await this.sendOnce(url, scope, request);
        if (outcome) {
          return outcome;
        }
      }
    }
  }

  /** Also ends the requests that are under way. */
  close(): void {
    this.closing.abort();
    this.servers.forEach(({ pool }) => void pool.destroy());
  }

  /** Null if the server asks for a wait. */
  private async sendOnce(url: URL, scope: string, { headers, form, onText }: Request): Promise<Outcome | null> {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    try {
      const [method, body] = [form ? 'POST' : 'GET', form?.toString()] as const;
      const credentials = await this.options.credentials({ url, method, body });
      const server = this.serverAt(url);
      const response = await this.request(server.pool, {
        path: url.pathname + url.search,
        method,
        headers: {
          'user-agent': 'kafka-headroom',
          'content-type': form && 'application/x-www-form-urlencoded',
          ...credentials,
          ...headers,
        },
        body,
        signal,
      });
      if (heedRetryAfter(scope, response.statusCode, response.headers)) {
        response.body.on('error', () => {}).destroy();
        return null;
      }
      await this.readBody(response, onText);
      return { status: response.statusCode, peer: server.peer };
    } catch (error) {
      throw error instanceof Failure
        ? error
        : new Failure('unreachable', signal.aborted ? NO_ANSWER : this.causeOf(error));
    }
  }

  /** Asks again if the server closed an idle connection just as it was used. */
  private request(pool: Pool, options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData> {
    const wasIdle = pool.stats.free > 0;
    return pool
      .request(options)
      .catch((error) =>
        wasIdle && BROKEN_CONNECTION_CODES.includes(error.code) ? this.request(pool, options) : Promise.reject(error),
      );
  }

  private serverAt(url: URL) {
    this.closing.signal.throwIfAborted();
    const known = this.servers.get(url.href);
    if (known?.generation === generation) {
      return known;
    }
    const tls = url.protocol === 'https:' ? this.options.tls() : {};
    const connect = buildConnector({
      ...tls,
      ...trusting(tls.ca),
      ...CHECKS_CERTIFICATE,
      timeout: REQUEST_TIMEOUT_MS,
      signal: this.closing.signal,
    });
    const pool = new Pool(url.origin, {
      keepAliveTimeout: KEEP_ALIVE_MS,
      connect: (address, done) =>
        connect(address, (...outcome) => {
          const [, socket] = outcome;
          server.peer = socket ? `${socket.remoteAddress}:${socket.remotePort}` : server.peer;
          done(...outcome);
        }),
    });
    // Its requests that are under way go on.
    known?.pool.close().catch(() => undefined);
    const server = { pool, peer: '', generation };
    this.servers.set(url.href, server);
    return server;
  }

  private async readBody({ headers, body }: Dispatcher.ResponseData, onText: Request['onText']): Promise<void> {
    const assertFits = (bytes: number) =>
      assertSize('its answer', bytes, this.options.maxBytes, (cause) => new Failure('response-too-large', cause));
    // undici's own unpacking is experimental, and says so on standard error. Errors reach the loop through the last stream.
    const isPacked = headers['content-encoding'] === 'gzip';
    const unpacked: Readable = isPacked ? pipeline(body, createGunzip({ chunkSize: 128 * 1024 }), () => {}) : body;
    const decoder = new StringDecoder();
    let bytes = 0;
    try {
      assertFits(Number(headers['content-length']));
      for await (const chunk of unpacked as AsyncIterable<Buffer>) {
        assertFits((bytes += chunk.length));
        onText(decoder.write(chunk));
      }
    } finally {
      body.on('error', () => {}).destroy();
    }
  }

  private causeOf(error: unknown): string {
    const { code = '', name } = error as NodeJS.ErrnoException;
    const advice = UNTRUSTED.test(code) ? `. ${this.options.untrustedAdvice}` : '';
    return this.closing.signal.aborted
      ? 'the runner is stopping'
      : (CAUSES[code] ?? CAUSES[name] ?? (messageOf(error).trim() || code) + advice);
  }
}
