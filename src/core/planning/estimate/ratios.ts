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

/** A resource's ratio in a step. NaN is unknown. */
export type RatioAt = (broker: BrokerHistory, step: number) => number;

/** Of each capacity, the last that was known. */
function lastCapacities({ capacities: changes }: BrokerHistory): Capacities {
  return Object.assign({}, ...changes.map(({ capacities }) => smallestCapacities([capacities])));
}

export class RatioReader {
  private readonly last: ReadonlyMap<BrokerHistory, Capacities>;

  constructor(
    brokers: readonly BrokerHistory[],
    readonly thresholds: Thresholds,
  ) {
    this.last = new Map(brokers.map((broker) => [broker, lastCapacities(broker)]));
  }

  readonly capacitiesOf = (broker: BrokerHistory): Capacities => this.last.get(broker)!;

  /** The table's ratios are in proportion to their measures, so it is asked only when a broker's capacities change. */
  of(resource: ResourceName): RatioAt {
    const measures = measuresOf(resource);
    const unit = Object.fromEntries(measures.map((measure) => [measure, 1 / measures.length]));
    const scaleOf = (capacities: Capacities) =>
      RESOURCES[resource].ratio(unit, { limit: null, thresholds: this.thresholds, capacities })?.value ?? NaN;
    const scalesOf = (broker: BrokerHistory) => {
      const last = scaleOf(this.capacitiesOf(broker));
      const changes = broker.capacities.map(({ step, capacities }) => ({ step, scale: scaleOf(capacities) || last }));
      if (changes.every(({ scale }) => Object.is(scale, last))) {
        return last;
      }
      const byStep = new Float32Array(broker.presence.length);
      changes.forEach(({ step, scale }, index) => byStep.fill(scale, step, changes[index + 1]?.step));
      return byStep;
    };
    const scales = new Map([...this.last.keys()].map((broker) => [broker, scalesOf(broker)]));
    return (broker, step) => {
      const scale = scales.get(broker)!;
      const use = measures.reduce((total, measure) => total + (broker.columns[measure]?.[step] ?? NaN), 0);
      return use * (typeof scale === 'number' ? scale : scale[step]!);
    };
  }
}
