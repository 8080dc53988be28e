/** A range for the limit, from a cluster's own history. `planning/estimate` makes it, and the judgment reads it. */
import { z } from 'zod';
import { problemSchema } from '../base/failure';
import { outputObject } from '../base/output-schema';
import { trafficSchema } from './limit';
import { resourceNameSchema } from './ratio';

export const DEFAULT_ESTIMATE_DAYS = 28;

const costSchema = outputObject(
  { id: 'EstimateCost', description: 'How one resource followed the traffic. A ratio of 1 is its threshold.' },
  () => ({
    resource: resourceNameSchema,
    likely: z
      .number()
      .nullable()
      .describe('The bytes a second at which it is likely full. Null if that is too far off.'),
    atMost: z.number().nullable().describe('The highest plausible rate at which it is full.'),
    growthPower: z
      .number()
      .describe('Within the past traffic, its use grew with this power of the work at most. 1 is in proportion.'),
    points: z
      .array(z.object({ bytesPerSecond: z.number(), ratio: z.number() }))
      .describe("A sample of the brokers' past, from the lowest traffic to the highest."),
    curve: z
      .array(z.object({ bytesPerSecond: z.number(), low: z.number(), ratio: z.number(), high: z.number() }))
      .describe('Its ratio at the present mix, with the band that is plausible. Empty where traffic was flat.'),
  }),
);
export type EstimateCost = z.infer<typeof costSchema>;

export const CONGESTION_SIGNS = ['handlers-busy', 'resource-full', 'replicas-behind', 'plateau'] as const;

const evidenceSchema = outputObject({ id: 'EstimateEvidence' }, () => ({
  from: z.string().nullable().describe('The start of the history that counts. Null if there is none.'),
  to: z.string().describe('The end of its last data.'),
  hours: z.number().describe('How much of that time has data.'),
  changed: z
    .enum(['version', 'hardware', 'cost'])
    .nullable()
    .describe('What changed at `from`, so that the time before it is left out.'),
  kafkaVersions: z.array(z.string()).describe('Those that the brokers ran at the end.'),
  hardware: z
    .object({ cores: z.number(), networkBytesPerSecond: z.number(), diskBytesPerSecond: z.number() })
    .partial()
    .describe('The least that a broker had, of what is known.'),
  mix: trafficSchema.nullable().describe("The present mix, at a broker's highest traffic."),
  restarts: z.number(),
  carried: z
    .object({ broker: z.string(), from: z.string(), to: z.string(), load: trafficSchema })
    .nullable()
    .describe('The calm stretch behind `proven`, with the least that the broker carried during it.'),
  congestion: z
    .object({
      signs: z.array(z.enum(CONGESTION_SIGNS)),
      episodes: z.number(),
      minutes: z.number(),
      lastAt: z.string(),
      bytesPerSecond: z.number().describe('The median rate, at the present mix.'),
      load: trafficSchema.describe("The busiest broker's, at that rate."),
    })
    .nullable()
    .describe('Lasting congestion that came with the traffic.'),
  costs: z.array(costSchema).describe('The first to be full stands first.'),
}));

export const estimateSchema = outputObject(
  { id: 'Estimate', description: 'Rates are per broker, at the present mix of messages and readers.' },
  () => ({
    messageBytes: z.number().nullable().describe('Null without traffic.'),
    bytesPerSecond: z.object({
      proven: z.number().nullable().describe('Carried for over an hour without a sign of congestion.'),
      likely: z.number().nullable().describe('The best guess. Null where history varies too little to tell.'),
      atMost: z.number().nullable().describe('Null if nothing bounds it.'),
    }),
    binding: resourceNameSchema
      .nullable()
      .describe(
        'What runs out at `likely`. Null without that figure, or if congestion shows that something unseen does.',
      ),
    unseen: z.array(resourceNameSchema).describe('Any of these may run out sooner than `likely`.'),
    problems: z.array(problemSchema).describe('Why a figure is null, and why less history counts than was asked for.'),
    evidence: evidenceSchema,
  }),
);
export type Estimate = z.infer<typeof estimateSchema>;

/** The capacities that decide how much traffic a broker can take. */
export const HARDWARE = ['cores', 'networkBytesPerSecond', 'diskBytesPerSecond'] as const;

export const hasFigures = ({ bytesPerSecond }: Pick<Estimate, 'bytesPerSecond'>) =>
  Object.values(bytesPerSecond).some((rate) => rate !== null);

/** Part of its history could not be read. Its first problem then says why. */
export const isUnread = ({ problems }: Estimate) => problems.some(({ code }) => code === 'estimate-unread');
