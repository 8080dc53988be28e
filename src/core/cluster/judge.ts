import type { Code } from '../base/codes/catalog';
import type { Problem } from '../base/failure';
import type { Steps } from '../base/steps';
import { listNames } from '../base/words';
import { smallestCapacities } from '../capacity/hardware';
import type { Explanation } from '../capacity/explanation';
import type { Limit } from '../capacity/limit';
import { asSentence, spokenName } from '../capacity/use-words';
import { findGaps, type GapWeight } from '../metrics/blind-spots';
import { currentExplanation } from './causes/freshness';
import { type TopTopics, topTopicsOf } from './causes/top-topics';
import { type ConditionReadings, problemsOf, readConditions } from './conditions/conditions';
import type { Evidence } from './evidence/evidence';
import { usableEstimate } from './evidence/usable-estimate';
import { estimateProblems, whyNoEstimate } from './conditions/estimated';
import { type ClusterFigures, figuresOf, metadataOf } from './conditions/figures';
import { findMisfits } from './conditions/limit-fit';
import { findLostResources } from './conditions/lost-resources';
import { summarize } from './summary';
import { judgeLosses, type Losses } from './loss/losses';
import { type Standing, standingObjections } from './loss/standing';
import { quorumProblemOf } from './metadata';
import { whyNoLimit } from './missing-limit';
import { nameOf, standingEstimate } from './model/model';
import { buildModel, resourcesOfReading } from './model/build';
import { evaluate } from './model/evaluate';
import { storageOf } from './recovery/storage';
import type { WatchSettings } from './evidence/settings';
import { type State, type StateProblem, STATES } from './conditions/states';
import type { BrokerReading, Presence } from './evidence/reading';

/** Every answer about a cluster's present is read from this, and nothing overrules it. */
export type Judgment = Readonly<
  ClusterFigures & {
    state: State;
    summary: string;
    /** Worst first. */
    problems: StateProblem[];
    /** Whether metrics that are needed are missing or old, whatever the state. */
    metricsMissing: boolean;
    losses: Losses;
    conditions: ConditionReadings;
    topTopics: TopTopics['topics'];
    topTopicsBy: TopTopics['resource'];
    explanation: Explanation | null;
  }
>;

/** A poll of Kafka that fails is named, and leaves the state alone. */
const UNREADABLE: readonly Code[] = ['assignment-unreadable', 'quorum-unreadable', 'quorum-silent'];

const calling =
  (state: State | null) =>
  ({ code, message }: Problem): StateProblem => ({ code, message, state });

/** A missing signal that only a ceiling needs is no loss where the limit lacks that ceiling. */
function matters(code: Code, limit: Limit | null): boolean {
  const limits = limit ? [limit, ...(limit.pending ?? []).map((pending) => pending.limit)] : [];
  if (code === 'bytes-out-missing' || code === 'replication-bytes-out-missing') {
    return limits.some(({ ceilings }) => ceilings?.bytesOut);
  }
  return code !== 'batches-missing' || limits.some(({ ceilings }) => ceilings?.batches);
}

function tooFewSamples({ brokers }: ClusterFigures): Problem[] {
  const names = brokers
    .filter(({ presence }) => presence === 'up' || presence === 'catching-up')
    .filter(({ summary, traffic }) => !traffic || (summary?.idle.ratio === null && summary.idle.gap === 'too-few'))
    .map(({ name }) => spokenName(name));
  const message = `There are too few samples of ${listNames(names)} to give a rate yet.`;
  return names.length > 0 ? [{ code: 'metrics-pending', message }] : [];
}

function limitProblems(figures: ClusterFigures): StateProblem[] {
  const { limit, limitFailure, isLimitLost } = figures;
  if (standingEstimate(figures.evaluation.model)) {
    // What it means depends on the losses.
    return [];
  }
  if (!limit) {
    // Where it cannot be read, that problem says why and what to do.
    const lost: Problem = {
      code: 'limit-lost',
      message: "The cluster has lost its limit, so only congestion and the brokers' resources are watched.",
    };
    const why = whyNoLimit(figures, ", so only congestion and the brokers' resources are watched");
    return (isLimitLost && limitFailure !== undefined ? [why, lost] : [why]).map(calling('unknown'));
  }
  const lacking = limit.points.filter(({ produceP99Ms }) => produceP99Ms === undefined).length;
  const where = lacking === limit.points.length ? '' : ' at some sizes';
  const message = `The limit has no Produce p99${where}, so slow writes near the limit go unseen. A search with trials of several minutes records it.`;
  return lacking > 0 ? [{ code: 'limit-lacks-produce-p99', state: null, message }] : [];
}

function absences({ brokers }: ClusterFigures, code: Code, presence: Presence, predicate: string): StateProblem[] {
  const names = brokers.filter((broker) => broker.presence === presence).map(({ name }) => spokenName(name));
  const message = asSentence(`${listNames(names)} ${names.length > 1 ? 'are' : 'is'} ${predicate}.`);
  return names.length > 0 ? [{ code, state: 'degraded', message }] : [];
}

/** Without its gauge, no leader can tell a follower that lags from one that a reassignment adds. So this never pages. */
function uncountedLag({ brokers, evaluation }: ClusterFigures, { lagging }: Standing): StateProblem[] {
  const lacksGauge = brokers.some(({ summary }) => summary?.underReplicatedPartitions === null);
  const { brokers: running, partitions } = evaluation.model;
  const nameOfKey = (key: string) => {
    const broker = running.find((each) => each.key === key);
    return broker ? nameOf(broker) : spokenName(key);
  };
  const names = lacksGauge && partitions ? [...lagging].map(nameOfKey) : [];
  const message = `Kafka shows replicas on ${listNames(names)} out of sync.`;
  return names.length > 0 ? [{ code: 'under-replicated', state: 'degraded', message }] : [];
}

/** What is wrong with the evidence itself, or with the limit. `missing` keeps the cluster from being called calm. */
function evidenceProblems(figures: ClusterFigures, { remarks }: Evidence, vanished: readonly Problem[]) {
  const { brokers, failures, metadata, limit } = figures;
  const gaps = findGaps(brokers.flatMap(({ summary }) => summary ?? []));
  const weighing = (weight: GapWeight) => gaps.filter((gap) => gap.weight === weight && matters(gap.code, limit));
  const lost = weighing('missing');
  const missing = [...failures, ...(lost.length > 0 ? lost : tooFewSamples(figures)), ...vanished];
  const failed = 'code' in metadata ? metadata : (metadata.laterFailure ?? quorumProblemOf(metadata));
  const unread = failed && UNREADABLE.includes(failed.code) ? [failed] : [];
  const others = [...findMisfits(figures), ...unread, ...figures.remarks, ...remarks, ...weighing('blind-spot')];
  return {
    missing,
    problems: [
      ...[...missing, ...weighing('needed')].map(calling('unknown')),
      ...others.map(calling(null)),
      ...limitProblems(figures),
      ...whyNoEstimate(figures).map(calling(null)),
    ],
  };
}

/** Having no limit is no fault, so it must not hide a resource that is known to be short. */
function rankOf({ state, code }: StateProblem): number {
  return state === null ? STATES.length : code === 'no-limit' ? STATES.indexOf('ok') : STATES.indexOf(state);
}

/** Evidence → model → evaluation → judgment. The state is the worst that any problem calls for. */
export function* judge(evidence: Evidence, settings: WatchSettings): Steps<Judgment> {
  const { reading, limit } = evidence;
  const capacitiesOf = (broker: BrokerReading) => resourcesOfReading(broker, settings.hardware).capacities;
  const estimate = usableEstimate(evidence, () => smallestCapacities(reading.brokers.map(capacitiesOf)));
  const model = yield* buildModel(reading, metadataOf(evidence), { limit, estimate }, settings);
  const storage = yield* storageOf(model, reading, metadataOf(evidence));
  const figures = figuresOf(evidence, evaluate(model), storage, settings);
  const { shortages, problems: vanished } = findLostResources(figures);
  const { missing, problems: ofEvidence } = evidenceProblems(figures, evidence, vanished);
  yield;
  const losses = yield* judgeLosses(figures, yield* standingObjections(figures, ofEvidence));

  const conditions = readConditions({ ...figures, losses });
  const [binding] = figures.uses;
  const isBinding = ({ resource, broker }: StateProblem) =>
    binding && resource === binding.kind ? 1 + Number(broker === binding.broker) : 0;
  const problems = [
    ...absences(figures, 'broker-down', 'down', 'down'),
    ...problemsOf(conditions, { ...figures, losses }),
    ...absences(figures, 'broker-catching-up', 'catching-up', 'back and still catching up'),
    ...uncountedLag(figures, losses.standing),
    ...ofEvidence,
    ...estimateProblems(figures, losses.answer.outcomes[0]!.capacity === 'yes'),
  ].sort((a, b) => rankOf(a) - rankOf(b) || isBinding(b) - isBinding(a));
  const [worst] = problems;
  const top = topTopicsOf(figures);
  return Object.freeze({
    ...figures,
    state: worst?.state ?? 'ok',
    summary: summarize(figures, losses, problems),
    problems,
    shortages,
    metricsMissing: missing.length > 0,
    losses,
    conditions,
    topTopics: top.topics,
    topTopicsBy: top.resource,
    explanation: currentExplanation(evidence.explained, figures),
  });
}

/** The same evidence, held against another limit than the cluster's own. */
export function judgeUnder(judgment: Judgment, limit: Limit): Steps<Judgment> {
  const remarks = judgment.problems.filter(({ code }) => code === 'hosts-unread');
  return judge({ ...judgment, reading: judgment, limit, limitFailure: undefined, remarks }, judgment.settings);
}
