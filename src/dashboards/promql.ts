import { identityOf, Selectors } from '../core/cluster/selectors';
import type { SeriesKey } from '../core/cluster/series';
import { STATES } from '../core/cluster/conditions/states';

/** The states, and last a cluster that no runner reports any more. A query gives a state as its place here. */
export const SHOWN_STATES = [...STATES, 'no-runner'] as const;
export type ShownState = (typeof SHOWN_STATES)[number];

/** Worst first, with a lost runner next to unknown, so that a table sorted by this puts neither among the calm. */
export function stateCode(state: ShownState): number {
  return state === 'no-runner' ? STATES.indexOf('unknown') - 0.5 : STATES.indexOf(state);
}

/** Every query gives one series for a cluster or broker however many runners report it, and takes the worse figure. */
export class Queries extends Selectors {
  now(key: SeriesKey, worse: 'max' | 'min' = 'max', matcher?: string): string {
    return `${worse} by (${identityOf(key)}) (${this.raw(key, matcher)})`;
  }

  /** The utilization, with what it is measured against as the label `basis`. */
  utilizationByBasis(): string {
    const [utilization, basis] = [this.now('utilization'), `topk by (kafka_cluster) (1, ${this.raw('basis')})`];
    return `${utilization} * on (kafka_cluster) group_left (basis) ${basis} or on (kafka_cluster) ${utilization}`;
  }

  /** 1 where an estimate stands in for the limit, and 0 where there is a limit. */
  isEstimated(): string {
    const among = (matcher?: string) => `max by (kafka_cluster) (${this.raw('basis', matcher)})`;
    return `${among('basis="estimated"')} or 0 * ${among()}`;
  }

  /** The worst of each step, so that a long range hides no peak. A step may be too short to hold a sample. */
  peak(key: SeriesKey, worse: 'max' | 'min' = 'max', by = identityOf(key)): string {
    return `${worse} by (${by}) (${worse}_over_time(${this.raw(key)}[$__interval]) or ${this.raw(key)})`;
  }

  /** The series of an `_info` kind, by the label that holds its word. */
  words(key: SeriesKey, label: string): string {
    return `max by (${identityOf(key)}, ${label}) (${this.raw(key)})`;
  }

  /** One word for each cluster or broker, also while two runners disagree. */
  word(key: SeriesKey, label: string): string {
    return `topk by (${identityOf(key)}) (1, ${this.words(key, label)})`;
  }

  busiestBroker(): string {
    return `max by (kafka_cluster) (${this.raw('brokerUtilization')})`;
  }

  /** The ratio that binds in each cluster, with its resource and broker as labels. */
  binding(): string {
    return `topk by (kafka_cluster) (1, max by (kafka_cluster, resource, broker) (${this.raw('bindingResource')}))`;
  }

  /** One series for each resource, with its worst broker as a label and its place in the runner's order as the value. */
  resourceRanks(): string {
    return `bottomk by (resource) (1, min by (resource, broker) (${this.raw('resourceRank')}))`;
  }

  resourceRatios(): string {
    return `max by (resource) (${this.raw('brokerResource')} and on (resource, broker) ${this.resourceRanks()})`;
  }

  state(): string {
    const gone = `max by (kafka_cluster) (last_over_time(${this.raw('clusterInfo')}[$__range]))`;
    return `${this.worstState((series) => series)} or ${stateCode('no-runner')} * ${gone}`;
  }

  stateOverTime(): string {
    return this.worstState((series) => `(max_over_time(${series}[$__interval]) or ${series})`);
  }

  /** Prometheus repeats a series' last sample for up to five minutes, so the time since that sample counts too. */
  dataAge(): string {
    const age = this.raw('metricsAge');
    return `min by (kafka_cluster) (${age} + time() - timestamp(${age}))`;
  }

  private worstState(read: (series: string) => string): string {
    const codes = STATES.map((state) => `${stateCode(state)} * (${read(this.raw('state', `state="${state}"`))} == 1)`);
    return `min by (kafka_cluster) (${codes.join(' or ')})`;
  }
}
