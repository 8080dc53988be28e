import { z } from 'zod';
import { outputObject, outputSchema } from '../../base/output-schema';
import {
  CONGESTION_CODES,
  type CongestionCode,
  INCONCLUSIVE_CODES,
  type InconclusiveCode,
} from '../../base/codes/testing';
import { trafficSchema } from '../../capacity/limit';

export const causeSchema = outputSchema({ id: 'Cause' }, () =>
  z.enum(Object.keys({ ...CONGESTION_CODES, ...INCONCLUSIVE_CODES }) as Array<CongestionCode | InconclusiveCode>),
);
export type Cause = z.infer<typeof causeSchema>;

export const verdictSchema = outputSchema({ id: 'Verdict' }, () => z.enum(['safe', 'congested', 'inconclusive']));
export type Verdict = z.infer<typeof verdictSchema>;

export const targetSchema = outputSchema(
  { id: 'Target', description: 'What a trial looks for: a point of the boundary, or one of the two ceilings.' },
  () => z.enum(['point', 'bytes-out', 'batches']),
);
export type Target = z.infer<typeof targetSchema>;

const purposeSchema = outputSchema({ id: 'Purpose', description: 'Why a trial is run.' }, () =>
  z.enum(['bracket', 'more-connections', 'repeat', 'confirm', 'recheck', 'soak', 'fixed-load', 'replay']),
);
export type Purpose = z.infer<typeof purposeSchema>;

export const trialPlanSchema = outputObject({ id: 'TrialPlan' }, () => ({
  target: targetSchema,
  purpose: purposeSchema,
  messageBytes: z.number().describe('The payload size that was asked for.'),
  producers: z.number(),
  producerMessagesPerSecond: z.number(),
  connectionsPerProducer: z.number().describe('Connections that each producer has to each broker.'),
  long: z.boolean().describe('Whether it is observed for long enough to confirm its rate.'),
  holdSeconds: z.number().optional().describe('For a soak or the closing recheck: it is observed at least this long.'),
  atSeconds: z.number().optional().describe('For a step of a replay: how far into the period it begins.'),
}));
export type TrialPlan = z.infer<typeof trialPlanSchema>;

const judgmentSchema = outputObject({ id: 'Judgment' }, () => ({
  verdict: verdictSchema,
  causes: z.array(causeSchema).describe('Empty exactly when the verdict is `safe`.'),
  findings: z
    .array(z.object({ cause: causeSchema, broker: z.string().optional(), message: z.string() }))
    .describe('The problems behind the causes, each with its code as `cause`.'),
  delivered: trafficSchema
    .nullable()
    .describe(
      'Per broker, at the lowest of the offered, acknowledged, replicated and consumed rates of the slowest broker. Null when the generator could not say.',
    ),
}));
export type Judgment = z.infer<typeof judgmentSchema>;

const evidenceSchema = outputObject(
  { id: 'Evidence', description: 'The figures behind a verdict. Null is unknown.' },
  () => ({
    observedSeconds: z.number(),
    workerCount: z.number(),
    offered: trafficSchema.describe('Per broker.'),
    sustainedMessagesPerSecond: z
      .number()
      .nullable()
      .describe('What the whole cluster kept up. When it was overloaded, that is roughly its limit.'),
    lowestHandlerIdleRatio: z.number().nullable(),
    lowestNetworkIdleRatio: z.number().optional().describe('Of the network threads, where the brokers export it.'),
    isrShrunkShare: z.number().nullable(),
    latencyP99Ms: z.number().nullable().describe('From the intended send time.'),
    produceP99Ms: z
      .number()
      .nullable()
      .describe(
        "The brokers' own figure. Null also when the trial was too short for earlier overloads to fade from it.",
      ),
    compressionRatio: z.number(),
    kafkaVersion: z.string().optional().describe('Where the brokers export it.'),
    errors: z.array(z.object({ code: z.number(), name: z.string(), count: z.number() })),
  }),
);
export type Evidence = z.infer<typeof evidenceSchema>;

export const trialSchema = outputObject({ id: 'Trial' }, () => ({
  ...trialPlanSchema.shape,
  ...judgmentSchema.shape,
  startedAt: z.string().describe('ISO 8601.'),
  evidence: evidenceSchema,
  endedEarly: z.literal(true).optional().describe('It was cut short, because it was plainly not safe.'),
  addedWorkers: z
    .literal(true)
    .optional()
    .describe('The generator was its bottleneck, and the run added workers to repeat it.'),
}));
export type Trial = z.infer<typeof trialSchema>;

/** An unjudged spell at full speed. It warms the cluster up, and tells the search where to start. */
export interface Probe {
  target: Target;
  messageBytes: number;
  /** For the whole cluster. */
  messagesPerSecond: number;
  /** The cluster's settings and thresholds at the time, as opaque text. A search goes on only under the same. */
  conditions?: string;
  /** No probe was run: the rate is the last limit's. Its `result` stands if a retest finds no change. */
  ofLastLimit?: {
    result?: {
      safe: Trial;
      above: Trial | null;
      measured: boolean;
      inconsistent: boolean;
      heldSeconds?: number;
      connectionsPerProducer: number;
    };
  };
}

/** For the whole cluster. */
export function offeredMessagesPerSecond(plan: Pick<TrialPlan, 'producers' | 'producerMessagesPerSecond'>): number {
  return plan.producers * plan.producerMessagesPerSecond;
}
