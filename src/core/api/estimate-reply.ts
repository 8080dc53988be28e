/** What `estimate` and its route answer. */
import { z } from 'zod';
import { outputObject } from '../base/output-schema';
import { formatBytesPerSecond } from '../base/units';
import { type Estimate, estimateSchema, hasFigures } from '../capacity/estimate';
import { compareWithLimit, limitComparisonSchema } from '../capacity/estimate-checks';
import { summarizeEstimate } from '../capacity/estimate-words';
import { basisOf, type Limit } from '../capacity/limit';

export const estimateReplySchema = outputObject({ id: 'EstimateReply' }, () => ({
  summary: z.string(),
  ...estimateSchema.shape,
  comparison: limitComparisonSchema.nullable().describe('Null without a limit, or without a figure.'),
}));
export type EstimateReply = z.infer<typeof estimateReplySchema>;

export function estimateReplyOf(estimate: Estimate, limit: Limit | null): EstimateReply {
  const comparison = limit && hasFigures(estimate) ? compareWithLimit(estimate, limit) : null;
  const ofLimit = comparison?.bytesPerSecond
    ? ` The ${basisOf(limit!)} limit comes first, and is ${formatBytesPerSecond(comparison.bytesPerSecond)} at this mix.`
    : '';
  return { summary: summarizeEstimate(estimate) + ofLimit, ...estimate, comparison };
}
