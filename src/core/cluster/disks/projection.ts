/** What is said of a disk's future. */
import { z } from 'zod';
import { outputObject } from '../../base/output-schema';

export const diskProjectionSchema = outputObject(
  {
    id: 'DiskProjection',
    description: 'A volume of log directories, or all the logs of a broker against hardware.disk.',
  },
  () => ({
    broker: z.string().describe('The name of its metrics where that is known, and otherwise "broker 2".'),
    brokerId: z.number().nullable(),
    paths: z.array(z.string()).describe('Empty where the capacity is typed.'),
    totalBytes: z.number(),
    usedBytes: z.number(),
    outcome: z.enum(['fills', 'grows', 'levels-off', 'unknown']).describe('With `grows` it is not full within a year.'),
    basis: z.enum(['retention', 'past']).describe("Its topics' rates and settings, or else only how full it has been."),
    secondsToFull: z.number().nullable().describe('Only with `fills`.'),
    isFirm: z.boolean().describe('Whether that time may page.'),
    levelBytes: z
      .number()
      .nullable()
      .describe('Only with `levels-off`: the most that it will hold, at the top of its sawtooth.'),
    neededBytes: z
      .number()
      .nullable()
      .describe('By retention: where it would level off however large it were. Null if it would not within a year.'),
    growthBytesPerSecond: z.number().nullable().describe('The mean until it is full, or over a year.'),
    topic: z.string().nullable().describe('The one that adds most, where it grows.'),
    doubts: z.array(z.string()).describe('What is not known, in sentences.'),
  }),
);
export type DiskProjection = z.infer<typeof diskProjectionSchema>;

/** The part that is about the future. */
export type Prospect = Omit<DiskProjection, 'broker' | 'brokerId' | 'paths' | 'totalBytes' | 'usedBytes'>;

export const NO_PROSPECT: Omit<Prospect, 'basis' | 'doubts'> = {
  outcome: 'unknown',
  secondsToFull: null,
  isFirm: false,
  levelBytes: null,
  neededBytes: null,
  growthBytesPerSecond: null,
  topic: null,
};

export interface Space {
  totalBytes: number;
  usedBytes: number;
}
