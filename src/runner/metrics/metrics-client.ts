import { STATUS_CODES } from 'node:http';
import { unescape } from 'node:querystring';
import { type AwsIdentity, regionOfHost } from '../../system/aws/identity';
import { signRequest } from '../../system/aws/signing';
import { basicAuthorization, HttpClient, type OutgoingRequest } from '../../system/http-client';
import type { Access, PrometheusServer } from '../config/metrics-schema';
import { readCertificates, readSecretFile, readTokenFile } from '../config/secret';

/** The most that is read of one exporter page or one Prometheus answer, after unpacking. */
const MAX_RESPONSE_BYTES = 64_000_000;
/** What a signature calls Amazon Managed Service for Prometheus. */
const MANAGED_PROMETHEUS = 'aps';

export function describeStatus(status: number): string {
  const advice = status === 401 || status === 403 ? '. Check the credentials' : '';
  const redirect = status >= 300 && status < 400 ? '. Redirects are not followed, so give the final address' : '';
  return `it answered ${status} ${STATUS_CODES[status] ?? ''}`.trim() + advice + redirect;
}

function authorizationOf({ bearerToken, bearerTokenFile, basicAuth }: Access, url: URL): string | undefined {
  const token = bearerTokenFile ? readTokenFile(bearerTokenFile, 'bearerTokenFile') : bearerToken;
  if (token) {
    return `Bearer ${token}`;
  }
  if (basicAuth) {
    const { username, password, passwordFile } = basicAuth;
    return basicAuthorization(username, passwordFile ? readSecretFile(passwordFile, 'passwordFile') : password);
  }
  return url.username ? basicAuthorization(unescape(url.username), unescape(url.password)) : undefined;
}

type ServerAccess = Access & Pick<PrometheusServer, 'sigv4'>;

/** Who signs the requests to this host, if anyone. Amazon's own hosts take nothing else, so they need no setting. */
export function signerFor(host: string, sigv4: ServerAccess['sigv4']): AwsIdentity | undefined {
  const region = regionOfHost(host);
  const isManaged = region !== undefined && /(^|\.)aps-workspaces(-fips)?\./.test(host);
  return sigv4 || isManaged ? { ...sigv4, region: sigv4?.region ?? region } : undefined;
}

function credentialsOf(access: ServerAccess, request: OutgoingRequest) {
  const authorization = authorizationOf(access, request.url);
  const signer = signerFor(request.url.hostname, access.sigv4);
  return signer && (access.sigv4 || !authorization)
    ? signRequest(signer, MANAGED_PROMETHEUS, request)
    : { authorization };
}

/** For exporters or Prometheus, with the credentials that the config gives. */
export function metricsClient(access: ServerAccess = {}): HttpClient {
  const { caFile, clientCertificate: client } = access;
  return new HttpClient({
    maxBytes: MAX_RESPONSE_BYTES,
    tls: () => ({
      ca: caFile && readCertificates(caFile),
      cert: client && readCertificates(client.certFile),
      key: client && readSecretFile(client.keyFile),
    }),
    credentials: (request) => credentialsOf(access, request),
    untrustedAdvice: 'Give its CA as caFile',
  });
}
