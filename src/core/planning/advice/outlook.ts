/** How full an evaluation leaves the brokers, and whether one is better than another. */
import { maxBy, sum } from '../../base/statistics';
import { fullestOf, type Ratio } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { headroomRatio, utilizationIn } from '../../capacity/utilization';
import type { Evaluation } from '../../cluster/model/evaluate';
import { type Broker, labelOf } from '../../cluster/model/model';
import { isCounted } from '../sizing/even';
import { isWithin } from '../sizing/count';
import type { Outlook } from './answer';

export type Use = Ratio & { of: Broker };

/** A step that lowers the fullest broker by less is not worth taking. */
const LEAST_RELIEF = 0.005;

export const lineOf = ({ model }: Evaluation) => headroomRatio(model.thresholds);

export function usesOf({ brokers }: Evaluation, kinds?: readonly ResourceName[]): Use[] {
  const counts = (ratio: Ratio) => isCounted(ratio) && (!kinds || kinds.includes(ratio.kind));
  return brokers.flatMap(({ broker, ratios }) => ratios.most.filter(counts).map((ratio) => ({ ...ratio, of: broker })));
}

/** Fullest first. */
export function overLine(evaluation: Evaluation, kinds?: readonly ResourceName[]): Use[] {
  const over = usesOf(evaluation, kinds).filter(({ value }) => !isWithin(value, lineOf(evaluation)));
  return over.sort((a, b) => b.value - a.value);
}

/** The fullest use that a change takes past the near-limit threshold, or further past it. A guideline or an estimate only warns. */
export function overwhelmedBy(before: Evaluation, after: Evaluation): Use | undefined {
  const earlier = usesOf(before);
  const isRaised = ({ kind, of, value }: Use) =>
    value > (earlier.find((use) => use.kind === kind && use.of.key === of.key)?.value ?? 0) + LEAST_RELIEF;
  return overLine(after).find(
    (use) => use.value > after.model.thresholds.nearLimitRatio && use.soft.length === 0 && isRaised(use),
  );
}

export const kindsOf = (uses: readonly Ratio[]) => [...new Set(uses.map(({ kind }) => kind))];

export const peakOf = (evaluation: Evaluation, kinds?: readonly ResourceName[]) =>
  fullestOf(usesOf(evaluation, kinds))?.value ?? 0;

/** It lowers the fullest broker in a resource that was over the line, or leaves fewer over it. */
export function helps(before: Evaluation, after: Evaluation): boolean {
  const over = overLine(before);
  const lowers = (kind: ResourceName) => peakOf(after, [kind]) < peakOf(before, [kind]) - LEAST_RELIEF;
  return overLine(after).length < over.length || kindsOf(over).some(lowers);
}

/** `kinds` are the resources that the advice is about. Null where none of them can be seen. */
export function outlookOf(
  evaluation: Evaluation,
  kinds: readonly ResourceName[],
  drained: number | null,
): Outlook | null {
  const over = overLine(evaluation);
  const uses = [...usesOf(evaluation, kinds), ...over];
  const fullest = maxBy(uses, ({ value }) => value);
  if (!fullest) {
    return null;
  }
  const alike = usesOf(evaluation, [fullest.kind]).filter(({ of }) => drained === null || of.id !== drained);
  return {
    ratio: fullest.value,
    resource: fullest.kind,
    broker: labelOf(fullest.of),
    mean: sum(alike.map(({ value }) => value)) / Math.max(1, alike.length),
    brokersOverLine: new Set(over.map(({ of }) => of)).size,
    brokers: evaluation.brokers.map(({ broker, ratios }) => {
      const own = fullestOf(uses.filter(({ of }) => of === broker));
      const utilization = utilizationIn(ratios.most)?.binding.value ?? null;
      return {
        name: labelOf(broker),
        id: broker.id,
        ratio: own?.value ?? null,
        resource: own?.kind ?? null,
        utilization,
      };
    }),
  };
}
