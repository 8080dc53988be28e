/**
 * The cause that an alert speaks of. Like its resource, it is looked up for the words and is no label, so a new cause
 * neither restarts the hold time nor pages again.
 */
import { RATIO_VIEWS } from '../cluster/conditions/figure-values';
import type { AlertDefinition } from './definition';
import type { RuleSelectors } from './promql';

/** At most one series for a cluster, with the sentence as `reason`, which no cluster may use as a label of its own. */
export function causeQuery({ condition, isCapacity }: AlertDefinition, select: RuleSelectors): string | undefined {
  if (!isCapacity || condition.kind !== 'comparison') {
    return undefined;
  }
  const { figure, reason: scenario } = condition;
  const ofTraffic = select.raw('cause', 'resource!="disk-space"');
  // A rise explains only the alerts that it can have raised.
  const fitting = (): string => {
    if (scenario) {
      return `${ofTraffic} and on (kafka_cluster) ${select.raw('lossOverload', `scenario="${scenario}"`)}`;
    }
    if (figure === 'firmDiskFull' || figure === 'anyDiskFull') {
      return select.raw('cause', 'resource="disk-space"');
    }
    if (figure === 'underMinIsr') {
      return select.raw('cause', 'cause="lost-broker"');
    }
    return figure in RATIO_VIEWS ? select.raw('cause', 'short="true"') : ofTraffic;
  };
  return `topk by (kafka_cluster) (1, label_replace(${fitting()}, "reason", "$1", "sentence", "(?s)(.*)"))`;
}
