import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { lossAnswerSchema } from '../cluster/loss/answer';
import { runsOutSchema } from '../cluster/runs-out';
import { clusterStatusSchema, clusterSummarySchema, stateProblemSchema, trafficSampleSchema } from '../cluster/status';
import { runWithTrialsSchema } from '../testing/run';
import { LAUNCHER_NAMES } from '../testing/workers';
import { runRowSchema } from './run-replies';

const testabilitySchema = outputObject({ id: 'Testability' }, () => ({
  loadRefusal: z
    .string()
    .nullable()
    .describe('Why the config lets nobody load it. Null if it does; planning then checks the id that Kafka reports.'),
  launchers: z
    .array(z.enum(LAUNCHER_NAMES))
    .describe('Those that its config has what it takes for, the default first.'),
}));

const clusterRowSchema = outputObject({ id: 'ClusterRow' }, () => ({
  ...clusterSummarySchema.shape,
  ...testabilitySchema.shape,
  runsOut: runsOutSchema.nullable().describe('What runs out next, and when. Null if that is not known.'),
  sparkline: z
    .array(z.number().nullable())
    .describe('Peak utilization over the last `sparklineSeconds` in equal steps, oldest first. Null is a gap.'),
  labels: z.record(z.string(), z.string()),
}));
export type ClusterRow = z.infer<typeof clusterRowSchema>;

export const clustersSchema = outputObject({ id: 'Clusters' }, () => ({
  clusters: z
    .array(clusterRowSchema)
    .describe('Worst state first, and within a state the fullest. Two that are within three points keep their places.'),
  sparklineSeconds: z.number(),
  running: z.array(runRowSchema),
}));
export type Clusters = z.infer<typeof clustersSchema>;

export const clusterDetailSchema = outputObject({ id: 'ClusterDetail' }, () => ({
  ...clusterStatusSchema.shape,
  ...testabilitySchema.shape,
  loss: lossAnswerSchema.describe('What can-lose says of each scenario, from the same judgment as the state.'),
  runsOut: runsOutSchema.nullable().describe('What runs out next, and when. Null if that is not known.'),
  trail: z.array(trafficSampleSchema).describe('Oldest first, bounded.'),
  run: runWithTrialsSchema
    .nullable()
    .describe('The run in progress on this cluster, or on the one that it takes its limit from.'),
  limitId: z.number().nullable().describe('The stored limit that it is judged by. Null for a limit file, or none.'),
  nextRetestAt: z.string().nullable().describe('On the cluster that it takes its limit from. Null without a schedule.'),
}));
export type ClusterDetail = z.infer<typeof clusterDetailSchema>;

export const findingsSchema = outputObject(
  {
    id: 'Findings',
    description: 'What `check` would say of each cluster, from the metrics that the runner holds. Worst first.',
  },
  () => ({
    clusters: z.array(
      z.object({
        ...clusterSummarySchema.shape,
        problems: z
          .array(stateProblemSchema)
          .describe('Worst first. Those with a null `state` are blind spots and remarks.'),
        namings: z.array(z.string()).describe('The titles of the metric namings that were recognized.'),
        loadRefusal: z.string().nullable(),
      }),
    ),
  }),
);
export type Findings = z.infer<typeof findingsSchema>;
