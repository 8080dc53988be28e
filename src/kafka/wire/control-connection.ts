import type { Dialer } from './dialer';
import { SASL_AUTHENTICATION_FAILED } from './error-codes';
import { type Address, type ControlApi, errorCodeOf, type Session } from './kafkajs-internals';

/** A connection for the rare requests that kafkajs encodes. It opens when needed, and again after a failure. */
export class ControlConnection {
  private session: Promise<Session> | null = null;

  constructor(
    private readonly dialer: Dialer,
    private readonly address?: Address,
  ) {}

  async call<T>(request: (api: ControlApi) => Promise<T>, mayReconnect = true): Promise<T> {
    if (this.dialer.closed) {
      throw new Error('The connections were closed.');
    }
    const session = (this.session ??= this.dialer.open(this.address));
    let api: ControlApi | undefined;
    try {
      api = (await session).api;
      return await request(api);
    } catch (error) {
      const code = errorCodeOf(error);
      // An error code leaves the connection usable, unless it was a login that got one.
      if ((!api || code === null || code === SASL_AUTHENTICATION_FAILED) && this.session === session) {
        this.close();
      }
      // A broker renews a login only for the same principal, and EKS Pod Identity names a new one with each key. The
      // request was not sent, and a new connection may be anyone's.
      if (api && code === SASL_AUTHENTICATION_FAILED && mayReconnect) {
        return this.call(request, false);
      }
      throw error;
    }
  }

  close(): void {
    this.session?.then((session) => this.dialer.drop(session)).catch(() => undefined);
    this.session = null;
  }
}
