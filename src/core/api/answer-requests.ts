/** What the routes of the planning answers take. All are GETs, so a list is its items with commas between them. */
import { z } from 'zod';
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

export const canLoseSchema = ofClusterSchema.extend({
  /** Ids, or the names of their metrics. */
  brokers: list(1, 1000).optional(),
  rack: z.string().min(1).max(200).optional(),
  /** Only availability counts. */
  skipLoad: z.stringbool().optional(),
});

export const sizingSchema = ofClusterSchema.extend(sizingShape);

export const fitSchema = z.strictObject(fitShape);

/** The command takes a year. A runner that judges meanwhile should not hold that much. */
const MOST_ESTIMATE_DAYS = 90;

export const estimateSchema = ofClusterSchema.extend({
  days: z.coerce.number<number>().int().min(1).max(MOST_ESTIMATE_DAYS).optional(),
});

export const comparisonSchema = z.strictObject({
  /** The ids of stored limits or of the runs that found them, the baseline first. */
  limits: list(2, MOST_COMPARED),
  failBelow: z.coerce.number<number>().gt(0).max(1).optional(),
});

export const runFileSchema = z.strictObject({ format: z.enum(RUN_FILE_FORMATS).default('html') });
