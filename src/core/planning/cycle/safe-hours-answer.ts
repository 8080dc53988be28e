/** What `can-lose --hours` answers. */
import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { ratioSchema } from '../../capacity/ratio';
import { lossOutcomeSchema, lossVerdictSchema } from '../../cluster/loss/answer';

const safeHourSchema = outputObject({ id: 'SafeHour' }, () => ({
  from: z.string().describe('An ISO time. The first hour begins now.'),
  date: z.string().describe('On the clock of `timeZone`, as 2027-01-05.'),
  hour: z.number().describe('0 to 23 on that clock. Where the clocks change, a day has one twice or lacks one.'),
  verdict: lossVerdictSchema,
  capacity: lossVerdictSchema.describe("The verdict on the survivors' load alone."),
  fullest: ratioSchema.nullable().describe('Of the resources that follow the traffic, the fullest on any survivor.'),
  summary: z.string(),
}));
export type SafeHour = z.infer<typeof safeHourSchema>;

const safeWindowSchema = outputObject({ id: 'SafeWindow' }, () => ({
  from: z.string().describe('An ISO time. Now, for a window that is open.'),
  to: z.string().nullable().describe('Null if it outlasts the 7 days.'),
  summary: z.string().describe('"Tue Jan 5, 01:00 to 07:00".'),
}));
export type SafeWindow = z.infer<typeof safeWindowSchema>;

export const safeHoursSchema = outputObject({ id: 'SafeHours' }, () => ({
  scenario: lossOutcomeSchema.shape.scenario,
  subject: z.string().describe('For people: "any one broker", "broker 2", "the largest rack".'),
  timeZone: z.string(),
  forSeconds: z.number().describe('How long the work takes. No window is shorter.'),
  isOpen: z.boolean().describe('Whether the work can start now.'),
  next: safeWindowSchema.nullable().describe('The window that is open, or else the next. Null if there is none.'),
  windows: z.array(safeWindowSchema).describe('In each, every hour is a yes.'),
  summary: z.string(),
  hours: z.array(safeHourSchema).describe('Those of the next 7 days.'),
  assumptions: z.array(z.string()),
}));
export type SafeHours = z.infer<typeof safeHoursSchema>;
