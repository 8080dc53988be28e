/** What traffic costs a scripted broker. Its limit and its busy shares come from this one model, so they agree. */
import { type Limit, LIMIT_FORMAT_VERSION } from '../../../core/capacity/limit';

/** Per second. */
export interface Flow {
  messagesIn: number;
  bytesIn: number;
  batchesIn: number;
  /** To consumers. */
  bytesOut: number;
}

export const NO_FLOW: Flow = { messagesIn: 0, bytesIn: 0, batchesIn: 0, bytesOut: 0 };

/** a + times × b. */
export const plus = (a: Flow, b: Flow, times = 1): Flow => ({
  messagesIn: a.messagesIn + times * b.messagesIn,
  bytesIn: a.bytesIn + times * b.bytesIn,
  batchesIn: a.batchesIn + times * b.batchesIn,
  bytesOut: a.bytesOut + times * b.bytesOut,
});

export const FOLLOWERS = 2;
export const CORES = 8;
export const HANDLER_THREADS = 8;

/** Of each alone, per second. */
const MOST = { messages: 240e3, bytes: 64e6, batches: 24e3, bytesOut: 330e6 };

/** Each as a share of the limit. A message and a byte each take their time, which makes the boundary a straight line. */
export const USES = {
  boundary: (flow: Flow) => flow.messagesIn / MOST.messages + flow.bytesIn / MOST.bytes,
  batches: (flow: Flow) => flow.batchesIn / MOST.batches,
  bytesOut: (flow: Flow) => (flow.bytesOut + FOLLOWERS * flow.bytesIn) / MOST.bytesOut,
};

/** It names no run and no fingerprint, so it counts as typed, and never passes for a measurement. */
export function scriptedLimit(brokerCount: number): Limit {
  const pointAt = (messageBytes: number) => {
    const messagesPerSecond = Math.round(1 / USES.boundary({ ...NO_FLOW, messagesIn: 1, bytesIn: messageBytes }));
    const bytesPerSecond = messagesPerSecond * messageBytes;
    const { produceP99Ms } = effortOf({ ...NO_FLOW, messagesIn: messagesPerSecond, bytesIn: bytesPerSecond });
    return {
      messageBytes,
      messagesPerSecond,
      bytesPerSecond,
      produceP99Ms: Math.round(produceP99Ms),
      bound: 'measured' as const,
    };
  };
  return {
    formatVersion: LIMIT_FORMAT_VERSION,
    brokerCount,
    points: [50, 100, 300, 1000, 3000, 10_000].map(pointAt),
    ceilings: {
      bytesOut: { perSecond: MOST.bytesOut, bound: 'measured' },
      batches: { perSecond: MOST.batches, bound: 'measured' },
    },
    notes: ['Scripted for the demo, like the brokers that it belongs to'],
  };
}

/** Busy shares, and the time that a write takes, which climbs as a queue's does. */
export function effortOf(flow: Flow) {
  const [writes, sends] = [Math.max(USES.boundary(flow), USES.batches(flow)), USES.bytesOut(flow)];
  return {
    handlers: 0.02 + 0.6 * writes,
    networkThreads: 0.02 + 0.15 * writes + 0.35 * sends,
    cpu: 0.03 + 0.35 * writes + 0.15 * sends,
    produceP99Ms: 6 / (1 - 0.85 * Math.min(1.1, Math.max(writes, sends))),
  };
}
