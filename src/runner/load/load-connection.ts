import type { Socket } from 'node:net';
import type { BrokerLayout } from './layout';
import type { Tally } from './tally';
import type { Dialer, Receiver } from '../kafka/wire/dialer';
import type { ControlApi, Session } from '../kafka/wire/kafkajs-internals';
import { patiently } from '../kafka/wire/retry';

const RECONNECT_MS = 500;
/** Under a broker's listen backlog of 50. Past that the kernel drops attempts, and each is repeated a second later. */
const CONCURRENT_OPENS = 32;

/** A socket that carries load. If it is lost, that is counted and another is opened. */
export abstract class LoadConnection {
  protected socket: Socket | null = null;
  private closed = false;

  constructor(
    protected readonly dialer: Dialer,
    protected readonly broker: BrokerLayout,
    protected readonly tally: Tally,
  ) {}

  /** Starts afresh for a new socket, while kafkajs still has it, and returns what reads from it. */
  protected abstract greet(api: ControlApi): Promise<Receiver>;

  /** Sends whatever can be sent now. */
  abstract pump(): void;

  async open(): Promise<void> {
    const session = await this.dialer.open({ host: this.broker.host, port: this.broker.port });
    const receiver = await this.greet(session.api).catch((error: unknown) => {
      this.dialer.drop(session);
      throw error;
    });
    this.attach(session, receiver);
  }

  /** Apart from `open`, so that the closures that last do not keep kafkajs's objects alive. */
  private attach(session: Session, receiver: Receiver): void {
    const socket = this.dialer.takeOver(session, (buffer, length) => {
      try {
        receiver(buffer, length);
      } catch {
        // Nothing that follows a malformed response can be trusted.
        socket.destroy();
      }
    });
    this.socket = socket.once('close', () => {
      this.socket = null;
      if (!this.closed) {
        this.tally.countLostConnection();
        this.reopen();
      }
    });
  }

  get connected(): boolean {
    return this.socket !== null;
  }

  close(): void {
    this.closed = true;
    this.socket?.destroy();
  }

  private reopen(): void {
    const attempt = () =>
      this.open().then(
        () => (this.closed ? this.close() : this.pump()),
        () => this.closed || this.reopen(),
      );
    // At random times, so that a broker that comes back is not met by every connection at once.
    setTimeout(attempt, RECONNECT_MS * (0.5 + Math.random())).unref();
  }
}

export async function openAll(
  dialer: Dialer,
  { brokerId, host, port }: BrokerLayout,
  connections: LoadConnection[],
  workers: number,
): Promise<void> {
  const queue = connections.values();
  const openInTurn = async () => {
    for (const connection of queue) {
      await patiently(dialer, `connect to broker ${brokerId} at ${host}:${port}`, () => connection.open());
    }
  };
  await Promise.all(Array.from({ length: Math.ceil(CONCURRENT_OPENS / workers) }, openInTurn));
}
