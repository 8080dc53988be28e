// What a runner may send. The bounds lie well beyond any plan: they keep a mistake from becoming load, or a crash.
import { z } from 'zod';
import { MIXED_REQUESTS } from '../../core/capacity/batching';
import { MAX_CONSUMER_GROUPS, MOST_MESSAGE_BYTES, workloadSchema } from '../../core/capacity/workload';
import { MOST_WORKERS } from '../../core/testing/workers';
import type { KafkaConnection } from '../../kafka/client';
import { PASSWORD_MECHANISMS } from '../../kafka/security';
import type { LoadSpec } from './load';
import type { WorkerApi } from './protocol';

const MOST_PRODUCERS = 1000;
const MOST_CONNECTIONS_PER_PRODUCER = 100;
/** One for each partition that a broker can lead: 1,000 partitions in each of 100 topics. */
const MOST_BATCHES_PER_REQUEST = 100_000;
/** The largest payload file, turned from UTF-16 into UTF-8 and then into Base64, is 32 MB. */
const MOST_SAMPLE_CHARACTERS = 40_000_000;

const count = (most: number) => z.int().min(1).max(most);
const name = z.string().min(1).max(249);

const connectionSchema = z.strictObject({
  bootstrap: z.array(z.string().min(1)).min(1),
  tls: z
    .strictObject({
      ca: z.string().optional(),
      cert: z.string().optional(),
      key: z.string().optional(),
      checksHostName: z.boolean(),
    })
    .optional(),
  sasl: z
    .discriminatedUnion('mechanism', [
      z.strictObject({ mechanism: z.enum(PASSWORD_MECHANISMS), username: z.string(), password: z.string() }),
      z.strictObject({ mechanism: z.literal('AWS_MSK_IAM') }),
      z.strictObject({
        mechanism: z.literal('OAUTHBEARER'),
        tokenUrl: z.string(),
        clientId: z.string(),
        clientSecret: z.string(),
        scope: z.string().optional(),
        encodesHeader: z.boolean(),
        extensions: z.record(z.string(), z.string()),
      }),
    ])
    .optional(),
}) satisfies z.ZodType<KafkaConnection>;

const tuningSchema = z.strictObject({
  messageBytes: count(MOST_MESSAGE_BYTES),
  producerMessagesPerSecond: z.number().positive(),
  batchesPerRequest: z
    .number()
    .min(1)
    .max(MOST_BATCHES_PER_REQUEST)
    .multipleOf(1 / MIXED_REQUESTS),
  messagesPerBatch: z.number().min(1).optional(),
});

export const loadSpecSchema = tuningSchema.extend({
  kafka: connectionSchema,
  topics: z.array(name).min(1),
  groups: z.array(name).max(MAX_CONSUMER_GROUPS),
  workload: workloadSchema,
  producers: count(MOST_PRODUCERS),
  connectionsPerProducer: count(MOST_CONNECTIONS_PER_PRODUCER),
  backlogMessages: z.number().min(0),
  peakBytesPerSecond: z.number().min(0).optional(),
  emptyKeys: z.boolean().optional(),
  linkBytesPerSecond: z.number().positive().optional(),
  maxSeconds: z.number().positive(),
}) satisfies z.ZodType<LoadSpec>;

const brokerSchema = z.strictObject({
  brokerId: z.int32().min(0),
  host: z.string().min(1),
  port: count(65_535),
  partitions: z.array(z.strictObject({ topic: name, partition: z.int32().min(0) })).min(1),
});

const workerShareSchema = z
  .strictObject({
    spec: loadSpecSchema,
    layout: z.array(brokerSchema).min(1),
    share: z
      .strictObject({ index: z.int().min(0), of: count(MOST_WORKERS) })
      .refine(({ index, of }) => index < of, 'The index is not that of a worker'),
  })
  .refine(
    ({ spec, layout }) =>
      layout.every(({ partitions }) => partitions.every(({ topic }) => spec.topics.includes(topic))),
    { path: ['layout'], message: "A partition is not of the load's topics" },
  );

const nothing = z.undefined();

export const ARGUMENTS: { [Method in keyof WorkerApi]: z.ZodType<Parameters<WorkerApi[Method]>[0]> } = {
  keepSamples: z
    .string()
    .max(MOST_SAMPLE_CHARACTERS)
    .min(1)
    // A pattern for the whole text keeps a way back for each character, which can overflow the stack.
    .refine((text) => !/[^A-Za-z\d+/]/.test(text.replace(/==?$/, '')), 'Not Base64'),
  prepare: workerShareSchema,
  begin: nothing,
  retune: tuningSchema,
  beginObservation: nothing,
  endObservation: nothing,
  drain: nothing,
  finish: nothing,
};

/** Names the field, and never quotes a value, which may be a password. */
export function describeMistake({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ').slice(0, 300);
}
