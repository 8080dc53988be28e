/** A user's own question about a loss. */
import { Failure, UsageError } from '../../base/failure';
import type { Steps } from '../../base/steps';
import type { Judgment } from '../judge';
import { configuredId } from '../evidence/broker-names';
import type { Broker } from '../model/model';
import { replacementsFor } from '../recovery/storage';
import type { LossAnswer } from './answer';
import { findBrokersDown, findLeadersAway } from './availability';
import { judgeScenarios } from './losses';
import { judgeLoss, type LossFacts } from './outcome';

export interface LossQuestion {
  /** By id, or by the name of their metrics. The id may be a controller's. */
  brokers?: string[];
  /** Every broker of it. */
  rack?: string;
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

/** The chosen loss, if there is one, and then the judgment's own scenarios. */
export function* canLose(judgment: Judgment, question: LossQuestion = {}): Steps<LossAnswer> {
  const { brokers = [], rack, skipLoad, needsLeadersBack } = question;
  const { standing } = judgment.losses;
  const { model } = judgment.evaluation;
  const isOnlyController = (key: string) =>
    model.quorum?.voters.some((voter) => voter.key === key) && !model.brokers.some((broker) => broker.key === key);
  const controllers = [...new Set(brokers.filter(isOnlyController))];
  const ids = brokers.map((key) => String(configuredId(judgment.settings.brokerIds, key) ?? key));
  const down = needsLeadersBack ? findBrokersDown(judgment, ids) : [];
  const facts: LossFacts = {
    figures: judgment,
    standing: { ...standing, availability: [...standing.availability, ...down] },
    skipsLoad: skipLoad,
    whileItStays: needsLeadersBack ? findLeadersAway(judgment) : undefined,
  };
  const lost = choose({ rack, brokers: brokers.filter((key) => !isOnlyController(key)) }, judgment);
  const chosen =
    brokers.length > 0 || rack !== undefined
      ? [yield* judgeLoss(facts, 'chosen', 'The chosen brokers', lost, controllers)]
      : [];
  const isAsJudged = !skipLoad && !facts.whileItStays?.size && down.length === 0;
  const { answer } = isAsJudged ? judgment.losses : yield* judgeScenarios(facts);
  const replacements = chosen.length > 0 ? yield* replacementsFor(lost, ids, model, judgment) : answer.replacements;
  return { ...answer, outcomes: [...chosen, ...answer.outcomes], replacements };
}
