import { clamp } from '../../core/base/statistics';
import { LINGER_SECONDS } from '../../core/capacity/batching';
import { Dialer } from '../../kafka/wire/dialer';
import type { FetchToken } from '../../kafka/wire/login';
import { waitAtMost, waitUntil } from '../../system/waiting';
import type { BatchPool } from './batches/pool';
import type { LoadContext } from './context';
import { DRAIN_MS, type WorkerShare } from '../contract/protocol';
import type { LoadSpec } from '../contract/load';
import { type LoadConnection, openAll } from './load-connection';
import { BrokerProducers } from './produce/broker-producers';
import { BrokerReaders } from './read/broker-readers';
import { GroupMember } from './read/group-member';
import { Tally } from './tally';

/** Waking costs more than sending, so requests leave together. None waits longer for that than a Java producer's would. */
const MIN_TICK_MS = LINGER_SECONDS * 1000;
const MAX_TICK_MS = 1000;

const CATCH_UP_MS = 300;
const LEAVE_MS = 2000;

/** One worker's share of one load: its producers, its readers and its group memberships. */
export class WorkerLoad {
  readonly tally: Tally;
  private readonly context: LoadContext;
  private readonly producers: BrokerProducers[];
  private readonly readers: BrokerReaders[];
  private readonly members: GroupMember[];
  private ticker?: NodeJS.Timeout;

  constructor(assignment: WorkerShare, pool: BatchPool, fetchIamToken: FetchToken) {
    const { spec, layout } = assignment;
    this.tally = new Tally(layout.length, spec.groups.length);
    const dialer = new Dialer(spec.kafka, fetchIamToken);
    const context = (this.context = { ...assignment, pool, tally: this.tally, dialer });
    this.producers = layout.map((_, index) => new BrokerProducers(context, index));
    this.readers = layout.map((_, index) => new BrokerReaders(context, index));
    this.members = spec.groups.map((group, index) => {
      const positions = this.readers.flatMap((broker) => broker.positionsOf(index));
      return new GroupMember(context, group, positions);
    });
  }

  get backlogFilled(): boolean {
    return this.readers.every((broker) => broker.backlogFilled);
  }

  lagMs(nowMs: number): number {
    const senders = this.producers.flatMap((broker) => broker.senders);
    return senders.reduce((most, sender) => Math.max(most, sender.overdueMs(nowMs)), 0);
  }

  /** Resolves with the local addresses that the connections use. */
  async connect(): Promise<string[]> {
    const { dialer, layout, share } = this.context;
    await Promise.all(this.readers.map((broker) => broker.findPositions()));
    await Promise.all([
      ...layout.map((broker, index) => openAll(dialer, broker, this.connectionsTo(index), share.of)),
      ...this.members.map((member) => member.join()),
    ]);
    return dialer.localAddresses();
  }

  begin(): void {
    const startMs = performance.now();
    this.producers.forEach((broker) => broker.begin(startMs));
    this.readers.forEach((broker) => broker.begin());
    this.tick();
  }

  /** What is overdue and still unsent is dropped. */
  retune(spec: LoadSpec, pool: BatchPool): void {
    Object.assign(this.context, { spec, pool });
    const startMs = performance.now();
    this.producers.forEach((broker) => broker.retune(startMs));
    this.readers.forEach((broker) => broker.retune());
    clearTimeout(this.ticker);
    this.tick();
  }

  beginObservation(): void {
    const nowMs = performance.now();
    this.producers.forEach((broker) => broker.senders.forEach((sender) => sender.forgive(nowMs)));
    const connections = this.context.layout.flatMap((_, index) => this.connectionsTo(index));
    this.tally.beginObservation(connections.filter((connection) => !connection.connected).length);
  }

  stopSending(): void {
    clearTimeout(this.ticker);
    this.producers.forEach((broker) => broker.stopSending());
  }

  /** Stops sending, and waits a bounded time for the answers. */
  async drain(): Promise<void> {
    this.stopSending();
    await waitUntil(() => this.producers.every((broker) => broker.senders.every((sender) => sender.idle)), DRAIN_MS);
  }

  /** Gives readers that were keeping up a moment to read the last messages. */
  async catchUp(): Promise<void> {
    await waitAtMost(CATCH_UP_MS, Promise.allSettled(this.readers.map((broker) => broker.findEnds())));
    await waitUntil(() => this.readers.every(({ readers }) => readers.every((one) => one.caughtUp)), CATCH_UP_MS);
  }

  async close(): Promise<void> {
    this.stopSending();
    this.tally.endObservation();
    // First, so that leaving the groups does not queue behind our own load.
    this.context.layout.forEach((_, index) => this.connectionsTo(index).forEach((connection) => connection.close()));
    await waitAtMost(LEAVE_MS, Promise.allSettled(this.members.map((member) => member.leave())));
    this.context.dialer.close();
  }

  private connectionsTo(brokerIndex: number): LoadConnection[] {
    return [...this.producers[brokerIndex]!.senders, ...this.readers[brokerIndex]!.readers];
  }

  private readonly tick = () => {
    const nowMs = performance.now();
    const nextMs = this.producers.reduce((soonest, broker) => Math.min(soonest, broker.wake(nowMs)), Infinity);
    this.ticker = setTimeout(this.tick, clamp(Math.ceil(nextMs - nowMs), MIN_TICK_MS, MAX_TICK_MS));
  };
}
