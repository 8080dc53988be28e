import { z } from 'zod';
import { outputObject, outputSchema } from '../../core/base/output-schema';
import { forecastReplySchema, driftReplySchema, comparisonReplySchema } from '../../core/api/answer-replies';
import { estimateReplySchema } from '../../core/api/estimate-reply';
import { auditEventSchema, limitRowSchema } from '../../core/api/run-replies';
import { problemSchema } from '../../core/base/failure';
import { explanationSchema } from '../../core/capacity/explanation';
import { limitSchema } from '../../core/capacity/limit';
import { ratioSchema } from '../../core/capacity/ratio';
import { lossOutcomeSchema, lossAnswerSchema } from '../../core/cluster/loss/answer';
import { rollingAnswerSchema } from '../../core/cluster/loss/rolling-answer';
import { safeHoursSchema } from '../../core/planning/cycle/safe-hours-answer';
import { replayOutcomeSchema } from '../../core/testing/replay/outcome';
import { RUN_FILE_FORMATS } from '../../core/testing/report/report';
import { runSchema, runWithTrialsSchema, runStatusSchema } from '../../core/testing/run';
import { capacityFileSchema } from '../../core/planning/cruise-control';
import { adviceSchema } from '../../core/planning/advice/answer';
import { sizingAnswerSchema } from '../../core/planning/sizing/answer';
import { fitAnswerSchema } from '../../core/planning/sizing/fit';
import { studyResultSchema } from '../../core/testing/study';
import { trialSchema } from '../../core/testing/trial/trial';
import { clusterStatusSchema, stateProblemSchema } from '../../core/cluster/status';
import { workerRowSchema } from '../../core/testing/workers';
import { loadTotalsSchema } from '../../worker/contract/load';
import { runArtifactSchema } from '../store/artifacts';

const writtenClusterSchema = outputObject({ id: 'WrittenCluster' }, () => ({
  cluster: z.string(),
  brokers: z.array(z.string()).describe('As the metrics name them.'),
  selector: z.string().nullable().describe('Null if the metrics come from exporters.'),
  clusterId: z.string().nullable().describe('Null if no brokers were given.'),
  allowsLoadTests: z.boolean(),
  problems: z
    .array(stateProblemSchema)
    .describe('Blind spots, and whatever is wrong with the cluster itself right now.'),
}));
export type WrittenCluster = z.infer<typeof writtenClusterSchema>;

const initOutcomeSchema = outputObject(
  { id: 'InitOutcome', description: 'What was written, and what the probes found.' },
  () => ({
    file: z.string(),
    tokenFile: z.string().nullable().describe("Holds the API's token, for Grafana. Null with `--add`."),
    ...writtenClusterSchema.shape,
    clusters: z.array(writtenClusterSchema).describe('All that were written. The fields above are those of the first.'),
  }),
);
export type InitOutcome = z.infer<typeof initOutcomeSchema>;

const checkDocumentSchema = outputObject({ id: 'CheckDocument' }, () => ({
  ...clusterStatusSchema.omit({ utilization: true }).shape,
  utilization: z.number().nullable().describe('Of the mean of the live brokers: the value of `binding`.'),
  binding: ratioSchema.nullable().describe('The fullest part of the limit. Of all resources, `bindingResource` binds.'),
  ratios: z.array(ratioSchema),
  namings: z.array(z.string()).describe('The ids of the metric namings that were recognized.'),
}));

const loadDocumentSchema = outputObject({ id: 'LoadDocument' }, () => ({
  ...trialSchema.shape,
  ...loadTotalsSchema.pick({ acknowledgedMessages: true, readMessages: true, errors: true }).shape,
  runId: z.string(),
  generatorCpuSeconds: z.number(),
}));

const runDocumentSchema = outputObject({ id: 'RunDocument' }, () => ({
  ...runWithTrialsSchema.shape,
  replay: replayOutcomeSchema.nullable(),
  study: studyResultSchema.nullable(),
  workers: z.array(workerRowSchema),
  leftovers: z.array(runArtifactSchema).describe('What it created in the cluster and has not removed yet.'),
  events: z.array(auditEventSchema).describe('Who started, stopped and resumed it. Newest first.'),
}));

const limitDocumentSchema = outputSchema({ id: 'LimitDocument' }, () => limitRowSchema.omit({ events: true }));

/** What each command prints with `--json`. schemas/commands.schema.json is made from this. */
export const DOCUMENTS = {
  error: z.object({ error: problemSchema }).describe('In place of any other, if the command fails.'),
  demo: z.object({ url: z.string(), configFile: z.string() }).describe('Once the page is up.'),
  init: initOutcomeSchema,
  validate: z
    .object({
      file: z.string(),
      clusters: z.array(z.string()),
      offeredForLoadTests: z.array(z.string()).describe('The clusters that a test may overload.'),
      unsetVariables: z.array(z.string()).describe('They are not set here, so their values were not checked.'),
      keysWithoutFile: z.array(z.string()).describe('Keys that name a file which is not here, such as api.tokenFile.'),
    })
    .describe('For a good config. A bad one gives `error`, with a line of its message for each mistake.'),
  check: checkDocumentSchema,
  'check --all': z.object({
    clusters: z
      .array(
        z.object({
          ...checkDocumentSchema.shape,
          forecast: forecastReplySchema.omit({ peaks: true, projection: true }),
        }),
      )
      .describe('Worst first, and within a state the fullest first.'),
  }),
  search: z.union([limitSchema, studyResultSchema]).describe('With `--vary`, the study.'),
  load: loadDocumentSchema,
  replay: z.object({ runId: z.string(), ...replayOutcomeSchema.shape }),
  'runs list': z.object({ runs: z.array(runSchema) }),
  'runs show': runDocumentSchema,
  'runs stop': z.object({
    runId: z.string(),
    status: runStatusSchema,
    wasRunning: z.boolean(),
    leftovers: z.array(runArtifactSchema),
  }),
  'runs invite': z.object({ runId: z.string(), command: z.string() }),
  'runs resume': z.union([limitSchema, studyResultSchema]),
  'limits list': z.object({ limits: z.array(limitDocumentSchema) }),
  'limits activate': limitDocumentSchema,
  'limits dismiss': limitDocumentSchema,
  'limits accept': limitDocumentSchema,
  'limits export': limitSchema,
  'limits export --format cruise-control': capacityFileSchema,
  'can-lose': z
    .object({ cluster: z.string(), ...lossOutcomeSchema.shape, ...lossAnswerSchema.shape })
    .describe('The outcome that was asked for, and all of them in `outcomes`.'),
  'can-lose --hours': z.object({ cluster: z.string(), ...safeHoursSchema.shape }),
  'can-lose --rolling': z.object({ cluster: z.string(), ...rollingAnswerSchema.shape }),
  plan: sizingAnswerSchema,
  fit: fitAnswerSchema,
  advise: z.object({
    cluster: z.string(),
    ...adviceSchema.shape,
    files: z.array(z.string()).describe('The names of those that were written to `--output`.'),
  }),
  forecast: z.object({ cluster: z.string(), ...forecastReplySchema.shape }),
  explain: z.object({ cluster: z.string(), ...explanationSchema.shape }),
  estimate: z.object({ cluster: z.string(), ...estimateReplySchema.shape }),
  drift: z.object({ cluster: z.string(), ...driftReplySchema.shape }),
  compare: comparisonReplySchema,
  report: z
    .object({ runId: z.string(), format: z.enum(RUN_FILE_FORMATS), file: z.string() })
    .describe('With `--output -`, the report itself is printed instead.'),
  serve: z.object({ url: z.string(), clusters: z.array(z.string()) }),
  rules: z.object({}).describe('In the format that was asked for.') as z.ZodType<object>,
  worker: z.object({ ended: z.enum(['interrupted', 'dismissed']) }),
};

export type Documents = { [Name in keyof typeof DOCUMENTS]: z.infer<(typeof DOCUMENTS)[Name]> };
