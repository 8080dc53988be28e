/** What routes take: a GET in its query, a POST as a JSON body. A key that is not listed is refused. */
import { z } from 'zod';
import { RULE_FORMATS } from '../alerts/formats';
import { DATASOURCE_UID } from '../alerts/grafana-rules';
import { runOrderSchema } from '../testing/order/run-order';

const MOST_HISTORY_POINTS = 2000;
const MOST_PAGE_SIZE = 100;
export const MAX_LIMIT_FILE_BYTES = 5_000_000;

/** A configured name. It never stands in a path, where Grafana's proxy would decode its `/` and `%`. */
const cluster = z.string().min(1).max(200);
/** A query holds only text. */
const whole = (lowest: number, highest: number) => z.coerce.number<number>().int().min(lowest).max(highest);
const timeMs = whole(0, 8.64e15);
/** The cluster's name as the user typed it. Anything else is refused with `not-confirmed`. */
const confirm = z.string();
const datasourceUid = z.string().regex(DATASOURCE_UID, "Give a data source's uid");

export const nothingSchema = z.strictObject({});
export const ofClusterSchema = z.strictObject({ cluster });

export const historySchema = z
  .strictObject({
    cluster,
    /** Milliseconds since 1970. */
    fromMs: timeMs,
    toMs: timeMs,
    /** The most points to return. */
    points: whole(2, MOST_HISTORY_POINTS).default(500),
  })
  .refine(({ fromMs, toMs }) => fromMs < toMs, { message: 'Must be after fromMs', path: ['toMs'] });

export const pageSchema = z.strictObject({
  /** Left out, all clusters. */
  cluster: cluster.optional(),
  /** The first is 1. */
  page: whole(1, 1e9).default(1),
  pageSize: whole(1, MOST_PAGE_SIZE).default(20),
});

export const planSchema = z.strictObject({ cluster, request: runOrderSchema });

export const startSchema = planSchema.extend({
  confirm,
  /**
   * Random, and made once for each filled-in form. The same key gives the same run, however often it is sent; with
   * another order it is refused. A refused start leaves its key unused.
   */
  idempotencyKey: z.string().regex(/^[\w.:-]{8,100}$/, 'Give 8 to 100 letters, digits or any of _ . : -'),
});

export const resumeSchema = z.strictObject({ confirm });

/** Retired: nothing is granted or stored. The dashboards take their annotations from the runner's series. */
export const annotateSchema = z.discriminatedUnion('step', [
  z.strictObject({ step: z.literal('claim') }),
  z.strictObject({
    step: z.literal('save'),
    annotationId: z.int().min(1),
    endedAt: z.iso.datetime().nullable(),
  }),
]);

export const importSchema = z.strictObject({
  cluster,
  /** For messages and the record. */
  fileName: z.string().min(1).max(200).default('limit.json'),
  /** The file as it is, up to MAX_LIMIT_FILE_BYTES. */
  text: z.string(),
  activate: z.boolean().default(false),
});

export const ruleFileSchema = z.strictObject({ format: z.enum(RULE_FORMATS), datasourceUid: datasourceUid.optional() });
export const ruleGroupSchema = z.strictObject({ datasourceUid });
