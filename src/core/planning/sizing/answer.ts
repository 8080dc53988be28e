/** What `plan` answers. */
import { z } from 'zod';
import { type Problem, problemSchema } from '../../base/failure';
import { outputObject, outputSchema } from '../../base/output-schema';
import { trafficSchema } from '../../capacity/limit';
import { ratioSchema, resourceNameSchema } from '../../capacity/ratio';
import { needSchema, sizingRuleSchema } from './count';

const resourceNeedSchema = outputObject({ id: 'ResourceNeed' }, () => ({
  name: resourceNameSchema,
  brokers: z.number().nullable().describe('What it asks for by its strictest rule. Null if it is not counted.'),
  ratio: z.number().nullable().describe('On the planned count. Null where nothing is known of it.'),
  ratioAfterLoss: z.number().nullable().describe('On one broker fewer.'),
}));
export type ResourceNeed = z.infer<typeof resourceNeedSchema>;

export const sufficiencySchema = outputObject(
  { id: 'Sufficiency', description: 'Whether the cluster carries the plan as it is, and can still lose a broker.' },
  () => ({
    verdict: z.enum(['yes', 'no', 'unknown']),
    binding: resourceNameSchema
      .nullable()
      .describe('The resource that asks for more brokers, or else the one of which least is left.'),
    brokersToAdd: z.number().nullable().describe('0 with a yes. Null where it is not known, or brokers do not help.'),
    leftRatio: z
      .number()
      .nullable()
      .describe(
        "What is left of the fullest survivor's fullest resource after the worst loss. Under 0 it is over its capacity.",
      ),
    summary: z.string(),
    problem: problemSchema.optional().describe('Why it is not a yes.'),
  }),
);
export type Sufficiency = z.infer<typeof sufficiencySchema>;

const sizingSchema = outputObject({ id: 'Sizing' }, () => ({
  brokers: z.number(),
  summary: z.string(),
  basis: z.enum(['measured', 'typed', 'estimated']).describe('Of the limit that it counts by.'),
  provenBrokers: z
    .number()
    .nullable()
    .describe('Under an estimate: the fewest whose survivors stay within the traffic that is proven.'),
  rule: sizingRuleSchema.describe('The rule that asks for the most brokers, and what each asks for.'),
  needs: z.array(z.object({ ...needSchema.shape, meaning: z.string() })),
  binding: ratioSchema.describe('The resource that asks for the most brokers, as a share of it on that many.'),
  resources: z.array(resourceNeedSchema).describe('The one that binds comes first.'),
  unseen: z
    .array(resourceNameSchema)
    .describe('Any of these may need more brokers. One that has a count too is counted by the typed rate alone.'),
  traffic: trafficSchema.describe('For the whole cluster, after growth.'),
  perBroker: trafficSchema,
  limitBytesPerSecond: z
    .number()
    .describe('What one broker takes of this traffic at the limit, and at the headroom line.'),
  lineBytesPerSecond: z.number(),
  headroomRatio: z.number(),
  oneBrokerRatio: z
    .number()
    .nullable()
    .describe('The utilization up to which that many can spare one. Null if it is over the headroom line.'),
  storageBytes: z.number().nullable().describe('On all brokers together, with replicas. Null if nothing tells.'),
  storageBytesPerBroker: z.number().nullable(),
  retentionSeconds: z.number().nullable().describe('Of the typed rate, or without one of all of the traffic.'),
  costPerMonth: z.number().nullable().describe('Of that many brokers. Null without a price.'),
  currentCostPerMonth: z.number().nullable(),
  peakDate: z.string().nullable().describe('The day of the observed peak, in the resource that binds.'),
  currentBrokers: z.number().nullable(),
  current: sufficiencySchema.nullable().describe('Null without a cluster.'),
  canShrink: z
    .boolean()
    .nullable()
    .describe('Null without a cluster, and where it has brokers to spare only by figures that are in doubt.'),
  doubts: z.array(z.string()).describe('Why the count may be off.'),
  assumptions: z.array(z.string()),
  problem: problemSchema.optional().describe('Why this many brokers are not known to be enough.'),
}));
export type Sizing = z.infer<typeof sizingSchema>;

export const sizingAnswerSchema = outputSchema(
  { id: 'SizingAnswer', description: '`brokers` is null for "not enough data", and where no count outlasts a rack.' },
  () => z.union([sizingSchema, z.object({ brokers: z.null(), summary: z.string(), problem: problemSchema })]),
);
export type SizingAnswer = z.infer<typeof sizingAnswerSchema>;

/** Whether there is no count because none would do, and not because something is unknown. */
export const isImpossible = ({ code }: Problem) =>
  ['under-min-isr', 'partitions-offline', 'quorum-lost'].includes(code);
