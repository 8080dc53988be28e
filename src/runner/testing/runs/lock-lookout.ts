import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../core/base/failure';
import type { KafkaCluster } from '../../../kafka/cluster';
import { nowMs } from '../../../system/clock';
import { rest } from '../../../system/waiting';
import type { ClusterConfig } from '../../config/schema';
import { readLockHolder } from '../kafka/run-lock';
import type { Log } from './cleanup';
import { connectIfOffered, whyNotOffered } from './offer';

const LOOK_MS = 2000;
/** Seldom, because each try may be a login with a wrong password. */
const RECONNECT_MS = 60_000;
/** A broker under test may leave a question unanswered for a while. A silence that is longer excuses nothing. */
const BELIEVED_MS = 90_000;

/**
 * Sees a run that the store does not know of, by the lock that it holds in its cluster. It only reads, and only from
 * clusters that are offered for load tests.
 */
export class LockLookout {
  private readonly heldAtMs = new Map<string, number>();
  private readonly posts = new Map<string, { config: ClusterConfig; stop: AbortController }>();

  constructor(private readonly log: Log) {}

  isLoaded(name: string): boolean {
    return nowMs() < (this.heldAtMs.get(name) ?? -Infinity) + BELIEVED_MS;
  }

  /** From now on it looks at these, and at no others. */
  lookAt(clusters: readonly ClusterConfig[]): void {
    const offered = new Map(clusters.filter((one) => whyNotOffered(one) === null).map((one) => [one.name, one]));
    for (const [name, { config, stop }] of this.posts) {
      if (!isDeepStrictEqual(config, offered.get(name))) {
        stop.abort();
        this.posts.delete(name);
        this.heldAtMs.delete(name);
      }
    }
    for (const [name, config] of offered) {
      if (!this.posts.has(name)) {
        const stop = new AbortController();
        this.posts.set(name, { config, stop });
        void this.keepLooking(config, stop.signal);
      }
    }
  }

  private async keepLooking(config: ClusterConfig, signal: AbortSignal): Promise<void> {
    let cluster: KafkaCluster | undefined;
    let hasTold = false;
    while (!signal.aborted) {
      let pauseMs = LOOK_MS;
      try {
        cluster ??= await connectIfOffered(config);
        const holder = await readLockHolder(cluster);
        if (!signal.aborted) {
          this.heldAtMs.set(config.name, holder === null ? -Infinity : nowMs());
        }
      } catch (error) {
        if (!hasTold) {
          this.log(`Whether another runner is testing ${config.name} cannot be seen now. ${messageOf(error)}`);
        }
        hasTold = true;
        pauseMs = cluster ? LOOK_MS : RECONNECT_MS;
        cluster?.close();
        cluster = undefined;
      }
      await rest(pauseMs, signal);
    }
    cluster?.close();
  }
}
