import type { Scale } from '../../core/capacity/scale';

/** The ways to show a safe region. A cluster's page and the panel offer the same. */
export const UNIT_CHOICES = [
  { value: 'messages' as const, label: 'Messages/s' },
  { value: 'bytes' as const, label: 'MB/s' },
];

export const SCOPE_CHOICES = [
  { value: 'broker' as const, label: 'Per broker' },
  { value: 'cluster' as const, label: 'Whole cluster' },
];

/** Of the rate axis. On a linear one, half of the limit looks like half. A log one shows every message size well. */
export const SPACING_CHOICES = [
  { value: 'linear' as const, label: 'Linear' },
  { value: 'log' as const, label: 'Log' },
];
export type Spacing = (typeof SPACING_CHOICES)[number]['value'];

export const BYTES_PER_BROKER: Scale = { unit: 'bytes', brokerCount: null };
