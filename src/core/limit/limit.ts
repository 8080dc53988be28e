import { z } from 'zod';
import { workloadSchema } from '../workload';

/** One broker's traffic as it counts it. Null is unknown. */
export interface Traffic {
  messagesPerSecond: number;
  bytesPerSecond: number;
  /** To consumers and followers together. */
  bytesOutPerSecond: number | null;
  batchesPerSecond: number | null;
}

export const LIMIT_FORMAT_VERSION = 1;
export const PROFILE_NAMES = ['quick', 'standard', 'thorough'] as const;

const rate = z.number().positive();
const boundSchema = z.enum(['measured', 'at-least']);

/** What a search knows about a bound, beside its value. */
const provenance = {
  bound: boundSchema,
  /** What the next higher trial ran into. */
  causes: z.array(z.string()).optional(),
  /** The broker that gave way first, if one stood out. */
  limitingBroker: z.string().optional(),
  /** A lower rate failed where a higher one passed. */
  inconsistent: z.boolean().optional(),
  /** For people: why it is only `at-least` and what to do about that, say. */
  note: z.string().optional(),
};

const pointSchema = z.strictObject({
  /** The payload size that was asked for. The size that brokers count is bytesPerSecond ÷ messagesPerSecond. */
  messageBytes: rate,
  messagesPerSecond: rate,
  bytesPerSecond: rate,
  produceP99Ms: z.number().min(0).optional(),
  compressionRatio: rate.optional(),
  ...provenance,
});

const ceilingSchema = z.strictObject({ perSecond: rate, ...provenance });

const fingerprintSchema = z.strictObject({
  clusterId: z.string(),
  /** As far as the brokers' API versions or metrics tell it. */
  kafkaVersion: z.string().optional(),
  /** The broker settings that bear on throughput. */
  brokerSettings: z.record(z.string(), z.string()),
});

/** Every rate is per broker. Only the first three fields are needed, so that a limit can be typed in. */
export const limitSchema = z.strictObject({
  formatVersion: z.literal(LIMIT_FORMAT_VERSION),
  brokerCount: z.int().min(1),
  points: z.array(pointSchema).min(1).max(100),
  /** A ceiling that is absent is unchecked. */
  ceilings: z.strictObject({ bytesOut: ceilingSchema.optional(), batches: ceilingSchema.optional() }).optional(),
  workload: workloadSchema.optional(),
  fingerprint: fingerprintSchema.optional(),
  profile: z.enum(PROFILE_NAMES).optional(),
  strategy: z.string().optional(),
  /** Found with the quick profile, so its ratios are soft until it is accepted. */
  provisional: z.boolean().optional(),
  /** When someone vouched for a provisional limit. ISO 8601. */
  acceptedAt: z.iso.datetime({ offset: true }).optional(),
  measuredAt: z.iso.datetime({ offset: true }).optional(),
  runId: z.string().optional(),
  /** What the limit does not cover, such as "tail reads only". */
  notes: z.array(z.string()).optional(),
  /** The evidence. Nothing is computed from it. */
  trials: z.array(z.looseObject({})).optional(),
});

export type Bound = z.infer<typeof boundSchema>;
export type Point = z.infer<typeof pointSchema>;
export type Ceiling = z.infer<typeof ceilingSchema>;
export type Fingerprint = z.infer<typeof fingerprintSchema>;
export type Limit = z.infer<typeof limitSchema>;
export type ProfileName = (typeof PROFILE_NAMES)[number];
