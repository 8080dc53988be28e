import { z } from 'zod';
import { outputObject, outputSchema } from '../../base/output-schema';
import { type Problem, problemSchema } from '../../base/failure';
import { trafficSchema } from '../../capacity/limit';
import { formatRatio, type Ratio, SOFT_REASONS, ratioSchema } from '../../capacity/ratio';
import { headroomRatio, utilizationOf } from '../../capacity/utilization';
import { demandOf, scaleTraffic } from '../peaks/peak';
import { formatBytes, formatBytesPerSecond, formatPercent } from '../../base/units';
import { nameBinding } from '../../cluster/headline';
import { whyNoLimit } from '../../cluster/missing-limit';
import { counted } from '../../base/words';
import { changeTo } from './change';
import { countBrokers, oneBrokerRatioOf, type SizingRule, sizingRuleSchema, needSchema } from './count';
import type { SizingFacts } from './facts';
import type { SizingOrder } from './order';
import { misfitOf, racksToKeep } from './present';
import { obstacleToLoss, replicasOf } from './replicas';
import { basisOf, plannedTraffic, withBytesOutCeiling } from './traffic';

const sizingSchema = outputObject({ id: 'Sizing' }, () => ({
  brokers: z.number(),
  summary: z.string(),
  rule: sizingRuleSchema.describe('The rule that asks for the most brokers, and what each asks for.'),
  needs: z.array(z.object({ ...needSchema.shape, meaning: z.string() })),
  binding: ratioSchema.describe('The part of the limit that binds, as a share of it on that many brokers.'),
  traffic: trafficSchema.describe('For the whole cluster, after growth.'),
  perBroker: trafficSchema,
  limitBytesPerSecond: z
    .number()
    .describe('What one broker takes of this traffic at the limit, and at the headroom line.'),
  lineBytesPerSecond: z.number(),
  headroomRatio: z.number(),
  oneBrokerRatio: z
    .number()
    .nullable()
    .describe('The utilization up to which that many can spare one. Null if it is over the headroom line.'),
  peakDate: z.string().nullable().describe('The day of the observed peak.'),
  currentBrokers: z.number().nullable(),
  canShrink: z
    .boolean()
    .nullable()
    .describe('Null without a cluster, and where it has brokers to spare only by figures that are in doubt.'),
  doubts: z.array(z.string()).describe('Why the count may be off.'),
  assumptions: z.array(z.string()),
  problem: problemSchema.optional().describe('Why this many brokers are not known to be enough.'),
}));
export type Sizing = z.infer<typeof sizingSchema>;

export const sizingAnswerSchema = outputSchema(
  { id: 'SizingAnswer', description: '`brokers` is null for "not enough data", and where no count outlasts a rack.' },
  () => z.union([sizingSchema, z.object({ brokers: z.null(), summary: z.string(), problem: problemSchema })]),
);
export type SizingAnswer = z.infer<typeof sizingAnswerSchema>;

const THIRD_SITE =
  'The controllers, or ZooKeeper, need a third site: one of two racks would take their majority with it.';

const unknown = (problem: Problem): SizingAnswer => ({ brokers: null, summary: problem.message, problem });

/** Whether there is no count because none would do, and not because something is unknown. */
export const isImpossible = ({ code }: Problem) =>
  ['under-min-isr', 'partitions-offline', 'quorum-lost'].includes(code);

/** A lower bound on the limit, or a lower limit that is pending, can only ask for too many brokers, so neither is a risk. */
function risksIn(ratios: readonly Ratio[]): Problem[] {
  return [...new Set(ratios.flatMap(({ soft }) => soft))].flatMap((code) =>
    code === 'untested-size' || code === 'provisional'
      ? { code, message: `The count may be too low, because ${SOFT_REASONS[code]}.` }
      : [],
  );
}

/** More replicas cost each broker more than the test did. */
function untestedFactor(planned: number | undefined, tested: number | undefined): Problem | null {
  const message = `The count may be too low, because the limit was measured with replication factor ${tested}.`;
  return planned && tested && planned > tested ? { code: 'limit-misfit-replication-factor', message } : null;
}

/** How many brokers some traffic needs. */
export function sizeCluster(order: SizingOrder, facts: SizingFacts): SizingAnswer {
  if (!facts.limit) {
    return unknown(whyNoLimit(facts.now ?? facts));
  }
  const limit = order.addedConsumerGroups > 0 ? withBytesOutCeiling(facts.limit) : facts.limit;
  const basis = basisOf(order, limit, facts);
  if ('code' in basis) {
    return unknown(basis);
  }
  const traffic = plannedTraffic(basis, order, limit);
  if ('code' in traffic) {
    return unknown(traffic);
  }

  const { now, brokerCount: current } = facts;
  const { racks, brokerLossRatio = facts.thresholds.brokerLossRatio } = order;
  const replicas = replicasOf(order, limit.workload, current, now);
  const obstacle = obstacleToLoss(replicas, racks);
  if (obstacle && racks) {
    return unknown(obstacle);
  }

  const { largestFactor: replicationFactor, brokerVoters } = replicas;
  const keptRacks = now && racksToKeep(now);
  const kept = keptRacks && current ? { racks: keptRacks, brokers: current } : undefined;
  const demand = demandOf(limit, traffic);
  const margins = { ...facts.thresholds, brokerLossRatio, racks, replicationFactor, brokerVoters, kept };
  const { brokers, rule, needs } = countBrokers(demand, margins);
  const meanings: Record<SizingRule, string> = {
    headroom: `to stay under the ${formatPercent(brokerLossRatio)} headroom line`,
    'one-broker': obstacle ? 'to carry the load on one broker fewer' : 'to outlast the loss of one broker',
    rack: `to outlast the loss of one of ${racks ?? keptRacks} racks`,
    replication: `to hold ${counted(replicationFactor, 'replica')}`,
    controllers: `to hold ${counted(brokerVoters, 'controller')}`,
  };

  // Such a count can show that the cluster is too small, and never that it is large enough.
  const misfit = now ? misfitOf(now) : null;
  const unfounded = misfit ?? basis.lack;
  if (unfounded && brokers <= (current ?? (basis.date ? Infinity : 0))) {
    return unknown(unfounded);
  }

  const perBroker = scaleTraffic(traffic, 1 / brokers);
  const { binding, ratios } = utilizationOf(limit, perBroker);
  const ofLimit = [misfit, untestedFactor(order.replicationFactor, limit.workload?.replicationFactor)];
  const doubts = [...basis.doubts, ...ofLimit.flatMap((doubt) => doubt ?? []), ...risksIn(ratios)];
  const change = changeTo(
    { brokers, bytesPerSecond: traffic.bytesPerSecond, doubts: [...doubts, ...(obstacle ? [obstacle] : [])] },
    order,
    facts,
  );
  const size = formatBytes(traffic.bytesPerSecond / traffic.messagesPerSecond);
  const unchecked = [!limit.ceilings?.bytesOut && 'bytes out', !limit.ceilings?.batches && 'batches'].filter(Boolean);
  const summary = [
    `${formatBytesPerSecond(traffic.bytesPerSecond)} in messages of ${size} needs ${unfounded && !misfit ? 'at least ' : ''}${counted(brokers, 'broker')}, ${meanings[rule]}.`,
    basis.parts && `That is ${basis.parts}${order.growthRatio === 0 ? '' : ', before growth'}.`,
    `Each would use ${formatRatio(binding)} of its limit; ${nameBinding(binding, limit, perBroker)} bind.`,
    change.words,
  ]
    .filter(Boolean)
    .join(' ');
  const problem = change.problem ?? unfounded;
  const told = [...doubts, obstacle, change.problem].flatMap((doubt) => doubt?.message ?? []);
  return {
    brokers,
    summary,
    rule,
    needs: needs.map((need) => ({ ...need, meaning: meanings[need.rule] })),
    binding,
    traffic,
    perBroker,
    limitBytesPerSecond: traffic.bytesPerSecond / demand,
    lineBytesPerSecond: (traffic.bytesPerSecond / demand) * headroomRatio({ brokerLossRatio }),
    headroomRatio: headroomRatio({ brokerLossRatio }),
    oneBrokerRatio: oneBrokerRatioOf(brokers, margins),
    peakDate: basis.date,
    currentBrokers: current,
    canShrink: change.canShrink,
    ...(problem && { problem }),
    doubts: [
      ...new Set(told.filter((message) => !summary.includes(message))),
      ...(binding.soft.includes('pending')
        ? ['The count goes by a lower limit that is pending. Fewer may do if that is dismissed.']
        : []),
      ...(racks === 2 ? [THIRD_SITE] : []),
      ...(binding.soft.includes('at-least') ? [`Fewer may do, because ${SOFT_REASONS['at-least']}.`] : []),
    ],
    assumptions: [
      ...basis.assumptions,
      ...(replicas.assumption ? [replicas.assumption] : []),
      `Traffic spreads evenly, and a broker's limit is the same as in the tested cluster of ${limit.brokerCount}.`,
      ...(order.addedConsumerGroups > 0 ? ['Each added consumer group reads all of the traffic, from the tail.'] : []),
      ...(racks
        ? [`The count is rounded up to fill ${racks} racks equally. Replicas and controllers spread evenly over them.`]
        : []),
      ...(unchecked.length > 0 ? [`The limit has no ceiling on ${unchecked.join(' or ')}.`] : []),
      'Disk space and the number of partitions are not checked.',
    ],
  };
}
