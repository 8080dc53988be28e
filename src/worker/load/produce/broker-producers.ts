import { dealt, dueRequests, intendedSendMs } from '../../../core/testing/pacing';
import { clamp } from '../../../core/base/statistics';
import type { LoadContext } from '../context';
import { offeredMessagesPerSecond } from '../../contract/layout';
import { ProduceRequests } from './produce-request';
import { ReadyFrames } from './ready-frames';
import { type Route, Sender } from './sender';

/** When every sender is this far behind, responses drive all the sending, and waking them often would be wasted. */
const LONG_OVERDUE_MS = 200;
const BACKLOGGED_WAKE_MS = 50;

const FRAME_BYTES_PER_BROKER = 2_500_000;
const FRAME_BYTES_PER_WORKER = 12_000_000;

function planRequests({ spec, layout, pool }: LoadContext, brokerIndex: number) {
  const broker = layout[brokerIndex]!;
  const batches = spec.workload.batchBytes === 0 ? 1 : clamp(spec.batchesPerRequest, 1, broker.partitions.length);
  const schedule = {
    requestsPerSecond: offeredMessagesPerSecond(spec, layout, broker) / (batches * pool.shape.messagesPerBatch),
    senders: spec.producers * spec.connectionsPerProducer,
    phase: brokerIndex / layout.length,
  };
  const requests = new ProduceRequests(broker.partitions, batches, spec.workload.acks, pool);
  const { idempotent, keys, compression } = spec.workload;
  const interchangeable =
    !idempotent && keys === 0 && compression === 'none' && Number.isInteger(pool.shape.messagesPerBatch);
  const budgetBytes = Math.min(FRAME_BYTES_PER_BROKER, FRAME_BYTES_PER_WORKER / layout.length);
  const frames = new ReadyFrames(requests, interchangeable ? budgetBytes : 0);
  return { schedule, requests, frames };
}

/** One worker's senders to one broker. Brokers share nothing, so a slow one holds back no other. */
export class BrokerProducers {
  readonly senders: Sender[];
  private readonly route: Route;
  /** Whose turn is next. */
  private cursor = 0;
  private round = 0;

  constructor(
    private readonly context: LoadContext,
    private readonly brokerIndex: number,
  ) {
    const { layout, share, tally } = context;
    const planned = planRequests(context, brokerIndex);
    this.route = {
      ...planned,
      broker: layout[brokerIndex]!,
      acknowledged: tally.acknowledged[brokerIndex]!,
      startMs: null,
    };
    const { senders } = planned.schedule;
    this.senders = dealt(senders, share, brokerIndex * senders).map((index) => new Sender(context, this.route, index));
  }

  /** Starts a new schedule from the context's present rate and pool, unless sending has stopped. */
  retune(startMs: number): void {
    const planned = planRequests(this.context, this.brokerIndex);
    planned.frames.blockedSockets = this.route.frames.blockedSockets;
    Object.assign(this.route, planned, { startMs: this.route.startMs === null ? null : startMs });
    [this.cursor, this.round] = [0, 0];
    this.senders.forEach((sender) => sender.restart());
  }

  begin(startMs: number): void {
    this.route.startMs = startMs;
  }

  stopSending(): void {
    this.route.startMs = null;
  }

  /**
   * Wakes the senders whose turn has come, each at most once, and returns the time of the next turn. One that cannot
   * send now is not woken again for it: its next response does that.
   */
  wake(nowMs: number): number {
    const { senders } = this;
    const { startMs, schedule } = this.route;
    const last = senders.at(-1);
    if (startMs === null || !last) {
      return Infinity;
    }
    const turnMs = () => startMs + intendedSendMs(schedule, senders[this.cursor]!.index, this.round);
    for (let woken = 0; woken < senders.length; woken++) {
      if (turnMs() > nowMs) {
        return turnMs();
      }
      senders[this.cursor]!.pump(nowMs);
      this.cursor = (this.cursor + 1) % senders.length;
      this.round += this.cursor === 0 ? 1 : 0;
    }
    const fullRounds = dueRequests(schedule, last.index, nowMs - startMs);
    if (fullRounds > this.round) {
      [this.cursor, this.round] = [0, fullRounds];
    }
    const backlogged = senders.every((sender) => sender.overdueMs(nowMs) > LONG_OVERDUE_MS);
    return backlogged ? nowMs + BACKLOGGED_WAKE_MS : turnMs();
  }
}
