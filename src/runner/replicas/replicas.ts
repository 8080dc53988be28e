import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { z } from 'zod';
import { isCode } from '../../core/base/codes/catalog';
import { messageOf, type Problem } from '../../core/base/failure';
import { formatSeconds } from '../../core/base/units';
import { waitAtMost } from '../../system/waiting';
import type { Offer } from '../config/offers';
import type { Config } from '../config/schema';
import { UNAVAILABLE } from '../store/failures';
import { DATABASE_VERSION } from '../store/migrations';
import { outlineSchema } from '../store/replication/records';
import type { Store } from '../store/store';
import type { Credentials } from './link';
import { Peer } from './peer';
import { type changesQuestionSchema, clustersDigestOf, conductorAmong, type Standing } from './protocol';

/** A start waits this long for the others' records, so that an empty disk does not show as a lost limit. */
const FIRST_COPY_MS = 6000;
/** An order is answered once the others have its outcome, or after this long. */
const NOTICE_MS = 2000;
/** Well under the time after which a run without a heartbeat counts as interrupted. */
const MOST_CLOCK_OFFSET_MS = 10_000;

interface Own {
  store(): Store;
  isReady(): boolean;
  /** What is wrong with this runner itself. */
  problems(): Problem[];
  offers(): Offer[];
  log: Logger;
}

/**
 * This runner among the others of its config. All watch, and each keeps a copy of every record. One conducts: it answers
 * the API and starts the tests. Runners that cannot reach each other each conduct. That is safe, because the lock in a
 * test cluster admits one run at a time, and their records are joined when they meet again. Alone, a runner conducts.
 */
export class Replicas {
  private readonly id = randomUUID();
  private readonly peers = new Map<string, Peer>();
  private recordedUntilMs: Map<string, number> | undefined;
  private clustersDigest = '';
  private ableSinceMs: number | null = null;

  constructor(private readonly own: Own) {}

  follow(config: Config, credentials: Credentials | null): void {
    const urls = (credentials && config.replicas?.urls) ?? [];
    this.clustersDigest = clustersDigestOf(config);
    this.recordedUntilMs ??= new Map([...config.clusters.keys()].map((name) => [name, this.historyEndOf(name)]));
    for (const [url, peer] of this.peers) {
      if (!urls.includes(url)) {
        peer.close();
        this.peers.delete(url);
      }
    }
    const own = { ...this.own, id: this.id, recordedUntilMs: () => this.recordedUntilMs! };
    for (const url of urls) {
      this.peers.get(url)?.useCredentials(credentials!);
      this.peers.set(url, this.peers.get(url) ?? new Peer(url, credentials!, own));
    }
  }

  async awaitFirstCopy(): Promise<void> {
    await waitAtMost(FIRST_COPY_MS, Promise.all([...this.peers.values()].map(({ firstCopy }) => firstCopy)));
  }

  /** Null if this runner conducts. */
  conductor(): Peer | null {
    const others = this.inTouch().map((peer) => ({ ...peer.standing!, peer }));
    return others.length === 0 ? null : (conductorAmong([{ ...this.ability(), peer: null }, ...others])?.peer ?? null);
  }

  /** Whether another runner is up and has judged its clusters. */
  get isCovered(): boolean {
    return this.inTouch().some(({ standing }) => standing?.ableSinceMs !== null);
  }

  /** Whether another runner may be running a test that the store does not show as running. */
  get mayMissRuns(): boolean {
    const isUnclear = ({ copyFailure, clockOffsetMs }: Peer) =>
      copyFailure || Math.abs(clockOffsetMs) > MOST_CLOCK_OFFSET_MS;
    return this.missingCount > 0 || this.inTouch().some(isUnclear);
  }

  /** Whether this runner's disk may be empty or old, for all that it knows. */
  get mayLackRecords(): boolean {
    return this.peers.size > 0 && ![...this.peers.values()].some(({ wasCopied }) => wasCopied);
  }

  /** One of the addresses is this runner's own, whether or not it can reach itself there. */
  get missingCount(): number {
    return Math.max(0, this.peers.size - 1 - this.inTouch().length);
  }

  /** What the others' files offer. An edit reaches one runner before the other, and may be made on only one. */
  offerings(): Array<{ replicaUrl: string; offers: Offer[] }> {
    return this.inTouch().map(({ url, standing }) => ({ replicaUrl: url, offers: standing!.offers }));
  }

  /** A page shows the conductor's answers, so it must know what is wrong with the others too. */
  problems(): Problem[] {
    const peers = [...this.peers.values()];
    const silent = peers.filter(({ silence }) => silence !== null).map(({ url, silence }) => `${url}: ${silence}.`);
    const hasHeardAll = peers.every(({ standing, silence, isSelf }) => standing ?? silence ?? isSelf);
    const why = silent.join(' ') || 'Two of replicas.urls lead to the same runner.';
    const message = `A replica cannot be reached, so it may not stand in for this runner. ${why}`;
    return [
      ...(this.missingCount > 0 && hasHeardAll ? [{ code: 'replica-unreachable', message } as const] : []),
      ...this.inTouch().flatMap((peer) => this.problemsOf(peer)),
    ];
  }

  /** Lets the others fetch what has just changed here, so that it outlives this runner. */
  async notifyAll(): Promise<void> {
    await waitAtMost(NOTICE_MS, Promise.all(this.inTouch().map((peer) => peer.notify())));
  }

  /** The other end of `notifyAll`. A runner that is silent does not hold it up. */
  async fetchAll(): Promise<void> {
    await Promise.all(this.inTouch().map((peer) => peer.exchange()));
  }

  answer({ id, databaseVersion, outline }: z.infer<typeof changesQuestionSchema>) {
    const failure = this.storeFailure();
    const problems = [...this.own.problems(), ...(failure ? [{ code: UNAVAILABLE, message: failure }] : [])];
    const { clustersDigest } = this;
    const standing: Standing = {
      ...this.ability(),
      wallClockMs: Date.now(),
      databaseVersion: DATABASE_VERSION,
      clustersDigest,
      offers: this.own.offers(),
      problems,
    };
    if (id === this.id || databaseVersion !== DATABASE_VERSION || outline === undefined) {
      return { standing };
    }
    try {
      return { standing, changes: this.own.store().records.changesSince(outlineSchema.parse(outline)) };
    } catch {
      // The asker says that it gets none.
      return { standing };
    }
  }

  close(): void {
    this.peers.forEach((peer) => peer.close());
    this.peers.clear();
  }

  private inTouch(): Peer[] {
    const answering = [...this.peers.values()].filter(({ standing }) => standing);
    return [...new Map(answering.map((peer) => [peer.standing?.id, peer])).values()];
  }

  private ability(): Pick<Standing, 'id' | 'ableSinceMs'> {
    const isAble = this.own.isReady() && this.storeFailure() === null;
    // After all who are able already, even with a clock that is behind theirs.
    const others = this.inTouch().map(({ standing }) => (standing?.ableSinceMs ?? 0) + 1);
    this.ableSinceMs = isAble ? (this.ableSinceMs ?? Math.max(Date.now(), ...others)) : null;
    return { id: this.id, ableSinceMs: this.ableSinceMs };
  }

  private problemsOf({ url, standing, copyFailure, clockOffsetMs }: Peer): Problem[] {
    const offset = Math.abs(clockOffsetMs);
    const differences = [
      copyFailure && `Runs and limits cannot be copied from the replica at ${url}. ${copyFailure}`,
      offset > MOST_CLOCK_OFFSET_MS &&
        `The clock of the replica at ${url} is ${formatSeconds(offset / 1000)} from this runner's, so its tests may show as interrupted.`,
      standing?.clustersDigest !== this.clustersDigest &&
        `The replica at ${url} has other clusters or settings in its config, so the two may judge differently.`,
    ];
    return [
      ...differences.flatMap((message) => (message ? { code: 'replica-differs' as const, message } : [])),
      ...(standing?.problems ?? []).flatMap(({ code, message }) =>
        isCode(code) ? { code, message: `On the replica at ${url}: ${message}` } : [],
      ),
    ];
  }

  private storeFailure(): string | null {
    try {
      return this.own.store().fault()?.message ?? null;
    } catch (error) {
      return messageOf(error);
    }
  }

  private historyEndOf(cluster: string): number {
    try {
      return this.own.store().past.recordedUntilMs(cluster);
    } catch {
      return 0;
    }
  }
}
