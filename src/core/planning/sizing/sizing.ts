import type { Problem } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { formatBytes, formatBytesPerSecond, formatPercent, formatThreshold } from '../../base/units';
import { counted } from '../../base/words';
import { basisOf, type Traffic } from '../../capacity/limit';
import { describeRatio, type Ratio } from '../../capacity/ratio';
import { RESOURCE_NAMES, type ResourceName, RESOURCES } from '../../capacity/resources';
import { headroomRatio, trafficOfLoad, utilizationOf } from '../../capacity/utilization';
import { nameBinding } from '../../cluster/headline';
import { scaleTraffic } from '../peaks/peak';
import type { ResourceNeed, SizingAnswer } from './answer';
import { changeTo, doubtOfShrinking, NO_CHANGE } from './change';
import { type Margins, oneBrokerRatioOf, type SizingRule } from './count';
import { type Demand, demandOf, seenIn } from './demand';
import { assumptionsOf, remarksOn, risksOf } from './doubts';
import { doubtOfProof, whyNoScale } from './estimated';
import type { SizingFacts } from './facts';
import type { SizingOrder } from './order';
import { tryInPlace } from './placed';
import type { PlannedLoad, Setting } from './planned-load';
import { misfitOf, racksToKeep } from './present';
import { obstacleToLoss, replicasOf } from './replicas';
import { type Count, countByResources, type InPlace } from './resource-needs';
import { checkOrder, settingOf } from './setting';
import { storedBytesOf } from './storage';
import { doubtOfPresent, sufficiencyOf } from './sufficiency';
import { demandIn } from './time';
import { totalNow } from './totals';

const unknown = (problem: Problem): SizingAnswer => ({ brokers: null, summary: problem.message, problem });

function meaningsOf(margins: Margins, obstacle: Problem | null): Record<SizingRule, string> {
  const { brokerLossRatio, racks, kept, replicationFactor = 0, brokerVoters = 0 } = margins;
  return {
    headroom: `to stay under the ${formatThreshold(1 - brokerLossRatio)} headroom line`,
    'one-broker': obstacle ? 'to carry the load on one broker fewer' : 'to outlast the loss of one broker',
    rack: `to outlast the loss of one of ${racks ?? kept?.racks} racks`,
    replication: `to hold ${counted(replicationFactor, 'replica')}`,
    controllers: `to hold ${counted(brokerVoters, 'controller')}`,
  };
}

/** Null where the cluster's traffic is unseen, or is a load test's. */
function* tryOnCluster(
  planned: PlannedLoad,
  setting: Setting,
  { now, brokerCount }: SizingFacts,
): Steps<InPlace | null> {
  return now?.traffic && !now.isLoaded && brokerCount
    ? { brokers: brokerCount, placed: yield* tryInPlace(setting.model, totalNow(now), planned) }
    : null;
}

/** A typed rate is known in every measure, but what the cluster carries beside it may not be. */
function unseenIn({ carried, total }: Demand, setting: Setting): ResourceName[] {
  const seen = [seenIn(total, setting), seenIn(carried && !setting.order.isTotal ? carried : total, setting)];
  return RESOURCE_NAMES.filter(
    (name) =>
      name !== 'boundary' && RESOURCES[name].source !== 'pending-limit' && !seen.every((names) => names.includes(name)),
  );
}

function needsByResource({ resources, uncounted }: Count, unseen: readonly ResourceName[]): ResourceNeed[] {
  const known = [
    ...resources.map(({ brokers, ratio, afterLoss }) => ({
      ...{ name: ratio.kind, brokers },
      ...{ ratio: ratio.value, ratioAfterLoss: afterLoss.value },
    })),
    ...uncounted.map(({ kind, value }) => ({ name: kind, brokers: null, ratio: value, ratioAfterLoss: value })),
  ];
  const others = unseen.filter((name) => !known.some((each) => each.name === name));
  return [...known, ...others.map((name) => ({ name, brokers: null, ratio: null, ratioAfterLoss: null }))];
}

/** A pending limit binds by one of its parts. */
function bindingOf({ resources: [{ ratio }] }: Count, { model: { limit } }: Setting, perBroker: Traffic): Ratio {
  return limit && ratio.kind === 'pending-limit' ? utilizationOf(limit, perBroker).binding : ratio;
}

function describeBinding(binding: Ratio, { model }: Setting, perBroker: Traffic): string {
  if (binding.kind === 'boundary' && !model.limit && !model.estimate?.bytesPerSecond.likely) {
    return `Each would have ${formatPercent(binding.value)} of the traffic that is proven. Fewer may do, but history does not tell.`;
  }
  const cause = binding.kind === 'boundary' ? `, by ${nameBinding(binding, model.limit, perBroker)}` : '';
  return `Each would use ${describeRatio(binding)}${cause}.`;
}

/** How many brokers some traffic needs, by every resource that can be seen. */
export function* sizeCluster(order: SizingOrder, facts: SizingFacts): Steps<SizingAnswer> {
  const { limit, now, brokerCount: current } = facts;
  checkOrder(order, facts.peaks !== null);
  const lackOfScale = whyNoScale(facts);
  if (lackOfScale) {
    return unknown(lackOfScale);
  }
  const replicas = replicasOf(order, limit?.workload, current, now);
  const setting = settingOf(order, facts, replicas);
  if ('code' in setting) {
    return unknown(setting);
  }
  const demand = demandOf(setting, facts);
  if ('code' in demand) {
    return unknown(demand);
  }
  const { racks, brokerLossRatio = facts.thresholds.brokerLossRatio } = order;
  const obstacle = obstacleToLoss(replicas, racks);
  if (obstacle && racks) {
    return unknown(obstacle);
  }
  yield;

  const { largestFactor: replicationFactor, brokerVoters } = replicas;
  const keptRacks = now && racksToKeep(now);
  const kept = keptRacks && current ? { racks: keptRacks, brokers: current } : undefined;
  const margins = { ...facts.thresholds, brokerLossRatio, racks, replicationFactor, brokerVoters, kept };
  const inPlace = yield* tryOnCluster(demand, setting, facts);
  const count = countByResources(demand.total, setting, margins, inPlace);
  const { brokers, rule, provenBrokers } = count;

  // Such a count can show that the cluster is too small, and never that it is large enough.
  const misfit = now ? misfitOf(now) : null;
  const unfounded = misfit ?? demand.lack;
  if (unfounded && brokers <= (current ?? (demand.dates.boundary ? Infinity : 0))) {
    return unknown(unfounded);
  }

  const { present, total } = demand;
  const isBusier = present && demandIn(present.total, setting.model) > demandIn(total, setting.model);
  const atPresent = isBusier && brokers <= (current ?? 0) ? yield* tryOnCluster(present, setting, facts) : null;
  const doubts = [
    ...demand.doubts,
    ...(misfit ? [misfit] : []),
    ...risksOf(count, setting, margins),
    ...(atPresent ? doubtOfPresent(atPresent.placed, margins) : []),
  ];
  const asItIs = current === null ? null : sufficiencyOf({ current, count, inPlace, margins, now, doubts, obstacle });
  const unproven = limit ? null : doubtOfProof(brokers, provenBrokers);
  const ofShrinking = unproven ?? (present && doubtOfShrinking(present.total, setting, brokers));
  const change = current !== null && asItIs ? changeTo(brokers, current, asItIs, ofShrinking, !limit) : NO_CHANGE;

  const traffic = trafficOfLoad(demand.total)!;
  const perBroker = scaleTraffic(traffic, 1 / brokers);
  const binding = bindingOf(count, setting, perBroker);
  const meanings = meaningsOf(margins, obstacle);
  const size = formatBytes(traffic.bytesPerSecond / traffic.messagesPerSecond);
  const summary = [
    `${limit ? '' : 'By an estimate from history, '}${formatBytesPerSecond(traffic.bytesPerSecond)} in messages of ${size} needs ${unfounded && !misfit ? 'at least ' : ''}${counted(brokers, 'broker')}, ${meanings[rule]}.`,
    demand.parts && `That is ${demand.parts}${order.growthRatio === 0 ? '' : ', before growth'}.`,
    describeBinding(binding, setting, perBroker),
    change.words,
  ]
    .filter(Boolean)
    .join(' ');
  const problem = change.problem ?? unfounded ?? unproven;
  const told = [...doubts, obstacle, change.problem, unproven].flatMap((doubt) => doubt?.message ?? []);
  const unseen = unseenIn(demand, setting);
  const limitBytesPerSecond = traffic.bytesPerSecond / demandIn(demand.total, setting.model);
  const storageBytes = storedBytesOf(demand.total, setting.volumes) ?? null;
  const price = order.pricePerMonth ?? setting.model.hardware.pricePerMonth;
  const ownPrice = setting.model.hardware.pricePerMonth ?? price;
  return {
    ...{ brokers, summary, rule, binding, unseen, traffic, perBroker, limitBytesPerSecond, storageBytes },
    basis: limit ? basisOf(limit) : 'estimated',
    provenBrokers,
    needs: count.needs.map((need) => ({ ...need, meaning: meanings[need.rule] })),
    resources: needsByResource(count, unseen),
    lineBytesPerSecond: limitBytesPerSecond * headroomRatio(margins),
    headroomRatio: headroomRatio(margins),
    oneBrokerRatio: oneBrokerRatioOf(brokers, margins),
    storageBytesPerBroker: storageBytes && storageBytes / brokers,
    retentionSeconds: demand.retentionSeconds ?? null,
    costPerMonth: price ? price * brokers : null,
    currentCostPerMonth: ownPrice && current ? ownPrice * current : null,
    peakDate: demand.dates[binding.kind] ?? null,
    currentBrokers: current,
    current: asItIs,
    canShrink: change.canShrink,
    ...(problem && { problem }),
    doubts: [
      ...new Set(told.filter((message) => !summary.includes(message))),
      ...remarksOn(count, demand, inPlace, margins),
    ],
    assumptions: [...demand.assumptions, ...assumptionsOf(setting, replicas.assumption)],
  };
}
