import type { Problem } from '../failure';
import type { Target } from './history';
import { COUNTERS, latestValue, restartedBetween, type Sample } from './sample';

/** One Kafka process, however many times it is scraped. */
export interface KafkaNode {
  name: string;
  /** `unseen` has given no sample lately. */
  role: 'broker' | 'controller' | 'unseen';
  /** Oldest first. A broker's leave out any from before its broker half had started. */
  samples: readonly Sample[];
  targets: readonly Target[];
  /** Set when no target of it answers now. */
  failure: Problem | null;
}

const NAME_ORDER = new Intl.Collator('en', { numeric: true });

/** Puts kafka-2 before kafka-10. */
export function byName(a: { name: string }, b: { name: string }): number {
  return NAME_ORDER.compare(a.name, b.name);
}

/**
 * A node is left out as a controller only on evidence, or a broker with too few metrics would vanish unremarked.
 * A controller exports the traffic meters too, standing at zero.
 */
function isBrokerSample({ values }: Sample): boolean {
  const replicas = values.underReplicatedPartitions ?? values.underMinIsrPartitions;
  const brokerPool = values.brokerPoolIdleNanoseconds ?? values.brokerPoolIdleOneMinuteRatio;
  const controller = values.kraftControllerOffset ?? values.activeControllers ?? values.controllerPoolIdle;
  return controller === undefined || (replicas ?? brokerPool) !== undefined || (values.bytesIn ?? 0) > 0;
}

/** Whether the counts of two targets contradict each other: what was surely read later is lower, with no restart. */
function disagree(a: Target, b: Target): boolean {
  const contradicts = (before: Sample, after: Sample) =>
    before.atMs + before.uncertaintyMs < after.atMs - after.uncertaintyMs &&
    COUNTERS.some((signal) => (after.values[signal] ?? Infinity) < (before.values[signal] ?? 0));
  const lastLife = ({ samples }: Target) => {
    const recent = samples.slice(-4);
    const start = recent.findLastIndex((sample, index) => restartedBetween(recent[index - 1] ?? sample, sample));
    return recent.slice(Math.max(0, start));
  };
  const [ours, theirs] = [lastLife(a), lastLife(b)];
  const timeOf = (sample: Sample | undefined) => sample?.atMs ?? NaN;
  const overlap = timeOf(ours[0]) < timeOf(theirs.at(-1)) && timeOf(theirs[0]) < timeOf(ours.at(-1));
  return overlap && ours.some((one) => theirs.some((other) => contradicts(one, other) || contradicts(other, one)));
}

/** What two targets may share if they are one process. Equal counts alone prove nothing: idle brokers have them too. */
function identities({ name, address, samples }: Target): string[] {
  const startSeconds = latestValue(samples, 'processStartSeconds');
  // Brokers that start together can share even the millisecond, so the number of loaded classes must agree as well.
  const process = startSeconds && `process ${startSeconds} ${latestValue(samples, 'classesLoaded')}`;
  return [`name ${name}`, address && `address ${address}`, process].flatMap((identity) => identity || []);
}

function groupTwins(targets: readonly Target[]): Target[][] {
  const groups: Target[][] = [];
  const byIdentity = new Map<string, Target[][]>();
  for (const target of targets) {
    const keys = identities(target);
    const candidates = keys.flatMap((key) => byIdentity.get(key) ?? []);
    const group = candidates.find((twins) => !twins.some((twin) => disagree(twin, target))) ?? [];
    if (group.push(target) === 1) {
      groups.push(group);
    }
    keys.forEach((key) => byIdentity.set(key, [...(byIdentity.get(key) ?? []), group]));
  }
  return groups;
}

/** The freshest target's samples, after what the others have from before them: a pod's earlier address, say. */
function joinSamples(twins: readonly Target[]): readonly Sample[] {
  const lastMs = ({ samples }: Target) => samples.at(-1)?.atMs ?? 0;
  return [...twins]
    .sort((a, b) => lastMs(b) - lastMs(a))
    .reduce<readonly Sample[]>(
      (joined, { samples }) => [...samples.filter(({ atMs }) => atMs < (joined[0]?.atMs ?? Infinity)), ...joined],
      [],
    );
}

export function identifyNodes(targets: readonly Target[]): KafkaNode[] {
  return groupTwins(targets).map((twins) => {
    const all = joinSamples(twins);
    const asBroker = all.filter(isBrokerSample);
    const otherRole = all.length > 0 ? 'controller' : 'unseen';
    return {
      name: twins[0]?.name ?? '',
      role: asBroker.length > 0 ? 'broker' : otherRole,
      samples: asBroker.length > 0 ? asBroker : all,
      targets: twins,
      failure: twins.every(({ failure }) => failure) ? (twins[0]?.failure ?? null) : null,
    };
  });
}
