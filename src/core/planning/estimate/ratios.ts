/** The resources that follow the traffic, and their ratios in the past. */
import type { Thresholds } from '../../capacity/congestion';
import { type Capacities, smallestCapacities } from '../../capacity/hardware';
import type { BrokerHistory } from '../../capacity/history/cluster-history';
import type { LoadMeasure } from '../../capacity/load';
import { type ResourceName, RESOURCES } from '../../capacity/resources';
import { inbound, outbound } from './flows';

/** The cost of these must be learned. */
export const TIME_RESOURCES = ['handlers', 'network-threads', 'cpu'] as const;
export type TimeResource = (typeof TIME_RESOURCES)[number];

/** These are full at a rate of bytes, which Kafka's own flow alone would reach at the latest. */
export const RATE_RESOURCES = [
  { resource: 'network-in', capacity: 'networkBytesPerSecond', flowOf: inbound },
  { resource: 'network-out', capacity: 'networkBytesPerSecond', flowOf: outbound },
  { resource: 'disk-io', capacity: 'diskBytesPerSecond', flowOf: inbound },
] as const;

export const ESTIMATED_RESOURCES = [...TIME_RESOURCES, ...RATE_RESOURCES.map(({ resource }) => resource)];

/** A disk's busy share says nothing of how full it is. */
export const measuresOf = (resource: ResourceName): LoadMeasure[] =>
  RESOURCES[resource].measures.filter((measure) => measure !== 'diskBusyRatio');

export interface EstimateSettings {
  thresholds: Thresholds;
  /** Of each broker that runs now, by name. What is not known of a broker is taken to be the smallest of these. */
  capacities: ReadonlyMap<string, Capacities>;
}

/** A resource's ratio in a step. NaN is unknown. */
export type RatioAt = (broker: BrokerHistory, step: number) => number;

export class RatioReader {
  readonly thresholds: Thresholds;
  private readonly capacities: ReadonlyMap<BrokerHistory, Capacities>;

  constructor(brokers: readonly BrokerHistory[], { thresholds, capacities }: EstimateSettings) {
    const smallest = smallestCapacities([...capacities.values()]);
    const ownOf = ({ name }: BrokerHistory) => smallestCapacities([capacities.get(name) ?? {}]);
    this.thresholds = thresholds;
    this.capacities = new Map(brokers.map((broker) => [broker, { ...smallest, ...ownOf(broker) }]));
  }

  readonly capacitiesOf = (broker: BrokerHistory): Capacities => this.capacities.get(broker)!;

  /** The table's ratios are in proportion to their measures, so it is asked only once for each broker. */
  of(resource: ResourceName): RatioAt {
    const measures = measuresOf(resource);
    const unit = Object.fromEntries(measures.map((measure) => [measure, 1 / measures.length]));
    const scaleOf = (capacities: Capacities) =>
      RESOURCES[resource].ratio(unit, { limit: null, thresholds: this.thresholds, capacities })?.value ?? NaN;
    const scales = new Map([...this.capacities].map(([broker, capacities]) => [broker, scaleOf(capacities)]));
    return (broker, step) =>
      scales.get(broker)! * measures.reduce((total, measure) => total + (broker.columns[measure]?.[step] ?? NaN), 0);
  }
}
