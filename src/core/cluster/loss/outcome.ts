import type { Steps } from '../../base/steps';
import { describeRatio } from '../../capacity/ratio';
import { asSentence } from '../../capacity/use-words';
import type { ClusterFigures } from '../conditions/figures';
import { type LoseAgain, loseBrokers } from '../model/apply';
import { evaluate, evaluateBroker, type Evaluation } from '../model/evaluate';
import { type Broker, idNameOf, nameOf, standingEstimate } from '../model/model';
import { doubt, refusal, fullestSurvivor, type LossOutcome, type LossProblem, type LossVerdict } from './answer';
import { judgePartitions, judgeQuorum, unsettledSurvivors } from './availability';
import { describeProven } from './proven';
import { type Standing } from './standing';
import { objectionsToLoad, survivorOf } from './survivors';
import { doubtsOfUnplaced } from './unplaced';

/** All that any loss of one cluster is judged by. */
export interface LossFacts {
  figures: ClusterFigures;
  standing: Standing;
  /** Only availability counts. */
  skipsLoad?: boolean;
  /** The loads are those of a quieter hour, and the writes that are slow now will not be then. */
  ignoresSlowWrites?: boolean;
  /** Where the same losses are judged under many loads: what their partitions did, by the lost brokers' keys. */
  failovers?: Map<string, { again: LoseAgain; unavailable: Evaluation['unavailable'] }>;
  /** By the key of a broker: what stands against any loss that leaves it running. */
  whileItStays?: ReadonlyMap<string, LossProblem>;
}

export const GRAVITY = { yes: 0, unknown: 1, no: 2 };

function verdictOf(objections: readonly LossProblem[]): LossVerdict {
  return objections.some(({ verdict }) => verdict === 'no') ? 'no' : objections.length > 0 ? 'unknown' : 'yes';
}

/** The same with one more doubt about the load. What was said of a load that fits is then no longer true. */
export function withObjection(outcome: LossOutcome, objection: LossProblem): LossOutcome {
  const objections = [...outcome.objections, objection].sort((a, b) => GRAVITY[b.verdict] - GRAVITY[a.verdict]);
  const isNews = outcome.capacity === 'yes' && outcome.verdict !== 'no';
  return {
    ...outcome,
    objections,
    verdict: verdictOf(objections),
    capacity: outcome.capacity === 'no' ? 'no' : objection.verdict,
    summary: isNews ? objection.message : outcome.summary,
  };
}

function describeFullest(outcome: Pick<LossOutcome, 'survivors'>, { model }: Evaluation): string | undefined {
  const survivor = fullestSurvivor(outcome);
  const share =
    survivor?.fullest && describeRatio(survivor.fullest, model.thresholds.nearLimitRatio, survivor.isWorstCase);
  return share ? `The fullest survivor, ${survivor.shownName}, would use ${share}` : undefined;
}

function summaryOf(
  outcome: Omit<LossOutcome, 'summary'>,
  { figures, skipsLoad }: LossFacts,
  after: Evaluation,
): string {
  const gravest = outcome.objections[0] && asSentence(outcome.objections[0].message);
  const fits = outcome.capacity === 'yes' && !skipsLoad && (describeProven(after) ?? describeFullest(outcome, after));
  const apart = figures.settings.topicsThatMayGoOffline.length > 0 ? ', apart from the topics that may go offline' : '';
  const keeps = `partition keeps its minimum ISR${apart}`;
  if (!fits) {
    return gravest ?? `Every ${keeps}. Load was not checked.`;
  }
  return { yes: `${fits}, and every ${keeps}.`, unknown: `${fits}. ${gravest}`, no: gravest! }[outcome.verdict];
}

function* evaluateLoss({ figures, failovers }: LossFacts, keys: readonly string[]): Steps<Evaluation> {
  const [before, name] = [figures.evaluation.model, JSON.stringify(keys)];
  const known = failovers?.get(name);
  if (known) {
    const model = { ...before, ...known.again(before) };
    return { model, brokers: model.brokers.map((each) => evaluateBroker(each, model)), unavailable: known.unavailable };
  }
  const { model, again } = yield* loseBrokers(before, keys);
  const after = evaluate(model);
  failovers?.set(name, { again, unavailable: after.unavailable });
  return after;
}

/** What losing these brokers, and these nodes that are only controllers, would do. It is a yes only where the load and the availability are both known to be fine. */
export function* judgeLoss(
  facts: LossFacts,
  scenario: LossOutcome['scenario'],
  title: string,
  lost: readonly Broker[],
  controllers: readonly string[] = [],
): Steps<LossOutcome> {
  const { figures, standing, skipsLoad, whileItStays } = facts;
  const keys = [...lost.map(({ key }) => key), ...controllers];
  const after = yield* evaluateLoss(facts, keys);
  const { model } = after;
  yield;
  const survivors = after.brokers
    .map((broker) => survivorOf(broker, after))
    .sort((a, b) => (b.after?.value ?? -1) - (a.after?.value ?? -1));

  const nobodyLeft =
    lost.length > 0 && survivors.length === 0
      ? [refusal({ code: 'no-survivor', message: 'No broker would be left.' })]
      : [];
  const ofBoth = [...nobodyLeft, ...unsettledSurvivors(model, figures, standing)];
  const predicted = objectionsToLoad(after, facts.ignoresSlowWrites ? [] : figures.brokers);
  const ofSurvivors = predicted.length > 0 ? predicted : doubtsOfUnplaced(after, lost, standing.unplaced);
  const load = [...standing.load, ...ofSurvivors, ...ofBoth];
  if (
    load.length === 0 &&
    !(survivors.length > 0 && (standingEstimate(model) || survivors.every((survivor) => survivor.after)))
  ) {
    load.push(doubt({ code: 'traffic-unknown', message: "The survivors' traffic is not known." }));
  }
  const { partitions, objections: ofPartitions } = judgePartitions(after, figures.settings);
  const ofStaying = whileItStays ? model.brokers.flatMap(({ key }) => whileItStays.get(key) ?? []) : [];
  const all = [
    ...ofPartitions,
    ...judgeQuorum(model),
    ...(skipsLoad ? ofBoth : load),
    ...standing.availability,
    ...ofStaying,
  ];

  // One problem can bear on both the load and the availability.
  const objections = all
    .filter(
      ({ code, verdict }, index) =>
        all.findIndex((other) => other.code === code && other.verdict === verdict) === index,
    )
    .sort((a, b) => GRAVITY[b.verdict] - GRAVITY[a.verdict]);
  const lostControllers = controllers.map((id) => `controller ${id}`);
  const outcome = {
    scenario,
    title,
    lost: [...lost.map(idNameOf), ...lostControllers],
    lostShownNames: [...lost.map(nameOf), ...lostControllers],
    verdict: verdictOf(objections),
    capacity: verdictOf(load),
    objections,
    survivors,
    partitions,
  };
  return { ...outcome, summary: summaryOf(outcome, facts, after) };
}
