import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { limitSchema } from '../capacity/limit';
import { replayOutcomeSchema } from '../testing/replay/outcome';
import { runSchema, runWithTrialsSchema, runRequestSchema } from '../testing/run';
import { expectationSchema } from '../testing/run-plan/plan';
import { runBracketSchema } from '../testing/run-plan/progress';
import { studyResultSchema } from '../testing/study';
import { verdictSchema } from '../testing/trial/trial';
import { workerRowSchema } from '../testing/workers';

export const planSchema = outputObject(
  {
    id: 'Plan',
    description: 'Planning talks to Kafka and scrapes the brokers, so it and starting can take half a minute.',
  },
  () => ({
    ...expectationSchema.shape,
    clusterId: z.string(),
    brokerCount: z.number(),
    budgetBytesPerBroker: z.number(),
    mostWorkers: z.number().describe('How many workers the run may grow to.'),
    request: runRequestSchema.describe('With every default filled in.'),
  }),
);
export type Plan = z.infer<typeof planSchema>;

const runAnnotationSchema = outputObject({ id: 'RunAnnotation' }, () => ({
  id: z.number(),
  endedAt: z.string().nullable().describe('The end that it shows.'),
}));
export type RunAnnotation = z.infer<typeof runAnnotationSchema>;

export const runRowSchema = outputObject({ id: 'RunRow' }, () => ({
  ...runSchema.shape,
  trialCount: z.number(),
  secondsLeft: z.number().nullable().describe('An estimate. Null unless it is running.'),
  doneRatio: z.number().describe('From 0 to 1.'),
  isStopping: z.boolean().describe('Someone has asked it to stop, and it is still running.'),
  canResume: z.boolean(),
  limitId: z.number().nullable().describe('The limit that it found.'),
  verdict: verdictSchema.nullable().describe('Of a fixed load or a replay that has completed.'),
  annotation: runAnnotationSchema.nullable().describe('Only of a run that a browser marked in Grafana under 0.1.0.'),
}));
export type RunRow = z.infer<typeof runRowSchema>;

export const auditEventSchema = outputObject({ id: 'AuditEvent' }, () => ({
  at: z.string(),
  by: z
    .string()
    .describe(
      'A Grafana login, "NAME (token)", user@host on the command line, or "search RUN" for what a search did itself.',
    ),
  action: z
    .enum(['start', 'stop', 'resume', 'activate', 'accept', 'import', 'export', 'skip', 'hold', 'dismiss'])
    .describe('`skip`: a scheduled retest did not start. `hold`: a limit became pending.'),
  cluster: z.string(),
  runId: z.string().nullable(),
  limitId: z.number().nullable(),
  detail: z
    .string()
    .nullable()
    .describe('Such as "in place of limit 3", an imported file\'s name, or how a resumed run had ended.'),
}));
export type AuditEvent = z.infer<typeof auditEventSchema>;

export const limitRowSchema = outputObject({ id: 'LimitRow' }, () => ({
  id: z.number(),
  cluster: z.string().describe('The configured name that it was measured on or imported for.'),
  limit: limitSchema.describe('Without its trials.'),
  active: z.boolean(),
  pendingReason: z
    .string()
    .nullable()
    .describe('Why it waits to be activated or dismissed. Null unless it is pending.'),
  createdAt: z.string(),
  usedBy: z.array(z.string()).describe('The clusters that are judged by it now.'),
  events: z.array(auditEventSchema).describe('Newest first.'),
}));
export type LimitRow = z.infer<typeof limitRowSchema>;

export const runDetailSchema = outputObject({ id: 'RunDetail' }, () => ({
  ...runRowSchema.shape,
  ...runWithTrialsSchema.shape,
  brackets: z.array(runBracketSchema).describe('In the order of the search. Empty for a fixed load.'),
  replay: replayOutcomeSchema.nullable(),
  study: studyResultSchema.nullable(),
  workers: z.array(workerRowSchema).describe('As last seen.'),
  limit: limitRowSchema.nullable(),
  events: z.array(auditEventSchema).describe('Who started, stopped and resumed it. Newest first.'),
}));
export type RunDetail = z.infer<typeof runDetailSchema>;

export const runningSchema = outputObject(
  { id: 'Running', description: 'Light enough for every page to poll.' },
  () => ({
    running: z.array(runRowSchema),
  }),
);
