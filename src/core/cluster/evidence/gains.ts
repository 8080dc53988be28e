import { maxBy, sum } from '../../base/statistics';
import type { BrokerMetadata, ClusterMetadata } from '../metadata';

/** Long enough to even out a throttle's bursts, and short enough to show soon that it was changed. */
const WINDOW_MS = 150_000;

interface Backlog {
  atMs: number;
  byLeader: ReadonlyMap<number, number>;
}

/** Follows, from poll to poll, how fast each broker that is behind gains on its leaders. */
export class Gains {
  private backlogs = new Map<number, Backlog[]>();

  /** The same poll, with the gains filled in. */
  note(poll: ClusterMetadata): ClusterMetadata {
    const earlier = this.backlogs;
    this.backlogs = new Map();
    const brokers = poll.brokers.map((broker) => this.follow(broker, poll.atMs, earlier.get(broker.id) ?? []));
    return this.backlogs.size > 0 ? { ...poll, brokers } : poll;
  }

  private follow(broker: BrokerMetadata, atMs: number, earlier: readonly Backlog[]): BrokerMetadata {
    const { id, bytesBehind, bytesBehindLeaders: byLeader } = broker;
    if (!bytesBehind || !byLeader) {
      return broker;
    }
    const recent = earlier.filter((backlog, at) => at === earlier.length - 1 || atMs - backlog.atMs <= WINDOW_MS);
    this.backlogs.set(id, [...recent, { atMs, byLeader }]);
    // A broker that has just started copies nothing at first, so its gain counts from when it was furthest behind.
    const totalOf = (backlog: Backlog) => sum([...backlog.byLeader.values()]);
    const worst = maxBy(recent, totalOf);
    const from = worst && totalOf(worst) > bytesBehind ? worst : recent[0];
    if (!from || atMs <= from.atMs) {
      return broker;
    }
    const seconds = (atMs - from.atMs) / 1000;
    const gainOn = (leader: number) => ((from.byLeader.get(leader) ?? 0) - (byLeader.get(leader) ?? 0)) / seconds;
    const leaders = [...from.byLeader.keys(), ...byLeader.keys()];
    return { ...broker, gains: { seconds, bytesPerSecond: new Map(leaders.map((each) => [each, gainOn(each)])) } };
  }
}
