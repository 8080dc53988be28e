import type { Ratio, RatioKind, SoftReason } from '../../core/limit/ratio';
import { formatPercent } from '../../core/units';

export const RATIO_NAMES: Record<RatioKind, string> = {
  boundary: 'Traffic in',
  'bytes-out': 'Bytes out',
  batches: 'Batches',
};

export const SOFT_REASONS: Record<SoftReason, string> = {
  'at-least': 'the test did not reach the limit',
  'untested-size': 'this message size was not tested',
  provisional: 'the limit is provisional',
};

export function formatRatio({ value, soft }: Ratio): string {
  return `${soft.includes('at-least') ? 'at most ' : ''}${formatPercent(value)}`;
}
