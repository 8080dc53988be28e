import type { Problem } from '../base/failure';
import { COUNTERS, latestValue, type Sample, type Signal, splitLives, type Values } from './sample';
import type { ScrapeTarget } from './sample-buffer';
import { hasHole, staleAfterMs, typicalIntervalMs } from './scrape-interval';

/** One Kafka process, however many times it is scraped. */
export interface KafkaNode {
  name: string;
  /** `unseen` has given no sample lately. */
  role: 'broker' | 'controller' | 'unseen';
  /** Oldest first. A broker's leave out any from before its broker half had started. */
  samples: readonly Sample[];
  /** Its present values of the signals that a server has put together, which its samples then lack. */
  gathered?: Values;
  targets: readonly ScrapeTarget[];
  /** Set when no target of it answers now. */
  failure: Problem | null;
}

export const lastSampleMs = ({ samples }: Pick<KafkaNode, 'samples'>) => samples.at(-1)?.atMs ?? -Infinity;

const NAME_ORDER = new Intl.Collator('en', { numeric: true });

/** Puts kafka-2 before kafka-10. */
export function byName(a: { name: string }, b: { name: string }): number {
  return NAME_ORDER.compare(a.name, b.name);
}

/** What a node is rests on this many of its latest samples, so one does not decide and old ones do not count. */
const RECENT_SAMPLES = 4;

/** A node keeps the name of a target that has stopped for this long, so that a missed scrape does not rename it. */
const NAME_KEPT_MS = 120_000;

/** Whether at least half of the latest samples show it. */
function holdsLately(samples: readonly Sample[], shows: (sample: Sample) => boolean): boolean {
  const recent = samples.slice(-RECENT_SAMPLES);
  return recent.length > 0 && 2 * recent.filter(shows).length >= recent.length;
}

const hasReplicas = ({ values }: Sample) =>
  (values.underReplicatedPartitions ?? values.underMinIsrPartitions) !== undefined;

/**
 * A node is left out as a controller only on evidence, or a broker with too few metrics would vanish unremarked.
 * A controller exports the traffic meters too, standing at zero, and would pull the cluster's mean down. Where its own
 * metrics are filtered out, the evidence is that it lacks the replicas that other nodes show.
 */
function isBrokerSample(sample: Sample, othersHaveReplicas: boolean): boolean {
  const { values, ambiguity } = sample;
  const brokerPool = values.brokerPoolIdleNanoseconds ?? values.brokerPoolIdleOneMinuteRatio;
  if (hasReplicas(sample) || brokerPool !== undefined || values.bytesIn || ambiguity) {
    return true;
  }
  const controller = values.kraftControllerOffset ?? values.activeControllers ?? values.controllerPoolIdle;
  return controller === undefined && !(othersHaveReplicas && values.bytesIn === 0);
}

/** The latest life that is long enough to compare, up to the first sample after `untilMs`. */
function comparable({ samples }: ScrapeTarget, untilMs: number): readonly Sample[] {
  const end = samples.findLastIndex(({ atMs }) => atMs <= untilMs) + 2;
  const lives = splitLives(samples.slice(0, end).slice(-2 * RECENT_SAMPLES));
  return (lives.findLast((life) => life.length > 2) ?? lives.at(-1) ?? []).slice(-RECENT_SAMPLES);
}

/** A series that holds a rate may fall. */
const isLower = (after: Sample, before: Sample, signal: Signal) =>
  !after.findings?.rates.includes(signal) && (after.values[signal] ?? Infinity) < (before.values[signal] ?? 0);

/**
 * Two targets' counts disagree if what was surely read later is lower, with no restart. They are compared where both
 * last answered, so that a broker does not become another's twin by dying. No one sample among several decides.
 */
function compareCounts(a: ScrapeTarget, b: ScrapeTarget): 'agree' | 'disagree' | 'no-overlap' {
  const contradicts = (before: Sample, after: Sample) =>
    before.atMs + before.uncertaintyMs < after.atMs - after.uncertaintyMs &&
    COUNTERS.some((signal) => isLower(after, before, signal));
  const untilMs = Math.min(lastSampleMs(a), lastSampleMs(b));
  const [ours, theirs] = [comparable(a, untilMs), comparable(b, untilMs)];
  const timeOf = (sample: Sample | undefined) => sample?.atMs ?? NaN;
  if (!(timeOf(ours[0]) < timeOf(theirs.at(-1)) && timeOf(theirs[0]) < timeOf(ours.at(-1)))) {
    return 'no-overlap';
  }
  const pairs = ours.flatMap((one) =>
    theirs.filter((other) => contradicts(one, other) || contradicts(other, one)).map((other) => [one, other]),
  );
  const fewest = Math.min(ours.length, theirs.length);
  const hingesOnOne = fewest > 2 && pairs[0]?.some((sample) => pairs.every((pair) => pair.includes(sample)));
  if (pairs.length > 0 && !hingesOnOne) {
    return 'disagree';
  }
  return fewest > 1 ? 'agree' : 'no-overlap';
}

/**
 * What two targets may share if they are one process. Equal counts alone prove nothing: idle brokers have them too.
 * A strong sign holds unless the counts disagree. A weak one is also shared by the brokers behind one proxy, so the
 * counts must agree, or a dead broker would be taken for a second name of a live one.
 */
function identities({ name, address, samples }: ScrapeTarget): { strong: string[]; weak: string[] } {
  const startSeconds = latestValue(samples, 'processStartSeconds');
  // Brokers that start together can share even the millisecond, so the number of loaded classes must have agreed too.
  const classCounts = samples.slice(-RECENT_SAMPLES).flatMap(({ values }) => values.classesLoaded ?? []);
  const repeated = new Set(classCounts.filter((count, index) => classCounts.indexOf(count) < index));
  const jvms = startSeconds ? [...repeated].map((count) => `jvm ${startSeconds} ${count}`) : [];
  const process = startSeconds && `process ${startSeconds}`;
  return {
    strong: [`name ${name}`, ...jvms],
    weak: [address && `address ${address}`, process].flatMap((identity) => identity || []),
  };
}

function groupTwins(targets: readonly ScrapeTarget[]): ScrapeTarget[][] {
  const groups: ScrapeTarget[][] = [];
  const byIdentity = new Map<string, ScrapeTarget[][]>();
  const sharing = (keys: string[]) => keys.flatMap((key) => byIdentity.get(key) ?? []);
  for (const target of targets) {
    const { strong, weak } = identities(target);
    const group =
      sharing(strong).find((twins) => twins.every((twin) => compareCounts(twin, target) !== 'disagree')) ??
      sharing(weak).find((twins) => twins.every((twin) => compareCounts(twin, target) === 'agree')) ??
      [];
    if (group.push(target) === 1) {
      groups.push(group);
    }
    [...strong, ...weak].forEach((key) => byIdentity.set(key, [...(byIdentity.get(key) ?? []), group]));
  }
  return groups;
}

/**
 * The freshest target's samples, after what the others have from before them: a pod's earlier address, say. Of two
 * replicas of Prometheus that both keep up, one that was away for a while comes second.
 */
function joinSamples(twins: readonly ScrapeTarget[]): readonly Sample[] {
  const newestMs = Math.max(...twins.map(lastSampleMs));
  const isSteady = (twin: ScrapeTarget) =>
    !twin.failure && newestMs - lastSampleMs(twin) < (typicalIntervalMs(twin.samples) ?? 0) && !hasHole(twin.samples);
  const hasRival = (twin: ScrapeTarget) => hasHole(twin.samples) && twins.some(isSteady);
  return [...twins]
    .sort((a, b) => Number(hasRival(a)) - Number(hasRival(b)) || lastSampleMs(b) - lastSampleMs(a) || 0)
    .reduce<readonly Sample[]>(
      (joined, { samples }) => [...samples.filter(({ atMs }) => atMs < (joined[0]?.atMs ?? Infinity)), ...joined],
      [],
    );
}

/** The first target's name, for as long as that target keeps up with the others. */
function nameOf(twins: readonly ScrapeTarget[]): string {
  const newestMs = Math.max(...twins.map(lastSampleMs));
  return twins.find((twin) => lastSampleMs(twin) >= newestMs - NAME_KEPT_MS)?.name ?? '';
}

export function identifyNodes(targets: readonly ScrapeTarget[]): KafkaNode[] {
  const someHaveReplicas = targets.some(({ samples }) => holdsLately(samples, hasReplicas));
  const isBroker = (sample: Sample) => isBrokerSample(sample, someHaveReplicas);
  return groupTwins(targets).map((twins) => {
    const all = joinSamples(twins);
    const otherRole = all.length > 0 ? 'controller' : 'unseen';
    const role = holdsLately(all, isBroker) ? 'broker' : otherRole;
    return {
      name: nameOf(twins),
      role,
      samples: role === 'broker' ? all.filter(isBroker) : all,
      targets: twins,
      failure: twins.every(({ failure }) => failure) ? (twins[0]?.failure ?? null) : null,
    };
  });
}

/** Whether its metrics speak for the present. `transitMs` is how long a sample may take to arrive. */
export function isReporting(node: KafkaNode, nowMs: number, transitMs: number): boolean {
  return !node.failure && nowMs - lastSampleMs(node) < staleAfterMs(node.samples, transitMs);
}
