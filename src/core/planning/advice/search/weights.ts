/** Roughly how much of a resource one partition takes. It only orders and prunes: the model judges every move. */
import { FLOWS, HOLDINGS, type Load, loadOf, MEASURES, type Movement } from '../../../capacity/load';
import { RESOURCE_NAMES, type ResourceName, RESOURCES } from '../../../capacity/resources';
import { holdingOf } from '../../../cluster/model/holdings';
import type { Broker, ClusterModel } from '../../../cluster/model/model';

function movingOnlyBy(movements: readonly Movement[]): ResourceName[] {
  const isOf = (name: ResourceName) => (each: (typeof MEASURES)[number]) =>
    each.movement !== 'stays' && RESOURCES[name].measures.includes(each.measure);
  return RESOURCE_NAMES.filter((name) => {
    const own = MEASURES.filter(isOf(name));
    return own.length > 0 && own.every(({ movement }) => movements.includes(movement));
  });
}

/** The resources that a partition's leader uses, and those that each of its replicas does. */
export const OF_LEADERS: readonly ResourceName[] = [...movingOnlyBy(FLOWS), 'pending-limit'];
export const OF_REPLICAS: readonly ResourceName[] = movingOnlyBy(HOLDINGS);
export const MOVABLE = [...OF_LEADERS, ...OF_REPLICAS];

const ONE = { value: 1, origin: 'typed' } as const;
const UNIT_CAPACITIES = {
  cores: ONE,
  networkBytesPerSecond: ONE,
  diskBytes: ONE,
  diskBytesPerSecond: ONE,
  partitions: ONE,
};

export class Weights {
  private readonly known = new Map<ResourceName, (index: number) => number>();

  constructor(private readonly model: ClusterModel) {}

  /** In the resource's own unit where brokers have a capacity for it, and otherwise as a ratio. */
  usesOf(kind: ResourceName): (index: number) => number {
    return this.known.get(kind) ?? this.known.set(kind, this.remembering(kind)).get(kind)!;
  }

  /** What a use is divided by to give this broker's ratio. */
  capacityOf(kind: ResourceName, { load, capacities }: Broker): number {
    return RESOURCES[kind].source === 'broker'
      ? (RESOURCES[kind].ratio(load.most, { limit: null, capacities })?.of?.capacity.value ?? Infinity)
      : 1;
  }

  private remembering(kind: ResourceName): (index: number) => number {
    const { limit, estimate, thresholds, partitions } = this.model;
    const sources = { limit, estimate, thresholds, capacities: UNIT_CAPACITIES };
    const uses = new Float64Array(partitions!.all.length).fill(NaN);
    return (index) => {
      if (Number.isNaN(uses[index])) {
        const load = OF_LEADERS.includes(kind) ? this.ofLeader(index) : this.ofReplica(index);
        uses[index] = RESOURCES[kind].ratio(load, sources)?.value ?? 0;
      }
      return uses[index]!;
    };
  }

  private ofLeader(index: number): Load {
    const { all, shares, measured } = this.model.partitions!;
    const { leader, replicas } = all[index]!;
    const whole = measured.get(leader)?.most ?? {};
    const { messages, bytes, reads, replication } = shares;
    const own: Partial<Record<Movement, number>> = {
      messages: messages[index],
      bytes: bytes[index],
      reads: reads[index],
      replication: replication[index]! * (replicas.length - 1),
    };
    return loadOf((measure, movement) => (own[movement] ?? 0) * (whole[measure] ?? NaN));
  }

  private ofReplica(index: number): Load {
    const partitions = this.model.partitions!;
    const { leader, sizeBytes } = partitions.all[index]!;
    const held = holdingOf(partitions, index, leader);
    const whole = (held && partitions.measured.get(held.origin)?.most) ?? {};
    const own: Partial<Record<Movement, number>> = held?.shares ?? {};
    return loadOf((measure, movement) =>
      movement === 'size' && sizeBytes !== null ? sizeBytes : (own[movement] ?? 0) * (whole[measure] ?? NaN),
    );
  }
}
