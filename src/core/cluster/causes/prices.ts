/** What a message, a byte, a batch and a read each cost of a resource. Causes and Top topics are both ranked by these. */
import { sum } from '../../base/statistics';
import type { Load } from '../../capacity/load';
import { type CapacitySources, type ResourceName, RESOURCES } from '../../capacity/resources';
import { TOPIC_SIGNALS } from '../../metrics/sample';

/** Kafka counts the last two for a broker as a whole, and not by topic. */
export const PRICED = [...TOPIC_SIGNALS, 'replicationBytesOut', 'replicationBytesIn'] as const;
export type Priced = (typeof PRICED)[number];

/** Rates per second. One that is absent is unknown. */
export type Rates = Partial<Record<Priced, number>>;

/** For one of each a second. One that is absent costs nothing. */
export type Prices = Rates;

export const costOf = (rates: Rates, prices: Prices) =>
  PRICED.reduce((cost, measure) => cost + (prices[measure] ?? 0) * (rates[measure] ?? 0), 0);

export function mapRates(valueOf: (measure: Priced) => number | null | undefined): Rates {
  const rates: Rates = {};
  for (const measure of PRICED) {
    const value = valueOf(measure) ?? NaN;
    if (Number.isFinite(value)) {
      rates[measure] = value;
    }
  }
  return rates;
}

/**
 * Where the limit does not say: the threads' time for each, in that for one byte from a producer. These are orders of
 * magnitude. A request takes tens of microseconds and a byte about a nanosecond, and reads leave without being copied.
 */
const USUAL_WORK: Prices = {
  messagesIn: 100,
  bytesIn: 1,
  batchesIn: 20_000,
  bytesOut: 0.3,
  replicationBytesOut: 0.3,
  replicationBytesIn: 0.5,
};
const WRITES: Prices = { bytesIn: 1, replicationBytesIn: 1 };

const PATH_POINTS = 16;

/**
 * The ratio's slope for each rate, as a mean along the straight path between two loads. The boundary bends at each
 * tested size, and only with this mean do the parts of a change add up to the whole of it (Aumann-Shapley prices).
 */
function slopes(resource: ResourceName, from: Rates, to: Rates, sources: CapacitySources): Prices {
  const ratioAt = (load: Load) => RESOURCES[resource].ratio(load, sources)?.value ?? NaN;
  const path = Array.from({ length: from === to ? 1 : PATH_POINTS }, (_, index) => {
    const way = (index + 0.5) / PATH_POINTS;
    return mapRates((measure) => (1 - way) * (from[measure] ?? to[measure] ?? NaN) + way * (to[measure] ?? NaN));
  });
  return mapRates((measure) => {
    const slopeAt = (load: Rates) => {
      // To both sides, since traffic at a tested size lies on a corner of the boundary.
      const rate = load[measure] ?? NaN;
      const [low, high] = [rate * (1 - 1e-4), rate * (1 + 1e-4) + 1e-3];
      const change = ratioAt({ ...load, [measure]: high }) - ratioAt({ ...load, [measure]: low });
      // What is left of a flat side after rounding.
      return Math.abs(change) < 1e-13 ? 0 : change / (high - low);
    };
    return sum(path.map(slopeAt)) / path.length;
  });
}

/** A thread's time goes to every part of the limit, so their costs add up. */
function work(from: Rates, to: Rates, { limit }: CapacitySources): Prices {
  const boundary = limit ? slopes('boundary', from, to, { limit }) : {};
  const perByte = costOf(to, boundary) / (to.bytesIn ?? NaN);
  if (!(perByte > 0 && perByte < Infinity)) {
    return USUAL_WORK;
  }
  const ofLargest = 1 / Math.max(...limit!.points.map(({ bytesPerSecond }) => bytesPerSecond));
  const usual = mapRates((measure) => USUAL_WORK[measure]! * ofLargest);
  const batches = limit!.ceilings?.batches;
  return {
    ...usual,
    messagesIn: Math.max(0, boundary.messagesIn ?? 0),
    bytesIn: Math.max(0, boundary.bytesIn ?? 0),
    batchesIn: batches && batches.bound !== 'at-least' ? 1 / batches.perSecond : usual.batchesIn,
  };
}

const over = (capacity: number | undefined, prices: Prices) =>
  mapRates((measure) => (prices[measure] ?? NaN) / (capacity ?? NaN));

export interface Pricing {
  prices: Prices;
  /** They give only the proportions. What the traffic costs in all must be read from the resource itself. */
  areRelative: boolean;
}

/** For a broker whose rates went from one load to another. Null for a resource that traffic does not fill. */
export function pricingOf(resource: ResourceName, from: Rates, to: Rates, sources: CapacitySources): Pricing | null {
  const link = sources.capacities?.networkBytesPerSecond?.value;
  switch (resource) {
    case 'boundary':
    case 'bytes-out':
    case 'batches':
    case 'pending-limit':
      return { prices: slopes(resource, from, to, sources), areRelative: false };
    case 'network-in':
      return { prices: over(link, WRITES), areRelative: false };
    case 'network-out':
      return { prices: over(link, { bytesOut: 1, replicationBytesOut: 1 }), areRelative: false };
    case 'handlers':
    case 'network-threads':
    case 'cpu':
      return { prices: work(from, to, sources), areRelative: true };
    case 'disk-io':
      // Readers that keep up are served from memory, and those that replay from the disk.
      return { prices: { ...WRITES, bytesOut: 0.5 }, areRelative: true };
    case 'disk-space':
      return { prices: WRITES, areRelative: true };
    case 'partitions':
    case 'connections':
      return null;
  }
}

export const isPriced = (resource: ResourceName) => pricingOf(resource, {}, {}, { limit: null }) !== null;
