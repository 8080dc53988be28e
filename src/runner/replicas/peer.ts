import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { Failure, messageOf } from '../../core/base/failure';
import { nowMs } from '../../system/clock';
import { rest } from '../../system/waiting';
import { DATABASE_VERSION } from '../store/migrations';
import { pastSchema } from '../store/replication/past';
import { changesSchema } from '../store/replication/records';
import type { Store } from '../store/store';
import { whenUnlocked } from '../store/transactions';
import { causeOf, type Credentials, Link, type Order } from './link';
import { changesAnswerSchema, REPLICA_PATHS, type Standing } from './protocol';

const ASK_EVERY_MS = 1000;
const RETRY_PAST_MS = 30_000;

interface Own {
  id: string;
  store(): Store;
  /** By cluster, where its history ended when this process started. */
  recordedUntilMs(): ReadonlyMap<string, number>;
  log: Logger;
}

/** One address of the config's `replicas`. It is asked every second how it stands, and for what has changed there. */
export class Peer {
  /** Null while it does not answer. */
  standing: Standing | null = null;
  /** Why it does not. Null before the first try too. */
  silence: string | null = null;
  /** Why its records are not being copied, though it answers. */
  copyFailure: string | null = null;
  /** How far its clock is from this one's, beyond what the time on the way explains. */
  clockOffsetMs = 0;
  /** The address has turned out to lead to this very process. */
  isSelf = false;
  /** Whether all its records have been copied at some time since this process started. */
  wasCopied = false;
  /** Settles when all that it had has been copied, or could not be. */
  readonly firstCopy: Promise<void>;
  private link: Link;
  private inTouch = new AbortController();
  private exchanging: Promise<void> = Promise.resolve();
  private queued: Promise<void> | null = null;
  private readonly pastsCopied = new Set<string>();
  private nextPastMs = -Infinity;
  private readonly closing = new AbortController();

  constructor(
    readonly url: string,
    credentials: Credentials,
    private readonly own: Own,
  ) {
    this.link = new Link(url, credentials);
    this.firstCopy = this.exchange().then(() => this.copyPasts());
    void this.keepExchanging();
  }

  useCredentials(credentials: Credentials): void {
    if (!isDeepStrictEqual(credentials, this.link.credentials)) {
      this.link.close();
      this.link = new Link(this.url, credentials);
    }
  }

  /** Settles after an exchange that began after the call. It never rejects. */
  exchange(): Promise<void> {
    this.queued ??= this.exchanging.then(async () => {
      this.queued = null;
      while (!this.isSelf && !this.closing.signal.aborted && (await this.exchangeOnce())) {
        // There is more.
      }
    });
    return (this.exchanging = this.queued);
  }

  /** Has it fetch what has changed here. */
  async notify(): Promise<void> {
    await this.link.ask(REPLICA_PATHS.notice, {}).catch(() => undefined);
  }

  /** It fails as soon as the peer counts as gone. */
  async passOn(order: Order): Promise<{ status: number; json: string }> {
    const { signal } = this.inTouch;
    setMaxListeners(0, signal);
    try {
      return await this.link.send(order, signal);
    } catch (error) {
      void this.exchange();
      throw error;
    }
  }

  close(): void {
    this.closing.abort();
    this.inTouch.abort();
    this.link.close();
  }

  private async keepExchanging(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted && !this.isSelf) {
      await rest(ASK_EVERY_MS, signal);
      await this.exchange();
      void this.copyPasts();
    }
  }

  /** Gives whether it has more. */
  private async exchangeOnce(): Promise<boolean> {
    const { id, store, log } = this.own;
    let outline: unknown;
    let copyFailure: string | null = null;
    try {
      outline = store().records.outline();
    } catch (error) {
      copyFailure = messageOf(error);
    }
    const answer = await this.ask({ id, databaseVersion: DATABASE_VERSION, outline });
    if (!answer || this.isSelf) {
      return false;
    }
    try {
      if (answer.changes === undefined) {
        const isAlike = answer.standing.databaseVersion === DATABASE_VERSION;
        throw new Error(copyFailure ?? (isAlike ? 'Its database fails.' : 'It runs another release. Upgrade both.'));
      }
      const changes = changesSchema.parse(answer.changes);
      if ((await whenUnlocked(() => store().records.take(changes), ASK_EVERY_MS)) > 0) {
        log.warn(`This runner and ${this.url} both stored limits while apart. Those stored here have new ids.`);
      }
      this.copyFailure = null;
      this.wasCopied ||= !changes.hasMore;
      return changes.hasMore;
    } catch (error) {
      this.copyFailure = messageOf(error);
      return false;
    }
  }

  private async ask(question: object) {
    const askedAtMs = Date.now();
    try {
      const answer = changesAnswerSchema.safeParse(await this.link.ask(REPLICA_PATHS.changes, question)).data;
      if (!answer) {
        throw new Failure('replica-unreachable', 'what answers there is no runner');
      }
      const { id, wallClockMs } = answer.standing;
      this.isSelf = id === this.own.id;
      this.clockOffsetMs = wallClockMs - Math.min(Math.max(wallClockMs, askedAtMs), Date.now());
      this.note(this.isSelf ? null : answer.standing, null);
      return answer;
    } catch (error) {
      this.note(null, causeOf(error));
      return null;
    }
  }

  private note(standing: Standing | null, silence: string | null): void {
    if (standing && !this.standing) {
      this.own.log.info(`The replica at ${this.url} answers.`);
    } else if (silence && silence !== this.silence && !this.closing.signal.aborted) {
      this.own.log.warn(`The replica at ${this.url} cannot be reached: ${silence}.`);
    }
    if (silence) {
      this.inTouch.abort(new Error(silence));
      this.inTouch = new AbortController();
    }
    [this.standing, this.silence] = [standing, silence];
  }

  /** Once for each cluster: what happens after that, this runner sees for itself. */
  private async copyPasts(): Promise<void> {
    if (!this.standing || this.copyFailure || nowMs() < this.nextPastMs) {
      return;
    }
    this.nextPastMs = Infinity;
    try {
      for (const [cluster, historyFromMs] of this.own.recordedUntilMs()) {
        if (!this.pastsCopied.has(cluster)) {
          const startMs = nowMs();
          const past = pastSchema.parse(await this.link.ask(REPLICA_PATHS.past, { cluster, historyFromMs }));
          await whenUnlocked(() => this.own.store().past.take(cluster, past));
          this.pastsCopied.add(cluster);
          // Watching keeps half of the time on both.
          await rest(nowMs() - startMs, this.closing.signal);
        }
      }
    } catch (error) {
      this.nextPastMs = nowMs() + RETRY_PAST_MS;
      if (!this.closing.signal.aborted) {
        this.own.log.warn(`The history cannot be copied from ${this.url} now: ${causeOf(error)}.`);
      }
    }
  }
}
