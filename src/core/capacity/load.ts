/** What one broker carries, and how each part of that moves when the cluster changes. */

/** The part of a partition's traffic that a measure goes with when its leader moves. */
export const FLOWS = ['messages', 'bytes', 'reads', 'replication'] as const;
export type Flow = (typeof FLOWS)[number];

/**
 * What every replica of a partition has, leader or not: the bytes written to it, its size, and being one replica. A
 * follower that takes over gets from producers what it got from the leader, so these stay until replicas move.
 */
export const HOLDINGS = ['writes', 'size', 'replicas'] as const;
export type Holding = (typeof HOLDINGS)[number];

/** What belongs to no partition either spreads evenly when its broker goes, as connections do, or stays there. */
export type Movement = Flow | Holding | 'spreads' | 'stays';

/** Traffic is per second. */
const MOVEMENTS = {
  messagesIn: 'messages',
  bytesIn: 'bytes',
  bytesOut: 'reads',
  replicationBytesOut: 'replication',
  batchesIn: 'messages',
  handlerBusyRatio: 'bytes',
  networkBusyRatio: 'bytes',
  busyCores: 'bytes',
  /** From producers and from leaders. */
  linkBytesIn: 'writes',
  linkBytesToConsumers: 'reads',
  linkBytesToFollowers: 'replication',
  /** What the host sends that Kafka's traffic does not explain. */
  linkBytesToOthers: 'stays',
  /** Written, and read where the host shows that. */
  diskIoBytes: 'writes',
  diskBusyRatio: 'writes',
  /** Of the fullest volume, or else the sum of the logs. */
  diskUsedBytes: 'size',
  logBytes: 'size',
  replicaCount: 'replicas',
  connections: 'spreads',
  /** The open files that are connections, or may be. */
  socketFiles: 'spreads',
  logFiles: 'replicas',
} satisfies Record<string, Movement>;

export type LoadMeasure = keyof typeof MOVEMENTS;

/** A measure that is absent is unknown. */
export type Load = Partial<Record<LoadMeasure, number>>;

/** These are time, whose cost for the same traffic differs from broker to broker. */
const TIMES: readonly LoadMeasure[] = ['handlerBusyRatio', 'networkBusyRatio', 'busyCores'];

/** Without these, where they bear on the limit, there is no yes. Any other may be unseen. */
const REQUIRED: readonly LoadMeasure[] = [
  'messagesIn',
  'bytesIn',
  'bytesOut',
  'replicationBytesOut',
  'batchesIn',
  'handlerBusyRatio',
];

export const MEASURES = (Object.entries(MOVEMENTS) as Array<[LoadMeasure, Movement]>).map(([measure, movement]) => ({
  measure,
  movement,
  growsWithTraffic: TIMES.includes(measure),
  isRequired: REQUIRED.includes(measure),
}));

/** Copied for each load, so that all have one shape. */
const NO_LOAD: Load = Object.fromEntries(MEASURES.map(({ measure }) => [measure, undefined]));

/** NaN passes no threshold and would read as calm, so whatever is not a rate is left out as unknown. */
export function loadOf(valueOf: (measure: LoadMeasure, movement: Movement) => number | null | undefined): Load {
  const load = { ...NO_LOAD };
  for (const { measure, movement } of MEASURES) {
    const value = valueOf(measure, movement) ?? NaN;
    if (value >= 0 && value < Infinity) {
      load[measure] = value;
    }
  }
  return load;
}
