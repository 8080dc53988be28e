/** The order of a rolling restart. Every step is a loss, and is judged as any other. */
import { maxBy } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { counted, listNames } from '../../base/words';
import { type ClusterFigures, metadataOf } from '../conditions/figures';
import { mayGoOffline } from '../evidence/settings';
import type { Judgment } from '../judge';
import { knownQuorumOf } from '../metadata';
import { leastInSync } from '../model/evaluate';
import type { Broker, ClusterModel } from '../model/model';
import { fullestSurvivor, type LossOutcome } from './answer';
import { findBrokersDown, majorityOf } from './availability';
import { factsOf } from './can-lose';
import { assumptionsOf, type Loss, type LossCase } from './losses';
import { GRAVITY, judgeLoss, type LossFacts } from './outcome';
import type { RollingAnswer, RollingStep } from './rolling-answer';

/** A step is full once this many brokers have been tried in vain. It bounds the work, and costs a step at worst. */
const MOST_REFUSALS = 4;

export interface RollingQuestion {
  skipLoad?: boolean;
  /** The most brokers in one step. */
  together?: number;
}

/** A broker, a controller or both. */
interface Node {
  key: string;
  broker: Broker | undefined;
  controller: RollingStep['controller'];
  /** It is behind or silent already. Restarting it costs least, and the others may have to wait for it. */
  isUnready: boolean;
}

function nodesOf({ figures, standing }: LossFacts): Node[] {
  const { brokers, quorum } = figures.evaluation.model;
  const metadata = metadataOf(figures);
  const leader = knownQuorumOf(metadata)?.leader;
  const isActive = (key: string, broker?: Broker) =>
    leader === undefined
      ? (broker?.metrics ?? [key]).some((name) => figures.activeControllers?.includes(name))
      : key === String(leader);
  const keys = new Set([...brokers, ...(quorum?.voters ?? [])].map(({ key }) => key));
  return [...keys].map((key) => {
    const [broker, voter] = [brokers.find((each) => each.key === key), quorum?.voters.find((each) => each.key === key)];
    const isSilent = metadata?.brokers.some(({ id, answers }) => id === broker?.id && !answers) ?? false;
    return {
      ...{ key, broker },
      controller: isActive(key, broker) ? 'active' : voter ? 'standby' : null,
      isUnready: standing.lagging.has(key) || voter?.isCaughtUp === false || isSilent,
    };
  });
}

/** For each broker, those with which it holds a partition that cannot spare two. It only saves trying them. */
function* findPartners({ evaluation: { model }, settings }: ClusterFigures): Steps<Map<number, Set<number>>> {
  const partners = new Map(model.brokers.map(({ id }) => [id!, new Set<number>()]));
  yield* forEachInSteps(model.partitions?.all ?? [], ({ topic, replicas, isr, minIsr }) => {
    if (isr.length - 2 < leastInSync(replicas.length, minIsr ?? Infinity) && !mayGoOffline(settings, topic)) {
      isr.forEach((id) => isr.forEach((other) => partners.get(id)?.add(other)));
    }
  });
  return partners;
}

function caseOf(keys: readonly string[], { brokers }: ClusterModel): LossCase {
  const lost = brokers.filter(({ key }) => keys.includes(key));
  return { title: '', lost, controllers: keys.filter((key) => !lost.some((broker) => broker.key === key)) };
}

/** The worst step of an order, as one loss. */
export const lossOfSteps = ({ steps }: RollingAnswer): Loss => ({
  scenario: 'chosen',
  casesIn: (model) => steps.map(({ brokers }) => caseOf(brokers, model)),
});

interface Group {
  nodes: Node[];
  outcome: LossOutcome;
}

/** Those that are unready come first, then the standby controllers, the brokers rack by rack, and the active controller. */
function rankOf({ isUnready, controller, broker }: Node): number {
  return controller === 'active' ? 3 : isUnready ? 0 : broker ? 2 : 1;
}

function* groupNodes(facts: LossFacts, nodes: readonly Node[], together: number): Steps<Group[]> {
  function* judge(some: Node[]): Steps<Group> {
    const keys = some.map(({ key }) => key);
    const { lost, controllers } = caseOf(keys, facts.figures.evaluation.model);
    return { nodes: some, outcome: yield* judgeLoss(facts, 'chosen', '', lost, controllers) };
  }
  const rackOf = ({ broker }: Node) => broker?.rack ?? '';
  const ordered = nodes.toSorted((a, b) => rankOf(a) - rankOf(b) || rackOf(a).localeCompare(rackOf(b), 'en'));
  const waiting = new Set<Group>();
  for (const node of ordered) {
    waiting.add(yield* judge([node]));
  }
  const partners = yield* findPartners(facts.figures);
  // The nodes of a step do not stop in one instant, so each must also be able to go alone.
  const mayShare = ({ nodes: [node], outcome }: Group) => outcome.verdict === 'yes' && rankOf(node!) === 2;
  const clash = (a: Node, b: Node) =>
    (a.controller !== null && b.controller !== null) || partners.get(a.broker!.id!)?.has(b.broker!.id!);

  const groups: Group[] = [];
  for (const first of waiting) {
    waiting.delete(first);
    let group = first;
    let others = mayShare(first) ? [...waiting].filter(mayShare) : [];
    // Many join at once while that works, since each try visits the partitions of the whole step.
    for (let [count, refusals] = [Infinity, 0]; refusals < MOST_REFUSALS;) {
      const joining: Group[] = [];
      for (const other of others) {
        const members = [group, ...joining].flatMap((each) => each.nodes);
        if (
          joining.length < count &&
          members.length < together &&
          !members.some((each) => clash(each, other.nodes[0]!))
        ) {
          joining.push(other);
        }
      }
      if (joining.length === 0) {
        break;
      }
      const larger = yield* judge([group, ...joining].flatMap((each) => each.nodes));
      const fits = larger.outcome.verdict === 'yes';
      if (fits) {
        group = larger;
        joining.forEach((other) => waiting.delete(other));
      }
      others = fits || joining.length === 1 ? others.filter((other) => !joining.includes(other)) : others;
      refusals += Number(!fits && joining.length === 1);
      count = fits ? joining.length : Math.ceil(joining.length / 2);
    }
    groups.push(group);
  }
  return groups;
}

function stepOf({ nodes, outcome }: Group): RollingStep {
  const { lostShownNames: names, verdict, capacity, summary, objections } = outcome;
  return {
    brokers: nodes.map(({ key }) => key),
    racks: [...new Set(nodes.flatMap(({ broker }) => broker?.rack ?? []))],
    controller: nodes.find(({ controller }) => controller)?.controller ?? null,
    ...{ names, verdict, capacity, summary, objections },
    fullest: fullestSurvivor(outcome)?.fullest ?? null,
  };
}

function summaryOf(steps: readonly RollingStep[], worst: RollingStep): string {
  const nodes = steps.reduce((count, { brokers }) => count + brokers.length, 0);
  const most = Math.max(...steps.map(({ brokers }) => brokers.length));
  const held = steps.filter(({ verdict }) => verdict !== 'yes').length;
  if (held === 0) {
    const pace = most > 1 ? `up to ${most} at a time` : 'one at a time';
    return `${counted(nodes, 'node')} can restart in ${counted(steps.length, 'step')}, ${pace}.`;
  }
  const which = `${held === steps.length ? 'No step is a yes' : `${held} of ${steps.length} steps ${held > 1 ? 'are' : 'is'} not a yes`}`;
  return `${which}. Without ${listNames(worst.names)}: ${worst.summary}`;
}

/** `assumptions` are those of the loss. */
export function* orderRestart(
  facts: LossFacts,
  { together = Infinity }: RollingQuestion,
  assumptions: readonly string[],
): Steps<RollingAnswer> {
  const [nodes, voters] = [nodesOf(facts), facts.figures.evaluation.model.quorum?.voters.length ?? 0];
  // No order and no hour would change their no, and it says nothing of the brokers.
  const leftOut = nodes.filter(({ broker }) => !broker && majorityOf(voters) === voters);
  const steps = (yield* groupNodes(
    facts,
    nodes.filter((node) => !leftOut.includes(node)),
    together,
  )).map(stepOf);
  const names = listNames(leftOut.map(({ key }) => `controller ${key}`));
  const ofLeftOut = names && ` That leaves out ${names}: a quorum of ${voters} has no majority while one restarts.`;
  const worst = maxBy(steps, ({ verdict }) => GRAVITY[verdict]);
  const ofOrder = [
    'Each step starts only once the nodes of the one before are back, in sync and leading their partitions.',
    ...(nodes.some(({ controller }) => controller === 'active')
      ? ['The active controller goes last and alone, so that there is one election. Ask again if it changes.']
      : ['It is not known which node is the active controller. Restart that one last.']),
  ];
  const unseen = facts.figures.failures[0]?.message ?? '';
  return {
    verdict: worst?.verdict ?? 'unknown',
    summary: worst ? summaryOf(steps, worst) + ofLeftOut : `No running broker is known. ${unseen}`.trim(),
    steps,
    leftOut: leftOut.map(({ key }) => key),
    assumptions: [...ofOrder, ...assumptions],
  };
}

/** No restart begins while a broker is down. */
export function rollingFactsOf(judgment: Judgment, { skipLoad }: RollingQuestion): LossFacts {
  const facts = factsOf(judgment, { skipLoad });
  const availability = [...facts.standing.availability, ...findBrokersDown(judgment, [])];
  return { ...facts, standing: { ...facts.standing, availability } };
}

export function planRolling(judgment: Judgment, question: RollingQuestion = {}): Steps<RollingAnswer> {
  const facts = rollingFactsOf(judgment, question);
  return orderRestart(facts, question, assumptionsOf(facts));
}
