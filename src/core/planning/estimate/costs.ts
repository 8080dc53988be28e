/** For each resource that follows the traffic and can be seen: the rate at which it is full. */
import { median } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import type { EstimateCost } from '../../capacity/estimate';
import { smallestCapacities } from '../../capacity/hardware';
import type { BrokerHistory } from '../../capacity/history/cluster-history';
import type { ResourceName } from '../../capacity/resources';
import type { Batches } from './batches';
import type { Flows } from './flows';
import { multipleAt, valueAt } from './grid';
import { type Past, stepsBetween, stepsOverAnHour } from './past';
import { RATE_RESOURCES, type RatioAt, TIME_RESOURCES, type TimeResource } from './ratios';
import { extendTime, type Sample } from './times';

/** While batches have room, no likely rate is given that is over the first multiple of the highest traffic, and may be off by the second. */
const [FAR_MULTIPLE, VAGUE_MULTIPLE] = [6, 3];

export interface Cost {
  resource: ResourceName;
  ratioAt: RatioAt;
  /** Infinity where it is never full, as far as can be told. */
  atLeast: number;
  likely: number;
  atMost: number;
  growthPower: number;
  /** `likely` is too far off to be given out. */
  isVague?: boolean;
  /** It is known to be full at `likely`, or sooner: a card's stated speed may be a burst. */
  isOnlyBound?: boolean;
  /** Null where its cost could not be learned. */
  curveAt: ((bytesPerSecond: number) => Omit<EstimateCost['curve'][number], 'bytesPerSecond'>) | null;
}

export interface CostFacts {
  /** Those that are there at the end. */
  brokers: BrokerHistory[];
  samples: Sample[];
  batches: Batches;
  topRate: number;
  isFlat: boolean;
  /** A level that is flat by itself cannot tell a fixed cost from brokers that were changed when the traffic stepped. */
  isFlatLately: boolean;
}

/** It is seen if it has lately been, on every broker. */
function isSeen({ history, since }: Past, { brokers }: CostFacts, ratioAt: RatioAt): boolean {
  const lately = 4 * stepsOverAnHour(history);
  return brokers.every((broker) => {
    const end = broker.columns.bytesIn?.findLastIndex((bytes) => bytes >= 0) ?? -1;
    return (
      end < since || stepsBetween(Math.max(since, end - lately), end + 1).some((step) => ratioAt(broker, step) >= 0)
    );
  });
}

function* timeCost(past: Past, facts: CostFacts, resource: TimeResource): Steps<Cost[]> {
  const ratioAt = past.ratios.of(resource);
  if (!isSeen(past, facts, ratioAt)) {
    return [];
  }
  const { topRate, samples, isFlat } = facts;
  const extension = isFlat ? null : yield* extendTime(past, samples, { ...facts, ratioAt });
  const fullAt = (ratios: number[] | undefined) => (ratios ? topRate * multipleAt(ratios, 1) : Infinity);
  const curveAt =
    extension &&
    ((rate: number) => ({
      low: valueAt(extension.low, rate / topRate),
      ratio: valueAt(extension.likely, rate / topRate),
      high: valueAt(extension.high, rate / topRate),
    }));
  const [atLeast, likely, atMost] = [fullAt(extension?.high), fullAt(extension?.likely), fullAt(extension?.low)];
  const isVague = facts.batches.hasRoom && likely > FAR_MULTIPLE * topRate && atMost > VAGUE_MULTIPLE * likely;
  return [
    {
      resource,
      ratioAt,
      atLeast,
      likely,
      atMost,
      growthPower: extension && !facts.isFlatLately ? extension.growthPower : 1,
      isVague,
      curveAt,
    },
  ];
}

function rateCost(past: Past, facts: CostFacts, entry: (typeof RATE_RESOURCES)[number]): Cost[] {
  const { resource, capacity: name, flowOf } = entry;
  const { capacitiesOf } = past.ratios;
  const capacity = smallestCapacities(facts.brokers.map(capacitiesOf))[name];
  if (!capacity) {
    return [];
  }
  const ratioAt = past.ratios.of(resource);
  // A host's figure holds headers, and flows that Kafka does not export. They weigh least at the highest traffic.
  const base = (flows: Flows) => (flowOf(past.mix) > 0 ? flowOf(flows) : flows.bytes);
  const overheads = facts.samples
    .filter(({ flows }) => flows.bytes > facts.topRate / 2)
    .map(
      ({ broker, step, flows }) => (ratioAt(broker, step) * (capacitiesOf(broker)[name]?.value ?? NaN)) / base(flows),
    );
  const overhead = median(overheads.filter(Number.isFinite));
  const least = flowOf(past.mix) / capacity.value;
  const usual = Math.max(least, (overhead * base(past.mix)) / capacity.value || 0);
  const isOnlyBound = capacity.mayBeBurst === true || !isSeen(past, facts, ratioAt);
  const curveAt = (rate: number) => ({ low: least * rate, ratio: usual * rate, high: usual * rate });
  return [
    {
      resource,
      ratioAt,
      atLeast: 1 / usual,
      likely: 1 / usual,
      atMost: 1 / least,
      growthPower: 1,
      isOnlyBound,
      curveAt,
    },
  ];
}

/** The first to be full stands first. */
export function* findCosts(past: Past, facts: CostFacts): Steps<Cost[]> {
  const costs: Cost[] = [];
  for (const resource of TIME_RESOURCES) {
    costs.push(...(yield* timeCost(past, facts, resource)));
  }
  for (const entry of RATE_RESOURCES) {
    costs.push(...rateCost(past, facts, entry));
    yield;
  }
  return costs.sort((a, b) => a.likely - b.likely || 0);
}

export const finite = (value: number) => (Number.isFinite(value) ? value : null);
