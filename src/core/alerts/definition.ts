import type { Code } from '../base/codes/catalog';
import type { Comparison } from '../cluster/conditions/comparison';
import type { ConditionName } from '../cluster/conditions/conditions';
import type { Hold } from './timing';

export const NAME_PREFIX = 'KafkaHeadroom';
export const GROUP_NAME = 'kafka-headroom';

export type Trigger =
  /** One of the conditions that the runner judges by. `reason` is the scenario whose first objection says why. */
  | ({ kind: 'comparison'; name: ConditionName; reason?: 'any-one' | 'largest-rack' } & Comparison)
  /** One and the same broker has been down or catching up for the whole hold time. */
  | { kind: 'broker-away' }
  /** The limit was measured under other conditions, or cannot be read. */
  | { kind: 'limit-misfit' }
  /** The cluster had a limit, and has none though nobody removed it. */
  | { kind: 'limit-lost' }
  /** Some runner has a problem of its own, which it reports on each of its clusters. */
  | { kind: 'runner-problem'; codes: readonly Code[] }
  /** The cluster is not seen. With `pages`: for the whole hold time, or soon after another page. */
  | { kind: 'blind'; lacks: 'metrics' | 'runner'; pages: boolean }
  /** No runner is scraped, and none is remembered. */
  | { kind: 'no-runner' }
  /** A runner's series lack its own `kafka_cluster` label, so the rules cannot tell its clusters apart. */
  | { kind: 'label-lost' };

/** One alert. It fires once for a cluster, however many brokers are affected. */
export interface AlertDefinition {
  name: string;
  severity: 'critical' | 'warning';
  condition: Trigger;
  hold: Hold;
  /** Whether a load test brings it about, and so silences it. */
  isCapacity: boolean;
  /** When it fires, with no figures. */
  meaning: string;
  /** May use {cluster}, {broker}, {reason}, {figure}, {threshold} and {hold}, and {resource}, {use} or {overload} for a resource. */
  summary: string;
  /** Where the alert names a resource, that resource's own advice comes before this. */
  advice: string;
}

export function isPerCluster({ condition }: AlertDefinition): boolean {
  return !['no-runner', 'label-lost', 'runner-problem'].includes(condition.kind);
}

/** Utilization and the other ratios must get this far back from their threshold before an alert ends. */
const RATIO_MARGIN = 0.03;

export function recoveryMargin({ condition }: AlertDefinition): number {
  return condition.kind === 'comparison' && condition.unit === 'ratio' ? RATIO_MARGIN : 0;
}

/** The heading of its section in the runbook, as Markdown renderers make an anchor of it. */
export function runbookAnchor({ name }: AlertDefinition): string {
  return name.toLowerCase();
}
