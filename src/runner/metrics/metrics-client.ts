import { STATUS_CODES } from 'node:http';
import { unescape } from 'node:querystring';
import { basicAuthorization, HttpClient } from '../../system/http-client';
import type { Access } from '../config/metrics-schema';
import { readCertificates, readSecretFile, readTokenFile } from '../config/secret';

/** The most that is read of one exporter page or one Prometheus answer, after unpacking. */
const MAX_RESPONSE_BYTES = 64_000_000;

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

/** For exporters or Prometheus, with the credentials that the config gives. */
export function metricsClient(access: Access = {}): HttpClient {
  const { caFile, clientCertificate: client } = access;
  return new HttpClient({
    maxBytes: MAX_RESPONSE_BYTES,
    tls: () => ({
      ca: caFile && readCertificates(caFile),
      cert: client && readCertificates(client.certFile),
      key: client && readSecretFile(client.keyFile),
    }),
    authorization: (url) => authorizationOf(access, url),
    untrustedAdvice: 'Give its CA as caFile',
  });
}
