/** What the routes of the planning answers add to the answers themselves, so that a page can draw them. */
import { z } from 'zod';
import { outputObject, outputSchema } from '../base/output-schema';
import { comparisonSchema } from '../planning/compare/compare';
import { regressionCheckSchema } from '../planning/compare/regression-check';
import { forecastSchema } from '../planning/forecast/forecast';
import { driftSchema } from '../planning/drift/drift';
import { limitSchema } from '../capacity/limit';
import { sizingAnswerSchema } from '../planning/sizing/answer';

export const sizingReplySchema = outputSchema({ id: 'SizingReply' }, () => {
  const [sized, unknown] = sizingAnswerSchema.options;
  const limit = limitSchema.nullable().describe('Without its trials.');
  return z.union([sized.extend({ limit }), unknown.extend({ limit })]);
});
export type SizingReply = z.infer<typeof sizingReplySchema>;

export const forecastReplySchema = outputObject({ id: 'ForecastReply' }, () => ({
  ...forecastSchema.shape,
  isDue: z.boolean().describe('Whether the line is reached, or likely to be soon enough for a ticket.'),
}));
export type ForecastReply = z.infer<typeof forecastReplySchema>;

export const driftReplySchema = outputObject({ id: 'DriftReply' }, () => ({
  ...driftSchema.shape,
  testCluster: z
    .string()
    .nullable()
    .describe('Where a search would renew the limit. Null if that cluster may not be loaded.'),
}));
export type DriftReply = z.infer<typeof driftReplySchema>;

export const comparisonReplySchema = outputObject({ id: 'ComparisonReply' }, () => ({
  ...comparisonSchema.shape,
  gate: regressionCheckSchema.nullable().describe('Null unless `failBelow` was given.'),
}));
