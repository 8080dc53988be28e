/** What `advise` answers. */
import { z } from 'zod';
import { problemSchema } from '../../base/failure';
import { outputObject } from '../../base/output-schema';
import { resourceNameSchema } from '../../capacity/ratio';

const outlookSchema = outputObject(
  {
    id: 'AdviceOutlook',
    description:
      'How full the brokers are, in the resources that the advice is about and in any that is over the line.',
  },
  () => ({
    ratio: z.number().describe("The fullest broker's use, as a share of its capacity."),
    resource: resourceNameSchema,
    broker: z.string(),
    mean: z.number().describe('Of that resource, over the brokers. One that is being emptied is left out.'),
    brokersOverLine: z.number(),
    brokers: z.array(
      z.object({
        name: z.string(),
        id: z.number().nullable(),
        ratio: z.number().nullable().describe('Of its own fullest resource. Null is unknown.'),
        resource: resourceNameSchema.nullable(),
        utilization: z.number().nullable().describe('Its traffic as a share of the limit.'),
      }),
    ),
  }),
);
export type Outlook = z.infer<typeof outlookSchema>;

const stepSchema = outputObject({ id: 'AdviceStep' }, () => ({
  kind: z.enum(['restore-leaders', 'move-leaders', 'quota', 'move-between-disks', 'move-replicas', 'add-brokers']),
  summary: z.string().describe('What to do, in a sentence or two.'),
  result: z.string().describe('`after`, in a sentence.'),
  after: outlookSchema.describe('Predicted, once this step and all before it are done.'),
  partitions: z.number().describe('How many it changes.'),
  bytesMoved: z.number().nullable().describe("Null where the partitions' sizes cannot be read."),
  seconds: z.number().nullable().describe('About how long the copying takes at its throttles. Null is unknown.'),
  stages: z
    .array(
      z.object({
        name: z.string().describe('How the names of its files begin.'),
        partitions: z.number(),
        bytesMoved: z.number().nullable(),
        throttleBytesPerSecond: z.number().nullable().describe('For each broker. Null where nothing is copied.'),
        seconds: z.number().nullable(),
      }),
    )
    .describe('Each must end before the next begins.'),
  quota: z
    .object({
      clientId: z.string(),
      user: z.string(),
      name: z.enum(['producer_byte_rate', 'consumer_byte_rate', 'request_percentage']),
      value: z.number().describe('For each broker.'),
      now: z.number().describe("The client's rate on the broker where it is highest."),
    })
    .nullable(),
  brokersToAdd: z.number(),
  commands: z
    .array(z.string())
    .describe('For a POSIX shell, in order, in the folder that holds the files. They read `$BOOTSTRAP`.'),
  undoCommands: z.array(z.string()).describe('Of a quota. Moves are taken back by `undo.sh`.'),
}));
export type Step = z.infer<typeof stepSchema>;

export const adviceSchema = outputObject({ id: 'Advice' }, () => ({
  at: z.string().describe('When the cluster was read.'),
  outcome: z
    .enum(['not-needed', 'enough', 'needs-brokers', 'not-enough', 'nothing-helps', 'other-trouble', 'unknown'])
    .describe(
      '`enough`: the commands bring every broker under the line. `needs-brokers`: that also takes more brokers. `not-enough`: the steps help, and some broker stays over it. `other-trouble`: no broker is over the line, and something else is wrong. `unknown`: too little is known to say, though there may be steps.',
    ),
  summary: z.string(),
  line: z.number().describe('The headroom line, as a ratio.'),
  drained: z.number().nullable().describe('The id of the broker that is to be emptied.'),
  before: outlookSchema.nullable().describe('Null where no resource can be seen.'),
  after: outlookSchema.nullable().describe('Predicted, once every step is done.'),
  steps: z.array(stepSchema).describe('Cheapest first, which is the order to take them in.'),
  bytesMoved: z
    .number()
    .nullable()
    .describe('What the commands copy, without the moves to brokers that are yet to be added. Null is unknown.'),
  seconds: z.number().nullable().describe('About how long that takes.'),
  problems: z.array(problemSchema).describe('What limits the advice, and what is left to do by hand.'),
  assumptions: z.array(z.string()),
}));
export type Advice = z.infer<typeof adviceSchema>;

export const adviceReplySchema = outputObject({ id: 'AdviceReply' }, () => ({
  ...adviceSchema.shape,
  files: z
    .array(z.object({ fileName: z.string(), text: z.string() }))
    .describe("The scripts, and the files that Kafka's tools take. They belong in one folder."),
}));
export type AdviceReply = z.infer<typeof adviceReplySchema>;
export type AdviceFile = AdviceReply['files'][number];
