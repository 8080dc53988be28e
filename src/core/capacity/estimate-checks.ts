/** An estimate's evidence, held against a broker's traffic and against a limit. */
import { z } from 'zod';
import { problemSchema } from '../base/failure';
import { outputObject } from '../base/output-schema';
import { clamp } from '../base/statistics';
import { formatBytesPerSecond, formatPercent } from '../base/units';
import type { Estimate } from './estimate';
import type { Limit, Traffic } from './limit';
import { utilizationOf } from './utilization';

/** Bytes out that are under this share of the bytes in come and go, and cost nothing that matters. */
export const NEGLIGIBLE_OUT_RATIO = 0.05;

/**
 * A survivor gets more batches than the same bytes brought at a peak, where they were fuller. Their cost is in the
 * handlers' time, which is checked by itself, and producers fill their batches when they must wait. So they may
 * pass what was carried by this factor, but by no more than the room that the estimate has over what is proven. A cluster
 * that has congested has shown that it has none.
 */
const BATCHES_GIVE = 2;

export interface ProvenShare {
  /** Up to 1, the traffic is proven. Infinity where a part of it is unknown. */
  value: number;
  /** The part of the traffic that is nearest to what was carried. */
  part: 'bytes in' | 'messages' | 'bytes out' | 'batches';
}

/** Each resource's own load must have been carried. Null if nothing is proven. */
export function shareOfProven({ bytesPerSecond, evidence }: Estimate, traffic: Traffic): ProvenShare | null {
  const [{ proven }, carried] = [bytesPerSecond, evidence.carried?.load];
  if (proven === null || !carried) {
    return null;
  }
  const share = (now: number | null, then: number | null) =>
    then === null ? 0 : now === null ? Infinity : now && now / then;
  const out =
    carried.bytesOutPerSecond === null ? null : Math.max(carried.bytesOutPerSecond, NEGLIGIBLE_OUT_RATIO * proven);
  const room = evidence.congestion ? 1 : (bytesPerSecond.likely ?? bytesPerSecond.atMost ?? Infinity) / proven;
  const give = clamp(room, 1, BATCHES_GIVE);
  const shares: ProvenShare[] = [
    { part: 'bytes in', value: traffic.bytesPerSecond / proven },
    { part: 'messages', value: share(traffic.messagesPerSecond, carried.messagesPerSecond) },
    { part: 'bytes out', value: share(traffic.bytesOutPerSecond, out) },
    { part: 'batches', value: share(traffic.batchesPerSecond, carried.batchesPerSecond) / give },
  ];
  // Parts that grow alike differ only by rounding, and then the bytes are named.
  return shares.reduce((most, each) => (each.value > most.value * 1.0001 ? each : most));
}

/** A search is good to about 5%, and production's clients differ from a test's by as much again. */
const AGREEMENT_RATIO = 0.1;

export const limitComparisonSchema = outputObject(
  { id: 'LimitComparison', description: "The cluster's own history, held against its measured or typed limit." },
  () => ({
    bytesPerSecond: z.number().nullable().describe('The limit, at the present mix.'),
    carriedUtilization: z.number().nullable().describe('Of the calm stretch behind `proven`.'),
    congestedUtilization: z.number().nullable().describe('During lasting congestion. Null if there was none.'),
    contradictions: z.array(problemSchema).describe('It congested under the limit, or ran calmly over it.'),
  }),
);
export type LimitComparison = z.infer<typeof limitComparisonSchema>;

export function compareWithLimit({ evidence: { mix, carried, congestion } }: Estimate, limit: Limit): LimitComparison {
  const active = { ...limit, pending: undefined };
  const [ofMix, calm, congested] = [mix, carried?.load, congestion?.load].map(
    (traffic) => traffic && utilizationOf(active, traffic).binding,
  );
  const contradictions: LimitComparison['contradictions'] = [];
  if (congested && congested.value < 1 - AGREEMENT_RATIO) {
    contradictions.push({
      code: 'limit-misfit-congested-under',
      message: `The limit is too high: the cluster has congested at ${formatPercent(congested.value)} of it (${formatBytesPerSecond(congestion!.load.bytesPerSecond)} on a broker), last on ${congestion!.lastAt.slice(0, 10)}. Search again, with a workload like this cluster's.`,
    });
  }
  // A search that did not reach the limit claims nothing above its result.
  if (calm && calm.value > 1 + AGREEMENT_RATIO && !calm.soft.includes('at-least')) {
    contradictions.push({
      code: 'limit-misfit-calm-over',
      message: `The limit is too low: ${carried!.broker} ran calmly at ${formatPercent(calm.value)} of it (${formatBytesPerSecond(carried!.load.bytesPerSecond)}) for over an hour on ${carried!.from.slice(0, 10)}. Search again, with a workload like this cluster's.`,
    });
  }
  return {
    bytesPerSecond: ofMix?.value ? mix!.bytesPerSecond / ofMix.value : null,
    carriedUtilization: calm?.value ?? null,
    congestedUtilization: congested?.value ?? null,
    contradictions,
  };
}
