/** What each step of a history was: calm, congested, or neither for all that can be told. */
import { quantile } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { HOUR_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import { type BrokerHistory, type ClusterHistory, PRESENCE, wasRunning } from '../../capacity/history/cluster-history';
import type { RatioReader } from './ratios';

/** Worst last. `slow` writes prove nothing, but only on a plateau are they congestion. */
export const MARK = { calm: 0, unclear: 1, slow: 2, replicasBehind: 3, resourceFull: 4, handlersBusy: 5 } as const;

/** Writes that are this much slower than in quiet times, and slower by the factor of the thresholds too, are a sign. */
const PLAINLY_SLOWER_MS = 50;
/** A history that is slow throughout has no quiet times to compare with. */
const SLOW_IN_ANY_CASE_MS = 1000;
/** A processor never reads as quite full. */
const FULL_CPU_RATIO = 0.97;
/** Replicas that are still behind this long after a restart are no congestion, but neither do they show calm. */
const CATCH_UP_MS = HOUR_MS;

export interface Marks {
  /** By broker, in the history's order, and then by step. A broker that was not running is `unclear`. */
  byBroker: Uint8Array[];
  /** By step: the worst of the running brokers'. */
  ofCluster: Uint8Array;
  /** By step: whether a broker was away or catching up, or replicas were moving. The mix is then not the usual one. */
  isDisturbed: Uint8Array;
}

function isUnsettled({ presence, columns: { replicaCount } }: BrokerHistory, step: number): boolean {
  const comesOrGoes = step > 0 && presence[step] !== presence[step - 1] && presence[step - 1] !== PRESENCE.started;
  const isAway = presence[step] !== PRESENCE.up && presence[step] !== PRESENCE.absent;
  return comesOrGoes || isAway || Math.abs((replicaCount?.[step] ?? NaN) - (replicaCount?.[step - 1] ?? NaN)) > 0;
}

/** The mark that in-sync replica sets give each step. A restart's own under-replication is no congestion. */
function* markReplication({ brokers, steps, stepMs }: ClusterHistory): Steps<Pick<Marks, 'ofCluster' | 'isDisturbed'>> {
  const perStep = () => new Uint8Array(steps);
  const [isShrunk, isUnknown, isDisturbed, isRestart, marks] = [perStep(), perStep(), perStep(), perStep(), perStep()];
  for (const broker of brokers) {
    for (let step = 0; step < steps; step++) {
      const presence = broker.presence[step];
      const count = presence === PRESENCE.up ? (broker.columns.underReplicatedPartitions?.[step] ?? NaN) : 0;
      isShrunk[step]! |= Number(count > 0);
      isUnknown[step]! |= Number(Number.isNaN(count));
      isDisturbed[step]! |= Number(isUnsettled(broker, step));
      isRestart[step]! |= Number(presence === PRESENCE.down || presence === PRESENCE.started);
    }
    yield;
  }
  for (let step = 0, restartStep = -Infinity; step < steps; step++) {
    // A broker hands over its partitions before it stops, and is behind until some time after it is back.
    restartStep = isRestart[step] || isRestart[step + 1] ? step : restartStep;
    isDisturbed[step]! |= isShrunk[step]! & ((isDisturbed[step - 1] ?? 0) | (isDisturbed[step + 1] ?? 0));
    if (isShrunk[step] && !isDisturbed[step]) {
      marks[step] = MARK.replicasBehind;
    } else if (isUnknown[step] || (isShrunk[step] && (step - restartStep) * stepMs > CATCH_UP_MS)) {
      marks[step] = MARK.unclear;
    }
  }
  return { ofCluster: marks, isDisturbed };
}

function slowMsOf({ columns }: BrokerHistory, { slowProduceFactor }: Thresholds): number {
  // A few hundred readings tell the quiet times as well as all of them.
  const stride = Math.ceil((columns.produceP99Ms?.length ?? 0) / 499);
  const readings = [...(columns.produceP99Ms?.filter((ms, step) => step % stride === 0 && ms > 0) ?? [])];
  const quietMs = quantile(readings, 0.1);
  return Math.min(Math.max(quietMs * slowProduceFactor, quietMs + PLAINLY_SLOWER_MS) || Infinity, SLOW_IN_ANY_CASE_MS);
}

export function* markSteps(history: ClusterHistory, ratios: RatioReader): Steps<Marks> {
  const [handlersAt, threadsAt, cpuAt] = [ratios.of('handlers'), ratios.of('network-threads'), ratios.of('cpu')];
  const { ofCluster: ofReplication, isDisturbed } = yield* markReplication(history);
  const ofCluster = new Uint8Array(history.steps);
  const hasBroker = new Uint8Array(history.steps);
  const byBroker = [];
  for (const broker of history.brokers) {
    const { bytesIn, messagesIn, produceP99Ms } = broker.columns;
    const slowMs = slowMsOf(broker, ratios.thresholds);
    const marks = new Uint8Array(history.steps).fill(MARK.unclear);
    for (let step = 0; step < history.steps; step++) {
      if (wasRunning(broker, step)) {
        const busy = handlersAt(broker, step);
        const isSeen = busy + (bytesIn?.[step] ?? NaN) + (messagesIn?.[step] ?? NaN) >= 0;
        marks[step] = Math.max(
          ofReplication[step]!,
          isSeen && broker.presence[step] === PRESENCE.up ? MARK.calm : MARK.unclear,
          (produceP99Ms?.[step] ?? 0) > slowMs ? MARK.slow : MARK.calm,
          threadsAt(broker, step) > 1 || cpuAt(broker, step) > FULL_CPU_RATIO ? MARK.resourceFull : MARK.calm,
          busy > 1 ? MARK.handlersBusy : MARK.calm,
        );
        ofCluster[step] = Math.max(ofCluster[step]!, marks[step]!);
        hasBroker[step] = 1;
      }
    }
    byBroker.push(marks);
    yield;
  }
  return { byBroker, ofCluster: ofCluster.map((mark, step) => (hasBroker[step] ? mark : MARK.unclear)), isDisturbed };
}
