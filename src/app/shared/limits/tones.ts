import type { Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { alertingOf, type Ratio } from '../../../core/capacity/ratio';

/** Where a ratio stands against the cluster's thresholds. */
export function toneOfRatio(ratio: Ratio, { thresholds, headroomRatio }: ClusterDetail): Look['tone'] {
  if (ratio.value > thresholds.nearLimitRatio && alertingOf(ratio) !== 'hint') {
    return 'error';
  }
  return ratio.value > headroomRatio ? 'warning' : 'info';
}
