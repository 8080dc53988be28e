/** What may be advised for a cluster as it is now, and why not the rest. */
import type { Code } from '../../base/codes/catalog';
import { type Problem, UsageError } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { counted, listNames } from '../../base/words';
import { metadataOf } from '../../cluster/conditions/figures';
import { configuredId } from '../../cluster/evidence/broker-names';
import type { Judgment } from '../../cluster/judge';
import { idsOfBrokersDown, nameBrokerDown } from '../../cluster/loss/availability';
import { type Evaluation, shareOfScale } from '../../cluster/model/evaluate';
import { type Broker, nameOf } from '../../cluster/model/model';
import { matchByRates } from './matching';

export interface Situation {
  evaluation: Evaluation;
  /** The id of the broker that is to be emptied. */
  drained: number | null;
  /** Each allows all before it: electing first replicas, changing the order of replicas, and copying. */
  may: 'nothing' | 'elect' | 'reorder' | 'copy';
  /** The ids of the brokers that must get no more load. */
  closed: ReadonlySet<number>;
  /** What stands in the way of moves, gravest first. */
  obstacles: Problem[];
  /** While one of these holds, the brokers' load is not known well enough to call it fine. */
  doubts: Problem[];
  remarks: Problem[];
}

/** With one of these, the replica assignment may be wrong, or no leader can be elected. */
const NO_MOVES: readonly Code[] = ['brokers-differ', 'no-controller', 'quorum-silent'];

/** The share of a broker's traffic that its partitions may fail to explain, and the least utilization that this takes. */
const MOST_UNEXPLAINED = { share: 0.25, ratio: 0.1 };

const startOf = (text: string) => text.replace(/^broker/, 'Broker');

function findDrained(key: string, judgment: Judgment, { model }: Evaluation): number | null {
  const id = String(configuredId(judgment.settings.brokerIds, key) ?? key);
  const running = model.brokers.find(
    (each) => each.key === id || (each.metrics.length === 1 && each.metrics[0] === key),
  );
  const { all = [], incomplete = [] } = model.partitions ?? {};
  const isDown = incomplete.some((index) => all[index]!.replicas.some((other) => String(other) === id));
  if (model.partitions && !running && !isDown) {
    const keys = model.brokers.map((broker) => broker.key).join(', ');
    throw new UsageError('unknown-broker', `There is no broker "${key}". The brokers are: ${keys}.`);
  }
  return running?.id ?? (isDown ? Number(id) : null);
}

/** Just after leaders have moved, the metrics still show the load where it was. Moves would then be made twice. */
function staleRates({ losses, evaluation: { model } }: Judgment): Problem[] {
  const isStale = ({ key, measured }: Broker) =>
    (losses.standing.unplaced.mismatches.get(key)?.unexplained ?? 0) >
    Math.max(MOST_UNEXPLAINED.ratio, MOST_UNEXPLAINED.share * (shareOfScale(measured.most, model) ?? 0));
  const names = listNames(model.brokers.filter(isStale).map(nameOf));
  const message = `The metrics of ${names} show more traffic than its partitions take, as just after leaders have moved or traffic has fallen. Ask again in a minute.`;
  return names ? [{ code: 'rates-differ', message }] : [];
}

function againstAnyMove(judgment: Judgment): Problem[] {
  const { metadata, losses } = judgment;
  if ('code' in metadata) {
    const message = `Moves of leaders and replicas need the replica assignment. To let the runner read it, set "bootstrap" in its config.`;
    return [metadata.code === 'no-bootstrap' ? { code: metadata.code, message } : metadata];
  }
  const pending: Problem = {
    code: 'metrics-pending',
    message: "The partitions' rates are not known yet. Ask again in a minute.",
  };
  return [
    ...(metadata.laterFailure ? [metadata.laterFailure] : []),
    ...losses.standing.availability.filter(({ code }) => NO_MOVES.includes(code)),
    ...(metadata.isSecondReading ? staleRates(judgment) : [pending]),
  ];
}

function reassignments({ evaluation: { model } }: Judgment): Problem[] {
  const count = model.partitions?.all.filter(({ reassignment }) => reassignment).length;
  const message = `A reassignment of ${counted(count ?? 0, 'partition')} is under way, and its copying is part of the load. No other is advised until it ends. To slow it down, run its --execute again with --additional and a lower --throttle, or end it with --cancel.`;
  return count ? [{ code: 'reassignment-running', message }] : [];
}

/** Data is not copied to make up for a broker that will be back. */
function againstCopying(
  judgment: Judgment,
  drained: number | null,
  lagging: readonly Broker[],
  blind: readonly Broker[],
) {
  const problems: Problem[] = [];
  const allDown = idsOfBrokersDown(judgment);
  const down = allDown.filter((id) => id !== drained);
  const ifGone =
    allDown.length > 1
      ? 'In place of one that is gone for good, start an empty broker with the same id.'
      : `If it is gone for good, ask with --drain ${down[0]}.`;
  const say = (code: Code, names: string[], predicate: string) =>
    names.length > 0 &&
    problems.push({ code, message: startOf(`${listNames(names)} ${names.length > 1 ? 'are' : 'is'} ${predicate}`) });
  say(
    'broker-down',
    down.map((id) => nameBrokerDown(judgment, id)),
    `down, and no replicas are moved until ${down.length > 1 ? 'they are' : 'it is'} back. ${ifGone}`,
  );
  say('catching-up', lagging.map(nameOf), 'still catching up, so no leader goes there and no copying is advised yet.');
  say(
    'broker-metrics-missing',
    blind.map(nameOf),
    'without metrics, so no leader goes there and no copying is advised.',
  );
  return problems;
}

const plain = ({ code, message }: Problem): Problem => ({ code, message });

export function* situationOf(judgment: Judgment, drainKey: string | undefined): Steps<Situation> {
  const { evaluation, isSure, problem: ofMatching } = yield* matchByRates(judgment);
  const { brokers } = evaluation.model;
  const { standing } = judgment.losses;
  const drained = drainKey === undefined ? null : findDrained(drainKey, judgment, evaluation);
  const blind = brokers.filter(({ load }) => load.most.bytesIn === undefined);
  const lagging = brokers.filter(({ key, id }) => standing.lagging.has(key) && id !== drained);
  const hidden = standing.availability.filter(({ code }) => code === 'topics-hidden');

  const ofAny = [...againstAnyMove(judgment), ...(isSure ? [] : [ofMatching!])];
  const ofReordering = reassignments(judgment);
  // A topic that cannot be seen would be left behind on a broker that is believed to be empty.
  const ofCopying = [...againstCopying(judgment, drained, lagging, blind), ...(drained === null ? [] : hidden)];
  const doubts = judgment.problems.filter(({ state }) => state === 'unknown');
  const unread = metadataOf(judgment)?.reassignmentProblem;
  const ofLimit = standing.load.filter(({ code }) => code === 'provisional' || code.startsWith('limit-misfit'));
  return {
    evaluation,
    drained,
    may: ofAny.length > 0 ? 'nothing' : ofReordering.length > 0 ? 'elect' : ofCopying.length > 0 ? 'reorder' : 'copy',
    closed: new Set([...blind, ...lagging].map(({ id }) => id!).concat(drained ?? [])),
    obstacles: [...ofAny, ...ofReordering, ...ofCopying].map(plain),
    doubts: doubts.map(plain),
    remarks: [...(isSure && ofMatching ? [ofMatching] : []), ...hidden, ...(unread ? [unread] : []), ...ofLimit].map(
      plain,
    ),
  };
}
