import {
  parseBytes,
  parseBytesPerSecond,
  parseCapacityBytes,
  parseCapacityRate,
  parseNumber,
  parseSeconds,
} from '../../base/units';
import { inRange, parseDayRanges, parseShare, type SizingField, type SizingOrder } from './order';

type Parsers = { [Field in SizingField]: (text: string) => NonNullable<SizingOrder[Field]> };

/** The text itself travels in a query, once it is known to be sound. */
function checkedDays(text: string): string {
  parseDayRanges(text);
  return text.trim();
}

const PARSERS: Parsers = {
  bytesPerSecond: parseBytesPerSecond,
  messageBytes: parseBytes,
  days: parseNumber,
  percentile: (text) => parseNumber(text.trim().replace(/^p|%$/i, '')),
  excludedDays: checkedDays,
  retentionSeconds: (text) => parseSeconds(text.replace(/(?<=\d ?d)ays?|(?<=\d ?h)ours?/i, '')),
  consumerGroups: parseNumber,
  partitions: parseNumber,
  growthRatio: parseShare,
  addedConsumerGroups: parseNumber,
  brokerLossRatio: parseShare,
  racks: parseNumber,
  replicationFactor: parseNumber,
  minInSyncReplicas: parseNumber,
  diskBytes: parseCapacityBytes,
  diskBytesPerSecond: parseCapacityRate,
  networkBytesPerSecond: parseCapacityRate,
  pricePerMonth: parseNumber,
};

/** A field as people type it, on the command line and in the form alike. */
export function parseSizingField<Field extends SizingField>(field: Field, text: string) {
  return inRange(field, PARSERS[field](text));
}
