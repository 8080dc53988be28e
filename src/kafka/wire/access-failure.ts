import { Failure, messageOf } from '../../core/base/failure';
import type { SaslSettings, Security } from '../security';
import { UNTRUSTED } from '../../system/tls-checks';
import { ILLEGAL_SASL_STATE, SASL_AUTHENTICATION_FAILED, UNSUPPORTED_SASL_MECHANISM } from './error-codes';

/** The broker or the token endpoint was reached, and one side would not have the other. Trying again cannot help. */
export class AccessFailure extends Failure {}

const OUT_OF_DATE = /CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/;
const OURS_REFUSED = /alert (bad certificate|certificate (required|unknown|expired|revoked)|unknown ca)/;
const HUNG_UP = /Closed connection|ECONNRESET|EPIPE|disconnected before secure/;
/** kafkajs reports whatever goes wrong during a login as a failed login. */
const NO_ANSWER = /Closed connection|Connection (error|timeout)|Not connected|timed out|connection was closed/;

/** MSK takes 100 IAM logins a second, and 4 on its smallest brokers. It turns the rest away as if they were wrong. */
export const isThrottledLogin = (error: unknown) => /Too many connects/.test(messageOf(error));

function explainTls({ tls }: Security, broker: string, code: string, reason: string): AccessFailure | null {
  if (UNTRUSTED.test(code)) {
    const advice = tls?.ca ? 'The truststore lacks its CA.' : 'Give its CA as ssl.truststore.location.';
    return new AccessFailure('untrusted-certificate', `The certificate of ${broker} is not trusted. ${advice}`);
  }
  if (OUT_OF_DATE.test(code)) {
    const message = `The certificate of ${broker} has expired or is not yet valid, by this host's clock.`;
    return new AccessFailure('untrusted-certificate', message);
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    const message = `The certificate of ${broker} is for another host. Use a name that it lists, in bootstrap and in advertised.listeners.`;
    return new AccessFailure('wrong-host-name', message);
  }
  if (OURS_REFUSED.test(reason)) {
    const message = tls?.cert
      ? `The broker at ${broker} refused the client certificate. It must be valid, and signed by a CA that the broker trusts.`
      : `The broker at ${broker} asks for a client certificate. Give one as ssl.keystore.location.`;
    return new AccessFailure('client-certificate-refused', message);
  }
  return null;
}

export function refusedLogin({ mechanism }: SaslSettings, broker: string): AccessFailure {
  const refused = `The broker at ${broker} refused the`;
  switch (mechanism) {
    case 'AWS_MSK_IAM':
      return new AccessFailure(
        'token-refused',
        `${refused} IAM login. The runner's AWS identity needs kafka-cluster:Connect on this cluster. Check that, the region, and this host's clock.`,
      );
    case 'OAUTHBEARER':
      return new AccessFailure(
        'token-refused',
        `${refused} OAuth token. Check the scope, and the issuer and audience that it expects.`,
      );
    default:
      return new AccessFailure('wrong-credentials', `${refused} user name or the password (${mechanism}).`);
  }
}

/** Why a connection could not be opened, if its security is why. The broker's own words are left out. */
export function explainRefusal(security: Security, broker: string, error: unknown): AccessFailure | null {
  const { sasl } = security;
  const { code, name } = error as { code?: unknown; name?: string };
  const reason = messageOf(error);
  if (sasl && code === UNSUPPORTED_SASL_MECHANISM) {
    const message =
      sasl.mechanism === 'AWS_MSK_IAM'
        ? `The broker at ${broker} does not offer IAM logins over OAUTHBEARER. MSK has them on port 9098, or 9198 for public access.`
        : `The broker at ${broker} does not offer ${sasl.mechanism}. Check sasl.mechanism.`;
    return new AccessFailure('wrong-mechanism', message);
  }
  if (sasl && code === ILLEGAL_SASL_STATE) {
    const message = `The listener at ${broker} does not use SASL. Check the port and security.protocol.`;
    return new AccessFailure('wrong-protocol', message);
  }
  const isRefused = code === SASL_AUTHENTICATION_FAILED || name === 'KafkaJSSASLAuthenticationError';
  if (sasl && isRefused && !NO_ANSWER.test(reason) && !isThrottledLogin(error)) {
    return refusedLogin(sasl, broker);
  }
  return security.tls ? explainTls(security, broker, String(code), reason) : null;
}

/** A listener that expects another protocol just hangs up, so this can only be a hint. */
export function hintAtProtocol({ tls, sasl }: Security, reasons: string): string {
  if (!HUNG_UP.test(reasons)) {
    return '';
  }
  const protocol = `${sasl ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`;
  const certificate = tls ? ', or refuses or misses the client certificate' : '';
  return ` A broker hangs up like this if its listener is not ${protocol}${certificate}. Check the cluster's clientProperties.`;
}
