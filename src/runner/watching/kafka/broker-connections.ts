import { formatAddress } from '../../../kafka/cluster';
import type { KafkaConnection } from '../../../kafka/client';
import { decode, NotOffered, type Request, send } from '../../../kafka/requests/request';
import { AccessFailure } from '../../../kafka/wire/access-failure';
import { ControlConnection } from '../../../kafka/wire/control-connection';
import { Dialer } from '../../../kafka/wire/dialer';
import type { Address } from '../../../kafka/wire/kafkajs-internals';
import { nowMs } from '../../../system/clock';
import { nextTurn } from '../../../system/slices';
import { waitAtMost } from '../../../system/waiting';

/** A broker that takes longer over a cheap request does not answer. */
export const ANSWER_MS = 3000;

/** A broker answers a connection's requests in order, so those that may take long have connections of their own. */
type Lane = 'brokers' | 'bootstrap' | 'topics' | 'quorum' | 'reassignments' | 'pasts';

export class NoAnswer extends Error {}

export interface Answer<T> {
  value: T;
  receivedAtMs: number;
}

/** Connections that last from poll to poll. Each carries one request at a time. */
export class BrokerConnections {
  private readonly dialer: Dialer;
  private readonly connections = new Map<string, ControlConnection>();
  private readonly used = new Set<string>();

  constructor(readonly kafka: KafkaConnection) {
    this.dialer = new Dialer(kafka);
  }

  /** So that a slow token endpoint is not taken for slow brokers. */
  prepareLogin(): Promise<void> {
    return this.dialer.prepareLogin();
  }

  async ask<T>(address: Address, lane: Lane, request: Request<T>, patienceMs = ANSWER_MS): Promise<Answer<T>> {
    // Encoding a request, or starting a TLS handshake, for a hundred brokers at once would hold up the process.
    await nextTurn();
    const key = `${formatAddress(address)} ${lane}`;
    const connection = this.connections.get(key) ?? new ControlConnection(this.dialer, address);
    this.connections.set(key, connection);
    this.used.add(key);
    const sending = connection.call((api) =>
      send(api, request).catch((error: unknown) => (error instanceof NotOffered ? error : Promise.reject(error))),
    );
    const tooSlow = async () => {
      // If it was this process that stood still, the answer is waiting to be read.
      await nextTurn();
      throw new NoAnswer(`No answer in ${patienceMs / 1000} s`);
    };
    const response = await waitAtMost(patienceMs, sending, tooSlow).catch((error: unknown) => {
      connection.close();
      throw error;
    });
    if (response instanceof NotOffered) {
      throw response;
    }
    const receivedAtMs = nowMs();
    return { value: await decode(request, response), receivedAtMs };
  }

  /** Closes those that have not been used since the last call. */
  closeUnused(): void {
    for (const [key, connection] of this.connections) {
      if (!this.used.has(key)) {
        connection.close();
        this.connections.delete(key);
      }
    }
    this.used.clear();
  }

  close(): void {
    this.dialer.close();
  }
}

/**
 * Asks as many candidates as answers are wanted, and one more whenever one fails or `spareAfterMs` pass. Resolves with
 * fewer answers if the candidates run out.
 */
export function firstAnswers<Candidate, T>(
  candidates: readonly Candidate[],
  ask: (candidate: Candidate) => Promise<T>,
  { wanted, spareAfterMs }: { wanted: number; spareAfterMs: number },
): Promise<{ answers: T[]; errors: unknown[] }> {
  return new Promise((resolve) => {
    const [answers, errors]: [T[], unknown[]] = [[], []];
    const waiting = [...candidates];
    let asking = 0;
    const settle = () => {
      // A password is wrong for all, and more tries could lock the account.
      const isRefused = errors.some((error) => error instanceof AccessFailure && error.code === 'wrong-credentials');
      if (answers.length >= wanted || asking + waiting.length === 0 || isRefused) {
        clearInterval(timer);
        waiting.length = 0;
        resolve({ answers: [...answers], errors: [...errors] });
      }
      while (waiting.length > 0 && answers.length + asking < wanted) {
        askNext();
      }
    };
    const askNext = () => {
      asking++;
      void ask(waiting.shift()!)
        .then(
          (answer) => answers.push(answer),
          (error: unknown) => errors.push(error),
        )
        .then(() => {
          asking--;
          settle();
        });
    };
    const timer = setInterval(() => waiting.length > 0 && askNext(), spareAfterMs);
    settle();
  });
}
