/** Which resource binds, and on which broker. Every answer that names one takes it from this order. */
import type { Thresholds } from '../../capacity/congestion';
import { alertingOf, type Ratio } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';

/** One broker's ratio for one resource. */
export type Use = Ratio & { broker: string };

function gravityOfValue(ratio: Ratio, thresholds: Thresholds): number {
  const alerting = alertingOf(ratio);
  if (alerting !== 'hint' && ratio.value > thresholds.nearLimitRatio) {
    return alerting === 'warn' ? 3 : 4;
  }
  return ratio.value > headroomRatio(thresholds) ? (alerting === 'hint' ? 1 : 2) : 0;
}

/**
 * 0 is calm. A doubtful figure must not hide a firm one that is past the same threshold, however much larger it is. A
 * disk that is about to fill runs out first, however empty it is now.
 */
export function gravityOf(ratio: Ratio, thresholds: Thresholds): number {
  return Math.max(gravityOfValue(ratio, thresholds), ratio.fullWithin ? { hours: 4, days: 2 }[ratio.fullWithin] : 0);
}

/** The gravest first, and then the fullest. */
const worseFirstBy = (thresholds: Thresholds) => (a: Ratio, b: Ratio) =>
  gravityOf(b, thresholds) - gravityOf(a, thresholds) || b.value - a.value;

/** Of one broker's ratios. */
export function bindingOf(ratios: readonly Ratio[], thresholds: Thresholds): Ratio | undefined {
  return ratios.toSorted(worseFirstBy(thresholds))[0];
}

/** Each resource on its worst broker, worst first. The first binds. */
export function rankUses(
  brokers: ReadonlyArray<{ name: string; ratios: readonly Ratio[] }>,
  thresholds: Thresholds,
  counts = (_ratio: Ratio) => true,
): Use[] {
  const worseFirst = worseFirstBy(thresholds);
  const worst = new Map<ResourceName, Use>();
  for (const { name, ratios } of brokers) {
    for (const ratio of ratios) {
      const earlier = worst.get(ratio.kind);
      if (counts(ratio) && (!earlier || worseFirst(ratio, earlier) < 0)) {
        worst.set(ratio.kind, { ...ratio, broker: ratio.broker ?? name });
      }
    }
  }
  return [...worst.values()].sort(worseFirst);
}
