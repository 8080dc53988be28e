/** What the routes of the planning answers take. All are GETs, so a list is its items with commas between them. */
import { z } from 'zod';
import { SCENARIOS } from '../cluster/loss/answer';
import { MOST_COMPARED } from '../planning/compare/compare';
import { RUN_FILE_FORMATS } from '../testing/report/report';
import { fitShape } from '../planning/sizing/fit';
import { sizingShape } from '../planning/sizing/order';
import { ofClusterSchema } from './requests';

const list = (least: number, most: number) =>
  z
    .string()
    .transform((text) => text.split(',').flatMap((item) => item.trim() || []))
    .pipe(z.array(z.string()).min(least).max(most));

const lost = {
  brokers: list(1, 1000).optional().describe('Ids, or the names of their metrics, separated by commas.'),
  rack: z.string().min(1).max(200).optional().describe('Every broker of this rack.'),
  scenario: z.enum(SCENARIOS).optional().describe('What is asked about without those. By default `any-one`.'),
};
const skipLoad = z.stringbool().optional().describe('Only availability counts.');
const at = z
  .string()
  .max(100)
  .optional()
  .describe('`peak` for the worst hour of the coming week, or a time in it with its zone, as 2027-01-05T02:00Z.');
const work = {
  forSeconds: z.coerce.number<number>().min(1).max(604_800).optional().describe('How long the work takes.'),
  timeZone: z.string().max(100).default('UTC').describe('Whose clock the hours go by, as Europe/Berlin.'),
};

export const canLoseSchema = ofClusterSchema.extend({ ...lost, skipLoad, at, ...work });

export const safeHoursSchema = ofClusterSchema.extend({ ...lost, ...work });

export const rollingSchema = ofClusterSchema.extend({
  together: z.coerce.number<number>().int().min(1).optional().describe('The most brokers in one step.'),
  ...{ skipLoad, at, ...work },
});

export const sizingSchema = ofClusterSchema.extend(sizingShape);

export const adviceSchema = ofClusterSchema.extend({
  drain: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('The broker to empty: its id, or the name of its metrics.'),
});

export const fitSchema = z.strictObject(fitShape);

/** The command takes a year. A runner that judges meanwhile should not hold that much. */
const MOST_ESTIMATE_DAYS = 90;

export const estimateSchema = ofClusterSchema.extend({
  days: z.coerce.number<number>().int().min(1).max(MOST_ESTIMATE_DAYS).optional(),
});

export const explainSchema = ofClusterSchema.extend({
  at: z
    .string()
    .max(100)
    .optional()
    .describe('A past time with its zone, as 2027-01-05T03:10Z, or how long ago, as 2h. By default now.'),
});

export const comparisonSchema = z.strictObject({
  limits: list(2, MOST_COMPARED).describe(
    'The ids of stored limits or of the runs that found them, with commas between them and the baseline first.',
  ),
  failBelow: z.coerce
    .number<number>()
    .gt(0)
    .max(1)
    .optional()
    .describe('The share of the baseline that each limit must keep.'),
});

export const runFileSchema = z.strictObject({ format: z.enum(RUN_FILE_FORMATS).default('html') });
