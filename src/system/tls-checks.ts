/** For every client. Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot hand its credentials to a stranger. */
export const CHECKS_CERTIFICATE = { rejectUnauthorized: true } as const;

/**
 * Trusts whatever the file holds, as Java and Go do, be it an intermediate CA or the server's own certificate. Left
 * alone, Node asks for a root, which the ca.crt that cert-manager writes often is not.
 */
export const trusting = <Ca>(ca: Ca | undefined) => ({ ca, allowPartialTrustChain: ca !== undefined });

/** For a library that takes no such option. Node reads the variable at each connection. */
export function ignoreTlsOverride(): void {
  delete process.env.NODE_TLS_REJECT_UNAUTHORIZED;
}

/** Matches the codes of Node's errors about a certificate whose authority is not trusted. */
export const UNTRUSTED =
  /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE_FAILURE)|INVALID_(CA|PURPOSE)/;
