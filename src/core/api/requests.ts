/** What routes take: a GET in its query, a POST as a JSON body. A key that is not listed is refused. */
import { z } from 'zod';
import { RULE_FORMATS } from '../alerts/formats';
import { DATASOURCE_UID } from '../alerts/grafana-rules';
import { runOrderSchema } from '../testing/order/run-order';

const MOST_HISTORY_POINTS = 2000;
const MOST_PAGE_SIZE = 100;
export const MAX_LIMIT_FILE_BYTES = 5_000_000;

/** It never stands in a path, where Grafana's proxy would decode its `/` and `%`. */
const cluster = z
  .string()
  .min(1)
  .max(200)
  .describe('A name from the config. Where it is optional, leaving it out means all.');
/** A query holds only text. */
const whole = (lowest: number, highest: number) => z.coerce.number<number>().int().min(lowest).max(highest);
const timeMs = whole(0, 8.64e15).describe('Milliseconds since 1970.');
const confirm = z.string().describe("The cluster's name again. Anything else is refused with `not-confirmed`.");
const datasourceUid = z
  .string()
  .regex(DATASOURCE_UID, "Give a data source's uid")
  .describe("The uid of Grafana's Prometheus data source.");

export const nothingSchema = z.strictObject({});
export const ofClusterSchema = z.strictObject({ cluster });

export const historySchema = z
  .strictObject({
    cluster,
    fromMs: timeMs,
    toMs: timeMs,
    points: whole(2, MOST_HISTORY_POINTS).default(500).describe('The most points to return.'),
  })
  .refine(({ fromMs, toMs }) => fromMs < toMs, { message: 'Must be after fromMs', path: ['toMs'] });

export const pageSchema = z.strictObject({
  cluster: cluster.optional(),
  page: whole(1, 1e9).default(1).describe('The first is 1.'),
  pageSize: whole(1, MOST_PAGE_SIZE).default(20),
});

export const planSchema = z.strictObject({ cluster, request: runOrderSchema });

export const startSchema = planSchema.extend({
  confirm,
  idempotencyKey: z
    .string()
    .regex(/^[\w.:-]{8,100}$/, 'Give 8 to 100 letters, digits or any of _ . : -')
    .describe(
      'Makes a start safe to repeat: the same key gives the same run, and is refused with another order. A refused start leaves its key unused.',
    ),
});

export const resumeSchema = z.strictObject({ confirm });

export const importSchema = z.strictObject({
  cluster,
  fileName: z.string().min(1).max(200).default('limit.json').describe('For messages and the record.'),
  text: z.string().describe('The limit file as it is.'),
  activate: z.boolean().default(false),
});

export const ruleFileSchema = z.strictObject({ format: z.enum(RULE_FORMATS), datasourceUid: datasourceUid.optional() });
export const ruleGroupSchema = z.strictObject({ datasourceUid });
