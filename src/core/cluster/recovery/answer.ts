/** What is said of brokers that have, or would have, data to copy. */
import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { resourceNameSchema } from '../../capacity/ratio';

const throttleSchema = outputObject(
  { id: 'Throttle', description: 'It keeps every broker under its near-limit threshold while one catches up.' },
  () => ({
    leaders: z
      .array(z.object({ broker: z.string(), brokerId: z.number().nullable(), bytesPerSecond: z.number() }))
      .describe("Each leader's leader.replication.throttled.rate, with every replica listed. Lowest first."),
    followerBytesPerSecond: z
      .number()
      .nullable()
      .describe('Its own follower.replication.throttled.rate, if it needs one.'),
    seconds: z.number().describe('How long it takes under this throttle.'),
  }),
);
export type Throttle = z.infer<typeof throttleSchema>;

export const replacementSchema = outputObject(
  { id: 'Replacement', description: 'A broker that comes back with empty disks.' },
  () => ({
    broker: z.string(),
    brokerId: z.number().nullable(),
    bytes: z.number().describe('What it has to copy.'),
    inflowBytesPerSecond: z.number().nullable().describe('What is written to its partitions meanwhile.'),
    outcome: z.enum(['catches-up', 'never', 'unknown']),
    seconds: z.number().nullable().describe('With all the bandwidth that is spare. Only with `catches-up`.'),
    bound: z
      .enum(['about', 'at-least', 'at-most'])
      .describe(
        '`at-least` where a link is unseen or may be a burst, and `at-most` under a ceiling that was not reached.',
      ),
    binding: z.object({ resource: resourceNameSchema, broker: z.string() }).nullable(),
    throttle: throttleSchema.nullable().describe('Null where none both spares the others and lets it catch up.'),
    lostPartitions: z.number().describe('Those without another replica in sync to copy from.'),
  }),
);
export type Replacement = z.infer<typeof replacementSchema>;

const catchUpSchema = outputObject({ id: 'CatchUp', description: 'A broker that is behind now.' }, () => ({
  broker: z.string(),
  brokerId: z.number().nullable(),
  bytesLeft: z.number(),
  gainBytesPerSecond: z.number().nullable().describe('How fast that has lately shrunk.'),
  outcome: z.enum(['catches-up', 'never', 'unknown']).describe('`never` holds for as long as it gains no ground.'),
  secondsLeft: z.number().nullable().describe('Only with `catches-up`.'),
  basis: z
    .enum(['gain', 'spare', 'past'])
    .describe('Its measured gain, the bandwidth that is spare, or without bootstrap what its disk held before.'),
}));
export type CatchUp = z.infer<typeof catchUpSchema>;

export const recoverySchema = outputObject({ id: 'Recovery' }, () => ({
  catchingUp: z.array(catchUpSchema).describe('The furthest behind first.'),
  replacements: z
    .array(replacementSchema)
    .describe(
      'Of the brokers that were asked about, or are down or behind. Otherwise of the one that would take longest.',
    ),
}));
export type Recovery = z.infer<typeof recoverySchema>;
