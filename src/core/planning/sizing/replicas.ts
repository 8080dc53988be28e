/** What the replicas and the controllers ask of a plan, whatever the traffic. */
import type { Problem } from '../../base/failure';
import { maxBy } from '../../base/statistics';
import { counted } from '../../base/words';
import { defaultReplicationFactor, type Workload } from '../../capacity/workload';
import { factorByTraffic } from '../../cluster/conditions/limit-fit';
import { mayGoOffline } from '../../cluster/evidence/settings';
import type { Judgment } from '../../cluster/judge';
import { majorityOf } from '../../cluster/loss/availability';
import { replicationFactorOf, targetReplicasOf } from '../../cluster/metadata';
import { leastInSync } from '../../cluster/model/evaluate';
import type { SizingOrder } from './order';

interface Replication {
  /** Null where no real topic is known. */
  topic: string | null;
  factor: number;
  minIsr: number;
}

export interface Replicas {
  /** Each kind of partition that must stay writable. */
  kinds: Replication[];
  /** The mean of the cluster's own traffic, and that of a typed rate. */
  ownFactor: number;
  rateFactor: number;
  /** Of any partition. No broker holds two replicas of one. */
  largestFactor: number;
  /** The controllers' voters, and how many of them are brokers too. Both are 0 where the quorum is unseen. */
  voters: number;
  brokerVoters: number;
  assumption: string | null;
}

/** Two where a broker can then still go, as nearly every production cluster has it. */
const usualMinIsr = (factor: number) => (factor >= 3 ? 2 : 1);

function kindsIn({ evaluation, settings }: Judgment): Replication[] {
  const kinds = new Map<string, Replication>();
  for (const partition of evaluation.model.partitions?.all ?? []) {
    const [{ topic, minIsr }, replicas] = [partition, targetReplicasOf(partition)];
    const key = `${replicas.length} ${minIsr}`;
    if (!kinds.has(key) && !mayGoOffline(settings, topic)) {
      kinds.set(key, { topic, factor: replicas.length, minIsr: minIsr ?? usualMinIsr(replicas.length) });
    }
  }
  return [...kinds.values()];
}

/** A test says nothing of a cluster's own topics, so it never stands for fewer replicas than are usual there. */
function likelyFactor(workload: Workload | undefined, brokerCount: number | null): number {
  const tested = workload?.replicationFactor;
  return brokerCount === null
    ? (tested ?? defaultReplicationFactor(Infinity))
    : Math.max(tested ?? 1, defaultReplicationFactor(brokerCount));
}

/** The order's word comes first, then Kafka's, the config's and the limit's. */
export function replicasOf(
  order: SizingOrder,
  workload: Workload | undefined,
  brokerCount: number | null,
  now: Judgment | undefined,
): Replicas {
  const { partitions, quorum, brokers = [] } = now?.evaluation.model ?? {};
  const widest = maxBy(partitions?.all ?? [], replicationFactorOf);
  const listed = widest && replicationFactorOf(widest);
  const configured = now?.settings.setup.replicationFactor;
  const factor = order.replicationFactor ?? configured ?? listed ?? likelyFactor(workload, brokerCount);
  const minIsr = order.minInSyncReplicas ?? usualMinIsr(factor);
  const real = now && order.replicationFactor === undefined ? kindsIn(now) : [];
  const voters = quorum?.voters ?? [];
  const byTraffic = (now && factorByTraffic(now)) ?? 0;
  const mean = partitions?.replicationFactor?.most;
  const ownFactor = mean ?? configured ?? listed ?? Math.max(byTraffic, likelyFactor(workload, brokerCount));
  const ofTopic = order.topicReplicationFactor;
  const added = ofTopic ? [{ topic: null, factor: ofTopic, minIsr: usualMinIsr(ofTopic) }] : [];
  return {
    kinds: [
      ...(real.length > 0
        ? real.map((kind) => ({ ...kind, minIsr: order.minInSyncReplicas ?? kind.minIsr }))
        : [{ topic: null, factor, minIsr }]),
      ...added,
    ],
    ownFactor,
    // A little traffic with more replicas than the rest does not set the factor for what comes.
    rateFactor: ofTopic ?? order.replicationFactor ?? Math.ceil(ownFactor - 0.25),
    largestFactor: Math.max(factor, listed ?? byTraffic, configured ?? 0, ofTopic ?? 0),
    voters: voters.length,
    brokerVoters: voters.filter((voter) => brokers.some(({ key }) => key === voter.key)).length,
    assumption: real.length > 0 ? null : `Topics have ${counted(factor, 'replica')} and a minimum ISR of ${minIsr}.`,
  };
}

/** Spread as evenly as can be, the fullest of these places still holds so many. */
const mostInOne = (count: number, places: number) => Math.ceil(count / places);

/** Why no count of brokers outlasts the loss of one rack or, without racks, of one broker. Null if one does. */
export function obstacleToLoss({ kinds, voters, brokerVoters }: Replicas, racks?: number): Problem | null {
  const lostOf = (count: number) => (racks ? mostInOne(count, racks) : Math.min(count, 1));
  const [place, never] = racks
    ? ['rack', `No count of brokers outlasts the loss of one of ${racks} racks.`]
    : ['broker', 'No count of brokers keeps the cluster whole when one goes.'];
  const short = kinds.find(({ factor, minIsr }) => factor - lostOf(factor) < leastInSync(factor, minIsr));
  if (short) {
    const { topic, factor, minIsr } = short;
    const left = factor - lostOf(factor);
    // The least factor f with f − ceil(f ÷ racks) ≥ minIsr.
    const enough = racks ? Math.ceil((minIsr * racks) / (racks - 1)) : minIsr + 1;
    const moreRacks = factor > minIsr ? `${mostInOne(factor, factor - minIsr)} racks, or ` : '';
    const effect = left === 0 ? 'none would be left' : `${left} would be left under a minimum ISR of ${minIsr}`;
    return {
      code: left === 0 ? 'partitions-offline' : 'under-min-isr',
      message: `${never} One ${place} holds ${lostOf(factor)} of the ${counted(factor, 'replica')} of a partition${topic ? ` of ${topic}` : ''}, so ${effect}. It takes ${moreRacks}${enough} replicas.`,
    };
  }
  const lost = lostOf(brokerVoters);
  return voters > 0 && voters - lost < majorityOf(voters)
    ? {
        code: 'quorum-lost',
        message: `${never} One ${place} holds ${lost} of the ${counted(voters, 'controller')}, and their majority would go with it. It takes three or five controllers, in three ${place}s or more.`,
      }
    : null;
}
