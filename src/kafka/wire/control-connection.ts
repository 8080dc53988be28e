import type { Dialer } from './dialer';
import { type Address, type ControlApi, errorCodeOf, type Session } from './kafkajs-internals';

/** A connection for the rare requests that kafkajs encodes. It opens when needed, and again after a failure. */
export class ControlConnection {
  private session: Promise<Session> | null = null;

  constructor(
    private readonly dialer: Dialer,
    private readonly address?: Address,
  ) {}

  async call<T>(request: (api: ControlApi) => Promise<T>): Promise<T> {
    if (this.dialer.closed) {
      throw new Error('The connections were closed.');
    }
    const session = (this.session ??= this.dialer.open(this.address));
    let api: ControlApi | undefined;
    try {
      api = (await session).api;
      return await request(api);
    } catch (error) {
      // An error code leaves the connection usable, unless it was the login that got one.
      if ((!api || errorCodeOf(error) === null) && this.session === session) {
        this.close();
      }
      throw error;
    }
  }

  close(): void {
    this.session?.then((session) => this.dialer.drop(session)).catch(() => undefined);
    this.session = null;
  }
}
