import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import { checkServerIdentity, connect as connectTls, createSecureContext } from 'node:tls';
import type { ISocketFactory } from 'kafkajs';
import { CHECKS_CERTIFICATE, trusting } from '../../system/tls-checks';
import type { KafkaConnection } from '../client';
import type { TlsSettings } from '../security';
import { type Address, logIn, type OpenSession, type Session, sessionOpener } from './kafkajs-internals';
import { createLogin, type FetchToken, type Login } from './login';

/** Is given the first `length` bytes of a buffer that is overwritten as soon as it returns. */
export type Receiver = (buffer: Buffer, length: number) => void;

/** Every socket of the process reads into this, so reading allocates nothing and memory does not grow with sockets. */
const readBuffer = Buffer.allocUnsafeSlow(256 * 1024);

/** A response's size and correlation id. */
const RESPONSE_HEADER_BYTES = 8;
const LOGIN_ANSWER_MS = 30_000;

type OpenSocket = (address: Address, onread: OnReadOpts, onConnect: () => void) => Socket;

function socketOpener(tls: TlsSettings | undefined): OpenSocket {
  if (!tls) {
    return (address, onread, onConnect) => connect({ ...address, noDelay: true, onread }, onConnect);
  }
  const shared = {
    // Once, because parsing the certificates costs more than a handshake.
    secureContext: createSecureContext({ ...trusting(tls.ca), cert: tls.cert, key: tls.key }),
    checkServerIdentity: tls.checksHostName ? checkServerIdentity : () => undefined,
    ...CHECKS_CERTIFICATE,
  };
  return (address, onread, onConnect) => {
    // Ingresses route by the server name, which may not be an IP address.
    const options = { ...shared, ...address, onread, servername: isIP(address.host) ? undefined : address.host };
    return connectTls(options, onConnect).setNoDelay(true);
  };
}

/** Opens connections to one cluster through kafkajs, and closes them all together. */
export class Dialer {
  private readonly receivers = new Map<Socket, Receiver>();
  private readonly sessions = new Set<Session>();
  private readonly openSession: OpenSession;
  private readonly openSocket: OpenSocket;
  private readonly login?: Login;
  closed = false;

  constructor(kafka: KafkaConnection, fetchIamToken?: FetchToken) {
    this.openSocket = socketOpener(kafka.tls);
    this.login = kafka.sasl && createLogin(kafka.sasl, kafka.tls?.ca, fetchIamToken);
    this.openSession = sessionOpener(kafka, { socketFactory: this.createSocket, sasl: this.login?.options });
  }

  async open(address?: Address): Promise<Session> {
    const session = this.closed ? null : await this.openSession(address);
    if (!session || this.closed) {
      session?.close();
      throw new Error('The connections were closed.');
    }
    this.sessions.add(session);
    return session;
  }

  drop(session: Session): void {
    this.sessions.delete(session);
    session.close();
  }

  /** From here on, the caller speaks the protocol itself. */
  takeOver(session: Session, receiver: Receiver): Socket {
    this.sessions.delete(session);
    const socket = session.takeSocket();
    if (socket.destroyed) {
      throw new Error('The broker closed the connection.');
    }
    this.receivers.set(socket, receiver);
    // 'close' follows every error, and is what the caller handles.
    return socket.on('error', () => undefined);
  }

  async prepareLogin(): Promise<void> {
    await this.login?.prepare();
  }

  /** On a socket that was taken over and awaits no answer. Resolves with the new login's life in milliseconds. */
  logInAgain(socket: Socket, address: Address): Promise<number> {
    return logIn(this.login?.options, address, (frame) => this.ask(socket, frame));
  }

  localAddresses(): string[] {
    return [...new Set([...this.receivers.keys()].flatMap((socket) => socket.localAddress ?? []))];
  }

  close(): void {
    this.closed = true;
    this.sessions.forEach((session) => this.drop(session));
    // An error makes kafkajs give up a connection that is still opening, whose timers would keep the process alive.
    this.receivers.forEach((_, socket) => socket.destroy(new Error('The connections were closed.')));
  }

  /** Borrows the socket from its receiver for one answer. After a failure, the socket is of no more use. */
  private ask(socket: Socket, frame: Buffer): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error('The broker closed the connection.'));
      const owner = this.receivers.get(socket);
      if (!owner) {
        return fail();
      }
      const timer = setTimeout(() => socket.destroy(), LOGIN_ANSWER_MS).unref();
      let answer = Buffer.alloc(0);
      this.receivers.set(socket, (buffer, length) => {
        answer = Buffer.concat([answer, buffer.subarray(0, length)]);
        if (answer.length >= RESPONSE_HEADER_BYTES && answer.length >= 4 + answer.readInt32BE()) {
          clearTimeout(timer);
          this.receivers.set(socket.off('close', fail), owner);
          resolve(answer.subarray(RESPONSE_HEADER_BYTES));
        }
      });
      socket.once('close', fail).write(frame);
    });
  }

  private readonly createSocket: ISocketFactory = ({ host, port, onConnect }) => {
    const callback = (length: number) => {
      this.receivers.get(socket)?.(readBuffer, length);
      return true;
    };
    const socket: Socket = this.openSocket({ host, port }, { buffer: readBuffer, callback }, onConnect);
    this.receivers.set(socket, (buffer, length) => {
      try {
        socket.emit('data', Buffer.from(buffer.subarray(0, length)));
      } catch {
        // kafkajs throws at a frame of an impossible size, and here that would end the process.
        socket.destroy(new Error('The answer is not in the Kafka protocol.'));
      }
    });
    return socket.once('close', () => this.receivers.delete(socket));
  };
}
