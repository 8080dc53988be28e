import { Cron } from 'croner';
import { z } from 'zod';
import { choiceOf } from '../../core/base/choice';
import { messageOf } from '../../core/base/failure';
import { PROFILE_NAMES } from '../../core/capacity/limit';
import { MOST_SIZES } from '../../core/testing/order/run-order';
import { MOST_MESSAGE_BYTES } from '../../core/capacity/workload';
import { bytesSchema, checkedBy } from './values';

const EXAMPLE = 'five cron fields in quotes, such as "0 3 * * SUN"';

/** The first time after `afterMs`, on the wall clock. Null if there is none. */
export function nextRetestMs({ schedule, timezone }: { schedule: string; timezone: string }, afterMs: number) {
  return new Cron(schedule, { timezone, mode: '5-part' }).nextRun(new Date(afterMs))?.getTime() ?? null;
}

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en-US', { timeZone }));
  } catch {
    return false;
  }
}

function complaintAbout(schedule: string): string | undefined {
  // The library would also take a sixth field for seconds, and a date.
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(schedule)) {
    return `must be ${EXAMPLE}`;
  }
  try {
    return nextRetestMs({ schedule, timezone: 'UTC' }, Date.now()) === null ? 'never comes' : undefined;
  } catch (error) {
    // The library's messages quote parts of the schedule, which may have come from a variable.
    const field = /minute|hour|dayOfWeek|day|month/.exec(messageOf(error))?.[0].replace('dayOfWeek', 'weekday');
    return field ? `is not valid in its ${field} field` : `must be ${EXAMPLE}`;
  }
}

export const retestSchema = z
  .strictObject({
    schedule: z
      .string(`must be ${EXAMPLE}`)
      .trim()
      .superRefine(checkedBy(complaintAbout))
      .describe('Five cron fields, such as "0 3 * * SUN", or a name such as @weekly.'),
    timezone: z
      .string()
      .refine(isTimezone, 'must be a time zone, such as Europe/Berlin')
      .default('UTC')
      .describe('The IANA time zone of the schedule, such as Europe/Berlin. By default, UTC.'),
    sizes: z
      .array(bytesSchema.pipe(z.number().min(1).max(MOST_MESSAGE_BYTES)))
      .min(1)
      .max(MOST_SIZES)
      .optional()
      .describe("Payload sizes, such as [100, 1kB]. By default, the active limit's."),
    profile: choiceOf(PROFILE_NAMES)
      .optional()
      .describe('How long the trials are. By default, as for the active limit.'),
  })
  .transform(({ sizes, ...rest }) => ({ ...rest, sizesBytes: sizes }));
