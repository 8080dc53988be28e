import { z } from 'zod';
import { outputObject, outputSchema } from '../base/output-schema';
import { maxBy } from '../base/statistics';
import { formatPercent, formatPercentAgainst } from '../base/units';
import { listNames } from '../base/words';
import type { SoftReason } from './boundary';
import { RESOURCE_NAMES, RESOURCES } from './resources';

/** Each reason as a clause. */
export const SOFT_REASONS: Record<SoftReason, string> = {
  'at-least': 'the search did not reach the limit',
  'untested-size': 'this message size was not tested',
  provisional: 'the limit is provisional',
  estimated: 'the limit is only an estimate from history',
  pending: 'the new limit is still pending',
  guideline: 'that is a guideline and no hard limit',
  throttled: 'the cloud holds packets back, which short bursts can also cause',
  'busy-share': 'a busy disk need not be a full one',
  blocked: 'congested request handlers hold them up',
};

/** Why a ratio is not firm, as a clause. Empty if it is. */
export const doubtsOf = ({ soft }: Pick<Ratio, 'soft'>) => listNames(soft.map((reason) => SOFT_REASONS[reason]));

export const resourceNameSchema = outputSchema({ id: 'ResourceName' }, () => z.enum(RESOURCE_NAMES));

const softReasonSchema = outputSchema(
  { id: 'SoftReason', description: 'Why a ratio may warn but never page. With `at-least` it reads "at most".' },
  () => z.enum(Object.keys(SOFT_REASONS) as SoftReason[]),
);

export const ratioSchema = outputObject(
  { id: 'Ratio', description: "One resource's use as a share of its capacity." },
  () => ({
    kind: resourceNameSchema,
    value: z.number(),
    soft: z.array(softReasonSchema).describe('Empty when the ratio is firm.'),
    broker: z
      .string()
      .optional()
      .describe("Whose it is, where Kafka gave it for an id and that broker's metrics are not known."),
    fullWithin: z
      .enum(['hours', 'days'])
      .optional()
      .describe('Only on the disk that is projected to fill first, once that pages or warns.'),
  }),
);
export type Ratio = z.infer<typeof ratioSchema>;

export const utilizationSchema = outputObject({ id: 'Utilization' }, () => ({
  binding: ratioSchema.describe('The largest ratio.'),
  ratios: z
    .array(ratioSchema)
    .describe('Every ratio that could be worked out: an unchecked ceiling or an unknown rate gives none.'),
}));
export type Utilization = z.infer<typeof utilizationSchema>;

export function fullestOf(ratios: readonly Ratio[]): Ratio | undefined {
  return maxBy(ratios, ({ value }) => value);
}

/** By these a resource can read 100% and have room. */
const ONLY_HINTS: readonly SoftReason[] = ['estimated', 'guideline', 'busy-share', 'blocked'];

/**
 * What is not known firmly may warn, but never pages. A hint goes no further than low headroom: it may stand for
 * years, and would hide a broker that is down. Some resources go by thresholds of their own.
 */
export function alertingOf({ kind, soft }: Ratio): 'page' | 'warn' | 'hint' | 'own' {
  if (soft.some((reason) => ONLY_HINTS.includes(reason))) {
    return 'hint';
  }
  return RESOURCES[kind].hasOwnAlerts ? 'own' : soft.length > 0 ? 'warn' : 'page';
}

/** "96%", "at most 130%", "85% (est.)". Beside a `threshold`, it never reads as the threshold itself. */
export function formatRatio({ value, soft }: Ratio, threshold?: number, isWorstCase = false): string {
  const percent = threshold === undefined ? formatPercent(value) : formatPercentAgainst(value, threshold);
  return `${isWorstCase || soft.includes('at-least') ? 'at most ' : ''}${percent}${soft.includes('estimated') ? ' (est.)' : ''}`;
}

/** "96% of its limit", "at most 130% of its ceiling on batches". */
export function describeRatio(...args: Parameters<typeof formatRatio>): string {
  return `${formatRatio(...args)} of ${RESOURCES[args[0].kind].capacityName}`;
}
