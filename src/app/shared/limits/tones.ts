import type { Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { Ratio } from '../../../core/capacity/ratio';
import { gravityOf } from '../../../core/cluster/conditions/binding';

const BY_GRAVITY = ['info', 'warning', 'warning', 'error', 'error'] as const;

/** Where a ratio stands against the cluster's thresholds. */
export function toneOfRatio(ratio: Ratio, { thresholds }: ClusterDetail): Look['tone'] {
  return BY_GRAVITY[gravityOf(ratio, thresholds)]!;
}
