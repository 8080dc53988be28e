// What a worker may send. Verdicts rest on these figures, so one that cannot be true must not be added to the others.
import { decodeFromCompressedBase64 } from 'hdr-histogram-js';
import { z } from 'zod';
import { isCode } from '../../../core/base/codes/catalog';
import { describeMistake } from '../../../worker/contract/calls';
import type { WorkerApi, WorkerMessage } from '../../../worker/contract/protocol';

/** A histogram with every bucket in use is a third of this. It unpacks to a thousand times as much at most. */
const MOST_HISTOGRAM_CHARACTERS = 250_000;
const MOST_PROBLEM_CHARACTERS = 4000;
/** Rounding can leave a difference of two times, or the slope of a flat count, just under zero. */
const LEAST_ROUNDED = -0.01;

const amount = z.number().min(0).max(Number.MAX_SAFE_INTEGER);
const rounded = z.number().min(LEAST_ROUNDED).max(Number.MAX_SAFE_INTEGER);

const errorsSchema = z
  .array(z.object({ api: z.enum(['produce', 'fetch']), code: z.int32(), name: z.string().max(100), count: amount }))
  .max(1000);

const progressSchema = z.object({
  acknowledgedMessages: amount,
  readMessages: amount,
  errors: errorsSchema,
  cpuSeconds: amount,
  peakRssBytes: amount,
  elapsedSeconds: amount,
  lagMs: amount,
  backlogFilled: z.boolean(),
  expired: z.boolean(),
});

const shapeSchema = z.object({
  messagesPerBatch: z.number().min(1),
  wireBytesPerMessage: amount.positive(),
  compressionRatio: amount.positive(),
});

function isHistogram(text: string): boolean {
  try {
    return Number.isSafeInteger(decodeFromCompressedBase64(text, 64).totalCount);
  } catch {
    return false;
  }
}

const ratesSchema = z.object({
  acknowledgedMessagesPerSecond: z.array(rounded),
  readMessagesPerSecond: z.array(z.array(rounded)),
});

const observationSchema = ratesSchema.extend({
  atEnd: ratesSchema,
  roundTripMs: amount,
  latencies: z.string().max(MOST_HISTOGRAM_CHARACTERS, { abort: true }).refine(isHistogram, 'Not a histogram'),
  errors: errorsSchema,
  throttledMs: z.object({ produce: amount, fetch: amount }),
  lostConnections: amount,
  strain: z.object({
    eventLoopUtilization: rounded.max(1 - LEAST_ROUNDED),
    stalledShare: amount.max(1),
    // Over 1 where the link is faster than it is taken to be.
    linkUtilization: amount.nullable(),
  }),
  link: z.object({ machine: z.string(), addresses: z.string() }),
});

export type ResultOf<Method extends keyof WorkerApi> = Awaited<ReturnType<WorkerApi[Method]>>;

const RESULTS: { [Method in keyof WorkerApi]: z.ZodType<ResultOf<Method>> } = {
  keepSamples: z.void(),
  prepare: shapeSchema,
  begin: progressSchema,
  retune: shapeSchema,
  beginObservation: z.void(),
  endObservation: observationSchema.nullable(),
  drain: z.void(),
  finish: progressSchema.nullable(),
};

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), progress: progressSchema }),
  z.object({ type: z.literal('need-token') }),
  z.object({ type: z.literal('result'), id: z.int(), result: z.unknown().optional() }),
  z.object({
    type: z.literal('failure'),
    id: z.int(),
    problem: z.object({
      code: z.string().transform((code) => (isCode(code) ? code : 'worker-failed')),
      message: z.string().transform((text) => text.slice(0, MOST_PROBLEM_CHARACTERS)),
    }),
    usage: z.boolean(),
  }),
]);

function read<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  if (error) {
    throw new Error(`${what}: ${describeMistake(error)}`);
  }
  return data;
}

/** Throws for a malformed one. A result is checked by `readResult`, once its call is known. */
export function readWorkerMessage(text: string): WorkerMessage {
  return read(messageSchema, JSON.parse(text), 'its form') as WorkerMessage;
}

export function readResult<Method extends keyof WorkerApi>(method: Method, result: unknown): ResultOf<Method> {
  return read(RESULTS[method], result, `the result of ${method}`);
}
