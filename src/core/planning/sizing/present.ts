/** A count rests on the limit and on even load. What the live cluster shows beyond that is heard here. */
import type { Problem } from '../../base/failure';
import { sum } from '../../base/statistics';
import { finish } from '../../base/steps';
import { counted } from '../../base/words';
import type { Traffic } from '../../capacity/limit';
import { describeRatio, fullestOf } from '../../capacity/ratio';
import { loadOf, MEASURES } from '../../capacity/load';
import { RESOURCES } from '../../capacity/resources';
import { ratiosOf } from '../../capacity/utilization';
import { mayOverstate } from '../../cluster/conditions/limit-fit';
import type { Judgment } from '../../cluster/judge';
import type { LossOutcome } from '../../cluster/loss/answer';
import { survivorBound } from '../../cluster/loss/survivors';
import { apply } from '../../cluster/model/apply';
import { evaluate } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import { scaleTraffic } from '../peaks/peak';

/** Of the whole cluster. A load test is no demand. */
export function trafficNow({ traffic, brokers, isLoaded }: Judgment): Traffic | null {
  return traffic && !isLoaded ? scaleTraffic(traffic, brokers.filter((broker) => broker.traffic).length) : null;
}

export function misfitOf(judgment: Judgment): Problem | null {
  const misfit = judgment.problems.find(({ code }) => mayOverstate(code, judgment));
  return misfit ? { code: misfit.code, message: misfit.message } : null;
}

/** The racks of a cluster that can lose one today. Shrinking must not take that away. */
export function racksToKeep({ losses, evaluation }: Judgment): number | undefined {
  const racks = new Set(evaluation.model.brokers.flatMap(({ rack }) => rack ?? []));
  return losses.rack?.outcome.verdict === 'yes' ? racks.size : undefined;
}

/** What `can-lose` has against the losses that the plan is to outlast. Without `bootstrap`, it is enough that load fits. */
export function objectionNow({ losses }: Judgment, asksForRacks: boolean) {
  const outcomes: Array<[string, LossOutcome | undefined]> = [
    ['broker', losses.answer.outcomes[0]],
    [
      'rack',
      asksForRacks && losses.rack
        ? losses.answer.outcomes.find(({ scenario }) => scenario === 'largest-rack')
        : undefined,
    ],
  ];
  const objections = outcomes.flatMap(
    ([what, outcome]) => outcome?.objections.map((objection) => ({ ...objection, what })) ?? [],
  );
  return objections.find(({ verdict }) => verdict === 'no') ?? objections.find(({ code }) => code !== 'no-bootstrap');
}

/** Why so few brokers might not carry this traffic, or today's if that is more, and still spare one. */
export function doubtOfShrinking(now: ClusterModel, brokers: number, bytesPerSecond: number): Problem | null {
  const totalOf = (measure: (typeof MEASURES)[number]['measure']) =>
    sum(now.brokers.map(({ load }) => load.most[measure] ?? NaN));
  const growth = totalOf('bytesIn') > 0 ? bytesPerSecond / totalOf('bytesIn') - 1 : 0;
  // Time is not added, since it follows from the traffic.
  const isTime = (measure: string) => MEASURES.some((each) => each.measure === measure && each.growsWithTraffic);
  const load = loadOf((measure) => (isTime(measure) ? 0 : totalOf(measure) * Math.max(0, growth)));
  // A cluster that shrinks has its replicas moved, so today's placement says nothing.
  const grown = finish(apply({ ...now, partitions: null }, { kind: 'add-traffic', load }));
  const keys = now.brokers.slice(Math.max(1, brokers - 1)).map(({ key }) => key);
  const after = evaluate(finish(apply(grown, { kind: 'lose-brokers', keys })));
  const mean = loadOf(
    (measure) => sum(after.brokers.map(({ broker }) => broker.load.most[measure] ?? NaN)) / after.brokers.length,
  );
  const fullest = fullestOf([
    ...after.brokers.flatMap(({ ratios }) => ratios.most).filter(({ kind }) => RESOURCES[kind].source !== 'limit'),
    // The count has already held any traffic that is higher than today's against the limit.
    ...(growth < 0 ? ratiosOf(mean, now) : []),
  ]);
  return fullest && fullest.value > survivorBound(now.thresholds)
    ? {
        code: 'survivor-near-limit',
        message: `By today's figures, ${counted(brokers, 'broker')} could not spare one: a survivor would use ${describeRatio(fullest)}.`,
      }
    : null;
}
