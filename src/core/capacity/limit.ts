import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { choiceOf } from '../base/choice';
import { readZonedTimeMs } from '../base/times';
import { workloadSchema } from './workload';

/** A bracket is closed when its upper end is at most this multiple of its lower. */
export const CLOSED_RATIO = 1.05;

/** Rates are products of floating-point numbers. */
export const ROUNDING_RATIO = 1 + 1e-9;

/** Brokers report whole milliseconds, and nothing is a multiple of a point's 0. */
export const LEAST_P99_MS = 1;

export const trafficSchema = outputObject(
  { id: 'Traffic', description: "One broker's traffic as it counts it. Null is unknown." },
  () => ({
    messagesPerSecond: z.number(),
    bytesPerSecond: z.number(),
    bytesOutPerSecond: z.number().nullable().describe('To consumers and followers together.'),
    batchesPerSecond: z.number().nullable(),
  }),
);
export type Traffic = z.infer<typeof trafficSchema>;

export const LIMIT_FORMAT_VERSION = 1;
export const PROFILE_NAMES = ['quick', 'standard', 'thorough'] as const;

const rate = z.number().positive();
export const boundSchema = choiceOf(['measured', 'at-least']);

/** What a search knows about a bound, beside its value. */
const provenance = {
  bound: boundSchema.describe('measured if a higher trial was congested, otherwise at-least.'),
  heldSeconds: rate.optional().describe('The longest that this rate was observed to hold without a break.'),
  causes: z.array(z.string()).optional().describe('What the next higher trial ran into.'),
  limitingBroker: z.string().optional().describe('The broker that gave way first, if one stood out.'),
  inconsistent: z.boolean().optional().describe('A lower rate failed where a higher one passed.'),
  note: z.string().optional().describe('For people: why it is only at-least and what to do about that, say.'),
};

export const pointSchema = z.strictObject({
  messageBytes: rate.describe('The payload size that was asked for. Brokers count bytesPerSecond ÷ messagesPerSecond.'),
  messagesPerSecond: rate.describe('The highest safe rate per broker.'),
  bytesPerSecond: rate.describe('The same rate in plain bytes, as brokers count them: 60 MB/s is 60000000.'),
  produceP99Ms: z.number().min(0).optional().describe("The brokers' own Produce p99 at this rate."),
  compressionRatio: rate.optional().describe('Bytes before compression ÷ after.'),
  ...provenance,
});

const ceilingSchema = z.strictObject({ perSecond: rate.describe('The highest safe rate per broker.'), ...provenance });

const ceilingsSchema = z.strictObject({
  bytesOut: ceilingSchema.optional().describe('Bytes sent to consumers and followers together.'),
  batches: ceilingSchema.optional().describe('Batches received.'),
});

const fingerprintSchema = z.strictObject({
  clusterId: z.string().describe('The id that Kafka reported.'),
  kafkaVersion: z.string().optional().describe("As far as the brokers' API versions or metrics tell it."),
  brokerSettings: z.record(z.string(), z.string()).describe('The broker settings that bear on throughput.'),
  racks: z.int().min(2).optional().describe('The racks that the replicas were spread over, if there were several.'),
});

const isoTime = z.iso.datetime({ offset: true });

/** Other spellings of a time with its zone, such as 2026-03-01 10:04 +0100, come out as ISO 8601. */
const time = z.preprocess((typed) => {
  const atMs = typeof typed === 'string' && !isoTime.safeParse(typed).success ? readZonedTimeMs(typed) : null;
  return atMs === null ? typed : new Date(atMs).toISOString();
}, isoTime);

/** Every rate is per broker. Only the first three fields are needed, so that a limit can be typed in. */
export const limitSchema = z.strictObject({
  formatVersion: z.literal(LIMIT_FORMAT_VERSION).describe('The version of this format.'),
  brokerCount: z.int().min(1).describe('The brokers that were tested. Rates are per broker whatever it says.'),
  points: z.array(pointSchema).min(1).max(100).describe('The highest safe rate at each message size, in any order.'),
  ceilings: ceilingsSchema.optional().describe('Bounds that the points cannot show. One that is absent is unchecked.'),
  workload: workloadSchema.optional().describe('The test traffic.'),
  fingerprint: fingerprintSchema.optional().describe('The cluster that was tested.'),
  profile: choiceOf(PROFILE_NAMES).optional().describe('How long the trials were.'),
  strategy: z.string().optional().describe('How the search chose its trials.'),
  soakSeconds: rate.optional().describe('For how long the point with the most bytes was held at the end, if asked.'),
  provisional: z.boolean().optional().describe('Found with the quick profile, so soft until it is accepted.'),
  acceptedAt: time.optional().describe('When someone vouched for a provisional limit.'),
  measuredAt: time.optional().describe('When it was found.'),
  runId: z.string().optional().describe('The search that found it.'),
  notes: z.array(z.string()).optional().describe('What the limit does not cover, such as "tail reads only".'),
  trials: z
    .array(z.looseObject({}))
    .optional()
    .describe('The evidence. Only compare reads it, for how exact each point is.'),
});

/** `$schema` belongs to the file, and is not kept with its limit. */
export const limitFileSchema = limitSchema
  .extend({ $schema: z.string().optional().describe('Where editors find this schema.') })
  .transform(({ $schema, ...limit }): Limit => limit);

export type Bound = z.infer<typeof boundSchema>;
export type Point = z.infer<typeof pointSchema>;
export type Ceiling = z.infer<typeof ceilingSchema>;
export type Fingerprint = z.infer<typeof fingerprintSchema>;
export type Limit = z.infer<typeof limitSchema> & {
  /** Only on the limit that a cluster is judged by, and never in a file or the store. Newest first. */
  pending?: readonly PendingLimit[];
};

/** A search's result that may replace the active limit only when a person says so. */
export interface PendingLimit {
  id: number;
  /** The configured name that it was measured on. */
  cluster: string;
  /** Why it did not become active. */
  reason: string;
  limit: Limit;
}

/** Only a search records which run found a limit and on which cluster. A date alone can be typed. */
export const basisOf = ({ runId, fingerprint }: Limit) => (runId || fingerprint ? 'measured' : 'typed');

export type ProfileName = (typeof PROFILE_NAMES)[number];

/** The trials are most of a limit's size, so lists and statuses leave them out, and the pending limits with them. */
export function withoutTrials({ trials, pending, ...limit }: Limit): Limit {
  return limit;
}
