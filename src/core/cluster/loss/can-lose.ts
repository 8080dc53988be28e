/** A user's own question about a loss. */
import { Failure, UsageError } from '../../base/failure';
import type { Steps } from '../../base/steps';
import type { Judgment } from '../judge';
import { configuredId } from '../evidence/broker-names';
import type { Broker } from '../model/model';
import { replacementsFor } from '../recovery/storage';
import type { LossAnswer, Scenario } from './answer';
import { findBrokersDown, findLeadersAway } from './availability';
import { judgeScenarios, type Loss, scenarioLoss, worstOf } from './losses';
import type { LossFacts } from './outcome';

export interface LossQuestion {
  /** By id, or by the name of their metrics. The id may be a controller's. */
  brokers?: string[];
  /** Every broker of it. */
  rack?: string;
  /** What is asked about where no broker is chosen. By default any one broker. */
  scenario?: Scenario;
  /** Only availability counts. */
  skipLoad?: boolean;
  /** Every other broker must be running, and the one that was restarted last must have its leaders back. */
  needsLeadersBack?: boolean;
}

function choose({ brokers: keys = [], rack }: LossQuestion, judgment: Judgment): Broker[] {
  const { metadata, evaluation, settings } = judgment;
  const { brokers, partitions } = evaluation.model;
  const refuse = (what: string, hints: string[]) =>
    'code' in metadata && metadata.code !== 'no-bootstrap'
      ? new Failure(metadata.code, metadata.message)
      : new UsageError('unknown-broker', `There is no ${what}. ${hints.join(' ')}`);
  const isDown = (key: string) =>
    judgment.brokers.some(
      ({ name, presence }) => presence === 'down' && [name, String(settings.brokerIds[name])].includes(key),
    ) || partitions?.incomplete.some((index) => partitions.all[index]!.replicas.some((id) => String(id) === key));
  const named = keys.flatMap((key) => {
    const broker = brokers.find((each) => each.key === key || (each.metrics.length === 1 && each.metrics[0] === key));
    if (!broker && !isDown(key)) {
      const hint = partitions ? [] : ['Ids need "bootstrap" or "brokerIds" in the config.'];
      throw refuse(`broker "${key}"`, [`The brokers are: ${brokers.map((each) => each.key).join(', ')}.`, ...hint]);
    }
    return broker ?? [];
  });
  const inRack = brokers.filter((broker) => broker.rack === rack);
  if (rack !== undefined && inRack.length === 0) {
    const racks = [...new Set(brokers.flatMap((broker) => broker.rack ?? []))].join(', ');
    throw refuse(`rack "${rack}"`, [racks ? `The racks are: ${racks}.` : 'Racks need "bootstrap", and broker.rack.']);
  }
  return [...new Set([...named, ...inRack])];
}

const idsOf = ({ settings }: Judgment, { brokers = [] }: LossQuestion) =>
  brokers.map((key) => String(configuredId(settings.brokerIds, key) ?? key));

export function factsOf(judgment: Judgment, question: LossQuestion): LossFacts {
  const { skipLoad, needsLeadersBack } = question;
  const { standing } = judgment.losses;
  const down = needsLeadersBack ? findBrokersDown(judgment, idsOf(judgment, question)) : [];
  return {
    figures: judgment,
    standing: down.length > 0 ? { ...standing, availability: [...standing.availability, ...down] } : standing,
    skipsLoad: skipLoad,
    whileItStays: needsLeadersBack ? findLeadersAway(judgment) : undefined,
  };
}

/** The loss that a question is about. */
export function lossOf(judgment: Judgment, { brokers = [], rack, scenario = 'any-one' }: LossQuestion): Loss {
  if (brokers.length === 0 && rack === undefined) {
    return scenarioLoss(scenario);
  }
  const { model } = judgment.evaluation;
  const isOnlyController = (key: string) =>
    model.quorum?.voters.some((voter) => voter.key === key) && !model.brokers.some((broker) => broker.key === key);
  const controllers = [...new Set(brokers.filter(isOnlyController))];
  const chosen = choose({ rack, brokers: brokers.filter((key) => !isOnlyController(key)) }, judgment);
  return {
    scenario: 'chosen',
    casesIn(then) {
      const lost = chosen.flatMap(({ key }) => then.brokers.find((broker) => broker.key === key) ?? []);
      return [{ title: 'The chosen brokers', lost, controllers }];
    },
  };
}

export function whyNoScenario({ metadata }: Judgment, scenario: Loss['scenario']): string {
  const why = 'code' in metadata ? metadata.message : 'No broker has a rack, or the share of brokers is 0.';
  return `The scenario ${scenario} cannot be worked out. ${why}`;
}

/** The chosen loss, if there is one, and then the judgment's own scenarios. */
export function* canLose(judgment: Judgment, question: LossQuestion = {}): Steps<LossAnswer> {
  const { model } = judgment.evaluation;
  const [facts, loss] = [factsOf(judgment, question), lossOf(judgment, question)];
  const chosen = loss.scenario === 'chosen' ? yield* worstOf(facts, 'chosen', loss.casesIn(model)) : null;
  const isAsJudged = !facts.skipsLoad && !facts.whileItStays?.size && facts.standing === judgment.losses.standing;
  const { answer } = isAsJudged ? judgment.losses : yield* judgeScenarios(facts);
  if (!chosen) {
    return answer;
  }
  const replacements = yield* replacementsFor(chosen.lossCase.lost, idsOf(judgment, question), model, judgment);
  return { ...answer, outcomes: [chosen.outcome, ...answer.outcomes], replacements };
}
