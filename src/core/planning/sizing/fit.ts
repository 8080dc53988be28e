/** Where a new topic fits. Each cluster's answer is its plan for that topic, so the two cannot differ. */
import { z } from 'zod';
import { Failure, messageOf, type Problem } from '../../base/failure';
import { outputObject } from '../../base/output-schema';
import type { Steps } from '../../base/steps';
import { formatBytes, formatBytesPerSecond, formatSetSeconds } from '../../base/units';
import { counted, listNames } from '../../base/words';
import { resourceNameSchema } from '../../capacity/ratio';
import { DEFAULT_RETENTION } from '../../capacity/retention';
import { sufficiencySchema } from './answer';
import { doubtOfProof } from './estimated';
import type { SizingFacts } from './facts';
import { DEFAULT_CONSUMER_GROUPS, sizingShape, toSizingOrder } from './order';
import { sizeCluster } from './sizing';

const { days, percentile, excludedDays, partitions, replicationFactor } = sizingShape;

export const fitShape = {
  bytesPerSecond: sizingShape.bytesPerSecond.unwrap(),
  messageBytes: sizingShape.messageBytes.unwrap(),
  retentionSeconds: sizingShape.retentionSeconds.unwrap().default(DEFAULT_RETENTION.seconds),
  consumerGroups: sizingShape.consumerGroups.unwrap().default(DEFAULT_CONSUMER_GROUPS),
  /** Of the new topic. Left out, it is that of each cluster's traffic. */
  replicationFactor,
  ...{ partitions, days, percentile, excludedDays },
};

const fitOrderSchema = z.strictObject(fitShape);
export type FitOrder = z.output<typeof fitOrderSchema>;

export const toFitOrder = (fields: Partial<FitOrder>): FitOrder => fitOrderSchema.parse(fields);

const clusterFitSchema = outputObject({ id: 'ClusterFit' }, () => ({
  name: z.string(),
  ...sufficiencySchema.shape,
  basis: z.enum(['measured', 'typed', 'estimated']).nullable().describe('Of its limit. Null where it was not tried.'),
  currentBrokers: z.number().nullable(),
  addedCostPerMonth: z.number().nullable().describe('Of the brokers to add. Null without a price.'),
  unseen: z.array(resourceNameSchema).describe('Any of these may run out sooner.'),
  doubts: z.array(z.string()),
}));
export type ClusterFit = z.infer<typeof clusterFitSchema>;

export const fitAnswerSchema = outputObject({ id: 'FitAnswer' }, () => ({
  summary: z.string(),
  clusters: z.array(clusterFitSchema).describe('Best first.'),
  assumptions: z.array(z.string()),
}));
export type FitAnswer = z.infer<typeof fitAnswerSchema>;

/** For a cluster of which too little is known to try. */
export function unknownFit(name: string, { code, message }: Problem): ClusterFit {
  return {
    ...{ name, verdict: 'unknown', binding: null, brokersToAdd: null, leftRatio: null, summary: message },
    ...{
      problem: { code, message },
      basis: null,
      currentBrokers: null,
      addedCostPerMonth: null,
      unseen: [],
      doubts: [],
    },
  };
}

/** Whatever goes wrong with one cluster is that cluster's answer alone. */
export function failedFit(name: string, error: unknown): ClusterFit {
  return unknownFit(name, {
    code: error instanceof Failure ? error.code : 'internal-error',
    message: messageOf(error),
  });
}

/** Why nothing is known of a cluster's present traffic. Its past alone does not say what it is like now. */
export function blindnessOf({ traffic, failures, problems }: NonNullable<SizingFacts['now']>): Problem | undefined {
  return traffic ? undefined : (failures[0] ?? problems[0]);
}

export function* fitInto(
  name: string,
  { replicationFactor, ...order }: FitOrder,
  facts: SizingFacts,
): Steps<ClusterFit> {
  const blindness = facts.now && blindnessOf(facts.now);
  if (blindness) {
    return unknownFit(name, blindness);
  }
  const plan = yield* sizeCluster({ ...toSizingOrder(order), topicReplicationFactor: replicationFactor }, facts);
  if (plan.brokers === null || !plan.current) {
    const problem = plan.problem ?? { code: 'no-brokers', message: 'Its brokers are not known.' };
    return { ...unknownFit(name, problem), currentBrokers: facts.brokerCount };
  }
  const { current, basis, currentBrokers, costPerMonth, unseen, doubts } = plan;
  const { brokersToAdd, summary } = current;
  // What stands against the plan's own count does not bear on the cluster as it is.
  const ofCount = [plan.problem?.message, doubtOfProof(plan.brokers, plan.provenBrokers)?.message];
  const ofDisks = `Its disks are not checked: one copy of the topic takes ${formatBytes(order.bytesPerSecond * order.retentionSeconds)}.`;
  return {
    ...{ name, ...current, basis, currentBrokers, unseen },
    addedCostPerMonth: costPerMonth && brokersToAdd !== null ? (costPerMonth / plan.brokers) * brokersToAdd : null,
    doubts: [
      ...doubts.filter((doubt) => doubt !== summary && !ofCount.includes(doubt)),
      ...(unseen.includes('disk-space') && current.verdict === 'yes' ? [ofDisks] : []),
    ],
  };
}

/** A yes, then what may do as it is, then what will not, and last what nothing is known of. */
function rankOf({ verdict, brokersToAdd, leftRatio }: ClusterFit): number {
  if (verdict === 'yes') {
    return 0;
  }
  return verdict === 'no' || brokersToAdd ? 2 : leftRatio === null ? 3 : 1;
}

function summaryOf(order: FitOrder, clusters: readonly ClusterFit[]): string {
  const { bytesPerSecond, messageBytes, retentionSeconds, consumerGroups } = order;
  const topic = `${formatBytesPerSecond(bytesPerSecond)} in messages of ${formatBytes(messageBytes)}, kept for ${formatSetSeconds(retentionSeconds)} and read by ${counted(consumerGroups, 'consumer group')},`;
  const namesOf = (verdict: ClusterFit['verdict']) =>
    clusters.filter((cluster) => cluster.verdict === verdict).map(({ name }) => name);
  const [[best, ...others], unknown] = [namesOf('yes'), namesOf('unknown')];
  if (best !== undefined) {
    return `${topic} fits ${others.length > 0 ? `best on ${best}, and also on ${listNames(others)}` : `on ${best}`}.`;
  }
  return unknown.length > 0
    ? `${topic} is not known to fit anywhere. Too little is known of ${listNames(unknown)}.`
    : `${topic} fits on no cluster as it is.`;
}

export function rankFits(order: FitOrder, fits: readonly ClusterFit[]): FitAnswer {
  const leftOf = ({ leftRatio }: ClusterFit) => leftRatio ?? -Number.MAX_VALUE;
  const clusters = fits.toSorted((a, b) => rankOf(a) - rankOf(b) || leftOf(b) - leftOf(a));
  const peak = (order.percentile ?? 100) < 100 ? `percentile ${order.percentile} of its daily peaks` : 'its peak';
  const replicas = order.replicationFactor
    ? counted(order.replicationFactor, 'replica')
    : "as many replicas as the cluster's traffic has";
  return {
    summary: summaryOf(order, clusters),
    clusters,
    assumptions: [
      `The topic comes on top of each cluster at ${peak} of the last ${counted(order.days, 'day')}, and spreads evenly over its brokers.`,
      `It has ${replicas}, is batched as in the test, and is read from the tail. All of it stays on the brokers' disks.`,
      'It fits where every broker stays under the headroom line, and the cluster can still lose any one.',
    ],
  };
}
