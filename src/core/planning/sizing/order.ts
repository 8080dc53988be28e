import { z } from 'zod';
import { messageOf, UsageError } from '../../base/failure';
import { dateOf, dayOf, PEAK_DAYS } from '../peaks/peak';
import { MOST_MESSAGE_BYTES } from '../../capacity/workload';

/** A query holds only text. */
const number = () => z.coerce.number<number>();

export const DEFAULT_PEAK_DAYS = 30;
/** Of a new topic. */
export const DEFAULT_CONSUMER_GROUPS = 1;
const MOST_RETENTION_SECONDS = 100 * 365 * 86_400;

/** Days since 1970, each a first and a last, from text such as "2026-11-27,2026-12-24..2026-12-26". */
export function parseDayRanges(text: string): Array<[first: number, last: number]> {
  const dayIn = (date: string) => {
    const day = /^\d{4}-\d\d-\d\d$/.test(date) ? dayOf(Date.parse(date)) : NaN;
    // The parser takes February 30 for a day in March.
    if (Number.isNaN(day) || dateOf(day) !== date) {
      throw new UsageError('bad-quantity', `"${date}" is not a day. Write 2026-11-27, or 2026-12-24..2026-12-26.`);
    }
    return day;
  };
  const ranges = text
    .split('..')
    .map((part) => part.trim())
    .join('..')
    .split(/[\s,]+/)
    .filter(Boolean);
  return ranges.map((range) => {
    const ends = range.split('..').map(dayIn);
    if (ends.length > 2 || ends[0]! > ends.at(-1)!) {
      throw new UsageError('bad-quantity', `"${range}" is not a range of days. Give the first, and then the last.`);
    }
    return [ends[0]!, ends.at(-1)!];
  });
}

const dayRanges = () =>
  z
    .string()
    .max(2000)
    .superRefine((text, context) => {
      try {
        parseDayRanges(text);
      } catch (error) {
        context.addIssue({ code: 'custom', message: messageOf(error) });
      }
    });

/** What to size a cluster for. It is the cluster's observed peak, and any rate and size on top of that. */
export const sizingShape = {
  bytesPerSecond: number()
    .positive()
    .max(1e15)
    .optional()
    .describe('Traffic to add, for the whole cluster, as brokers count it.'),
  messageBytes: number().min(1).max(MOST_MESSAGE_BYTES).optional().describe('The size of its messages.'),
  isTotal: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe("Plan for that traffic alone, without the cluster's peak."),
  days: number()
    .int()
    .min(1)
    .max(PEAK_DAYS)
    .default(DEFAULT_PEAK_DAYS)
    .describe('How many days back to look for the peak.'),
  percentile: number()
    .min(50)
    .max(100)
    .optional()
    .describe('Use this percentile of the daily peaks, in place of the highest.'),
  excludedDays: dayRanges()
    .optional()
    .describe('Days in UTC whose peaks do not count, such as 2026-11-27,2026-12-24..2026-12-26.'),
  retentionSeconds: number()
    .min(1)
    .max(MOST_RETENTION_SECONDS)
    .optional()
    .describe('How long the added traffic is kept. Without any, how long all traffic is.'),
  consumerGroups: number().int().min(0).max(1000).optional().describe('How many groups read the added traffic.'),
  partitions: number().int().min(1).max(1_000_000).optional().describe('How many partitions take the added traffic.'),
  growthRatio: number().gt(-1).max(1000).default(0).describe('How much more traffic there will be. 0.3 is 30% more.'),
  addedConsumerGroups: number()
    .int()
    .min(0)
    .max(1000)
    .default(0)
    .describe('Further groups that read all of the traffic.'),
  brokerLossRatio: number()
    .min(0)
    .max(0.9)
    .optional()
    .describe("The share of brokers that may go. By default, the cluster's threshold."),
  racks: number()
    .int()
    .min(2)
    .max(100)
    .optional()
    .describe('Fill this many racks equally, and outlast the loss of one.'),
  replicationFactor: number()
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("Replicas of each partition. By default, as in the cluster's topics."),
  minInSyncReplicas: number()
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("The minimum ISR. By default, as in the cluster's topics."),
  diskBytes: number().min(1e6).max(1e18).optional().describe('The disk of one broker.'),
  diskBytesPerSecond: number().min(1e3).max(1e15).optional().describe("What one broker's disks sustain."),
  networkBytesPerSecond: number().min(1e3).max(1e15).optional().describe("What one broker's link sustains."),
  pricePerMonth: number().positive().max(1e12).optional().describe('What one broker costs.'),
};

const sizingOrderSchema = z.strictObject(sizingShape);
export type SizingOrder = z.output<typeof sizingOrderSchema> & {
  /** Of the rate alone, where that is a new topic. The cluster's own topics then keep theirs. */
  topicReplicationFactor?: number;
};
export type SizingField = Exclude<keyof typeof sizingShape, 'isTotal'>;

const RANGES: Record<SizingField, string> = {
  bytesPerSecond: 'Give a rate over 0 and up to 1,000 TB/s',
  messageBytes: 'Give a size from 1 B to 16 MB',
  days: `Give a whole number from 1 to ${PEAK_DAYS}`,
  percentile: 'Give a percentile from 50 to 100',
  excludedDays: 'Give fewer days, or ranges such as 2026-12-24..2026-12-26',
  retentionSeconds: 'Give a time from 1 s to 100 years',
  consumerGroups: 'Give a whole number from 0 to 1,000',
  partitions: 'Give a whole number from 1 to 1,000,000',
  diskBytes: 'Give a size from 1 MB to 1,000 PB',
  diskBytesPerSecond: 'Give a rate from 1 kB/s to 1,000 TB/s',
  networkBytesPerSecond: 'Give a rate from 1 kB/s to 1,000 TB/s',
  pricePerMonth: 'Give a price over 0',
  growthRatio: 'Give more than -100% and at most 100,000%',
  addedConsumerGroups: 'Give a whole number from 0 to 1,000',
  brokerLossRatio: 'Give 0% to 90%',
  racks: 'Give a whole number from 2 to 100',
  replicationFactor: 'Give a whole number from 1 to 100',
  minInSyncReplicas: 'Give a whole number from 1 to 100',
};

/** Throws for a value that is out of its field's range, so that a flag and a form field say the same of it. */
export function inRange<Value>(field: SizingField, value: Value): Value {
  if (!sizingShape[field].safeParse(value).success) {
    throw new UsageError('bad-quantity', `${RANGES[field]}.`);
  }
  return value;
}

/** "30%", or a share such as "0.3". A bare 30 or 1.5 is refused, since it could be a percentage or a factor. */
export function parseShare(text: string): number {
  const [, amount, percent] = /^([+-]?(?:\d+(?:\.\d+)?|\.\d+))\s*(%?)$/.exec(text.trim()) ?? [];
  if (!Number.isFinite(Number(amount)) || (!percent && Math.abs(Number(amount)) >= 1)) {
    throw new UsageError('bad-quantity', `"${text}" is not a share. Give a percentage, such as 30%.`);
  }
  return Number(amount) / (percent ? 100 : 1);
}

export function toSizingOrder(fields: Partial<SizingOrder>): SizingOrder {
  return sizingOrderSchema.parse(fields);
}
