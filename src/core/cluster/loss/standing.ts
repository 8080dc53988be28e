/** What stands against a loss whichever brokers go. */
import type { Code } from '../../base/codes/catalog';
import type { Problem } from '../../base/failure';
import { sum, sumIfKnown } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { counted, listNames } from '../../base/words';
import { awaitsAcceptance } from '../../capacity/utilization';
import { problemsOf, readConditions } from '../conditions/conditions';
import { type ClusterFigures, metadataOf } from '../conditions/figures';
import { mayOverstate } from '../conditions/limit-fit';
import { type ClusterMetadata, type PartitionMetadata, quorumProblemOf, withoutAdding } from '../metadata';
import { topicKey } from '../model/partition-shares';
import { mayGoOffline } from '../evidence/settings';
import type { StateProblem } from '../conditions/states';
import { isRunning } from '../evidence/reading';
import { doubt, type LossProblem, refusal } from './answer';
import { findUnplaced, type Unplaced } from './unplaced';

/** `--skip-load` asks only about availability. A problem that bears on both stands in both lists. */
export interface Objections {
  load: LossProblem[];
  availability: LossProblem[];
}

export interface Standing extends Objections {
  /** The keys of the running brokers whose replicas are still catching up. */
  lagging: ReadonlySet<string>;
  unplaced: Unplaced;
}

/**
 * Blind spots that leave a resource unseen which a yes rests on. Those of a ceiling arise only if the limit has it. A
 * query of the hosts that failed does not show that they export nothing, and a disk may be full behind it.
 */
const BLIND: readonly Code[] = [
  'hosts-unread',
  'handler-idle-missing',
  'bytes-out-missing',
  'replication-bytes-out-missing',
  'batches-missing',
];

function loadDoubts(
  figures: ClusterFigures,
  problems: readonly StateProblem[],
  metadata: ClusterMetadata | null,
): Problem[] {
  const { limit } = figures;
  const doubts: Problem[] = problems.filter(
    ({ code, state }) => state === 'unknown' || BLIND.includes(code) || mayOverstate(code, figures),
  );
  if (limit && awaitsAcceptance(limit)) {
    doubts.push({
      code: 'provisional',
      message: 'The limit is provisional. Accept it, or search with a longer profile.',
    });
  }
  if (metadata?.isSecondReading === false) {
    doubts.push({
      code: 'metrics-pending',
      message: "The partitions' offsets have been read only once, so their rates are not known yet.",
    });
  }
  return doubts;
}

/** Kafka leaves out, without an error, the topics that a client may not describe. */
function* hiddenTopics(
  { topics, brokers, traffic }: ClusterFigures,
  { partitions }: ClusterMetadata,
): Steps<Problem[]> {
  const unlisted = new Set([...topics.keys()].map(topicKey));
  yield* forEachInSteps(
    partitions,
    ({ topic }, at) => topic === partitions[at - 1]?.topic || unlisted.delete(topicKey(topic)),
  );
  const hidden = [...topics].flatMap(([topic, { bytesPerSecond }]) =>
    bytesPerSecond && unlisted.has(topicKey(topic)) ? topic : [],
  );
  const held = sumIfKnown(brokers.filter(isRunning).map(({ summary }) => summary?.read('replicaCount') ?? null)) ?? 0;
  const replicas = partitions.reduce((count, partition) => count + partition.replicas.length, 0);
  const what = [
    hidden.length > 0 && `Kafka does not list ${listNames(hidden)}, though the metrics show traffic there.`,
    held > replicas && `The brokers hold ${counted(held, 'replica')}, and Kafka lists only ${replicas}.`,
    replicas === 0 && traffic?.bytesPerSecond && 'Kafka lists no topic, though the metrics show traffic.',
  ].find(Boolean);
  const why = 'Unless a topic was just made or deleted, the runner lacks the right to describe every topic.';
  return what ? [{ code: 'topics-hidden', message: `${what} ${why}` }] : [];
}

const outOfSyncIn = (partition: PartitionMetadata) =>
  withoutAdding(partition, partition.replicas).filter((id) => !partition.isr.includes(id));

/** An observer is out of sync by design, and a replica that is being added is not counted on. Neither is waited for. */
function underReplicated(figures: ClusterFigures): PartitionMetadata[] {
  const { all = [], incomplete = [] } = figures.evaluation.model.partitions ?? {};
  const observers = metadataOf(figures)?.observersByTopic;
  return incomplete
    .map((index) => all[index]!)
    .filter((partition) => outOfSyncIn(partition).length > (observers?.get(partition.topic) ?? 0));
}

/** The gauges count partitions that the metadata does not show to be under-replicated, or there is no metadata. */
function unexplainedShrink(figures: ClusterFigures): Problem[] {
  const count = sum(figures.brokers.map(({ summary }) => summary?.underReplicatedPartitions ?? 0));
  const message = `The brokers count ${counted(count, 'under-replicated partition')}.`;
  return count > underReplicated(figures).length ? [{ code: 'under-replicated', message }] : [];
}

function brokersDiffer({ brokers }: ClusterFigures, metadata: ClusterMetadata | null): Problem[] {
  const running = brokers.filter(isRunning).length;
  if (!metadata || running === 0 || metadata.brokers.length === running) {
    return [];
  }
  const message = `Kafka lists ${counted(metadata.brokers.length, 'running broker')}, and the metrics ${running}. Unless one has just started or stopped, check that bootstrap and metrics name the same cluster.`;
  return [{ code: 'brokers-differ', message }];
}

function* availabilityDoubts(figures: ClusterFigures, problems: readonly StateProblem[]): Steps<Problem[]> {
  const { metadata } = figures;
  if ('code' in metadata) {
    return [
      metadata,
      ...unexplainedShrink(figures),
      ...problems.filter(({ code }) => code === 'under-replicated-missing'),
    ];
  }
  const unread = metadata.laterFailure ?? quorumProblemOf(metadata) ?? metadata.reassignmentProblem;
  return [...(unread ? [unread] : []), ...(yield* hiddenTopics(figures, metadata)), ...unexplainedShrink(figures)];
}

function findLagging(figures: ClusterFigures): Set<string> {
  const { brokers, partitions } = figures.evaluation.model;
  if (!partitions) {
    const names = figures.brokers.filter(({ presence }) => presence === 'catching-up').map(({ name }) => name);
    return new Set(brokers.filter(({ metrics }) => names.includes(metrics[0]!)).map(({ key }) => key));
  }
  const lagging = new Set<string>();
  for (const partition of underReplicated(figures)) {
    // A leader's gauge lets a new replica that is in sync make up for an old one that is not.
    const isByDesign = figures.areOutOfSyncByDesign && !partition.reassignment;
    if (!isByDesign && !mayGoOffline(figures.settings, partition.topic)) {
      outOfSyncIn(partition).forEach((id) => lagging.add(String(id)));
    }
  }
  return lagging;
}

/** `problems` are those of the evidence and the limit. */
export function* standingObjections(figures: ClusterFigures, problems: readonly StateProblem[]): Steps<Standing> {
  const metadata = metadataOf(figures);
  const readings = readConditions(figures);
  const forbidding = (part: keyof Objections) =>
    problemsOf(readings, figures, ({ forbidsLoss }) => forbidsLoss === part).map(refusal);
  const differ = brokersDiffer(figures, metadata).map(doubt);
  return {
    load: [...forbidding('load'), ...loadDoubts(figures, problems, metadata).map(doubt), ...differ],
    // Without the metrics, neither the gauges nor a node in log recovery can be seen.
    availability: [
      ...forbidding('availability'),
      ...[...figures.failures, ...(yield* availabilityDoubts(figures, problems))].map(doubt),
      ...differ,
    ],
    lagging: findLagging(figures),
    unplaced: yield* findUnplaced(figures),
  };
}
