import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { hasRole, READ_ONLY_REASON, type Role } from '../../core/api/roles';
import { Failure, UsageError } from '../../core/base/failure';
import { type ListenAddress, splitAddress } from '../config/listen-address';
import type { Config } from '../config/schema';
import { readCertificates } from '../config/secret';
import type { Credentials } from '../replicas/link';
import { type Caller, type Keys, readKeys } from './callers';
import { type Certificate, readCertificate } from './certificate';
import { BadRequest } from './errors';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host.toLowerCase() === 'localhost' : LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4');
}

export interface Access extends Keys {
  isLoopback: boolean;
  requestsPerSecond: number;
  /** Null without TLS. */
  certificate: Certificate | null;
  /** For calling the other replicas. Null without any. */
  credentials: Credentials | null;
}

/** It reads the tokens and the certificate. Only a runner that listens on loopback may go without tokens. */
export function accessFor(config: Pick<Config, 'api' | 'replicas' | 'unservable'>, { host }: ListenAddress): Access {
  if (config.unservable !== undefined) {
    throw new UsageError('bad-config', config.unservable);
  }
  const { tokens, replicaToken } = readKeys(config);
  if (tokens.length === 0 && !isLoopback(host)) {
    throw new UsageError(
      'token-required',
      `Listening on ${host} opens the API to other hosts, so it needs a token. Add "api: { token: '\${RUNNER_TOKEN}' }" to the config.`,
    );
  }
  const { requestsPerSecond, tls } = config.api;
  const { caFile, serverName } = config.replicas ?? {};
  return {
    tokens,
    replicaToken,
    isLoopback: isLoopback(host),
    requestsPerSecond,
    certificate: tls ? readCertificate(tls) : null,
    credentials: replicaToken ? { token: replicaToken, ca: caFile && readCertificates(caFile), serverName } : null,
  };
}

export function assertMay({ name, role }: Caller, least: Role, { tokens }: Access): void {
  if (hasRole(role, least)) {
    return;
  }
  if (tokens.length === 0 && least !== 'Viewer') {
    const others = 'A script needs a token of its own, under api.scripts. The command line needs none.';
    throw new Failure('read-only', `${READ_ONLY_REASON} ${others}`);
  }
  throw new Failure('forbidden', `This needs the role ${least}, and ${name} has ${role}.`);
}

/** A web page can reach loopback: directly, which shows in Origin, or by a name of its own, which shows in Host. */
export function assertNotForeign({ host = '', origin }: IncomingHttpHeaders, { certificate }: Access): void {
  const own = `${certificate ? 'https' : 'http'}://${host}`;
  if (!isLoopback(splitAddress(host)?.host ?? '') || (origin !== undefined && origin !== own)) {
    throw new Failure(
      'foreign-host',
      'On loopback, the runner answers only to localhost or a loopback address, and to no web page.',
    );
  }
}

/** Grafana's proxy passes `..` on, so a path that its route allowed must not become another one here. */
export function assertNoDotSegments(url: string): void {
  const [path = ''] = url.split('?');
  if (path.split(/[/\\]|%2f|%5c/i).some((segment) => /^(\.|%2e){1,2}$/i.test(segment))) {
    throw new BadRequest('A path may not have . or .. as a segment.');
  }
}
