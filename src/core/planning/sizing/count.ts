import { z } from 'zod';
import { outputObject, outputSchema } from '../../base/output-schema';
import { groupBy, maxBy } from '../../base/statistics';
import { resourceNameSchema } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { survivorBound } from '../../cluster/loss/survivors';

export const sizingRuleSchema = outputSchema({ id: 'SizingRule' }, () =>
  z.enum(['headroom', 'one-broker', 'rack', 'replication', 'controllers']),
);
export type SizingRule = z.infer<typeof sizingRuleSchema>;

export const needSchema = outputObject({ id: 'Need' }, () => ({
  rule: sizingRuleSchema,
  brokers: z.number(),
  resource: resourceNameSchema.nullable().describe('The one that asks for so many. Null where the load has no say.'),
}));
export type Need = z.infer<typeof needSchema>;

export interface Margins {
  brokerLossRatio: number;
  nearLimitRatio: number;
  racks?: number;
  replicationFactor?: number;
  /** How many of the brokers are controllers too. */
  brokerVoters?: number;
  /** A cluster that can lose one of its racks today, whatever their sizes. */
  kept?: { racks: number; brokers: number };
}

/** 960 MB/s on 20 brokers of 60 MB/s is at 80%, whatever its last bit says. */
export const isWithin = (ratio: number, bound: number) => ratio <= bound * (1 + 1e-9);

/** The least count from `first` on that is enough. Every higher one must be enough too. */
export function fewest(first: number, isEnough: (count: number) => boolean): number {
  let [tooFew, enough] = [first - 1, first];
  while (!isEnough(enough)) {
    [tooFew, enough] = [enough, enough * 2];
  }
  // Past 2⁵³, neighboring counts are no longer different numbers.
  while (enough - tooFew > Math.max(1, enough * 1e-15)) {
    const middle = Math.floor((tooFew + enough) / 2);
    [tooFew, enough] = isEnough(middle) ? [tooFew, middle] : [middle, enough];
  }
  return enough;
}

/** What one resource asks for by each rule. `ratioOn` is its ratio on so many even brokers, once `lost` of them are gone. */
export function needsOf(
  resource: ResourceName,
  ratioOn: (brokers: number, lost: number) => number,
  margins: Margins,
): Need[] {
  const { racks, kept } = margins;
  const outlasts = (brokers: number, lost: number) => isWithin(ratioOn(brokers, lost), survivorBound(margins));
  const needs: Array<[SizingRule, number]> = [
    ['headroom', fewest(1, (brokers) => isWithin(ratioOn(brokers, 0), headroomRatio(margins)))],
    ['one-broker', fewest(2, (brokers) => outlasts(brokers, 1))],
  ];
  if (racks !== undefined) {
    needs.push(['rack', racks * fewest(1, (each) => outlasts(each * racks, each))]);
  } else if (kept) {
    // Nobody asked for racks, so they never call for more brokers than there are.
    const brokers = fewest(2, (count) => outlasts(count, Math.ceil(count / kept.racks)));
    needs.push(['rack', Math.min(brokers, kept.brokers)]);
  }
  return needs.map(([rule, brokers]) => ({ rule, brokers, resource }));
}

/** Of what the resources ask for, the most for each rule. The largest of all decides, and of equals the first. */
export function countBrokers(ofResources: readonly Need[], { racks = 1, replicationFactor, brokerVoters }: Margins) {
  const mostOf = (needs: readonly Need[]) => maxBy(needs, ({ brokers }) => brokers)!;
  const needs = [...groupBy(ofResources, ({ rule }) => rule).values()].map(mostOf);
  if (replicationFactor !== undefined) {
    needs.push({ rule: 'replication', brokers: replicationFactor, resource: null });
  }
  if (brokerVoters) {
    needs.push({ rule: 'controllers', brokers: brokerVoters, resource: null });
  }
  const { rule, brokers } = mostOf(needs);
  // Racks of unequal size would make the largest one's loss worse than planned.
  return { needs, rule, brokers: Math.ceil(brokers / racks) * racks };
}

/** The utilization up to which this many even brokers can spare one. Null where the headroom line is at least as strict. */
export function oneBrokerRatioOf(brokers: number, margins: Margins): number | null {
  const ratio = (survivorBound(margins) * (brokers - 1)) / brokers;
  return ratio > 0 && ratio < headroomRatio(margins) ? ratio : null;
}
