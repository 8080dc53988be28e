import { z } from 'zod';
import { outputObject, outputSchema } from '../base/output-schema';
import { Failure, UsageError } from '../base/failure';
import { PROFILE_NAMES, pointSchema } from '../capacity/limit';
import { curveSchema } from './replay/curve';
import { trialPlanSchema, trialSchema } from './trial/trial';
import { workerSetupSchema } from './workers';
import { workloadSchema } from '../capacity/workload';

export const STRATEGY_NAMES = ['guided', 'bisect'] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

const commonRequestSchema = outputObject({ id: 'CommonRequest' }, () => ({
  ...workerSetupSchema.shape,
  workload: workloadSchema,
}));

const studySchema = outputObject(
  { id: 'Study', description: 'Searches that differ in one setting of the workload. Each is a run of its own.' },
  () => ({
    id: z.string(),
    factor: z.string().describe('The setting, by the name of its flag.'),
    variants: z.array(z.object({ value: z.string(), workload: workloadSchema })),
    index: z.number().describe('The variant that this run searches.'),
  }),
);
export type Study = z.infer<typeof studySchema>;

const searchRequestSchema = outputObject({ id: 'SearchRequest' }, () => ({
  ...commonRequestSchema.shape,
  kind: z.literal('search'),
  sizesBytes: z.array(z.number()).describe('Payload sizes, ascending.'),
  profile: z.enum(PROFILE_NAMES),
  strategy: z.enum(STRATEGY_NAMES),
  skipCeilings: z.boolean(),
  soakSeconds: z.number().optional().describe('For how long the point with the most bytes must hold at the end.'),
  study: studySchema.optional(),
}));
export type SearchRequest = z.infer<typeof searchRequestSchema>;

const loadRequestSchema = outputObject({ id: 'LoadRequest' }, () => ({
  ...commonRequestSchema.shape,
  kind: z.literal('load'),
  messageBytes: z.number(),
  bytesPerSecond: z.union([z.number(), z.literal('max')]).describe('Payload bytes for the whole cluster.'),
  durationSeconds: z.number(),
}));
export type LoadRequest = z.infer<typeof loadRequestSchema>;

const replayRequestSchema = outputObject({ id: 'ReplayRequest' }, () => ({
  ...commonRequestSchema.shape,
  kind: z.literal('replay'),
  curve: curveSchema,
  multiplier: z.number(),
}));
export type ReplayRequest = z.infer<typeof replayRequestSchema>;

export const runRequestSchema = outputSchema({ id: 'RunRequest' }, () =>
  z.union([searchRequestSchema, loadRequestSchema, replayRequestSchema]),
);
export type RunRequest = z.infer<typeof runRequestSchema>;

/** The payload sizes that a run was asked for. A replay's follow its curve. */
export function sizesOf(request: RunRequest): number[] {
  return request.kind === 'search' ? request.sizesBytes : request.kind === 'load' ? [request.messageBytes] : [];
}

export const runStatusSchema = outputSchema({ id: 'RunStatus', description: '`interrupted`: its process died.' }, () =>
  z.enum(['running', 'completed', 'stopped', 'failed', 'interrupted']),
);
export type RunStatus = z.infer<typeof runStatusSchema>;

const activitySchema = outputObject({ id: 'Activity', description: 'What a running run is doing now.' }, () => ({
  phase: z.enum(['preparing', 'warming-cluster', 'warm-up', 'observation', 'recovery', 'cleaning-up']),
  text: z.string().describe('One line for people.'),
  trial: trialPlanSchema.optional(),
  since: z.string().optional().describe('When it began (ISO 8601), and how long it should take where that is known.'),
  seconds: z.number().optional(),
}));
export type Activity = z.infer<typeof activitySchema>;

export const runSchema = outputObject({ id: 'Run' }, () => ({
  id: z.string(),
  cluster: z.string().describe('The configured name that it loads.'),
  clusterId: z.string().describe('The id that Kafka reports.'),
  brokerCount: z.number(),
  request: runRequestSchema,
  status: runStatusSchema,
  startedBy: z.string().describe("user@host, a Grafana login, or a token's name."),
  startedAt: z.string().describe('ISO 8601.'),
  endedAt: z.string().nullable(),
  reason: z.string().nullable().describe('Why it failed or stopped.'),
  activity: activitySchema.nullable(),
  points: z.array(pointSchema).describe('The points that a search has settled so far.'),
}));
export type Run = z.infer<typeof runSchema>;

export function canResume({ request, status }: Pick<Run, 'request' | 'status'>): boolean {
  return request.kind === 'search' && status !== 'running' && status !== 'completed';
}

export function assertResumable(run: Run): asserts run is Run & { request: SearchRequest } {
  const { id, request, status } = run;
  if (request.kind !== 'search') {
    const kind = request.kind === 'load' ? 'fixed load' : 'replay';
    throw new UsageError('not-resumable', `Run ${id} is a ${kind}. Only a search can be resumed.`);
  }
  if (!canResume(run)) {
    throw new Failure('not-resumable', `Run ${id} is ${status}, so it cannot be resumed.`);
  }
}

export const runWithTrialsSchema = outputObject({ id: 'RunWithTrials' }, () => ({
  ...runSchema.shape,
  trials: z.array(trialSchema),
}));
export type RunWithTrials = z.infer<typeof runWithTrialsSchema>;
