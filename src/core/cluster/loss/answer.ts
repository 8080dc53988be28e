/** What `can-lose` answers. */
import { z } from 'zod';
import { type Problem, problemSchema } from '../../base/failure';
import { outputObject, outputSchema } from '../../base/output-schema';
import { maxBy } from '../../base/statistics';
import { listNames } from '../../base/words';
import { ratioSchema } from '../../capacity/ratio';
import { replacementSchema } from '../recovery/answer';

export const SCENARIOS = ['any-one', 'busiest', 'share', 'largest-rack'] as const;
export type Scenario = (typeof SCENARIOS)[number];

export const lossVerdictSchema = outputSchema({ id: 'LossVerdict' }, () => z.enum(['yes', 'no', 'unknown']));
export type LossVerdict = z.infer<typeof lossVerdictSchema>;

const lossProblemSchema = outputObject(
  { id: 'LossProblem', description: 'A problem that stands against a yes.' },
  () => ({
    ...problemSchema.shape,
    verdict: z.enum(['no', 'unknown']),
    overload: z
      .object({ ...ratioSchema.shape, survivor: z.string() })
      .optional()
      .describe('With `survivor-near-limit`: the resource that would be too full, and where.'),
  }),
);
export type LossProblem = z.infer<typeof lossProblemSchema>;

export const doubt = ({ code, message }: Problem): LossProblem => ({ code, message, verdict: 'unknown' });
export const refusal = ({ code, message }: Problem): LossProblem => ({ code, message, verdict: 'no' });

const survivorSchema = outputObject({ id: 'Survivor' }, () => ({
  name: z.string().describe('"broker 2", or without an id the name of its metrics.'),
  shownName: z.string().describe('As sentences, pages and alerts call it: by its metrics where those are known.'),
  id: z.number().nullable(),
  before: z.number().nullable().describe('Its utilization now.'),
  after: ratioSchema.nullable().describe('Its utilization after the loss.'),
  fullest: ratioSchema.nullable().describe('Its fullest resource after the loss, which need not be one of the limit.'),
  fullestOfTraffic: ratioSchema
    .nullable()
    .describe('The same among those that follow the traffic, which leaves out disk space, partitions and connections.'),
  provenRatio: z
    .number()
    .optional()
    .describe('Under an estimate: its traffic after the loss, as a share of what is proven. A yes needs 1 or less.'),
  isWorstCase: z
    .boolean()
    .describe("`after` is the worst case, because it is not known which metrics are which broker's."),
}));
export type Survivor = z.infer<typeof survivorSchema>;

const unavailableSchema = outputObject({ id: 'UnavailablePartitions' }, () => ({
  offline: z.number(),
  underMinIsr: z.number().describe('Those that keep a leader.'),
  unknown: z
    .number()
    .describe('Those that lose a replica, and whose minimum could not be read or rests on a reassignment.'),
  examples: z.array(z.string()).describe('Up to ten of them, as "topic-3".'),
}));
export type UnavailablePartitions = z.infer<typeof unavailableSchema>;

export const lossTurnSchema = outputObject(
  { id: 'LossTurn', description: 'When the weekly cycle ends a yes.' },
  () => ({
    at: z.string().nullable().describe('An ISO time. Null if the yes holds for the next 7 days.'),
    verdict: lossVerdictSchema.describe('From then on. `unknown` also where history does not show that hour.'),
    summary: z.string(),
  }),
);
export type LossTurn = z.infer<typeof lossTurnSchema>;

export const lossOutcomeSchema = outputObject({ id: 'LossOutcome' }, () => ({
  scenario: z.enum([...SCENARIOS, 'chosen']),
  title: z.string(),
  lost: z.array(z.string()).describe('Such as "broker 2". With `any-one`, the broker whose loss is the worst.'),
  lostShownNames: z.array(z.string()).describe('The same, as sentences, pages and alerts call them.'),
  verdict: lossVerdictSchema,
  capacity: lossVerdictSchema.describe("The verdict on the survivors' load alone."),
  summary: z.string(),
  objections: z.array(lossProblemSchema).describe('Gravest first. Empty exactly when the verdict is yes.'),
  survivors: z.array(survivorSchema).describe('Busiest first.'),
  partitions: unavailableSchema.nullable().describe('Null without the replica assignment.'),
  at: z.string().optional().describe('Where a time was asked about: the start of its worst hour, which this is of.'),
  until: lossTurnSchema
    .optional()
    .describe('Only on the outcome that was asked for, if that is a yes for now and the history was read in time.'),
}));
export type LossOutcome = z.infer<typeof lossOutcomeSchema>;

export const lossAnswerSchema = outputObject({ id: 'LossAnswer' }, () => ({
  threshold: z.number().describe("The share of a resource's capacity that no survivor may pass."),
  brokers: z
    .array(
      z.object({
        key: z.string(),
        id: z.number().nullable(),
        rack: z.string().nullable(),
        metrics: z.string().nullable(),
      }),
    )
    .describe('The running brokers. `key` chooses one, and `metrics` is the name of its metrics where that is known.'),
  outcomes: z
    .array(lossOutcomeSchema)
    .describe('The chosen loss, if there is one, and then each scenario that applies.'),
  replacements: z
    .array(replacementSchema)
    .describe(
      'What the chosen brokers would have to copy if their disks were lost. Without a choice, as in the status.',
    ),
  assumptions: z.array(z.string()),
}));
export type LossAnswer = z.infer<typeof lossAnswerSchema>;

/** Completes "Can it lose …". */
export function describeLost({ scenario, title, lostShownNames }: LossOutcome): string {
  return scenario === 'chosen'
    ? listNames(lostShownNames) || 'a broker that is down already'
    : title.replace(/^./, (first) => first.toLowerCase());
}

/** The resource that stands against a loss, if one does. */
export const overloadOf = ({ objections }: Pick<LossOutcome, 'objections'>) =>
  objections.find(({ overload }) => overload)?.overload;

/** Of those whose utilization is known, since a survivor's other resources alone could look calm. */
export function fullestSurvivor({ survivors }: Pick<LossOutcome, 'survivors'>): Survivor | undefined {
  return maxBy(
    survivors.filter(({ after }) => after),
    ({ fullest }) => fullest!.value,
  );
}

/** Undefined unless an estimate stands in for the limit. */
export function nearestToProven({ survivors }: Pick<LossOutcome, 'survivors'>): Survivor | undefined {
  return maxBy(
    survivors.filter(({ provenRatio }) => provenRatio !== undefined),
    ({ provenRatio }) => provenRatio!,
  );
}
