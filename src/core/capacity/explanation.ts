/** What changed, when, and who did it. `explain`, `check`, the alerts and the Cluster page all give this one answer. */
import { z } from 'zod';
import { problemSchema } from '../base/failure';
import { outputObject, outputSchema } from '../base/output-schema';
import { resourceNameSchema } from './ratio';
import type { ResourceName } from './resources';

/** Each as a heading. */
export const CAUSE_LABELS = {
  'more-traffic': 'More traffic',
  'smaller-messages': 'Smaller messages',
  'lost-batching': 'Lost batching',
  reader: 'A new or replaying reader',
  'hot-partition': 'A hot partition',
  'moved-leaders': 'Moved leaders',
  'lost-broker': 'A lost broker',
  reassignment: 'A reassignment',
  'slower-broker': 'A slower broker',
};
export type Cause = keyof typeof CAUSE_LABELS;

const causeSchema = outputSchema({ id: 'RiseCause' }, () => z.enum(Object.keys(CAUSE_LABELS) as [Cause, ...Cause[]]));

const ratesSchema = outputObject(
  { id: 'TopicTraffic', description: 'One topic on one broker. Null is not exported by topic.' },
  () => ({
    messagesPerSecond: z.number().nullable(),
    bytesPerSecond: z.number().nullable(),
    batchesPerSecond: z.number().nullable(),
    consumerBytesOutPerSecond: z.number().nullable(),
  }),
);

const topicSchema = outputObject({ id: 'TopicCause' }, () => ({
  name: z.string(),
  share: z.number().describe('Its share of the rise. Where there is no rise, its share of the present use.'),
  cause: causeSchema.nullable().describe('What made most of its share. Null where there is no rise.'),
  expected: ratesSchema
    .nullable()
    .describe('Its rates before the rise, moved along its daily cycle. Null without a rise.'),
  now: ratesSchema,
}));
export type TopicCause = z.infer<typeof topicSchema>;

const clientSchema = outputObject({ id: 'ClientCause' }, () => ({
  clientId: z.string().describe('Empty where quotas are set by user alone.'),
  user: z.string().describe('Empty where quotas are set by client id alone.'),
  quota: z
    .enum(['producer_byte_rate', 'consumer_byte_rate', 'request_percentage'])
    .describe(
      'The quota that would hold it back. `before` and `now` are in its unit, on the broker that is explained.',
    ),
  before: z
    .number()
    .nullable()
    .describe('Before the rise, moved along its daily cycle. Null where the past is not known.'),
  now: z.number(),
  likelyTopic: z
    .string()
    .nullable()
    .describe("The topic whose change its own matches. It is an inference: clients' rates carry no topic."),
  brokers: z
    .array(
      z.object({
        broker: z.string(),
        produceBytesPerSecond: z.number().nullable(),
        fetchBytesPerSecond: z.number().nullable(),
        requestPercent: z.number().nullable().describe('In percent of one thread, as `request_percentage` is.'),
      }),
    )
    .describe('Its rates on each broker. Null is unknown.'),
}));
export type ClientCause = z.infer<typeof clientSchema>;

const groupSchema = outputObject(
  { id: 'GroupCause', description: 'A consumer group, by its committed offsets.' },
  () => ({
    name: z.string(),
    topic: z.string(),
    reading: z
      .enum(['replaying', 'new', 'keeping-up'])
      .describe('`replaying`: it reads faster than the topic is written. `new`: it did not exist before the rise.'),
    messagesPerSecond: z.number(),
    lagMessages: z.number().nullable(),
  }),
);
export type GroupCause = z.infer<typeof groupSchema>;

export const explanationSchema = outputObject({ id: 'Explanation' }, () => ({
  at: z.string().describe('The time that is explained.'),
  outcome: z
    .enum(['explained', 'unexplained', 'no-rise', 'unknown'])
    .describe(
      '`unexplained`: there is a rise, and none of the causes fits. `unknown`: too little of the past is known, or a broker has no metrics.',
    ),
  summary: z.string().describe('One plain sentence. With a cause, it is the one that alerts carry.'),
  resource: resourceNameSchema.nullable().describe('The resource that is explained. Null if none can be seen.'),
  broker: z.string().nullable().describe('The broker on which it is fullest.'),
  ratio: z.number().nullable().describe("That broker's use of it, as a share of its capacity."),
  expectedRatio: z
    .number()
    .nullable()
    .describe(
      'What that would be without the rise, allowing for the daily cycle. Null without a rise, and for disk space.',
    ),
  since: z.string().nullable().describe('When the rise began. Null without one.'),
  cause: causeSchema.nullable().describe('What made most of the rise. Null unless `outcome` is `explained`.'),
  causes: z.array(z.object({ cause: causeSchema, share: z.number() })).describe("Each cause's share, largest first."),
  topics: z.array(topicSchema).describe("At most ten: the cause's topic first, and then by share."),
  remainder: z.number().nullable().describe('The share that none of `topics` accounts for. Null without any figures.'),
  clients: z.array(clientSchema).describe('Those whose rates rose most, the likeliest first.'),
  groups: z
    .array(groupSchema)
    .describe('Where readers are the cause: the groups that read the topic, the likeliest first.'),
  notes: z.array(problemSchema).describe('What could not be seen, and what to switch on.'),
}));
export type Explanation = z.infer<typeof explanationSchema>;

/** What a judgment said when an explanation was asked for. */
export interface Occasion {
  atMs: number;
  ratios: Partial<Record<ResourceName, number>>;
  /** The resources that are short, and the brokers that are not up. */
  trouble: string;
}

export interface Explained {
  explanation: Explanation;
  occasion: Occasion;
}
