import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import { UsageError } from '../../core/failure';
import type { Config } from '../config/schema';
import { readTokenFile } from '../config/secret';

export interface ListenAddress {
  host: string;
  port: number;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** "127.0.0.1:9464", "[::1]:9464", or ":9464" for every interface. */
export function parseListenAddress(text: string): ListenAddress {
  const [, bracketed, plain, port] = /^(?:\[([^\]]+)\]|([\w.-]*)):(\d{1,5})$/.exec(text.trim()) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new UsageError('bad-listen-address', `"${text}" is not an address to listen on, such as 127.0.0.1:9464.`);
  }
  return { host: bracketed ?? (plain || '0.0.0.0'), port: Number(port) };
}

function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host.toLowerCase() === 'localhost' : LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4');
}

/** The token that requests must bear, if any. Only a runner that listens on loopback may go without. */
export function tokenFor({ api }: Pick<Config, 'api'>, { host }: ListenAddress): string | undefined {
  const token = api.tokenFile ? readTokenFile(api.tokenFile) : api.token;
  if (token === undefined && !isLoopback(host)) {
    throw new UsageError(
      'token-required',
      `Listening on ${host} opens the API to other hosts, so it needs a token. Add "api: { token: '\${RUNNER_TOKEN}' }" to the config.`,
    );
  }
  return token;
}

/** Digests are compared, so that the time taken tells nothing of the token, not even its length. */
export function bearsToken(authorization: string | undefined, token: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(/^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? ''), digest(token));
}
