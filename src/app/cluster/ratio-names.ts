import type { RatioKind } from '../../core/limit/ratio';

export const RATIO_NAMES: Record<RatioKind, string> = {
  boundary: 'Traffic in',
  'bytes-out': 'Bytes out',
  batches: 'Batches',
};
